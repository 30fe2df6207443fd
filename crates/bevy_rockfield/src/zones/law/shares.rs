//! Rocks that come and go in sight.
//!
//! Each rock has a random *rank* from 0 to 1, and is there while that is below the *share* where it is.
//! That leaves exactly the density times the share, at every moment, however the rocks drift.

use bevy::prelude::*;
use bevy_rubble_core::internal::determinism::scramble;

use super::{
    grid::{Cell, ZoneGrid},
    shapes::Zone,
};
use crate::law::Region;

/// A field's shares in one step.
pub(crate) struct Shares<'a> {
    pub zones: &'a [Zone],
    /// Each zone's velocity.
    pub zone_velocities: &'a [Vec3],
    pub elsewhere: f32,
    pub grid: &'a ZoneGrid,
    pub flat: bool,
    /// The regions, if any has a range. Beyond it the share is 0.
    pub ranged: Option<&'a [Region]>,
    /// The share by which ranks rise each second, while the density falls.
    pub rank_growth: f32,
    /// The seconds that a rock takes to grow or shrink.
    pub fade: f32,
}

impl Shares<'_> {
    #[inline]
    pub fn at(&self, point: Vec3) -> f32 {
        if self.in_range(point) > 0. {
            self.ahead(&self.cell(point, Vec3::ZERO), point, Vec3::ZERO, 0.)
        } else {
            0.
        }
    }

    #[inline]
    fn cell(&self, point: Vec3, velocity: Vec3) -> Cell {
        self.grid
            .cell(point, velocity)
            .cloned()
            .unwrap_or_else(|| Cell::whole(self.elsewhere, self.zones.len()))
    }

    #[inline]
    fn zones_of(&self, cell: &Cell) -> impl Iterator<Item = (&Zone, &Vec3)> {
        cell.zones().filter_map(|index| self.zones.get(index).zip(self.zone_velocities.get(index)))
    }

    /// The most presence that its distance from the cameras allows a rock.
    #[inline]
    pub fn in_range(&self, point: Vec3) -> f32 {
        self.ranged.map_or(1., |regions| {
            regions.iter().map(|region| region.presence(point)).fold(0., f32::max)
        })
    }

    /// The share that a rock will meet in `seconds`, if it and the zones keep their velocities.
    #[inline]
    fn ahead(&self, cell: &Cell, point: Vec3, velocity: Vec3, seconds: f32) -> f32 {
        self.zones_of(cell).fold(cell.share, |share, (zone, &own)| {
            zone.share_at(zone.distance(point + (velocity - own) * seconds, self.flat), share)
        })
    }

    /// No more than any share that a rock can meet within a fade.
    #[inline]
    fn least_ahead(&self, cell: &Cell, point: Vec3, velocity: Vec3) -> f32 {
        self.zones_of(cell).fold(cell.share, |share, (zone, &own)| {
            let reach = velocity.distance(own) * self.fade;
            zone.least_share(zone.distance(point, self.flat), reach, share)
        })
    }

    /// The most presence that a rock may have, so as to have shrunk to nothing when a zone or a fall in
    /// density takes it.
    #[inline]
    pub fn most_presence(&self, point: Vec3, velocity: Vec3, rank: f32) -> f32 {
        let cell = &self.cell(point, velocity);
        let rank_by = |part: f32| rank * (1. + self.rank_growth * (part * self.fade));
        if rank_by(1.) < self.least_ahead(cell, point, velocity) {
            return 1.;
        }
        let goes_by =
            |part: f32| rank_by(part) >= self.ahead(cell, point, velocity, part * self.fade);
        // Several looks, since it may cross a narrow gap.
        let part = |look: u8| f32::from(look) / 4.;
        let Some(look) = (1..=4).find(|&look| goes_by(part(look))) else { return 1. };
        let (mut stays, mut gone) = (part(look - 1), part(look));
        while gone - stays > 1. / 128. {
            let middle = stays.midpoint(gone);
            *(if goes_by(middle) { &mut gone } else { &mut stays }) = middle;
        }
        stays
    }
}

/// A rock's presence after `dt` seconds, on its way to `wanted`. It shrinks up to twice as fast as it
/// grows, to catch up when it learns late that it must go.
#[inline]
pub(crate) fn next_presence(presence: f32, wanted: f32, fade: f32, dt: f32) -> f32 {
    if fade == 0. {
        wanted
    } else {
        wanted.min(presence + dt / fade).max(presence - 2. * dt / fade).clamp(0., 1.)
    }
}

/// A rock's rank, from 0 to 1.
#[inline]
pub(crate) fn rank_of(id: u64) -> f32 {
    (scramble(!id) >> 40) as f32 / (1 << 24) as f32
}
