//! Lines and markers. The host cuts them into short pieces on the screen, so only their depth is left to test.

use crate::render::drawable::{Drawable, ViewContext};
use crate::render::gpu::{
    Binding, Buffer, Constants, Depth, Draw, DrawPart, Gpu, GroupLayout, Phase, Pipeline, Texture, TextureShape,
    shaders,
};

static GROUP: GroupLayout = GroupLayout { label: "strokes", bindings: &[Binding::IntegerTextureArray] };

/// Each row of the texture is drawn as one instance.
const STROKES_ACROSS: u32 = 512;

struct Table {
    texture: Texture,
    group: wgpu::BindGroup,
    indices: Buffer,
}

impl Table {
    fn new(gpu: &Gpu, rows: u32) -> Self {
        let shape = TextureShape::sampled([2 * STROKES_ACROSS, rows], wgpu::TextureFormat::Rgba32Uint);
        let texture = gpu.texture("strokes", TextureShape { layers: Some(1), ..shape });
        Self {
            group: GROUP.bind(gpu, &[texture.binding()]),
            texture,
            indices: gpu.quad_indices("strokes", STROKES_ACROSS),
        }
    }
}

#[derive(Default)]
pub struct Strokes {
    table: Option<Table>,
    /// For the strokes that show where they are hidden, and for the others: the rows that are full, and the last.
    parts: Vec<DrawPart>,
}

impl Drawable for Strokes {
    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        if context.is_mirror {
            return;
        }
        let (gpu, list) = (context.gpu, &context.frame.objects);
        // If they do not all fit, the hidden ones go first, and then casings.
        let excess = list.strokes.len().saturating_sub(((gpu.limits.max_texture_size - 1) * STROKES_ACROSS) as usize);
        let (hidden, seen) =
            list.strokes[excess..].split_at((list.header().hidden_strokes as usize).saturating_sub(excess));
        let rows = ((hidden.len() + seen.len()) as u32).div_ceil(STROKES_ACROSS) + 1;
        self.table.take_if(|table| list.strokes.is_empty() || table.texture.raw.height() < rows);
        if list.strokes.is_empty() {
            return;
        }
        let table = self.table.get_or_insert_with(|| Table::new(gpu, rows.next_power_of_two()));
        self.parts.clear();
        let mut row = 0;
        for strokes in [hidden, seen] {
            let (full, last) = strokes.split_at(strokes.len() - strokes.len() % STROKES_ACROSS as usize);
            for (strokes, across) in [(full, STROKES_ACROSS), (last, last.len() as u32)] {
                let first_row = row;
                if !strokes.is_empty() {
                    gpu.upload::<[f32; 4]>(&table.texture, 0, [0, row, 0], 2 * across, bytemuck::cast_slice(strokes));
                    row += strokes.len() as u32 / across;
                }
                self.parts.push(DrawPart { indices: 0..6 * across, instances: first_row..row });
            }
        }
        for (compare, parts) in [wgpu::CompareFunction::Less, Depth::READ.compare].into_iter().zip(self.parts.chunks(2))
        {
            let pipeline = Pipeline {
                own_group: Some(&GROUP),
                depth: Depth { compare, ..Depth::READ },
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..Pipeline::new("strokes", &shaders::OBJECTS_STROKES, Constants::default())
            };
            draws.push(Draw {
                own_group: Some(&table.group),
                ..Draw::in_parts(Phase::Overlay, pipeline, &table.indices, parts)
            });
        }
    }
}
