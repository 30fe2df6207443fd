//! The blast law: pure functions of numbers and a random generator. No entities, no systems.
//!
//! It works in the *ground frame*, where x and y lie on the ground and z is height. `space` maps
//! that to the world.

mod budget;
mod flight;
mod launch;
mod lifetime;
mod path;
mod reach;
mod space;
mod terrain;
mod tile;

pub(crate) use {
    budget::{Want, kept_cells, share_budget},
    flight::{Body, Forces, Impact},
    launch::{LaunchLaw, default_chunk_radius, outward_direction, start_velocity},
    lifetime::{NEVER, default_lifetime, share_left},
    path::{Course, Path, Progress},
    reach::{Reach, Sphere},
    space::depth_at,
    terrain::{Both, is_behind_wall},
    tile::Outline,
};
pub use {
    flight::Bounce,
    launch::Launch,
    space::BlastSpace,
    terrain::{Terrain, TerrainChange, TerrainHit},
    tile::TerrainTile,
};
