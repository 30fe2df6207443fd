//! The title, pause and game-over screens, and the score, lives and controls.

use bevy::prelude::*;

use crate::{Phase, Round, caption, round::LIVES};

const GOLD: Color = Color::srgb_u8(255, 209, 102);
const SHADE: Color = Color::srgba_u8(20, 14, 38, 215);

#[derive(Component)]
struct ScoreText;

/// Shown while the player has more lives than this.
#[derive(Component)]
struct Heart(u32);

#[derive(Component)]
struct Hud;

pub(crate) fn plugin(game: &'static str, controls: &'static str) -> impl Plugin {
    move |app: &mut App| {
        let title = move |mut commands: Commands, server: Res<AssetServer>| {
            let logo = (
                ImageNode::new(server.load(format!("art/{game}.png"))),
                Node { margin: UiRect::bottom(vh(40)), ..default() },
            );
            commands.spawn((
                screen(Phase::Title),
                children![logo, card(caption("Press Enter or tap to play", 30.))],
            ));
        };
        let hud = move |commands: Commands, server: Res<AssetServer>| {
            spawn_hud(commands, &server, controls)
        };
        app.add_systems(Startup, hud)
            .add_systems(OnEnter(Phase::Title), title)
            .add_systems(OnEnter(Phase::Paused), paused)
            .add_systems(OnEnter(Phase::Over), game_over)
            .add_systems(Update, update_hud);
    }
}

fn screen(phase: Phase) -> impl Bundle {
    let node = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    };
    (node, DespawnOnExit(phase))
}

fn panel() -> impl Bundle {
    let node = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        padding: UiRect::axes(px(22), px(10)),
        row_gap: px(12),
        border_radius: BorderRadius::all(px(18)),
        ..default()
    };
    (node, BackgroundColor(SHADE))
}

fn card(content: impl Bundle) -> impl Bundle {
    (panel(), children![content])
}

fn paused(mut commands: Commands) {
    let lines = children![
        (caption("PAUSED", 64.), TextColor(GOLD)),
        caption("Esc or tap resume   Enter restart", 22.)
    ];
    commands.spawn((screen(Phase::Paused), children![(panel(), lines)]));
}

fn game_over(mut commands: Commands, round: Res<Round>, mut best: Local<f32>) {
    let score = round.score.floor();
    *best = best.max(score);
    let lines = children![
        (caption("GAME OVER", 64.), TextColor(GOLD)),
        caption(format!("Score {score}   Best {}", *best), 32.),
        caption("Enter or tap play again   Esc title", 22.),
    ];
    commands.spawn((screen(Phase::Over), children![(panel(), lines)]));
}

fn spawn_hud(mut commands: Commands, server: &AssetServer, controls: &str) {
    let strip = Node { position_type: PositionType::Absolute, width: percent(100), ..default() };
    let top = Node {
        padding: UiRect::axes(px(20), px(12)),
        align_items: AlignItems::Center,
        ..strip.clone()
    };
    let picture = ImageNode::new(server.load("art/heart.png"));
    let hearts = (0..LIVES)
        .map(move |life| (Heart(life), picture.clone(), Node { width: px(42), ..default() }));
    let score_and_lives = children![
        card((ScoreText, caption("", 34.), TextColor(GOLD))),
        Node { flex_grow: 1., ..default() },
        card((Node::default(), Children::spawn(SpawnIter(hearts)))),
    ];
    commands.spawn((Hud, top, score_and_lives));
    let bottom = Node { bottom: px(10), justify_content: JustifyContent::Center, ..strip };
    commands.spawn((bottom, children![card(caption(format!("{controls}   Esc pause"), 16.))]));
}

fn update_hud(
    round: Res<Round>,
    phase: Res<State<Phase>>,
    mut hud: Single<&mut Visibility, With<Hud>>,
    mut score: Single<&mut Text, With<ScoreText>>,
    mut hearts: Query<(&Heart, &mut ImageNode)>,
) {
    **hud = if matches!(phase.get(), Phase::Loading | Phase::Title) {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    };
    score.set_if_neq(Text::new(round.score.floor().to_string()));
    for (heart, mut image) in &mut hearts {
        image.color =
            if round.lives > heart.0 { Color::WHITE } else { Color::WHITE.with_alpha(0.04) };
    }
}
