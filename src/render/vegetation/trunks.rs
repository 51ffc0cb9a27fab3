//! Where the trunks round the eye stand, for a walker to go round. Only the GPU knows, so the ring of shadow casters is
//! read back each time that it is scattered, once anything has asked.

use super::scatter::{ROW_BYTES, placement_in, rows_for};
use crate::climate::{SPECIES_SLOTS, Species};
use crate::render::gpu::{Buffer, Gpu, Texture};
use glam::{DVec2, DVec3, Vec3Swizzles};
use half::f16;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The casters come first in the instances, and this many slots hold the nearest of them.
const SLOTS: u32 = 4096;
/// A thinner trunk bends aside.
const MIN_RADIUS_M: f32 = 0.04;
/// Past the end of the longest boom of a walker's camera.
const QUERY_RADIUS_M: f64 = 22.0;

struct Reading {
    eye: DVec3,
    slots: u32,
    is_ready: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct Trunks {
    buffer: Option<Buffer>,
    reading: Option<Reading>,
    /// Each one's position and radius.
    found: Vec<(DVec2, f32)>,
    is_wanted: Cell<bool>,
    /// `found`, or the reading under way, is of the casters that were scattered last.
    pub is_current: bool,
}

impl Trunks {
    /// Whether the casters should be scattered again, for it to read.
    pub fn is_due(&self) -> bool {
        self.is_wanted.get() && !self.is_current && self.reading.is_none()
    }

    pub fn start_reading(&mut self, gpu: &Gpu, instances: &Texture, slots: u32, eye: DVec3) {
        let rows = rows_for(SLOTS);
        let new_buffer = || gpu.buffer("trunks", (rows * ROW_BYTES) as usize, wgpu::BufferUsages::MAP_READ);
        let buffer = self.buffer.get_or_insert_with(new_buffer);
        gpu.copy_rows(instances, rows, buffer, ROW_BYTES);
        let is_ready = Arc::new(AtomicBool::new(false));
        self.reading = Some(Reading { eye, slots: slots.min(SLOTS), is_ready: is_ready.clone() });
        self.is_current = true;
        buffer.raw.map_async(wgpu::MapMode::Read, .., move |result| is_ready.store(result.is_ok(), Ordering::Relaxed));
    }

    pub fn finish_reading(&mut self, species: &[Species; SPECIES_SLOTS]) {
        let reading = self.reading.take_if(|reading| reading.is_ready.load(Ordering::Relaxed));
        let (Some(Reading { eye, slots, .. }), Some(buffer)) = (reading, &self.buffer) else { return };
        self.found.clear();
        if let Ok(bytes) = buffer.raw.get_mapped_range(..) {
            // `vegetation/instance.wgsl` packs these.
            for [x, _, z, packed] in (0..slots).map(|slot| placement_in(&bytes, slot)) {
                let [height_m, slot] = [packed, packed >> 16].map(|bits| f16::from_bits(bits as u16).to_f32());
                let radius_m = species.get(slot as usize).map_or(0.0, |species| species.trunk_radius * height_m.abs());
                if radius_m >= MIN_RADIUS_M {
                    self.found.push((eye.xz() + DVec2::from([x, z].map(|bits| f32::from_bits(bits).into())), radius_m));
                }
            }
        }
        buffer.raw.unmap();
    }

    pub fn near(&self, position_m: DVec2, out: &mut Vec<f64>) {
        self.is_wanted.set(true);
        for &(at, radius_m) in self.found.iter().filter(|(at, _)| at.distance(position_m) < QUERY_RADIUS_M) {
            out.extend([at.x, at.y, radius_m.into()]);
        }
    }
}
