//! The checks on a field's settings.

use bevy_rubble_core::{
    InvalidSetting,
    internal::{
        ANY_SIGN, Checked, MAX_MAGNITUDE, NON_NEGATIVE, Ron, check, check_count, check_items,
        check_look, check_number, check_option, check_span, check_vector,
    },
};

use super::settings::Rockfield;

impl Rockfield {
    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let count = self.count().unwrap_or(0);
        check(
            count <= Self::MAX_ROCKS,
            "amount",
            format_args!("Count({count})"),
            format_args!("at most Count({})", Self::MAX_ROCKS),
        )?;
        let density = self.density().unwrap_or(0.);
        check(
            NON_NEGATIVE.contains(&density),
            "amount",
            format_args!("Density({})", Ron(density)),
            format_args!("from Density(0.0) to Density({})", Ron(MAX_MAGNITUDE)),
        )?;
        self.velocity.validate()?;
        if let Some((center, radius)) = self.clear_zone() {
            check_vector("clear_zone.center", center)?;
            check_number("clear_zone.radius", radius, NON_NEGATIVE)?;
        }
        check_span("radius", self.radius, NON_NEGATIVE)?;
        check_span("spin", self.spin, ANY_SIGN)?;
        check_span("depth", self.depth, ANY_SIGN)?;
        check_number("parallax", self.parallax, NON_NEGATIVE)?;
        check_number("margin", self.margin, NON_NEGATIVE)?;
        check_number("elsewhere", self.elsewhere, 0.0..=1.)?;
        check_option("density_transition", self.density_transition, NON_NEGATIVE)?;
        check_vector("wind", self.wind)?;
        check_number("time_scale", self.time_scale, 0.0..=1e3)?;
        check_option("range", self.range, 1. / MAX_MAGNITUDE..=MAX_MAGNITUDE / 2.)?;
        self.validate_lists()?;
        self.validate_particles()?;
        self.validate_together()
    }

    /// Refuses what needs entities.
    fn validate_particles(&self) -> Checked {
        let needs = [
            ("zones", !self.zones.is_empty()),
            ("elsewhere", self.elsewhere < 1.),
            ("persistent", self.persistent),
            ("no_overlap", self.no_overlap),
            ("refill", self.refill),
            ("clear_zone", self.clear_zone().is_some()),
            ("prewarm", !self.prewarm),
        ];
        needs.into_iter().try_for_each(|(setting, is_set)| {
            check(!(self.particles && is_set), setting, "set", "left out of a field of `particles`")
        })
    }

    fn validate_lists(&self) -> Checked {
        check_count("zones", self.zones.len() as u64, 256)?;
        check_items("zones", &self.zones, |zone| zone.validate())?;
        check_count("kinds", self.kinds.len() as u64, 256)?;
        check_items("kinds", &self.kinds, |kind| {
            check_number("kinds.weight", kind.weight, NON_NEGATIVE)?;
            check_span("kinds.radius", kind.radius.unwrap_or_default(), NON_NEGATIVE)?;
            check_look(&kind.look)
        })?;
        let has_weight = self.kinds.is_empty() || self.kinds.iter().any(|kind| kind.weight > 0.);
        check(has_weight, "kinds.weight", "0 for every kind", "above 0 for one")
    }

    /// Refuses settings that make no sense together.
    fn validate_together(&self) -> Checked {
        let are_alike = || self.velocity.to_law(false).are_alike();
        check(
            !self.no_overlap || are_alike(),
            "no_overlap",
            true,
            "false unless `velocity` is the same for every rock, such as zero",
        )?;
        if !self.persistent {
            return Ok(());
        }
        check(self.count().is_none(), "amount", "a Count", "a Density in a `persistent` field")?;
        check(!self.refill, "refill", true, "false in a `persistent` field")?;
        check(self.prewarm, "prewarm", false, "true in a `persistent` field")?;
        check(
            self.density_transition.is_none(),
            "density_transition",
            "set",
            "left out of a `persistent` field",
        )?;
        check(
            self.clear_zone().is_none(),
            "clear_zone",
            "set",
            "left out of a `persistent` field; use one of the `zones`, with a share of 0",
        )
    }
}
