//! Draws a tree's mesh into the impostors that replace it far away. They are unlit, so they suit any sun.

use super::foliage::{FOLIAGE_SIZE, FoliageImage};
use super::mesh::Mesh;
use glam::{Mat2, Vec2, Vec3, Vec4};

/// From the side up to straight above, in equal steps.
pub const IMPOSTOR_VIEWS: usize = 5;
/// The picture's side in tree heights. It is centred half way up the tree. `trees.wgsl` has the same number.
const SPAN: f32 = 1.1;
/// Smaller levels of the picture spread beyond the tree by about this share of its side.
const OUTLINE_MARGIN: f32 = 0.015;

/// The smallest upright trapezium that holds an impostor, since empty texels cost as much to draw as any.
/// It is the v of its top and bottom, and then its half width at each.
pub fn outline(picture: &FoliageImage) -> Vec4 {
    let size = FOLIAGE_SIZE as f32;
    let mut rows = Vec::new();
    for (y, row) in picture.0.chunks_exact(FOLIAGE_SIZE).enumerate() {
        let covered = (0..FOLIAGE_SIZE).filter(|&x| row[x].w > 0.0);
        let reach = covered.map(|x| ((x as f32 + 0.5) / size - 0.5).abs()).reduce(f32::max);
        rows.extend(reach.map(|reach| ((y as f32 + 0.5) / size, (reach + OUTLINE_MARGIN).min(0.5))));
    }
    let (Some((first, _)), Some((last, _))) = (rows.first(), rows.last()) else { return Vec4::ZERO };
    let (top, bottom) = ((first - OUTLINE_MARGIN).max(0.0), (last + OUTLINE_MARGIN).min(1.0));
    let mut best = Vec4::new(top, bottom, 0.5, 0.5);
    for slope in (-10..=10).map(|step| 0.05 * step as f32) {
        let at_top = rows.iter().map(|(v, reach)| reach - slope * (v - top)).fold(0.0, f32::max);
        let at_bottom = at_top + slope * (bottom - top);
        if at_top.max(at_bottom) <= 0.5 && at_bottom >= 0.0 && at_top + at_bottom < best.z + best.w {
            best = Vec4::new(top, bottom, at_top, at_bottom);
        }
    }
    best
}

/// `images` are the tree's spray and its bark.
pub fn impostor(tree: &Mesh, images: &[FoliageImage], view: usize) -> FoliageImage {
    let (sine, cosine) = (std::f32::consts::FRAC_PI_2 * view as f32 / (IMPOSTOR_VIEWS - 1) as f32).sin_cos();
    let (up, toward_eye) = (Vec3::new(0.0, cosine, -sine), Vec3::new(0.0, sine, cosine));
    let size = FOLIAGE_SIZE as f32;
    let (mut picture, mut depths) = (FoliageImage::blank(), vec![f32::MIN; FOLIAGE_SIZE.pow(2)]);
    for triangle in tree.indices.chunks_exact(3) {
        let vertices = [0, 1, 2].map(|vertex| tree.vertices[usize::from(triangle[vertex])]);
        let [a, b, c] = vertices.map(|vertex| {
            let centred = vertex.position - Vec3::Y * 0.5;
            (Vec2::new(centred.x, -centred.dot(up)) / SPAN + 0.5) * size
        });
        let edges = Mat2::from_cols(b - a, c - a);
        let Some(barycentric_from_pixel) = edges.try_inverse() else { continue };
        let [first, last] = [a.min(b).min(c), a.max(b).max(c)].map(|at| at.min(Vec2::splat(size - 1.0)).as_usizevec2());
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let Vec2 { x: of_b, y: of_c } = barycentric_from_pixel * (Vec2::new(x as f32, y as f32) + 0.5 - a);
            let barycentric = Vec3::new(1.0 - of_b - of_c, of_b, of_c);
            if barycentric.min_element() < 0.0 {
                continue;
            }
            let mix = |values: [f32; 3]| barycentric.dot(values.into());
            let uv = Vec2::new(mix(vertices.map(|vertex| vertex.uv.x)), mix(vertices.map(|vertex| vertex.uv.y)));
            let texel = images[vertices[0].texture_layer as usize].at(uv);
            let (at, depth) = (y * FOLIAGE_SIZE + x, mix(vertices.map(|vertex| vertex.position.dot(toward_eye))));
            if texel.w > 0.0 && depth > depths[at] {
                let rightward = mix(vertices.map(|vertex| vertex.normal.x)) * 0.5 + 0.5;
                depths[at] = depth;
                picture.0[at] =
                    Vec4::new(texel.x * mix(vertices.map(|vertex| vertex.occlusion)), texel.y, rightward, 1.0);
            }
        }
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    fn painted(is_inside: impl Fn(Vec2) -> bool) -> FoliageImage {
        let uv =
            |at: usize| (Vec2::new((at % FOLIAGE_SIZE) as f32, (at / FOLIAGE_SIZE) as f32) + 0.5) / FOLIAGE_SIZE as f32;
        FoliageImage((0..FOLIAGE_SIZE.pow(2)).map(|at| Vec4::splat(is_inside(uv(at)).into())).collect())
    }

    #[test]
    fn a_cone_is_outlined_by_its_own_sides_and_the_margin() {
        let cone = painted(|uv| uv.y < 0.9 && (uv.x - 0.5).abs() < 0.25 * (uv.y - 0.1));
        let expected = Vec4::new(0.1, 0.9, 0.0, 0.2) + OUTLINE_MARGIN * Vec4::new(-1.0, 1.0, 0.75, 1.25);
        assert!(outline(&cone).abs_diff_eq(expected, 3.0 / FOLIAGE_SIZE as f32), "{}", outline(&cone));
    }

    #[test]
    fn an_outline_holds_a_lopsided_crown_and_stays_inside_the_picture() {
        let [top, bottom, at_top, at_bottom] =
            outline(&painted(|uv| uv.distance(Vec2::new(0.7, 0.3)) < 0.3)).to_array();
        assert!(top == 0.0 && bottom >= 0.6 && at_top == 0.5 && at_bottom == 0.5);
    }
}
