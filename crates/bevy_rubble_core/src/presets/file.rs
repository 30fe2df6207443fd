//! The preset file format.

use core::fmt;

use bevy::prelude::*;
use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserializer, Serialize, de};

use crate::checks::{Checked, InvalidSetting};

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

/// Settings that can be a preset file. Only Rubble's own types can implement it.
pub trait Settings: Asset + Clone + Serialize + de::DeserializeOwned {
    /// What its files' names end in.
    const EXTENSION: &'static str;

    /// The type's `validate()`.
    fn check(&self) -> Checked;
}

/// Reads and writes settings as the RON text of a preset file.
pub trait PresetFile: Settings {
    /// Reads and validates settings. Those left out take their defaults.
    fn from_ron(text: &str) -> Result<Self, PresetError> {
        if text.len() > MAX_BYTES {
            return Err(PresetError::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            let message = "the file is empty; write `()` for the defaults".into();
            return Err(PresetError::Syntax { line: 1, message });
        }
        let mut track = serde_path_to_error::Track::new();
        let read =
            ron::Deserializer::from_str_with_options(text, &options()).and_then(|mut ron| {
                Self::deserialize(serde_path_to_error::Deserializer::new(&mut ron, &mut track))
                    .and_then(|settings| ron.end().map(|()| settings))
                    .map_err(|error| ron.span_error(error))
            });
        let settings = read.map_err(|error| {
            let path = track.path().to_string();
            PresetError::Syntax {
                line: error.span.end.line,
                message: match path.trim_end_matches(['.', '?']) {
                    "" => error.code.to_string(),
                    setting => format!("`{setting}`: {}", error.code),
                },
            }
        })?;
        settings.check()?;
        Ok(settings)
    }

    /// Writes every setting, as text that [`from_ron`](Self::from_ron) reads back equal.
    fn to_ron(&self) -> String {
        let text = options().to_string_pretty(self, PrettyConfig::new().depth_limit(1));
        text.expect("settings are plain numbers and names") + "\n"
    }
}

impl<T: Settings> PresetFile for T {}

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
