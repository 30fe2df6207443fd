//! The share of a field's rocks that is at each place.

mod grid;
mod shapes;
mod shares;

pub(crate) use grid::ZoneGrid;
pub use shapes::{Zone, ZoneShape};
pub(crate) use shares::{Shares, next_presence, rank_of};
