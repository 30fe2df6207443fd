//! What can be tuned.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

pub struct Knob {
    pub name: &'static str,
    pub range: RangeInclusive<f32>,
    pub step: f32,
    pub start: f32,
}

const fn knob(name: &'static str, range: RangeInclusive<f32>, step: f32, start: f32) -> Knob {
    Knob { name, range, step, start }
}

/// How many of the knobs are the field's.
pub const FIELD_KNOBS: usize = 16;
/// The size of the view that the field fills.
pub const VIEW: Vec2 = Vec2::new(640., 400.);

/// In the order that `Tuning::settings` reads them.
pub const KNOBS: [Knob; 34] = [
    knob("rocks", 0.0..=400., 5., 60.),
    knob("velocity x", -400.0..=400., 10., -80.),
    knob("velocity y", -400.0..=400., 10., 0.),
    knob("spread", 0.0..=300., 10., 60.),
    knob("rock radius", 4.0..=60., 1., 22.),
    knob("spin", 0.0..=8., 0.5, 1.),
    knob("margin", 0.0..=150., 5., 10.),
    knob("parallax", 0.0..=1.5, 0.05, 1.),
    knob("wind", -400.0..=400., 10., 0.),
    knob("rock time scale", 0.0..=2., 0.05, 1.),
    // Above 0, these speeds take the place of the velocity and its spread.
    knob("any direction", 0.0..=300., 10., 0.),
    knob("clearing radius", 0.0..=300., 10., 0.),
    knob("gold share", 0.0..=1., 0.05, 0.),
    knob("transition", 0.0..=3., 0.25, 0.),
    // It stops the rocks.
    knob("no overlap", 0.0..=1., 1., 0.),
    // It has no transition.
    knob("persistent", 0.0..=1., 1., 0.),
    knob("blast radius", 20.0..=500., 10., 180.),
    knob("blast speed", 50.0..=1500., 10., 700.),
    knob("min angle", 0.0..=90., 1., 30.),
    knob("chunks", 1.0..=40., 1., 6.),
    knob("jitter", 0.0..=400., 10., 100.),
    knob("bounce up", 0.0..=0.95, 0.05, 0.4),
    knob("bounce along", 0.0..=1., 0.05, 0.6),
    knob("lifetime", 0.5..=20., 0.5, 5.),
    knob("gravity", 100.0..=5000., 100., 1800.),
    // 0 is a fountain, 180 is radial, and anything between is a cone that points right.
    knob("cone angle", 0.0..=180., 5., 0.),
    knob("outward speed", 0.0..=600., 10., 0.),
    knob("drag", 0.0..=10., 0.25, 0.),
    knob("gravity scale", -0.5..=2., 0.05, 1.),
    knob("lifetime spread", 0.0..=1., 0.05, 0.),
    knob("size spread", 0.0..=1., 0.05, 0.),
    knob("face velocity", 0.0..=1., 1., 0.),
    knob("sparks", 0.0..=40., 1., 0.),
    knob("blast time scale", 0.0..=2., 0.05, 1.),
];

/// Each knob's value.
#[derive(Resource)]
pub struct Tuning(pub [f32; KNOBS.len()]);

impl Default for Tuning {
    fn default() -> Self {
        Self(KNOBS.map(|knob| knob.start))
    }
}

pub struct Settings {
    pub field: Rockfield,
    pub blast: Blast,
    pub victim: Blastable,
    pub world: BlastSettings,
}

impl Tuning {
    pub fn settings(&self) -> Settings {
        let [rocks, x, y, spread, radius, spin, margin, parallax, places @ ..] = self.0;
        let [
            wind,
            rock_time_scale,
            any_speed,
            clearing,
            gold,
            transition,
            no_overlap,
            persistent,
            blasts @ ..,
        ] = places;
        let [reach, speed, min_angle, chunks, jitter, up, along, lifetime, gravity, flight @ ..] =
            blasts;
        let [
            angle,
            outward,
            drag,
            gravity_scale,
            lifetime_spread,
            size_spread,
            faces,
            spark_count,
            time_scale,
        ] = flight;
        let launch = match angle {
            0. => Launch::Fountain,
            180. => Launch::Radial,
            _ => Launch::Cone { direction: Vec3::X, angle },
        };
        let mut sparks = Blastable::sparks();
        sparks.chunks = spark_count as u32;
        let nugget =
            RockKind::new(gold).with_look(Look::default().with_tint(Color::srgb(1.9, 1.45, 0.4)));
        let mut field = Rockfield::new(rocks as u32)
            .with_velocity(Vec2::new(x, y) - spread, Vec2::new(x, y) + spread)
            .with_radius(radius / 2.0..=radius)
            .with_spin(-spin..=spin)
            .with_margin(margin)
            .with_parallax(parallax)
            .with_wind(Vec3::X * wind)
            .with_time_scale(rock_time_scale)
            .with_kinds([RockKind::new(1. - gold), nugget])
            .with_zones(
                (clearing > 0.)
                    .then(|| Zone::disc(Vec3::X * 220., clearing).with_share(0.).with_edge(50.)),
            );
        if no_overlap > 0. {
            field = field.with_any_direction(0.0..=0.0).with_no_overlap(true);
        } else if any_speed > 0. {
            field = field.with_any_direction(0.0..=any_speed);
        }
        if persistent > 0. {
            field = field.with_persistent(true).with_seed(1);
            field.set_density(rocks / VIEW.element_product());
        } else if transition > 0. {
            field = field.with_density_transition(transition);
        }
        Settings {
            field,
            blast: Blast::new(Vec3::ZERO, reach)
                .with_speed(speed)
                .with_min_angle(min_angle)
                .with_launch(launch)
                .with_rethrow(true),
            victim: Blastable::new(chunks as u32)
                .with_jitter(jitter)
                .with_bounce(up, along)
                .with_lifetime(lifetime)
                .with_fade(0.5)
                .with_outward_speed(outward / 3.0..=outward)
                .with_drag(drag)
                .with_gravity_scale(gravity_scale)
                .with_lifetime_spread(lifetime_spread)
                .with_size_spread(size_spread)
                .with_face_velocity(faces > 0.)
                .with_extra(sparks),
            world: BlastSettings::default().with_gravity(gravity).with_time_scale(time_scale),
        }
    }

    /// Whether another knob makes this one do nothing.
    pub fn is_cancelled(&self, index: usize) -> bool {
        let is_on = |name: &str| {
            KNOBS.iter().zip(self.0).any(|(knob, value)| knob.name == name && value > 0.)
        };
        match KNOBS[index].name {
            "velocity x" | "velocity y" | "spread" => is_on("no overlap") || is_on("any direction"),
            "any direction" => is_on("no overlap"),
            "transition" => is_on("persistent"),
            _ => false,
        }
    }

    /// The name and text of each preset file.
    pub fn presets(&self) -> [(&'static str, String); 3] {
        let Settings { field, blast, victim, .. } = self.settings();
        [
            ("playground.rockfield.ron", field.to_ron()),
            ("playground.blast.ron", blast.to_ron()),
            ("playground.blastable.ron", victim.to_ron()),
        ]
    }
}
