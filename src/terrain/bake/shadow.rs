//! Cast shadows for one tile, by sweeping the shadow's top height across it away from the sun.
//!
//! Marching a ray from every texel costs tens of samples each; the sweep costs one. Rays are marched only from the
//! region's two sunward sides, through coarser levels, to bring in the shadows of distant ridges. The sweep follows
//! the sun's lower edge and carries the distance to the caster, which gives the penumbra's width.

use super::region::{HeightRegion, PADDING};
use crate::color::{Rgba, unorm};
use crate::terrain::{BAKED_SIZE, NODE_CELLS, Terrain, TileKey, spacing};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Sets the softness of shadows. It is twice the real sun's angular radius, because haze widens the sun.
const SUN_RADIUS_RAD: f32 = 0.009;
/// A lower sun is raised to this, so that its lower edge stays above the horizon.
const MIN_ELEVATION_RAD: f32 = 2.0 * SUN_RADIUS_RAD;
/// Nothing casts a shadow once the sun's upper edge is higher than this.
const MAX_ELEVATION_RAD: f32 = 89_f32.to_radians();
/// Widens every penumbra by this many sweep steps, because an edge sharper than a texel would show the grid.
const MIN_PENUMBRA_STEPS: f32 = 0.6;
/// A ray is marched from one edge texel in this many, and the results are interpolated.
const RAY_SPACING: usize = 4;
/// A ray's coarse pass multiplies its distance by this from one sample to the next.
const COARSE_STEP_GROWTH: f64 = 1.3;
/// Each pass reads the level at which the distance marched so far is about this many texels.
const COARSE_TEXELS_PER_RAY: u32 = 16;
const EXACT_TEXELS_PER_RAY: u32 = 32;
/// A ray's exact pass lengthens its stride by one texel after every this many, up to `MAX_STRIDE`.
const STEPS_PER_STRIDE: usize = 256;
const MAX_STRIDE: usize = 4;
/// Lengths are stored as the fourth root of their share of this.
const MAX_LENGTH_M: f32 = 8192.0;
/// The rays read coarser levels as they go, so ground this far aside, for each metre along them, may affect a shadow.
pub const SHADOW_SPREAD: f64 = 3.0 / COARSE_TEXELS_PER_RAY as f64;
/// A texel that no shadow reaches.
const SUNLIT: Rgba = [255, 0, 0, 0];

/// The top of the shadow volume over a point, in the region's heights, and the distance to what casts it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ShadowHeight {
    top_m: f32,
    distance_m: f32,
}

impl ShadowHeight {
    #[inline]
    fn mix(self, other: Self, fraction: f32) -> Self {
        Self {
            top_m: self.top_m + (other.top_m - self.top_m) * fraction,
            distance_m: self.distance_m + (other.distance_m - self.distance_m) * fraction,
        }
    }
}

struct RayMarcher<'a> {
    terrain: &'a Terrain,
    level: i32,
    /// One step toward the sun: in the level's samples, in metres, and how far the shadow's top falls over it.
    step: DVec2,
    step_m: f32,
    fall_m: f32,
}

impl RayMarcher<'_> {
    /// The height at `from` of the shadow cast by the ground that is `steps` toward the sun.
    fn shadow_height(&self, from: DVec2, steps: f64, coarser: i32) -> f32 {
        let level = (self.level + coarser).min(self.terrain.root().level);
        let at = (from + self.step * steps) * spacing(self.level);
        if at.min_element() < 0.0 || at.cmpgt(self.terrain.cells().as_dvec2()).any() {
            return f32::NAN;
        }
        let sample = self.terrain.field.samples.bilinear(level, at / spacing(level));
        (sample - self.terrain.sample_range[0]) * self.terrain.y_scale as f32 - steps as f32 * self.fall_m
    }

    /// The highest sample in the node, `coarser` levels up, that the ray is in after `steps`.
    fn max_height(&self, from: DVec2, steps: f64, coarser: i32) -> f32 {
        let level = (self.level + coarser).min(self.terrain.root().level);
        let node = ((from + self.step * steps) * spacing(self.level - level) / f64::from(NODE_CELLS)).max(DVec2::ZERO);
        let highest =
            self.terrain.resident_bounds(TileKey::new(level, node.as_ivec2())).map_or(f32::MIN, |bounds| bounds.max);
        (highest - self.terrain.sample_range[0]) * self.terrain.y_scale as f32
    }

    fn keep_if_higher(&self, from: DVec2, steps: f64, coarser: i32, best: &mut ShadowHeight) {
        let top_m = self.shadow_height(from, steps, coarser);
        if top_m > best.top_m {
            *best = ShadowHeight { top_m, distance_m: steps as f32 * self.step_m };
        }
    }

    /// Searches one node's length of the ray from `start`, wherever its bounds allow a higher shadow than `best`.
    fn search(&self, from: DVec2, start: f64, coarser: i32, best: &mut ShadowHeight) {
        let length = f64::from(NODE_CELLS) * spacing(coarser);
        let max_height = [0.0, 0.5, 1.0].map(|part| self.max_height(from, start + part * length, coarser));
        if max_height.into_iter().fold(f32::MIN, f32::max) - start as f32 * self.fall_m <= best.top_m {
            return;
        }
        if coarser > 0 {
            [0.0, 0.5].into_iter().for_each(|part| self.search(from, start + part * length, coarser - 1, best));
        } else {
            // Far away, the penumbra is wider than the steps that this leaves out.
            let stride = (1 + start as usize / STEPS_PER_STRIDE).min(MAX_STRIDE);
            (1..=NODE_CELLS)
                .step_by(stride)
                .for_each(|step| self.keep_if_higher(from, start + f64::from(step), 0, best));
        }
    }

    fn march(&self, from: IVec2) -> ShadowHeight {
        let from = from.as_dvec2();
        let relief_m = self.max_height(DVec2::ZERO, 0.0, self.terrain.root().level);
        let last = self.terrain.cells().as_dvec2() / spacing(self.level);
        let edge = DVec2::select(self.step.cmpgt(DVec2::ZERO), last - from, from);
        let steps_to_edge = (edge / self.step.abs().max(DVec2::splat(1e-9))).min_element();
        let may_find_higher = |steps: f64, best: &ShadowHeight| {
            steps <= steps_to_edge && relief_m - steps as f32 * self.fall_m > best.top_m
        };
        // A shadow that is below the ground here cannot reach any texel, so the search starts at the ground.
        let mut best =
            ShadowHeight { top_m: self.shadow_height(from, 0.0, 0).max(0.0) - self.fall_m, distance_m: self.step_m };

        // Long strides find most of the shadow cheaply, and let the exact search skip nearly every node. They would
        // miss a thin wall and round off a crest, which the next tile's sweep does not, and leave a seam.
        let mut steps = 2.0;
        while may_find_higher(steps, &best) {
            self.keep_if_higher(from, steps, ((steps as u32 / COARSE_TEXELS_PER_RAY).max(1)).ilog2() as i32, &mut best);
            steps *= COARSE_STEP_GROWTH;
        }
        let mut start = 0.0;
        while may_find_higher(start, &best) {
            let coarser = (start as u32 / EXACT_TEXELS_PER_RAY).max(1).ilog2() as i32;
            self.search(from, start, coarser, &mut best);
            start += f64::from(NODE_CELLS) * spacing(coarser);
        }
        best
    }

    fn march_side(&self, first: IVec2, along: IVec2, length: usize) -> Vec<ShadowHeight> {
        let marched: Vec<ShadowHeight> =
            (0..length / RAY_SPACING + 2).map(|ray| self.march(first + along * (ray * RAY_SPACING) as i32)).collect();
        let fraction = |at: usize| (at % RAY_SPACING) as f32 / RAY_SPACING as f32;
        (0..length).map(|at| marched[at / RAY_SPACING].mix(marched[at / RAY_SPACING + 1], fraction(at))).collect()
    }
}

/// How far the shadow of something this high reaches over level ground, with its penumbra.
pub fn shadow_reach_m(height_m: f64, to_sun: Vec3) -> f64 {
    height_m / f64::from((to_sun.y.asin().max(MIN_ELEVATION_RAD) - SUN_RADIUS_RAD).tan())
}

/// A byte holds 20 m to within 0.7 m, and 500 m to within 8 m.
#[inline]
fn encode_length(length_m: f32) -> u8 {
    unorm((length_m.max(0.0) * (1.0 / MAX_LENGTH_M)).sqrt().sqrt())
}

/// What a tile's shadows depend on, apart from the heights.
#[derive(Clone, Copy, PartialEq)]
pub struct ShadowInputs {
    pub to_sun: Vec3,
    pub water_level: Option<f64>,
}

/// How a sweep crosses a region. Lines follow one another along `ahead`, and each runs along `across`. Both lead away
/// from the sun.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Course {
    corner: IVec2,
    ahead: IVec2,
    across: IVec2,
    /// How far the shadow moves along a line from one line to the next, in texels.
    drift: f32,
    step_m: f32,
    /// Of the sun's lower edge, centre and upper edge.
    tangents: [f32; 3],
    water_m: f32,
}

/// With its region, all that a sweep reads: its course, and the shadows that enter on the two sunward sides.
#[derive(Serialize, Deserialize)]
pub(super) struct Sweep {
    #[serde(with = "crate::pod_bytes::one")]
    course: Course,
    #[serde(with = "crate::pod_bytes")]
    first_line: Vec<ShadowHeight>,
    #[serde(with = "crate::pod_bytes")]
    line_starts: Vec<ShadowHeight>,
}

impl Sweep {
    /// `None` if the sun is too high for any shadow.
    pub fn new(terrain: &Terrain, region: &HeightRegion, inputs: ShadowInputs) -> Option<Self> {
        let elevation = inputs.to_sun.y.asin().max(MIN_ELEVATION_RAD);
        if elevation > MAX_ELEVATION_RAD - SUN_RADIUS_RAD {
            return None;
        }
        let water_m = inputs.water_level.map_or(f32::MIN, |level| (level - terrain.y_range()[0]) as f32);
        let heading = inputs.to_sun.xz().normalize_or(Vec2::X) / region.cell_m;
        let step = heading / heading.abs().max_element();
        let step_m = (step * region.cell_m).length();
        let tangents = [-1.0, 0.0, 1.0].map(|edge| (elevation + edge * SUN_RADIUS_RAD).tan());
        let fall_m = step_m * tangents[0];
        let rays = RayMarcher { terrain, level: region.level, step: step.as_dvec2(), step_m, fall_m };

        let away = IVec2::select(step.cmpgt(Vec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let (ahead, across) = if step.x.abs() > step.y.abs() { (IVec2::X, IVec2::Y) } else { (IVec2::Y, IVec2::X) };
        let (ahead, across) = (ahead * away, across * away);
        let corner = (1 - away) / 2 * (region.side as i32 - 1);
        // The sweep stops at the far side of the inner area.
        let length = PADDING + BAKED_SIZE;
        Some(Self {
            course: Course { corner, ahead, across, drift: step.abs().min_element(), step_m, tangents, water_m },
            first_line: rays.march_side(region.first + corner, across, length),
            line_starts: rays.march_side(region.first + corner, ahead, length),
        })
    }
}

/// Red is the sun's visibility on the ground, or on the water above it. For points above that, green is the height at
/// which half of the sun shows, and blue is the depth of the penumbra there. `lighting/sun.wgsl` reads them.
pub(super) fn bake_shadow(region: &HeightRegion, sweep: Option<Sweep>) -> Vec<Rgba> {
    let mut texels = vec![SUNLIT; BAKED_SIZE * BAKED_SIZE];
    let Some(Sweep { course, first_line: mut line, line_starts }) = sweep else { return texels };
    let Course { corner, ahead, across, drift, step_m, tangents: [tan_lower, tan_centre, tan_upper], water_m } = course;
    let (side, fall_m) = (region.side, step_m * tan_lower);

    let inner = PADDING..PADDING + BAKED_SIZE;
    let mut casters = line.clone();
    for (number, &start) in line_starts.iter().enumerate() {
        if number > 0 {
            line[0] = start;
            for (shadow, pair) in line[1..].iter_mut().zip(casters.windows(2)) {
                let ShadowHeight { top_m, distance_m } = pair[1].mix(pair[0], drift);
                *shadow = ShadowHeight { top_m: top_m - fall_m, distance_m: distance_m + step_m };
            }
        }
        for (offset, (&shadow, caster)) in line.iter().zip(&mut casters).enumerate() {
            let at = corner + ahead * number as i32 + across * offset as i32;
            let height = region.heights[at.y as usize * side + at.x as usize];
            let height = if height < water_m { water_m } else { height };
            *caster = if height >= shadow.top_m { ShadowHeight { top_m: height, distance_m: 0.0 } } else { shadow };
            if number >= inner.start && offset >= inner.start {
                let penumbra_m = shadow.distance_m * (tan_upper - tan_lower);
                let filter_m = penumbra_m + MIN_PENUMBRA_STEPS * step_m * tan_centre;
                let half_lit_m = shadow.top_m - height - 0.5 * penumbra_m;
                let visibility = unorm(0.5 - half_lit_m / filter_m);
                if visibility < u8::MAX {
                    texels[(at.y as usize - PADDING) * BAKED_SIZE + at.x as usize - PADDING] =
                        [visibility, encode_length(half_lit_m), encode_length(filter_m), 0];
                }
            }
        }
    }
    region.dilate(&mut texels);
    texels
}
