//! A look as a preset file has it.

use core::fmt;

use bevy::{asset::AssetPath, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    art::ArtWatch,
    built_in_art::BuiltIn,
    look::{self, Cells, Flipbook, Picture},
    sets::LookStep,
};
use crate::{
    checks::Checked,
    presets::{
        asset::{follow_presets, load_presets},
        file::Settings,
    },
};

impl Settings for look::Look {
    const EXTENSION: &'static str = "look.ron";
    const EXAMPLE: &'static str = r##"(
        art: Stones,
        art: Images(["rock_a.png", "rock_b.png"]),
        art: Atlas(image: "rocks.png", columns: 4, rows: 2),
        tint: "#ffaa33",
        batching: false,
        additive: true,
        flipbook: Loop(12),
        flipbook: OverLife,
        color_over_life: ["#ffffff", "#ff880000"],
        size_over_life: [0.5, 1, 0],
        shards: true,
        victim_tint: false,
    )"##;

    fn check(&self) -> Checked {
        self.validate()
    }

    fn looks(&self) -> impl Iterator<Item = &look::Look> {
        core::iter::once(self)
    }
}

/// Makes looks load from files, and `Preset<Look>` work. Either plugin may ask first.
pub(crate) fn load_look_presets(app: &mut App) {
    if !app.world().contains_resource::<Assets<look::Look>>() {
        load_presets::<look::Look>(app);
        follow_presets::<look::Look>(app);
    }
}

/// Loads the art of `T`'s presets as soon as they have loaded, so that it is there when first needed.
pub(crate) fn load_art_early<T: Settings>(app: &mut App) {
    let load = |presets: Res<Assets<T>>, server: Res<AssetServer>, mut watch: ResMut<ArtWatch>| {
        for look in presets.iter().flat_map(|(_, preset)| preset.looks()) {
            let pictures = match &look.art {
                look::Art::BuiltIn(_) => &[],
                look::Art::Images(pictures) => &pictures[..],
                look::Art::Atlas(picture, _) => core::slice::from_ref(picture),
            };
            pictures.iter().for_each(|picture| _ = watch.handle(picture, Some(&server)));
        }
    };
    let load = load
        .run_if(on_message::<AssetEvent<T>>)
        .in_set(LookStep::Load)
        .ambiguous_with(LookStep::Load);
    app.add_systems(PostUpdate, load);
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Look {
    art: Art,
    tint: Rgba,
    batching: bool,
    additive: bool,
    flipbook: Option<Flipbook>,
    color_over_life: Vec<Rgba>,
    size_over_life: Vec<f32>,
    shards: bool,
    victim_tint: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Art {
    Nothing,
    Stones,
    Sparks,
    Smoke,
    Glow,
    Drops,
    Coins,
    Images(Vec<Picture>),
    Atlas { image: Picture, columns: u32, rows: u32 },
}

impl Default for Look {
    fn default() -> Self {
        look::Look::default().into()
    }
}

impl From<Look> for look::Look {
    fn from(file: Look) -> Self {
        let art = match file.art {
            Art::Nothing => look::Art::Images(Vec::new()),
            Art::Stones => look::Art::BuiltIn(BuiltIn::Stones),
            Art::Sparks => look::Art::BuiltIn(BuiltIn::Sparks),
            Art::Smoke => look::Art::BuiltIn(BuiltIn::Smoke),
            Art::Glow => look::Art::BuiltIn(BuiltIn::Glow),
            Art::Drops => look::Art::BuiltIn(BuiltIn::Drops),
            Art::Coins => look::Art::BuiltIn(BuiltIn::Coins),
            Art::Images(images) => look::Art::Images(images),
            Art::Atlas { image, columns, rows } => {
                look::Art::Atlas(image, Cells::Grid(UVec2::new(columns, rows)))
            }
        };
        Self {
            art,
            tint: file.tint.0,
            unbatched: !file.batching,
            additive: file.additive,
            flipbook: file.flipbook,
            colors: file
                .color_over_life
                .into_iter()
                .map(|Rgba(color)| (color, color.into()))
                .collect(),
            sizes: file.size_over_life,
            shards: file.shards,
            ignores_victim_tint: !file.victim_tint,
        }
    }
}

impl From<look::Look> for Look {
    fn from(look: look::Look) -> Self {
        let art = match look.art {
            look::Art::BuiltIn(BuiltIn::Stones) => Art::Stones,
            look::Art::BuiltIn(BuiltIn::Sparks) => Art::Sparks,
            look::Art::BuiltIn(BuiltIn::Smoke) => Art::Smoke,
            look::Art::BuiltIn(BuiltIn::Glow) => Art::Glow,
            look::Art::BuiltIn(BuiltIn::Drops) => Art::Drops,
            look::Art::BuiltIn(BuiltIn::Coins) => Art::Coins,
            look::Art::Images(images) if images.is_empty() => Art::Nothing,
            look::Art::Images(images) => Art::Images(images),
            look::Art::Atlas(image, cells) => {
                // A file cannot name a layout. One with no cells is refused when it is read, by name.
                let grid = if let Cells::Grid(grid) = cells { grid } else { UVec2::ZERO };
                Art::Atlas { image, columns: grid.x, rows: grid.y }
            }
        };
        Self {
            art,
            tint: Rgba(look.tint),
            batching: !look.unbatched,
            additive: look.additive,
            flipbook: look.flipbook,
            color_over_life: look.colors.into_iter().map(|(color, _)| Rgba(color)).collect(),
            size_over_life: look.sizes,
            shards: look.shards,
            victim_tint: !look.ignores_victim_tint,
        }
    }
}

impl Serialize for Picture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = match self {
            Self::Handle(handle) => handle.path(),
            Self::Path(path) => Some(path),
        };
        path.map_or(String::new(), AssetPath::to_string).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Picture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        match AssetPath::try_parse(&text) {
            Ok(path) if !text.is_empty() => Ok(Self::Path(path.into_owned())),
            _ => Err(de::Error::custom(format!("{text:?} is not the path of an image"))),
        }
    }
}

/// A colour in sRGB: `"#ffaa33"` with or without alpha, or three or four numbers, which may be over 1.
struct Rgba(Color);

impl Serialize for Rgba {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let color = if self.0 == Color::WHITE { Srgba::WHITE } else { self.0.into() };
        color.to_f32_array().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rgba {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> de::Visitor<'de> for Either {
            type Value = Srgba;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a colour")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Srgba, E> {
                Srgba::hex(text)
                    .map_err(|_| E::custom(format!("{text:?} is not a colour like \"#ffaa33\"")))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, numbers: A) -> Result<Srgba, A::Error> {
                match Vec::deserialize(de::value::SeqAccessDeserializer::new(numbers))?[..] {
                    [red, green, blue] => Ok(Srgba::rgb(red, green, blue)),
                    [red, green, blue, alpha] => Ok(Srgba::new(red, green, blue, alpha)),
                    _ => Err(de::Error::custom("A colour has three or four numbers")),
                }
            }
        }

        let color = deserializer.deserialize_any(Either)?;
        Ok(Self(if color == Srgba::WHITE { Color::WHITE } else { color.into() }))
    }
}
