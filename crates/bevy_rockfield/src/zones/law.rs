//! The share of a field's rocks that is at each place.

mod shapes;
mod shares;

pub use shapes::{Zone, ZoneShape};
pub(crate) use shares::{MovingZones, Shares, next_presence, rank_of};
