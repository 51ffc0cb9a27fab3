//! Filled polygons. Their triangles are drawn flat into a mask of nested squares, which `objects/fills.wgsl` reads.

use crate::render::drawable::ViewContext;
use crate::render::gpu::{Buffer, Constants, Draw, Gpu, Phase, Pipeline, Texture, TextureShape, shaders};
use crate::render::host::{FILL_CASCADES, ObjectList};
use std::cell::Cell;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// `www/lib/objects/features/fills.ts` has the same number.
const MASK_SIDE: u32 = 1024;

const VERTEX_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: 12,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Unorm8x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: 16,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![2 => Float32x4],
    }),
];

/// The id of the triangles, and a cascade's transform.
type Contents = (f32, [f32; 4]);

pub struct FillMask {
    pub texture: Texture,
    targets: [wgpu::TextureView; FILL_CASCADES],
    cascades: Buffer,
    /// What each cascade holds.
    held: Cell<[Contents; FILL_CASCADES]>,
}

impl FillMask {
    pub fn shape() -> TextureShape {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        TextureShape { layers: Some(FILL_CASCADES as u32), usage, ..TextureShape::sampled([MASK_SIDE; 2], FORMAT) }
    }

    pub fn new(gpu: &Gpu) -> Self {
        let texture = gpu.texture("fills", Self::shape());
        Self {
            targets: std::array::from_fn(|layer| texture.attachment(0, layer as u32)),
            texture,
            cascades: gpu.buffer("fills", 16 * FILL_CASCADES, wgpu::BufferUsages::VERTEX),
            held: Cell::default(),
        }
    }

    fn wanted(objects: &ObjectList) -> [Contents; FILL_CASCADES] {
        let header = objects.header();
        header.mask_cascades.map(|cascade| (header.fill_buffer, cascade))
    }

    /// Adds a draw for each cascade that has moved.
    pub fn prepare<'a>(&'a self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        let objects = &context.frame.objects;
        let header = objects.header();
        let Some(triangles) = context.store.buffer(header.fill_buffer) else { return };
        context.gpu.write(&self.cascades, header.mask_cascades.as_flattened());
        let (wanted, held) = (Self::wanted(objects), self.held.get());
        for at in (0..FILL_CASCADES).filter(|&at| wanted[at] != held[at]) {
            let pipeline = Pipeline {
                vertex_buffers: VERTEX_BUFFERS,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                bake_formats: &[FORMAT],
                ..Pipeline::new("fill mask", &shaders::OBJECTS_FILL_MASK, Constants::default())
            };
            draws.push(Draw {
                vertex_buffers: [Some(triangles.raw.slice(..)), Some(self.cascades.raw.slice(16 * at as u64..))],
                prepass_targets: &self.targets[at..=at],
                ..Draw::new(Phase::Prepass, pipeline, header.fill_vertices as u32)
            });
        }
    }

    /// Call when those draws have been submitted.
    pub fn after_view(&self, objects: &ObjectList) {
        self.held.set(Self::wanted(objects));
    }
}
