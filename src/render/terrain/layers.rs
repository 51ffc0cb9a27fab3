//! All layers' textures, in two arrays: albedo and height; normal and roughness.

use crate::color::Rgba;
use crate::material::Material;
use crate::render::gpu::{Binding, Gpu, GroupLayout, Limits, Texture, TextureShape};
use crate::render::settings::Settings;
use crate::world::{ByAddress, Surface};

const FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm];

/// The share of the memory budget that the arrays may take.
const MAX_BUDGET_SHARE: f64 = 0.4;
const MIN_SIZE: u32 = 16;

pub static LAYER_GROUP: GroupLayout =
    GroupLayout { label: "layers", bindings: &[Binding::TextureArray, Binding::TextureArray, Binding::Sampler] };

/// What the arrays hold. Materials that several layers use are held once.
#[derive(PartialEq)]
pub struct LayerPlan {
    /// For the colour array, then the normal array.
    members: [Vec<ByAddress<Material>>; 2],
    pub size: u32,
}

fn mip_chain(material: &Material, array: usize) -> &[Rgba] {
    if array == 0 { &material.color } else { &material.normal }
}

impl LayerPlan {
    /// The textures are halved until they fit the device and the budget.
    pub fn new(surface: &Surface, settings: &Settings, limits: Limits) -> Self {
        let max_size = settings.max_layer_size.min(limits.max_texture_size);
        let max_bytes = (settings.budget_bytes as f64 * MAX_BUDGET_SHARE) as u64;
        let own = surface.layers_and_grain().flat_map(|layer| &layer.material);
        let mut members: [Vec<ByAddress<Material>>; 2] = Default::default();
        // Detail normals come last, and are what a device with few array layers goes without.
        for material in own.chain(surface.layers.iter().flat_map(|layer| &layer.detail)) {
            for (array, members) in members.iter_mut().enumerate() {
                if !mip_chain(material, array).is_empty()
                    && !members.contains(material)
                    && members.len() < limits.max_array_layers as usize
                {
                    members.push(material.clone());
                }
            }
        }
        let largest = members.iter().flatten().map(|material| material.size).max().unwrap_or(1);
        let mut plan = Self { members, size: largest.min(1 << max_size.ilog2()) };
        while plan.bytes() > max_bytes && plan.size > MIN_SIZE {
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
}

pub struct Layers {
    pub plan: LayerPlan,
    pub group: wgpu::BindGroup,
    textures: [Texture; 2],
    sampler: wgpu::Sampler,
    /// How many of the plan's members have been uploaded.
    uploaded: usize,
}

fn bindings<'a>(textures: &'a [Texture; 2], sampler: &'a wgpu::Sampler) -> [wgpu::BindingResource<'a>; 3] {
    [textures[0].binding(), textures[1].binding(), wgpu::BindingResource::Sampler(sampler)]
}

impl Layers {
    pub fn new(gpu: &Gpu, settings: &Settings, plan: LayerPlan) -> Self {
        let textures = [0, 1].map(|array| gpu.texture("layers", plan.shape(array)));
        let sampler = gpu.sampler("layers", [wgpu::AddressMode::Repeat; 2], settings.anisotropy);
        Self { group: LAYER_GROUP.bind(gpu, &bindings(&textures, &sampler)), plan, textures, sampler, uploaded: 0 }
    }

    /// Uploads at least one texture, and more while there is time. Returns whether all have been.
    pub fn upload(&mut self, gpu: &Gpu, has_time: &dyn Fn() -> bool) -> bool {
        let Self { plan, textures, uploaded, .. } = self;
        let members = [0, 1].into_iter().flat_map(|array| (0..).zip(&plan.members[array]).map(move |it| (array, it)));
        for (done, (array, (slot, material))) in members.skip(*uploaded).enumerate() {
            if done > 0 && !has_time() {
                return false;
            }
            for level in 0..=plan.size.ilog2() {
                let size = plan.size >> level;
                let texels = material.level(mip_chain(material, array), size);
                gpu.upload(&textures[array], level, [0, 0, slot], size, &texels);
            }
            *uploaded += 1;
        }
        true
    }

    /// Those of `LAYER_GROUP`.
    pub fn bindings(&self) -> [wgpu::BindingResource<'_>; 3] {
        bindings(&self.textures, &self.sampler)
    }
}
