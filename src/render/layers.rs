//! All layers' textures, in two arrays: albedo and height; normal and roughness.

use super::gpu::{Gpu, Texture, TextureShape};
use crate::color::Rgba;
use crate::material::Material;
use crate::world::{ByAddress, Surface};

const FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm];

/// What the arrays hold. Materials that several layers use are held once.
#[derive(PartialEq)]
pub struct LayerPlan {
    /// For the colour array, then the normal array.
    members: [Vec<ByAddress<Material>>; 2],
    pub size: u32,
}

fn chain(material: &Material, array: usize) -> &[Rgba] {
    if array == 0 { &material.color } else { &material.normal }
}

impl LayerPlan {
    /// The textures are halved until they fit `max_size` and `max_bytes`.
    pub fn new(surface: &Surface, max_size: u32, max_layers: u32, max_bytes: u64) -> Self {
        let own = surface.layers_and_grain().flat_map(|layer| &layer.material);
        let mut members: [Vec<ByAddress<Material>>; 2] = Default::default();
        // Detail normals come last, and are what a device with few array layers goes without.
        for material in own.chain(surface.layers.iter().flat_map(|layer| &layer.detail)) {
            for (array, members) in members.iter_mut().enumerate() {
                if !chain(material, array).is_empty()
                    && !members.contains(material)
                    && members.len() < max_layers as usize
                {
                    members.push(material.clone());
                }
            }
        }
        let largest = members.iter().flatten().map(|material| material.size).max().unwrap_or(1);
        let mut plan = Self { members, size: largest.min(1 << max_size.ilog2()) };
        while plan.bytes() > max_bytes && plan.size > 16 {
            plan.size /= 2;
        }
        plan
    }

    fn shape(&self, array: usize) -> TextureShape {
        let size = if self.members[array].is_empty() { 1 } else { self.size };
        let layers = Some(self.members[array].len().max(1) as u32);
        TextureShape { layers, levels: size.ilog2() + 1, ..TextureShape::sampled([size; 2], FORMATS[array]) }
    }

    pub fn bytes(&self) -> u64 {
        self.shape(0).bytes() + self.shape(1).bytes()
    }

    /// A material's layers in the two arrays, or -1.
    pub fn slots(&self, material: Option<&ByAddress<Material>>) -> [i32; 2] {
        let slot = |members: &Vec<_>| {
            members.iter().position(|member| Some(member) == material).map_or(-1, |slot| slot as i32)
        };
        self.members.each_ref().map(slot)
    }

    pub fn upload(&self, gpu: &Gpu) -> [Texture; 2] {
        [0, 1].map(|array| {
            let shape = self.shape(array);
            let texture = gpu.texture("layers", shape);
            for (slot, material) in (0..).zip(&self.members[array]) {
                for level in 0..shape.levels {
                    let size = self.size >> level;
                    gpu.upload(&texture, level, [0, 0, slot], size, &material.level(chain(material, array), size));
                }
            }
            texture
        })
    }
}
