//! The blast law: pure functions of numbers and a random generator. No entities, no systems.
//!
//! It works in the *ground frame*, where x and y lie on the ground and z is height. `space` maps
//! that to the world.

mod budget;
mod flight;
mod hull;
mod launch;
mod lifetime;
mod nearest;
mod reach;
mod rest;
mod shortlist;
mod space;

pub(crate) use {
    budget::{Want, kept_cells, share_budget},
    flight::{Body, Drag, Forces, Impact, SHORTEST_HOP},
    hull::comes_within,
    launch::{
        LaunchLaw, default_chunk_radius, outward_direction, random_within, shortened,
        start_velocity,
    },
    lifetime::{NEVER, default_lifetime, share_left},
    nearest::Nearest,
    reach::Reach,
    rest::{Sides, has_heading, lying},
    shortlist::Shortlist,
    space::depth_at,
};
pub use {flight::Bounce, launch::Launch, space::BlastSpace};
