//! A joint's state, and its rows.

use alloc::boxed::Box;
use alloc::vec::Vec;

use smallvec::SmallVec;

use super::frames::{Frames, LinearAxes, wrenches};
use super::gear::Gear;
use super::row::MeasuredRow;
use crate::frame::{JointData, JointId, JointImpulses, JointSolver};
use crate::math::precise::{Real, Vector};
use crate::step::solver::block::body::BlockBody;
use crate::step::solver::block::constraint::{Constraint, Row};
use crate::step::solver::block::timing::Timing;
use crate::step::solver::input::Input;
use crate::step::solver::joint_rows::{
    Coordinate, JointLoad, JointRow, RowKind, SpringRow, anchor_of, default_friction,
    gyration_about, pivot_response,
};
use crate::step::solver::plan::PlannedJoint;
use crate::step::tuning::{BEARABLE_ROD_STIFFNESS, MIN_LENGTH_SHARE, MIN_ROD_LENGTH};

/// Keeps the compliance across a rod above zero.
const MAX_ROD_STIFFNESS: Real = Real::from_int(1_000_000);

pub struct Joint {
    pub(super) id: JointId,
    pub constraint: usize,
    pub(super) solved_by: JointSolver,
    /// A gear's are those of its second joint.
    pub(super) frames: Frames,
    pub(super) gear: Option<Box<Gear>>,
    /// What each of the constraint's rows means.
    pub(super) rows: SmallVec<[MeasuredRow; 8]>,
    pub(super) levers: [Vector; 2],
    /// About the distance between the anchors.
    span: Real,
    /// The sizes of the linear and the angular impulse. A tick begins with the last one's, or the bodies'
    /// energy would leap with their inertia.
    pub(super) stress: [Real; 2],
    /// The same of the last correction, which would turn a light link past straight just as a load does.
    pub(super) correction_stress: [Real; 2],
    /// The damping across a rod that the rows were last built for.
    pub(super) rod_damping: Real,
    pub(super) load: JointLoad,
}

impl Joint {
    /// `sides` are the planned joint's `all_bodies`, and `constraint` the place of its constraint.
    pub fn new(
        input: Input<'_>,
        (planned, solved_by): (&PlannedJoint, JointSolver),
        (constraint, mass): (usize, Real),
        sides: &[usize],
        bodies: &[BlockBody],
    ) -> Self {
        let (frame, data) = (input.frame, planned.joint.data(input.frame));
        let last = frame.caches.joint_impulses.get(data.id.slot());
        let stored = last.unwrap_or(&JointImpulses::NONE);
        let frames_of = |data: &JointData, stored: &JointImpulses, first: usize| {
            Frames::new(input, data, stored, [sides[first], sides[first + 1]], bodies)
        };
        let mut rows = SmallVec::new();
        let (frames, gear) = match data.geared.map(|ids| ids.map(|id| frame.joint_data(id))) {
            Some([Ok(first), Ok(second)]) => {
                let phase = last.map(|last| last.angles);
                let gear = Gear::new(
                    data,
                    [first, second],
                    frames_of(first, &JointImpulses::NONE, 0),
                    phase,
                );
                rows.push(MeasuredRow::new(JointRow {
                    coordinate: gear.coordinates[1],
                    kind: RowKind::Lock(Real::ZERO),
                }));
                (frames_of(second, &JointImpulses::NONE, 2), Some(Box::new(gear)))
            }
            _ => {
                let friction = if planned.is_limp {
                    default_friction(input.clock, size_of(input, planned))
                } else {
                    Real::ZERO
                };
                JointRow::each_of(&data.def, mass, friction, |row| {
                    rows.push(MeasuredRow::new(row))
                });
                let mut frames = frames_of(data, stored, 0);
                if frames.linear_axes == LinearAxes::Line && solved_by == JointSolver::Direct {
                    let across =
                        |axis| JointRow { coordinate: Coordinate(axis), kind: RowKind::RodDamping };
                    rows.extend([1, 2].map(|axis| MeasuredRow::new(across(axis))));
                }
                frames.has_axes = frames.linear_axes == LinearAxes::FirstBody
                    || rows
                        .iter()
                        .any(|measured: &MeasuredRow| measured.row.coordinate.is_angular());
                (frames, None)
            }
        };
        Self {
            id: data.id,
            constraint,
            solved_by,
            frames,
            gear,
            rows,
            levers: [Vector::ZERO; 2],
            span: Real::ZERO,
            stress: stored.stress.map(|stress| stress / (1 << input.clock.refinement)),
            correction_stress: [Real::ZERO; 2],
            rod_damping: Real::ZERO,
            load: JointLoad::new(&data.def),
        }
    }

    /// Adds the joint's rows, with the last tick's impulses in the unit `mass`.
    pub fn add_rows(&self, input: Input<'_>, mass: Real, rows: &mut Vec<Row>) {
        let stored =
            input.frame.caches.joint_impulses.get(self.id.slot()).unwrap_or(&JointImpulses::NONE);
        let factor = stored.mass / (1 << input.clock.refinement) / mass;
        for MeasuredRow { row, .. } in &self.rows {
            let impulse = stored.get(row.coordinate.0, row.slot());
            let is_unbounded = matches!(row.kind, RowKind::Lock(_) | RowKind::Spring { .. });
            let mut row =
                Row { impulse, is_free: impulse != Real::ZERO || is_unbounded, ..Row::default() };
            row.rescale(factor);
            rows.push(row);
        }
    }

    /// Finds each row's direction and value, and the levers, as the bodies now stand.
    pub fn measure(&mut self, bodies: &[BlockBody]) {
        let measurement = self.frames.measure(bodies, |body| &body.pose);
        self.frames.gauge.follow(&measurement.angles);
        (self.levers, self.span) = (measurement.levers, measurement.span.length_bound());
        for row in &mut self.rows {
            row.direction = measurement.direction(row.row.coordinate);
            row.value = measurement.value(row.row.coordinate);
        }
        if let Some(gear) = &mut self.gear {
            self.rows[0].value = gear.follow(&measurement, bodies);
        }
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
        let has_new_inertia =
            constraint.sides().iter().any(|side| bodies[side.body].has_new_inertia);
        if has_new_inertia {
            self.choose_lengths(constraint, rows, bodies);
        }
        self.rod_damping = self.rod_stiffness(timing);
        let (sides, levers) = (self.frames.bodies, self.levers);
        for (measured, row) in self.rows.iter_mut().zip(rows) {
            let (coordinate, direction, length) =
                (measured.row.coordinate, measured.direction, measured.length);
            let [a, b] = wrenches(
                sides,
                levers,
                coordinate,
                if length == Real::ONE { direction } else { direction * length },
            );
            let can_act = match &self.gear {
                None => constraint.build_row(row, &[a, b], bodies),
                Some(gear) => {
                    let [c, d] = gear.wrenches(length);
                    constraint.build_row(row, &[a, b, c, d], bodies)
                }
            };
            match measured.row.kind {
                RowKind::RodDamping => measured.resistance = self.rod_damping,
                RowKind::Spring { spring, .. } if has_new_inertia => {
                    let about_anchor = |side: usize| {
                        let body = sides[side];
                        pivot_response(&bodies[body].spin, levers[side], direction, length)
                            * constraint.share_of(body)
                    };
                    let tuned = || {
                        if coordinate.is_angular() {
                            about_anchor(0) + about_anchor(1)
                        } else {
                            Real::ONE
                        }
                    };
                    measured.set_spring(SpringRow::new(
                        &spring,
                        [constraint.mass, length],
                        timing.rate,
                        row.response,
                        tuned,
                    ));
                }
                _ => {}
            }
            row.compliance += measured.compliance(constraint.mass_fraction);
            if !self.load.is_broken {
                row.bounds = if can_act { measured.bounds(timing) } else { [Real::ZERO; 2] };
            }
        }
    }

    /// Chooses a length for which no angular row has a response much below 1. A gear's row is also divided
    /// by any ratio above 1, so that its response stays within range.
    fn choose_lengths(&mut self, constraint: &Constraint, rows: &mut [Row], bodies: &[BlockBody]) {
        let lengths = constraint.sides().iter().filter_map(|side| {
            let (body, share) = (&bodies[side.body], side.share.max(MIN_LENGTH_SHARE));
            let radius = body.spin.radii.max_element();
            (body.yields() && radius.is_positive()).then(|| radius * share.widen().inverse_sqrt())
        });
        let angular = lengths.min().unwrap_or(Real::ONE);
        for (measured, row) in self.rows.iter_mut().zip(rows) {
            let mut length = if measured.row.coordinate.is_angular() { angular } else { Real::ONE };
            if let Some(gear) = &self.gear {
                let of_first = if gear.coordinates[0].is_angular() { angular } else { Real::ONE };
                length = length.min(of_first / gear.ratio.abs());
            }
            if length != measured.length {
                row.rescale(measured.length / length);
                measured.length = length;
            }
        }
    }

    /// A taut rod draws its ends into line like a spring too, of stiffness force / length. This is as much
    /// of that as the bodies cannot bear, as k·h²/m.
    pub(super) fn rod_stiffness(&self, timing: &Timing) -> Real {
        if self.frames.linear_axes != LinearAxes::Line || self.solved_by != JointSolver::Direct {
            return Real::ZERO;
        }
        let stiffness = self.stress[0] * timing.time / self.span.max(MIN_ROD_LENGTH);
        (stiffness - BEARABLE_ROD_STIFFNESS).clamp(Real::ZERO, MAX_ROD_STIFFNESS)
    }
}

fn size_of(Input { frame, bodies, .. }: Input<'_>, planned: &PlannedJoint) -> Real {
    let sides = planned
        .joint
        .bodies
        .iter()
        .map(|&body| &bodies[body])
        .zip(&planned.joint.data(frame).local_frames);
    let yielding = sides.filter(|(body, _)| body.mass.is_positive());
    let squares = yielding.map(|(body, local_frame)| {
        gyration_about(frame, body, anchor_of(frame, body, local_frame))
    });
    squares.min().unwrap_or_default().sqrt()
}
