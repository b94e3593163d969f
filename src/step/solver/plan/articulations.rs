//! Articulations: the dynamic bodies that joints alone connect. Each is judged as a whole.
//!
//! An iterative joint is a spring that suits its own two bodies. It opens by about 0.6·h·λ, so it is too
//! soft under a far greater load, and in a loop, where a little stretch allows a deep sag.

use alloc::vec::Vec;

use super::need::{Need, PlannedJoint};
use crate::frame::{Freedom, JointDef, JointImpulses, JointSolver, Locks, Manifold, SolverKind};
use crate::math::Fx;
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Wide, real};
use crate::step::bodies::{BodyIndex, StepBodies, StepBody, StepJoint};
use crate::step::islands::{ContactLink, DisjointSets, Islands};
use crate::step::solver::input::Input;
use crate::step::tuning::{
    FIGURE_SAG, JOINT_COMPLIANCE, MAX_JOINT_MASS_RATIO, MECHANISM_SAG, STIFFNESS_HYSTERESIS,
    SUPPORT_COSINE,
};

/// Far above that of any body, in kilograms.
pub const ANCHORED_MASS: Wide = real!(1000000000).times(real!(1000000));

#[derive(Clone, Copy, Default)]
struct Articulation {
    mass: Wide,
    joints: u32,
    /// The joints to bodies that do not yield.
    anchors: u32,
    /// Whether its make-up calls for the direct solver, and whether its load does.
    is_stiff: bool,
    is_overloaded: bool,
    has_socket: bool,
    /// The joints whose every free angle has limits.
    bounded_joints: u32,
    /// The bodies that have a socket and lie on something else.
    supported_bodies: u32,
}

impl Articulation {
    /// A figure, such as a ragdoll, is free and has sockets. Nobody minds if it gives a little.
    fn is_figure(&self) -> bool {
        self.has_socket && self.anchors == 0
    }

    fn is_direct(&self) -> bool {
        self.is_stiff || (self.is_overloaded && self.joints > 1)
    }

    /// Whether it lies on the ground, and is more than a stand with a pendulum.
    fn is_limp(&self) -> bool {
        let is_more = self.supported_bodies > 1 || self.bounded_joints > 1 || self.anchors > 0;
        self.supported_bodies > 0 && is_more
    }
}

/// What a joint's free axes make of it.
#[derive(Clone, Copy)]
struct Traits {
    /// It swings both ways about a point.
    is_socket: bool,
    /// It turns about a point, and only within limits.
    is_bounded: bool,
    is_weld: bool,
    asks_direct: bool,
}

impl Traits {
    #[inline]
    fn of(def: &JointDef) -> Self {
        let [twist, y, z] = [3, 4, 5].map(|axis| def.freedoms[axis].lock().is_none());
        let has_limits = |freedom: &Freedom| freedom.limits.is_some();
        let is_swing_bounded =
            def.swing_limit.is_some() || def.freedoms[4..].iter().all(has_limits);
        let is_socket = y && z && def.swing_limit != Some(Fx::ZERO);
        let turns = def.has_fixed_anchor() && (twist || y || z);
        Self {
            is_socket: turns && is_socket,
            is_bounded: turns && is_swing_bounded && (is_socket || has_limits(&def.freedoms[3])),
            is_weld: !(twist || y || z),
            asks_direct: def.solver == SolverKind::Direct,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Limb {
    #[default]
    None,
    /// The body has a socket.
    Hanging,
    Supported,
}

#[derive(Default)]
pub struct Articulations {
    sets: DisjointSets,
    /// At each root. Empty while there are no joints.
    all: Vec<Articulation>,
    limbs: Vec<Limb>,
    traits: Vec<Traits>,
    /// The bodies at which a joint closes a loop.
    closers: Vec<BodyIndex>,
    /// In order of creation.
    pub joints: Vec<PlannedJoint>,
    /// The joints that were refused the direct solver: a body of each, and its load over what it bears well.
    pub fallbacks: Vec<(BodyIndex, Real)>,
}

impl Articulations {
    pub fn judge(&mut self, input: Input<'_>, islands: &Islands) {
        let bodies = input.bodies;
        self.all.clear();
        self.joints.clear();
        self.fallbacks.clear();
        if bodies.joints.is_empty() {
            return;
        }
        self.connect(bodies);
        self.survey(input);
        self.weigh(input);
        self.find_supports(input, islands);
        for (&joint, traits) in bodies.joints.iter().zip(&self.traits) {
            let articulation = self.all[self.root_of(bodies, &joint)];
            let is_alone = articulation.joints == 1;
            let need = if traits.asks_direct {
                Need::Direct
            } else if articulation.is_direct() {
                Need::Stiff
            } else {
                Need::Iterative
            };
            let is_limp = articulation.is_limp() && (traits.is_socket || traits.is_bounded);
            self.joints.push(PlannedJoint { joint, need, is_alone, is_limp });
        }
    }

    #[inline]
    pub fn is_jointed(&self, body: BodyIndex) -> bool {
        !self.all.is_empty() && self.all[self.sets.root(body.get())].joints > 0
    }

    /// Whether joints tie a body to one that does not yield.
    #[inline]
    pub fn is_anchored(&self, body: BodyIndex) -> bool {
        !self.all.is_empty() && self.all[self.sets.root(body.get())].anchors > 0
    }

    /// The mass behind a body whose joints are solved directly, and so pass a push on at once. It has no
    /// bound if the body is anchored.
    #[inline]
    pub fn backing(&self, body: BodyIndex) -> Option<Wide> {
        if self.all.is_empty() {
            return None;
        }
        let articulation = &self.all[self.sets.root(body.get())];
        let mass = if articulation.anchors > 0 { ANCHORED_MASS } else { articulation.mass };
        articulation.is_direct().then_some(mass)
    }

    /// Has the joints of these bodies' articulations solved directly, with their contacts.
    pub fn stiffen(&mut self, bodies: &StepBodies, held: &[BodyIndex]) {
        for body in held {
            self.all[self.sets.root(body.get())].is_stiff = true;
        }
        for index in 0..self.joints.len() {
            let PlannedJoint { joint, need, .. } = self.joints[index];
            if need == Need::Iterative && self.all[self.root_of(bodies, &joint)].is_stiff {
                self.joints[index].need = Need::Stiff;
            }
        }
    }

    #[inline]
    fn root_of(&self, bodies: &StepBodies, joint: &StepJoint) -> usize {
        self.sets.root(bodies.sides(joint.bodies)[0].get())
    }

    fn connect(&mut self, bodies: &StepBodies) {
        self.sets.reset(bodies.len());
        self.closers.clear();
        for joint in &bodies.joints {
            let [subject, _] = bodies.sides(joint.bodies);
            for &body in joint.all_bodies() {
                let is_other = body != subject && bodies.flags(body).is_dynamic;
                if is_other && !self.sets.unite(subject.get(), body.get()) {
                    self.closers.push(body);
                }
            }
        }
        self.sets.flatten();
        self.all.resize(bodies.len(), Articulation::default());
        for body in bodies.indices() {
            self.all[self.sets.root(body.get())].mass += bodies[body].mass.widen();
        }
        for body in &self.closers {
            self.all[self.sets.root(body.get())].is_stiff = true;
        }
    }

    /// Sums up what the joints are.
    fn survey(&mut self, Input { frame, bodies, .. }: Input<'_>) {
        self.traits.clear();
        self.limbs.clear();
        self.limbs.resize(bodies.len(), Limb::None);
        for joint in &bodies.joints {
            let def = &joint.data(frame).def;
            let (traits, root) = (Traits::of(def), self.root_of(bodies, joint));
            let [a, b] = joint.bodies.map(|body| bodies[body].mass);
            let (light, heavy) = (a.min(b), a.max(b));
            let is_lopsided = light.is_positive() && heavy / MAX_JOINT_MASS_RATIO > light;

            let articulation = &mut self.all[root];
            articulation.joints += 1;
            articulation.anchors += u32::from(!light.is_positive());
            articulation.is_stiff |= traits.asks_direct || articulation.anchors > 1;
            // What the lanes can never take costs hardly more in one system than joint by joint.
            articulation.is_stiff |=
                !fits_lanes(def) || joint.bodies.iter().any(|&body| has_locks(&bodies[body]));
            articulation.is_overloaded |= is_lopsided;
            articulation.has_socket |= traits.is_socket;
            articulation.bounded_joints += u32::from(traits.is_bounded);
            if traits.is_socket {
                for body in joint.bodies.into_iter().filter(|&body| bodies.flags(body).is_dynamic) {
                    self.limbs[body.get()] = Limb::Hanging;
                }
            }
            self.traits.push(traits);
        }
    }

    /// Finds the articulations in which a joint's last load would open it too far.
    fn weigh(&mut self, input: Input<'_>) {
        let Input { frame, bodies, .. } = input;
        for (joint, traits) in bodies.joints.iter().zip(&self.traits) {
            let Some(stored) = frame.caches.joint_impulses.get(joint.id.slot()) else { continue };
            let root = self.root_of(bodies, joint);
            let is_lax = self.all[root].is_figure() && !traits.is_weld;
            let sags = sags(input, joint, stored, if is_lax { FIGURE_SAG } else { MECHANISM_SAG });
            let margin =
                if stored.solved_by == JointSolver::Iterative { 1 } else { STIFFNESS_HYSTERESIS };
            self.all[root].is_overloaded |= sags.iter().any(|&(sag, most)| sag * margin > most);
            if stored.solved_by == JointSolver::Fallback {
                let [linear, angular] = sags.map(|(sag, most)| sag.over(most));
                let [subject, _] = bodies.sides(joint.bodies);
                self.fallbacks.push((subject, linear.max(angular)));
            }
        }
    }

    /// Counts the bodies with a socket whose weight something else bears.
    fn find_supports(&mut self, Input { manifolds, clock, .. }: Input<'_>, islands: &Islands) {
        let Some(down) = clock.gravity_gain.try_normalize() else { return };
        for link @ ContactLink { sides, .. } in &islands.links {
            let roots = || sides.map(|side| self.sets.root(side.get()));
            for (side, sign) in [(0, -1), (1, 1)] {
                let bears = |manifold: &Manifold| {
                    manifold.points().iter().any(|point| point.impulse > Narrow::ZERO)
                        && manifold.normal.get().dot(down) * sign > SUPPORT_COSINE
                };
                if self.limbs[sides[side].get()] == Limb::Hanging
                    && roots()[0] != roots()[1]
                    && manifolds[link.manifolds()].iter().any(bears)
                {
                    self.limbs[sides[side].get()] = Limb::Supported;
                    self.all[roots()[side]].supported_bodies += 1;
                }
            }
        }
    }
}

fn has_locks(body: &StepBody) -> bool {
    body.mass.is_positive() && body.locks != Locks::NONE
}

/// Whether the lanes have the rows that a definition asks for.
#[inline]
pub fn fits_lanes(def: &JointDef) -> bool {
    def.has_fixed_anchor() && def.only_swing_axis().is_none()
}

/// How far a joint's last load would open it and bend it, were it iterative, each beside the `most` that
/// is tolerated. They are in radii of gyration of its smaller body and in radians, times r and r².
#[inline]
fn sags(
    input: Input<'_>,
    joint: &StepJoint,
    stored: &JointImpulses,
    most: [Real; 2],
) -> [(Wide, Wide); 2] {
    let radius_of = |index: BodyIndex| {
        let body = &input.bodies[index];
        body.mass
            .is_positive()
            .then(|| input.frame.collider_at(body.collider).mass.radii.max_element())
    };
    let radius = joint.bodies.into_iter().filter_map(radius_of).min().unwrap_or_default();
    let rate = input.clock.sub_step_rate();
    [
        (stored.stress[0].times(JOINT_COMPLIANCE), (most[0] * rate).times(radius)),
        (stored.stress[1].times(JOINT_COMPLIANCE), (most[1] * rate * radius).times(radius)),
    ]
}
