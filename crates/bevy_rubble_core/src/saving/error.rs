//! Why a game could not be saved or loaded.

/// The version of the format that is written, and the latest that can be read.
pub(super) const VERSION: u32 = 4;

/// Why a game could not be saved or loaded. The world is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The app has neither plugin.
    #[error("there is nothing to save or load: add RockfieldPlugin or GoblynBlastPlugin")]
    NoPlugin,
    /// A value cannot be written as text. It holds the type's name, and the cause.
    #[error("the game cannot be saved: {0}")]
    Unwritable(String),
    /// The text has nothing in it.
    #[error("the saved game is empty")]
    Empty,
    /// The text ends too soon.
    #[error("the saved game is cut short: its text ends too soon")]
    CutShort,
    /// The text has this version of the format, which is from a later release.
    #[error(
        "the saved game is from a later version: its format is {0}, and this release reads up to {VERSION}"
    )]
    LaterVersion(u32),
    /// The text has a type of this name, which the app does not know.
    #[error(
        "the saved game has the unknown type `{0}`: add its plugin or feature, or name it with `with_component`"
    )]
    UnknownType(String),
    /// The text is damaged in another way, or has a bad value. It holds the place, and the cause.
    #[error("the saved game cannot be read: {0}")]
    Unreadable(String),
}
