//! Contacts that roll or slide along a curve. Their normal and their levers change within the tick. Taken
//! at its start they would lag, which drains a ball in a bowl and drives a body that rocks. So they are
//! taken at the middle of the tick, and the solver is told how each separation curves about there.
//!
//! The subject is B, and the normal n leads from A to B. R is a surface's radii of curvature as a
//! tensor, u the slip of B on A, and ω = ω_B − ω_A. In A's axes the normal changes at the rate x, and the
//! point of contact runs over the surfaces at σ (Montana, "The kinematics of contact and grasp"):
//!
//! ```text
//! (R_A + R_B)·x = u + R_B·(ω × n)      σ_A = R_A·x      σ_B = σ_A − u
//! ```
//!
//! So n' = ω_A × n + x, a lever has l' = ω × l + σ, and at steady velocities the separation has
//! C'' = n'·u + n·(ω_B × l_B' − ω_A × l_A'). All rates here are per tick.

use super::builder::set_points;
use crate::frame::Manifold;
use crate::geometry::contact::{MAX_POINTS, Point};
use crate::geometry::{Collider, Curvature};
use crate::math::narrow::{Narrow, Narrow3};
use crate::math::precise::{Real, Vector};
use crate::step::bodies::StepBody;
use crate::step::clock::Clock;
use crate::step::tuning::{
    FAST_RUNS_PER_REACH, FRICTION_BAND, MAX_CONTACT_TURN, MAX_TREAD_TURN, PARALLEL_COSINE,
    ROCKING_LEAD, SAME_CONTACT_COSINE, STEADY_CONTACT, SUPPORT_SHARE,
};

/// How one point of contact changes in a tick.
#[derive(Clone, Copy, Default)]
struct Rates {
    normal: Vector,
    /// Of the subject's lever.
    lever: Vector,
    /// C'', in metres.
    curving: Real,
    /// How far the point runs against the moment arms of both bodies, if that opposes their relative turn.
    rocking: Vector,
}

/// Whether a manifold runs along its surfaces: it bore a load and has moved since, or its bodies skim past
/// each other, and only their acceleration could close it. An impact needs the normal of its own moment.
#[inline]
pub(super) fn is_running(
    manifold: &Manifold,
    [subject, other]: [&StepBody; 2],
    old: &[Manifold],
) -> bool {
    let normal = manifold.normal.get();
    let is_same = |old: &&Manifold| old.normal.get().dot(normal) >= SAME_CONTACT_COSINE;
    let Some(old) = old.iter().filter(is_same).max_by_key(|old| old.loaded_points()) else {
        return false;
    };
    let is_steady = (old.normal.get() - normal).is_within(STEADY_CONTACT)
        && (old.friction_lever.get() - manifold.friction_lever.get()).is_within(STEADY_CONTACT);
    // Bodies of like mass do not skim each other for long.
    let is_on_support =
        (manifold.share.get() - Real::ONE.half()).abs() > SUPPORT_SHARE - Real::ONE.half();
    let skims = || {
        is_on_support
            && manifold.min_separation().get()
                <= subject.extra_travel.max(other.extra_travel).min(FRICTION_BAND * 2)
            && !normal.dot(subject.travel - other.travel).is_negative()
    };
    !is_steady && (old.loaded_points() > 0 || skims())
}

/// How much of the subject's travel into a loaded manifold the turns of the bodies make up for, as when it
/// rocks. A sweep knows no turns, and would follow that part into the support.
pub(super) fn rocking_travel(
    manifold: &Manifold,
    [subject, other]: [&StepBody; 2],
    clock: &Clock,
) -> Real {
    let (normal, lever) = (manifold.normal.get(), manifold.friction_lever.get());
    let closing = normal.dot(other.travel - subject.travel);
    if !closing.is_positive() {
        return Real::ZERO;
    }
    let turning = subject.motion.angular_velocity.cross(lever)
        - other.motion.angular_velocity.cross(lever + manifold.other_offset.get());
    (normal.dot(turning) / clock.per_tick).clamp(Real::ZERO, closing)
}

/// Joins the two ends of a line into its centre of pressure, if the bodies roll fast about it and a joint holds
/// their tilt. Such a spin, seen through the slightest turn of its axis within the tick, would seem to lift
/// one end, and a car would weave.
pub(super) fn narrow_tread(
    manifold: &mut Manifold,
    [subject, other]: [&StepBody; 2],
    clock: &Clock,
) {
    let [first, second] = manifold.points() else { return };
    let turn = (subject.motion.angular_velocity - other.motion.angular_velocity) / clock.per_tick;
    let line = second.lever.get() - first.lever.get();
    if turn.dot(line).abs() > line.length_bound() * MAX_TREAD_TURN {
        let separation = manifold.min_separation().get();
        let center = Point { position: manifold.friction_lever.get(), separation };
        set_points(manifold, &[center], manifold.normal.get(), Real::ZERO);
    }
}

/// Moves a manifold on to the middle of the tick. `bodies` are the subject and the other body.
pub(super) fn take_ahead(
    manifold: &mut Manifold,
    bodies: [&StepBody; 2],
    colliders: [&Collider; 2],
    clock: &Clock,
) {
    let turns = bodies.map(|body| body.motion.angular_velocity / clock.per_tick);
    let (normal, reach) = (manifold.normal.get(), colliders[0].reach);
    let level = manifold.min_separation().get() + FRICTION_BAND;

    let mut rates = [Rates::default(); MAX_POINTS];
    let (mut mean, mut touching) = (Rates::default(), 0);
    for (point, rates) in manifold.points().iter().zip(&mut rates) {
        if point.separation.get() > level {
            continue;
        }
        let levers = [point.lever.get(), point.lever.get() + manifold.other_offset.get()];
        let curvatures = [(0, -normal), (1, normal)].map(|(side, outward)| {
            if let Some(uniform) = colliders[side].uniform_curvature() {
                return uniform;
            }
            let StepBody { rotation, center_offset, .. } = bodies[side];
            let place = rotation.unrotate(levers[side] + *center_offset);
            colliders[side].curvature(place, rotation.unrotate(outward)).rotated(rotation)
        });
        let slip = bodies[0].travel + turns[0].cross(levers[0])
            - (bodies[1].travel + turns[1].cross(levers[1]));
        *rates = Rates::new(normal, levers, slip, turns, curvatures).limited(reach);
        mean.normal += rates.normal;
        mean.lever += rates.lever;
        touching += 1;
    }

    let ahead = clock.middle();
    for (point, rates) in manifold.points.iter_mut().zip(&rates) {
        let damping = if rates.rocking == Vector::ZERO {
            Real::ZERO
        } else {
            (rates.rocking.length_bound() * FAST_RUNS_PER_REACH / reach).min(Real::ONE)
        };
        let lead = rates.lever * ahead + rates.rocking * (ROCKING_LEAD * damping);
        point.lever = Narrow3::new(point.lever.get() + lead);
        point.curving = Narrow::new(rates.curving * clock.tick_rate);
    }
    let shared = ahead / touching.max(1);
    manifold.friction_lever = Narrow3::new(manifold.friction_lever.get() + mean.lever * shared);
    let apart = (bodies[0].travel - bodies[1].travel) * ahead;
    manifold.other_offset = Narrow3::new(manifold.other_offset.get() + apart);
    if let Some(normal) = (normal + mean.normal * shared).try_normalize() {
        manifold.normal = Narrow3::new(normal);
        manifold.tangent = Narrow3::new(normal.perpendicular());
    }
}

impl Rates {
    /// Each pair is of the subject B, and then of A.
    fn new(
        normal: Vector,
        levers: [Vector; 2],
        slip: Vector,
        turns: [Vector; 2],
        [of_b, of_a]: [Curvature; 2],
    ) -> Self {
        let (slip, of_b) = (slip.reject_from(normal), without_common_line(of_b, &of_a));
        let rolling = (turns[0] - turns[1]).cross(normal);
        if !rolling.is_within(Curvature::MAX_CHANGE) {
            return Self::default();
        }
        let Some(change) = solve([&of_a, &of_b], normal, slip + of_b.shift(rolling)) else {
            return Self::default();
        };
        // The flatter surface would magnify the rounding of the change.
        let on_b = if of_a.along.abs() < of_b.along.abs() {
            of_a.shift(change) - slip
        } else {
            of_b.shift(rolling - change)
        };
        let of_normal = turns[1].cross(normal) + change;
        let of_levers = [turns[0].cross(levers[0]) + on_b, turns[1].cross(levers[1]) + on_b + slip];
        let curving = of_normal.wide_dot(slip) + normal.cross(turns[0]).wide_dot(of_levers[0])
            - normal.cross(turns[1]).wide_dot(of_levers[1]);
        // A ball or a wheel that rolls keeps its arm, and so does the floor under a body that tips.
        let [own, other] = [0, 1]
            .map(|side| of_levers[side].reject_from(normal) - of_normal * normal.dot(levers[side]));
        let run = if own.length_bound() < other.length_bound() { own } else { other };
        let rocking = if run.wide_dot(rolling).is_positive() { run } else { Vector::ZERO };
        Self { normal: of_normal, lever: of_levers[0], curving: curving.cap(), rocking }
    }

    /// These rates are linear, so they hold only for a small part of a turn. More is cut down to that.
    fn limited(self, reach: Real) -> Self {
        let (turn, way) = (self.normal.length_bound(), self.lever.length_bound());
        if turn <= MAX_CONTACT_TURN && way <= MAX_CONTACT_TURN * reach {
            return self;
        }
        let part = (MAX_CONTACT_TURN / turn).min(MAX_CONTACT_TURN * reach / way);
        let Self { normal, lever, curving, rocking } = self;
        Self {
            normal: normal * part,
            lever: lever * part,
            curving: curving * part,
            rocking: rocking * part,
        }
    }
}

/// Surfaces that are straight in the same direction touch along a line, and their point is one of its
/// ends. That stays where it is.
fn without_common_line(own: Curvature, other: &Curvature) -> Curvature {
    if own.along != Curvature::STRAIGHT || other.along != Curvature::STRAIGHT {
        own
    } else if own.is_round() && !other.is_round() {
        Curvature { direction: other.direction, along: Real::ZERO, ..own }
    } else if own.is_round() {
        Curvature::CORNER
    } else if other.is_round() || own.direction.dot(other.direction).abs() > PARALLEL_COSINE {
        Curvature { along: Real::ZERO, ..own }
    } else {
        own
    }
}

/// The tangent x for which (R_A + R_B)·x is `shift`. `None` if that would turn the normal wildly.
fn solve([a, b]: [&Curvature; 2], normal: Vector, shift: Vector) -> Option<Vector> {
    let is_tame = |change: &Vector| change.is_within(Curvature::MAX_CHANGE);
    if a.is_round() && b.is_round() {
        return Some(shift / (a.along + b.along)).filter(is_tame);
    }
    // In the principal directions u and v of one surface, the sum is [[p, q], [q, r]].
    let u = if a.is_round() { b.direction } else { a.direction };
    let v = normal.cross(u);
    let by_u = a.shift(u) + b.shift(u);
    let (p, q) = (u.dot(by_u), v.dot(by_u));
    let r = a.along + a.across + b.along + b.across - p;
    let (along_u, along_v) = (u.dot(shift), v.dot(shift));
    let determinant = p.times(r) - q.times(q);
    let change = Vector::new(
        (r.times(along_u) - q.times(along_v)).over(determinant),
        (p.times(along_v) - q.times(along_u)).over(determinant),
        Real::ZERO,
    );
    is_tame(&change).then(|| u * change.x + v * change.y)
}
