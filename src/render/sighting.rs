//! Finds out whether a view has anything in it for the wind to move, so that one without can stop drawing.
//! Only the GPU knows which sites bear a plant, so the slots are read back, once, when the camera comes to rest.

use super::gpu::{Buffer, Gpu, Texture};
use crate::view::View;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const SLOT_BYTES: u32 = size_of::<[u32; 4]>() as u32;

enum State {
    Unknown,
    Reading { slots: u32, is_ready: Arc<AtomicBool> },
    Known(bool),
}

pub struct Sighting {
    buffer: Buffer,
    state: State,
    view: Option<View>,
}

impl Sighting {
    pub fn new(gpu: &Gpu, sown: &Texture) -> Self {
        let bytes = (sown.raw.width() * sown.raw.height() * SLOT_BYTES) as usize;
        Self {
            buffer: gpu.buffer("sighting", bytes, wgpu::BufferUsages::MAP_READ),
            state: State::Known(false),
            view: None,
        }
    }

    /// Until it is known that nothing sways, something may.
    pub fn sways(&self) -> bool {
        !matches!(self.state, State::Known(false))
    }

    pub fn forget(&mut self) {
        self.view = None;
    }

    /// `view` is `None` while the view may still change without it.
    pub fn update(&mut self, gpu: &Gpu, sown: &Texture, slots: u32, view: Option<&View>) {
        let is_at_rest = view.is_some() && self.view.as_ref() == view;
        match &self.state {
            State::Reading { is_ready, .. } if !is_ready.load(Ordering::Relaxed) => return,
            State::Reading { slots, .. } => self.state = State::Known(self.finish_reading(*slots)),
            State::Unknown if is_at_rest => self.start_reading(gpu, sown, slots),
            _ => {}
        }
        if !is_at_rest {
            (self.view, self.state) = (view.copied(), if slots > 0 { State::Unknown } else { State::Known(false) });
        }
    }

    fn start_reading(&mut self, gpu: &Gpu, sown: &Texture, slots: u32) {
        let width = sown.raw.width();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * SLOT_BYTES), ..Default::default() };
        let rows = wgpu::Extent3d { width, height: slots.div_ceil(width), depth_or_array_layers: 1 };
        let mut encoder = gpu.encoder();
        encoder.copy_texture_to_buffer(
            sown.raw.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer.raw, layout },
            rows,
        );
        gpu.queue.submit([encoder.finish()]);
        let is_ready = Arc::new(AtomicBool::new(false));
        self.state = State::Reading { slots, is_ready: is_ready.clone() };
        self.buffer.raw.map_async(wgpu::MapMode::Read, ..u64::from(slots * SLOT_BYTES), move |result| {
            is_ready.store(result.is_ok(), Ordering::Relaxed);
        });
    }

    /// A slot's last word holds the plant's size, in its low half.
    fn finish_reading(&self, slots: u32) -> bool {
        let mapped = self.buffer.raw.get_mapped_range(..u64::from(slots * SLOT_BYTES));
        let sways = mapped.is_ok_and(|bytes| bytes.chunks_exact(SLOT_BYTES as usize).any(|slot| slot[13] & 0x7f != 0));
        self.buffer.raw.unmap();
        sways
    }
}
