//! The bodies that have manifolds, in the solver's units.

use alloc::vec::Vec;

use super::rates::{Rates, TIME};
use crate::frame::{BodyKind, Frame, Locks};
use crate::geometry::{Collider, SpinFrame};
use crate::math::lanes::{Isa, Row, Sums};
use crate::math::narrow::{DISTANCE, Narrow, Narrow3, SPEED};
use crate::math::precise::{Real, Vector};
use crate::step::actors::{Actor, ActorId, Cast};
use crate::step::clock::Clock;
use crate::step::integrate::Outcome;

/// Per metre, up to 256: one over a radius of gyration.
pub(super) const INVERSE_LENGTH: u32 = 22;

/// The index of the body that stands in for all that are still, and for empty lanes.
pub(super) const STILL: u32 = 0;

/// What a body brings to the solve.
#[derive(Clone, Copy, Default)]
pub(super) struct Given {
    pub speed: Row<SPEED>,
    /// What gravity and forces add in each sub-step.
    pub gain: Row<SPEED>,
    /// Turns a torque arm in world axes into the spin part of a Jacobian.
    pub spin_axes: [Narrow3<INVERSE_LENGTH>; 3],
    pub inner_radius: Real,
    pub locks: Locks,
    /// In world axes.
    pub surface_velocity: Narrow3<SPEED>,
    /// How many dynamic bodies it overlaps deeply, and whether it does so with any other.
    pub crowding: i32,
    is_pressed: bool,
    pub is_whirling: bool,
    pub meets_whirl: bool,
}

#[derive(Default)]
pub(super) struct Bodies {
    pub given: Vec<Given>,
    pub speeds: Vec<Row<SPEED>>,
    /// What the last sub-step's gravity, forces and contacts added. A warm start applies those
    /// same impulses again, so adding this does it without a pass over the contacts.
    pub changes: Vec<Row<SPEED>>,
    speeds_before: Vec<Row<SPEED>>,
    marks: Vec<Row<SPEED>>,
    /// How far each body has come in this tick, exactly and rounded.
    exact_travels: Vec<Sums<SPEED, TIME>>,
    pub travels: Vec<Row<DISTANCE>>,
    /// Until then all travels are zero, and need not be read.
    pub have_moved: bool,
    /// Whether any manifold can bounce, and whether one has since the bodies last moved.
    pub may_kick: bool,
    pub has_kicked: bool,
    /// Whether any body is locked along an axis, is a conveyor, or whirls.
    pub have_locks: bool,
    pub have_conveyors: bool,
    pub have_whirls: bool,
    least_inner_radius: Real,
    by_actor: Vec<u32>,
    sub_steps: i32,
    sub_step: Narrow<TIME>,
}

/// A body that does not yield holds its spin times its reach.
#[inline(always)]
fn spin_frame(actor: &Actor, collider: &Collider) -> SpinFrame {
    if actor.identity.kind == BodyKind::Dynamic {
        return actor.mobility(collider).spin;
    }
    SpinFrame {
        axes: None,
        radii: Vector::splat(collider.reach),
        inverse_radii: Vector::splat(Real::ONE / collider.reach),
    }
}

impl Bodies {
    pub fn reset(&mut self, cast: &Cast, clock: &Clock, rates: &Rates) {
        (self.sub_steps, self.sub_step) = (clock.sub_steps, rates.sub_step);
        (self.have_moved, self.have_locks, self.have_conveyors, self.have_whirls) =
            Default::default();
        self.least_inner_radius = Real::ONE;
        self.by_actor.clear();
        self.by_actor.resize(cast.roles.len(), STILL);
        self.given.clear();
        self.speeds.clear();
        self.changes.clear();
        self.speeds_before.clear();
        self.exact_travels.clear();
        self.travels.clear();
        self.push(Given::default());
    }

    fn push(&mut self, given: Given) {
        self.given.push(given);
        self.speeds.push(given.speed);
        self.changes.push(given.gain);
        self.speeds_before.push(Row::ZERO);
        self.exact_travels.push(Sums::default());
        self.travels.push(Row::ZERO);
    }

    #[inline]
    pub fn index_of(&self, actor: ActorId) -> u32 {
        self.by_actor[actor.index()]
    }

    /// The index of a body, which is taken in if it is awake or a conveyor.
    #[inline]
    pub fn find_or_add(&mut self, frame: &Frame, cast: &Cast, id: ActorId) -> u32 {
        match self.index_of(id) {
            STILL if cast.role(id).is_awake || cast.role(id).is_conveyor => {
                self.add(frame, cast, id)
            }
            index => index,
        }
    }

    fn add(&mut self, frame: &Frame, cast: &Cast, id: ActorId) -> u32 {
        let (actor, is_conveyor) = (&cast[id], cast.role(id).is_conveyor);
        let collider = frame.collider_at(actor.collider);
        let spin = spin_frame(actor, collider);
        let SpinFrame { axes, inverse_radii, .. } = &spin;
        self.have_locks |= actor.locks.intersects(Locks::TRANSLATION);
        self.have_conveyors |= is_conveyor;
        self.least_inner_radius = self.least_inner_radius.min(collider.inner_radius);
        self.have_whirls |= actor.is_whirling;
        let spin_axis =
            |i: usize| match axes {
                Some(axes) => Narrow3::new(axes.rows[i] * inverse_radii[i]),
                None => Narrow3::new(Vector::from_fn(|j| {
                    if i == j { inverse_radii[i] } else { Real::ZERO }
                })),
            };
        let index = self.given.len() as u32;
        self.by_actor[id.index()] = index;
        self.push(Given {
            speed: Row::from_parts([
                actor.motion.velocity,
                spin.speed_of(actor.motion.angular_velocity),
            ]),
            gain: Row::from_parts([
                actor.gain[0] / self.sub_steps,
                if actor.gain[1] == Vector::ZERO {
                    Vector::ZERO
                } else {
                    spin.speed_of(actor.gain[1]) / self.sub_steps
                },
            ]),
            spin_axes: [spin_axis(0), spin_axis(1), spin_axis(2)],
            inner_radius: collider.inner_radius,
            locks: actor.locks,
            is_whirling: actor.is_whirling,
            surface_velocity: if is_conveyor {
                Narrow3::new(actor.surface_velocity(frame))
            } else {
                Narrow3::default()
            },
            ..Given::default()
        });
        index
    }

    #[inline]
    pub fn note_meeting(&mut self, [subject, other]: [u32; 2]) {
        if self.have_whirls {
            for [own, other] in [[subject, other], [other, subject]] {
                self.given[own as usize].meets_whirl |= self.given[other as usize].is_whirling;
            }
        }
    }

    /// Tells whether an overlap is deep.
    #[inline]
    pub fn note_overlap(&mut self, bodies: [u32; 2], other_yields: bool, depth: Real) -> bool {
        // Most are far too shallow for any body, which shows without a look at these two.
        let is_deep_for = |side: usize| depth * 4 > self.given[bodies[side] as usize].inner_radius;
        let is_deep = depth * 4 > self.least_inner_radius
            && (is_deep_for(0) || (other_yields && is_deep_for(1)));
        if is_deep {
            self.note_deep_overlap(bodies, other_yields);
        }
        is_deep
    }

    #[cold]
    fn note_deep_overlap(&mut self, bodies: [u32; 2], other_yields: bool) {
        if other_yields {
            bodies.into_iter().for_each(|body| self.given[body as usize].crowding += 1);
        } else {
            self.given[bodies[0] as usize].is_pressed = true;
        }
    }

    /// Changes a body's speeds as of `time`, a fraction of the coming sub-step. The whole sub-step
    /// will run at the new speeds, so its travel is set back by the difference.
    pub fn kick(&mut self, body: u32, change: [Vector; 2], time: Real) {
        let (body, [linear, angular]) = (body as usize, self.speeds[body as usize].parts());
        let change = [self.given[body].locks.restrict(change)[0], change[1]];
        self.speeds[body] = Row::from_parts([linear + change[0], angular + change[1]]);
        self.exact_travels[body]
            .add(&Row::from_parts(change.map(|part| -part * time)), self.sub_step);
        self.travels[body] = self.exact_travels[body].round();
        (self.have_moved, self.has_kicked) = (true, true);
    }

    /// Gives a body new speeds, which are no part of the next warm start.
    #[inline]
    pub fn overrule(&mut self, body: u32, speed: Row<SPEED>) {
        let old = core::mem::replace(&mut self.speeds[body as usize], speed);
        self.speeds_before[body as usize] =
            self.speeds_before[body as usize].minus(&old.minus(&speed));
    }

    /// Does some work whose changes of speed are no part of the next warm start.
    #[inline(always)]
    pub fn without_warm_start(&mut self, work: impl FnOnce(&mut Self)) {
        self.marks.clone_from(&self.speeds);
        work(self);
        for ((before, mark), speed) in
            self.speeds_before.iter_mut().zip(&self.marks).zip(&self.speeds)
        {
            *before = before.minus(&mark.minus(speed));
        }
    }

    #[inline]
    pub fn travel(&self, body: u32) -> [Vector; 2] {
        self.exact_travels[body as usize].parts()
    }

    pub fn warm_start<I: Isa>(&mut self, isa: I) {
        self.speeds_before.copy_from_slice(&self.speeds);
        isa.run(
            #[inline(always)]
            || {
                for (speed, change) in self.speeds.iter_mut().zip(&self.changes) {
                    *speed = (speed.load(isa) + change.load(isa)).store();
                }
            },
        );
    }

    /// Moves every body through one sub-step.
    pub fn drift<I: Isa>(&mut self, isa: I, rates: &Rates) {
        (self.have_moved, self.has_kicked) = (true, false);
        isa.run(
            #[inline(always)]
            || {
                for ((exact, rounded), speed) in
                    self.exact_travels.iter_mut().zip(&mut self.travels).zip(&self.speeds)
                {
                    exact.add(speed, rates.sub_step);
                    *rounded = exact.round();
                }
            },
        );
    }

    pub fn note_change<I: Isa>(&mut self, isa: I) {
        isa.run(
            #[inline(always)]
            || {
                for ((change, speed), before) in
                    self.changes.iter_mut().zip(&self.speeds).zip(&self.speeds_before)
                {
                    *change = (speed.load(isa) - before.load(isa)).store();
                }
            },
        );
    }

    /// Parts that no impulse reached keep their guard bits, so an idle contact changes nothing.
    #[inline(always)]
    pub fn amend(&self, id: ActorId, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        let index = self.index_of(id) as usize;
        if index == STILL as usize || actor.identity.kind != BodyKind::Dynamic {
            return;
        }
        let (Given { speed, gain, .. }, end, travel) =
            (&self.given[index], &self.speeds[index], &self.exact_travels[index]);
        let n = self.sub_steps;
        let is_pushed = |i: usize| {
            let (speed, gain) = (speed.get(i).get(), gain.get(i).get());
            end.get(i).get() != speed + gain * n
                || !travel.is(i, speed * n + gain * (n * (n + 1) / 2), self.sub_step)
        };
        let ([velocity, spin], [shift, turn]) = (end.parts(), travel.parts());
        let pushed = [is_pushed(0), is_pushed(1), is_pushed(2)];
        let choose = |solved: Vector, free: Vector| {
            Vector::from_fn(|i| if pushed[i] { solved[i] } else { free[i] })
        };
        outcome.velocity[0] = choose(velocity, outcome.velocity[0]);
        outcome.travel[0] = choose(shift, outcome.travel[0]);
        outcome.is_pushed = pushed.contains(&true);
        let Given { is_pressed, meets_whirl, crowding, .. } = self.given[index];
        (outcome.is_pressed, outcome.is_beset) =
            (is_pressed, is_pressed || meets_whirl || crowding > 0);
        if (3..6).any(is_pushed) {
            let frame = spin_frame(actor, collider);
            (outcome.velocity[1], outcome.travel[1]) =
                (frame.angular_velocity_of(spin), frame.angular_velocity_of(turn));
            outcome.is_pushed = true;
        }
    }
}
