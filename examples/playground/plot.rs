//! Rocks in view (bars) against the target (dots), over the last half minute.

use std::{collections::VecDeque, time::Duration};

use bevy::{diagnostic::DiagnosticsStore, prelude::*, time::common_conditions::on_timer};
use bevy_rockfield::prelude::*;
use rubble_demo_shell::caption;

const SAMPLES: usize = 120;
const HEIGHT: f32 = 70.;

/// Shows one figure of one sample: 0 for rocks in view, 1 for the target.
#[derive(Component)]
struct Mark {
    sample: usize,
    figure: usize,
}

#[derive(Component)]
struct Legend;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, update.run_if(on_timer(Duration::from_millis(250))));
}

fn spawn(mut commands: Commands) {
    let placed = Node { position_type: PositionType::Absolute, ..default() };
    let frame = Node {
        right: px(10),
        bottom: px(10),
        width: px(3. * SAMPLES as f32),
        height: px(HEIGHT + 26.),
        ..placed.clone()
    };
    commands.spawn((frame, BackgroundColor(super::panel::BACKDROP))).with_children(|plot| {
        plot.spawn((Legend, caption("", 14.), Node { margin: UiRect::all(px(4)), ..default() }));
        for (figure, color) in
            [Color::srgb_u8(42, 127, 184), Color::srgb_u8(255, 209, 102)].into_iter().enumerate()
        {
            for sample in 0..SAMPLES {
                let node = Node {
                    right: px(3. * sample as f32),
                    bottom: px(0),
                    width: px(3),
                    ..placed.clone()
                };
                plot.spawn((Mark { sample, figure }, node, BackgroundColor(color)));
            }
        }
    });
}

fn update(
    store: Res<DiagnosticsStore>,
    mut marks: Query<(&Mark, &mut Node)>,
    mut legend: Single<&mut Text, With<Legend>>,
    mut history: Local<VecDeque<[f32; 2]>>,
) {
    let paths = [RockfieldDiagnosticsPlugin::IN_VIEW, RockfieldDiagnosticsPlugin::TARGET];
    let now =
        paths.map(|path| store.get(&path).and_then(|figure| figure.value()).unwrap_or(0.) as f32);
    history.push_front(now);
    history.truncate(SAMPLES);
    legend.0 = format!("{:.0} rocks in view, target {:.0}", now[0], now[1]);

    let highest = history.iter().flatten().copied().fold(1., f32::max);
    for (mark, mut node) in &mut marks {
        let Some(sample) = history.get(mark.sample) else { continue };
        let top = HEIGHT * sample[mark.figure] / highest;
        (node.bottom, node.height) =
            if mark.figure == 0 { (px(0), px(top)) } else { (px(top), px(2)) };
    }
}
