//! One sort for every type. Each use of the standard ones would add a kilobyte to the download.

/// Stable, and lowest first. Keys must be zero or more.
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> f64) {
    // Only the keys and indices are sorted, so all callers share that code. Such floats order as their bits do.
    items.sort_by_cached_key(|item| key(item).abs().to_bits());
}
