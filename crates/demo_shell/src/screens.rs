//! The loading and title screens, and the strip with the score, the lives and a notice.

use bevy::prelude::*;

use crate::{
    Page, Phase, Round, caption,
    round::{Best, LIVES, Setup},
};

const GOLD: Color = Color::srgb_u8(255, 209, 102);
const SHADE: Color = Color::srgba_u8(20, 14, 38, 215);
/// Seconds for which a round shows its rules.
const READING_TIME: f32 = 8.;

/// What a game tells its player.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Words {
    pub game: &'static str,
    pub controls: &'static str,
    pub rules: &'static str,
}

/// A text that changes.
#[derive(Component, Clone, Copy)]
enum Line {
    Score,
    Headline,
    /// What to press, or else the rules.
    Hint,
}

/// Shown while the player has more lives than this.
#[derive(Component)]
struct Heart(u32);

#[derive(Component)]
struct Hud;

/// Holds the headline and the hint, at the top, which leaves the action in sight.
#[derive(Component)]
struct Notice;

#[derive(Component)]
struct LoadingText;

pub(crate) fn plugin(words: Words) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(words)
            .add_systems(Startup, (spawn_hud, spawn_loading))
            .add_systems(OnEnter(Phase::Title), spawn_title)
            .add_systems(Update, (write_lines, update_hud, place_notice, show_loading));
    }
}

fn screen(phase: Phase) -> impl Bundle {
    let node = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        padding: UiRect::all(px(12)),
        ..default()
    };
    (node, DespawnOnExit(phase))
}

fn panel() -> impl Bundle {
    let node = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        padding: UiRect::axes(px(14), px(4)),
        border_radius: BorderRadius::all(px(14)),
        ..default()
    };
    (node, BackgroundColor(SHADE))
}

fn card(content: impl Bundle) -> impl Bundle {
    (panel(), children![content])
}

fn centred(text: &str, size: f32) -> impl Bundle + use<> {
    (caption(text.to_owned(), size), TextLayout::justify(Justify::Center))
}

fn spawn_loading(mut commands: Commands) {
    commands.spawn((screen(Phase::Loading), children![card((LoadingText, caption("", 24.)))]));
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

fn spawn_title(mut commands: Commands, server: Res<AssetServer>, words: Res<Words>) {
    let logo = (
        ImageNode::new(server.load(format!("art/{}.png", words.game))),
        Node { margin: UiRect::bottom(vmin(22)), max_width: percent(92), ..default() },
    );
    let lines = children![(Line::Hint, centred("", 30.)), centred(words.rules, 18.)];
    commands.spawn((screen(Phase::Title), children![logo, (panel(), lines)]));
}

fn spawn_hud(mut commands: Commands, server: Res<AssetServer>, words: Res<Words>) {
    let strip = Node { position_type: PositionType::Absolute, width: percent(100), ..default() };
    let top = Node {
        display: Display::Grid,
        grid_template_columns: vec![GridTrack::auto(), GridTrack::flex(1.), GridTrack::auto()],
        align_items: AlignItems::Start,
        justify_items: JustifyItems::Center,
        padding: UiRect::all(px(8)),
        row_gap: px(6),
        column_gap: px(8),
        ..strip.clone()
    };
    let picture = ImageNode::new(server.load("art/heart.png"));
    let heart = move |life| (Heart(life), picture.clone(), Node { width: px(40), ..default() });
    let hearts = (Node::default(), Children::spawn(SpawnIter((0..LIVES).map(heart))));
    let lines = children![
        (Line::Headline, centred("", 28.), TextColor(GOLD)),
        (Line::Hint, centred("", 18.)),
    ];
    let cards = children![
        card((Line::Score, caption("", 34.), TextColor(GOLD))),
        (Notice, panel(), lines),
        (
            Node {
                grid_column: GridPlacement::start(3),
                grid_row: GridPlacement::start(1),
                ..default()
            },
            children![card(hearts)]
        ),
    ];
    commands.spawn((Hud, top, cards));

    if Page::get().is_none() {
        commands.spawn((
            Node { bottom: px(10), justify_content: JustifyContent::Center, ..strip },
            children![card(caption(format!("{}   Esc pause", words.controls), 16.))],
        ));
    }
}

/// Keys reach only a window that has the focus, so any other asks for a click.
fn hint(phase: Phase, window: &Window, words: &Words) -> String {
    let (keys, action) = match phase {
        Phase::Title => ("Press Enter to play", "play"),
        Phase::Paused => ("Esc resume   Enter restart", "resume"),
        Phase::Over => ("Enter play again   Esc title", "play again"),
        Phase::Loading | Phase::Playing => return words.rules.into(),
    };
    if Page::get().is_some_and(|page| page.is_touch_screen) {
        format!("Tap to {action}")
    } else if window.focused {
        keys.into()
    } else {
        format!("Click to {action}")
    }
}

fn write_lines(
    round: Res<Round>,
    best: Res<Best>,
    phase: Res<State<Phase>>,
    words: Res<Words>,
    window: Single<&Window>,
    lines: Query<(&Line, &mut Text, &mut Node)>,
) {
    for (line, mut text, node) in lines {
        let wanted = match (line, phase.get()) {
            (Line::Score, _) => round.score.floor().to_string(),
            (Line::Headline, Phase::Paused) => format!("PAUSED   Best {}", best.0),
            (Line::Headline, Phase::Over) => format!("GAME OVER   Best {}", best.0),
            (Line::Headline, _) => String::new(),
            (Line::Hint, &phase) => hint(phase, &window, &words),
        };
        let display = if wanted.is_empty() { Display::None } else { Display::Flex };
        node.map_unchanged(|node| &mut node.display).set_if_neq(display);
        text.set_if_neq(Text(wanted));
    }
}

fn update_hud(
    round: Res<Round>,
    phase: Res<State<Phase>>,
    mut hud: Single<&mut Visibility, With<Hud>>,
    hearts: Query<(&Heart, &mut ImageNode)>,
) {
    let is_shown = !matches!(phase.get(), Phase::Loading | Phase::Title);
    hud.set_if_neq(if is_shown { Visibility::Inherited } else { Visibility::Hidden });
    for (heart, mut image) in hearts {
        image.color = Color::WHITE.with_alpha(if round.lives > heart.0 { 1. } else { 0.04 });
    }
}

/// The notice goes between the score and the lives, or below them if the window is narrow.
fn place_notice(
    round: Res<Round>,
    phase: Res<State<Phase>>,
    window: Single<&Window>,
    mut notice: Single<&mut Node, With<Notice>>,
) {
    let is_read = *phase == Phase::Playing && round.seconds > READING_TIME;
    let mut node = notice.clone();
    node.display = if is_read { Display::None } else { Display::Flex };
    if window.width() < window.height() {
        node.grid_row = GridPlacement::start(2);
        node.grid_column = GridPlacement::start_span(1, 3);
    } else {
        node.grid_row = GridPlacement::start(1);
        node.grid_column = GridPlacement::start(2);
    }
    // Any write to a `Node` has Bevy lay it out again.
    notice.set_if_neq(node);
}
