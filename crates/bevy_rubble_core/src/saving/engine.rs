//! Bevy's and avian's components that are saved. Most of theirs are derived, so these are listed.
//! They are known by name, since Rubble's features may not be able to name their types.

use core::ops::Range;

use bevy::{prelude::*, reflect::TypeRegistry};

/// In the order that they are loaded in: a `Camera` warns unless it comes after its kind.
const SAVED: &str = "
    Name WorldAssetRoot Visibility RenderLayers NoFrustumCulling VisibilityRange Pickable
    Sprite Anchor Mesh2d Mesh3d MeshMaterial2d MeshMaterial3d MeshTag MorphWeights MeshMorphWeights
    Text2d Text2dShadow TextSpan TextFont TextColor TextLayout TextBounds LineHeight LetterSpacing FontHinting
    TextBackgroundColor Underline UnderlineColor Strikethrough StrikethroughColor
    PointLight SpotLight DirectionalLight RectLight AmbientLight EnvironmentMapLight LightProbe VolumetricLight
    CascadeShadowConfig NotShadowCaster NotShadowReceiver TransmittedShadowReceiver Lightmap
    Camera2d Camera3d Camera Projection RenderTarget IsDefaultUiCamera Msaa Hdr Tonemapping DebandDither Exposure
    ColorGrading Bloom DistanceFog VolumetricFog Skybox DepthPrepass NormalPrepass MotionVectorPrepass DeferredPrepass
    Fxaa Smaa TemporalAntiAliasing ScreenSpaceAmbientOcclusion ShadowFilteringMethod DepthOfField MotionBlur
    SpatialListener PlaybackSettings AudioPlayer
    RigidBody Position Rotation LinearVelocity AngularVelocity LinearDamping AngularDamping GravityScale LockedAxes
    MaxLinearSpeed MaxAngularSpeed Mass AngularInertia CenterOfMass ColliderDensity Friction Restitution Dominance
    ConstantForce ConstantTorque Sensor CollisionLayers CollisionMargin CollisionEventsEnabled SweptCcd
    ColliderConstructor RigidBodyDisabled ColliderDisabled SleepingDisabled TransformInterpolation
";

/// What follows `bevy_` in the names of Bevy's crates, those that avian brings, and Rubble's. A
/// game's may start so too.
const CRATES: &str = "
    a11y animation anti_alias app asset audio camera camera_controller clipboard color core_pipeline dev_tools
    diagnostic ecs feathers gilrs gizmos gizmos_render gltf image input input_focus light material math mesh pbr picking
    post_process reflect remote render scene shader solari sprite sprite_render state text time transform ui ui_render
    ui_widgets window winit world_serialization
    transform_interpolation rubble_core rockfield goblyn_blast
";

/// Whether the type at `path` is the game's, or of a plugin that Rubble knows nothing of.
pub(super) fn is_games(path: &str) -> bool {
    let owner = path.split("::").next().unwrap_or(path);
    let is_bevys = |name| CRATES.split_whitespace().any(|known| known == name);
    !(owner.strip_prefix("bevy_").is_some_and(is_bevys) || ["avian2d", "avian3d"].contains(&owner))
}

/// The place in the list of the type at `path`.
pub(super) fn rank(path: &str) -> Option<usize> {
    let name = path.split('<').next()?.rsplit("::").next()?;
    SAVED.split_whitespace().position(|saved| saved == name).filter(|_| !is_games(path))
}

/// Registers those that Rubble's features can name, for an app without `reflect_auto_register`, and
/// mends what Bevy leaves out of their reflection.
pub(super) fn register(registry: &mut TypeRegistry) {
    registry.register::<(Name, WorldAssetRoot, Range<f32>)>();
    registry.register_type_data::<Range<f32>, ReflectSerialize>();
    registry.register_type_data::<Range<f32>, ReflectDeserialize>();
    #[cfg(feature = "sprites")]
    {
        use bevy::camera::{Exposure, Hdr, RenderTarget, visibility::*};
        registry
            .register::<(Camera, Camera2d, Camera3d, Projection, RenderTarget, Exposure, Hdr)>();
        registry.register::<(NoFrustumCulling, VisibilityRange, bevy::mesh::MeshTag)>();
    }
    #[cfg(feature = "batch")]
    {
        use bevy::{
            core_pipeline::{prepass::*, tonemapping::*},
            render::view::ColorGrading,
        };
        registry.register::<(Msaa, Tonemapping, DebandDither, ColorGrading, DepthPrepass, NormalPrepass)>();
    }
    #[cfg(feature = "pbr")]
    {
        use bevy::{light::*, mesh::morph};
        registry.register::<(PointLight, SpotLight, DirectionalLight, AmbientLight, CascadeShadowConfig)>();
        registry
            .register::<(NotShadowCaster, NotShadowReceiver, EnvironmentMapLight, DistanceFog)>();
        registry.register::<(bevy::pbr::Lightmap, morph::MorphWeights, morph::MeshMorphWeights)>();
    }
    #[cfg(feature = "text")]
    {
        use bevy::{sprite::Text2dShadow, text::*};
        registry.register::<(
            Text2dShadow,
            TextBounds,
            LineHeight,
            LetterSpacing,
            FontHinting,
            TextBackgroundColor,
        )>();
        registry.register::<(Underline, UnderlineColor, Strikethrough, StrikethroughColor)>();
        registry.register_type_data::<Underline, ReflectComponent>();
        registry.register_type_data::<Strikethrough, ReflectComponent>();
    }
}
