//! One joint as it stands at the start of a tick, if the lanes can solve it.

use crate::frame::{
    Frame, JointData, JointDef, JointId, JointImpulses, JointKind, JointReaction, Locks,
    SolverKind, SwingTwist,
};
use crate::math::precise::{Real, Vector, real};
use crate::step::bodies::{BodyIndex, StepBodies, StepBody};
use crate::step::clock::Clock;
use crate::step::solver::joint_rows::{
    JointResult, JointRow, RowKind, anchor_of, in_newtons, reduced_mass_and_shares,
};
use crate::step::tuning::{
    JOINT_BIAS_RATE, JOINT_CORRECTION_SPEED, MAX_WIDE_JOINT_TURN, MAX_WIDE_WELD_TURN,
    MIN_WIDE_RESPONSE,
};

pub const MAX_ANGULAR_ROWS: usize = 3;

/// The most radii of gyration in a row's lever, which is what a Jacobian's format holds.
const MAX_LEVERAGE: i32 = 15;
/// In metres, so that a lever can turn right round within the range of a separation.
const MAX_SIZE: Real = real!(16);
/// In metres, so that twice the half distance between two bodies stays within range.
const MAX_HALF_DISTANCE: Real = real!(100000);
/// The room beside a limit that is not there.
const OPEN: Real = real!(1000);

/// A row that locks or limits a turn.
#[derive(Clone, Copy, Default)]
pub struct AngularRow {
    coordinate: usize,
    pub is_lock: bool,
    /// The torque of a unit of the row's impulse.
    pub moment: Vector,
    /// How far the row may move down and up, in radians times the joint's length.
    pub rooms: [Real; 2],
    pub impulse: Real,
}

/// Each pair has the joint's second body first, like a manifold's subject.
pub struct WideJoint {
    id: JointId,
    mass: Real,
    pub share: Real,
    pub levers: [Vector; 2],
    /// From the first body's anchor to the second's.
    pub span: Vector,
    pub impulse: Vector,
    /// What angular rows are multiplied by.
    length: Real,
    twist: Real,
    /// Locks come first.
    angular_rows: [AngularRow; MAX_ANGULAR_ROWS],
    angular_row_count: usize,
}

/// The lengths that a body brings to a joint. All are zero for one that stands still.
#[derive(Clone, Copy, Default)]
struct BodyLengths {
    lever: Vector,
    /// The greatest radius of gyration about the anchor, and the least about the centre of mass.
    size: Real,
    thinnest: Real,
}

impl BodyLengths {
    /// Gives `None` if the lengths do not fit the lanes.
    fn new(frame: &Frame, body: &StepBody, lever: Vector) -> Option<Self> {
        if !body.mass.is_positive() {
            return Some(Self::default());
        }
        let radii = frame.collider_at(body.collider).mass.radii;
        let (thinnest, widest) = (radii.min_element(), radii.max_element());
        let size = (lever.length_squared() + widest.times(widest)).sqrt();
        (size <= MAX_SIZE.min(thinnest * MAX_LEVERAGE)).then_some(Self { lever, size, thinnest })
    }
}

impl WideJoint {
    /// Gives `None` for a joint that needs the block solver in this tick.
    pub fn new(
        frame: &Frame,
        bodies: &StepBodies,
        clock: &Clock,
        id: JointId,
        sides: [BodyIndex; 2],
    ) -> Option<Self> {
        let data = frame.joint_data(id).ok().filter(|data| is_plain(&data.def))?;
        let max_turn = if data.def.kind == JointKind::Fixed {
            MAX_WIDE_WELD_TURN
        } else {
            MAX_WIDE_JOINT_TURN
        };
        let is_calm = |index: BodyIndex| {
            let (body, flags) = (&bodies[index], bodies.flags(index));
            let spin = body.motion.angular_velocity + body.gain[1];
            !flags.is_awake
                || (flags.is_dynamic
                    && body.locks == Locks::NONE
                    && !spin.is_longer_than(max_turn * clock.tick_rate))
        };
        if !(is_calm(sides[0]) && is_calm(sides[1])) {
            return None;
        }

        let [second, first] = [&bodies[sides[0]], &bodies[sides[1]]];
        let levers = [
            &second.rotation * anchor_of(frame, second, &data.local_frames[1]),
            &first.rotation * anchor_of(frame, first, &data.local_frames[0]),
        ];
        let lengths = [
            BodyLengths::new(frame, second, levers[0])?,
            BodyLengths::new(frame, first, levers[1])?,
        ];
        let half_apart = second.center().half_way_from(first.center());
        let (mass, [_, share]) = reduced_mass_and_shares([first.mass, second.mass]);
        let stored = frame.caches.joint_impulses.get(id.slot());
        // After a change of mass, the block solver brings the impulses into their new unit.
        if !half_apart.is_within(MAX_HALF_DISTANCE)
            || stored.is_some_and(|stored| stored.mass != mass)
        {
            return None;
        }
        let impulses = stored.unwrap_or(&JointImpulses::NONE);
        let mut joint = Self {
            id,
            mass,
            share,
            levers: [lengths[0].lever, lengths[1].lever],
            span: half_apart * 2 + levers[0] - levers[1],
            impulse: Vector::from_fn(|axis| impulses.axes[axis][0]),
            length: lengths
                .iter()
                .map(|lengths| lengths.size)
                .filter(|size| size.is_positive())
                .min()?,
            twist: Real::ZERO,
            angular_rows: Default::default(),
            angular_row_count: 0,
        };
        let fits = joint.measure_angles(frame, data, [first, second], impulses)
            && joint.is_well_conditioned(&lengths, impulses, clock);
        fits.then_some(joint)
    }

    pub fn angular_rows(&self) -> &[AngularRow] {
        &self.angular_rows[..self.angular_row_count]
    }

    /// Fills the angular rows, and tells whether they fit the lanes.
    fn measure_angles(
        &mut self,
        frame: &Frame,
        JointData { id, local_frames, def, .. }: &JointData,
        [first, second]: [&StepBody; 2],
        impulses: &JointImpulses,
    ) -> bool {
        let has_limits = def.swing_limit.is_some()
            || def.freedoms[3..].iter().any(|freedom| freedom.limits.is_some());
        if def.kind == JointKind::Ball && !has_limits {
            return true;
        }
        let rotations = [
            first.pose.rotation * local_frames[0].rotation,
            second.pose.rotation * local_frames[1].rotation,
        ];
        let (swing_twist, axes) = (SwingTwist::between(rotations), rotations[0].to_matrix());
        let last_twist = frame.state.reactions.value(id.slot()).twist;
        let twist = swing_twist.twist.turned_towards(def.twist_center(last_twist));
        if def.kind.counts_turns() {
            if twist.abs() >= JointReaction::MAX_TWIST {
                return false;
            }
            self.twist = twist;
        }

        let is_axle = def.has_no_swing() && self.share >= real!(0.5);
        let mut fits = true;
        JointRow::each_of(def, false, |row| {
            let limits = match row.kind {
                _ if !row.is_angular() => return,
                RowKind::Lock(target) if self.angular_row_count < MAX_ANGULAR_ROWS => {
                    [Some(target); 2]
                }
                RowKind::Limits(limits) if self.angular_row_count < MAX_ANGULAR_ROWS => limits,
                _ => {
                    fits = false;
                    return;
                }
            };
            let (gradient, angle) = row.angle(&swing_twist, &axes, twist, is_axle);
            let room = |limit: Option<Real>, side: i32| match limit {
                Some(limit) => ((limit - angle) * side).clamp(-OPEN, OPEN) * self.length,
                None => OPEN,
            };
            let impulse = impulses.of_limits(row.coordinate);
            self.angular_rows[self.angular_row_count] = AngularRow {
                coordinate: row.coordinate,
                is_lock: matches!(row.kind, RowKind::Lock(_)),
                moment: gradient * self.length,
                rooms: [room(limits[0], -1), room(limits[1], 1)],
                impulse: if impulse == Real::ZERO { impulse } else { impulse / self.length },
            };
            self.angular_row_count += 1;
        });
        self.angular_rows[..self.angular_row_count].sort_by_key(|row| !row.is_lock);
        fits
    }

    /// Whether the rows keep their precision in 32 bits, and the joint is neither drawn out nor so taut
    /// that its bodies need added inertia.
    fn is_well_conditioned(
        &self,
        lengths: &[BodyLengths; 2],
        impulses: &JointImpulses,
        clock: &Clock,
    ) -> bool {
        let (rate, rows) = (clock.sub_step_rate(), self.angular_rows());
        let mut error = self.span.length_bound();
        for row in rows {
            error = error.max(-row.rooms[0].min(row.rooms[1]));
        }
        let mut response = Real::ZERO;
        for (&BodyLengths { lever, size, thinnest }, share) in
            lengths.iter().zip([self.share, Real::ONE - self.share])
        {
            if !size.is_positive() {
                continue;
            }
            let [force, torque] = impulses.stress;
            let stiffness = (force.times(lever.length_bound()) + torque.widen()).cap();
            let is_taut = stiffness * 2 > thinnest * thinnest * rate;
            if is_taut || rows.iter().any(|row| row.moment.is_longer_than(thinnest * MAX_LEVERAGE))
            {
                return false;
            }
            let ratio = if size == self.length { Real::ONE } else { self.length / size };
            response += share * ratio * ratio;
        }
        error.times(JOINT_BIAS_RATE * rate) <= JOINT_CORRECTION_SPEED.widen()
            && error <= self.length
            && (rows.is_empty() || response >= MIN_WIDE_RESPONSE)
    }

    /// `of_row` gives a row's last impulse, and its sum over the tick.
    pub fn result(&self, of_row: impl Fn(usize) -> [Real; 2], clock: &Clock) -> JointResult {
        let mut impulses = JointImpulses { mass: self.mass, ..JointImpulses::NONE };
        let last_force = Vector::from_fn(|axis| of_row(axis)[0]);
        let total_force = Vector::from_fn(|axis| of_row(axis)[1]);
        for axis in 0..3 {
            impulses.axes[axis][0] = last_force[axis];
        }
        let (mut last_torque, mut total_torque) = (Vector::ZERO, Vector::ZERO);
        for (index, row) in self.angular_rows().iter().enumerate() {
            let [last, total] = of_row(3 + index);
            *impulses.of_limits_mut(row.coordinate) = last * self.length;
            last_torque += row.moment * last;
            total_torque += row.moment * total;
        }
        impulses.stress = [last_force.length_bound(), last_torque.length_bound()];
        let reaction = JointReaction {
            twist: self.twist,
            force: in_newtons(total_force, self.mass, clock.tick_rate),
            torque: in_newtons(total_torque, self.mass, clock.tick_rate),
        };
        JointResult { id: self.id, reaction, impulses, is_broken: false }
    }
}

/// Whether a joint keeps its anchors together whatever the load, and does no work of its own.
fn is_plain(def: &JointDef) -> bool {
    matches!(def.kind, JointKind::Ball | JointKind::Hinge | JointKind::Fixed)
        && def.solver == SolverKind::Iterative
        && def.break_force.or(def.break_torque).is_none()
        && def.freedoms[3..]
            .iter()
            .all(|freedom| freedom.spring.is_none() && freedom.motor.is_none())
}
