//! Views, and the regions around them.

use bevy::prelude::*;

use crate::perspective::law::Sight;

/// The z extent that marks a box as 2D: it has no edges in z. Saved worlds hold this value.
const UNBOUNDED: f32 = f32::MAX;

/// How far from its centre a rock may show, in radii: to the corner of square art, however it
/// turns.
pub(crate) const ART_REACH: f32 = 1.42;

/// A box along the axes. A flat one, for 2D, spans every z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn flat(min: Vec2, max: Vec2) -> Self {
        Self { min: min.extend(-UNBOUNDED), max: max.extend(UNBOUNDED) }
    }

    pub fn is_flat(&self) -> bool {
        self.max.z == UNBOUNDED
    }

    /// How many axes have edges.
    pub fn axes(&self) -> usize {
        if self.is_flat() { 2 } else { 3 }
    }

    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.
    }

    /// The size on each axis, with 0 for a flat z.
    pub fn size(&self) -> Vec3 {
        let size = self.max - self.min;
        if self.is_flat() { size.with_z(0.) } else { size }
    }

    /// The part of `vector` in the plane that views turn in: x and y, or in 3D x and z.
    pub fn across(&self, vector: Vec3) -> Vec2 {
        if self.is_flat() { vector.xy() } else { vector.xz() }
    }

    /// Area or volume.
    pub fn measure(&self) -> f64 {
        self.size().as_dvec3().to_array()[..self.axes()].iter().product()
    }

    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    #[inline]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part of it that is in `other`. If there is none, a box of no size on its side.
    pub fn within(self, other: Self) -> Self {
        Self { min: other.min.clamp(self.min, self.max), max: other.max.clamp(self.min, self.max) }
    }

    /// The area or volume of the part that is in none of `others`.
    pub fn measure_outside(mut self, others: &[Region]) -> f64 {
        let overlaps = |other: &Region| {
            (other.bounds.min.cmplt(self.max) & other.bounds.max.cmpgt(self.min)).all()
        };
        let Some(first) = others.iter().position(overlaps) else { return self.measure() };
        let cover = others[first].bounds;
        let rest = &others[first + 1..];
        let mut measure = 0.;
        // Slices off what sticks out of `cover` on each side, until only the overlap is left.
        for axis in 0..self.axes() {
            let mut below = self;
            let mut above = self;
            below.max[axis] = cover.min[axis];
            above.min[axis] = cover.max[axis];
            for slice in
                [below, above].into_iter().filter(|slice| slice.min[axis] < slice.max[axis])
            {
                measure += slice.measure_outside(rest);
            }
            self.min[axis] = self.min[axis].max(cover.min[axis]);
            self.max[axis] = self.max[axis].min(cover.max[axis]);
        }
        measure
    }

    fn shift(&mut self, offset: Vec3) {
        self.min += offset;
        self.max += offset;
    }
}

/// What is in sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct View {
    pub bounds: Bounds,
    /// For a view that may be turned: from the middle to two sides, in the plane of
    /// [`Bounds::across`].
    pub half_sides: Option<[Vec2; 2]>,
    /// For a 3D camera, which is in the middle of `bounds`. Those hold its whole range, so that
    /// turning shows the same rocks.
    pub sight: Option<Sight>,
}

impl View {
    pub fn upright(bounds: Bounds) -> Self {
        Self { bounds, ..default() }
    }

    /// A 3D camera at `eye`.
    pub fn from_eye(eye: Vec3, sight: Sight) -> Self {
        Self {
            bounds: Bounds { min: eye, max: eye }.grown(sight.range),
            half_sides: None,
            sight: Some(sight),
        }
    }

    /// Area or volume.
    pub fn measure(&self) -> f64 {
        match (self.half_sides, self.sight) {
            (Some([right, up]), _) => {
                let height = if self.bounds.is_flat() { 1. } else { self.bounds.size().y.into() };
                4. * right.as_dvec2().perp_dot(up.as_dvec2()).abs() * height
            }
            (_, Some(sight)) => sight.volume(),
            _ => self.bounds.measure(),
        }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.bounds.contains(point)
            && self.sight.is_none_or(|sight| sight.contains(point - self.bounds.center()))
            && self.half_sides.is_none_or(|[right, up]| {
                let offset = self.bounds.across(point - self.bounds.center());
                let whole = right.perp_dot(up).abs();
                offset.perp_dot(up).abs() <= whole && offset.perp_dot(right).abs() <= whole
            })
    }
}

/// A view, and the larger box around it in which rocks are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct Region {
    pub view: View,
    pub bounds: Bounds,
    /// How far the view moved in its last step.
    pub motion: Vec3,
    /// Whether `bounds` leaves out a part of the view, in which the field's zones allow no rock.
    pub is_clipped: bool,
}

impl Region {
    /// Whether a rock here is in the region, or is large enough to be seen from outside it.
    #[inline]
    pub fn holds(&self, position: Vec3, radius: f32) -> bool {
        self.bounds.contains(position) || !self.is_clipped && self.may_show(position, radius)
    }

    /// How much of a rock here is within a 3D camera's range. Any other region has all that it
    /// holds.
    #[inline]
    pub fn presence(&self, position: Vec3) -> f32 {
        match &self.view.sight {
            Some(sight) => sight.presence(position - self.view.bounds.center()),
            None => self.bounds.contains(position).into(),
        }
    }

    /// Whether any of a rock here could be in sight.
    #[inline]
    pub fn may_show(&self, position: Vec3, radius: f32) -> bool {
        self.view.bounds.grown(ART_REACH * radius).contains(position)
    }

    pub fn shift(&mut self, offset: Vec3) {
        self.view.bounds.shift(offset);
        self.bounds.shift(offset);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlaps_are_measured_once() {
        let square =
            |x: f32, y: f32, side: f32| Bounds::flat(Vec2::new(x, y), Vec2::new(x, y) + side);
        let others = [square(5., 5., 10.), square(4., 4., 2.), square(-9., 0., 9.)];
        let others = others.map(|bounds| Region { bounds, ..default() });
        assert_eq!(square(0., 0., 10.).measure_outside(&others), 100. - 25. - 3.);
        assert_eq!(square(6., 6., 2.).measure_outside(&others), 0.);
    }
}
