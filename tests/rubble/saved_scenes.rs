//! `RubbleSave` and the nodes of scenes from files.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    ecs::entity_disabling::Disabled,
    world_serialization::WorldInstanceReady,
};

use super::{
    saved_games::{load, saved},
    *,
};

/// Loads any `.py` file, which it does not read, as a chest.
#[derive(TypePath)]
struct ChestLoader;

impl AssetLoader for ChestLoader {
    type Asset = WorldAsset;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<WorldAsset> {
        let node = |name: &'static str, x| {
            (
                Name::new(name),
                Transform::from_xyz(x, 0., 0.),
                Sprite::from_color(Color::WHITE, Vec2::splat(20.)),
            )
        };
        let mut world = World::new();
        let lid = (node("lid", 100.), children![node("hinge", 5.)]);
        world.spawn((node("chest", 0.), children![lid, node("foot", -100.), node("foot", -200.)]));
        Ok(WorldAsset::new(world))
    }

    fn extensions(&self) -> &[&str] {
        &["py"]
    }
}

/// Its chests' lids and feet are victims.
pub fn game() -> App {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both())).register_asset_loader(ChestLoader);
    app.register_type::<(Name, Sprite, Visibility, InheritedVisibility, ViewVisibility, GlobalTransform)>();
    app.register_type::<(bevy::sprite::Anchor, bevy::camera::visibility::VisibilityClass, TransformTreeChanged)>();
    app.add_observer(
        |ready: On<WorldInstanceReady>,
         mut commands: Commands,
         children: Query<&Children, Allow<Disabled>>,
         names: Query<&Name>| {
            for node in children.iter_descendants(ready.entity) {
                if names.get(node).is_ok_and(|name| ["lid", "foot"].contains(&name.as_str())) {
                    commands.entity(node).insert(Blastable::cut(3));
                }
            }
        },
    );
    app.start();
    logged();
    app
}

pub fn chest(app: &mut App) -> Entity {
    let scene = app.world().resource::<AssetServer>().load("source/build.py");
    let root = app.spawn(WorldAssetRoot(scene));
    wait_for(app, "chest");
    root
}

pub fn named(app: &mut App, name: &str) -> Vec<Entity> {
    app.find::<With<Name>>()
        .into_iter()
        .filter(|&it| app.get::<Name>(it).as_str() == name)
        .collect()
}

/// Runs frames until a node of this `name` has its sprite.
pub fn wait_for(app: &mut App, name: &str) {
    let has_come =
        |app: &mut App| named(app, name).iter().any(|&it| app.world().get::<Sprite>(it).is_some());
    for _ in 0..10_000 {
        if has_come(app.frames(1)) {
            app.frames(2);
            return;
        }
    }
    panic!("no {name}");
}

pub fn census(app: &mut App) -> [usize; 5] {
    let [chests, lids, hinges, feet] =
        ["chest", "lid", "hinge", "foot"].map(|name| named(app, name).len());
    [chests, lids, hinges, feet, app.count::<With<Blastable>>()]
}

#[test]
fn nodes_are_victims_and_those_that_were_shattered_stay_gone() {
    let mut same = game();
    chest(&mut same);
    let whole = saved(&mut same);
    same.trigger(Blast::new(Vec3::X * 100., 20.))
        .trigger(Blast::new(Vec3::X * -100., 20.))
        .frames(1);
    let foot = named(&mut same, "foot")[0];
    same.edit::<Blastable>(foot).kind = 7;
    let broken = saved(&mut same);
    let body = named(&mut same, "chest");

    let mut started = game();
    chest(&mut started);
    for (number, mut app) in [same, started, game()].into_iter().enumerate() {
        for _ in 0..2 {
            // A save before the scene has spawned loses nothing either.
            let at_once = saved(load(&mut app, &broken));
            wait_for(load(&mut app, &at_once), "chest");
            assert_eq!(census(&mut app), [1, 0, 0, 1, 1], "{number}");
            let [(at, foot)] = &app.placed::<Blastable>()[..] else { unreachable!() };
            assert_eq!((at.x, foot.kind, app.count::<With<Chunk>>()), (-200., 7, 6), "{number}");

            wait_for(load(&mut app, &whole), "hinge");
            assert_eq!(census(&mut app), [1, 1, 1, 2, 3], "{number}");
        }
        assert!(number > 0 || named(&mut app, "chest") == body, "the scene is not spawned again");
    }
    assert_quiet();
}

#[test]
fn a_node_is_a_parent_and_is_cut_from() {
    let mut same = game();
    let root = chest(&mut same);
    let hinge = named(&mut same, "hinge")[0];
    same.spawn((Name::new("sword"), Transform::default(), ChildOf(hinge)));
    same.insert(root, (Blastable::cut(2), CutFrom(hinge)));
    let text = saved(&mut same);
    let mut dead = game();
    wait_for(load(&mut dead, &text), "chest");
    dead.trigger(Blast::new(Vec3::ZERO, 999.)).frames(1);

    for mut app in [same, dead, game()] {
        wait_for(load(&mut app, &text), "hinge");
        let [&[hinge], &[sword]] = [&named(&mut app, "hinge")[..], &named(&mut app, "sword")[..]]
        else {
            panic!("one of each");
        };
        let root = app.find::<With<CutFrom>>()[0];
        assert_eq!([app.get::<ChildOf>(sword).parent(), app.get::<CutFrom>(root).0], [hinge; 2]);
    }
    assert_quiet();
}

#[test]
fn a_disabled_victim_gets_its_scene_once() {
    let mut app = game();
    let root = chest(&mut app);
    let text = saved(app.insert(root, (Blastable::cut(2), Disabled)));
    let mut new = game();
    wait_for(load(&mut new, &text), "chest");
    let root = new.find::<With<Disabled>>()[0];
    new.world_mut().entity_mut(root).remove::<Disabled>();
    assert_eq!(census(new.frames(3)), [1, 1, 1, 2, 4]);
}

#[test]
fn a_blast_or_a_shatter_after_a_load_waits_for_the_scene() {
    let mut app = game();
    let root = chest(&mut app);
    let text = saved(app.insert(root, Blastable::cut(2)));
    for by_blast in [true, false] {
        let mut new = game();
        let root = load(&mut new, &text).find::<With<WorldAssetRoot>>()[0];
        match by_blast {
            true => new.trigger(Blast::new(Vec3::Y * 12., 5.)),
            false => new.trigger(Shatter::new(root, default())),
        };
        assert!((0..10_000).any(|_| !new.frames(1).exists(root)));
        assert_eq!([new.count::<With<Chunk>>(), new.count::<With<ChunkShape>>()], [11; 2]);
    }
    assert_quiet();
}

#[test]
fn a_slice_after_a_load_waits_too_follows_the_origin_and_is_dropped_by_a_clear() {
    let mut app = game();
    let root = chest(&mut app);
    let text = saved(app.insert(root, Blastable::cut(9)));
    let offset = Vec3::Y * 500.;
    for is_cleared in [false, true] {
        let mut new = game();
        let root = load(&mut new, &text).find::<With<WorldAssetRoot>>()[0];
        new.trigger(Slice::new(root, Vec3::ZERO, Vec3::Y));
        new.edit::<Transform>(root).translation += offset;
        new.trigger(ShiftOrigin::new(offset));
        if is_cleared {
            wait_for(new.trigger(ClearChunks), "chest");
            assert_eq!(new.frames(5).count::<With<Chunk>>(), 0);
            continue;
        }
        assert!((0..10_000).any(|_| !new.frames(1).exists(root)));
        // Two halves, and three pieces of each of the three nodes that are victims.
        assert_eq!([new.count::<With<Chunk>>(), new.count::<With<ChunkShape>>()], [11; 2]);
    }
    assert_quiet();
}

#[test]
fn a_game_may_load_as_its_level_becomes_ready() {
    let mut app = game();
    chest(&mut app);
    let text = saved(app.trigger(Blast::new(Vec3::X * 100., 20.)).frames(1));
    // Observers run in an order that follows from their ids.
    for others in 0..8 {
        let mut new = game();
        new.world_mut().spawn_batch(vec![(); others]);
        let text = text.clone();
        new.add_observer(move |_: On<WorldInstanceReady>, mut commands: Commands| {
            let text = text.clone();
            commands
                .queue(move |world: &mut World| RubbleSave::default().load(world, &text).unwrap());
        });
        chest(&mut new);
        assert_eq!(census(&mut new), [1, 0, 0, 2, 2]);
    }
}
