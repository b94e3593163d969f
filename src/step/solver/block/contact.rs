//! A manifold that is solved directly, through the sub-steps of one tick. Its rows are those of a
//! contact in lanes, but the first tangent turns to lie along the friction.

use alloc::vec::Vec;

use super::body::BlockBody;
use super::constraint::{Constraint, Friction, MAX_IMPULSE, PairVector, Row};
use super::timing::Timing;
use crate::frame::Manifold;
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Vector, real};
use crate::step::solver::friction::sticking_speed;
use crate::step::solver::restitution::{Bounce, strikes, time_of_impact};
use crate::step::solver::softness::contact_bias;
use crate::step::tuning::{
    DIRECT_CONTACT_BIAS_RATE, DIRECT_CONTACT_COMPLIANCE, DIRECT_SLIP_SPEED, MAX_PUSH_SPEED,
};

/// The range of a stored separation, in metres.
const MAX_SEPARATION: Real = real!(64);
/// In rad/s. Times a lever, it stays within range.
const MAX_SPIN: Real = real!(100000);

/// The constraint's first body is the manifold's other body, and its second the subject.
pub struct Contact {
    pub constraint: usize,
    /// The manifold's place in the pass's list.
    pub index: usize,
    manifold: Manifold,
    separations: [Real; MAX_POINTS],
    /// The speed at which each point must part, in the sub-step of a bounce.
    rebounds: [Real; MAX_POINTS],
    tangent: Vector,
    /// The velocity of the subject's surface against the other's.
    surface_velocity: Vector,
    /// The sum of the normal impulses over the sub-steps so far.
    pub total_impulse: Real,
}

impl Contact {
    pub fn row_count(manifold: &Manifold) -> usize {
        manifold.points().len() + 2 + usize::from(manifold.friction_radius > Narrow::ZERO)
    }

    pub fn new(
        constraint: usize,
        index: usize,
        manifold: &Manifold,
        surface_velocity: Vector,
    ) -> Self {
        Self {
            constraint,
            index,
            manifold: *manifold,
            separations: manifold.points.map(|point| point.separation.get()),
            rebounds: [Real::ZERO; MAX_POINTS],
            tangent: manifold.tangent.get(),
            surface_velocity,
            total_impulse: Real::ZERO,
        }
    }

    /// Adds the contact's rows, with the last tick's impulses.
    pub fn load_impulses(&self, rows: &mut Vec<Row>) {
        let normal = self.manifold.points().iter().map(|point| point.impulse);
        for impulse in
            normal.chain(self.manifold.friction_impulse).take(Self::row_count(&self.manifold))
        {
            rows.push(Row {
                impulse: impulse.get(),
                is_free: impulse != Narrow::ZERO,
                bounds: [-MAX_IMPULSE, MAX_IMPULSE],
                ..Row::default()
            });
        }
    }

    fn point_count(&self) -> usize {
        self.manifold.point_count.into()
    }

    fn tangents(&self) -> [Vector; 2] {
        [self.tangent, self.manifold.normal.get().cross(self.tangent)]
    }

    fn jacobian(
        &self,
        lever: Vector,
        direction: Vector,
        [other, subject]: [&BlockBody; 2],
    ) -> PairVector {
        let other_lever = lever + self.manifold.other_offset.get();
        [direction, other.arm(direction.cross(other_lever)), subject.arm(lever.cross(direction))]
    }

    /// How the surfaces slip at the centre of friction.
    fn slip(&self, [other, subject]: [&BlockBody; 2]) -> Vector {
        let lever = self.manifold.friction_lever.get();
        let velocity_at = |body: &BlockBody, lever: Vector| {
            body.speed[0]
                + body.angular_velocity().map(|spin| spin.clamp(-MAX_SPIN, MAX_SPIN)).cross(lever)
        };
        let relative = velocity_at(subject, lever)
            - velocity_at(other, lever + self.manifold.other_offset.get());
        (relative + self.surface_velocity).reject_from(self.manifold.normal.get())
    }

    pub fn choose_friction(&self, sides: [&BlockBody; 2]) -> Friction {
        let Manifold { static_friction, dynamic_friction, .. } = self.manifold;
        let load: Real = self.manifold.points().iter().map(|point| point.impulse.get()).sum();
        let slips = self.slip(sides).is_longer_than(sticking_speed(load));
        let coefficient = if slips { dynamic_friction } else { static_friction };
        Friction { points: self.point_count(), coefficient: coefficient.get() }
    }

    pub fn build_rows(&mut self, constraint: &Constraint, rows: &mut [Row], bodies: &[BlockBody]) {
        let (sides, normal) = (constraint.sides(bodies), self.manifold.normal.get());
        let (points, friction) = rows.split_at_mut(self.point_count());
        // Compliance would take from a bounce.
        let is_bouncing = self.rebounds != [Real::ZERO; MAX_POINTS];
        let compliance = if is_bouncing {
            Real::ZERO
        } else {
            constraint.mass_fraction * DIRECT_CONTACT_COMPLIANCE
        };
        for (row, point) in points.iter_mut().zip(&self.manifold.points) {
            let jacobian = self.jacobian(point.lever.get(), normal, sides);
            let can_act = constraint.build_row(row, jacobian, compliance, bodies);
            row.bounds = [Real::ZERO, if can_act { MAX_IMPULSE } else { Real::ZERO }];
        }
        self.build_friction_rows(constraint, friction, bodies);
    }

    /// The first tangent lies against the slip, or else along the friction.
    fn build_friction_rows(
        &mut self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &[BlockBody],
    ) {
        let (sides, normal) = (constraint.sides(bodies), self.manifold.normal.get());
        let (impulse, slip) = (self.friction_impulse(rows), self.slip(sides));
        let is_sliding = slip.is_longer_than(DIRECT_SLIP_SPEED);
        let direction = if is_sliding { -slip } else { impulse };
        if direction.is_longer_than(DIRECT_SLIP_SPEED)
            && let Some(tangent) = direction.try_normalize()
        {
            self.tangent = tangent.reject_from(normal);
        }
        let lever = self.manifold.friction_lever.get();
        for (row, tangent) in rows.iter_mut().zip(self.tangents()) {
            constraint.build_row(row, self.jacobian(lever, tangent, sides), Real::ZERO, bodies);
            row.bias = tangent.dot(self.surface_velocity);
            row.impulse = tangent.dot(impulse).clamp(-MAX_IMPULSE, MAX_IMPULSE);
        }
        if let Some(twist) = rows.get_mut(2) {
            let moment = normal * self.manifold.friction_radius.get();
            let jacobian = [Vector::ZERO, -sides[0].arm(moment), sides[1].arm(moment)];
            constraint.build_row(twist, jacobian, Real::ZERO, bodies);
        }
        if is_sliding {
            rows[0].bounds = [-rows[0].impulse.abs(), rows[0].impulse.abs()];
        }
    }

    fn friction_impulse(&self, friction: &[Row]) -> Vector {
        let [along, across] = self.tangents();
        along * friction[0].impulse + across * friction[1].impulse
    }

    /// Aims the points at their next separations. This comes before any warm start, which would hide
    /// how fast they approach.
    pub fn aim_push(
        &mut self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &[BlockBody],
        timing: &Timing,
    ) {
        let ([other, subject], speeds) = (constraint.sides(bodies), constraint.speeds(bodies));
        let restitution = self.manifold.restitution.get();
        let pull = self.manifold.normal.get().dot(other.gain[0] - subject.gain[0]);
        for (index, row) in rows[..self.point_count()].iter_mut().enumerate() {
            let closing = self.separations[index] * timing.rate;
            row.bias = contact_bias(closing, DIRECT_CONTACT_BIAS_RATE, MAX_PUSH_SPEED);
            row.is_springy = true;
            self.rebounds[index] = Real::ZERO;
            if !restitution.is_positive() {
                continue;
            }
            // The speeds have this sub-step's gain already, which the law counts by itself.
            let approach = -row.speed(&speeds) - pull;
            if approach.is_positive() && strikes(approach + pull.max(Real::ZERO), closing) {
                let time = time_of_impact(approach, closing);
                let rebound = Bounce::new(restitution, pull, time).rebound_speed(approach) - pull;
                self.rebounds[index] = rebound.max(Real::ZERO);
                row.bias = row
                    .bias
                    .min(closing.max(Real::ZERO) - self.rebounds[index] * (Real::ONE - time));
            }
        }
    }

    /// Moves the separations on by a sub-step, and aims the points at their final speeds.
    pub fn integrate(
        &mut self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &[BlockBody],
        timing: &Timing,
    ) {
        let speeds = constraint.speeds(bodies);
        for (index, row) in rows[..self.point_count()].iter_mut().enumerate() {
            let before = self.separations[index];
            let after = before + row.speed(&speeds) * timing.time;
            self.separations[index] = after.clamp(-MAX_SEPARATION, MAX_SEPARATION);
            // A point that had to be held back has arrived.
            let has_arrived = row.impulse.is_positive();
            row.bias = if has_arrived {
                -self.rebounds[index]
            } else {
                before.max(Real::ZERO) * timing.rate
            };
            row.is_springy = false;
        }
    }

    pub fn add_load(&mut self, rows: &[Row]) {
        self.total_impulse += rows[..self.point_count()].iter().map(|row| row.impulse).sum();
    }

    pub fn store(&self, rows: &[Row], manifold: &mut Manifold) {
        let (points, friction) = rows.split_at(self.point_count());
        for (index, row) in points.iter().enumerate() {
            manifold.points[index].separation = Narrow::new(self.separations[index]);
            manifold.points[index].impulse = Narrow::new(row.impulse.max(Real::ZERO));
        }
        let (impulse, tangent) = (self.friction_impulse(friction), manifold.tangent.get());
        let bitangent = manifold.normal.get().cross(tangent);
        let twist = friction.get(2).map_or(Real::ZERO, |row| row.impulse);
        manifold.friction_impulse =
            [impulse.dot(tangent), impulse.dot(bitangent), twist].map(Narrow::new);
    }
}
