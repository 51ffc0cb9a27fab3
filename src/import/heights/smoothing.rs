//! Removes the terraces that too few bits leave in a heightmap.

/// Wide terraces need a long reach, and the short passes then take out the creases that clamping leaves.
const BLUR_RADII: [usize; 9] = [16, 11, 8, 5, 3, 2, 1, 1, 1];

/// A tent filter along rows or columns. A tap that is missing or past the edge is left out with its opposite.
fn blur(from: &[f32], to: &mut [f32], width: usize, [across, down]: [usize; 2]) {
    let (height, stride) = (from.len() / width, across + down * width);
    for (at, out) in to.iter_mut().enumerate() {
        let (x, y) = (at % width, at / width);
        let is_inside = x >= across && x + across < width && y >= down && y + down < height;
        let around = if is_inside { from[at - stride] + from[at + stride] } else { f32::NAN };
        *out = if around.is_nan() { from[at] } else { 0.5 * from[at] + 0.25 * around };
    }
}

/// Goes `amount` of the way to a smooth surface that is within `noise` of every sample, so ridges keep their height.
pub fn smoothed(given: &[f32], width: usize, noise: f32, amount: f32) -> Vec<f32> {
    let (mut heights, mut scratch) = (given.to_vec(), given.to_vec());
    for radius in BLUR_RADII {
        blur(&heights, &mut scratch, width, [radius, 0]);
        blur(&scratch, &mut heights, width, [0, radius]);
        heights
            .iter_mut()
            .zip(given)
            .for_each(|(height, given)| *height = given + (*height - given).clamp(-noise, noise));
    }
    heights.iter_mut().zip(given).for_each(|(height, given)| *height = given + amount * (*height - given));
    heights
}
