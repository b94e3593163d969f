//! One joint as it stands at the start of a tick, if the lanes can solve it.

use alloc::vec::Vec;
use core::ops::Range;

use crate::frame::{JointData, JointId, JointImpulses, JointSolver, Locks, Motor};
use crate::math::narrow::{DISTANCE, Narrow, Narrow3, RATIO, SPEED};
use crate::math::precise::{Real, Vector, Wide, real};
use crate::step::bodies::{BodyIndex, StepBody};
use crate::step::solver::input::Input;
use crate::step::solver::joint_rows::{
    AngleGauge, Angles, Coordinate, JointLoad, JointRow, RowKind, SpringRow, anchor_of,
    default_friction, gyration_about, pivot_response, reduced_mass,
};
use crate::step::solver::plan::{PlannedJoint, fits_lanes};
use crate::step::tuning::{
    JOINT_BIAS_RATE, JOINT_CORRECTION_SPEED, MAX_WIDE_ANCHOR_TRAVEL, MAX_WIDE_JOINT_TURN,
    MAX_WIDE_WELD_TURN, MIN_WIDE_RESPONSE,
};

/// The most radii of gyration in a row's lever, which is what a Jacobian's format holds.
const MAX_LEVERAGE: i32 = 15;
/// In metres, so that a lever can turn right round within the range of a separation.
const MAX_SIZE: Real = real!(16);
/// In metres, so that twice the half distance between two bodies stays within range.
const MAX_HALF_DISTANCE: Real = real!(100000);
/// The room beside a limit that is not there.
const OPEN: Real = real!(1000);
/// The greatest resistance of a spring, which is within its format.
const MAX_RESISTANCE: Real = real!(8);

/// One angular coordinate, with all that acts on it. Angles are times the joint's length.
#[derive(Clone, Copy, Default)]
pub struct AngularRow {
    pub coordinate: Coordinate,
    pub is_lock: bool,
    /// The torque of a unit of the row's impulse.
    pub moment: Narrow3<DISTANCE>,
    /// How far the row may move down and up.
    pub rooms: [Narrow<DISTANCE>; 2],
    /// In the order of `JointImpulses`.
    pub impulses: [Narrow<SPEED>; 4],
    pub spring: Option<WideSpring>,
    pub motor: Option<WideMotor>,
    pub max_friction: Narrow<SPEED>,
}

#[derive(Clone, Copy, Default)]
pub struct WideSpring {
    /// The impulse for each metre from the target.
    pub stiffness: Narrow<SPEED>,
    pub resistance: Narrow<RATIO>,
    pub from_target: Narrow<DISTANCE>,
}

#[derive(Clone, Copy, Default)]
pub struct WideMotor {
    pub velocity: Narrow<SPEED>,
    /// Set for a servo.
    pub from_target: Option<Narrow<DISTANCE>>,
    pub max_impulse: Narrow<SPEED>,
}

/// Each pair has the joint's second body first, like a manifold's subject.
pub struct WideJoint {
    pub id: JointId,
    pub bodies: [BodyIndex; 2],
    pub mass: Real,
    pub share: Real,
    /// Whether the joint has no neighbours to settle with, and so needs no softness.
    pub is_rigid: bool,
    pub levers: [Vector; 2],
    /// Each body's least radius of gyration.
    pub thinnest: [Real; 2],
    /// From the first body's anchor to the second's.
    pub span: Vector,
    pub impulse: Vector,
    /// What angular rows are multiplied by: the joint's size.
    pub length: Real,
    /// Its place among the angular rows of all joints. Locks come first.
    pub rows: Range<usize>,
    pub load: JointLoad,
    pub angles: [Real; 2],
    pub counted_twist: Real,
    pub solved_by: JointSolver,
}

/// What it takes to fill a joint's angular rows.
struct Context<'a> {
    input: Input<'a>,
    stored: &'a JointImpulses,
    angles: Angles,
    /// Turns a stored angular impulse into a row's, and a strength into its greatest impulse.
    per_stored_impulse: Real,
    per_strength: Real,
}

impl WideJoint {
    /// Gives `None` for a joint that needs the block solver in this tick. Adds the others' angular rows.
    pub fn new(
        input: Input<'_>,
        planned: &PlannedJoint,
        solved_by: JointSolver,
        rows: &mut Vec<AngularRow>,
    ) -> Option<Self> {
        let Input { frame, bodies, clock, .. } = input;
        let (data, [first, second]) = (planned.joint.data(frame), planned.joint.bodies);
        if !(fits_lanes(&data.def) && is_calm(input, data, first) && is_calm(input, data, second)) {
            return None;
        }
        let sides = [&bodies[second], &bodies[first]];
        let levers = [
            &sides[0].rotation * anchor_of(frame, sides[0], &data.local_frames[1]),
            &sides[1].rotation * anchor_of(frame, sides[1], &data.local_frames[0]),
        ];
        let half_apart = sides[0].center().half_way_from(sides[1].center());
        let (mass, share) = reduced_mass([sides[1].mass, sides[0].mass]);
        let stored = frame.caches.joint_impulses.get(data.id.slot());
        // After a change of mass, the block solver brings the impulses into their new unit.
        if !half_apart.is_within(MAX_HALF_DISTANCE)
            || stored.is_some_and(|stored| stored.mass != mass)
        {
            return None;
        }
        let stored = stored.unwrap_or(&JointImpulses::NONE);
        let sizes = [
            BodySize::new(input, sides[0], levers[0])?,
            BodySize::new(input, sides[1], levers[1])?,
        ];
        let least =
            sizes.iter().map(|size| size.squared).filter(|size| size.is_positive()).min()?;
        let per_stored = Real::ONE / (1 << clock.refinement);

        let mut joint = Self {
            id: data.id,
            bodies: [second, first],
            mass,
            share,
            is_rigid: planned.is_alone,
            levers: [sizes[0].lever, sizes[1].lever],
            thinnest: [sizes[0].thinnest, sizes[1].thinnest],
            span: half_apart * 2 + levers[0] - levers[1],
            impulse: Vector::from_fn(|axis| stored.axes[axis][JointImpulses::LIMITS]) * per_stored,
            length: least.sqrt(),
            rows: rows.len()..rows.len(),
            load: JointLoad::new(&data.def),
            angles: [Real::ZERO; 2],
            counted_twist: Real::ZERO,
            solved_by,
        };
        let fits = joint.add_rows(input, planned, stored, rows)
            && joint.is_well_conditioned(input, &sizes, stored, &rows[joint.rows.clone()]);
        if !fits {
            rows.truncate(joint.rows.start);
        }
        fits.then_some(joint)
    }

    /// Adds the angular rows, and tells whether they fit the lanes.
    fn add_rows(
        &mut self,
        input: Input<'_>,
        planned: &PlannedJoint,
        stored: &JointImpulses,
        rows: &mut Vec<AngularRow>,
    ) -> bool {
        let Input { frame, bodies, clock, .. } = input;
        let data = planned.joint.data(frame);
        let mut gauge = AngleGauge::new(frame, data, stored, self.share);
        let rotation = |side: usize| {
            bodies[planned.joint.bodies[side]].pose.rotation * data.local_frames[side].rotation
        };
        let angles = gauge.measure([rotation(0), rotation(1)]);
        gauge.follow(&angles);
        (self.angles, self.counted_twist) = (gauge.last, gauge.counted_twist());

        let per_length = Real::ONE / self.length;
        let context = Context {
            input,
            stored,
            angles,
            per_stored_impulse: per_length / (1 << clock.refinement),
            per_strength: per_length / clock.sub_step_rate(),
        };
        let friction =
            if planned.is_limp { default_friction(clock, self.length) } else { Real::ZERO };
        let mut fits = true;
        JointRow::each_angular_of(&data.def, self.mass, friction, |row| {
            if rows[self.rows.start..].last().is_none_or(|last| last.coordinate != row.coordinate) {
                rows.push(AngularRow {
                    coordinate: row.coordinate,
                    moment: Narrow3::new(context.angles.gradient(row.coordinate) * self.length),
                    rooms: [Narrow::MAX; 2],
                    ..AngularRow::default()
                });
            }
            if let Some(last) = rows.last_mut() {
                fits &= self.take_row(&context, row, last);
            }
        });
        self.rows.end = rows.len();
        rows[self.rows.clone()].sort_by_key(|row| !row.is_lock);
        fits
    }

    /// Adds one thing that acts on a coordinate to its row, and tells whether it fits the lanes.
    #[inline]
    fn take_row(&self, context: &Context<'_>, row: JointRow, wide: &mut AngularRow) -> bool {
        let angle = context.angles.value(row.coordinate);
        let distance = |difference: Real| Narrow::new(difference.clamp(-OPEN, OPEN) * self.length);
        let max_impulse = |strength: Real| Narrow::new(strength.times(context.per_strength).cap());
        let stored = context.stored.get(row.coordinate.0, row.slot());
        wide.impulses[row.slot()] = Narrow::new(stored * context.per_stored_impulse);
        match row.kind {
            RowKind::Lock(target) => {
                wide.is_lock = true;
                wide.rooms = [distance(angle - target), distance(target - angle)];
            }
            RowKind::Limits([min, max]) => {
                wide.rooms[0] = min.map_or(Narrow::MAX, |min| distance(angle - min));
                wide.rooms[1] = max.map_or(Narrow::MAX, |max| distance(max - angle));
            }
            RowKind::Friction { strength } => wide.max_friction = max_impulse(strength),
            RowKind::Motor { motor: Motor { velocity, target, .. }, strength, .. } => {
                wide.motor = Some(WideMotor {
                    velocity: Narrow::new(Real::from_fx(velocity) * self.length),
                    from_target: target.map(|target| distance(angle - Real::from_fx(target))),
                    max_impulse: max_impulse(strength),
                });
            }
            RowKind::Spring { spring, target } => {
                let (axis, rate) =
                    (context.angles.gradient(row.coordinate), context.input.clock.sub_step_rate());
                let response =
                    |at_anchor: bool| self.angular_response(context.input, axis, at_anchor);
                let law = SpringRow::new(
                    &spring,
                    [self.mass, self.length],
                    rate,
                    response(false),
                    || response(true),
                );
                let spring = WideSpring {
                    stiffness: Narrow::new(law.stiffness.min(MAX_RESISTANCE * 16) * rate),
                    resistance: Narrow::new(law.resistance),
                    from_target: distance(angle - target),
                };
                wide.spring = Some(spring);
                return law.resistance <= MAX_RESISTANCE
                    && spring.stiffness < Narrow::MAX
                    && spring.from_target.get().abs() < MAX_SIZE * 3;
            }
            RowKind::RodDamping => return false,
        }
        true
    }

    /// The response of an angular row, were the bodies to turn about their centres or about the anchor.
    fn angular_response(&self, input: Input<'_>, axis: Vector, at_anchor: bool) -> Real {
        let mut response = Real::ZERO;
        for (side, share) in [self.share, Real::ONE - self.share].into_iter().enumerate() {
            let body = &input.bodies[self.bodies[side]];
            if body.mass.is_positive() {
                let spin = body.mobility(input.frame.collider_at(body.collider)).spin;
                response += share
                    * if at_anchor {
                        pivot_response(&spin, self.levers[side], axis, self.length)
                    } else {
                        spin.speed_from(axis * self.length).length_squared().cap()
                    };
            }
        }
        response
    }

    /// Whether the rows keep their precision in 32 bits, and the joint is neither drawn out nor so taut
    /// that its bodies need added inertia.
    fn is_well_conditioned(
        &self,
        Input { clock, .. }: Input<'_>,
        sizes: &[BodySize; 2],
        stored: &JointImpulses,
        rows: &[AngularRow],
    ) -> bool {
        let (mut error, mut longest_moment) = (self.span.length_bound(), Wide::ZERO);
        for row in rows {
            error = error.max(-row.rooms[0].min(row.rooms[1]).get());
            longest_moment = longest_moment.max(row.moment.get().length_squared());
        }
        let rate = clock.sub_step_rate();
        let mut responds = rows.is_empty();
        for (size, share) in sizes.iter().zip([self.share, Real::ONE - self.share]) {
            if !size.squared.is_positive() {
                continue;
            }
            let [force, torque] = stored.stress;
            let stiffness = (force.times(size.lever.length_bound()) + torque.widen()).cap();
            let is_taut =
                stiffness * 2 > (size.thinnest * size.thinnest * rate) * (1 << clock.refinement);
            let longest = size.thinnest * MAX_LEVERAGE;
            if (is_taut && !self.is_rigid) || longest_moment > longest.times(longest) {
                return false;
            }
            responds |= (share * self.length).times(self.length)
                >= size.squared.round().times(MIN_WIDE_RESPONSE);
        }
        responds
            && error <= self.length
            && error.times(JOINT_BIAS_RATE * rate) <= JOINT_CORRECTION_SPEED.widen()
    }
}

/// Whether a body is still, or dynamic and slow enough that its inertia and the joint's axes can be frozen.
#[inline]
fn is_calm(Input { bodies, clock, .. }: Input<'_>, joint: &JointData, index: BodyIndex) -> bool {
    let (body, flags) = (&bodies[index], bodies.flags(index));
    let is_weld = joint.def.freedoms[3..].iter().all(|freedom| freedom.lock().is_some());
    let max_turn = if is_weld { MAX_WIDE_WELD_TURN } else { MAX_WIDE_JOINT_TURN };
    let spin = body.motion.angular_velocity + body.gain[1];
    !flags.is_awake
        || (flags.is_dynamic
            && body.locks == Locks::NONE
            && !spin.is_longer_than(max_turn * clock.tick_rate))
}

/// The lengths that a body brings to a joint. All are zero for one that stands still.
#[derive(Clone, Copy, Default)]
struct BodySize {
    lever: Vector,
    /// The square of the greatest radius of gyration about the anchor.
    squared: Wide,
    /// The least radius of gyration about the centre of mass.
    thinnest: Real,
}

impl BodySize {
    /// Gives `None` if the lengths do not fit the lanes.
    #[inline]
    fn new(Input { frame, clock, .. }: Input<'_>, body: &StepBody, lever: Vector) -> Option<Self> {
        if !body.mass.is_positive() {
            return Some(Self::default());
        }
        let radii = frame.collider_at(body.collider).mass.radii;
        let thinnest = radii.min_element();
        let (squared, most) =
            (gyration_about(frame, body, lever), MAX_SIZE.min(thinnest * MAX_LEVERAGE));
        let top_speed = radii.max_element() * MAX_WIDE_ANCHOR_TRAVEL * clock.tick_rate;
        let fits = squared <= most.times(most)
            && !body.motion.angular_velocity.cross(lever).is_longer_than(top_speed);
        fits.then_some(Self { lever, squared, thinnest })
    }
}
