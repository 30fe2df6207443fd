//! A setting that can have no effect says so, once.

use super::*;

#[test]
fn each_idle_setting_gets_one_warning() {
    let (side, plain, walls) =
        (space(BlastSpace::SideView), Blastable::new(4), blast().with_stops_at_walls(true));
    let mut counted_grid = Blastable::from_grid(default());
    counted_grid.chunks = 9;
    let cases = [
        (default(), false, plain.clone(), Some(5.), blast(), "only side view"),
        (side.clone(), true, plain.clone(), Some(5.), blast(), "`VictimFloor`"),
        (side.clone().with_floor(5.), true, plain.clone(), None, blast(), "BlastSettings' `floor`"),
        (
            space(BlastSpace::TopDown).with_floor(5.),
            false,
            plain.clone(),
            None,
            blast(),
            "only side view",
        ),
        (
            space(BlastSpace::YUp).with_depth(1.0..=2.0),
            false,
            plain.clone(),
            None,
            blast(),
            "`depth`",
        ),
        (side.clone(), false, plain.clone(), None, walls, "`stops_at_walls`"),
        (
            side.clone(),
            false,
            plain.clone(),
            None,
            blast().with_launch(Launch::Radial),
            "`angle_scale`",
        ),
        (
            side.clone(),
            false,
            plain.with_face_velocity(true).with_spin(1.0..=2.0),
            None,
            blast(),
            "`spin`",
        ),
        (side, false, counted_grid, None, blast(), "`chunks`"),
    ];
    for (settings, has_terrain, victim, floor, blast, warning) in cases {
        let mut app = app_in(settings);
        has_terrain.then(|| app.init_resource::<TileTerrain>());
        for _ in 0..2 {
            let victim = app.spawn(victim.clone());
            floor.map(|floor| app.insert(victim, VictimFloor(floor)));
            app.trigger(blast.clone()).update();
        }
        assert_logged_once(warning);
    }
}
