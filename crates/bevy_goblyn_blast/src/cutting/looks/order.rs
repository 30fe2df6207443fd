//! Says how each of a victim's parts is to be cut: by its settings, by the hit, and by how it was
//! cut before.

use bevy::{ecs::entity::EntityHashMap, math::Affine3A, prelude::*};

use super::{
    collage::collage,
    gather::{Wanted, parts_of},
    merging::merged,
    parts::{Part, PartArt},
};
use crate::{
    cutting::law::pattern::Pattern,
    model::{Blastable, CutPattern, Remainder},
    step::victims::Victim,
};

/// What a victim asks of the cutter.
pub(super) struct Order<'a> {
    /// The entity whose art is cut.
    shown: Entity,
    /// The emission that has the `cut`.
    settings: &'a Blastable,
    pub remainder: Option<&'a Remainder>,
}

impl<'a> Order<'a> {
    /// `None` unless `blastable` has a good `cut`.
    pub fn new(
        shown: Entity,
        blastable: &'a Blastable,
        remainder: Option<&'a Remainder>,
    ) -> Option<Self> {
        let settings = blastable.cutter()?;
        (1..=Blastable::MAX_CUT).contains(&settings.cut?).then_some(Self {
            shown,
            settings,
            remainder,
        })
    }

    pub fn of(world: &'a World, victim: EntityRef<'a>) -> Option<Self> {
        Self::new(
            Victim::shown_by(world, victim).id(),
            Victim::of(world, victim)?.blastable,
            victim.get(),
        )
    }

    /// The parts of a victim at `origin`, as they are cut wherever it is hit.
    pub fn parts(&self, world: &World, origin: Vec3, wanted: Wanted) -> Vec<Part> {
        let mut parts = parts_of(world, self.shown, origin, wanted);
        share_out(&mut parts, self.settings.count());
        for part in &mut parts {
            if self.settings.pattern == CutPattern::Splinters {
                part.pattern = Pattern::Splinters;
            }
            self.hollow(part);
        }
        match self.remainder {
            Some(remainder) => pinned(parts, remainder),
            None => parts,
        }
    }

    /// The same, for a blast from a `source`.
    pub fn hit_parts(&self, world: &World, origin: Vec3, source: Vec3) -> Vec<Part> {
        let mut parts = self.parts(world, origin, Wanted::Visible);
        if self.settings.pattern == CutPattern::Impact && self.remainder.is_none() {
            for part in &mut parts {
                if is_skinned(part)
                    && let Some(posed) = merged(vec![part.clone()])
                {
                    *part = Part { count: part.count, ..posed };
                    self.hollow(part);
                }
                let hit = to_victim(part).inverse().transform_point3(source - origin);
                part.pattern = Pattern::Impact(if hit.is_finite() { hit } else { Vec3::ZERO });
            }
        }
        parts
    }

    /// What a `plane` slices: one part for all its solids, one for its flat meshes and one for its
    /// pictures.
    pub fn sliced_parts(&self, world: &World, origin: Vec3, plane: Ray3d) -> Vec<Part> {
        let mut sorts: [Vec<Part>; 3] = default();
        for part in parts_of(world, self.shown, origin, Wanted::Drawn) {
            let sort = if let PartArt::Model(model) = &part.art { model.is_flat.into() } else { 2 };
            sorts[sort].push(part);
        }
        let as_one = |mut parts: Vec<Part>| match &parts[..] {
            [only] if !is_skinned(only) => parts.pop(),
            [Part { art: PartArt::Model(_), .. }, ..] => merged(parts),
            _ => collage(parts),
        };
        let mut parts: Vec<_> = sorts.into_iter().filter_map(as_one).collect();
        for part in &mut parts {
            let pose = to_victim(part);
            let offset = plane.direction.dot(plane.origin - origin - Vec3::from(pose.translation));
            part.pattern = Pattern::Slice(pose.matrix3.transpose() * *plane.direction, offset);
            part.count = 2;
            self.hollow(part);
        }
        parts
    }

    fn hollow(&self, part: &mut Part) {
        if let PartArt::Model(model) = &mut part.art {
            model.filling.is_hollow = self.settings.hollow;
        }
    }
}

fn is_skinned(part: &Part) -> bool {
    matches!(&part.art, PartArt::Model(model) if !model.joints.is_empty())
}

/// The map from the frame that a part is cut in to the world, less the victim's position.
fn to_victim(part: &Part) -> Affine3A {
    let (rotation, axes) = part.frame();
    Affine3A { matrix3: Mat3A::from_quat(rotation) * axes, translation: part.pose.translation }
}

/// Has `parts` cut as they were when a `remainder` began, and in that order. One that has come
/// since is one piece.
fn pinned(mut parts: Vec<Part>, remainder: &Remainder) -> Vec<Part> {
    let known =
        remainder.parts.iter().filter_map(|known| Some((known.entity, known.cut.get::<Part>()?)));
    let known: EntityHashMap<_> = known.collect();
    for part in &mut parts {
        let Some(&old) = part.entities.first().and_then(|entity| known.get(entity)) else {
            part.count = 1;
            continue;
        };
        match (&mut part.art, &old.art) {
            (PartArt::Model(model), PartArt::Model(old)) => model.filling = old.filling.clone(),
            (PartArt::Picture(..), PartArt::Picture(..)) => {}
            _ => continue,
        }
        part.count = old.count;
        part.first = old.first;
        part.pattern = old.pattern.clone();
        part.pin = old.pin.clone();
    }
    parts.sort_by_key(|part| (part.pin.is_none(), part.first));
    parts
}

/// Gives each part one of `count` pieces, and shares out the rest by size.
fn share_out(parts: &mut [Part], count: u32) {
    // Rounded, so that parts of one size stay in order as the victim turns.
    let sizes: Vec<_> =
        parts.iter().map(|part| f32::from_bits((part.size().to_bits() + 0x155) & !0xfff)).collect();
    for part in parts.iter_mut() {
        part.count = 1;
    }
    for _ in parts.len()..count as usize {
        let neediest = parts
            .iter_mut()
            .zip(&sizes)
            .max_by_key(|(part, size)| (*size / (part.count as f32 + 0.5)).to_bits());
        if let Some((part, _)) = neediest {
            part.count += 1;
        }
    }
}
