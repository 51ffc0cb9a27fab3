//! What the host wants drawn in one frame. `www/lib/objects/shown-objects.ts` packs it, all as 32-bit floats.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

pub const FILL_CASCADES: usize = 4;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Header {
    /// How many of each follow the header.
    counts: [f32; 3],
    /// This many of the strokes come first, and show only where the ground hides them.
    pub hidden_strokes: f32,
    /// The id of the polygons' triangles, and their number of vertices.
    pub fill_buffer: f32,
    pub fill_vertices: f32,
    /// From the eye to the nearest model.
    pub nearest_m: f32,
    /// How far the largest model reaches from its origin.
    pub reach_m: f32,
    /// For the models that are scattered as plants.
    pub plant_spacing_m: f32,
    padding: [f32; 3],
    /// As `ShadowVolume::planes` gives them, for the models' shadow map.
    pub shadow_planes: [[f32; 4]; 3],
    /// `frame.wgsl` describes them.
    pub clearings: [[f32; 4]; 8],
    /// From an x and z to each cascade of the fill's mask, as an offset and a scale. These are for the
    /// triangles' own coordinates.
    pub mask_cascades: [[f32; 4]; FILL_CASCADES],
    /// The same for positions relative to the eye.
    pub view_cascades: [[f32; 4]; FILL_CASCADES],
}

/// `objects/strokes.wgsl` describes it.
pub type Stroke = [f32; 8];
/// `objects/model.wgsl` describes it. Its last three numbers are left for the tile under it.
pub type Placement = [f32; 12];

/// One material's triangles, and where they are drawn.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Part {
    /// Ids in the store.
    pub vertices: f32,
    pub indices: f32,
    pub maps: f32,
    pub index_count: f32,
    /// The first, and the end.
    pub placements: [f32; 2],
    pub is_blended: f32,
    /// Its place among the scatter rules of models, or -1 if it has placements.
    pub plant: f32,
}

#[derive(Clone, Copy, Default)]
pub struct ObjectList<'a> {
    header: Option<&'a Header>,
    pub strokes: &'a [Stroke],
    pub placements: &'a [Placement],
    pub parts: &'a [Part],
}

impl<'a> ObjectList<'a> {
    pub fn new(numbers: &'a [f32]) -> Self {
        let Some((header, rest)) = numbers.split_at_checked(size_of::<Header>() / 4) else { return Self::default() };
        let header: &Header = &bytemuck::cast_slice(header)[0];
        let (strokes, rest) = rest.split_at(header.counts[0] as usize * size_of::<Stroke>() / 4);
        let (placements, parts) = rest.split_at(header.counts[1] as usize * size_of::<Placement>() / 4);
        Self {
            header: Some(header),
            strokes: bytemuck::cast_slice(strokes),
            placements: bytemuck::cast_slice(placements),
            parts: bytemuck::cast_slice(parts),
        }
    }

    pub fn header(&self) -> Header {
        self.header.copied().unwrap_or(Header::zeroed())
    }

    pub fn has_models(&self) -> bool {
        !self.parts.is_empty()
    }

    pub fn has_fills(&self) -> bool {
        self.header().fill_vertices > 0.0
    }

    pub fn shadow_planes(&self) -> [Vec4; 3] {
        self.header().shadow_planes.map(Vec4::from)
    }
}
