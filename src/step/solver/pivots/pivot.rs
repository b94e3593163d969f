//! One joint as it stands at the start of a tick, if the lanes can solve it.

use crate::frame::{Frame, JointId, JointKind, Locks, SolverKind};
use crate::frame::{JointData, JointImpulses, JointReaction, SwingTwist};
use crate::math::precise::{Real, Vector, real};
use crate::step::actors::{Actor, ActorId, Cast};
use crate::step::clock::Clock;
use crate::step::solver::linkage::{
    CORRECTION, Duty, RECOVERY, Report, Term, anchor_of, in_newtons, share_out,
};

/// The most rows that lock or limit a turn.
pub(super) const MAX_TURNS: usize = 3;

/// The most that a body may turn in a tick, in radians, while its inertia and the axes of the turns stay frozen.
const MAX_TURN: Real = real!(0.25);
/// The same for a weld, which must not be seen to bend by the square of that.
const MAX_WELDED_TURN: Real = real!(0.04);
/// The most radii of gyration in a row's lever, which is what a Jacobian holds.
const MAX_LEVERAGE: i32 = 15;
/// In metres, so that a lever can turn right round within the range of a separation.
const MAX_SIZE: Real = real!(16);
/// The room beside a limit that is not there.
const OPEN: Real = real!(1000);

/// A row that locks or limits a turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    coordinate: usize,
    pub is_lock: bool,
    /// The torque of a unit of its impulse.
    pub moment: Vector,
    /// How far it may move down and up, in radians times the pivot's length.
    pub rooms: [Real; 2],
    pub impulse: Real,
}

/// Each pair has the joint's second body first, like a manifold's subject.
pub(super) struct Pivot {
    id: JointId,
    mass: Real,
    pub share: Real,
    pub levers: [Vector; 2],
    /// From the first body's anchor to the second's.
    pub span: Vector,
    pub impulse: Vector,
    /// What turns are multiplied by.
    length: Real,
    twist: Real,
    /// Locks come first.
    turns: [Turn; MAX_TURNS],
    turn_count: usize,
}

/// What a body brings to a pivot. All is zero for one that stands still.
#[derive(Clone, Copy, Default)]
struct Build {
    lever: Vector,
    /// Its greatest radius of gyration about the anchor, and its least about its centre.
    size: Real,
    thinnest: Real,
}

impl Pivot {
    pub fn of(
        frame: &Frame,
        cast: &Cast,
        clock: &Clock,
        id: JointId,
        sides: [ActorId; 2],
    ) -> Option<Self> {
        let coupling = frame.joint_data(id).ok().filter(|coupling| is_plain(coupling))?;
        let [second, first] = [&cast[sides[0]], &cast[sides[1]]];
        let most_turn =
            if coupling.def.kind == JointKind::Fixed { MAX_WELDED_TURN } else { MAX_TURN };
        let is_calm = |id: ActorId| {
            let (actor, role) = (&cast[id], cast.role(id));
            let spin = actor.motion.angular_velocity + actor.gain[1];
            !role.is_awake
                || (role.is_dynamic
                    && actor.locks == Locks::NONE
                    && !spin.is_longer_than(most_turn * clock.tick_rate))
        };
        if !(is_calm(sides[0]) && is_calm(sides[1])) {
            return None;
        }
        let levers = [
            &second.rotation * anchor_of(frame, second, &coupling.local_frames[1]),
            &first.rotation * anchor_of(frame, first, &coupling.local_frames[0]),
        ];
        let apart = second.center().half_way_from(first.center());
        let builds = [Build::of(frame, second, levers[0])?, Build::of(frame, first, levers[1])?];
        let (mass, [_, share]) = share_out([first.mass, second.mass]);
        // After a change of mass, the linkage brings the impulses into their new unit.
        let effort = frame
            .caches
            .joint_impulses
            .get(id.slot())
            .map_or(Some(&JointImpulses::NONE), |effort| (effort.mass == mass).then_some(effort))?;
        let mut pivot = Self {
            id,
            mass,
            share,
            levers: [builds[0].lever, builds[1].lever],
            span: apart.is_within(real!(100000)).then(|| apart * 2 + levers[0] - levers[1])?,
            impulse: Vector::from_fn(|axis| effort.axes[axis][0]),
            length: builds
                .iter()
                .map(|build| build.size)
                .filter(|size| size.is_positive())
                .min()?,
            twist: Real::ZERO,
            turns: Default::default(),
            turn_count: 0,
        };
        pivot.measure_turns(frame, coupling, [first, second], effort)?;
        pivot.is_tame(&builds, effort, clock).then_some(pivot)
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns[..self.turn_count]
    }

    /// `None` if there are too many, or a spring or a motor.
    fn measure_turns(
        &mut self,
        frame: &Frame,
        JointData { id, local_frames, def, .. }: &JointData,
        [first, second]: [&Actor; 2],
        effort: &JointImpulses,
    ) -> Option<()> {
        if def.kind == JointKind::Ball
            && def.swing_limit.is_none()
            && def.freedoms[3..].iter().all(|freedom| freedom.limits.is_none())
        {
            return Some(());
        }
        let rotations = [
            first.pose.rotation * local_frames[0].rotation,
            second.pose.rotation * local_frames[1].rotation,
        ];
        let (attitude, axes) = (SwingTwist::between(rotations), rotations[0].to_matrix());
        let twist = attitude
            .twist
            .turned_towards(def.twist_center(frame.state.reactions.value(id.slot()).twist));
        if def.kind.counts_turns() {
            self.twist = Some(twist).filter(|twist| twist.abs() < JointReaction::MAX_TWIST)?;
        }
        let (is_axle, mut fits) = (def.has_no_swing() && self.share >= real!(0.5), true);
        Term::each_of(def, false, |term| {
            let limits = match term.duty {
                _ if !term.is_angular() => return,
                Duty::Lock(target) => [Some(target); 2],
                Duty::Limits(limits) => limits,
                _ => return fits = false,
            };
            let Some(turn) = self.turns.get_mut(self.turn_count) else { return fits = false };
            let (heading, angle) = term.angle(&attitude, &axes, twist, is_axle);
            let room = |limit: Option<Real>, side: i32| {
                limit
                    .map_or(OPEN, |limit| ((limit - angle) * side).clamp(-OPEN, OPEN) * self.length)
            };
            let impulse = effort.of_limits(term.coordinate);
            *turn = Turn {
                coordinate: term.coordinate,
                is_lock: matches!(term.duty, Duty::Lock(_)),
                moment: heading * self.length,
                rooms: [room(limits[0], -1), room(limits[1], 1)],
                impulse: if impulse == Real::ZERO { impulse } else { impulse / self.length },
            };
            self.turn_count += 1;
        });
        self.turns[..self.turn_count].sort_by_key(|turn| !turn.is_lock);
        fits.then_some(())
    }

    /// Whether its rows are well conditioned, and it is neither drawn out nor taut enough to need added inertia.
    fn is_tame(&self, builds: &[Build; 2], effort: &JointImpulses, clock: &Clock) -> bool {
        let (rate, turns) = (clock.sub_step_rate(), self.turns());
        let error = turns
            .iter()
            .map(|turn| -turn.rooms[0].min(turn.rooms[1]))
            .fold(self.span.length_bound(), Real::max);
        let mut response = Real::ZERO;
        for (build, share) in builds
            .iter()
            .zip([self.share, Real::ONE - self.share])
            .filter(|side| side.0.size.is_positive())
        {
            let (thinnest, reach) = (build.thinnest, build.thinnest * MAX_LEVERAGE);
            let stiffness = (effort.stress[0].times(build.lever.length_bound())
                + effort.stress[1].widen())
            .cap();
            if stiffness * 2 > thinnest * thinnest * rate
                || turns.iter().any(|turn| turn.moment.is_longer_than(reach))
            {
                return false;
            }
            let part = if build.size == self.length { Real::ONE } else { self.length / build.size };
            response += share * part * part;
        }
        error.times(RECOVERY * rate) <= CORRECTION.widen()
            && error <= self.length
            && (turns.is_empty() || response >= real!(0.25))
    }

    /// `impulses` gives a row's last impulse, and its sum over the tick.
    pub fn report(&self, impulses: impl Fn(usize) -> [Real; 2], clock: &Clock) -> Report {
        let mut effort = JointImpulses { mass: self.mass, ..JointImpulses::NONE };
        let forces = [0, 1].map(|which| Vector::from_fn(|axis| impulses(axis)[which]));
        let mut torques = [Vector::ZERO; 2];
        (0..3).for_each(|axis| effort.axes[axis][0] = forces[0][axis]);
        for (row, turn) in (3..).zip(self.turns()) {
            let [last, total] = impulses(row);
            *effort.of_limits_mut(turn.coordinate) = last * self.length;
            torques = [torques[0] + turn.moment * last, torques[1] + turn.moment * total];
        }
        effort.stress = [forces[0].length_bound(), torques[0].length_bound()];
        let (force, torque) = (
            in_newtons(forces[1], self.mass, clock.tick_rate),
            in_newtons(torques[1], self.mass, clock.tick_rate),
        );
        Report {
            id: self.id,
            reading: JointReaction { twist: self.twist, force, torque },
            effort,
            is_broken: false,
        }
    }
}

impl Build {
    fn of(frame: &Frame, actor: &Actor, lever: Vector) -> Option<Self> {
        if !actor.mass.is_positive() {
            return Some(Self::default());
        }
        let radii = frame.collider_at(actor.collider).mass.radii;
        let (thinnest, widest) = (radii.min_element(), radii.max_element());
        let size = (lever.length_squared() + widest.times(widest)).sqrt();
        (size <= MAX_SIZE.min(thinnest * MAX_LEVERAGE)).then_some(Self { lever, size, thinnest })
    }
}

/// Whether a joint keeps its anchors together whatever the load, and does no work of its own.
fn is_plain(JointData { def, .. }: &JointData) -> bool {
    matches!(def.kind, JointKind::Ball | JointKind::Hinge | JointKind::Fixed)
        && def.solver == SolverKind::Iterative
        && def.break_force.or(def.break_torque).is_none()
        && def.freedoms[3..]
            .iter()
            .all(|freedom| freedom.spring.is_none() && freedom.motor.is_none())
}
