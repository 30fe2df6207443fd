//! The sliders and the help text.

use bevy::{input::common_conditions::input_just_pressed, prelude::*, ui::RelativeCursorPosition};
use rubble_demo_shell::caption;

use super::{
    disk,
    knobs::{FIELD_KNOBS, KNOBS, Tuning},
};

pub const WIDTH: f32 = 440.;
pub const BACKDROP: Color = Color::srgb_u8(24, 20, 44);
const HELP: &str = "Click blast   Arrows pan\nWheel zoom    Q/E rotate\nG gizmos      R restart\nEnter save presets";

/// Each holds the index of its knob.
#[derive(Component)]
struct Slider(usize);
#[derive(Component)]
struct Fill(usize);
#[derive(Component)]
struct Reading(usize);

#[derive(Component)]
struct Status;

pub fn plugin(app: &mut App) {
    let save = |tuning: Res<Tuning>, mut status: Single<&mut Text, With<Status>>| {
        status.0 = disk::save(&tuning)
    };
    let show = show.run_if(resource_changed::<Tuning>);
    let save = save.run_if(input_just_pressed(KeyCode::Enter));
    app.add_systems(Startup, spawn).add_systems(Update, (drag, show, save).chain());
}

fn spawn(mut commands: Commands) {
    let column = Node {
        width: px(WIDTH),
        height: percent(100),
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::flex(2, 1.),
        align_content: AlignContent::Start,
        column_gap: px(8),
        padding: UiRect::all(px(12)),
        row_gap: px(6),
        ..default()
    };
    commands.spawn((column, BackgroundColor(BACKDROP))).with_children(|panel| {
        for (index, knob) in KNOBS.iter().enumerate() {
            let fill = Node {
                position_type: PositionType::Absolute,
                left: px(0),
                height: percent(100),
                ..default()
            };
            let track = Node {
                height: px(26),
                grid_column: GridPlacement::start(if index < FIELD_KNOBS { 1 } else { 2 }),
                grid_row: GridPlacement::start(
                    (if index < FIELD_KNOBS { index } else { index - FIELD_KNOBS }) as i16 + 1,
                ),
                padding: UiRect::horizontal(px(8)),
                align_items: AlignItems::Center,
                justify_content: JustifyContent::SpaceBetween,
                ..default()
            };
            let color = if index < FIELD_KNOBS {
                Color::srgb_u8(42, 127, 184)
            } else {
                Color::srgb_u8(184, 84, 54)
            };
            panel.spawn((
                (
                    Slider(index),
                    track,
                    RelativeCursorPosition::default(),
                    BackgroundColor(Color::srgb_u8(52, 47, 82)),
                ),
                children![
                    (Fill(index), fill, BackgroundColor(color)),
                    caption(knob.name, 14.),
                    (Reading(index), caption("", 14.))
                ],
            ));
        }
        let across = Node { grid_column: GridPlacement::span(2), ..default() };
        panel.spawn((caption(HELP, 14.), across.clone()));
        panel.spawn((Status, across, caption("", 12.), TextColor(Color::srgb_u8(255, 209, 102))));
    });
}

fn drag(
    mouse: Res<ButtonInput<MouseButton>>,
    sliders: Query<(&Slider, &RelativeCursorPosition)>,
    mut tuning: ResMut<Tuning>,
    mut held: Local<Option<usize>>,
) {
    if mouse.just_pressed(MouseButton::Left) {
        *held = sliders.iter().find(|(_, cursor)| cursor.cursor_over).map(|(slider, _)| slider.0);
    }
    for (&Slider(index), cursor) in sliders.iter().filter(|(slider, _)| *held == Some(slider.0)) {
        let (knob, Some(at)) = (&KNOBS[index], cursor.normalized) else { continue };
        let (low, high) = knob.range.clone().into_inner();
        let stepped = (low.lerp(high, at.x + 0.5) / knob.step).round() * knob.step;
        // Seven steps of 0.05 are 0.35000002, which is not what a preset or a link should say.
        tuning.0[index] = ((stepped * 100.).round() / 100.).clamp(low, high);
    }
    if !mouse.pressed(MouseButton::Left) {
        *held = None;
    }
}

fn show(
    tuning: Res<Tuning>,
    mut fills: Query<(&Fill, &mut Node, &mut BackgroundColor)>,
    mut readings: Query<(&Reading, &mut Text)>,
) {
    for (&Fill(index), mut node, mut color) in &mut fills {
        color.0.set_alpha(if tuning.is_cancelled(index) { 0.1 } else { 1. });
        let (low, high) = KNOBS[index].range.clone().into_inner();
        node.width = percent(100. * f32::inverse_lerp(low, high, tuning.0[index]));
    }
    for (&Reading(index), mut text) in &mut readings {
        let value = format!("{:.*}", if KNOBS[index].step < 1. { 2 } else { 0 }, tuning.0[index]);
        text.0 = if tuning.is_cancelled(index) { "off".into() } else { value };
    }
}
