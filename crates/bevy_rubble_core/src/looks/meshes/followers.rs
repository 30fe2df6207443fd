//! The entities that hold pieces' meshes.

use bevy::{camera::visibility::RenderLayers, ecs::query::QueryData, math::Affine3A, prelude::*};

#[cfg(feature = "pbr")]
use super::painter::{Painter, spawn_caster};
use super::{copies::paint_copy, shades::rounded, traits::SurfaceTraits};
use crate::{
    looks::markers::{Paint, PieceMesh},
    model::{
        over_life::LookClock,
        piece::{Piece, shown_at},
    },
};

/// The rock or chunk whose mesh this entity holds. A click or a ray hits this entity, and the game
/// finds the rock by it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::DrawnFor;
/// fn despawn_what_was_hit(commands: &mut Commands, hit: Entity, meshes: Query<&DrawnFor>) {
///     if let Ok(&DrawnFor(rock)) = meshes.get(hit) {
///         commands.entity(rock).despawn();
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(clone_behavior = Ignore)]
pub struct DrawnFor(pub Entity);

/// The entities that hold this piece's meshes.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct DrawnBy {
    /// One for each surface.
    followers: Vec<Entity>,
    /// The meshes' pose, unless that changes nothing, and what it is scaled by.
    pose: Option<Box<Affine3A>>,
    scale: f32,
    /// The colour of their materials, unless one is still loading.
    color: Option<LinearRgba>,
    has_layers: bool,
    /// While it fades: followers that only lights see, and the share of the size that they have. A
    /// blended mesh's own shadow would stay whole to the last.
    casters: Vec<Entity>,
    caster_share: f32,
}

impl DrawnBy {
    /// What `entity`'s mesh is scaled by, if it is one of the followers.
    fn scale_of(&self, entity: Entity) -> Option<f32> {
        if self.followers.contains(&entity) {
            return Some(self.scale);
        }
        self.casters.contains(&entity).then_some(self.caster_share * self.scale)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Owner {
    entity: Entity,
    piece: Ref<'static, Piece>,
    mesh: Ref<'static, PieceMesh>,
    layers: Option<Ref<'static, RenderLayers>>,
    drawn_by: Option<&'static mut DrawnBy>,
}

/// The game draws the others itself.
type HasNoMesh = (Without<Mesh2d>, Without<Mesh3d>);

/// Gives each piece followers, with its meshes, materials and layers.
pub(super) fn dress(
    mut commands: Commands,
    clock: Res<LookClock>,
    #[cfg(feature = "pbr")] mut painter: Painter,
    mut owners: Query<Owner, HasNoMesh>,
) {
    #[cfg(feature = "pbr")]
    let [has_shadows, are_stale] = [painter.has_shadows(), painter.materials.has_changed];
    #[cfg(not(feature = "pbr"))]
    let are_stale = false;
    for OwnerItem { entity: owner, piece, mesh, layers, drawn_by } in &mut owners {
        let has_same_layers =
            |old: &Mut<DrawnBy>| layers.as_ref().map_or(!old.has_layers, |own| !own.is_changed());
        let drawn_by = drawn_by.filter(|old| !mesh.is_changed() && has_same_layers(old));
        let layers = layers.as_deref();
        let has_changed = piece.is_changed() || are_stale || piece.detail.changes_at(clock.0);
        if !has_changed && drawn_by.as_ref().is_some_and(|old| old.color.is_some()) {
            continue;
        }

        // A mesh that cannot fade shrinks away.
        let (mut color, size) = shown_at(&piece, clock.0);
        let opacity = piece.detail.life.opacity(clock.0);
        let fades = mesh.surfaces.iter().all(|surface| surface.paint.takes_tint());
        let mut scale = size.max_element() / 2.;
        if !fades {
            color.alpha = piece.tint.alpha;
            scale *= opacity;
        }
        let color = rounded(color, piece.detail.given_tint);
        #[cfg_attr(
            not(feature = "pbr"),
            expect(unused_mut, reason = "only standard materials load")
        )]
        let mut is_painted = true;

        let Some(mut drawn_by) = drawn_by else {
            let mut followers = Vec::new();
            for surface in &mesh.surfaces {
                let shape = surface.mesh.clone();
                let follower = match &surface.paint {
                    Paint::Copied(_) => {
                        let new = if mesh.is_flat {
                            commands.spawn((DrawnFor(owner), Mesh2d(shape))).id()
                        } else {
                            commands.spawn((DrawnFor(owner), Mesh3d(shape))).id()
                        };
                        commands.queue(paint_copy(new, surface.paint.clone(), color));
                        new
                    }
                    #[cfg(feature = "pbr")]
                    Paint::Standard(material) | Paint::Dyed(material) => {
                        if fades && piece.detail.ages() {
                            painter.rehearse_fade(
                                &mut commands,
                                surface,
                                layers.unwrap_or_default(),
                            );
                        }
                        let tinted = painter.tinted(surface, color);
                        is_painted &= tinted.is_some();
                        let material = MeshMaterial3d(tinted.unwrap_or_else(|| material.clone()));
                        commands.spawn((DrawnFor(owner), Mesh3d(shape), material)).id()
                    }
                };
                if let Some(layers) = layers {
                    commands.entity(follower).insert(layers.clone());
                }
                if let Some(traits) = surface.traits.get::<SurfaceTraits>() {
                    traits.give(commands.entity(follower));
                }
                followers.push(follower);
            }
            let pose = (mesh.pose != default()).then(|| mesh.pose.into());
            let color = is_painted.then_some(color);
            let has_layers = layers.is_some();
            commands.entity(owner).try_insert(DrawnBy {
                followers,
                pose,
                scale,
                color,
                has_layers,
                ..default()
            });
            continue;
        };

        if drawn_by.color != Some(color) || are_stale {
            for (&follower, surface) in drawn_by.followers.iter().zip(&mesh.surfaces) {
                match surface.paint {
                    Paint::Copied(_) => {
                        commands.queue(paint_copy(follower, surface.paint.clone(), color))
                    }
                    #[cfg(feature = "pbr")]
                    _ => is_painted &= painter.repaint(follower, surface, color).is_some(),
                }
            }
            drawn_by.color = is_painted.then_some(color);
        }
        #[cfg(feature = "pbr")]
        if has_shadows && fades && opacity < 1. && drawn_by.casters.is_empty() {
            let more = (DrawnFor(owner), layers.cloned().unwrap_or_default());
            let cast =
                |(&follower, surface)| spawn_caster(&mut commands, follower, surface, more.clone());
            drawn_by.casters =
                drawn_by.followers.iter().zip(&mesh.surfaces).filter_map(cast).collect();
        }
        drawn_by.scale = scale;
        drawn_by.caster_share = opacity.sqrt();
    }
}

type Followed<'a> = (&'a DrawnBy, &'a GlobalTransform, Option<&'a InheritedVisibility>);

/// After transforms have propagated, so that parents and interpolation are allowed for.
pub(super) fn follow_owners(
    mut commands: Commands,
    mut followers: Query<(Entity, &DrawnFor, &mut GlobalTransform)>,
    owners: Query<Followed, (With<PieceMesh>, Without<DrawnFor>, HasNoMesh)>,
) {
    for (entity, &DrawnFor(owner), mut pose) in &mut followers {
        let mut shown = pose.affine();
        match owners.get(owner) {
            Ok((drawn_by, owner, visible)) if let Some(scale) = drawn_by.scale_of(entity) => {
                // With no size it is hidden in this very frame, which `Visibility` is too late for.
                shown = owner.affine();
                shown.matrix3 *=
                    if visible.is_none_or(|visible| visible.get()) { scale } else { 0. };
                shown = drawn_by.pose.as_ref().map_or(shown, |pose| shown * **pose);
            }
            _ => {
                shown.matrix3 = Mat3A::ZERO;
                commands.entity(entity).try_despawn();
                // An owner that is only disabled gets a new follower when it is back.
                commands.entity(owner).queue_silenced(move |mut owner: EntityWorldMut| {
                    if owner
                        .get::<DrawnBy>()
                        .is_some_and(|drawn_by| drawn_by.followers.first() == Some(&entity))
                    {
                        owner.remove::<DrawnBy>();
                    }
                });
            }
        }
        pose.set_if_neq(shown.into());
    }
}
