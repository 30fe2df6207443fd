//! Finds the look of a chunk that is not cut, and tells the launch what follows from it.

use core::hash::BuildHasher;

use bevy::{platform::hash::FixedHasher, prelude::*};
use bevy_rubble_core::{
    Facing, Look,
    internal::{Shared, facing_of, is_for_3d, is_meshes},
};

use super::{appearance::Appearance, settings::ChunkLooks};
use crate::model::{BlastState, Blastable};

#[cfg(feature = "pbr")]
pub(super) use super::settings::ChunkLooks3d;
/// No app has it.
#[cfg(not(feature = "pbr"))]
#[derive(Resource)]
pub(super) enum ChunkLooks3d {}

/// Where the looks of kinds are.
pub(super) struct Wardrobe<'a> {
    pub looks: &'a ChunkLooks,
    pub looks_3d: Option<&'a ChunkLooks3d>,
    pub is_flat: bool,
}

impl<'a> Wardrobe<'a> {
    fn of(world: &'a World) -> Option<Self> {
        Some(Self {
            looks: world.get_resource()?,
            looks_3d: world.get_resource(),
            is_flat: world.resource::<BlastState>().settings.space.is_flat(),
        })
    }

    /// The look of a chunk that may have its `own`, and the one whose art it takes if that was lost
    /// in saving.
    pub fn choose(&self, own: Option<&'a Look>, kind: u32) -> (&'a Look, &'a Look) {
        let of_kind = self.looks.look(kind);
        if self.is_flat {
            return own.map_or((of_kind, self.looks.shared()), |own| (own, of_kind));
        }
        let (named, shared) = self.looks_3d.map(|looks| solid_looks(looks, kind)).unzip();
        // From the most particular.
        let all = [named.flatten(), own, self.looks.named(kind), shared, Some(self.looks.shared())];
        let mut looks = all.into_iter().flatten().filter(|look| is_for_3d(look));
        let look = looks.next().or(own).unwrap_or(of_kind);
        (look, looks.next().unwrap_or(look))
    }

    fn look_of(&self, emission: &'a Blastable) -> &'a Look {
        self.choose(emission.look(), emission.kind).0
    }
}

#[cfg(feature = "pbr")]
fn solid_looks(looks: &ChunkLooks3d, kind: u32) -> (Option<&Look>, &Look) {
    bevy_rubble_core::internal::looks_of_kind(&looks.0, kind)
}

#[cfg(not(feature = "pbr"))]
fn solid_looks(looks: &ChunkLooks3d, _: u32) -> (Option<&Look>, &Look) {
    match *looks {}
}

/// As [`ReadArt::describe_landing`](crate::model::ReadArt::describe_landing).
pub(crate) fn on_surface(
    world: &World,
    throws: &Blastable,
    appearance: &Shared,
    contact: Ray3d,
) -> Option<Shared> {
    let wardrobe = Wardrobe::of(world).filter(|wardrobe| !wardrobe.is_flat)?;
    throws.emissions().find(|own| facing_of(wardrobe.look_of(own)) == Facing::Surface)?;
    let point = contact.origin.as_dvec3() - world.resource::<BlastState>().origin;
    let mut landed = Appearance::default();
    landed.layers = appearance.get::<Appearance>().and_then(|victim| victim.layers.clone());
    landed.surface = Some((point, *contact.direction));
    Some(Shared::new(landed))
}

/// As [`ReadArt::particle_key`](crate::model::ReadArt::particle_key). Only the batch renderer draws
/// particles.
pub(crate) fn particle_key(
    world: &World,
    emission: &Blastable,
    appearance: &Shared,
) -> Option<u64> {
    let wardrobe = Wardrobe::of(world).filter(|_| cfg!(feature = "batch"))?;
    let look =
        Some(wardrobe.look_of(emission)).filter(|look| !is_meshes(look, wardrobe.is_flat))?;
    let Some(victim) = appearance.get::<Appearance>() else { return Some(0) };
    let layers = victim.layers.as_ref().map(|layers| layers.bits());
    // Each landing has a surface of its own.
    let surface =
        victim.surface.filter(|_| facing_of(look) == Facing::Surface).map(|_| appearance.address());
    Some(FixedHasher.hash_one((layers, surface)))
}
