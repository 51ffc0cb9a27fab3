//! Timestamp queries around render passes, for the native profiler.

use std::cell::RefCell;

pub struct Timer {
    pub queries: wgpu::QuerySet,
    /// Span n wrote queries 2n and 2n + 1.
    pub spans: RefCell<Vec<&'static str>>,
}

impl Timer {
    const MAX_SPANS: u32 = 2048;

    pub fn new(device: &wgpu::Device) -> Self {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * Self::MAX_SPANS,
        };
        Self { queries: device.create_query_set(&descriptor), spans: RefCell::default() }
    }

    pub(super) fn span(&self, name: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let mut spans = self.spans.borrow_mut();
        let number = Some(spans.len() as u32).filter(|&number| number < Self::MAX_SPANS)?;
        spans.push(name);
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * number),
            end_of_pass_write_index: Some(2 * number + 1),
        })
    }
}
