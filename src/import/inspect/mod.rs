//! Looks at dropped files, so that the host can give each a role.

mod describe;
mod survey;

pub use describe::inspect;
pub use survey::survey;
