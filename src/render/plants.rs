//! Vegetation. Each frame gives every site near the camera a slot, sows the slots in a small pass of their own, and
//! draws a mesh for each. Nothing is cached, so plants follow the ground through every morph and every new tile.

use super::bindings::Bindings;
use super::gpu::{Buffer, Gpu, Texture, TextureShape};
use super::models::Model;
use super::patches::{self, Instance, Patches};
use super::sighting::Sighting;
use super::{Pass, Settings};
use crate::vegetation::{self, Band, FOLIAGE_LEVELS, FOLIAGE_SIZE, IMPOSTOR_VIEWS, Plot, PlotFinder};
use crate::view::View;
use crate::world::{Family, World};
use bytemuck::{Pod, Zeroable};
use glam::Vec3Swizzles;
use std::ops::Range;

pub const SLOTS_ACROSS: u32 = 512;
pub const SOWN_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// A multiple of every model's batch, on which each band starts.
const BAND_ALIGNMENT: u32 = 256;
const SLOTS_PER_RUN: u32 = 24;

/// The part of a plot that is in one row of slots. `sowing.wgsl` names the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Run {
    patch: Instance,
    sites: [i32; 4],
    run: [u32; 4],
    lattice: [f32; 4],
    band: [f32; 4],
}

pub const SOWING_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    patches::GRID_BUFFER,
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Run>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x2, 8 => Sint32x4, 9 => Sint32x4, 10 => Float32x4, 11 => Float32x4],
    }),
];

/// Enough for a view half way round the horizon. Beyond that, the farthest trees are left out.
pub fn slots_down(settings: &Settings) -> u32 {
    (32.0 + 192.0 * settings.plant_range.powi(2)) as u32
}

fn sown_shape(settings: &Settings) -> TextureShape {
    use wgpu::TextureUsages as Usage;
    let usage = Usage::TEXTURE_BINDING | Usage::RENDER_ATTACHMENT | Usage::COPY_SRC;
    TextureShape { layers: Some(2), usage, ..TextureShape::sampled([SLOTS_ACROSS, slots_down(settings)], SOWN_FORMAT) }
}

fn foliage_shape(has_trees: bool) -> TextureShape {
    let (size, levels) = if has_trees { (FOLIAGE_SIZE as u32, FOLIAGE_LEVELS) } else { (1, 1) };
    let layers = Some(3 + 2 * IMPOSTOR_VIEWS as u32);
    TextureShape { layers, levels, ..TextureShape::sampled([size; 2], wgpu::TextureFormat::Rgba8Unorm) }
}

fn max_runs(settings: &Settings) -> usize {
    (SLOTS_ACROSS * slots_down(settings) / SLOTS_PER_RUN) as usize
}

/// With room for the models and the sighting.
pub fn bytes(settings: &Settings, has_trees: bool) -> u64 {
    let runs = (max_runs(settings) * size_of::<Run>()) as u64;
    sown_shape(settings).bytes() * 3 / 2 + foliage_shape(has_trees).bytes() + runs + (3 << 19)
}

pub struct Plants {
    pub has_trees: bool,
    pub group: wgpu::BindGroup,
    pub targets: [wgpu::TextureView; 2],
    pub sighting: Sighting,
    sown: Texture,
    _foliage: Texture,
    corners: Buffer,
    run_buffer: Buffer,
    runs: Vec<Run>,
    max_runs: usize,
    bands: Vec<(Band, Range<u32>)>,
    /// Near grass, far grass, lumps, trees and cards.
    models: [Model; 5],
}

impl Plants {
    pub fn new(gpu: &Gpu, bindings: &Bindings, settings: &Settings, has_trees: bool) -> Self {
        let (sown, foliage) =
            (gpu.texture("sown", sown_shape(settings)), gpu.texture("foliage", foliage_shape(has_trees)));
        for (layer, sheet) in (0..).zip(if has_trees { vegetation::foliage_sheets() } else { Vec::new() }) {
            for (level, texels) in (0..).zip(sheet.levels()) {
                gpu.upload(&foliage, level, [0, 0, layer], FOLIAGE_SIZE as u32 >> level, &texels);
            }
        }
        let corners = [[0.0_f32; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
        Self {
            has_trees,
            group: bindings.plant_group(gpu, &sown, &foliage),
            targets: [0, 1].map(|layer| sown.slice(0, layer)),
            sighting: Sighting::new(gpu, &sown),
            sown,
            _foliage: foliage,
            corners: gpu.filled_buffer("plots", &corners, wgpu::BufferUsages::VERTEX),
            run_buffer: gpu.buffer("plots", max_runs(settings) * size_of::<Run>(), wgpu::BufferUsages::VERTEX),
            runs: Vec::new(),
            max_runs: max_runs(settings),
            bands: Vec::new(),
            models: [
                Model::new(gpu, [&vegetation::tuft(9, true); 2], 64),
                Model::new(gpu, [&vegetation::tuft(9, false); 2], 128),
                Model::new(gpu, [&vegetation::stone(), &vegetation::cushion()], 128),
                Model::new(gpu, [&vegetation::conifer(), &vegetation::broadleaf()], 4),
                Model::new(gpu, [&vegetation::card(); 2], BAND_ALIGNMENT),
            ],
        }
    }

    /// Hands out the slots, nearest first within each band.
    pub fn arrange(&mut self, gpu: &Gpu, world: &World, view: &View, bands: &[Band], patches: &Patches) {
        let finder = PlotFinder::new(&world.terrain, view, world.water_level());
        let (max_slots, mut next) = (SLOTS_ACROSS * self.sown.raw.height(), 0_u32);
        self.runs.clear();
        self.bands.clear();
        for band in bands {
            let ends = || bands.iter().filter(|other| other.family == band.family).map(|other| other.range_m[1] as f32);
            let (nearest_end, farthest_end) = (ends().fold(f32::MAX, f32::min), ends().fold(0.0, f32::max));
            next = next.next_multiple_of(BAND_ALIGNMENT);
            let start = next;
            for (patch, instance) in patches.placed.iter().take_while(|(patch, _)| patch.distance_m < band.range_m[1]) {
                let Some((_, mesh)) = patches.meshes.get(patch.node) else { continue };
                finder.find(band, patch, mesh, |Plot { first, size }| {
                    let (sites, end) = ([first.x, first.y, size.x, next.into()], next + size.element_product() as u32);
                    let origin = (first.as_dvec2() * band.spacing_m - view.eye.xz()).as_vec2();
                    while next < end.min(max_slots) && self.runs.len() < self.max_runs {
                        let count = (end - next).min(SLOTS_ACROSS - next % SLOTS_ACROSS);
                        self.runs.push(Run {
                            patch: *instance,
                            sites: sites.map(|value| value as i32),
                            run: [next, count, band.family as u32, band.rank],
                            lattice: [origin.x, origin.y, band.spacing_m as f32, nearest_end],
                            band: [band.range_m[0] as f32, band.range_m[1] as f32, farthest_end, band.seed.into()],
                        });
                        next += count;
                    }
                });
            }
            self.bands.extend((next > start).then_some((*band, start..next)));
        }
        if !self.runs.is_empty() {
            gpu.write(&self.run_buffer, &self.runs);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Returns the number of triangles.
    pub fn sow(&self, pass: &mut wgpu::RenderPass) -> u32 {
        pass.set_vertex_buffer(0, self.corners.raw.slice(..));
        pass.set_vertex_buffer(1, self.run_buffer.raw.slice(..));
        pass.draw(0..4, 0..self.runs.len() as u32);
        2 * self.runs.len() as u32
    }

    /// The runs of slots that a pass draws, each with its model.
    pub fn batches(&self, pass: Pass) -> impl Iterator<Item = (&Model, &Range<u32>)> {
        let [near_grass, far_grass, lumps, trees, cards] = &self.models;
        self.bands.iter().filter_map(move |(band, slots)| {
            let model = match (pass, band.family, band.rank) {
                (Pass::Grass, Family::Grass, 0) => near_grass,
                (Pass::Grass, Family::Grass, _) => far_grass,
                (Pass::Lumps, Family::Clutter, _) => lumps,
                (Pass::TreeMeshes, Family::Trees, 0) => trees,
                (Pass::Impostors, Family::Trees, 1..) | (Pass::TreeShadows, Family::Trees, 1) => cards,
                _ => return None,
            };
            Some((model, slots))
        })
    }

    /// Once the frame is submitted. The slots of what sways come first.
    pub fn look_for_motion(&mut self, gpu: &Gpu, view: Option<&View>) {
        let swaying = [Pass::Grass, Pass::TreeMeshes].into_iter().flat_map(|pass| self.batches(pass));
        let slots = swaying.map(|(_, slots)| slots.end).max().unwrap_or(0);
        self.sighting.update(gpu, &self.sown, slots, view);
    }
}
