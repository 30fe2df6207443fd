//! The loading, title, pause and game-over screens, and the score, lives and controls.

use bevy::prelude::*;

use crate::{
    Controls, Phase, Round, caption,
    round::{Best, LIVES, Setup},
};

const GOLD: Color = Color::srgb_u8(255, 209, 102);
/// Seconds for which a round shows its rules.
const READING_TIME: f32 = 8.;
const SHADE: Color = Color::srgba_u8(20, 14, 38, 215);

#[derive(Component)]
struct ScoreText;

/// Shown while the player has more lives than this.
#[derive(Component)]
struct Heart(u32);

#[derive(Component)]
struct Hud;

#[derive(Component)]
struct Rules;

#[derive(Component)]
struct LoadingText;

pub(crate) fn plugin(
    game: &'static str,
    controls: &'static str,
    rules: &'static str,
) -> impl Plugin {
    move |app: &mut App| {
        let title = move |mut commands: Commands, server: Res<AssetServer>| {
            let logo = (
                ImageNode::new(server.load(format!("art/{game}.png"))),
                Node { margin: UiRect::bottom(vmin(22)), max_width: percent(92), ..default() },
            );
            commands.spawn((
                screen(Phase::Title, JustifyContent::Center),
                children![
                    logo,
                    (
                        panel(),
                        children![
                            caption(Controls::say("Press Enter to play", "Tap to play"), 30.),
                            rules_text(rules)
                        ]
                    )
                ],
            ));
        };
        let hud = move |commands: Commands, server: Res<AssetServer>| {
            spawn_hud(commands, &server, controls, rules)
        };
        let loading = |mut commands: Commands| {
            commands.spawn((
                screen(Phase::Loading, JustifyContent::Center),
                children![card((LoadingText, caption("", 24.)))],
            ));
        };
        app.add_systems(Startup, (hud, loading))
            .add_systems(OnEnter(Phase::Title), title)
            .add_systems(OnEnter(Phase::Paused), paused)
            .add_systems(OnEnter(Phase::Over), game_over)
            .add_systems(Update, (update_hud, show_loading));
    }
}

fn screen(phase: Phase, justify_content: JustifyContent) -> impl Bundle {
    let node = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content,
        padding: UiRect::all(px(12)),
        ..default()
    };
    (node, DespawnOnExit(phase))
}

fn panel() -> impl Bundle {
    let node = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        padding: UiRect::axes(px(22), px(10)),
        row_gap: px(2),
        border_radius: BorderRadius::all(px(18)),
        ..default()
    };
    (node, BackgroundColor(SHADE))
}

fn card(content: impl Bundle) -> impl Bundle {
    (panel(), children![content])
}

/// A game with a file missing would be no game, so it waits.
fn show_loading(
    setup: Res<Setup>,
    server: Res<AssetServer>,
    mut text: Single<&mut Text, With<LoadingText>>,
) {
    let state = |file| server.recursive_dependency_load_state(file);
    let failed = setup.files.iter().find(|(_, file)| state(file).is_failed());
    let waiting = setup.files.iter().find(|(_, file)| !state(file).is_loaded());
    let message = match (failed, waiting) {
        (Some((path, _)), _) => format!("Could not load {path}"),
        (None, Some((path, _))) => format!("Loading {path}"),
        (None, None) => return,
    };
    if text.set_if_neq(Text(message)) {
        info!("{}", text.0);
    }
}

/// A strip at the top, which leaves the action in sight. A narrow window has the score and the lives there.
fn banner(phase: Phase, window: &Window, title: String, hint: &'static str) -> impl Bundle {
    let gap =
        Node { height: px(if window.width() < window.height() { 70 } else { 0 }), ..default() };
    let lines = children![(caption(title, 28.), TextColor(GOLD)), caption(hint, 20.)];
    (screen(phase, JustifyContent::Start), children![gap, (panel(), lines)])
}

fn paused(mut commands: Commands, window: Single<&Window>) {
    let hint = Controls::say("Esc resume   Enter restart", "Tap to resume");
    commands.spawn(banner(Phase::Paused, &window, "PAUSED".into(), hint));
}

fn game_over(mut commands: Commands, window: Single<&Window>, best: Res<Best>) {
    let hint = Controls::say("Enter play again   Esc title", "Tap to play again");
    commands.spawn(banner(Phase::Over, &window, format!("GAME OVER   Best {}", best.0), hint));
}

fn spawn_hud(mut commands: Commands, server: &AssetServer, controls: &str, rules: &str) {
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
    let middle = Node { justify_content: JustifyContent::Center, ..strip };
    commands.spawn((
        Rules,
        Node { top: px(84), padding: UiRect::horizontal(px(140)), ..middle.clone() },
        children![card(rules_text(rules))],
    ));
    if Controls::get() == Controls::Keys {
        commands.spawn((
            Node { bottom: px(10), ..middle },
            children![card(caption(format!("{controls}   Esc pause"), 16.))],
        ));
    }
}

fn rules_text(rules: &str) -> impl Bundle + use<> {
    (caption(rules.to_owned(), 18.), TextLayout::justify(Justify::Center))
}

fn update_hud(
    round: Res<Round>,
    phase: Res<State<Phase>>,
    mut hud: Single<&mut Visibility, With<Hud>>,
    mut rules: Single<&mut Visibility, (With<Rules>, Without<Hud>)>,
    mut score: Single<&mut Text, With<ScoreText>>,
    mut hearts: Query<(&Heart, &mut ImageNode)>,
) {
    **hud = if matches!(phase.get(), Phase::Loading | Phase::Title) {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    };
    let explains = *phase == Phase::Playing && round.seconds < READING_TIME;
    rules.set_if_neq(if explains { Visibility::Inherited } else { Visibility::Hidden });
    score.set_if_neq(Text::new(round.score.floor().to_string()));
    for (heart, mut image) in &mut hearts {
        image.color =
            if round.lives > heart.0 { Color::WHITE } else { Color::WHITE.with_alpha(0.04) };
    }
}
