//! The blast law: pure functions of numbers and a random generator. No entities, no systems.
//!
//! It works in the *ground frame*, where x and y lie on the ground and z is height. `space` maps
//! that to the world.

mod budget;
mod flight;
mod hull;
mod launch;
mod lifetime;
mod pose;
mod rest;
mod space;
mod support;

pub(crate) use {
    budget::{Shares, Want, kept_cells, share_budget, thin_to},
    flight::{Body, Forces, Impact, Rebound, SHORTEST_HOP},
    hull::{comes_within, nearest_in_hull},
    launch::{
        LaunchLaw, default_chunk_radius, less_by_up_to, outward_direction, random_within,
        start_velocity,
    },
    lifetime::{NEVER, default_lifetime, share_left},
    pose::Pose,
    rest::{Sides, has_heading, lying},
    space::depth_at,
    support::{base_of, bounds_of, groups_of, rim_of},
};
pub use {flight::Bounce, launch::Launch, space::BlastSpace};
