//! The mirror: the first view as water reflects it, drawn at half size with the view's own pipelines.
//! Only the part that the water takes up is drawn.

use crate::error::Result;
use crate::render::gpu::{Binding, ColorFormat, Gpu, GroupLayout, Target, Texture, TextureShape};
use crate::terrain::{NODE_CELLS, Patch, spacing};
use crate::view::View;
use crate::world::World;
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};

pub static MIRROR_GROUP: GroupLayout = GroupLayout { label: "mirror", bindings: &[Binding::FragmentTexture] };

/// Lakes whose levels are closer than this share a mirror.
const SAME_LEVEL_M: f64 = 0.5;
/// Water reads the mirror if it is within this many metres, and this many pixels, of its level. See `water.wgsl`.
const SHARING_M: f64 = 1.2;
const SHARING_PX: f64 = 3.0;
/// Where a patch is tested for a lake, as shares of its sides.
const PROBES: [[f64; 2]; 5] = [[0.5, 0.5], [0.2, 0.2], [0.8, 0.2], [0.2, 0.8], [0.8, 0.8]];
/// Ripples shift a reflection by up to about this angle.
const RIPPLE_REACH_RAD: f64 = 0.1;

/// The first and last corners of a rectangle of pixels.
type Rect = [DVec2; 2];

/// All the water in a view that is at one level.
struct Body {
    level: f64,
    solid_angle: f64,
    rect: Rect,
}

/// Holds a level rectangle that is below the eye. The view has no roll, so what passes behind the eye leaves at the bottom.
fn rect_of(view: &View, level: f64, [first, last]: [DVec2; 2]) -> Rect {
    let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
    corners.into_iter().fold([DVec2::MAX, DVec2::MIN], |[least, most], corner| {
        match view.project(corner.extend(level).xzy()) {
            Some(pixel) => [least.min(pixel), most.max(pixel)],
            None => [least.with_x(0.0), most.max(view.size_px)],
        }
    })
}

/// The level of the water that takes up the most of a view, if it has any below its eye, and the view cropped to it.
pub fn largest_water(world: &World, view: &View, patches: &[Patch]) -> Option<(f64, View)> {
    let (terrain, flood, eye) = (&world.terrain, world.flood_level(), view.eye);
    let mut bodies: Vec<Body> = Vec::new();
    let mut lake_patches = Vec::new();
    for patch in patches.iter().filter(|patch| !patch.is_hidden) {
        let first = patch.node.corner(NODE_CELLS);
        let cells = terrain.node_cells(patch.node) * spacing(patch.node.level);
        let corners_m = [first, first + cells].map(|corner| corner * terrain.cell_m);
        let mut add = |level: f64, at: DVec2, share: f64| {
            let area_m2 = share * (cells * terrain.cell_m).element_product();
            let distance_m = eye.distance(DVec3::new(at.x, level, at.y)).max(area_m2.sqrt());
            let solid_angle = area_m2 * (eye.y - level) / distance_m.powi(3);
            let rect = rect_of(view, level, corners_m);
            match bodies.iter_mut().find(|body| (body.level - level).abs() < SAME_LEVEL_M) {
                Some(body) => {
                    body.solid_angle += solid_angle;
                    body.rect = union(body.rect, rect);
                }
                None => bodies.push(Body { level, solid_angle, rect }),
            }
        };
        if let Some(level) = flood.filter(|&level| patch.min_y < level) {
            add(level, (first + cells / 2.0) * terrain.cell_m, 1.0);
        }
        if world.waters.as_ref().is_some_and(|waters| waters.may_cover(first, first + cells)) {
            lake_patches.push((patch, corners_m));
            for at in PROBES.map(|probe| (first + cells * DVec2::from(probe)) * terrain.cell_m) {
                if let Some([level, _]) = world.water_at(at).filter(|[level, bed]| level > bed) {
                    add(level, at, 1.0 / PROBES.len() as f64);
                }
            }
        }
    }
    let largest = bodies.into_iter().reduce(|best, next| if next.solid_angle > best.solid_angle { next } else { best });
    let Body { level, rect, .. } = largest.filter(|body| body.solid_angle > 0.0)?;
    // A lake's narrow parts fall between the probes, and from far away other lakes are near enough to its level.
    let tolerance_m = |patch: &Patch| SHARING_M + SHARING_PX * patch.distance_m / view.focal_px;
    let shores = lake_patches.into_iter().filter(|(patch, _)| patch.min_y < level + tolerance_m(patch));
    let [first, last] = shores.fold(rect, |rect, (_, corners_m)| union(rect, rect_of(view, level, corners_m)));
    let margin_px = RIPPLE_REACH_RAD * view.focal_px;
    let [first, last] = [(first - margin_px).max(DVec2::ZERO), (last + margin_px).min(view.size_px)];
    first.cmplt(last).all().then(|| (level, view.cropped(first, last - first)))
}

fn union(one: Rect, other: Rect) -> Rect {
    [one[0].min(other[0]), one[1].max(other[1])]
}

/// The view from as far below the level as the eye is above it. It is upside down, so that triangles keep their winding.
fn mirror_view(view: &View, level: f64) -> View {
    let flip = DVec3::new(1.0, -1.0, 1.0);
    View {
        eye: view.eye.with_y(2.0 * level - view.eye.y),
        right: view.right * flip,
        up: -view.up * flip,
        forward: view.forward * flip,
        focal_px: view.focal_px / 2.0,
        size_px: view.size_px / 2.0,
        centre_px: view.centre_px.with_y(view.size_px.y - view.centre_px.y) / 2.0,
    }
}

/// What the mirror shows in one frame.
pub struct Reflection {
    pub level: f64,
    pub view: View,
    /// The part of `view` that is drawn.
    pub crop: View,
    /// The first and the end of that part's texels.
    pub scissor_px: [UVec2; 2],
}

impl Reflection {
    /// `crop` is the part of the view that has the water.
    pub fn new(view: &View, crop: &View, level: f64, resolution_scale: f64) -> Self {
        let [view, crop] = [view, crop].map(|view| mirror_view(view, level));
        let viewport_px = (view.size_px * resolution_scale).ceil();
        let corner_px = view.centre_px - crop.centre_px;
        let [first, end] = [corner_px, corner_px + crop.size_px].map(|at| at / view.size_px * viewport_px);
        let first = first.floor().min(viewport_px - 1.0);
        Self { level, view, crop, scissor_px: [first, end.ceil().min(viewport_px)].map(|at| at.as_uvec2()) }
    }

    pub fn texture_size(&self) -> [u32; 2] {
        self.view.size_px.ceil().as_uvec2().to_array()
    }

    /// The least and the greatest coordinates at which filtering reads only what was drawn.
    pub fn texture_bounds(&self) -> Vec4 {
        let [first, end] = self.scissor_px.map(|at| at.as_vec2());
        let [least, most] = [first + 0.5, end - 0.5].map(|at| at / UVec2::from(self.texture_size()).as_vec2());
        least.extend(most.x).extend(most.y)
    }
}

pub struct MirrorTarget {
    texture: Texture,
    /// The same picture, for the water to read.
    pub group: wgpu::BindGroup,
}

impl MirrorTarget {
    pub fn new(gpu: &Gpu, size: [u32; 2], format: ColorFormat) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = gpu.texture("mirror", TextureShape { usage, ..TextureShape::sampled(size, format) });
        Self { group: MIRROR_GROUP.bind(gpu, &[texture.binding()]), texture }
    }

    pub fn fits(&self, size: [u32; 2], format: ColorFormat) -> bool {
        let raw = &self.texture.raw;
        [raw.width(), raw.height()] == size && raw.format() == format
    }
}

impl Target for &MirrorTarget {
    fn format(&self) -> ColorFormat {
        self.texture.raw.format()
    }

    fn acquire(&mut self, _: &Gpu) -> Result<wgpu::TextureView> {
        Ok(self.texture.view.clone())
    }
}
