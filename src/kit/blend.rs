//! Blends two poses of a body about the point that it turns about.
//!
//! A blend takes that point along a straight line. Any other cuts across its arc, and an origin that lies metres
//! outside a spinning part would take the part off its bearing.

use crate::frame::{BodyRef, Frame};
use crate::math::precise::{Real, Rotation, Vector, real};
use crate::math::{Fx, FxPose, FxQuat, FxVec3};

/// So many ancestors and joints of a body are looked at, which bounds the cost of a long chain or a hub.
const MAX_LOOKUPS: usize = 16;

/// cos φ for φ = 0.06, where φ is half the angle between two rotations. The chord between their quaternions lags
/// the arc by at most φ³ / 62, which is then a quarter of an ulp.
const MIN_CHORD_COSINE: Real = real!(0.9982);

/// The point that a body turns about, in its own axes. A body under a parent turns with the ancestor that moves it.
pub(super) fn pivot(frame: &Frame, body: &BodyRef<'_>) -> FxVec3 {
    let ancestors = core::iter::successors(body.parent(), |&id| frame.body(id).ok()?.parent());
    match ancestors.take(MAX_LOOKUPS).last().and_then(|id| frame.body(id).ok()) {
        Some(root) => body
            .pose()
            .inverse_transform_point(root.pose().transform_point(own_pivot(frame, &root))),
        None => own_pivot(frame, body),
    }
}

/// The origin of a body that follows targets. For any other, its joint with the partner that spins least, unless all
/// spin faster than itself, and then its centre of mass.
fn own_pivot(frame: &Frame, body: &BodyRef<'_>) -> FxVec3 {
    if body.target().is_some() {
        return FxVec3::ZERO;
    }
    let bearings = body.joints().iter().take(MAX_LOOKUPS).filter_map(|&id| {
        let joint = frame.joint(id).ok()?;
        let side = usize::from(joint.bodies()[1] == body.id());
        let spin = frame.body(joint.bodies()[1 - side]).ok()?.angular_velocity().length();
        (spin <= body.angular_velocity().length())
            .then(|| (spin, joint.local_frames()[side].position))
    });
    let bearing = bearings.min_by_key(|&(spin, _)| spin);
    bearing.map_or_else(|| body.local_center_of_mass(), |(_, anchor)| anchor * body.scale())
}

/// The pose a fraction of the way from one to another, with a point of the body going straight.
pub(super) fn blend(from: FxPose, to: FxPose, pivot: FxVec3, fraction: Fx) -> FxPose {
    if fraction <= 0 || fraction >= 1 {
        return from.lerp(to, fraction);
    }
    let rotation = blend_rotations(from.rotation, to.rotation, fraction);
    let pose = FxPose::new(from.position.lerp(to.position, fraction), rotation);
    if pivot == FxVec3::ZERO {
        return pose;
    }
    let straight = (from.rotation * pivot).lerp(to.rotation * pivot, fraction);
    FxPose::new(pose.position + straight - pose.rotation * pivot, pose.rotation)
}

/// A slerp of unit quaternions. Most bodies turn so little in a tick that the chord will do, which needs no
/// trigonometry.
fn blend_rotations(from: FxQuat, to: FxQuat, fraction: Fx) -> FxQuat {
    let [start, end] = [from, to].map(|unit| {
        let [x, y, z, w] = unit.to_array().map(Real::from_fx);
        Rotation { axis: Vector::new(x, y, z), w }
    });
    let end = end.nearest_to(start);
    if start.axis.dot(end.axis) + start.w * end.w < MIN_CHORD_COSINE {
        return from.slerp(to, fraction);
    }
    let part = Real::from_fx(fraction);
    let axis = start.axis + (end.axis - start.axis) * part;
    let on_chord = Rotation { axis, w: start.w + (end.w - start.w) * part };
    on_chord.try_normalize().map_or(to, Rotation::to_fx)
}
