//! What both plugins' systems are built from.

pub(crate) mod direct_motion;
pub(crate) mod entities;
pub(crate) mod loading;
pub(crate) mod poses;
pub(crate) mod registration;
pub(crate) mod rows;
pub(crate) mod schedule;

use bevy::prelude::*;
use bevy_rand::prelude::{GlobalRng, WyRand};
use rand::Rng;

use crate::model::{origin::ShiftOrigin, seeds::RubbleRng, warnings::Warnings};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Warnings>()
        .init_resource::<loading::Loads>()
        .init_resource::<RubbleRng>()
        .add_systems(PreStartup, fork_from_host)
        .add_observer(report_bad_shift);
}

fn fork_from_host(mut own: ResMut<RubbleRng>, host: Option<Single<&mut WyRand, With<GlobalRng>>>) {
    if let (false, Some(mut host)) = (own.settled, host) {
        *own = RubbleRng::new(host.next_u64());
    }
    own.settled = true;
}

fn report_bad_shift(shift: On<ShiftOrigin>) {
    if let Err(error) = shift.validate() {
        error!("ShiftOrigin ignored: {error}");
    }
}
