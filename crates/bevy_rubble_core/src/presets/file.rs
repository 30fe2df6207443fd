//! The preset file format.

use core::fmt;

use bevy::prelude::*;
use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserializer, Serialize, de};

use super::forms::Value;
use crate::law::checks::{Checked, InvalidSetting};

/// The most bytes that a preset file may have.
pub(crate) const MAX_BYTES: usize = 65_536;

/// Why a preset was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PresetError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is over 64 KiB.
    #[error("the file is larger than the limit of {MAX_BYTES} bytes")]
    TooLarge,
    /// The file is in another encoding.
    #[error("the file is not UTF-8 text; save it as UTF-8")]
    NotUtf8,
    /// The text is not RON, or not these settings.
    #[error("line {line}: {message}")]
    #[non_exhaustive]
    Syntax {
        /// The line, counted from 1.
        line: usize,
        /// The setting, where one is known, and what is wrong.
        message: String,
    },
    /// A setting is out of range.
    #[error(transparent)]
    Invalid(#[from] InvalidSetting),
}

impl PresetError {
    /// The line of the mistake, counted from 1, if it is on one.
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Syntax { line, .. } => Some(*line),
            Self::Invalid(error) => error.line,
            Self::Io(_) | Self::TooLarge | Self::NotUtf8 => None,
        }
    }
}

/// Settings that can be a preset file. Only Rubble's own types can implement it.
pub trait Settings: Asset + Clone + Serialize + de::DeserializeOwned {
    /// What its files' names end in.
    const EXTENSION: &'static str;

    /// Every setting in its long form, and an enum once for each variant. It defines the short
    /// forms.
    const EXAMPLE: &'static str;

    /// The type's `validate()`.
    fn check(&self) -> Checked;

    /// The looks that it holds, whose art is loaded with it.
    #[cfg(feature = "sprites")]
    fn looks(&self) -> impl Iterator<Item = &crate::model::look::Look> {
        core::iter::empty()
    }
}

/// Reads and writes settings as the RON text of a preset file.
pub trait PresetFile: Settings {
    /// Reads and validates settings. Those left out take their defaults, and short forms such as
    /// `radius: (8, 24)` are read as the long ones.
    fn from_ron(text: &str) -> Result<Self, PresetError> {
        if text.len() > MAX_BYTES {
            return Err(PresetError::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        let example = Value::file(Self::EXAMPLE, "");
        let long = Value::file(text, Self::short_type_path())
            .with_long_parts(|name| example.parts_named(name), &example);
        let mut track = serde_path_to_error::Track::new();
        let mut unread = 0;
        let read =
            ron::Deserializer::from_str_with_options(&long, &options()).and_then(|mut ron| {
                Self::deserialize(serde_path_to_error::Deserializer::new(&mut ron, &mut track))
                    .and_then(|settings| ron.end().map(|()| settings))
                    .map_err(|error| {
                        unread = ron.remainder().len();
                        ron.span_error(error)
                    })
            });
        let settings = read.map_err(|error| {
            // Only comments and white space can come before a whole value.
            let message = if ron::from_str::<()>(&format!("{text}\n()")).is_ok() {
                "the file is empty, or has only comments; write `()` for the defaults".into()
            } else {
                let path = track.path().to_string();
                let path = Some(path.trim_end_matches(['.', '?'])).filter(|path| !path.is_empty());
                // A slip just after a value, as in `lifetime: 5s`, has no path.
                let before = Value::file(&long[..long.len() - unread], Self::short_type_path());
                explain(error.code, path.or(before.open_part.as_deref()), &example)
            };
            PresetError::Syntax { line: error.span.end.line, message }
        })?;
        settings.check().map_err(|error| {
            let line = Value::file(&long, Self::short_type_path()).line_of(&error.path);
            InvalidSetting { line, ..error }
        })?;
        Ok(settings)
    }

    /// Writes every setting, as text that [`from_ron`](Self::from_ron) reads back equal. A look's
    /// images are written as their paths. An image with no path, or an atlas layout, is left for
    /// you to fill in.
    fn to_ron(&self) -> String {
        let text = options().to_string_pretty(self, PrettyConfig::new().depth_limit(1));
        text.expect("settings are plain numbers and names") + "\n"
    }
}

impl<T: Settings> PresetFile for T {}

/// Says what is wrong at the setting `path`, and how to write it.
fn explain<'a>(mut error: ron::Error, path: Option<&'a str>, example: &Value) -> String {
    use ron::Error::*;

    // RON's other messages speak of Rust's types and identifiers, which a preset does not have.
    let cause = match &mut error {
        NoSuchStructField { outer, .. }
        | NoSuchEnumVariant { outer, .. }
        | MissingStructField { outer, .. }
        | DuplicateStructField { outer, .. } => {
            *outer = None;
            error.to_string()
        }
        Eof | ExpectedComma | ExpectedStructLikeEnd => {
            "Expected a comma, or a closing bracket".into()
        }
        Message(_)
        | ExpectedMapColon
        | ExpectedDifferentLength { .. }
        | UnclosedBlockComment
        | TrailingCharacters => error.to_string(),
        _ => "This cannot be read".into(),
    };
    let Some(path) = path else {
        return format!("{cause}. A preset looks like `(name: value, name: value) // a comment`");
    };
    // An item of a list may have the same settings as the file.
    let first = |path: &'a str| path.split(['.', '[']).next().unwrap_or(path);
    let inner =
        path.rsplit_once("throws.").or(path.rsplit_once("].")).map(|(_, inner)| first(inner));
    let setting =
        inner.filter(|inner| !example.parts_named(inner).is_empty()).unwrap_or(first(path));
    let forms: Vec<_> = example
        .parts_named(setting)
        .iter()
        .map(|form| format!("`{setting}: {},`", one_line(form)))
        .collect();
    match &forms[..] {
        [] => format!("`{path}`: {cause}"),
        _ => format!("`{path}`: {cause}. Write it like {}", forms.join(" or ")),
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Reads `(x, y, z)`, or `(x, y)` for 2D games.
pub fn deserialize_vec2_or_vec3<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec3, D::Error> {
    struct Numbers;

    impl<'de> de::Visitor<'de> for Numbers {
        type Value = Vec3;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("(x, y) or (x, y, z)")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut numbers: A) -> Result<Vec3, A::Error> {
            let mut read = Vec::new();
            while let Some(number) = numbers.next_element()? {
                read.push(number);
            }
            match read[..] {
                [x, y] => Ok(Vec3::new(x, y, 0.)),
                [x, y, z] => Ok(Vec3::new(x, y, z)),
                _ => Err(de::Error::invalid_length(read.len(), &self)),
            }
        }
    }

    deserializer.deserialize_tuple_struct("Vec3", 3, Numbers)
}
