//! What a victim draws, a part at a time. Saved worlds have these, and cut them again.

use bevy::{camera::visibility::RenderLayers, math::Affine3A, prelude::*};
use bevy_rubble_core::internal::{MeshSurface, Picture};

use super::glyphs::Glyph;
use crate::cutting::law::filling::Filling;

/// One sprite, glyph, glTF node or mesh.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) struct Part {
    pub art: PartArt,
    /// From the art to the world, less the victim's position. A picture is the unit square around the origin.
    pub pose: Affine3A,
    pub tint: LinearRgba,
    pub layers: Option<RenderLayers>,
    /// How many pieces were asked of it, and the number of its first.
    pub count: u32,
    pub first: u32,
}

#[derive(Clone, Debug, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) enum PartArt {
    /// With the slices that it is stretched in, if any: where each is from and where it goes, from 0 to 1.
    Picture(Picture, Vec<[Rect; 2]>),
    Glyph(Glyph),
    Model(Model),
}

impl Default for PartArt {
    fn default() -> Self {
        Self::Model(default())
    }
}

#[derive(Clone, Debug, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) struct Model {
    pub surfaces: Vec<MeshSurface>,
    pub is_flat: bool,
    /// If it is skinned: from its bind pose to the part's frame, for each joint.
    pub joints: Vec<Affine3A>,
    /// The corners of its box, before skinning.
    pub bounds: [Vec3; 2],
    /// How many vertices it has. A stand-in for a mesh that could not be saved has another number.
    pub vertices: u32,
    /// Of its morph targets, unless they are all 0.
    pub weights: Vec<f32>,
    pub filling: Filling,
}

impl Part {
    /// Refuses what no victim could have drawn.
    #[cfg(feature = "saving")]
    pub fn check(&self) -> bevy_rubble_core::internal::Checked {
        use bevy_rubble_core::internal::check;

        let most = crate::model::Blastable::MAX_CUT;
        check(
            (1..=most).contains(&self.count),
            "count",
            self.count,
            format_args!("from 1 to {most}"),
        )?;
        let has_size = self.size().is_finite() && self.reach().is_finite();
        check(has_size, "pose", self.pose, "finite")?;
        match &self.art {
            PartArt::Picture(_, slices) => {
                let is_share = |rect: &Rect| {
                    rect.size().min_element() > 0.
                        && rect.min.abs().max(rect.max.abs()).max_element() < 2.
                };
                check(
                    slices.as_flattened().iter().all(is_share),
                    "art",
                    "sliced outside itself",
                    "sliced from 0 to 1",
                )
            }
            PartArt::Glyph(glyph) => {
                check(glyph.is_whole(), "size", glyph.size, "that of its glyph's pixels")
            }
            PartArt::Model(_) => Ok(()),
        }
    }

    fn bounds(&self) -> [Vec3; 2] {
        match &self.art {
            PartArt::Model(model) => model.bounds,
            _ => [Vec3::new(-0.5, -0.5, 0.), Vec3::new(0.5, 0.5, 0.)],
        }
    }

    /// The poses that its vertices may have.
    fn poses(&self) -> &[Affine3A] {
        match &self.art {
            PartArt::Model(model) if !model.joints.is_empty() => &model.joints,
            _ => core::slice::from_ref(&self.pose),
        }
    }

    /// The area of its box, which pieces are shared out by.
    pub fn size(&self) -> f32 {
        let [min, max] = self.bounds();
        let axes = self.poses()[0].matrix3;
        let sides = (max - min)
            * Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        sides.dot(sides.yzx())
    }

    /// A distance from the victim that none of it is beyond.
    pub fn reach(&self) -> f32 {
        let [min, max] = self.bounds();
        let reach = |pose: &Affine3A| {
            (pose.transform_point3(min.midpoint(max)).abs()
                + pose.matrix3.abs() * ((max - min) / 2.))
                .length()
        };
        self.poses().iter().map(reach).fold(0., f32::max)
    }

    pub fn is_mirrored(&self) -> bool {
        self.poses()[0].matrix3.determinant() < 0.
    }

    /// A picture's turn about z, its width and height after that, and how far its top is to the right of its bottom, in
    /// 256ths of its width. A mirrored one has a negative height.
    pub fn upright(&self) -> (Quat, Vec2, i16) {
        let right = self.pose.x_axis.xy();
        let up = self.pose.y_axis.xy();
        let (along, width) = right.normalize_and_length();
        let (sin, cos) = ops::sin_cos(along.to_angle() / 2.);
        let lean = (256. * along.dot(up) / width).round().clamp(-1024., 1024.);
        (
            Quat::from_xyzw(0., 0., sin, cos),
            Vec2::new(width * (1. + lean.abs() / 256.), along.perp_dot(up)),
            lean as i16,
        )
    }
}
