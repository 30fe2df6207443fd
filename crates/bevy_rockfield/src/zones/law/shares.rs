//! Rocks that come and go in sight.
//!
//! Each rock has a random *rank* from 0 to 1, and is there while that is below the *share* where it
//! is. That leaves exactly the density times the share, at every moment, however the rocks drift.

use bevy::{math::bounding::Aabb3d, prelude::*};
use bevy_rubble_core::internal::{Tree, scramble};
use smallvec::SmallVec;

use super::shapes::Zone;
use crate::law::Region;

/// A field's zones, with their velocities.
pub(crate) struct MovingZones<'a> {
    zones: &'a [Zone],
    velocities: &'a [Vec3],
    /// A box for each, around all that it reaches within a fade.
    tree: Tree,
}

impl<'a> MovingZones<'a> {
    pub fn new(zones: &'a [Zone], velocities: &'a [Vec3], fade: f32, flat: bool) -> Self {
        let boxes = zones.iter().zip(velocities).map(|(zone, velocity)| {
            let extent = zone.extent(flat).grown(velocity.length() * fade);
            Aabb3d::new(extent.center(), extent.size() / 2.)
        });
        Self { zones, velocities, tree: Tree::new(boxes) }
    }
}

/// A field's shares in one step.
pub(crate) struct Shares<'a> {
    pub zones: MovingZones<'a>,
    pub elsewhere: f32,
    pub flat: bool,
    /// The regions, if any has a range. Beyond the range the share is 0.
    pub ranged: Option<&'a [Region]>,
    /// The share by which ranks rise each second, while the density falls.
    pub rank_growth: f32,
    /// The seconds that a rock takes to grow or shrink.
    pub fade: f32,
}

impl Shares<'_> {
    pub fn at(&self, point: Vec3) -> f32 {
        self.outlook(point, Vec3::ZERO).share_now()
    }

    /// The most presence that its distance from the cameras allows a rock.
    #[inline]
    pub fn in_range(&self, point: Vec3) -> f32 {
        self.ranged.map_or(1., |regions| {
            regions.iter().map(|region| region.presence(point)).fold(0., f32::max)
        })
    }

    /// What lies ahead of a rock.
    #[inline]
    pub fn outlook(&self, point: Vec3, velocity: Vec3) -> Outlook<'_> {
        let center = if self.flat { point.with_z(0.) } else { point };
        let reach = velocity.length() * self.fade + 1e-5 * center.abs().max_element();
        let mut near = SmallVec::new();
        self.zones
            .tree
            .overlapping(Aabb3d::new(center, Vec3::splat(reach)), |zone| near.push(zone));
        // A later zone lies over an earlier one.
        near.sort_unstable();
        Outlook { shares: self, point, velocity, near }
    }
}

/// The shares that one rock will meet within a fade, if it and the zones keep their velocities.
pub(crate) struct Outlook<'a> {
    shares: &'a Shares<'a>,
    point: Vec3,
    velocity: Vec3,
    /// The zones that it may meet, in order.
    near: SmallVec<[usize; 4]>,
}

impl Outlook<'_> {
    /// Each zone that the rock may meet, and the rock's velocity as that zone sees it.
    #[inline]
    fn zones(&self) -> impl Iterator<Item = (&Zone, Vec3)> {
        let MovingZones { zones, velocities, .. } = self.shares.zones;
        self.near.iter().map(move |&index| (&zones[index], self.velocity - velocities[index]))
    }

    #[inline]
    pub fn share_now(&self) -> f32 {
        if self.shares.in_range(self.point) > 0. { self.share_in(0.) } else { 0. }
    }

    #[inline]
    fn share_in(&self, seconds: f32) -> f32 {
        self.zones().fold(self.shares.elsewhere, |share, (zone, velocity)| {
            zone.share_at(zone.distance(self.point + velocity * seconds, self.shares.flat), share)
        })
    }

    /// No more than any share that the rock can meet.
    #[inline]
    fn least_share(&self) -> f32 {
        self.zones().fold(self.shares.elsewhere, |share, (zone, velocity)| {
            let reach = velocity.length() * self.shares.fade;
            zone.least_share(zone.distance(self.point, self.shares.flat), reach, share)
        })
    }

    /// The most presence that the rock may have, so as to have shrunk to nothing when a zone or a
    /// fall in density takes it.
    #[inline]
    pub fn most_presence(&self, rank: f32) -> f32 {
        let Shares { fade, rank_growth, .. } = *self.shares;
        let rank_by = |part: f32| rank * (1. + rank_growth * (part * fade));
        if rank_by(1.) < self.least_share() {
            return 1.;
        }

        // Look at four parts of the fade, since the rock may cross a narrow gap. Then close in on
        // the time.
        let is_gone_by = |part: f32| rank_by(part) >= self.share_in(part * fade);
        let Some(mut gone) = [0.25, 0.5, 0.75, 1.].into_iter().find(|&part| is_gone_by(part))
        else {
            return 1.;
        };
        let mut stays = gone - 0.25;
        while gone - stays > 1. / 128. {
            let middle = stays.midpoint(gone);
            if is_gone_by(middle) {
                gone = middle;
            } else {
                stays = middle;
            }
        }
        stays
    }
}

/// A rock's presence after `dt` seconds, on its way to `wanted`. It shrinks up to twice as fast as
/// it grows, to catch up when it learns late that it must go.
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
