//! The geometry of cutting. Meshes are cut in `f64`, at a size of 1.
//!
//! The rule is never to cut a cut. Each piece is what lies in one of the `cells` around some
//! `sites`: the model's own triangles, clipped to it, and `caps` from slicing the whole model, once
//! that has been closed into a `solid`.

#[cfg(feature = "pbr")]
mod caps;
pub(super) mod cells;
pub(super) mod filling;
#[cfg(feature = "pbr")]
mod hollow;
mod islands;
pub(super) mod model;
pub(super) mod outline;
pub(super) mod pattern;
pub(super) mod shards;
mod sites;
#[cfg(feature = "pbr")]
mod solid;
#[cfg(feature = "pbr")]
mod tangles;
#[cfg(feature = "pbr")]
mod weld;
