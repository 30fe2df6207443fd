//! Draws many quads in one call: a static mesh, whose shader reads each quad from a texture.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::{NoFrustumCulling, RenderLayers},
    ecs::system::SystemParam,
    mesh::{Indices, PrimitiveTopology},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d},
};

use super::piece::Piece;

/// Quads in a row of the texture. The shader has the same number.
const ROW: usize = 512;
/// The tallest texture that every desktop GPU takes.
const MAX_ROWS: usize = 8192;

/// A piece at a place: three texels, as `canvas.wgsl` reads them.
#[derive(Clone, Copy)]
pub struct Quad([[u8; 4]; 12]);

impl Quad {
    /// `piece` as an entity with `transform` shows it.
    #[inline]
    pub fn new(piece: &Piece, transform: &Transform) -> Self {
        let [x, y, z, w] = transform.rotation.to_array();
        let size = piece.size * transform.scale.xy();
        let right = Vec2::new(1. - 2. * (y * y + z * z), 2. * (x * y + w * z)) * size.x;
        let up = Vec2::new(2. * (x * y - w * z), 1. - 2. * (x * x + z * z)) * size.y;
        let offset = piece.detail.offset;
        let middle = transform.translation.xy() + right * offset.x + up * offset.y;
        let (cell, color) = (piece.detail.cell.as_uvec4(), piece.color());
        let number = f32::to_le_bytes;
        Self([
            number(middle.x),
            number(middle.y),
            number(right.x),
            number(right.y),
            number(up.x),
            number(up.y),
            (cell.x | cell.y << 16).to_le_bytes(),
            (cell.z | cell.w << 16).to_le_bytes(),
            number(color.red),
            number(color.green),
            number(color.blue),
            number(color.alpha),
        ])
    }

    /// The same outline in black, `drop` units lower.
    #[inline]
    pub fn shadow(self, drop: f32, darkness: f32) -> Self {
        let Self(mut words) = self;
        words[1] = (f32::from_le_bytes(words[1]) - drop).to_le_bytes();
        words[8..11].fill([0; 4]);
        words[11] = (f32::from_le_bytes(words[11]) * darkness).to_le_bytes();
        Self(words)
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub(crate) struct CanvasMaterial {
    #[texture(0, sample_type = "u_int", visibility(vertex))]
    quads: Handle<Image>,
    #[texture(1)]
    #[sampler(2)]
    art: Handle<Image>,
}

impl Material2d for CanvasMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://bevy_rubble_core/looks/canvas.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

/// The entity and texture behind one draw call. They are made when it is first painted.
#[derive(Default)]
pub struct Canvas(Option<Surface>);

struct Surface {
    entity: Entity,
    material: Handle<CanvasMaterial>,
    quads: Handle<Image>,
    art: AssetId<Image>,
    rows: usize,
}

/// The meshes in use, by rows, so that canvases of one size share one.
#[derive(Resource, Default)]
pub(crate) struct QuadMeshes(HashMap<usize, AssetId<Mesh>>);

/// Paints, places and erases canvases.
#[derive(SystemParam)]
pub struct Painter<'w, 's> {
    commands: Commands<'w, 's>,
    images: ResMut<'w, Assets<Image>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<CanvasMaterial>>,
    quad_meshes: ResMut<'w, QuadMeshes>,
    placed: Query<
        'w,
        's,
        (&'static mut Transform, &'static mut RenderLayers),
        With<MeshMaterial2d<CanvasMaterial>>,
    >,
    changes: Res<'w, ChangedArt>,
}

/// Images that were replaced since the last frame. A material keeps the texture that it first saw.
#[derive(Resource, Default)]
pub(crate) struct ChangedArt(Vec<AssetId<Image>>);

pub(crate) fn note_changed_art(
    mut events: MessageReader<AssetEvent<Image>>,
    mut changed: ResMut<ChangedArt>,
) {
    changed.0.clear();
    changed.0.extend(events.read().filter_map(|event| match event {
        AssetEvent::Modified { id } => Some(*id),
        _ => None,
    }));
}

impl Painter<'_, '_> {
    /// Whether `canvas` is on show. It is not if the game has despawned its entity.
    pub fn shows(&self, canvas: &Canvas) -> bool {
        canvas.0.as_ref().is_some_and(|surface| self.placed.contains(surface.entity))
    }

    /// Replaces what `canvas` shows with `count` quads of `art`, from back to front.
    pub fn paint<'q>(
        &mut self,
        canvas: &mut Canvas,
        art: &Handle<Image>,
        count: usize,
        quads: impl Iterator<Item = &'q Quad>,
    ) {
        let needed = count.div_ceil(ROW).clamp(1, MAX_ROWS);
        let fits = |surface: &Surface| {
            surface.art == art.id() && (needed..=needed * 3).contains(&surface.rows)
        };
        if !(self.shows(canvas) && canvas.0.as_ref().is_some_and(fits)) {
            self.erase(canvas);
        }
        // Sizes come four to an octave: little is wasted, and a growing batch seldom moves.
        let rounded = needed.next_multiple_of((needed.next_power_of_two() / 8).max(1));
        let surface = canvas.0.get_or_insert_with(|| self.surface(art, rounded));

        let bytes = surface.rows * ROW * size_of::<Quad>();
        let mut data = Vec::with_capacity(bytes);
        quads
            .take(surface.rows * ROW)
            .for_each(|quad| data.extend_from_slice(quad.0.as_flattened()));
        // Zeros are quads of no size.
        data.resize(bytes, 0);
        if let Some(mut image) = self.images.get_mut(&surface.quads) {
            image.data = Some(data);
        }
    }

    /// Puts `canvas`'s origin at `translation`. Call it every frame.
    pub fn place(&mut self, canvas: &Canvas, translation: Vec3, layers: &RenderLayers) {
        let Some(surface) = &canvas.0 else { return };
        let wanted = Transform::from_translation(translation);
        if let Ok((mut transform, mut own_layers)) = self.placed.get_mut(surface.entity) {
            transform.set_if_neq(wanted);
            own_layers.set_if_neq(layers.clone());
        } else {
            self.commands.entity(surface.entity).try_insert((wanted, layers.clone()));
        }
        if self.changes.0.contains(&surface.art)
            && let Some(material) = self.materials.get_mut(&surface.material)
        {
            material.into_inner();
        }
    }

    /// Removes `canvas` from the world.
    pub fn erase(&mut self, canvas: &mut Canvas) {
        if let Some(surface) = canvas.0.take() {
            self.commands.entity(surface.entity).try_despawn();
        }
    }

    fn surface(&mut self, art: &Handle<Image>, rows: usize) -> Surface {
        let size = Extent3d { width: 3 * ROW as u32, height: rows as u32, ..default() };
        let quads = self.images.add(Image::new_uninit(
            size,
            TextureDimension::D2,
            TextureFormat::Rgba32Uint,
            RenderAssetUsages::RENDER_WORLD,
        ));
        let material =
            self.materials.add(CanvasMaterial { quads: quads.clone(), art: art.clone() });
        let shared =
            self.quad_meshes.0.get(&rows).and_then(|id| self.meshes.get_strong_handle(*id));
        let mesh = shared.unwrap_or_else(|| self.meshes.add(quad_mesh(rows * ROW)));
        self.quad_meshes.0.insert(rows, mesh.id());
        let drawn = (Mesh2d(mesh), MeshMaterial2d(material.clone()), NoFrustumCulling);
        let entity = self.commands.spawn((Name::new("Rubble batch"), drawn)).id();
        Surface { entity, material, quads, art: art.id(), rows }
    }
}

/// Each vertex holds its corner in x and y, and its quad's number in z.
fn quad_mesh(quads: usize) -> Mesh {
    let corners = [[0., 0.], [1., 0.], [1., 1.], [0., 1.]];
    let vertices: Vec<_> =
        (0..quads).flat_map(|quad| corners.map(|[x, y]| [x, y, quad as f32])).collect();
    let indices =
        (0..quads as u32).flat_map(|quad| [0, 2, 1, 0, 3, 2].map(|corner| 4 * quad + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vertices)
        .with_inserted_indices(Indices::U32(indices.collect()))
}
