//! The entities that hold pieces' meshes.

use bevy::{camera::visibility::RenderLayers, math::Affine3A, prelude::*};

#[cfg(feature = "pbr")]
use super::painter::{Painter, spawn_caster};
use super::{copies::paint_copy, shades::rounded};
use crate::{
    looks::markers::{Paint, PieceMesh},
    model::{
        over_life::LookClock,
        piece::{Piece, shown_at},
    },
};

/// The rock or chunk whose mesh this entity holds. A click or a ray hits this entity, and the game finds the rock by it.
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
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct DrawnBy {
    first: Entity,
    others: Vec<Entity>,
    /// The meshes' pose, unless that changes nothing, and what it is scaled by.
    pose: Option<Box<Affine3A>>,
    scale: f32,
    /// The colour of their materials, unless one is still loading.
    color: Option<LinearRgba>,
    has_layers: bool,
    /// While it fades: followers that only lights see, and the share of the size that they have. A blended mesh's own
    /// shadow would stay whole to the last.
    casters: (Vec<Entity>, f32),
}

impl DrawnBy {
    /// What `entity`'s mesh is scaled by, if it is one of the followers.
    #[inline]
    fn scale_of(&self, entity: Entity) -> Option<f32> {
        let caster = || self.casters.0.contains(&entity).then_some(self.casters.1 * self.scale);
        (self.first == entity || self.others.contains(&entity))
            .then_some(self.scale)
            .or_else(caster)
    }

    #[cfg(feature = "pbr")]
    fn cast_shadows(
        &mut self,
        commands: &mut Commands,
        mesh: &PieceMesh,
        opacity: f32,
        more: impl Bundle + Clone,
    ) {
        if self.casters.0.is_empty() {
            let followers = [&self.first].into_iter().chain(&self.others).zip(&mesh.surfaces);
            self.casters
                .0
                .extend(followers.filter_map(|(&it, surface)| {
                    spawn_caster(commands, it, surface, more.clone())
                }));
        }
        self.casters.1 = opacity.sqrt();
    }
}

/// Gives each piece followers, with its meshes, materials and layers.
#[cfg_attr(not(feature = "pbr"), expect(unused_mut, reason = "only standard materials load"))]
pub(super) fn dress(
    mut commands: Commands,
    clock: Res<LookClock>,
    #[cfg(feature = "pbr")] mut painter: Painter,
    mut owners: Query<
        (Entity, Ref<Piece>, Ref<PieceMesh>, Option<Ref<RenderLayers>>, Option<&mut DrawnBy>),
        (Without<Mesh2d>, Without<Mesh3d>),
    >,
) {
    #[cfg(feature = "pbr")]
    let (has_shadows, are_stale) = (painter.has_shadows(), painter.materials.has_changed);
    #[cfg(not(feature = "pbr"))]
    let are_stale = false;
    for (owner, piece, mesh, layers, drawn_by) in &mut owners {
        let is_current = |old: &Mut<DrawnBy>| {
            !mesh.is_changed() && layers.as_ref().map_or(!old.has_layers, |it| !it.is_changed())
        };
        let (drawn_by, layers) = (drawn_by.filter(is_current), layers.as_deref());
        let has_changed = piece.is_changed() || are_stale || piece.detail.changes_at(clock.0);
        if !has_changed && drawn_by.as_ref().is_some_and(|old| old.color.is_some()) {
            continue;
        }
        let ((mut color, size), opacity) =
            (shown_at(&piece, clock.0), piece.detail.life.opacity(clock.0));
        let (fades, mut scale) =
            (mesh.surfaces.iter().all(|it| it.paint.takes_tint()), size.max_element() / 2.);
        if !fades {
            (color.alpha, scale) = (piece.tint.alpha, scale * opacity);
        }
        let (color, mut is_painted) = (rounded(color, piece.detail.given_tint), true);

        let Some(mut drawn_by) = drawn_by else {
            let mut followers = mesh.surfaces.iter().map(|surface| {
                let (shape, drawn_for) = (surface.mesh.clone(), DrawnFor(owner));
                let follower = match &surface.paint {
                    Paint::Copied(_) => {
                        let new = if mesh.is_flat {
                            commands.spawn((drawn_for, Mesh2d(shape))).id()
                        } else {
                            commands.spawn((drawn_for, Mesh3d(shape))).id()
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
                        commands
                            .spawn((
                                drawn_for,
                                Mesh3d(shape),
                                MeshMaterial3d(tinted.unwrap_or_else(|| material.clone())),
                            ))
                            .id()
                    }
                };
                layers.inspect(|&layers| _ = commands.entity(follower).insert(layers.clone()));
                follower
            });
            let (Some(first), others) = (followers.next(), followers.collect()) else { continue };
            let (pose, color) =
                ((mesh.pose != default()).then(|| mesh.pose.into()), is_painted.then_some(color));
            commands.entity(owner).try_insert(DrawnBy {
                first,
                others,
                pose,
                scale,
                color,
                has_layers: layers.is_some(),
                casters: default(),
            });
            continue;
        };
        drawn_by.scale = scale;
        #[cfg(feature = "pbr")]
        if has_shadows && fades && opacity < 1. {
            drawn_by.cast_shadows(
                &mut commands,
                &mesh,
                opacity,
                (DrawnFor(owner), layers.cloned().unwrap_or_default()),
            );
        }
        if drawn_by.color != Some(color) || are_stale {
            for (&follower, surface) in
                [&drawn_by.first].into_iter().chain(&drawn_by.others).zip(&mesh.surfaces)
            {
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
    }
}

/// After transforms have propagated, so that parents and interpolation are allowed for.
pub(super) fn follow_owners(
    mut commands: Commands,
    mut followers: Query<(Entity, &DrawnFor, &mut GlobalTransform)>,
    owners: Query<
        (&DrawnBy, &GlobalTransform, Option<&InheritedVisibility>),
        (With<PieceMesh>, Without<DrawnFor>, Without<Mesh2d>, Without<Mesh3d>),
    >,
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
                    if owner.get::<DrawnBy>().is_some_and(|drawn_by| drawn_by.first == entity) {
                        owner.remove::<DrawnBy>();
                    }
                });
            }
        }
        pose.set_if_neq(shown.into());
    }
}
