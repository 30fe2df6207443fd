//! Gives followers their standard materials.

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{NoFrustumCulling, RenderLayers, VisibilityClass},
    },
    ecs::system::SystemParam,
    light::NotShadowCaster,
    prelude::*,
    render::renderer::RenderDevice,
};

use super::{copies::paint_copy, materials::Materials, traits::SurfaceTraits};
use crate::looks::markers::MeshSurface;

/// A mesh of no size, which has Bevy prepare to draw such a mesh before the first is seen. It lasts
/// for this many frames.
#[derive(Component)]
pub(super) struct Rehearsal(u8);

impl Rehearsal {
    fn bundle() -> impl Bundle {
        (Self(3), Transform::from_scale(Vec3::ZERO), NoFrustumCulling)
    }
}

/// Has Bevy prepare to draw `surface`, and its shadow.
pub fn spawn_rehearsal(world: &mut World, surface: &MeshSurface, layers: Option<RenderLayers>) {
    let mut commands = world.commands();
    let mut entity = commands.spawn((
        Rehearsal::bundle(),
        Mesh3d(surface.mesh.clone()),
        layers.unwrap_or_default(),
    ));
    let id = entity.id();
    match surface.paint.standard() {
        Some(material) => _ = entity.insert(MeshMaterial3d(material.clone())),
        None => commands.queue(paint_copy(id, surface.paint.clone(), LinearRgba::WHITE)),
    }
    if let Some(traits) = surface.traits.get::<SurfaceTraits>() {
        traits.give(commands.entity(id));
    }
    world.flush();
}

pub(super) fn end_rehearsals(
    mut commands: Commands,
    mut rehearsals: Query<(Entity, &mut Rehearsal)>,
) {
    for (entity, mut rehearsal) in &mut rehearsals {
        match rehearsal.0 {
            0 => commands.entity(entity).try_despawn(),
            _ => rehearsal.0 -= 1,
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Painter<'w, 's> {
    pub materials: ResMut<'w, Materials>,
    assets: Option<ResMut<'w, Assets<StandardMaterial>>>,
    images: ResMut<'w, Assets<Image>>,
    renderer: Option<Res<'w, RenderDevice>>,
    shown: Query<'w, 's, (&'static mut MeshMaterial3d<StandardMaterial>, Option<&'static Aabb>)>,
    lights: (
        Query<'w, 's, &'static DirectionalLight>,
        Query<'w, 's, &'static PointLight>,
        Query<'w, 's, &'static SpotLight>,
    ),
}

impl Painter<'_, '_> {
    pub fn has_shadows(&self) -> bool {
        self.lights.0.iter().any(|light| light.shadow_maps_enabled)
            || self.lights.1.iter().any(|light| light.shadow_maps_enabled)
            || self.lights.2.iter().any(|light| light.shadow_maps_enabled)
    }

    /// A surface's material in `color`. `None` while it is loading.
    pub fn tinted(
        &mut self,
        surface: &MeshSurface,
        color: LinearRgba,
    ) -> Option<Handle<StandardMaterial>> {
        self.materials.tinted(&surface.paint, color, false, self.assets.as_mut()?, &mut self.images)
    }

    /// Changes the colour of a `follower`, unless its material is loading.
    pub fn repaint(
        &mut self,
        follower: Entity,
        surface: &MeshSurface,
        color: LinearRgba,
    ) -> Option<()> {
        let (mut shown, bounds) = self.shown.get_mut(follower).ok()?;
        let is_sheet = bounds.is_some_and(|bounds| {
            bounds.half_extents.min_element() < 0.02 * bounds.half_extents.max_element()
        });
        shown.set_if_neq(MeshMaterial3d(self.materials.tinted(
            &surface.paint,
            color,
            is_sheet,
            self.assets.as_mut()?,
            &mut self.images,
        )?));
        Some(())
    }

    pub fn rehearse_fade(
        &mut self,
        commands: &mut Commands,
        surface: &MeshSurface,
        layers: &RenderLayers,
    ) {
        if let (Some(_), Some(assets)) = (&self.renderer, &mut self.assets)
            && let Some(faded) = self.materials.rehearsal(surface, assets, &mut self.images)
        {
            let look = (Mesh3d(surface.mesh.clone()), MeshMaterial3d(faded), layers.clone());
            commands.spawn((Rehearsal::bundle(), look, NotShadowCaster));
        }
    }
}

/// Spawns a mesh that only lights see, to cast the shadow of `follower` in its place.
pub(super) fn spawn_caster(
    commands: &mut Commands,
    follower: Entity,
    surface: &MeshSurface,
    more: impl Bundle,
) -> Option<Entity> {
    if surface.traits.get::<SurfaceTraits>().is_some_and(|traits| traits.casts_no_shadow) {
        return None;
    }
    let look = (Mesh3d(surface.mesh.clone()), MeshMaterial3d(surface.paint.standard()?.clone()));
    commands.entity(follower).try_insert(NotShadowCaster);
    // Cameras see only what has a class, which `Mesh3d` adds.
    Some(commands.spawn((look, more)).insert(VisibilityClass::default()).id())
}
