//! The blast law: pure functions of numbers and a random generator. No entities, no systems.
//!
//! It works in the *ground frame*, where x and y lie on the ground and z is height. `space` maps
//! that to the world.

mod budget;
mod flight;
mod launch;
mod lifetime;
mod reach;
mod space;

pub(crate) use {
    budget::{kept_cells, share_budget},
    flight::{Body, Impact},
    launch::{LaunchLaw, default_chunk_radius, scatter, start_velocity},
    lifetime::{NEVER, default_lifetime, share_left},
    reach::{Reach, Sphere},
    space::depth_at,
};
pub use {flight::Bounce, space::BlastSpace};
