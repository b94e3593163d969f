//! Direct joints and contacts, and the joints that are no [pivots](super::pivots): all that needs more than
//! the lanes' 32 bits.
//!
//! Both solvers share this code. An iterative joint is a [`System`] of its own, so that its rows are
//! solved as one block. A group of direct constraints is one large system.
//!
//! Each sub-step pushes along the Jacobians of its first positions, moves, and relaxes along those of
//! its last. That is the RATTLE method, which keeps a pendulum's energy.

mod contact;
mod duty;
mod factor;
mod groups;
mod joint;
mod link;
mod member;
mod plan;
mod system;

use alloc::vec::Vec;
use core::ops::Range;

use self::contact::Contact;
pub(super) use self::duty::{CORRECTION, Duty, RECOVERY, Term};
use self::groups::Groups;
use self::joint::Joint;
pub(in crate::step) use self::joint::Report;
pub(super) use self::joint::{anchor_of, in_newtons};
pub(super) use self::link::share_out;
use self::link::{Link, Row};
use self::member::{Member, Occasion};
pub(super) use self::system::LEAK;
use self::system::{Parts, Scratch, System};
use super::bodies::Bodies;
use crate::frame::Frame;
use crate::frame::Manifold;
use crate::geometry::Collider;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Wide};
use crate::step::actors::{Actor, ActorId, Cast};
use crate::step::integrate::Outcome;

const MAX_RETRIES: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Push,
    /// The push of a direct system once more.
    Refine,
    Relax,
}

#[derive(Clone, Copy, Default)]
struct Pace {
    tick_rate: i32,
    sub_steps: i32,
    /// After this one.
    sub_steps_left: i32,
    /// Sub-steps a second, and the seconds of one.
    rate: i32,
    time: Real,
}

#[derive(Default)]
pub(super) struct Linkage {
    pace: Pace,
    members: Vec<Member>,
    member_of: Vec<Option<u32>>,
    links: Vec<Link>,
    rows: Vec<Row>,
    terms: Vec<Term>,
    joints: Vec<Joint>,
    contacts: Vec<Contact>,
    /// Only the first `system_count` are in use, so that the others keep their buffers.
    systems: Vec<System>,
    system_count: usize,
    /// Of each manifold, or empty if none is.
    is_direct: Vec<bool>,
    groups: Groups,
    scratch: Scratch,
}

impl Linkage {
    /// Whether a manifold is solved here, and not in the lanes.
    #[inline]
    pub fn has_manifold(&self, index: usize) -> bool {
        self.is_direct.get(index) == Some(&true)
    }

    /// Readies the first sub-step, once the lanes have their bodies.
    pub fn prepare(&mut self, frame: &Frame, cast: &Cast, bodies: &Bodies) {
        self.members.iter_mut().for_each(|member| member.find_lane(frame, cast, bodies));
        for system in &mut self.systems[..self.system_count] {
            let mut sides =
                self.links[system.links.clone()].iter().flat_map(|link| link.sides(&self.members));
            system.answers_lanes &= sides.any(Member::has_lane);
            weigh(&mut self.links[system.links.clone()], &mut self.rows, &self.members);
        }
        self.refresh(Occasion::NewTick);
    }

    /// Makes the rows fit the members as they now stand.
    fn refresh(&mut self, occasion: Occasion) {
        let Self { pace, members, links, rows, terms, joints, .. } = self;
        for joint in joints {
            let (link, terms) = (&links[joint.link], &mut terms[joint.terms.clone()]);
            joint.measure(link, terms, members);
            if occasion != Occasion::NewTick {
                joint.note_stress(terms, &rows[link.rows.clone()]);
            }
            joint.strain(link, members, pace);
        }
        members.iter_mut().for_each(|member| member.steady(occasion));
        (0..self.system_count).for_each(|system| self.shape_rows(system));
    }

    fn shape_rows(&mut self, system: usize) {
        let Self { pace, members, links, rows, terms, joints, contacts, systems, .. } = self;
        let system = &mut systems[system];
        system.is_factored = false;
        for joint in &mut joints[system.joints.clone()] {
            let link = &links[joint.link];
            joint.shape_rows(
                link,
                &mut terms[joint.terms.clone()],
                &mut rows[link.rows.clone()],
                members,
                pace,
            );
        }
        for contact in &mut contacts[system.contacts.clone()] {
            let link = &links[contact.link];
            contact.shape_rows(link, &mut rows[link.rows.clone()], members);
        }
    }

    fn aim_joints(&mut self, joints: Range<usize>, pass: Pass) {
        for joint in &self.joints[joints] {
            let (link, terms) = (&self.links[joint.link], &self.terms[joint.terms.clone()]);
            let rows = &mut self.rows[link.rows.clone()];
            match pass {
                Pass::Push | Pass::Refine => {
                    joint.aim_push(link, terms, rows, &self.members, &self.pace, pass)
                }
                Pass::Relax => joint.aim_relax(terms, rows, &self.pace),
            }
        }
    }

    fn solve(&mut self, system: usize) {
        let system = &mut self.systems[system];
        let parts = Parts {
            links: &self.links[system.links.clone()],
            rows: &mut self.rows,
            members: &mut self.members,
        };
        system.solve(parts, &mut self.scratch);
    }

    /// The first pass of a sub-step, between the lanes' warm start and their own push.
    #[inline(never)]
    pub fn push(&mut self, bodies: &mut Bodies) {
        let Self { pace, members, links, rows, contacts, .. } = self;
        pace.sub_steps_left -= 1;
        members.iter_mut().for_each(|member| member.begin_sub_step(bodies));
        for contact in contacts.iter_mut() {
            let link = &links[contact.link];
            contact.aim_push(link, &mut rows[link.rows.clone()], members, pace);
        }
        self.aim_joints(0..self.joints.len(), Pass::Push);
        self.rows.iter_mut().for_each(|row| row.spent = Real::ZERO);
        for link in &self.links {
            link.repeat(&self.rows[link.rows.clone()], &mut self.members, 1);
        }
        self.solve_all(Pass::Push, bodies);
    }

    fn solve_all(&mut self, pass: Pass, bodies: &mut Bodies) {
        (0..self.system_count).for_each(|system| self.solve(system));
        for _ in 0..MAX_RETRIES {
            if !self.retry_overstrained(pass) {
                break;
            }
        }
        if pass == Pass::Push {
            (0..self.system_count).for_each(|system| self.refine(system));
        }
        self.members.iter_mut().for_each(|member| member.tell(bodies));
    }

    /// Solves direct joints again, for the arcs of the speeds that they have just been given. With those
    /// of the old speeds a chain, which nothing else damps, would gain energy as it whips about.
    /// Under a great strain it is damped, and its links' speeds are no guide to their arcs.
    fn refine(&mut self, system: usize) {
        let System { joints, links, .. } = &self.systems[system];
        let is_strained =
            |link: &Link| link.sides(&self.members).into_iter().any(Member::is_steadied);
        if self.joints[joints.clone()].iter().any(|joint| joint.is_direct)
            && !self.links[links.clone()].iter().any(is_strained)
        {
            self.aim_joints(joints.clone(), Pass::Refine);
            self.solve(system);
        }
    }

    /// Gives direct systems the last word over the lanes, or they would not be exact.
    #[inline(never)]
    pub fn answer(&mut self, bodies: &mut Bodies) {
        for system in 0..self.system_count {
            if self.systems[system].answers_lanes {
                self.with_lanes(system, bodies, |linkage| linkage.solve(system));
            }
        }
    }

    /// Does some work on one system, whose members keep step with the lanes.
    fn with_lanes(&mut self, system: usize, bodies: &mut Bodies, work: impl FnOnce(&mut Self)) {
        let links = self.systems[system].links.clone();
        self.links[links.clone()]
            .iter()
            .flat_map(|link| link.members)
            .for_each(|member| self.members[member].listen(bodies));
        work(self);
        self.links[links]
            .iter()
            .flat_map(|link| link.members)
            .for_each(|member| self.members[member].tell(bodies));
    }

    /// Where a chain has just snapped taut, its links were too light for the impulses that they got,
    /// and would spin right past straight. This takes those back, and solves again with the inertia
    /// that they call for. Tells whether there were any.
    fn retry_overstrained(&mut self, pass: Pass) -> bool {
        let Self { pace, members, links, rows, terms, joints, systems, .. } = self;
        if !joints.iter().any(|joint| joint.is_direct) {
            return false;
        }
        for joint in joints {
            let link = &links[joint.link];
            // An iterative joint must not depend on whether there is a direct one anywhere.
            if joint.is_direct {
                joint.note_stress(&terms[joint.terms.clone()], &rows[link.rows.clone()]);
            }
            joint.strain(link, members, pace);
        }
        members.iter_mut().for_each(Member::judge_strain);
        let is_affected = |&system: &usize| {
            links[systems[system].links.clone()]
                .iter()
                .any(|link| link.sides(members).iter().any(|member| member.is_reweighed))
        };
        let affected: Vec<_> = (0..self.system_count).filter(is_affected).collect();
        let repeat = |linkage: &mut Self, sign: i32| {
            for link in affected
                .iter()
                .flat_map(|&system| &linkage.links[linkage.systems[system].links.clone()])
            {
                link.repeat(&linkage.rows[link.rows.clone()], &mut linkage.members, sign);
            }
        };
        repeat(self, -1);
        self.members
            .iter_mut()
            .filter(|member| member.is_reweighed)
            .for_each(|member| member.steady(Occasion::Retry));
        affected.iter().for_each(|&system| self.shape_rows(system));
        affected
            .iter()
            .for_each(|&system| self.aim_joints(self.systems[system].joints.clone(), pass));
        repeat(self, 1);
        affected.iter().for_each(|&system| self.solve(system));
        !affected.is_empty()
    }

    /// Moves the members and makes the second pass, between the lanes' drift and their own relax.
    #[inline(never)]
    pub fn relax(&mut self, bodies: &mut Bodies) {
        let Self { pace, members, links, rows, contacts, .. } = self;
        members.iter_mut().for_each(|member| member.listen(bodies));
        for contact in contacts {
            let link = &links[contact.link];
            contact.drift(link, &mut rows[link.rows.clone()], members, pace);
        }
        members
            .iter_mut()
            .filter(|member| member.is_moving)
            .for_each(|member| member.drift(bodies, pace));
        self.refresh(Occasion::NewSubStep);
        self.aim_joints(0..self.joints.len(), Pass::Relax);
        self.rows.iter_mut().for_each(|row| row.spent = row.impulse);
        self.solve_all(Pass::Relax, bodies);
    }

    /// Ends a sub-step: adds up its impulses, and solves again where a joint breaks under them.
    #[inline(never)]
    pub fn bear_loads(&mut self, bodies: &mut Bodies) {
        for system in 0..self.system_count {
            let Self { pace, members, links, rows, terms, joints, systems, .. } = self;
            let mut has_broken = false;
            for joint in &mut joints[systems[system].joints.clone()] {
                let link = &links[joint.link];
                has_broken |= joint.bear(
                    link,
                    &terms[joint.terms.clone()],
                    &mut rows[link.rows.clone()],
                    members,
                    pace,
                );
            }
            if has_broken {
                self.with_lanes(system, bodies, |linkage| linkage.solve(system));
            }
        }
        for contact in &mut self.contacts {
            let link = &self.links[contact.link];
            contact.bear(&self.rows[link.rows.clone()]);
        }
    }

    /// Ends the tick, and reports the impulse of each manifold.
    pub fn finish(&mut self, bodies: &Bodies, impulses: &mut [Narrow<SPEED>]) {
        let Self { members, links, rows, terms, .. } = self;
        members.iter_mut().for_each(|member| member.listen(bodies));
        for joint in &self.joints {
            let (link, terms) = (&links[joint.link], &terms[joint.terms.clone()]);
            let rows = &rows[link.rows.clone()];
            let (is_driven, is_pushed) = (
                terms
                    .iter()
                    .zip(rows)
                    .any(|(term, row)| term.drives(row, joint.units(term, &self.pace))),
                rows.iter().any(|row| row.impulse != Real::ZERO),
            );
            for member in link.members {
                members[member].is_driven |= is_driven;
                members[member].is_pushed |= is_pushed;
            }
        }
        for contact in &self.contacts {
            impulses[contact.index] = Narrow::new(contact.total_impulse);
            for member in links[contact.link].members {
                members[member].is_pushed |= contact.total_impulse.is_positive();
            }
        }
    }

    pub fn store(&self, manifolds: &mut [Manifold]) {
        for contact in &self.contacts {
            let link = &self.links[contact.link];
            contact.store(&self.rows[link.rows.clone()], &mut manifolds[contact.index]);
        }
    }

    pub fn reports(&self) -> impl Iterator<Item = Report> {
        self.joints.iter().map(|joint| {
            let link = &self.links[joint.link];
            joint.report(
                link,
                &self.terms[joint.terms.clone()],
                &self.rows[link.rows.clone()],
                &self.pace,
            )
        })
    }

    #[inline]
    pub fn amend(&self, id: ActorId, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        if let Some(&Some(member)) = self.member_of.get(id.index()) {
            self.members[member as usize].amend(actor, collider, outcome);
        }
    }
}

/// Works out the masses of one system's links.
fn weigh(links: &mut [Link], rows: &mut [Row], members: &[Member]) {
    links.iter_mut().for_each(|link| link.weigh(members, rows));
    if let [only] = links {
        only.mass_part = if only.shares.contains(&Real::ONE) {
            Real::ONE
        } else {
            only.shares[0] * only.shares[1]
        };
        return;
    }
    let total: Wide =
        links.iter().flat_map(|link| link.sides(members)).map(|member| member.mass.widen()).sum();
    let least = links.iter().map(|link| link.mass).min().unwrap_or_default().sqrt();
    for link in links {
        let root = link.mass.sqrt();
        (link.roots, link.weights) = (link.shares.map(Real::sqrt), [root / least, least / root]);
        link.mass_part = link.mass.widen().over(total);
    }
}
