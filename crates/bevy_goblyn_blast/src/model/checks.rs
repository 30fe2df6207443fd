//! The checks on a victim's settings.

use bevy_rubble_core::{
    InvalidSetting,
    internal::checks::{
        ANY_SIGN, Checked, NON_NEGATIVE, Ron, check, check_count, check_number, check_option,
        check_span,
    },
};

use super::blastable::Blastable;

const MAX_EXTRAS: u32 = 32;

impl Blastable {
    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        self.validate_own()?;
        check_count("extras", self.extras.len() as u64, MAX_EXTRAS)?;
        (1..).zip(&self.extras).try_for_each(|(number, extra)| {
            extra.validate_as_extra().map_err(|mut error| {
                error.value += &format!(" in number {number} of the `extras`");
                error
            })
        })
    }

    fn validate_as_extra(&self) -> Checked {
        let allowed = "left out there, since only the victim has it";
        check(self.radius == 0., "radius", Ron(self.radius), allowed)?;
        check(self.groups == u32::MAX, "groups", self.groups, allowed)?;
        check(!self.tough, "tough", self.tough, allowed)?;
        check(!self.keep, "keep", self.keep, allowed)?;
        check(self.extras.is_empty(), "extras", "set", allowed)?;
        self.validate_own()
    }

    fn validate_own(&self) -> Checked {
        check_count("chunks", self.chunks.into(), Self::MAX_CHUNKS)?;
        check_number("radius", self.radius, NON_NEGATIVE)?;
        check_option("jitter", self.jitter, NON_NEGATIVE)?;
        check_number("bounce.vertical", self.bounce.vertical, 0.0..=0.95)?;
        check_number("bounce.ground", self.bounce.ground, 0.0..=1.)?;
        check_number("height", self.height, NON_NEGATIVE)?;
        check_span("spin", self.spin, ANY_SIGN)?;
        check_option("lifetime", self.lifetime, NON_NEGATIVE)?;
        check_number("shrink", self.shrink, NON_NEGATIVE)?;
        check_number("fade", self.fade, NON_NEGATIVE)?;
        check_option("chunk_radius", self.chunk_radius, NON_NEGATIVE)?;
        check_span("outward_speed", self.outward_speed, NON_NEGATIVE)?;
        check_number("drag", self.drag, NON_NEGATIVE)?;
        check_number("gravity_scale", self.gravity_scale, -1e3..=1e3)?;
        check_number("lifetime_spread", self.lifetime_spread, 0.0..=1.)?;
        check_number("size_spread", self.size_spread, 0.0..=1.)?;
        let fits = self.size_spread == 0. || self.grid.is_none();
        check(
            fits,
            "size_spread",
            Ron(self.size_spread),
            "0 with a `grid`, whose pieces must fit together",
        )?;
        let allowed = format_args!("from -{0} to {0}", Self::MAX_PRIORITY);
        check(
            self.priority.unsigned_abs() <= Self::MAX_PRIORITY as u32,
            "priority",
            self.priority,
            allowed,
        )?;
        self.look.validate()?;
        self.grid.as_ref().map_or(Ok(()), |grid| grid.validate(Self::MAX_CHUNKS))
    }
}
