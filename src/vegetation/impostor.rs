//! Draws a tree's mesh into the pictures that stand in for it far away. They are unlit, so they suit any sun.

use super::foliage::{FOLIAGE_SIZE, Sheet};
use super::mesh::Mesh;
use glam::{Mat2, Vec2, Vec3, Vec4};

/// From the side up to straight above, in equal steps.
pub const IMPOSTOR_VIEWS: usize = 6;
/// The picture's side in tree heights. It is centred half way up the tree. `trees.wgsl` has the same number.
const SPAN: f32 = 1.1;

pub(super) fn draw(tree: &Mesh, sheets: &[Sheet], view: usize) -> Sheet {
    let (sine, cosine) = (std::f32::consts::FRAC_PI_2 * view as f32 / (IMPOSTOR_VIEWS - 1) as f32).sin_cos();
    let (up, toward_eye) = (Vec3::new(0.0, cosine, -sine), Vec3::new(0.0, sine, cosine));
    let size = FOLIAGE_SIZE as f32;
    let (mut picture, mut depths) = (Sheet::blank(), vec![f32::MIN; FOLIAGE_SIZE.pow(2)]);
    for triangle in tree.indices.chunks_exact(3) {
        let corners = [0, 1, 2].map(|corner| tree.corners[usize::from(triangle[corner])]);
        let [a, b, c] = corners.map(|corner| {
            let centred = corner.position - Vec3::Y * 0.5;
            (Vec2::new(centred.x, -centred.dot(up)) / SPAN + 0.5) * size
        });
        let edges = Mat2::from_cols(b - a, c - a);
        let Some(shares_from_pixel) = edges.try_inverse() else { continue };
        let [first, last] = [a.min(b).min(c), a.max(b).max(c)].map(|at| at.min(Vec2::splat(size - 1.0)).as_usizevec2());
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let Vec2 { x: of_b, y: of_c } = shares_from_pixel * (Vec2::new(x as f32, y as f32) + 0.5 - a);
            let shares = Vec3::new(1.0 - of_b - of_c, of_b, of_c);
            if shares.min_element() < 0.0 {
                continue;
            }
            let mix = |values: [f32; 3]| shares.dot(values.into());
            let uv = Vec2::new(mix(corners.map(|corner| corner.uv.x)), mix(corners.map(|corner| corner.uv.y)));
            let texel = sheets[corners[0].sheet as usize].at(uv);
            let (at, depth) = (y * FOLIAGE_SIZE + x, mix(corners.map(|corner| corner.position.dot(toward_eye))));
            if texel.w > 0.0 && depth > depths[at] {
                let rightward = mix(corners.map(|corner| corner.normal.x)) * 0.5 + 0.5;
                depths[at] = depth;
                picture.0[at] =
                    Vec4::new(texel.x * mix(corners.map(|corner| corner.openness)), texel.y, rightward, 1.0);
            }
        }
    }
    picture
}
