//! Methods of `Terrain` that answer questions about the ground.

mod nodes;
mod raycast;
mod surface;
mod triangle;
