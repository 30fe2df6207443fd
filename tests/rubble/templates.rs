//! The plugins' components in `bsn!`.

use super::*;

#[test]
fn looks_presets_and_cut_from_can_be_spawned_as_scenes() {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both(), BlastPresetPlugin)).start();
    let path = "presets/rockdodger/rock.blastable.ron";
    let handle = app.world().resource::<AssetServer>().load::<Blastable>(path);
    let mut spawn = |scene: Box<dyn Scene>| app.world_mut().spawn_scene(scene).unwrap().id();

    let field = spawn(Box::new(bsn! { Rockfield::new(4) Look::glow() }));
    let tinted = spawn(Box::new(bsn! { template_value(Look::glow().with_tint(Color::BLACK)) }));
    let by_path = spawn(Box::new(bsn! { Preset::<Blastable>::new(path) }));
    let by_value = spawn(Box::new(bsn! { template_value(Preset::new(handle.clone())) }));
    let victim = spawn(Box::new(bsn! { Blastable::cut(4) CutFrom(#Body) Children [#Body Sprite] }));
    #[cfg(feature = "pbr")]
    {
        let unseen = spawn(Box::new(bsn! { Look3d::none() }));
        assert_eq!(app.get::<Look3d>(unseen), Look3d::none());
    }

    assert_eq!(app.get::<Look>(field), Look::glow());
    assert_eq!(app.get::<Look>(tinted), Look::glow().with_tint(Color::BLACK));
    for entity in [by_path, by_value] {
        assert_eq!(app.get::<Preset<Blastable>>(entity).handle(), &handle);
    }
    assert_eq!(app.get::<CutFrom>(victim).0, app.world().get::<Children>(victim).unwrap()[0]);
}
