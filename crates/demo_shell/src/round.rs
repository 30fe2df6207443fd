//! From the title screen to game over, and round again.

use bevy::{asset::LoadedUntypedAsset, input::InputSystems, prelude::*, window::WindowFocused};
use bevy_goblyn_blast::prelude::*;
use bevy_rand::prelude::WyRand;
use rand::{Rng, SeedableRng};

use crate::{FILES, Page};

pub(crate) const LIVES: u32 = 3;
/// Seconds for which the player is safe after losing a life.
const MERCY: f32 = 2.;
/// Seconds for which the last score stays up, whatever a thumb is still doing.
const SCORE_STAYS: f32 = 1.;

/// Which screen is up.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// A seed replays a round only if the presets are there from its first step.
    #[default]
    Loading,
    /// The game plays itself.
    Title,
    /// The player plays.
    Playing,
    /// Time stands still.
    Paused,
    /// The world carries on without the player.
    Over,
}

/// The game's own systems, in `Update`. They stop while it loads or is paused.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gameplay;

/// Time for the game to spawn its world. The last round's is gone.
#[derive(Event)]
pub struct NewRound;

/// Despawns its entity when the next round starts.
#[derive(Component, Default)]
pub struct InRound;

/// The round in play.
#[derive(Resource, Default)]
pub struct Round {
    /// The points so far.
    pub score: f32,
    /// How long it has run.
    pub seconds: f32,
    /// For the game's own random numbers.
    pub rng: WyRand,
    pub(crate) lives: u32,
    safe_until: f32,
}

impl Round {
    /// Takes a life, unless the player has only just lost one. Returns whether it did.
    pub fn hurt(&mut self) -> bool {
        let hurt = self.seconds >= self.safe_until && self.lives > 0;
        if hurt {
            self.lives -= 1;
            self.safe_until = self.seconds + MERCY;
        }
        hurt
    }

    /// Whether the last life is gone.
    pub fn is_lost(&self) -> bool {
        self.lives == 0
    }

    /// The player's opacity, which blinks while they are safe.
    pub fn blink(&self) -> f32 {
        if self.seconds < self.safe_until && (self.seconds * 6.).fract() < 0.5 { 0.35 } else { 1. }
    }
}

/// The highest score that the player has had, even in a round that was cut short.
#[derive(Resource)]
pub(crate) struct Best(pub u32);

#[derive(Resource)]
pub(crate) struct Setup {
    seed: Option<u64>,
    game: &'static str,
    pub files: Vec<(&'static str, Handle<LoadedUntypedAsset>)>,
}

pub(crate) fn plugin(seed: Option<u64>, game: &'static str) -> impl Plugin {
    move |app: &mut App| {
        let load = move |mut commands: Commands, server: Res<AssetServer>| {
            let own = FILES.iter().filter(|path| path.starts_with("art/") || path.contains(game));
            let files = own.map(|&path| (path, server.load_builder().load_untyped(path))).collect();
            commands.insert_resource(Setup { seed, game, files });
        };
        let running = not(in_state(Phase::Loading)).and_then(not(in_state(Phase::Paused)));
        app.init_state::<Phase>()
            .init_resource::<Round>()
            .insert_resource(Best(Page::get().map_or(0, |page| (page.read_best)(game))))
            .configure_sets(Update, Gameplay.run_if(running))
            .add_systems(Startup, load)
            // Before states change, so that no frame of a round is played under the last one's rules.
            .add_systems(PreUpdate, advance.after(InputSystems))
            .add_systems(OnEnter(Phase::Paused), |mut time: ResMut<Time<Virtual>>| time.pause())
            .add_systems(OnExit(Phase::Paused), |mut time: ResMut<Time<Virtual>>| time.unpause());
    }
}

fn advance(
    mut commands: Commands,
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (time, server, setup): (Res<Time>, Res<AssetServer>, Res<Setup>),
    phase: Res<State<Phase>>,
    mut next: ResMut<NextState<Phase>>,
    (mut round, mut best): (ResMut<Round>, ResMut<Best>),
    mut focus: MessageReader<WindowFocused>,
) {
    round.seconds += time.delta_secs();
    if *phase == Phase::Playing && round.score as u32 > best.0 {
        best.0 = round.score as u32;
        if let Some(page) = Page::get() {
            (page.keep_best)(setup.game, best.0);
        }
    }
    let is_loaded = || setup.files.iter().all(|(_, file)| server.is_loaded_with_dependencies(file));
    let looks_away = focus.read().last().is_some_and(|last| !last.focused);
    let start = keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter]);
    let pause = keys.any_just_pressed([KeyCode::Escape, KeyCode::KeyP]);
    let click = mouse.just_pressed(MouseButton::Left);
    let (to, restart) = match phase.get() {
        Phase::Loading if is_loaded() => (Phase::Title, true),
        Phase::Title | Phase::Paused | Phase::Over if start => (Phase::Playing, true),
        Phase::Title if click => (Phase::Playing, true),
        Phase::Over if click && round.seconds > round.safe_until - MERCY + SCORE_STAYS => {
            (Phase::Playing, true)
        }
        Phase::Title if round.is_lost() && round.seconds > round.safe_until => (Phase::Title, true),
        Phase::Playing if round.is_lost() => (Phase::Over, false),
        Phase::Playing if pause || looks_away || keys.just_pressed(KeyCode::Tab) => {
            (Phase::Paused, false)
        }
        Phase::Paused if pause || click => (Phase::Playing, false),
        Phase::Over if pause => (Phase::Title, true),
        _ => return,
    };
    info!(
        "{to:?}, with {:.0} points, and a best of {}",
        if restart { 0. } else { round.score.floor() },
        best.0
    );
    next.set(to);
    if restart {
        commands.run_system_cached(start_round);
    }
}

fn start_round(mut commands: Commands, setup: Res<Setup>, old: Query<Entity, With<InRound>>) {
    for entity in old.iter() {
        commands.entity(entity).despawn();
    }
    let mut rng = setup.seed.map_or_else(WyRand::default, WyRand::seed_from_u64);
    commands.insert_resource(RubbleRng::new(rng.next_u64()));
    commands.insert_resource(Round { rng, lives: LIVES, ..default() });
    commands.trigger(ClearChunks);
    commands.trigger(NewRound);
}
