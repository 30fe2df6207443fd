//! How far the emitters of one entity have come.

use bevy::prelude::*;

/// Where an emitter is at some time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Moment {
    /// On the plugin's clock.
    pub time: f64,
    /// In the world. From above, `height` of its y is height.
    pub position: Vec3,
    pub height: f32,
    /// In the ground frame.
    pub velocity: Vec3,
    /// What turns a cone.
    pub axes: Mat3,
}

impl Moment {
    /// The moment that is `share` of the way to a `later` one.
    pub fn towards(&self, later: &Self, share: f64) -> Self {
        let (time, share) = (self.time + (later.time - self.time) * share, share as f32);
        Self {
            time,
            position: self.position + (later.position - self.position) * share,
            height: self.height.lerp(later.height, share),
            velocity: self.velocity.lerp(later.velocity, share),
            axes: self.axes + (later.axes - self.axes) * share,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Progress {
    pub seed: Option<u64>,
    /// The last step that it was seen in, and where it was at the end of that.
    pub last: Option<(u32, Moment)>,
    /// Seconds since it started.
    pub age: f64,
    /// For each emitter, how many throws it has made, and how far it is to the next.
    pub throws: Vec<f64>,
}
