//! Finds the entities of a saved game that are in the world already.

use core::hash::{BuildHasher, Hash};

use bevy::{
    asset::UntypedAssetId,
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};

use super::{
    memory::SaveMemory,
    selection::{Reason, SavedType, Types},
    text::{Entry, Saved},
};
use crate::{
    law::order::vector_key,
    model::state::StateRole,
    step::poses::{ancestors, lineage},
};

/// What an entity is recognised by, in the save or in the world.
#[derive(Clone)]
struct Card<'a> {
    entity: Entity,
    parent: Option<Entity>,
    name: Option<&'a Name>,
    /// A hash of its own and its ancestors' names.
    path: u64,
    scene: Option<UntypedAssetId>,
    /// The `vector_key` of its translation.
    translation: Option<(u64, u32)>,
    kind: Kind,
    is_link: bool,
}

/// What follows from an entity's types.
#[derive(Clone, Copy, Default)]
struct Kind {
    /// A hash of the game's own types and the types of art. It is 0 if there are none.
    own_and_art: u64,
    /// A hash of the types of art alone, which still matches after the game has added or removed a
    /// type.
    art: u64,
    is_marked: bool,
}

impl Kind {
    fn of<'a>(types: impl Iterator<Item = &'a SavedType>) -> Self {
        let mut kind = Self::default();
        for saved in types {
            kind.is_marked |= saved.role == StateRole::Marker;
            let hash = FixedHasher.hash_one(saved.path);
            if saved.role == StateRole::Art {
                kind.own_and_art ^= hash;
                kind.art ^= hash;
            } else if matches!(saved.reason, Reason::Asked | Reason::Unasked) {
                kind.own_and_art ^= hash;
            }
        }
        kind
    }
}

fn path_of<'a>(names: impl Iterator<Item = Option<&'a Name>>) -> u64 {
    names.fold(0, |below, name| FixedHasher.hash_one((below, name)))
}

/// How entities with the same key are paired.
#[derive(PartialEq)]
enum Pairing {
    IfUnique,
    InOrder,
}

struct Matcher<'a> {
    /// Those that are left, on each side.
    saved: Vec<Card<'a>>,
    present: Vec<Card<'a>>,
    found: EntityHashMap<Entity>,
}

/// Where each saved entity or link is in the world, if it is. A scene's `nodes` are left to their
/// root.
pub(super) fn find<T>(
    world: &World,
    saved: &Saved,
    types: &Types,
    nodes: &EntityHashMap<T>,
) -> EntityHashMap<Entity> {
    let found = by_id(world, saved);
    let mut matcher =
        Matcher { saved: saved_cards(saved, types, &found), present: Vec::new(), found };
    if matcher.saved.iter().all(|card| card.kind.is_marked && card.name.is_none()) {
        return matcher.found;
    }
    let taken: EntityHashSet = matcher.found.values().copied().collect();
    matcher.present = present_cards(world, types, |entity| {
        !taken.contains(&entity) && !nodes.contains_key(&entity)
    });

    matcher.pair_by_names();
    matcher.pair_unmarked();
    // The links of format 3 have no types.
    let links_have_types = saved.token.is_some();
    matcher.pair_links(links_have_types);
    matcher.found
}

/// The entities that were saved from this world, or loaded into it from the same one.
fn by_id(world: &World, saved: &Saved) -> EntityHashMap<Entity> {
    let memory = world.resource::<SaveMemory>();
    let Some(token) = saved.token else { return default() };
    let loaded: HashMap<_, _> =
        memory.origins.iter().map(|(&entity, &origin)| (origin, entity)).collect();
    let mut taken = EntityHashSet::new();
    let mut find = |id| {
        let candidates =
            [Some(id).filter(|_| token == memory.token), loaded.get(&(token, id)).copied()];
        // Damaged text may have the id of a resource or an observer.
        let is_games = |entity: EntityRef| {
            !entity.contains::<bevy::ecs::resource::IsResource>() && !entity.contains::<Observer>()
        };
        candidates
            .into_iter()
            .flatten()
            .find(|&entity| world.get_entity(entity).is_ok_and(is_games) && taken.insert(entity))
    };
    let entries = saved.entities.iter().filter(|entry| entry.node.is_none());
    entries.filter_map(|entry| Some((entry.id, find(entry.id)?))).collect()
}

fn saved_cards<'a>(
    saved: &'a Saved,
    types: &Types,
    found: &EntityHashMap<Entity>,
) -> Vec<Card<'a>> {
    let entries = saved.entries_by_id();
    let card = |entry: &'a Entry| {
        let line = lineage(entry.id, |entity| entries.get(&entity)?.parent());
        let kind = match &entry.link {
            Some(had) => Kind {
                is_marked: false,
                ..Kind::of(types.iter().filter(|saved| had.iter().any(|path| path == saved.path)))
            },
            None => Kind::of(entry.values.iter().filter_map(|value| types.get(value.id()))),
        };
        Card {
            entity: entry.id,
            parent: entry.parent(),
            name: entry.get(),
            path: path_of(line.map(|entity| entries.get(&entity)?.get())),
            scene: entry.get::<WorldAssetRoot>().map(|root| root.id().untyped()),
            translation: entry.get::<Transform>().map(|pose| vector_key(pose.translation)),
            kind,
            is_link: entry.link.is_some(),
        }
    };
    saved
        .entities
        .iter()
        .filter(|entry| entry.node.is_none() && !found.contains_key(&entry.id))
        .map(card)
        .collect()
}

/// Siblings are in order.
fn present_cards<'a>(
    world: &'a World,
    types: &Types,
    is_free: impl Fn(Entity) -> bool,
) -> Vec<Card<'a>> {
    let mut cards = Vec::new();
    let mut places = EntityHashMap::new();
    for archetype in world.archetypes().iter() {
        let own = types.of(archetype);
        let kind = Kind::of(own.iter().copied());
        for entity in archetype.entities().iter().map(|entity| world.entity(entity.id())) {
            places.extend(entity.get::<Children>().into_iter().flatten().copied().zip(0..));
            if own.iter().any(|saved| !saved.is_resource) && is_free(entity.id()) {
                let line = ancestors(world, entity.id());
                cards.push(Card {
                    entity: entity.id(),
                    parent: entity.get().map(ChildOf::parent),
                    name: entity.get(),
                    path: path_of(line.map(|entity| world.get(entity))),
                    scene: entity.get::<WorldAssetRoot>().map(|root| root.id().untyped()),
                    translation: entity.get::<Transform>().map(|pose| vector_key(pose.translation)),
                    kind,
                    is_link: false,
                });
            }
        }
    }
    cards.sort_by_cached_key(|card| {
        places.get(&card.entity).copied().unwrap_or(card.entity.index_u32())
    });
    cards
}

impl<'a> Matcher<'a> {
    fn pair_by_names(&mut self) {
        let parents = self.pair(Pairing::IfUnique, |card| card.name.map(|_| card.path));
        self.pair_ancestors(parents);
    }

    /// A marked entity that is not found is replaced. An unmarked one would be doubled, so weaker
    /// keys are tried.
    fn pair_unmarked(&mut self) {
        self.saved.retain(|card| !card.kind.is_marked);
        self.present.retain(|card| !card.kind.is_marked || card.name.is_some());

        // The roots of scenes.
        self.pair(Pairing::InOrder, |card| Some((card.path, card.scene?, card.translation)));
        self.pair(Pairing::InOrder, |card| Some((card.path, card.scene?)));

        // Entities without a parent, by their types.
        let root_key = |card: &Card, types: u64| {
            (card.parent.is_none() && types != 0).then_some((card.path, types))
        };
        self.pair(Pairing::IfUnique, |card| root_key(card, card.kind.own_and_art));
        self.pair(Pairing::IfUnique, |card| root_key(card, card.kind.art));

        // The children of what has been found, a generation in each round.
        let child_key = |card: &Card<'a>, types: u64| Some((card.parent?, card.name, types));
        loop {
            let exact = self.pair(Pairing::InOrder, |card| child_key(card, card.kind.own_and_art));
            let by_art = self.pair(Pairing::InOrder, |card| child_key(card, card.kind.art));
            if exact.is_empty() && by_art.is_empty() {
                break;
            }
        }
    }

    fn pair_links(&mut self, links_have_types: bool) {
        self.saved.retain(|card| card.is_link);
        self.pair(Pairing::IfUnique, |card| card.name);
        // A game that starts the same way in each run has the same ids.
        self.pair(Pairing::IfUnique, |card| {
            Some((card.entity, card.name, links_have_types.then_some(card.kind.art)))
        });
    }

    /// Pairs the cards that have the same `key`, and returns the parents of each pair. `key` sees a
    /// saved card with the parent that it has in the world, or with one that nothing there has.
    fn pair<K: Hash + Eq>(
        &mut self,
        pairing: Pairing,
        key: impl Fn(&Card<'a>) -> Option<K>,
    ) -> Vec<[Option<Entity>; 2]> {
        let mut groups = HashMap::<K, [Vec<&Card>; 2]>::new();
        for card in &self.saved {
            let parent = card
                .parent
                .map(|parent| self.found.get(&parent).copied().unwrap_or(Entity::PLACEHOLDER));
            if let Some(key) = key(&Card { parent, ..card.clone() }) {
                groups.entry(key).or_default()[0].push(card);
            }
        }
        for card in &self.present {
            if let Some([_, present]) = key(card).and_then(|key| groups.get_mut(&key)) {
                present.push(card);
            }
        }
        let mut pairs = Vec::new();
        let mut parents = Vec::new();
        for [saved, present] in groups.into_values() {
            if pairing == Pairing::InOrder || saved.len() == 1 && present.len() == 1 {
                for (saved, present) in saved.into_iter().zip(present) {
                    pairs.push((saved.entity, present.entity));
                    parents.push([saved.parent, present.parent]);
                }
            }
        }
        self.accept(pairs);
        parents
    }

    /// Pairs the `parents` of entities that were found by their paths, and theirs in turn.
    fn pair_ancestors(&mut self, mut parents: Vec<[Option<Entity>; 2]>) {
        let by_entity = |cards: &[Card]| -> EntityHashMap<_> {
            cards.iter().map(|card| (card.entity, card.parent)).collect()
        };
        let mut saved = by_entity(&self.saved);
        let mut present = by_entity(&self.present);
        let mut pairs = Vec::new();
        parents.sort_unstable();
        while let Some(pair) = parents.pop() {
            if let [Some(own), Some(other)] = pair
                && saved.contains_key(&own)
                && let Some(above) = present.remove(&other)
            {
                pairs.push((own, other));
                parents.push([saved.remove(&own).flatten(), above]);
            }
        }
        self.accept(pairs);
    }

    fn accept(&mut self, pairs: Vec<(Entity, Entity)>) {
        let taken: EntityHashSet = pairs.iter().map(|&(_, present)| present).collect();
        self.found.extend(pairs);
        self.saved.retain(|card| !self.found.contains_key(&card.entity));
        self.present.retain(|card| !taken.contains(&card.entity));
    }
}
