//! Passes over the whole view.

mod coverage;

pub use coverage::Coverage;
