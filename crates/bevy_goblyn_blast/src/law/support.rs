//! Which of a victim's pieces are held up. Each is a convex outline, and one that has gone has no
//! points.

use core::f32::consts::TAU;

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume},
    prelude::*,
};
use bevy_rubble_core::internal::Tree;

use super::hull::hulls_touch;

/// How near two outlines must be to touch, as a share of the smaller's size. They may cut their
/// pieces' corners a little.
const GAP: f32 = 0.02;
/// How near to the victim's edge a piece must reach to be on it, as a share of the victim's extent.
const EDGE: f32 = 0.01;
/// The directions in which a rim is looked for.
const RIM_WAYS: u8 = 32;

/// For each piece, whether it reaches as far as any does along one of some `ways`.
fn outermost(outlines: &[Vec<Vec3>], ways: impl Iterator<Item = Vec3>) -> Vec<bool> {
    let mut are_outermost = vec![false; outlines.len()];
    for way in ways {
        let reach = |outline: &Vec<Vec3>, way: Vec3| {
            outline.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max)
        };
        let furthest =
            |way| outlines.iter().map(|outline| reach(outline, way)).fold(f32::MIN, f32::max);
        let ahead = furthest(way);
        let behind = furthest(-way);
        let edge = ahead - EDGE * (ahead + behind);
        for (is_outermost, outline) in are_outermost.iter_mut().zip(outlines) {
            *is_outermost |= reach(outline, way) >= edge;
        }
    }
    are_outermost
}

/// For each piece, whether it is among the lowest.
pub(crate) fn base_of(outlines: &[Vec<Vec3>]) -> Vec<bool> {
    outermost(outlines, [Vec3::NEG_Y].into_iter())
}

/// For each piece, whether it is on the edge, in the plane of the two sides that are longest at
/// this `scale`.
pub(crate) fn rim_of(outlines: &[Vec<Vec3>], scale: Vec3) -> Vec<bool> {
    let Some(bounds) = outlines
        .iter()
        .filter_map(|outline| bounds_of(outline.iter().copied()))
        .reduce(|a, b| a.merge(&b))
    else {
        return vec![false; outlines.len()];
    };
    let size = Vec3::from(bounds.max - bounds.min);
    let thinnest = (size * scale.abs()).min_position();
    let [u, v] = [1, 2]
        .map(|next| (thinnest + next) % 3)
        .map(|axis| Vec3::AXES[axis] / size[axis].max(1e-20));
    let way = |turn: u8| {
        let (sin, cos) = ops::sin_cos(TAU * f32::from(turn) / f32::from(RIM_WAYS));
        u * cos + v * sin
    };
    outermost(outlines, (0..RIM_WAYS).map(way))
}

pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Option<Aabb3d> {
    points.into_iter().map(|point| Aabb3d::new(point, Vec3::ZERO)).reduce(|a, b| a.merge(&b))
}

/// The groups of pieces that touch, each from its lowest number.
pub(crate) fn groups_of(outlines: &[Vec<Vec3>]) -> Vec<Vec<usize>> {
    let numbered = outlines.iter().enumerate();
    let (numbers, bounds): (Vec<_>, Vec<_>) = numbered
        .filter_map(|(number, outline)| Some((number, bounds_of(outline.iter().copied())?)))
        .unzip();
    let gap = |index: usize| GAP * (bounds[index].max - bounds[index].min).length();
    let tree = Tree::new(bounds.iter().copied());

    let mut is_grouped = vec![false; numbers.len()];
    let mut groups = Vec::new();
    for first in 0..numbers.len() {
        if core::mem::replace(&mut is_grouped[first], true) {
            continue;
        }
        let mut group = vec![first];
        let mut visited = 0;
        while let Some(&own) = group.get(visited) {
            tree.overlapping(bounds[own].grow(Vec3::splat(gap(own))), |other| {
                let [a, b] = [own, other].map(|index| &outlines[numbers[index]]);
                if !is_grouped[other] && hulls_touch(a, b, gap(own).min(gap(other))) {
                    is_grouped[other] = true;
                    group.push(other);
                }
            });
            visited += 1;
        }
        groups.push(group.into_iter().map(|index| numbers[index]).collect());
    }
    groups
}
