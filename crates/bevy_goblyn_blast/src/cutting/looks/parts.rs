//! What a victim draws, a part at a time. Saved worlds have these, and cut them again.

use bevy::{camera::visibility::RenderLayers, math::Affine3A, prelude::*};
use bevy_rubble_core::internal::{MeshSurface, Picture};

use super::glyphs::Glyph;
use crate::cutting::law::{filling::Filling, pattern::Pattern};

/// One sprite, glyph, glTF node or mesh.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) struct Part {
    pub art: PartArt,
    /// From the art to the world, less the victim's position. A picture is the unit square around
    /// the origin.
    pub pose: Affine3A,
    pub tint: LinearRgba,
    pub layers: Option<RenderLayers>,
    /// How many pieces were asked of it, and the number of its first.
    pub count: u32,
    pub first: u32,
    pub pattern: Pattern,
    /// Set once its victim has been chipped, so that its pieces stay the same.
    pub pin: Option<Pin>,
    /// The entities that draw it: one for each surface of a model.
    #[reflect(ignore)]
    pub entities: Vec<Entity>,
}

/// What a part's first cut chose by itself.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) struct Pin {
    /// A model's [`stretch`](Part::stretch).
    pub stretch: [i8; 3],
    /// A picture's sites, as they would be if it were not flipped.
    pub sites: Vec<Vec2>,
}

#[derive(Clone, Debug, Reflect)]
#[reflect(Clone, Default, no_auto_register, no_field_bounds)]
#[type_path = "bevy_goblyn_blast"]
pub(super) enum PartArt {
    /// With the slices that it is stretched in, if any: where each is from and where it goes, from
    /// 0 to 1.
    Picture(Picture, Vec<[Rect; 2]>),
    Glyph(Glyph),
    Model(Model),
    /// Pictures and glyphs that are cut as one, from back to front. Their poses are in this part's
    /// frame.
    Collage(Vec<Part>),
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
    /// If it is several parts that are cut as one: where each surface is.
    pub members: Vec<Member>,
}

/// The shape that one surface of a merged model has.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) struct Member {
    /// From its mesh to the part's frame: one pose, or one for each joint.
    pub poses: Vec<Affine3A>,
    /// Of its morph targets.
    pub weights: Vec<f32>,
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
        let sites = self.pin.as_ref().map_or(&[][..], |pin| &pin.sites);
        check(
            sites.len() <= most as usize && sites.iter().all(|site| site.abs().max_element() < 9.),
            "sites",
            "damaged",
            "near their picture",
        )?;
        let is_placed = match self.pattern {
            Pattern::Impact(point) => point.is_finite(),
            Pattern::Slice(normal, offset) => normal.extend(offset).is_finite(),
            _ => true,
        };
        check(is_placed, "pattern", "damaged", "finite")?;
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
            PartArt::Model(model) => {
                let is_posed = |member: &Member| {
                    !member.poses.is_empty() && member.poses.iter().all(Affine3A::is_finite)
                };
                let are_whole = model.members.len() == model.surfaces.len()
                    && model.members.iter().all(is_posed);
                check(
                    model.members.is_empty() || are_whole,
                    "members",
                    "damaged",
                    "posed, one for each surface",
                )
            }
            PartArt::Collage(members) => members.iter().try_for_each(Self::check),
        }
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        match &self.art {
            PartArt::Model(model) => model.bounds,
            _ => [Vec3::new(-0.5, -0.5, 0.), Vec3::new(0.5, 0.5, 0.)],
        }
    }

    /// The poses that its vertices may have.
    pub fn poses(&self) -> &[Affine3A] {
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

    /// The lowest and the highest corner of a box around it in each of its poses.
    pub fn posed_bounds(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let [min, max] = self.bounds();
        self.poses().iter().map(move |pose| {
            let middle = pose.transform_point3(min.midpoint(max));
            let half = pose.matrix3.abs() * ((max - min) / 2.);
            [middle - half, middle + half]
        })
    }

    /// A distance from the victim that none of it is beyond.
    pub fn reach(&self) -> f32 {
        self.posed_bounds().map(|[min, max]| min.abs().max(max.abs()).length()).fold(0., f32::max)
    }

    /// Its pieces' rotation, and the map from its cut's frame to theirs.
    pub fn frame(&self) -> (Quat, Mat3A) {
        match self.art {
            PartArt::Model(_) => (Quat::IDENTITY, self.pose.matrix3),
            _ => (self.upright().0, Mat3A::from_diagonal(self.upright().1.extend(1.))),
        }
    }

    /// The power of 2 that is nearest to each axis's scale over the largest. A model is cut in
    /// those proportions.
    pub fn stretch(&self) -> [i8; 3] {
        if let Some(pin) = &self.pin {
            return pin.stretch.map(|power| power.clamp(-12, 0));
        }
        let axes = self.pose.matrix3;
        let is_flat = matches!(&self.art, PartArt::Model(model) if model.is_flat);
        let scale = Vec3::new(
            axes.x_axis.length(),
            axes.y_axis.length(),
            if is_flat { 0. } else { axes.z_axis.length() },
        );
        (scale / scale.max_element())
            .to_array()
            .map(|share| ops::log2(share).round().max(-12.) as i8)
    }

    /// -1 on each axis along which its picture is flipped, and otherwise 1.
    pub fn flips(&self) -> Vec2 {
        let PartArt::Picture(picture, _) = &self.art else { return Vec2::ONE };
        Vec2::select(picture.cell.zw().cmplt(picture.cell.xy()), Vec2::NEG_ONE, Vec2::ONE)
    }

    pub fn is_mirrored(&self) -> bool {
        self.poses()[0].matrix3.determinant() < 0.
    }

    /// A picture's turn about z, its width and height after that, and how far its top is to the
    /// right of its bottom, in 256ths of its width. A mirrored one has a negative height.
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
