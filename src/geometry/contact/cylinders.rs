//! Cylinders, against each other and against spheres and capsules.

use super::FLAT;
use super::patches::PatchBuilder;
use super::rounded::Capsule;
use super::sweep::{Axis, ConvexPair};
use crate::geometry::cylinder::Cylinder;
use crate::math::precise::{Real, Vector, real};

/// A normal within this cosine of a cylinder's axis, 45°, meets more of its cap than of its side.
pub(super) const CAP_FIRST: Real = real!(0.707);

/// The axis of greatest separation among `start` and those `along` some normals. The earliest wins a tie.
fn widest(
    start: Axis,
    normals: impl IntoIterator<Item = Vector>,
    along: impl Fn(Vector) -> Axis,
) -> Axis {
    normals.into_iter().map(along).fold(start, Axis::wider)
}

impl Cylinder {
    /// The capsule that has the same side.
    pub(super) fn side_capsule(&self) -> Capsule {
        Capsule { core: self.core(), radius: self.radius }
    }

    /// Whether a normal is that of the side, to within 0.1°.
    pub(super) fn is_side(&self, normal: Vector) -> bool {
        normal.dot(self.axis).abs() < real!(0.002)
    }
}

pub(super) struct RoundedOnCylinder {
    pub a: Cylinder,
    pub b: Capsule,
    pub slop: Real,
}

impl ConvexPair for RoundedOnCylinder {
    type Witness = ();

    fn separate(&mut self, offset: Vector, suffices: impl Fn(Axis) -> bool) -> (Axis, ()) {
        let (cylinder, Capsule { core, radius }) = (&self.a, self.b.moved(offset));
        let (normal, distance) = cylinder.axis_to_point(core.start);
        if core.is_point() {
            return (Axis { normal, separation: distance - radius }, ());
        }
        let cap = cylinder.cap_normal(core.at(core.length.half()) - cylinder.center);
        let along = |normal: Vector| {
            let [start, end] = core.heights(normal);
            Axis { normal, separation: start.min(end) - radius - cylinder.extent(normal) }
        };
        let ends =
            widest(along(cap), [normal, cylinder.axis_to_point(core.at(core.length)).0], along);
        if suffices(ends) {
            return (ends, ());
        }
        (widest(ends, cylinder.axis_to_line(&core, &[]), along), ())
    }

    fn touch(&mut self, offset: Vector, axis: Axis, (): (), out: &mut PatchBuilder) -> Vector {
        let (cylinder, capsule) = (&self.a, self.b.moved(offset));
        let Capsule { core, radius } = capsule;
        let cap = cylinder.cap_normal(axis.normal);
        if cap.dot(axis.normal) > FLAT {
            let level = cap.dot(cylinder.cap(cap)) + radius;
            for end in cylinder.clip_to_cap(&core).into_iter().flatten() {
                out.add(end - cap * radius, cap.dot(end) - level);
            }
            if out.keep_if_deepest(axis.separation + self.slop) {
                return cap;
            }
        }
        let [_, on_core] = cylinder.side_line(axis.normal).nearest_pair(&core);
        if cylinder.is_side(axis.normal) {
            capsule.touch_line(&cylinder.core(), cylinder.radius, on_core, axis, out);
        } else {
            let rim = cylinder.cap(cap) + cylinder.radial(axis.normal) * cylinder.radius;
            out.add(core.nearest_to(rim) - axis.normal * radius, axis.separation + self.slop);
        }
        axis.normal
    }
}

pub(super) struct CylinderPair {
    pub a: Cylinder,
    pub b: Cylinder,
    pub slop: Real,
}

impl ConvexPair for CylinderPair {
    type Witness = ();

    fn separate(&mut self, offset: Vector, suffices: impl Fn(Axis) -> bool) -> (Axis, ()) {
        let (a, b) = (&self.a, &self.b.moved(offset));
        let apart = b.center - a.center;
        let along =
            |normal: Vector| Axis { normal, separation: -b.extent(-normal) - a.extent(normal) };
        let caps = along(a.cap_normal(apart)).wider(along(b.cap_normal(apart)));
        // A cylinder that stands on the other's cap, hardly inside, can do no better.
        let stands = |on: &Cylinder, other: &Cylinder, down: Vector| {
            down.dot(on.axis).abs() > real!(0.9999999)
                && on.is_over_cap(other.cap(down) + other.radial(down) * other.radius)
        };
        if suffices(caps)
            || caps.separation >= -self.slop
                && (stands(a, b, -caps.normal) || stands(b, a, caps.normal))
        {
            return (caps, ());
        }
        let to_side = |from: &Cylinder, to: &Cylinder| from.axis_to_line(&to.core(), &[]);
        let sides = [to_side(a, b), to_side(b, a).map(|normal| -normal)];
        let mut best = widest(caps, sides.into_iter().flatten(), along);
        if suffices(best) {
            return (best, ());
        }
        for [sign_a, sign_b] in [[1, 1], [1, -1], [-1, 1], [-1, -1]] {
            let (cap_a, cap_b) = (a.axis * sign_a, b.axis * sign_b);
            // A rim can only be nearest if the other cylinder reaches past the middle on its side.
            if b.extent(cap_a) > cap_a.dot(a.center)
                && a.extent(cap_b) > cap_b.dot(b.center)
                && let Some(normal) = a.axis_across_rims(b, [cap_a, cap_b])
            {
                best = best.wider(along(normal));
            }
        }
        (best, ())
    }

    fn touch(&mut self, offset: Vector, axis: Axis, (): (), out: &mut PatchBuilder) -> Vector {
        let (a, b, slop) = (&self.a, &self.b.moved(offset), self.slop);
        let (up, down) = (a.cap_normal(axis.normal), b.cap_normal(-axis.normal));
        if up.dot(axis.normal) > FLAT {
            on_cap(a, up, b, |point, separation| out.add(point, separation));
            if out.keep_if_deepest(axis.separation + slop * 2) {
                return up;
            }
        }
        if down.dot(-axis.normal) > FLAT {
            on_cap(b, down, a, |point, separation| out.add(point - down * separation, separation));
            if out.keep_if_deepest(axis.separation + slop * 2) {
                return -down;
            }
        }
        let [_, point] = a.side_line(axis.normal).nearest_pair(&b.side_line(-axis.normal));
        if a.is_side(axis.normal) && b.is_side(axis.normal) {
            let on_core = point + axis.normal * b.radius;
            b.side_capsule().touch_line(&a.core(), a.radius, on_core, axis, out);
        } else if up.dot(axis.normal).max(down.dot(-axis.normal)) > FLAT {
            // Caps that overlap by a sliver have no deepest line.
            out.add(b.nearest_to(a.nearest_to(b.cap(down))), axis.separation + slop);
        } else {
            out.add(point, axis.separation + slop);
        }
        axis.normal
    }
}

/// Reports the points of `other` that lie over one of `owner`'s caps, with their heights.
fn on_cap(owner: &Cylinder, up: Vector, other: &Cylinder, mut report: impl FnMut(Vector, Real)) {
    let level = up.dot(owner.cap(up));
    let mut report = |point: Vector| report(point, up.dot(point) - level);
    let down = other.cap_normal(-up);
    if down.dot(-up) < CAP_FIRST {
        for end in owner.clip_to_cap(&other.side_line(-up)).into_iter().flatten() {
            report(end);
        }
        return;
    }
    for point in other.rim_points(-up) {
        if owner.is_over_cap(point) {
            report(point);
        }
    }
    if down.dot(-up) > FLAT {
        let onto_other =
            |point: Vector| point + up * (down.dot(other.cap(down) - point) / down.dot(up));
        for rim_point in owner.rim_points(-down) {
            let point = onto_other(rim_point);
            if other.is_over_cap(point) {
                report(point);
            }
        }
        // Where two caps overlap in part, a slight tilt makes a corner of the overlap the deepest.
        for corner in owner.rim_crossings(up, other.cap(down), other.radius).into_iter().flatten() {
            report(onto_other(corner));
        }
    }
}
