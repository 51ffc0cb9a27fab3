//! Finds out whether a view has any plant for the wind to move, so that one without can stop drawing.
//! Only the GPU knows which slots hold a plant, so they are read back, once, when the camera comes to rest.

use super::scatter::{ROW_BYTES, placement_in, rows_for, slots_down};
use crate::render::gpu::{Buffer, Gpu, Texture};
use crate::render::settings::Settings;
use crate::view::View;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The bits of a placement's last word that hold the plant's size, without its sign.
const SIZE_BITS: u32 = 0x7fff;

enum State {
    Unknown,
    Reading { slots: Range<u32>, is_ready: Arc<AtomicBool> },
    Known { has_plants: bool },
}

pub struct VisibilityReadback {
    buffer: Buffer,
    state: State,
    /// The view that `state` is about.
    view: Option<View>,
}

impl VisibilityReadback {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Self {
        Self {
            buffer: gpu.buffer("plant visibility", Self::bytes(settings) as usize, wgpu::BufferUsages::MAP_READ),
            state: State::Known { has_plants: false },
            view: None,
        }
    }

    pub fn bytes(settings: &Settings) -> u64 {
        u64::from(slots_down(settings) * ROW_BYTES)
    }

    pub fn may_have_plants(&self) -> bool {
        !matches!(self.state, State::Known { has_plants: false })
    }

    /// The scene has changed, so the same view may have other plants.
    pub fn invalidate(&mut self) {
        self.view = None;
    }

    /// Looks at some slots of the instances. `view` is `None` while baking may still change the picture.
    pub fn update(&mut self, gpu: &Gpu, instances: &Texture, slots: Range<u32>, view: Option<&View>) {
        let is_at_rest = view.is_some() && self.view.as_ref() == view;
        match &self.state {
            State::Reading { is_ready, .. } if !is_ready.load(Ordering::Relaxed) => return,
            State::Reading { slots, .. } => {
                self.state = State::Known { has_plants: self.finish_reading(slots.clone()) }
            }
            State::Unknown if is_at_rest => self.start_reading(gpu, instances, slots.clone()),
            _ => {}
        }
        if !is_at_rest {
            self.view = view.copied();
            self.state = if !slots.is_empty() { State::Unknown } else { State::Known { has_plants: false } };
        }
    }

    fn start_reading(&mut self, gpu: &Gpu, instances: &Texture, slots: Range<u32>) {
        gpu.copy_rows(instances, rows_for(slots.end), &self.buffer, ROW_BYTES);
        let is_ready = Arc::new(AtomicBool::new(false));
        self.state = State::Reading { slots: slots.clone(), is_ready: is_ready.clone() };
        self.buffer.raw.map_async(wgpu::MapMode::Read, ..u64::from(rows_for(slots.end) * ROW_BYTES), move |result| {
            is_ready.store(result.is_ok(), Ordering::Relaxed);
        });
    }

    fn finish_reading(&self, mut slots: Range<u32>) -> bool {
        let mapped = self.buffer.raw.get_mapped_range(..u64::from(rows_for(slots.end) * ROW_BYTES));
        let has_plants = mapped.is_ok_and(|rows| slots.any(|slot| placement_in(&rows, slot)[3] & SIZE_BITS != 0));
        self.buffer.raw.unmap();
        has_plants
    }
}
