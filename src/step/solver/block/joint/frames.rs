//! Measures a joint's coordinates, and their Jacobians. `joint_rows` derives those.

use crate::frame::{JointData, JointImpulses, JointKind, Limiter};
use crate::math::precise::{Real, Rotation, Vector};
use crate::step::solver::block::body::{BlockBody, BlockPose};
use crate::step::solver::input::Input;
use crate::step::solver::joint_rows::{
    AngleGauge, Angles, Coordinate, MAX_SPAN, anchor_of, reduced_mass,
};

/// What the linear coordinates are measured along.
#[derive(Clone, Copy, PartialEq)]
pub enum LinearAxes {
    /// The world's axes serve, since all three are locked.
    World,
    /// The line between the anchors, and two directions across it.
    Line,
    /// The first body's axes. Its lever reaches out to the second's anchor.
    FirstBody,
}

/// A joint's anchors and axes in its two bodies.
pub struct Frames {
    pub bodies: [usize; 2],
    pub linear_axes: LinearAxes,
    /// From each centre of mass, in the axes of its body's pose, as are the `rotations`.
    anchors: [Vector; 2],
    rotations: [Rotation; 2],
    /// From the first centre of mass to the second, at the start of the tick.
    apart: Vector,
    pub gauge: AngleGauge,
    /// Whether any row needs the joint's axes or angles.
    pub has_axes: bool,
}

/// A joint at one moment.
pub struct Measurement {
    linear_axes: LinearAxes,
    /// From the first anchor to the second.
    pub span: Vector,
    /// The direction and the length of the span, for a line.
    line: (Vector, Real),
    pub levers: [Vector; 2],
    pub angles: Angles,
}

impl Frames {
    pub fn new(
        input: Input<'_>,
        joint: &JointData,
        stored: &JointImpulses,
        sides: [usize; 2],
        bodies: &[BlockBody],
    ) -> Self {
        let (mut anchors, mut rotations) = ([Vector::ZERO; 2], [Rotation::IDENTITY; 2]);
        let step_bodies = sides.map(|side| &input.bodies[bodies[side].index]);
        for (side, body) in step_bodies.into_iter().enumerate() {
            anchors[side] = anchor_of(input.frame, body, &joint.local_frames[side]);
            rotations[side] = joint.local_frames[side].rotation;
            if let Some(axes) =
                bodies[sides[side]].axes_from_body(input.frame.collider_at(body.collider))
            {
                anchors[side] = axes.rotate(anchors[side]);
                rotations[side] = axes * rotations[side];
            }
        }
        let [from, to] = step_bodies.map(|body| body.center());
        let (_, share) = reduced_mass(step_bodies.map(|body| body.mass));
        Self {
            bodies: sides,
            linear_axes: match joint.def.kind {
                JointKind::Distance => LinearAxes::Line,
                _ if joint.def.has_fixed_anchor() => LinearAxes::World,
                _ => LinearAxes::FirstBody,
            },
            anchors,
            rotations,
            apart: Limiter::default().clamp(to.half_way_from(from), MAX_SPAN) * 2,
            gauge: AngleGauge::new(input.frame, joint, stored, share),
            has_axes: true,
        }
    }

    pub fn measure(
        &self,
        bodies: &[BlockBody],
        pose_of: fn(&BlockBody) -> &BlockPose,
    ) -> Measurement {
        let [a, b] = self.bodies.map(|body| pose_of(&bodies[body]));
        let mut levers = [&a.matrix * self.anchors[0], &b.matrix * self.anchors[1]];
        let span = self.apart + b.travel[0] - a.travel[0] + levers[1] - levers[0];
        let mut line = (Vector::Y, Real::ZERO);
        match self.linear_axes {
            LinearAxes::World => {}
            LinearAxes::Line => line = span.direction_and_length().unwrap_or(line),
            LinearAxes::FirstBody => {
                levers[0] = Limiter::default().clamp(levers[0] + span, MAX_SPAN)
            }
        }
        let angles = if self.has_axes {
            self.gauge
                .measure([a.orientation * self.rotations[0], b.orientation * self.rotations[1]])
        } else {
            Angles::NONE
        };
        Measurement { linear_axes: self.linear_axes, span, line, levers, angles }
    }
}

impl Measurement {
    /// The coordinate q, in metres or radians.
    #[inline]
    pub fn value(&self, coordinate: Coordinate) -> Real {
        match (coordinate.0, self.linear_axes) {
            (axis @ 0..3, LinearAxes::World) => self.span[axis],
            (axis @ 0..3, LinearAxes::FirstBody) => self.angles.axes.column(axis).dot(self.span),
            (0, LinearAxes::Line) => self.line.1,
            (1..3, LinearAxes::Line) => Real::ZERO,
            _ => self.angles.value(coordinate),
        }
    }

    /// The direction of a coordinate's force or torque on the second body, in world axes.
    #[inline]
    pub fn direction(&self, coordinate: Coordinate) -> Vector {
        let line = self.line.0;
        match (coordinate.0, self.linear_axes) {
            (axis @ 0..3, LinearAxes::World) => Vector::AXES[axis],
            (axis @ 0..3, LinearAxes::FirstBody) => self.angles.axes.column(axis),
            (0, LinearAxes::Line) => line,
            (1, LinearAxes::Line) => line.perpendicular(),
            (2, LinearAxes::Line) => line.cross(line.perpendicular()),
            _ => self.angles.gradient(coordinate),
        }
    }
}

/// The force and the moment on each of a joint's bodies, of a force or a torque `push` along a coordinate.
#[inline]
pub fn wrenches(
    [a, b]: [usize; 2],
    levers: [Vector; 2],
    coordinate: Coordinate,
    push: Vector,
) -> [(usize, [Vector; 2]); 2] {
    if coordinate.is_angular() {
        [(a, [Vector::ZERO, -push]), (b, [Vector::ZERO, push])]
    } else {
        [(a, [-push, push.cross(levers[0])]), (b, [push, levers[1].cross(push)])]
    }
}
