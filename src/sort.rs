//! One sort for every type. Each use of the standard ones would add a kilobyte to the download.

/// Stable, and lowest first.
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> f64) {
    // Only the keys and indices are sorted, so all callers share that code. Floats order as their bits do, once
    // those of negative ones are inverted and put first. Adding zero makes -0 into 0.
    items.sort_by_cached_key(|item| {
        let bits = (key(item) + 0.0).to_bits();
        if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
    });
}
