//! The ground that a raster covers.

use super::crs::Traits;
use crate::error::{Error, Result};
use crate::geo::Georeference;
use glam::{DAffine2, DVec2, IVec2};

/// The outer corners of the corner pixels, on the map.
fn corners(georeference: &Georeference, size: IVec2) -> [DVec2; 4] {
    [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
        .map(|corner| georeference.map_from_sample().transform_point2(corner * size.as_dvec2() - 0.5))
}

/// The lowest and the highest map coordinates of a raster's outer edges.
pub fn outer_bounds(georeference: &Georeference, size: IVec2) -> [DVec2; 2] {
    let corners = corners(georeference, size).into_iter();
    [corners.clone().fold(DVec2::MAX, DVec2::min), corners.fold(DVec2::MIN, DVec2::max)]
}

/// The extent of files that are packed into one map, and so must all cover the same ground.
#[derive(Default)]
pub struct SharedExtent {
    /// The georeferenced file with the most pixels.
    finest: Option<(String, IVec2, Georeference)>,
}

impl SharedExtent {
    /// A file without a georeference takes the extent of the others.
    pub fn include(&mut self, name: &str, size: IVec2, georeference: Option<&Georeference>) -> Result<()> {
        let Some(mut georeference) = georeference.cloned() else { return Ok(()) };
        if let Some((other_name, other_size, other)) = &mut self.finest {
            let diagonal = |it: &Georeference| (it.map_from_sample().matrix2 * DVec2::ONE).length();
            // Tools disagree on whether an extent ends at the centres of the outer pixels, or at their edges.
            let tolerance = 0.51 * diagonal(&georeference).max(diagonal(other));
            let mut pairs = corners(&georeference, size).into_iter().zip(corners(other, *other_size));
            let systems = georeference.crs.as_deref().zip(other.crs.as_deref());
            if pairs.any(|(a, b)| a.distance(b) > tolerance)
                || systems.is_some_and(|(a, b)| Traits::of(a).clearly_differ(&Traits::of(b)))
            {
                let message = format!(
                    "it covers other ground than {other_name}, and they share one map. Give them one extent with gdalwarp -te."
                );
                return Err(Error::format(message).about(name));
            }
            other.crs = other.crs.take().or(georeference.crs);
            georeference.crs = other.crs.clone();
            if size.element_product() <= other_size.element_product() {
                return Ok(());
            }
        }
        self.finest = Some((name.into(), size, georeference));
        Ok(())
    }

    /// For the packed map, whose corner texels lie on those of its files.
    pub fn georeference(self, size: IVec2) -> Option<Georeference> {
        let (_, own_size, georeference) = self.finest?;
        let cells = |size: IVec2| (size - 1).max(IVec2::ONE).as_dvec2();
        Some(georeference.resampled(DAffine2::from_scale(cells(own_size) / cells(size))))
    }
}
