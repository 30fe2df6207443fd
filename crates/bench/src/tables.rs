//! What is compared with what.

/// A case, a peer that does the same work, and the most times as long as the peer that the case may take.
pub struct Case(pub &'static str, pub &'static str, pub f64);

pub struct Table {
    pub name: &'static str,
    pub cases: &'static [Case],
}

pub const TABLES: &[Table] = &[
    Table { name: "frames", cases: FRAMES },
    Table { name: "particles", cases: PARTICLES },
    Table { name: "births", cases: BIRTHS },
    Table { name: "cuts", cases: CUTS },
    Table { name: "saves", cases: SAVES },
    Table { name: "cliffs", cases: CLIFFS },
];

/// `frames.rs` builds each scene from the words in its name.
const FRAMES: &[Case] = &[
    Case("rocks", "bevy_enoki", 4.),
    Case("chunks", "bevy_enoki", 4.),
    Case("direct rocks", "bevy_enoki", 2.5),
    Case("direct chunks", "bevy_enoki", 2.5),
    Case("resting chunks", "bevy_enoki", 1.),
    Case("direct effect", "bevy_enoki's effect", 2.5),
    Case("direct 3D effect", "bevy_enoki's effect", 2.5),
    Case("direct effect of 1,000 emitters", "bevy_enoki's effect", 2.5),
    Case("direct explosions", "bevy_enoki's explosions", 2.5),
    Case("direct sorted landing effect", "sprite sorted landing effect", 0.5),
    Case("20,000 chunks in a horde", "20,000 sprite chunks in a horde", 1.),
    Case("100 chipped 3D walls", "100 whole 3D walls", 2.),
    Case("20,000 3D rocks", "20,000 3D meshes by hand", 1.5),
];

/// A field is timed as a whole frame, and a small effect too.
const PARTICLES: &[Case] = &[
    Case("particle effect of 1,000 emitters", "bevy_enoki's effect of 1,000 emitters", 0.5),
    Case("particle effect of one emitter", "bevy_enoki's effect", 0.5),
    Case("1M particle effect of one emitter", "1M bevy_enoki's effect", 0.25),
    Case("particle explosions", "bevy_enoki's explosions", 0.5),
    Case("particle effect in 30 looks", "direct effect in 30 looks", 0.5),
    Case("particle effect for two cameras", "bevy_enoki's effect for two cameras", 0.5),
    Case("particle 3D effect of 1,000 emitters", "bevy_enoki's effect of 1,000 emitters", 0.5),
    Case("particle landing effect among tiles", "direct landing effect among tiles", 0.5),
    Case("200 particle effect of one emitter", "200 bevy_enoki's effect", 1.25),
    Case("1M stars", "1,000 stars", 1.5),
    Case("1M flakes in 3D", "1,000 flakes in 3D", 1.5),
    Case("particle effect, in the driver", "direct effect, in the driver", 1.25),
    Case("particle explosions, in the driver", "direct explosions, in the driver", 1.25),
    Case("particle rocks, in the driver", "direct rocks, in the driver", 1.25),
];

const BIRTHS: &[Case] = &[
    Case("filling a field", "spawn_batch of rocks", 2.5),
    Case("rocks that leave", "despawn of rocks", 2.5),
    Case("launch from one victim", "spawn_batch of chunks", 2.5),
    Case("launch from 25,000 victims", "despawn of victims and spawn_batch", 2.5),
    Case("chunks that expire", "despawn of chunks", 2.5),
    Case("chunks over the budget", "despawn of chunks", 2.5),
];

/// A first cut is timed for each triangle or pixel, so the limits say that it grows no faster than the art.
const CUTS: &[Case] = &[
    Case("a first cut of 100,000 triangles", "a first cut of 10,000 triangles", 1.5),
    Case("a first cut of 1,000 pixels across", "a first cut of 300 pixels across", 1.5),
    Case("a bush of 100 balls", "a first cut of 10,000 triangles", CLIFF),
    Case("2,000 crossed sticks", "a first cut of 10,000 triangles", CLIFF),
    Case("200 small sprites, blasted as they spawn", "a first cut of 300 pixels across", CLIFF),
    Case("spawning 16 large sprites", "a first cut of 1,000 pixels across", 0.05),
    Case("a slice of 7,000 triangles", "an even cut of 7,000 into 16", 0.25),
    Case("a slice of 70,000", "a slice of 7,000 triangles", 15.),
    Case("an impact on 2,000 triangles, into 24", "an even cut of 2,000 into 24", 0.5),
    Case("an impact on 20,000", "an impact on 2,000 triangles, into 24", 15.),
    Case("an impact into 240", "an impact on 2,000 triangles, into 24", 15.),
    Case("a chip from a wall of 200", "shattering a wall of 200", 1.),
    Case("a chip from a wall of 200", "a chip from a wall of 20", 15.),
    Case("a mesh of art that is cut already", "a plain stone", 2.),
    Case("posing a cut of 10,000 triangles", "a first cut of 10,000 triangles", 0.5),
];

const SAVES: &[Case] = &[
    Case("save", "Bevy's save", 1.5),
    Case("load", "Bevy's load", 1.5),
    Case("bytes", "Bevy's bytes", 1.5),
];

/// A cliff is an awkward shape that an ordinary game can meet, and that costs this many times its easy shape.
const CLIFF: f64 = 10.;

const CLIFFS: &[Case] = &[
    Case("casts, with 12 large rocks", "casts among 20,000 pebbles", 2.),
    Case("casts, with 30 fast rocks", "casts among 20,000 pebbles", 2.),
    Case("casts, with a far view", "casts among 20,000 pebbles", 2.),
    Case("two magnets in opposite corners", "one magnet", 3.),
    Case("resting chunks with a Lands emitter", "resting chunks", 2.),
    Case("chunks inside 300 overlapping boxes", "chunks inside 30", CLIFF),
    Case("a moving box beside resting chunks", "one magnet", 3.),
    Case("chunks among 10,000 boxes", "chunks among tiles", CLIFF),
    Case("two tile edits far apart", "one tile edit", CLIFF),
    Case("chunks too large for a tunnel", "chunks that fit a tunnel", CLIFF),
    Case("a full budget of 100,000", "as many, with room", CLIFF),
    Case("trails nested three deep", "one trail", CLIFF),
    Case("1,000 blasts", "one blast", CLIFF),
    Case("1,000 blasts and a huge one", "1,000 blasts", CLIFF),
    Case("250,000 blasts on 10,000 victims", "250,000 blasts on one victim", CLIFF),
    Case("1,000 throws from one point", "1,000 throws apart", CLIFF),
    Case("victims with one parent", "victims with none", CLIFF),
    Case("1,000 fields", "one field", CLIFF),
    Case("100 views", "one field", CLIFF),
    Case("a field that orbits", "one field", CLIFF),
    Case("a persistent field with a zone", "one field", CLIFF),
    Case("200 small zones", "two small zones", CLIFF),
    Case("a thin 3D belt", "as many 3D rocks all round", CLIFF),
    Case("a belt in a view 20 times as wide", "a belt", CLIFF),
];
