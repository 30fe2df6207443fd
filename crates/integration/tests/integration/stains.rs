//! Paint on a wall.

use rubble_integration::stains::{self, MOST, PAINT, RADIUS, Stain};

use super::*;

#[test]
fn the_newest_marks_lie_flat_on_the_wall() {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 32.);
    for y in -9..9 {
        tiles.set(IVec2::new(1, y), TerrainTile::Solid);
    }
    let mut app = app_with((GoblynBlastPlugin::default(), stains::plugin));
    app.insert_resource(tiles);
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    let jet = Blast::default().with_launch(Launch::Cone { direction: Vec3::X, angle: 30. });
    let paint = Blastable::new(600).with_kind(PAINT).with_chunk_radius(RADIUS);
    app.trigger(ThrowChunks::new(Vec3::ZERO, paint, jet)).frames(20);

    let marks = app.find::<With<Stain>>();
    assert_eq!(marks.len(), MOST);
    for mark in marks {
        let pose = app.get::<Transform>(mark);
        assert!((pose.translation.x - 32.).abs() < 0.01 && pose.up().x < -0.99);
    }
}
