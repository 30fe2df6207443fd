//! Gives entities their models, and keeps those with them.

use bevy::{camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*};

use super::{
    look::{Look3d, Surface},
    materials::{Materials, OPAQUE},
    stones::Stones,
};
use crate::looks::writer::Undrawn;

const STONE: Color = Color::srgb(0.47, 0.43, 0.4);

/// An entity that has a model. Remove it, and the model goes.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub struct Modelled {
    /// What the mesh is scaled by.
    pub size: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// The kind and variant that chose its look.
    pub choice: (u32, u32),
    /// Its material before any fading.
    pub(crate) material: Handle<StandardMaterial>,
    model: Entity,
}

/// The entity that a model shows.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Model(Entity);

/// Entities that have no mesh yet, from a look or from the game.
pub type WithoutModel = (Without<Modelled>, Undrawn);

/// Makes models from looks.
#[derive(SystemParam)]
pub struct ModelWriter<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    assets: ResMut<'w, Assets<StandardMaterial>>,
    materials: ResMut<'w, Materials>,
    stones: ResMut<'w, Stones>,
}

impl ModelWriter<'_, '_> {
    /// Has `entity` drawn as `look` has its kind and variant. `inherited` is its victim's material.
    pub fn attach(
        &mut self,
        entity: Entity,
        look: &Look3d,
        choice @ (kind, variant): (u32, u32),
        (size, opacity): (f32, f32),
        inherited: Option<&Handle<StandardMaterial>>,
        layers: Option<&RenderLayers>,
    ) {
        let look = look.of_kind(kind);
        let meshes = look.meshes.as_deref().unwrap_or_else(|| self.stones.get(&mut self.meshes));
        let Some(index) = (variant as usize).checked_rem(meshes.len()) else { return };
        let material = match (&look.surface, inherited) {
            (Surface::Material(material), _) | (Surface::Inherited, Some(material)) => {
                material.clone()
            }
            (Surface::Stone(tint), _) => self.materials.stone(*tint, &mut self.assets),
            (Surface::Inherited, None) => self.materials.stone(STONE, &mut self.assets),
        };
        let mut model = self.commands.spawn((
            Model(entity),
            Mesh3d(meshes[index].clone()),
            MeshMaterial3d(material.clone()),
        ));
        if let Some(layers) = layers {
            model.insert(layers.clone());
        }
        let model = model.id();
        self.commands.entity(entity).try_insert(Modelled {
            size,
            opacity,
            choice,
            material,
            model,
        });
    }

    /// Takes `entity`'s model away. It gets a new one in this frame, if a look still applies to it.
    pub fn detach(&mut self, entity: Entity) {
        self.commands.entity(entity).try_remove::<Modelled>();
    }
}

/// The material that `entity` shows: its model's, its own, or the first of its descendants'.
pub(crate) fn material_of(
    world: &World,
    entity: EntityRef,
    depth: u8,
) -> Option<Handle<StandardMaterial>> {
    let own = entity.get::<MeshMaterial3d<StandardMaterial>>().map(|own| &own.0);
    own.or(entity.get::<Modelled>().map(|modelled| &modelled.material)).cloned().or_else(|| {
        let mut children =
            entity.get::<Children>()?.iter().filter_map(|child| world.get_entity(child).ok());
        children.find_map(|child| material_of(world, child, depth.checked_sub(1)?))
    })
}

pub(super) fn fade(
    mut materials: ResMut<Materials>,
    mut assets: ResMut<Assets<StandardMaterial>>,
    owners: Query<&Modelled, Changed<Modelled>>,
    mut models: Query<&mut MeshMaterial3d<StandardMaterial>, With<Model>>,
) {
    for owner in owners.iter().filter(|owner| owner.opacity < 1.) {
        let step = (owner.opacity * f32::from(OPAQUE)).round() as u8;
        if let (Ok(mut shown), Some(material)) =
            (models.get_mut(owner.model), materials.faded(&owner.material, step, &mut assets))
        {
            shown.set_if_neq(MeshMaterial3d(material));
        }
    }
}

/// After transforms have propagated, so that parents and interpolation are allowed for.
pub(super) fn follow_owners(
    mut commands: Commands,
    mut models: Query<(Entity, &Model, &mut GlobalTransform)>,
    owners: Query<
        (&Modelled, &GlobalTransform, Option<&InheritedVisibility>),
        (Without<Model>, Without<Mesh3d>),
    >,
) {
    for (entity, &Model(owner), mut pose) in &mut models {
        let mut shown = pose.affine();
        match owners.get(owner) {
            Ok((modelled, owner, visible)) if modelled.model == entity => {
                // With no size it is hidden in this very frame, which `Visibility` is too late for.
                shown = owner.affine();
                shown.matrix3 *=
                    if visible.is_none_or(|visible| visible.get()) { modelled.size } else { 0. };
            }
            _ => {
                shown.matrix3 = Mat3A::ZERO;
                commands.entity(entity).try_despawn();
                // An owner that is only disabled gets a new model when it is back.
                commands.entity(owner).queue_silenced(move |mut owner: EntityWorldMut| {
                    if owner.get::<Modelled>().is_some_and(|modelled| modelled.model == entity) {
                        owner.remove::<Modelled>();
                    }
                });
            }
        }
        pose.set_if_neq(shown.into());
    }
}
