//! All that a launch needs from a victim, taken while it is still there.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::{ANY_SIGN, Checked, Shared, check_option, check_vector};

use super::{blast::Blast, blastable::Blastable, pieces::CutPiece, remainder::PinnedPart};

/// How the simulation has art read. `shown` is the entity that shows a victim, and `position` is
/// the victim's.
pub(crate) trait ReadArt: Sync {
    /// A distance from the position that nothing of the victim is beyond, if it draws anything.
    fn reach(&self, world: &World, shown: Entity, position: Vec3) -> Option<f32>;

    /// The pieces that a `victim` has, wherever it may be hit.
    fn pieces(&self, world: &World, victim: EntityRef, position: Vec3) -> Vec<CutPiece>;

    /// Fills in a burst's `pieces` and `appearance`. A `slice` is a point and a normal, in the
    /// world.
    fn describe(&self, world: &World, shown: EntityRef, burst: &mut Burst, slice: Option<Ray3d>);

    /// How a burst's parts were cut, if all of them can be shown with pieces missing.
    fn pin(&self, world: &World, burst: &Burst) -> Option<Vec<PinnedPart>>;

    /// Notes that a burst now has only some of its pieces, so that no art is made for the others.
    fn narrow(&self, burst: &Burst);

    /// The appearance that an `emitter` passes on to what it throws, if it has any.
    fn describe_emitter(&self, emitter: EntityRef) -> Option<Shared>;

    /// The `appearance` of a chunk that has landed at a `contact`, with that surface in it if
    /// anything that it `throws` lies on one.
    fn describe_landing(
        &self,
        world: &World,
        throws: &Blastable,
        appearance: &Shared,
        contact: Ray3d,
    ) -> Option<Shared>;

    /// A hash of what an emission takes from an `appearance`, if its art can be drawn as particles.
    fn particle_key(&self, world: &World, emission: &Blastable, appearance: &Shared)
    -> Option<u64>;
}

/// The looks insert this.
#[derive(Resource, Deref)]
pub(crate) struct ArtReader(pub &'static dyn ReadArt);

/// One victim's chunks, waiting to be launched.
#[derive(Clone, Debug, Default, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Burst {
    #[entities]
    pub victim: Option<Entity>,
    #[entities]
    pub blast: Blast,
    pub blastable: Blastable,
    pub position: Vec3,
    pub velocity: Vec3,
    pub floor: Option<f32>,
    /// The pose of what is cut.
    pub sprite: Transform,
    /// What `cut` has made of it.
    pub pieces: Vec<CutPiece>,
    /// Only looks read it.
    pub appearance: Shared,
    /// If it only chips its victim: from the position to where that was hit.
    pub chipped_at: Option<Vec3>,
}

impl Burst {
    /// Its victim, if it is the end of that.
    pub fn shattered(&self) -> Option<Entity> {
        self.victim.filter(|_| self.chipped_at.is_none())
    }

    /// Checks all but the blast, which is checked when it is triggered.
    pub fn validate(&self) -> Checked {
        self.blastable.validate()?;
        check_vector("position", self.position)?;
        check_vector("velocity", self.velocity)?;
        check_vector("a chip's position", self.chipped_at.unwrap_or_default())?;
        check_option("floor", self.floor, ANY_SIGN)?;
        for piece in &self.pieces {
            check_vector("a piece's position", piece.offset)?;
            check_vector("a piece's velocity", piece.velocity.unwrap_or_default())?;
        }
        check_vector("the sprite's position", self.sprite.translation)?;
        check_vector("the sprite's scale", self.sprite.scale)
    }
}
