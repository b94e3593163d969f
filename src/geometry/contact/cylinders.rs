//! Cylinders, against each other and against spheres and capsules.

use super::rounded::Capsule;
use super::sweep::{Axis, ConvexPair};
use super::{FLAT, Patches};
use crate::geometry::cylinder::Cylinder;
use crate::math::precise::{Real, Vector, real};

/// A normal within this cosine of a cylinder's axis, 45°, meets more of its cap than of its side.
pub(super) const CAP_FIRST: Real = real!(0.707);

/// Of an axis and some more directions, the first that separates most.
fn widest(
    first: Axis,
    normals: impl IntoIterator<Item = Vector>,
    along: impl Fn(Vector) -> Axis,
) -> Axis {
    normals.into_iter().map(along).fold(first, Axis::wider)
}

impl Cylinder {
    /// The capsule that has the same side.
    pub(super) fn sleeve(&self) -> Capsule {
        Capsule { core: self.core(), radius: self.radius }
    }

    /// Whether a normal is that of the side, to within 0.1°.
    pub(super) fn is_side(&self, normal: Vector) -> bool {
        normal.dot(self.axis).abs() < real!(0.002)
    }
}

pub(super) struct RoundedOnCylinder {
    pub first: Cylinder,
    pub second: Capsule,
    pub slop: Real,
}

impl ConvexPair for RoundedOnCylinder {
    type Witness = ();

    fn separate(&mut self, offset: Vector, suffices: impl Fn(Axis) -> bool) -> (Axis, ()) {
        let (cylinder, Capsule { core, radius }) = (&self.first, self.second.moved(offset));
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

    fn touch(&mut self, offset: Vector, axis: Axis, (): (), out: &mut Patches) -> Vector {
        let (cylinder, capsule) = (&self.first, self.second.moved(offset));
        let Capsule { core, radius } = capsule;
        let cap = cylinder.cap_normal(axis.normal);
        if cap.dot(axis.normal) > FLAT {
            let level = cap.dot(cylinder.cap(cap)) + radius;
            let ends = cylinder.clip_to_cap(&core).into_iter().flatten();
            ends.for_each(|end| out.add(end - cap * radius, cap.dot(end) - level));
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
    pub first: Cylinder,
    pub second: Cylinder,
    pub slop: Real,
}

impl ConvexPair for CylinderPair {
    type Witness = ();

    fn separate(&mut self, offset: Vector, suffices: impl Fn(Axis) -> bool) -> (Axis, ()) {
        let (first, second) = (&self.first, &self.second.moved(offset));
        let apart = second.center - first.center;
        let along = |normal: Vector| Axis {
            normal,
            separation: -second.extent(-normal) - first.extent(normal),
        };
        let caps = along(first.cap_normal(apart)).wider(along(second.cap_normal(apart)));
        // One that stands on the other's cap, hardly inside, can do no better.
        let stands = |on: &Cylinder, other: &Cylinder, down: Vector| {
            down.dot(on.axis).abs() > real!(0.9999999)
                && on.is_over_cap(other.cap(down) + other.radial(down) * other.radius)
        };
        if suffices(caps)
            || caps.separation >= -self.slop
                && (stands(first, second, -caps.normal) || stands(second, first, caps.normal))
        {
            return (caps, ());
        }
        let to_side = |from: &Cylinder, to: &Cylinder| from.axis_to_line(&to.core(), &[]);
        let sides = [to_side(first, second), to_side(second, first).map(|normal| -normal)];
        let best = widest(caps, sides.into_iter().flatten(), along);
        if suffices(best) {
            return (best, ());
        }
        let rims =
            [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|[i, j]| [first.axis * i, second.axis * j]);
        // No rim is foremost unless the other cylinder reaches past the middle on its side.
        let may_meet = |&[a, b]: &[Vector; 2]| {
            second.extent(a) > a.dot(first.center) && first.extent(b) > b.dot(second.center)
        };
        let rims = rims
            .into_iter()
            .filter(may_meet)
            .filter_map(|normals| first.axis_across_rims(second, normals));
        (widest(best, rims, along), ())
    }

    fn touch(&mut self, offset: Vector, axis: Axis, (): (), out: &mut Patches) -> Vector {
        let (first, second, slop) = (&self.first, &self.second.moved(offset), self.slop);
        let (up, down) = (first.cap_normal(axis.normal), second.cap_normal(-axis.normal));
        if up.dot(axis.normal) > FLAT {
            on_cap(first, up, second, |point, separation| out.add(point, separation));
            if out.keep_if_deepest(axis.separation + slop * 2) {
                return up;
            }
        }
        if down.dot(-axis.normal) > FLAT {
            on_cap(second, down, first, |point, separation| {
                out.add(point - down * separation, separation)
            });
            if out.keep_if_deepest(axis.separation + slop * 2) {
                return -down;
            }
        }
        let [_, point] = first.side_line(axis.normal).nearest_pair(&second.side_line(-axis.normal));
        if first.is_side(axis.normal) && second.is_side(axis.normal) {
            let on_core = point + axis.normal * second.radius;
            second.sleeve().touch_line(&first.core(), first.radius, on_core, axis, out);
        } else if up.dot(axis.normal).max(down.dot(-axis.normal)) > FLAT {
            // Caps that overlap by a sliver have no foremost line.
            out.add(second.nearest_to(first.nearest_to(second.cap(down))), axis.separation + slop);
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
        return owner.clip_to_cap(&other.side_line(-up)).into_iter().flatten().for_each(report);
    }
    other
        .rim_points(-up)
        .into_iter()
        .filter(|&point| owner.is_over_cap(point))
        .for_each(&mut report);
    if down.dot(-up) > FLAT {
        let onto_other =
            |point: Vector| point + up * (down.dot(other.cap(down) - point) / down.dot(up));
        let rim = owner.rim_points(-down).into_iter().map(onto_other);
        rim.filter(|&point| other.is_over_cap(point)).for_each(&mut report);
        // Where two caps overlap in part, a slight tilt makes a corner of the overlap the deepest.
        let corners = owner.rim_crossings(up, other.cap(down), other.radius);
        corners.into_iter().flatten().map(onto_other).for_each(report);
    }
}
