//! A look as a preset file has it.

use core::fmt;

use bevy::{asset::AssetPath, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::file::Settings;
use crate::{
    law::checks::Checked,
    model::{
        look::{self, BuiltIn, Cells, Facing, Flipbook, Source, Surface},
        over_life::Curves,
    },
};

impl Settings for look::Look {
    const EXTENSION: &'static str = "look.ron";
    const EXAMPLE: &'static str = r##"(
        art: Stones,
        art: Images(["rock_a.png", "rock_b.png"]),
        art: Atlas(image: "rocks.png", columns: 4, rows: 2),
        art: Meshes(["rock.glb#Mesh0/Primitive0"]),
        tint: "#ffaa33",
        tints: ["#ff0000", "#ffff00"],
        batching: false,
        additive: true,
        flipbook: Loop(12),
        flipbook: OverLife,
        color_over_life: ["#ffffff", "#ff880000"],
        size_over_life: [0.5, 1, 0],
        shards: true,
        victim_tint: false,
        inside: "#e8d0a0",
        facing: Camera,
        facing: Upright,
        facing: Surface,
    )"##;

    fn check(&self) -> Checked {
        self.validate()
    }

    fn looks(&self) -> impl Iterator<Item = &look::Look> {
        core::iter::once(self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Look {
    art: Art,
    tint: Rgba,
    tints: Vec<Rgba>,
    batching: bool,
    additive: bool,
    flipbook: Option<Flipbook>,
    color_over_life: Vec<Rgba>,
    size_over_life: Vec<f32>,
    shards: bool,
    victim_tint: bool,
    inside: Option<Rgba>,
    facing: Facing,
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
    Confetti,
    Ring,
    Stones3d,
    Meshes(Vec<Source<Mesh>>),
    Images(Vec<Source<Image>>),
    Atlas { image: Source<Image>, columns: u32, rows: u32 },
}

impl Serialize for look::Look {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Look::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for look::Look {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Look::deserialize(deserializer).map(Self::from)
    }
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
            Art::Confetti => look::Art::BuiltIn(BuiltIn::Confetti),
            Art::Ring => look::Art::BuiltIn(BuiltIn::Ring),
            Art::Stones3d => look::Art::Stones3d,
            Art::Meshes(meshes) => look::Art::Meshes(meshes),
            Art::Images(images) => look::Art::Images(images),
            Art::Atlas { image, columns, rows } => {
                look::Art::Atlas(image, Cells::Grid(UVec2::new(columns, rows)))
            }
        };
        let is_dyed = matches!(art, look::Art::Stones3d | look::Art::Meshes(_))
            && (file.tint.0 != Color::WHITE || !file.tints.is_empty());
        let colors = file.color_over_life.into_iter().map(|Rgba(color)| (color, color.into()));
        Self {
            art,
            tint: file.tint.0,
            tints: file.tints.into_iter().map(|color| color.0).collect(),
            unbatched: !file.batching,
            additive: file.additive,
            flipbook: file.flipbook,
            curves: Curves { colors: colors.collect(), sizes: file.size_over_life }.shared(),
            surface: if is_dyed { Surface::Stone } else { default() },
            shards: file.shards,
            facing: file.facing,
            inside_surface: default(),
            inside: file.inside.map(|color| color.0),
            ignores_victim_tint: !file.victim_tint,
        }
    }
}

impl From<look::Look> for Look {
    fn from(look: look::Look) -> Self {
        let Curves { colors, sizes } = look.curves();
        let art = match look.art {
            look::Art::BuiltIn(BuiltIn::Stones) => Art::Stones,
            look::Art::BuiltIn(BuiltIn::Confetti) => Art::Confetti,
            look::Art::BuiltIn(BuiltIn::Ring) => Art::Ring,
            look::Art::Stones3d => Art::Stones3d,
            look::Art::Meshes(meshes) => Art::Meshes(meshes),
            look::Art::BuiltIn(BuiltIn::Sparks) => Art::Sparks,
            look::Art::BuiltIn(BuiltIn::Smoke) => Art::Smoke,
            look::Art::BuiltIn(BuiltIn::Glow) => Art::Glow,
            look::Art::BuiltIn(BuiltIn::Drops) => Art::Drops,
            look::Art::BuiltIn(BuiltIn::Coins) => Art::Coins,
            look::Art::Images(images) if images.is_empty() => Art::Nothing,
            look::Art::Images(images) => Art::Images(images),
            look::Art::Atlas(image, cells) => {
                // A file cannot name a layout. One with no cells is refused when it is read, by
                // name.
                let grid = if let Cells::Grid(grid) = cells { grid } else { UVec2::ZERO };
                Art::Atlas { image, columns: grid.x, rows: grid.y }
            }
        };
        Self {
            art,
            tint: Rgba(look.tint),
            tints: look.tints.into_iter().map(Rgba).collect(),
            batching: !look.unbatched,
            additive: look.additive,
            flipbook: look.flipbook,
            color_over_life: colors.into_iter().map(|(color, _)| Rgba(color)).collect(),
            size_over_life: sizes,
            shards: look.shards,
            facing: look.facing,
            inside: look.inside.map(Rgba),
            victim_tint: !look.ignores_victim_tint,
        }
    }
}

impl<A: Asset> Serialize for Source<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = match self {
            Self::Handle(handle) => handle.path(),
            Self::Path(path) => Some(path),
        };
        path.map_or(String::new(), AssetPath::to_string).serialize(serializer)
    }
}

impl<'de, A: Asset> Deserialize<'de> for Source<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        match AssetPath::try_parse(&text) {
            Ok(path) if !text.is_empty() => Ok(Self::Path(path.into_owned())),
            _ => Err(de::Error::custom(format!("{text:?} is not the path of an image or a mesh"))),
        }
    }
}

/// A colour in sRGB: `"#ffaa33"` with or without alpha, or three or four numbers, which may be
/// over 1.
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
