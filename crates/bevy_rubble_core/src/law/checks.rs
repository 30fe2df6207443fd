//! Checks on settings, and the error that they give.

use core::{
    fmt::{self, Display},
    ops::RangeInclusive,
};

use bevy::prelude::*;

use super::span::Span;

/// The largest length, speed or time that a setting may have. Its square still fits in an `f32`.
pub const MAX_MAGNITUDE: f32 = 1e12;
/// What a signed setting may be.
pub const ANY_SIGN: RangeInclusive<f32> = -MAX_MAGNITUDE..=MAX_MAGNITUDE;
/// What a size, speed or time may be.
pub const NON_NEGATIVE: RangeInclusive<f32> = 0.0..=MAX_MAGNITUDE;

/// A setting whose value is not allowed. `validate()` returns it and the plugins log it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct InvalidSetting {
    /// The setting's name, as a preset spells it.
    pub setting: &'static str,
    /// The value that it has.
    pub value: String,
    /// The values that it may have.
    pub allowed: String,
    /// The line of the preset that sets it, counted from 1. Settings that were made in Rust have
    /// none.
    pub line: Option<usize>,
    /// The way to it from the outermost settings, such as `extras.0.look.tint`.
    pub(crate) path: String,
}

impl Display for InvalidSetting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(formatter, "line {line}: ")?;
        }
        write!(formatter, "`{}` is {}, but must be {}", self.setting, self.value, self.allowed)
    }
}

/// Notes that an error is within the setting called `outer`.
pub fn within(outer: &str) -> impl FnOnce(InvalidSetting) -> InvalidSetting {
    move |error| InvalidSetting { path: format!("{outer}.{}", error.path), ..error }
}

/// Checks each item of the setting called `list`, and says which one an error is in.
pub fn check_items<T>(list: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Checked {
    for (index, item) in items.iter().enumerate() {
        if let Err(mut error) = check(item) {
            // A name such as `zones.share` has the list's name already.
            let inner = error.path.strip_prefix(&format!("{list}.")).unwrap_or(&error.path);
            error.path = format!("{list}.{index}.{inner}");
            error.value += &format!(" in number {} of the `{list}`", index + 1);
            return Err(error);
        }
    }
    Ok(())
}

/// Displays a value as one would write it in a preset.
pub struct Ron<T>(pub T);

impl Display for Ron<f32> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            large if large.abs() >= 1e7 => write!(formatter, "{large:e}"),
            number => write!(formatter, "{number:?}"),
        }
    }
}

impl Display for Ron<Vec3> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({}, {}, {})", Ron(self.0.x), Ron(self.0.y), Ron(self.0.z))
    }
}

/// The outcome of a check.
pub type Checked = Result<(), InvalidSetting>;

/// Fails unless `ok`.
#[inline]
pub fn check(
    ok: bool,
    setting: &'static str,
    value: impl Display,
    allowed: impl Display,
) -> Checked {
    if ok { Ok(()) } else { Err(invalid(setting, &value, &allowed)) }
}

#[cold]
fn invalid(setting: &'static str, value: &dyn Display, allowed: &dyn Display) -> InvalidSetting {
    InvalidSetting {
        setting,
        value: value.to_string(),
        allowed: allowed.to_string(),
        line: None,
        path: setting.into(),
    }
}

/// Checks a number. NaN is in no range.
#[inline]
pub fn check_number(setting: &'static str, value: f32, range: RangeInclusive<f32>) -> Checked {
    check(
        range.contains(&value),
        setting,
        Ron(value),
        format_args!("from {} to {}", Ron(*range.start()), Ron(*range.end())),
    )
}

/// Checks a number that may be unset.
#[inline]
pub fn check_option(
    setting: &'static str,
    value: Option<f32>,
    range: RangeInclusive<f32>,
) -> Checked {
    value.map_or(Ok(()), |value| check_number(setting, value, range))
}

/// Checks a count against its limit.
#[inline]
pub fn check_count(setting: &'static str, value: u64, most: u32) -> Checked {
    let allowed = format_args!("at most {most}");
    check(value <= most.into(), setting, value, allowed)
}

/// Whether a position or a velocity is within [`MAX_MAGNITUDE`] on each axis. NaN is not.
#[inline]
pub fn is_in_range(vector: Vec3) -> bool {
    Vec3A::from(vector).abs().cmple(Vec3A::splat(MAX_MAGNITUDE)).all()
}

/// Checks a position or a velocity.
#[inline]
pub fn check_vector(setting: &'static str, value: Vec3) -> Checked {
    check(
        is_in_range(value),
        setting,
        Ron(value),
        format_args!("from -{0} to {0} on each axis", Ron(MAX_MAGNITUDE)),
    )
}

/// Checks both ends of a span, and their order.
#[inline]
pub fn check_span(setting: &'static str, span: Span, range: RangeInclusive<f32>) -> Checked {
    let start = range.start();
    let end = range.end();
    check(
        *start <= span.min && span.min <= span.max && span.max <= *end,
        setting,
        format_args!("(min: {}, max: {})", Ron(span.min), Ron(span.max)),
        format_args!("from {} to {}, with min no greater than max", Ron(*start), Ron(*end)),
    )
}
