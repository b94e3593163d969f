//! A manifold that is solved directly, through the sub-steps of one tick. Its rows are those of a
//! contact in lanes, but the first tangent of friction and of rolling turns to lie along its impulse.

use alloc::vec::Vec;

use super::body::BlockBody;
use super::constraint::{Constraint, Friction, MAX_IMPULSE, Row};
use super::timing::Timing;
use crate::frame::Manifold;
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Vector, real};
use crate::step::clock::Clock;
use crate::step::solver::curve::Curve;
use crate::step::solver::friction::sticking_speed;
use crate::step::solver::restitution::keep_rebound;
use crate::step::solver::softness::contact_bias;
use crate::step::tuning::{
    DIRECT_CONTACT_BIAS_RATE, DIRECT_CONTACT_COMPLIANCE, DIRECT_SLIP_SPEED, MAX_PUSH_SPEED,
};

/// The range of a stored separation, in metres.
const MAX_SEPARATION: Real = real!(64);
/// In rad/s. Times a lever, it stays within range.
const MAX_SPIN: Real = real!(100000);

/// Three rows: two along tangents, which share a cone, and one about the normal.
#[derive(Clone, Copy)]
struct Tangential {
    tangent: Vector,
    normal: Vector,
}

impl Tangential {
    fn tangents(&self) -> [Vector; 2] {
        [self.tangent, self.normal.cross(self.tangent)]
    }

    fn impulse(&self, rows: &[Row]) -> Vector {
        let [along, across] = self.tangents();
        along * rows[0].impulse + across * rows[1].impulse
    }

    /// Lays the first tangent against a `slip`, or else along the impulse, which stays as it is.
    fn turn(&mut self, rows: &mut [Row], slip: Vector) {
        let [along, across] = self.tangents();
        let [impulse, applied, spent] =
            [|row: &Row| row.impulse, |row: &Row| row.applied, |row: &Row| row.spent]
                .map(|part| along * part(&rows[0]) + across * part(&rows[1]));
        let is_sliding = slip.is_longer_than(DIRECT_SLIP_SPEED);
        let direction = if is_sliding { -slip } else { impulse };
        if direction.is_longer_than(DIRECT_SLIP_SPEED)
            && let Some(tangent) = direction.try_normalize()
        {
            self.tangent = tangent.reject_from(self.normal);
        }
        for (row, tangent) in rows.iter_mut().zip(self.tangents()) {
            [row.impulse, row.applied, row.spent] = [impulse, applied, spent]
                .map(|part| tangent.dot(part).clamp(-MAX_IMPULSE, MAX_IMPULSE));
        }
        if is_sliding {
            rows[0].bounds = [-rows[0].impulse.abs(), rows[0].impulse.abs()];
        }
    }

    /// The rows' impulses, about a manifold's own tangents and normal.
    fn stored(&self, rows: &[Row], tangent: Vector, clock: &Clock) -> [Narrow<SPEED>; 3] {
        let impulse = self.impulse(rows);
        [impulse.dot(tangent), impulse.dot(self.normal.cross(tangent)), rows[2].impulse]
            .map(|impulse| Narrow::new(impulse * clock.stored_sub_steps()))
    }
}

/// Its rows are those of the points, then three of friction, and then any three of rolling.
pub struct Contact {
    pub constraint: usize,
    /// The manifold's place in the pass's list.
    pub index: usize,
    /// The subject, then the other body.
    bodies: [usize; 2],
    manifold: Manifold,
    /// Each point's separation at the start of the sub-step, over the sub-step's time.
    closing: [Real; MAX_POINTS],
    curves: [Curve; MAX_POINTS],
    /// The speed at which each point must part, in the sub-step of a bounce.
    pub rebounds: [Real; MAX_POINTS],
    sliding: Tangential,
    rolling: Tangential,
    /// The velocity of the subject's surface against the other's.
    surface_velocity: Vector,
    /// The sum of the normal impulses over the sub-steps so far.
    pub total_impulse: Real,
}

impl Contact {
    /// The rows that can be free at once.
    pub fn row_count(manifold: &Manifold) -> usize {
        let twist = usize::from(manifold.friction_radius > Narrow::ZERO);
        manifold.points().len() + 2 + twist + manifold.rolling.map_or(0, |_| 3)
    }

    pub fn new(
        constraint: usize,
        index: usize,
        bodies: [usize; 2],
        manifold: &Manifold,
        surface_velocity: Vector,
        clock: &Clock,
    ) -> Self {
        let tangential =
            Tangential { tangent: manifold.tangent.get(), normal: manifold.normal.get() };
        Self {
            constraint,
            index,
            bodies,
            manifold: *manifold,
            closing: [Real::ZERO; MAX_POINTS],
            curves: manifold.points.map(|point| Curve::of(&point, Real::ZERO, clock)),
            rebounds: [Real::ZERO; MAX_POINTS],
            sliding: tangential,
            rolling: tangential,
            surface_velocity,
            total_impulse: Real::ZERO,
        }
    }

    /// Adds the contact's rows, with the last tick's impulses.
    pub fn add_rows(&self, rows: &mut Vec<Row>, bodies: &[BlockBody], clock: &Clock) {
        let mut add = |impulse: Narrow<SPEED>, friction: Option<Friction>| {
            rows.push(Row {
                impulse: impulse.get() / (1 << clock.refinement),
                is_free: impulse != Narrow::ZERO,
                bounds: [-MAX_IMPULSE, MAX_IMPULSE],
                friction,
                ..Row::default()
            });
        };
        let manifold = &self.manifold;
        for point in manifold.points() {
            add(point.impulse, None);
        }
        let mut add_three = |impulses: [Narrow<SPEED>; 3], [tangential, normal]: [Real; 2]| {
            let rows = [(tangential, false), (tangential, true), (normal, false)];
            for (impulse, (coefficient, is_second)) in impulses.into_iter().zip(rows) {
                add(impulse, Some(Friction { coefficient, is_second }));
            }
        };
        let load = manifold.load();
        let slips = self.slips(bodies)[0].is_longer_than(sticking_speed(load));
        let friction =
            if slips { manifold.dynamic_friction } else { manifold.static_friction }.get();
        let of_twist = if manifold.friction_radius > Narrow::ZERO { friction } else { Real::ZERO };
        add_three(manifold.friction_impulse, [friction, of_twist]);
        if let Some(rolling) = manifold.rolling {
            add_three(rolling.impulses, rolling.coefficients.map(Narrow::get));
        }
    }

    fn point_count(&self) -> usize {
        self.manifold.point_count.into()
    }

    /// How the surfaces slip at the centre of friction, and how the subject rolls on the other body.
    fn slips(&self, bodies: &[BlockBody]) -> [Vector; 2] {
        let [subject, other] = self.bodies.map(|body| &bodies[body]);
        let [own_spin, other_spin] = [subject, other]
            .map(|body| body.angular_velocity().map(|spin| spin.clamp(-MAX_SPIN, MAX_SPIN)));
        let lever = self.manifold.friction_lever.get();
        let relative = subject.speed[0] + own_spin.cross(lever)
            - other.speed[0]
            - other_spin.cross(lever + self.manifold.other_offset.get());
        [relative + self.surface_velocity, own_spin - other_spin]
            .map(|slip| slip.reject_from(self.sliding.normal))
    }

    /// A force on the subject at a lever, and the opposite on the other body.
    fn pushing(&self, lever: Vector, direction: Vector) -> [(usize, [Vector; 2]); 2] {
        let other_lever = lever + self.manifold.other_offset.get();
        [
            (self.bodies[0], [direction, lever.cross(direction)]),
            (self.bodies[1], [-direction, direction.cross(other_lever)]),
        ]
    }

    fn turning(&self, moment: Vector) -> [(usize, [Vector; 2]); 2] {
        [(self.bodies[0], [Vector::ZERO, moment]), (self.bodies[1], [Vector::ZERO, -moment])]
    }

    pub fn build_rows(&mut self, constraint: &Constraint, rows: &mut [Row], bodies: &[BlockBody]) {
        let normal = self.sliding.normal;
        let (points, rest) = rows.split_at_mut(self.point_count());
        for (row, point) in points.iter_mut().zip(&self.manifold.points) {
            let can_act =
                constraint.build_row(row, &self.pushing(point.lever.get(), normal), bodies);
            row.compliance += constraint.mass_fraction * DIRECT_CONTACT_COMPLIANCE;
            row.bounds = [Real::ZERO, if can_act { MAX_IMPULSE } else { Real::ZERO }];
        }
        let ([slip, roll], (sliding, rolling)) = (self.slips(bodies), rest.split_at_mut(3));
        self.sliding.turn(sliding, slip);
        for (row, tangent) in sliding.iter_mut().zip(self.sliding.tangents()) {
            constraint.build_row(
                row,
                &self.pushing(self.manifold.friction_lever.get(), tangent),
                bodies,
            );
            row.bias = tangent.dot(self.surface_velocity);
        }
        constraint.build_row(
            &mut sliding[2],
            &self.turning(normal * self.manifold.friction_radius.get()),
            bodies,
        );
        if let Some(radius) = self.manifold.rolling.map(|rolling| rolling.radius.get()) {
            self.rolling.turn(rolling, roll * radius);
            let [along, across] = self.rolling.tangents();
            for (row, axis) in rolling.iter_mut().zip([along, across, normal]) {
                constraint.build_row(row, &self.turning(axis * radius), bodies);
            }
        }
    }

    /// A point's separation, from how far the bodies have come.
    fn separation(&self, point: usize, bodies: &[BlockBody]) -> Real {
        let point = &self.manifold.points[point];
        let mut separation = point.separation.get().widen();
        for (body, [force, moment]) in self.pushing(point.lever.get(), self.sliding.normal) {
            let [shift, turn] = bodies[body].pose.travel;
            separation += force.wide_dot(shift) + moment.wide_dot(turn);
        }
        separation.cap().clamp(-MAX_SEPARATION, MAX_SEPARATION)
    }

    /// Lets open separations close.
    pub fn aim_push(&mut self, rows: &mut [Row], bodies: &[BlockBody], timing: &Timing) {
        for (point, row) in rows[..self.point_count()].iter_mut().enumerate() {
            self.closing[point] = self.separation(point, bodies) * timing.rate;
            row.bias = self.closing[point].max(Real::ZERO) + self.curves[point].speed;
            row.is_springy = true;
        }
    }

    /// Once the points have been stopped, has those that have bounced part again, and tells whether there
    /// are any. By Poisson's law that takes no more than e times the impulse that stopped them, and so joints
    /// that forbid it are not fought.
    pub fn aim_rebounds(
        &self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &[BlockBody],
    ) -> bool {
        if self.rebounds == [Real::ZERO; MAX_POINTS] {
            return false;
        }
        let [subject, other] = self.bodies.map(|body| bodies[body].gain[0]);
        let pull = self.sliding.normal.dot(other - subject);
        for (point, row) in rows[..self.point_count()].iter_mut().enumerate() {
            if self.rebounds[point].is_positive() {
                let more =
                    (row.impulse + constraint.bounce_impulse) * self.manifold.restitution.get();
                row.bounds[1] = row.bounds[1].min(row.impulse + more);
                row.bias = keep_rebound(row.bias, self.rebounds[point], pull);
            }
        }
        true
    }

    /// Takes the impulses of the points that have bounced out of their rows, so that no later solve takes them
    /// back. Those solves ask for no rebound, and so can only lose energy.
    pub fn end_rebounds(&mut self, constraint: &mut Constraint, rows: &mut [Row]) {
        for (point, row) in rows[..self.point_count()].iter_mut().enumerate() {
            if core::mem::take(&mut self.rebounds[point]).is_positive()
                && row.bounds[1].is_positive()
            {
                constraint.bounce_impulse += row.impulse;
                (row.impulse, row.applied) = (Real::ZERO, Real::ZERO);
                (row.bias, row.bounds[1]) = (self.closing[point].max(Real::ZERO), MAX_IMPULSE);
            }
        }
    }

    /// Asks for overlaps to open.
    pub fn aim_correction(&self, rows: &mut [Row]) {
        for (row, &closing) in rows.iter_mut().zip(&self.closing[..self.point_count()]) {
            row.adjustment =
                contact_bias(closing, DIRECT_CONTACT_BIAS_RATE, MAX_PUSH_SPEED).min(Real::ZERO);
        }
    }

    /// Aims the points at their final speeds. One that had to be held back has arrived.
    pub fn aim_relax(&self, rows: &mut [Row]) {
        for (point, row) in rows[..self.point_count()].iter_mut().enumerate() {
            let allowance = if row.impulse.is_positive() {
                Real::ZERO
            } else {
                self.closing[point].max(Real::ZERO)
            };
            row.bias = allowance + self.curves[point].speed;
            row.is_springy = false;
        }
    }

    pub fn end_sub_step(&mut self, constraint: &mut Constraint, rows: &[Row], timing: &Timing) {
        for (point, curve) in self.manifold.points.iter_mut().zip(&mut self.curves) {
            point.separation = Narrow::new(point.separation.get() + curve.speed / timing.rate);
            curve.speed += curve.gain;
        }
        self.total_impulse += rows[..self.point_count()].iter().map(|row| row.impulse).sum();
        self.total_impulse += core::mem::take(&mut constraint.bounce_impulse);
    }

    pub fn store(
        &self,
        rows: &[Row],
        bodies: &[BlockBody],
        clock: &Clock,
        manifold: &mut Manifold,
    ) {
        let (points, rest) = rows.split_at(self.point_count());
        for (index, row) in points.iter().enumerate() {
            manifold.points[index].separation = Narrow::new(self.separation(index, bodies));
            manifold.points[index].curving = Narrow::ZERO;
            manifold.points[index].impulse =
                Narrow::new(row.impulse.max(Real::ZERO) * clock.stored_sub_steps());
        }
        let tangent = manifold.tangent.get();
        manifold.friction_impulse = self.sliding.stored(rest, tangent, clock);
        if let Some(rolling) = &mut manifold.rolling {
            rolling.impulses = self.rolling.stored(&rest[3..], tangent, clock);
        }
    }
}
