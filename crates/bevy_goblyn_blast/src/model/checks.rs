//! The checks on a victim's settings.

use bevy_rubble_core::{
    InvalidSetting,
    internal::{
        ANY_SIGN, Checked, NON_NEGATIVE, Ron, check, check_count, check_items, check_look,
        check_number, check_option, check_span,
    },
};

use super::{blastable::Blastable, pieces::CutPattern};
use crate::law::Bounce;

const MAX_EXTRAS: u32 = 32;
const MAX_EMITTERS: u32 = 8;

impl Bounce {
    pub(crate) fn check(self) -> Checked {
        check_number("bounce.vertical", self.vertical, 0.0..=0.95)?;
        check_number("bounce.ground", self.ground, 0.0..=1.)
    }
}

impl Blastable {
    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        self.validate_within(0)
    }

    /// The same, for what is thrown by emitters that are nested `depth` deep.
    pub(crate) fn validate_within(&self, depth: u32) -> Checked {
        self.validate_own(depth)?;
        check_count("extras", self.extras.len() as u64, MAX_EXTRAS)?;
        let cuts = self.emissions().filter(|emission| emission.cut.is_some()).count();
        check(
            cuts < 2,
            "cut",
            format_args!("set {cuts} times"),
            "set once among a victim and its `extras`",
        )?;
        check_items("extras", &self.extras, |extra| extra.validate_as_extra(depth))
    }

    fn validate_as_extra(&self, depth: u32) -> Checked {
        let allowed = "left out there, since only the victim has it";
        check(self.radius == 0., "radius", Ron(self.radius), allowed)?;
        check(self.groups == u32::MAX, "groups", self.groups, allowed)?;
        check(!self.tough, "tough", self.tough, allowed)?;
        check(!self.keep, "keep", self.keep, allowed)?;
        check(self.chips.is_none(), "chips", "set", allowed)?;
        check(self.extras.is_empty(), "extras", "set", allowed)?;
        self.validate_own(depth)
    }

    fn validate_cutting(&self) -> Checked {
        let needs_cut = [
            ("pattern", self.pattern != CutPattern::Even),
            ("hollow", self.hollow),
            ("chips", self.chips.is_some()),
        ];
        for (setting, is_set) in needs_cut {
            check(
                !is_set || self.cut.is_some(),
                setting,
                "set",
                "left out unless there is a `cut`",
            )?;
        }
        check(
            self.chips.is_none() || self.pattern != CutPattern::Impact,
            "pattern",
            "Impact",
            "another with `chips`, whose pieces must be the same for every hit",
        )
    }

    fn validate_own(&self, depth: u32) -> Checked {
        check_count("chunks", self.chunks.into(), Self::MAX_CHUNKS)?;
        if let Some(cut) = self.cut {
            check(
                (1..=Self::MAX_CUT).contains(&cut),
                "cut",
                cut,
                format_args!("from 1 to {}", Self::MAX_CUT),
            )?;
            check(self.grid.is_none(), "cut", cut, "left out if there is a `grid`")?;
        }
        self.validate_cutting()?;
        check_number("radius", self.radius, NON_NEGATIVE)?;
        check_option("jitter", self.jitter, NON_NEGATIVE)?;
        self.bounce.check()?;
        check_number("height", self.height, NON_NEGATIVE)?;
        check_span("spin", self.spin, ANY_SIGN)?;
        check_option("lifetime", self.lifetime, NON_NEGATIVE)?;
        check_number("shrink", self.shrink, NON_NEGATIVE)?;
        check_number("fade", self.fade, NON_NEGATIVE)?;
        check_option("chunk_radius", self.chunk_radius, NON_NEGATIVE)?;
        check_span("outward_speed", self.outward_speed, NON_NEGATIVE)?;
        check_number("drag", self.drag, NON_NEGATIVE)?;
        check_option("weightless_drag", self.weightless_drag, NON_NEGATIVE)?;
        check_number("gravity_scale", self.gravity_scale, -1e3..=1e3)?;
        check_number("lifetime_spread", self.lifetime_spread, 0.0..=1.)?;
        check_number("size_spread", self.size_spread, 0.0..=1.)?;
        let is_uncut = self.grid.is_none() && self.cut.is_none();
        check(
            self.size_spread == 0. || is_uncut,
            "size_spread",
            Ron(self.size_spread),
            "0 with a `cut` or a `grid`, whose pieces must fit together",
        )?;
        let allowed = format_args!("from -{0} to {0}", Self::MAX_PRIORITY);
        check(
            self.priority.unsigned_abs() <= Self::MAX_PRIORITY as u32,
            "priority",
            self.priority,
            allowed,
        )?;
        check_number("start_radius", self.start_radius, NON_NEGATIVE)?;
        check(
            self.start_radius == 0. || is_uncut,
            "start_radius",
            Ron(self.start_radius),
            "0 with a `cut` or a `grid`, whose pieces start where they were",
        )?;
        check_count("emits", self.emits.len() as u64, MAX_EMITTERS)?;
        check_items("emits", &self.emits, |emitter| emitter.validate_within(depth + 1))?;
        check_look(&self.look)?;
        self.grid.as_ref().map_or(Ok(()), |grid| grid.validate(Self::MAX_CHUNKS))
    }
}
