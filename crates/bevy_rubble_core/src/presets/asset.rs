//! Presets as assets, and keeping entities in step with them.

use core::marker::PhantomData;

use bevy::{
    asset::{
        AssetEventSystems, AssetLoader, AsyncReadExt, HandleTemplate, LoadContext, io::Reader,
    },
    ecs::{
        entity_disabling::Disabled,
        template::{SpecializeFromTemplate, TemplateContext},
    },
    platform::collections::HashMap,
    prelude::*,
};

#[cfg(feature = "sprites")]
use super::art::NamedArt;
use super::file::{MAX_BYTES, PresetError, PresetFile, Settings};
use crate::step::schedule::Simulation;

/// Gives its entity the settings `T` from an asset once that has loaded, and overwrites them
/// whenever it changes. A file that fails to reload leaves the last good settings in force.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Preset;
/// # #[derive(Asset, TypePath)]
/// # struct Rockfield;
/// fn spawn_belt(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(Preset::<Rockfield>::new(assets.load("belt.rockfield.ron")));
/// }
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default)]
#[type_path = "rubble"]
pub struct Preset<T: Asset> {
    handle: Handle<T>,
    is_applied: bool,
    /// How many times the asset had changed then. After a load that is not known, and the saved
    /// settings stand.
    #[reflect(ignore)]
    changes: Option<u32>,
}

impl<T: Asset> Default for Preset<T> {
    /// Follows the default handle.
    fn default() -> Self {
        Self::new(default())
    }
}

impl<T: Asset> Preset<T> {
    /// Follows the asset behind `handle`.
    pub fn new(handle: Handle<T>) -> Self {
        Self { handle, is_applied: false, changes: None }
    }

    /// The asset that it follows, to check whether that has loaded or to give it to another entity.
    pub fn handle(&self) -> &Handle<T> {
        &self.handle
    }
}

/// What a [`Preset`] is in `bsn!`, where `Preset::<Blastable>::new` takes a path or a handle.
pub struct PresetTemplate<T: Asset>(HandleTemplate<T>);

impl<T: Asset> PresetTemplate<T> {
    /// Follows the asset at a path, or behind a handle.
    pub fn new(asset: impl Into<HandleTemplate<T>>) -> Self {
        Self(asset.into())
    }
}

impl<T: Asset> Default for PresetTemplate<T> {
    fn default() -> Self {
        Self(default())
    }
}

impl<T: Asset> Template for PresetTemplate<T> {
    type Output = Preset<T>;

    fn build_template(&self, context: &mut TemplateContext) -> Result<Preset<T>> {
        self.0.build_template(context).map(Preset::new)
    }

    fn clone_template(&self) -> Self {
        Self(self.0.clone_template())
    }
}

impl<T: Asset> FromTemplate for Preset<T> {
    type Template = PresetTemplate<T>;
}

/// For `template_value`.
impl<T: Asset> Template for Preset<T> {
    type Output = Self;

    fn build_template(&self, _: &mut TemplateContext) -> Result<Self> {
        Ok(self.clone_template())
    }

    fn clone_template(&self) -> Self {
        Self::new(self.handle.clone())
    }
}

// As for `Handle`, this keeps Bevy's templates for every `Unpin` type from applying.
impl<T: Asset> Unpin for Preset<T> where for<'a> [()]: SpecializeFromTemplate {}

/// Whether assets can be registered yet. If not, says that `plugin` came too early.
pub fn assets_ready(app: &App, plugin: &str) -> bool {
    let ready = app.world().contains_resource::<AssetServer>();
    if !ready {
        error!("{plugin} needs AssetPlugin: add it after DefaultPlugins. Presets will not load.");
    }
    ready
}

pub(super) fn add_loader<T: Settings>(app: &mut App) {
    let loader = PresetLoader::<T> {
        #[cfg(feature = "sprites")]
        art: NamedArt::of(app),
        settings: PhantomData,
    };
    app.init_asset::<T>().register_asset_loader(loader);
}

/// Makes [`Preset<T>`] work.
pub fn follow_presets<T: Settings + Component>(app: &mut App) {
    let before_use = apply::<T>.before(Simulation::Rocks).before(Simulation::Blasts);
    app.add_systems(PostUpdate, before_use.before(AssetEventSystems));
}

/// Changes are counted, not just reacted to, so that an entity that was out of the query catches
/// up.
type Follower<'a, T> = (Entity, &'a mut Preset<T>, Has<T>);

fn apply<T: Settings + Component>(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<T>>,
    assets: Res<Assets<T>>,
    mut followers: Query<Follower<T>, Allow<Disabled>>,
    mut changes: Local<HashMap<AssetId<T>, u32>>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Modified { id } => *changes.entry(id).or_default() += 1,
            AssetEvent::Unused { id } => _ = changes.remove(&id),
            _ => {}
        }
    }
    for (entity, mut preset, has_settings) in &mut followers {
        let latest = changes.get(&preset.handle.id()).copied().unwrap_or(0);
        if preset.is_applied && preset.changes.is_none() {
            preset.changes = Some(latest);
        }
        // A kept victim loses its settings when it is shattered, and a reload must not revive it.
        if preset.changes != Some(latest)
            && (has_settings || !preset.is_applied)
            && let Some(settings) = assets.get(&preset.handle)
        {
            commands.entity(entity).try_insert(settings.clone());
            preset.is_applied = true;
            preset.changes = Some(latest);
        }
    }
}

// A `.meta` file names its loader by this path.
#[derive(TypePath)]
#[type_path = "bevy_rubble_core::preset"]
struct PresetLoader<T> {
    #[cfg(feature = "sprites")]
    art: NamedArt,
    settings: PhantomData<T>,
}

impl<T: Settings> AssetLoader for PresetLoader<T> {
    type Asset = T;
    type Settings = ();
    type Error = PresetError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _context: &mut LoadContext<'_>,
    ) -> Result<T, PresetError> {
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        if bytes.len() > MAX_BYTES {
            return Err(PresetError::TooLarge);
        }
        let settings = T::from_ron(str::from_utf8(&bytes).map_err(|_| PresetError::NotUtf8)?)?;
        #[cfg(feature = "sprites")]
        for look in settings.looks() {
            self.art.load(look, _context);
        }
        Ok(settings)
    }

    fn extensions(&self) -> &[&str] {
        const { &[T::EXTENSION] }
    }
}
