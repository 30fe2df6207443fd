//! Handling entities that the game may have disabled, parented or loaded.

use bevy::{
    ecs::{
        component::Mutable,
        entity::{ComponentCloneCtx, EntityHashMap, EntityHashSet, SourceComponent},
        entity_disabling::DefaultQueryFilters,
        query::{QueryData, QueryFilter},
        world::DeferredWorld,
    },
    prelude::*,
};

/// Lets a query match disabled entities. Unlike `Allow<Disabled>`, it covers the game's own
/// disabling components too.
pub fn allow_disabled<D: QueryData, F: QueryFilter>(query: &mut QueryBuilder<D, F>) {
    let ids: Vec<_> = query.world().resource::<DefaultQueryFilters>().disabling_ids().collect();
    for id in ids {
        query.or(|either| _ = either.with_id(id).without_id(id));
    }
}

/// A query that matches disabled entities too.
pub fn query_all<D: QueryData>(world: &mut World) -> QueryState<D> {
    let mut query = QueryBuilder::new(world);
    allow_disabled(&mut query);
    query.build()
}

/// Every entity with a `C`, disabled or not.
pub fn entities_with<C: Component>(world: &World) -> Vec<Entity> {
    let Some(id) = world.component_id::<C>() else { return Vec::new() };
    let archetypes = world.archetypes().iter().filter(|archetype| archetype.contains(id));
    archetypes.flat_map(|archetype| archetype.entities()).map(|entity| entity.id()).collect()
}

/// Lets `edit` change every `C`, on disabled entities too.
pub fn edit_all<C: Component<Mutability = Mutable>>(
    world: &mut DeferredWorld,
    mut edit: impl FnMut(&mut C),
) {
    for entity in entities_with::<C>(world) {
        if let Some(mut component) = world.get_mut(entity) {
            edit(&mut component);
        }
    }
}

/// Whether `entity` has `Disabled`, or a disabling component of the game's own.
pub fn is_disabled(world: &World, entity: EntityRef) -> bool {
    world.resource::<DefaultQueryFilters>().disabling_ids().any(|id| entity.contains_id(id))
}

/// Despawns `entities`, which have a `C`, from last to first, so that fewer table rows have to move
/// into gaps.
pub fn despawn_all<C: Component>(world: &mut World, entities: &[Entity]) {
    prepare_despawns::<C>(world, entities.iter().copied().rev());
    for &entity in entities.iter().rev() {
        world.try_despawn(entity).ok();
    }
}

/// Makes it cheap to despawn `entities`, which have a `C`, in this order even if they share a
/// parent.
///
/// Bevy searches `Children` from the back for each child that goes, which is quadratic for a crowd.
/// This moves the crowd to the back. The other children keep their order.
pub fn prepare_despawns<C: Component>(world: &mut World, entities: impl Iterator<Item = Entity>) {
    /// For fewer children than this, Bevy's searches cost less than one pass of ours.
    const CROWD: usize = 32;
    if entities.size_hint().1.is_some_and(|most| most < CROWD) {
        return;
    }
    let mut parents = query_all::<(&ChildOf, &C)>(world);
    let mut families = EntityHashMap::<Vec<Entity>>::new();
    let parents = parents.query(world);
    if parents.is_empty() {
        return;
    }
    for entity in entities {
        if let Ok((child_of, _)) = parents.get(entity) {
            families.entry(child_of.parent()).or_default().push(entity);
        }
    }
    for (parent, crowd) in families.into_iter().filter(|(_, crowd)| crowd.len() >= CROWD) {
        if let Some(mut children) = world.get_mut::<Children>(parent) {
            let mut leaving: EntityHashSet = crowd.iter().copied().collect();
            let children = children.collection_mut_risky();
            children.retain(|child| !leaving.contains(child));
            children.extend(crowd.into_iter().rev().filter(|child| leaving.remove(child)));
        }
    }
}

/// A clone behaviour that leaves a component out. Bevy's own `Ignore` would leave it out of a
/// loaded world too.
pub fn not_for_clones(_: &SourceComponent, _: &mut ComponentCloneCtx) {}
