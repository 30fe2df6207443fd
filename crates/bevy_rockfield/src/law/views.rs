//! What follows from a field's views: its density, its margins, and the motion that parallax sees.

use bevy::prelude::*;

use super::bounds::{Region, View};

/// The share of its longer side that a view may move, without warning, before the next step.
const SURPRISE: f32 = 0.08;

/// The area or volume that a count is spread over. That is the view's, unless the view is so much
/// smaller than a rock that the count would flood its margin.
///
/// `rock_margin` is the margin that the rocks' size needs, and `margin` the whole of it.
pub(crate) fn count_measure(view: &View, rock_margin: f32, margin: f32) -> f64 {
    let axes = view.bounds.axes() as u32;
    let [padded, region] = [rock_margin, margin].map(|margin| view.bounds.grown(margin).measure());
    // 0 until the rocks' margin makes each side 6 times as long; 1 at 9 times that area or volume.
    let flooding =
        ((padded / view.bounds.measure() / f64::from(6u32.pow(axes)) - 1.) / 8.).clamp(0., 1.);
    view.measure().max(flooding * region / f64::from(2u32.pow(axes)))
}

/// Whether a view is so thin or small that a count spread over it crowds the space around it, as
/// while a window is being dragged.
pub(crate) fn is_absurd(view: &View, rock_margin: f32) -> bool {
    match view.sight {
        Some(sight) => sight.area.size().max_element() > 20. * sight.area.size().min_element(),
        None => {
            view.bounds.grown(rock_margin).measure()
                > f64::from(3u32.pow(view.bounds.axes() as u32)) * view.bounds.measure()
        }
    }
}

/// The extra margin for frames that are drawn between steps: the furthest that rocks which move
/// `rock_travel` in a step and a view can close on each other.
pub(crate) fn lag_margin(view: &View, last: Option<&Region>, rock_travel: f32) -> f32 {
    let new = view.bounds;
    let side = view.bounds.size().max_element();
    let edge_travel = last.map_or(0., |last| {
        let old = last.view.bounds;
        (new.min - old.min).abs().max((new.max - old.max).abs()).max_element()
    });
    // An interpolated rock starts to move two steps after the view that it entered behind, and
    // a third allows for uneven frames. The cap keeps a teleport cheap.
    (rock_travel + 3. * edge_travel + SURPRISE * side).min(side / 2.)
}

/// Notes each new view's motion, and returns that of the first one that was also there a step ago.
///
/// Views come, go and change places, and a rectangle has no name. So an old view and a new one
/// are taken to be the same if each is the other's best match, by where the old one was heading.
pub(crate) fn follow_views(old: &[Region], new: &mut [Region]) -> Vec3 {
    let same_list = old.len() == new.len();
    let moved = |from: usize, to: &Region| to.view.bounds.center() - old[from].view.bounds.center();
    let miss = |from: usize, to: usize| moved(from, &new[to]) - old[from].motion;
    // Views that set off together may each land where another was.
    let together = same_list
        && (0..new.len())
            .all(|view| miss(view, view).distance(miss(0, 0)) <= miss(0, 0).length() / 8.);
    let cost = |from: usize, to: usize| match (same_list && from == to, miss(from, to).length()) {
        (true, _) if together => (0., false),
        // Most likely nothing has changed places, so that wins unless it is far worse.
        (true, miss) => (miss / 8., false),
        (false, miss) => (miss, true),
    };
    let best = |count: usize, cost: &dyn Fn(usize) -> (f32, bool)| {
        (0..count)
            .min_by(|&a, &b| cost(a).partial_cmp(&cost(b)).unwrap_or(core::cmp::Ordering::Equal))
    };
    let followed = (0..new.len()).find_map(|to| {
        let from = best(old.len(), &|from| cost(from, to))?;
        (best(new.len(), &|other| cost(from, other)) == Some(to)).then_some((from, to))
    });
    let Some((from, to)) = followed else { return Vec3::ZERO };
    if same_list && from == to {
        for (index, view) in new.iter_mut().enumerate() {
            view.motion = moved(index, view);
        }
    }
    new[to].motion = moved(from, &new[to]);
    new[to].motion
}
