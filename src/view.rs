//! The mapping between pixels and rays that drawing, picking and projecting share.

use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub position: DVec3,
    pub target: DVec3,
    /// Vertical, in degrees.
    pub fov: f64,
}

impl Camera {
    pub fn new(position: DVec3, target: DVec3, fov: f64) -> Self {
        Self { position, target, fov }
    }
}

/// A camera behind a picture of some size, or behind one rectangle of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    /// A metre at one metre's distance spans this many pixels.
    pub focal_px: f64,
    pub size_px: DVec2,
    /// The pixel that `forward` passes through, from the top left.
    pub centre_px: DVec2,
}

impl View {
    pub fn new(camera: &Camera, size_px: DVec2) -> Self {
        let eye = camera.position;
        let forward = (camera.target - eye).normalize_or(DVec3::NEG_Z);
        // Straight down there is no heading, and north goes at the top.
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        let half_fov = camera.fov.to_radians() / 2.0;
        let centre_px = size_px / 2.0;
        Self {
            eye,
            right,
            up: right.cross(forward),
            forward,
            focal_px: centre_px.y / half_fov.tan(),
            size_px,
            centre_px,
        }
    }

    pub fn cropped(self, corner_px: DVec2, size_px: DVec2) -> Self {
        Self { centre_px: self.centre_px - corner_px, size_px, ..self }
    }

    /// The direction through a pixel, one unit long along `forward`.
    pub fn ray(&self, pixel: DVec2) -> DVec3 {
        let offset = (pixel - self.centre_px) / self.focal_px;
        self.forward + self.right * offset.x - self.up * offset.y
    }

    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let across = DVec2::new(offset.dot(self.right), -offset.dot(self.up));
        (depth > 0.0).then(|| self.centre_px + across * self.focal_px / depth)
    }

    /// Inward normals of the frustum's four sides, which all pass through the eye.
    pub fn side_normals(&self) -> [DVec3; 4] {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| self.ray(corner * self.size_px));
        std::array::from_fn(|side| corners[side].cross(corners[(side + 1) % 4]))
    }
}
