//! A joint's state, its measurement, and its Jacobians. `joint_rows` derives those.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::row::Units;
use crate::frame::{
    Frame, Freedom, JointData, JointId, JointKind, JointReaction, Limiter, SwingTwist,
};
use crate::math::Fx;
use crate::math::precise::{Real, Rotation, Vector, real};
use crate::step::bodies::StepBodies;
use crate::step::solver::block::body::BlockBody;
use crate::step::solver::block::constraint::{Constraint, Row};
use crate::step::solver::block::timing::Timing;
use crate::step::solver::joint_rows::{JointRow, MAX_SPAN, RowKind, anchor_of};
use crate::step::tuning::MIN_LENGTH_SHARE;

/// Keeps the response of a body that hardly resists a turn within range.
const MAX_PIVOT_RESPONSE: Real = real!(100000000);

/// What the linear coordinates are measured along.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LinearAxes {
    /// The world's axes serve, since all three are locked.
    World,
    /// The line between the anchors, and two directions across it.
    Line,
    /// The first body's axes. Its lever reaches out to the second's anchor.
    FirstBody,
}

pub struct Joint {
    pub(super) id: JointId,
    pub constraint: usize,
    pub is_direct: bool,
    /// What each of the constraint's rows means.
    pub(super) rows: SmallVec<[JointRow; 8]>,
    pub(super) linear_axes: LinearAxes,
    has_angles: bool,
    has_no_swing: bool,
    /// From each centre of mass, in the axes of its body's orientation, as are the `rotations`.
    anchors: [Vector; 2],
    rotations: [Rotation; 2],
    /// From the first centre of mass to the second, at the start of the tick.
    apart: Vector,
    pub(super) levers: [Vector; 2],
    /// About the distance between the anchors.
    pub(super) span: Real,
    /// The sizes of the linear and the angular impulse. A tick begins with the last one's, or the bodies'
    /// energy would leap with their inertia.
    pub(super) stress: [Real; 2],
    /// The damping across a rod that the rows were last built for.
    pub(super) rod_damping: Real,
    /// What angular rows are multiplied by.
    pub(super) length: Real,
    /// The twist lies within half a turn of this, which follows it if the joint counts turns.
    pub(super) twist: Real,
    pub(super) counts_turns: bool,
    /// The linear and the angular impulse, summed over the sub-steps so far.
    pub(super) totals: [Vector; 2],
    /// The force and the torque at which the joint breaks.
    pub(super) thresholds: [Option<Fx>; 2],
    pub(super) is_broken: bool,
}

impl Joint {
    pub fn new(
        frame: &Frame,
        step_bodies: &StepBodies,
        JointData { id, def, local_frames, .. }: &JointData,
        sides: [&BlockBody; 2],
        constraint: usize,
        is_direct: bool,
    ) -> Self {
        let mut rows = SmallVec::new();
        JointRow::each_of(def, is_direct, |row| rows.push(row));
        let (mut anchors, mut rotations) = ([Vector::ZERO; 2], [Rotation::IDENTITY; 2]);
        for side in 0..2 {
            let body = &step_bodies[sides[side].index];
            anchors[side] = anchor_of(frame, body, &local_frames[side]);
            rotations[side] = local_frames[side].rotation;
            if let Some(axes) = sides[side].axes_from_body(frame.collider_at(body.collider)) {
                anchors[side] = axes.rotate(anchors[side]);
                rotations[side] = axes * rotations[side];
            }
        }
        let [from, to] = sides.map(|side| step_bodies[side.index].center());
        let is_locked = |freedom: &Freedom| freedom.lock() == Some(Fx::ZERO);
        let counts_turns = def.kind.counts_turns();
        let last_twist =
            if counts_turns { frame.state.reactions.value(id.slot()).twist } else { Real::ZERO };
        let last_impulses = frame.caches.joint_impulses.get(id.slot());
        Self {
            id: *id,
            constraint,
            is_direct,
            has_angles: rows.iter().any(JointRow::is_angular),
            rows,
            linear_axes: match def.kind {
                JointKind::Distance => LinearAxes::Line,
                _ if def.freedoms[..3].iter().all(is_locked) => LinearAxes::World,
                _ => LinearAxes::FirstBody,
            },
            has_no_swing: def.has_no_swing(),
            anchors,
            rotations,
            apart: Limiter::default().clamp(to.half_way_from(from), MAX_SPAN) * 2,
            levers: [Vector::ZERO; 2],
            span: Real::ZERO,
            stress: last_impulses.map_or([Real::ZERO; 2], |impulses| impulses.stress),
            rod_damping: Real::ZERO,
            length: Real::ONE,
            twist: def.twist_center(last_twist),
            counts_turns,
            totals: [Vector::ZERO; 2],
            thresholds: [def.break_force, def.break_torque],
            is_broken: false,
        }
    }

    /// Adds the joint's rows, with the last tick's impulses. Returns the mass that is their unit.
    pub fn load_impulses(&self, frame: &Frame, rows: &mut Vec<Row>) -> Real {
        let mut impulses = frame.caches.joint_impulses.value(self.id.slot());
        for joint_row in &self.rows {
            let impulse = *joint_row.stored_impulse(&mut impulses);
            let is_unbounded = matches!(joint_row.kind, RowKind::Lock(_) | RowKind::Spring { .. });
            rows.push(Row {
                impulse,
                is_free: impulse != Real::ZERO || is_unbounded,
                ..Row::default()
            });
        }
        impulses.mass
    }

    #[inline(always)]
    pub(super) fn units<'a>(&self, row: &JointRow, timing: &'a Timing) -> Units<'a> {
        Units { timing, length: if row.is_angular() { self.length } else { Real::ONE } }
    }

    /// Finds each row's direction and value, and the levers, as the bodies now stand.
    pub fn measure(&mut self, constraint: &Constraint, bodies: &[BlockBody]) {
        let [a, b] = constraint.sides(bodies);
        let levers = [&a.matrix * self.anchors[0], &b.matrix * self.anchors[1]];
        let span = self.apart + b.travel[0] - a.travel[0] + levers[1] - levers[0];
        let (mut swing_twist, mut axes, mut twist) = (SwingTwist::default(), a.matrix, Real::ZERO);
        if self.has_angles || self.linear_axes == LinearAxes::FirstBody {
            let rotations = [a.orientation * self.rotations[0], b.orientation * self.rotations[1]];
            swing_twist = SwingTwist::between(rotations);
            axes = rotations[0].to_matrix();
            twist = swing_twist.twist.turned_towards(self.twist);
        }
        if self.counts_turns {
            self.twist =
                if twist.abs() < JointReaction::MAX_TWIST { twist } else { swing_twist.twist };
        }
        let line =
            if self.linear_axes == LinearAxes::Line { span.direction_and_length() } else { None };
        let (line, distance) = line.unwrap_or((Vector::Y, Real::ZERO));
        let is_axle = self.has_no_swing && constraint.shares[0] <= constraint.shares[1];
        for row in &mut self.rows {
            (row.direction, row.value) = match (row.coordinate, self.linear_axes) {
                (axis @ 0..3, LinearAxes::World) => (Vector::AXES[axis], span[axis]),
                (axis @ 0..3, LinearAxes::FirstBody) => {
                    (axes.column(axis), axes.column(axis).dot(span))
                }
                (0, LinearAxes::Line) => (line, distance),
                (1, LinearAxes::Line) => (line.perpendicular(), Real::ZERO),
                (2, LinearAxes::Line) => (line.cross(line.perpendicular()), Real::ZERO),
                _ => row.angle(&swing_twist, &axes, twist, is_axle),
            };
        }

        let [first, second] = match self.linear_axes {
            // Bodies that circle each other are pushed at one point, which keeps their angular momentum
            // despite any error. For a wheel that would be an axle off its centre.
            LinearAxes::World => {
                let circling = (b.speed[0] - a.speed[0]).length_squared();
                let spinning = a.speed[1].length_squared() + b.speed[1].length_squared();
                let span = if circling > spinning { span } else { span * circling.over(spinning) };
                [levers[0] + span * constraint.shares[0], levers[1] - span * constraint.shares[1]]
            }
            LinearAxes::FirstBody => [levers[0] + span, levers[1]],
            LinearAxes::Line => levers,
        };
        self.levers =
            [Limiter::default().clamp(first, MAX_SPAN), Limiter::default().clamp(second, MAX_SPAN)];
        self.span = span.length_bound();
    }

    /// Writes the rows for what has been measured.
    pub fn build_rows(
        &mut self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &[BlockBody],
        timing: &Timing,
    ) {
        debug_assert_eq!(rows.len(), self.rows.len());
        let [a, b] = constraint.sides(bodies);
        let has_new_inertia = a.has_new_inertia || b.has_new_inertia;
        if has_new_inertia && self.has_angles {
            self.choose_length(constraint, rows, bodies);
        }
        self.rod_damping = self.rod_stiffness(timing);
        let (levers, length) = (self.levers, self.length);
        let world_arms = (self.linear_axes == LinearAxes::World)
            .then(|| [a.arms_at(-levers[0]), b.arms_at(levers[1])]);
        let mass_fraction = if self.is_direct { constraint.mass_fraction } else { Real::ZERO };
        for (joint_row, row) in self.rows.iter_mut().zip(rows) {
            let (direction, is_angular) = (joint_row.direction, joint_row.is_angular());
            let units = Units { timing, length: if is_angular { length } else { Real::ONE } };
            let jacobian = if is_angular {
                let moment = direction * length;
                [Vector::ZERO, -a.arm(moment), b.arm(moment)]
            } else if let Some([first, second]) = &world_arms {
                [direction, first[joint_row.coordinate], second[joint_row.coordinate]]
            } else {
                [direction, a.arm(direction.cross(levers[0])), b.arm(levers[1].cross(direction))]
            };
            if let RowKind::RodDamping(damping) = &mut joint_row.kind {
                *damping = self.rod_damping;
            }
            if has_new_inertia
                && matches!(joint_row.kind, RowKind::Spring { .. } | RowKind::Motor { .. })
            {
                let response = constraint.response(&jacobian, &jacobian, bodies);
                joint_row.take_mass(units, constraint.mass, response, || {
                    if is_angular {
                        pivot_response(direction, levers, length, constraint, bodies)
                    } else {
                        Real::ONE
                    }
                });
            }
            let compliance = joint_row.compliance(units, mass_fraction);
            joint_row.can_act = constraint.build_row(row, jacobian, compliance, bodies);
            if !self.is_broken {
                row.bounds = joint_row.bounds();
            }
        }
    }

    /// Chooses a length for which no angular row has a response much below 1.
    fn choose_length(&mut self, constraint: &Constraint, rows: &mut [Row], bodies: &[BlockBody]) {
        let length_for = |side: usize| {
            let body = constraint.sides(bodies)[side];
            let (radius, share) =
                (body.spin.radii.max_element(), constraint.shares[side].max(MIN_LENGTH_SHARE));
            (body.yields() && radius.is_positive()).then(|| radius * share.widen().inverse_sqrt())
        };
        let length = (0..2).filter_map(length_for).min().unwrap_or(Real::ONE);
        if length == self.length {
            return;
        }
        let factor = self.length / length;
        self.length = length;
        for (joint_row, row) in self.rows.iter().zip(rows) {
            if joint_row.is_angular() {
                row.rescale(factor);
            }
        }
    }
}

/// The response of an angular row, were both bodies to turn about the anchor: Σ s·length² / (r² + d²),
/// with r the radius of gyration about the axis and d the distance of the centre from it.
fn pivot_response(
    axis: Vector,
    levers: [Vector; 2],
    length: Real,
    constraint: &Constraint,
    bodies: &[BlockBody],
) -> Real {
    let mut response = Real::ZERO;
    for (side, body) in constraint.sides(bodies).into_iter().enumerate() {
        let moment =
            body.spin.speed_of(axis).length_squared() + levers[side].cross(axis).length_squared();
        if moment.is_positive() {
            response +=
                length.times(length).over(moment).min(MAX_PIVOT_RESPONSE) * constraint.shares[side];
        }
    }
    response
}
