//! A body that has joints or direct contacts. It moves in each sub-step, with every guard bit.

use super::Pace;
use crate::frame::{BodyKind, Frame, Locks};
use crate::geometry::{Collider, SpinFrame};
use crate::math::lanes::Row;
use crate::math::narrow::SPEED;
use crate::math::precise::{Matrix, Real, Rotation, Vector, Wide, real};
use crate::step::actors::{Actor, ActorId, Cast};
use crate::step::integrate::Outcome;
use crate::step::solver::bodies::{Bodies, STILL};
use crate::step::tumble::Top;

/// Of each component, as in the lanes.
const MAX_SPEED: Real = real!(1000);
/// No lever is longer than this many radii of gyration, which keeps each joint well conditioned.
const MAX_LEVERAGE: i32 = 256;
/// In metres.
const MAX_RADIUS: Real = real!(350);
/// A strained link that turns this fast, in rad/s, is ringing and not swinging.
const RINGING: i32 = 8;
/// Far above any inertia that counts, in kg·m².
const MAX_INERTIA: Wide = real!(1000000000).times(real!(1000000000));

/// What a body's joints ask of its inertia.
///
/// A taut joint turns a body back into line like a spring, of stiffness force × lever. Integrated
/// explicitly, that spring would blow up a light link in a loaded chain. So as much of it as the link's
/// own inertia cannot bear is made implicit: the link counts as h² times the stiffness, and in each
/// sub-step loses momentum that is not its own.
#[derive(Clone, Copy, Default)]
pub(super) struct Strain {
    inertia: Wide,
    /// The longest.
    lever: Real,
    /// Whether a joint has found that it must be solved again.
    pub is_excessive: bool,
}

impl Strain {
    #[inline]
    pub fn add(&mut self, inertia: Wide, lever: Real) {
        *self = Self {
            inertia: (self.inertia + inertia).min(MAX_INERTIA),
            lever: self.lever.max(lever),
            ..*self
        };
    }
}

/// When a member is fitted to its strain.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// It goes on just as the last tick left it.
    NewTick,
    NewSubStep,
    Retry,
}

/// Its place in the lanes, if it has iterative contacts. Each side passes on what it changes.
struct Lane {
    index: u32,
    /// The lanes hold this for the whole tick.
    spin: SpinFrame,
    speed: Row<SPEED>,
    travel: [Vector; 2],
}

pub(super) struct Member {
    pub actor: ActorId,
    /// Its velocity and its spin speeds.
    pub speed: [Vector; 2],
    /// Zero unless it is dynamic.
    pub mass: Real,
    /// With the strain.
    pub spin: SpinFrame,
    /// Turns a moment in world axes into the spin part of a Jacobian.
    arm_axes: Matrix,
    /// Of its principal axes if it tumbles, and else of its own.
    pub orientation: Rotation,
    pub matrix: Matrix,
    /// In this tick so far.
    pub travel: [Vector; 2],
    /// What gravity and forces add in each sub-step, in world axes.
    pub gain: [Vector; 2],
    pub locks: Locks,
    pub is_moving: bool,
    pub strain: Strain,
    /// Whether its radii changed when it was last steadied.
    pub is_reweighed: bool,
    pub has_direct_joint: bool,
    pub is_pushed: bool,
    pub is_driven: bool,
    pub is_pressed: bool,
    pub is_beset: bool,
    /// Whether it has several joints. A body on one carries no other, and is as stable as a pendulum.
    carries: bool,
    own_radii: Vector,
    top: Option<Top>,
    lane: Option<Lane>,
}

impl Member {
    pub fn new(frame: &Frame, cast: &Cast, id: ActorId, pace: &Pace) -> Self {
        let (actor, collider) = (&cast[id], frame.collider_at(cast[id].collider));
        let is_dynamic = actor.identity.kind == BodyKind::Dynamic;
        let unit = Vector::splat(Real::ONE);
        let spin = if is_dynamic {
            actor.mobility(collider).spin
        } else {
            SpinFrame { axes: None, radii: unit, inverse_radii: unit }
        };
        let (mut orientation, mut matrix, mut top) = (actor.pose.rotation, actor.rotation, None);
        if let Some(axes) = spin.axes.filter(|_| !actor.locks.intersects(Locks::ROTATION)) {
            (orientation, matrix) = (orientation * collider.mass.axes, axes.transpose());
            top = Some(Top::new(spin.radii, spin.inverse_radii));
        }
        Self {
            actor: id,
            speed: [actor.motion.velocity, spin.speed_of(actor.motion.angular_velocity)],
            mass: actor.mass,
            spin,
            arm_axes: Matrix::IDENTITY,
            orientation,
            matrix,
            travel: [Vector::ZERO; 2],
            gain: actor
                .gain
                .map(|gain| if gain == Vector::ZERO { gain } else { gain / pace.sub_steps }),
            locks: if is_dynamic { actor.locks } else { Locks::NONE },
            is_moving: cast.role(id).is_awake,
            strain: Strain::default(),
            is_reweighed: true,
            has_direct_joint: false,
            is_pushed: false,
            is_driven: false,
            is_pressed: false,
            is_beset: false,
            carries: frame.derived.joints.members(actor.identity.id.slot()).len() > 1,
            own_radii: spin.radii,
            top,
            lane: None,
        }
    }

    #[inline]
    pub fn yields(&self) -> bool {
        self.mass.is_positive()
    }

    /// Whether the strain has given it more inertia than it has of its own about any axis.
    #[inline]
    pub fn is_steadied(&self) -> bool {
        self.spin.radii.max_element() > self.own_radii.max_element()
    }

    /// Safe within a solve too, where speeds may be far beyond their limit.
    #[inline]
    pub fn angular_velocity(&self) -> Vector {
        self.spin.angular_velocity_of(within_limit(self.speed[1]))
    }

    /// The turn from the body's own axes to those of [`orientation`](Self::orientation), if any.
    #[inline]
    pub fn axes_from_body(&self, collider: &Collider) -> Option<Rotation> {
        (self.top.is_some() && collider.mass.axes != Rotation::IDENTITY)
            .then(|| collider.mass.axes.inverse())
    }

    #[inline(always)]
    pub fn arm(&self, moment: Vector) -> Vector {
        if self.is_moving { &self.arm_axes * moment } else { Vector::ZERO }
    }

    /// The arms of pushes along X, Y and Z at a lever.
    #[inline(always)]
    pub fn arms_at(&self, lever: Vector) -> [Vector; 3] {
        if !self.is_moving {
            return [Vector::ZERO; 3];
        }
        let [x, y, z] = self.arm_axes.rows;
        Matrix { rows: [x.cross(lever), y.cross(lever), z.cross(lever)] }.transpose().rows
    }

    /// Marks it as reweighed if it has a direct joint, and the strain calls for much more than it has.
    /// Otherwise forgets the strain.
    pub fn judge_strain(&mut self) {
        let radii = self.spin.radii.to_array().into_iter().filter(|radius| radius.is_positive());
        let is_too_thin = |radius: Real| {
            radius < MAX_RADIUS
                && self.carries
                && self.strain.inertia > self.mass.times(radius * radius * 2)
        };
        self.is_reweighed = self.has_direct_joint
            && self.yields()
            && (self.strain.is_excessive || radii.min().is_some_and(is_too_thin));
        if !self.is_reweighed {
            self.strain = Strain::default();
        }
    }

    /// Fits its inertia to the strain, which it then forgets.
    #[inline]
    pub fn steady(&mut self, occasion: Occasion) {
        let at_least = |least: Real| {
            self.own_radii
                .map(|own| if own.is_positive() { own.max(least.min(MAX_RADIUS)) } else { own })
        };
        let (strain, old) = (core::mem::take(&mut self.strain), self.spin);
        let (lever_floor, thinnest) = (strain.lever / MAX_LEVERAGE, self.own_radii.min_element());
        let is_strained =
            self.yields() && self.carries && strain.inertia > self.mass.times(thinnest * thinnest);
        let own = at_least(lever_floor);
        let radii = if is_strained {
            at_least(lever_floor.max((strain.inertia / self.mass).sqrt()))
        } else {
            own
        };
        self.is_reweighed = radii != old.radii || occasion == Occasion::NewTick;
        if radii != old.radii {
            let inverse_radii =
                radii.map(|radius| if radius.is_positive() { Real::ONE / radius } else { radius });
            self.spin = SpinFrame { radii, inverse_radii, ..old };
            self.top = self.top.map(|_| Top::new(radii, inverse_radii));
            self.speed[1] = self.speed[1].capped_scale(radii.scale(old.inverse_radii));
        }
        if radii != own && occasion != Occasion::NewTick {
            let ratios = if occasion == Occasion::Retry { old.radii } else { own }
                .scale(self.spin.inverse_radii);
            let kept = ratios.map(|ratio| ratio.min(Real::ONE)).map(|ratio| ratio * ratio);
            // Half of the implicit method's damping is enough for a swing, and leaves a chain twice as much
            // of it. Direct links that ring after a snap need all, or they throw their load.
            let spared = if occasion == Occasion::Retry {
                Real::ZERO
            } else if !self.has_direct_joint {
                real!(0.5)
            } else {
                (Real::ONE - self.angular_velocity().length_bound() / RINGING)
                    .clamp(Real::ZERO, real!(0.5))
            };
            let kept = kept.map(|part| part + (Real::ONE - part) * spared);
            self.speed[1] = self.speed[1].scale(kept);
        }
        if self.is_reweighed || self.top.is_some() {
            let axes = self.spin.axes.unwrap_or(Matrix::IDENTITY);
            for i in 0..3 {
                self.arm_axes.rows[i] = axes.rows[i] * self.spin.inverse_radii[i];
            }
        }
    }

    pub fn has_lane(&self) -> bool {
        self.lane.is_some()
    }

    pub fn find_lane(&mut self, frame: &Frame, cast: &Cast, bodies: &Bodies) {
        let (actor, index) = (&cast[self.actor], bodies.index_of(self.actor));
        if self.yields() && index != STILL {
            let spin = actor.mobility(frame.collider_at(actor.collider)).spin;
            self.lane = Some(Lane {
                index,
                spin,
                speed: bodies.speeds[index as usize],
                travel: [Vector::ZERO; 2],
            });
        }
    }

    /// Takes in gravity and forces, which come through the lanes if it is in those.
    #[inline]
    pub fn begin_sub_step(&mut self, bodies: &Bodies) {
        let Some(lane) = &self.lane else {
            self.speed =
                [self.speed[0] + self.gain[0], self.speed[1] + self.spin.speed_of(self.gain[1])];
            return;
        };
        if bodies.has_kicked && bodies.travel(lane.index) != lane.travel {
            let [shift, turn] = bodies.travel(lane.index);
            let setback =
                [shift - lane.travel[0], lane.spin.angular_velocity_of(turn - lane.travel[1])];
            self.orientation = Rotation::from_scaled_axis(setback[1]) * self.orientation;
            self.travel = [self.travel[0] + setback[0], self.travel[1] + setback[1]];
        }
        self.listen(bodies);
    }

    /// Takes in what the lanes have done.
    #[inline]
    pub fn listen(&mut self, bodies: &Bodies) {
        let Some(lane) = &mut self.lane else { return };
        let now = bodies.speeds[lane.index as usize];
        let [linear, angular] = now.minus(&core::mem::replace(&mut lane.speed, now)).parts();
        self.speed[0] += linear;
        if angular != Vector::ZERO {
            self.speed[1] += convert(angular, &lane.spin, &self.spin);
        }
    }

    /// Hands its speeds to the lanes.
    #[inline]
    pub fn tell(&mut self, bodies: &mut Bodies) {
        if self.yields() {
            self.speed = [within_limit(self.speed[0]), within_limit(self.speed[1])];
        }
        if let Some(lane) = &mut self.lane {
            lane.speed =
                Row::from_parts([self.speed[0], convert(self.speed[1], &self.spin, &lane.spin)]);
            bodies.overrule(lane.index, lane.speed);
        }
    }

    /// Moves through one sub-step.
    #[inline]
    pub fn drift(&mut self, bodies: &Bodies, pace: &Pace) {
        if let Some(lane) = self.lane.as_mut().filter(|_| bodies.may_kick) {
            lane.travel = bodies.travel(lane.index);
        }
        self.travel[0] += self.speed[0] * pace.time;
        let turn = self.spin.angular_velocity_of(self.speed[1]) * pace.time;
        self.travel[1] += turn;
        self.orientation = match &self.top {
            None => (Rotation::from_scaled_axis(turn) * self.orientation).renormalize(),
            Some(top) => {
                let (axes, [spin]) = top.turn(
                    self.orientation,
                    [self.speed[1].scale(self.spin.inverse_radii)],
                    pace.time,
                );
                self.speed[1] = within_limit(spin.capped_scale(self.spin.radii));
                axes
            }
        };
        self.matrix = self.orientation.to_matrix();
        if self.top.is_some() {
            self.spin.axes = Some(self.matrix.transpose());
        }
    }

    /// Replaces a dynamic body's outcome.
    pub fn amend(&self, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        if actor.identity.kind == BodyKind::Dynamic {
            *outcome = Outcome {
                travel: self.travel,
                velocity: [self.speed[0], self.spin.angular_velocity_of(self.speed[1])],
                rotation: Some(
                    self.axes_from_body(collider)
                        .map_or(self.orientation, |axes| (self.orientation * axes).renormalize()),
                ),
                is_pushed: outcome.is_pushed || self.is_pushed,
                is_driven: self.is_driven,
                is_braked: false,
                is_pressed: outcome.is_pressed || self.is_pressed,
                is_beset: outcome.is_beset || self.is_beset,
            };
        }
    }
}

/// The same angular velocity as spin speeds in another frame.
#[inline(always)]
fn convert(speed: Vector, from: &SpinFrame, to: &SpinFrame) -> Vector {
    if from.axes.is_none() && from.radii == to.radii {
        speed
    } else {
        to.speed_of(from.angular_velocity_of(speed))
    }
}

#[inline(always)]
fn within_limit(speeds: Vector) -> Vector {
    speeds.map(|speed| speed.clamp(-MAX_SPEED, MAX_SPEED))
}
