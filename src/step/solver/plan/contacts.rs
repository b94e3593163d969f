//! Which contacts are solved directly.
//!
//! An iterative contact is a spring that suits the lighter of its two bodies. If that one cannot give way,
//! because locks or joints hold it, the contact is far too soft to stop what really presses on it.

use alloc::vec::Vec;

use super::articulations::{ANCHORED_MASS, Articulations};
use super::need::{Need, PlannedContact};
use super::refinement::Gauge;
use crate::frame::{Locks, Manifold, SolverKind};
use crate::math::precise::{Real, Wide};
use crate::step::bodies::BodyIndex;
use crate::step::islands::{ContactLink, Islands};
use crate::step::solver::input::Input;
use crate::step::tuning::{MAX_BACKED_DEPTH, MAX_BACKING, MAX_HELD_SHARE, MAX_JOINTED_RESTITUTION};

#[derive(Default)]
pub struct ContactNeeds {
    /// In the order of the pairs.
    pub all: Vec<PlannedContact>,
    /// The bodies that joints drive too deep into something in this tick.
    pub overdriven: Vec<BodyIndex>,
    /// The bodies whose joints must be solved directly with a contact.
    held: Vec<BodyIndex>,
}

impl ContactNeeds {
    pub fn judge(
        &mut self,
        input: Input<'_>,
        islands: &Islands,
        articulations: &mut Articulations,
    ) {
        let (state, bodies) = (&input.frame.state, input.bodies);
        self.all.clear();
        self.overdriven.clear();
        self.all.extend(
            islands.links.iter().map(|&link| PlannedContact { link, need: Need::Iterative }),
        );
        if state.solvers.is_empty() && state.confinements.is_empty() && bodies.joints.is_empty() {
            return;
        }
        self.held.clear();
        let gauge = Gauge::new(input);
        for PlannedContact { link, need } in &mut self.all {
            let asks = |&side: &BodyIndex| {
                let flags = bodies.flags(side);
                !flags.is_dynamic || state.solvers.value(flags.id.slot()) == SolverKind::Direct
            };
            if link.sides.iter().all(asks) {
                *need = Need::Direct;
                continue;
            }
            if let Some(light) = far_lighter_side(input, link) {
                if articulations.is_anchored(light) {
                    self.held.push(light);
                    *need = Need::Stiff;
                } else if is_locked_against(input, link, light) {
                    *need = Need::Stiff;
                }
            }
            let is_bouncy = |manifold: &Manifold| manifold.restitution > MAX_JOINTED_RESTITUTION;
            if input.manifolds[link.manifolds()].iter().any(is_bouncy) {
                for side in link.sides.into_iter().filter(|&side| articulations.is_jointed(side)) {
                    self.held.push(side);
                    *need = Need::Stiff;
                }
            }
            let backings = link.sides.map(|side| articulations.backing(side));
            let backed = link
                .sides
                .into_iter()
                .zip(backings)
                .filter_map(|(side, backing)| backing.map(|_| side));
            if backings != [None; 2] && is_overdriven(input, &gauge, link, backings) {
                self.overdriven.extend(backed);
                *need = Need::Stiff;
            } else if backed.into_iter().any(|side| input.effort_of(side).direct_ticks > 0) {
                *need = Need::Stiff;
            }
        }
        if !self.held.is_empty() {
            articulations.stiffen(bodies, &self.held);
        }
    }
}

/// Of two dynamic bodies, the one that takes nearly all of each impulse.
#[inline]
fn far_lighter_side(input: Input<'_>, link: &ContactLink) -> Option<BodyIndex> {
    if !input.bodies.flags(link.sides[1]).is_dynamic {
        return None;
    }
    let share = input.manifolds[link.manifolds().start].share.get();
    let side = [share, Real::ONE - share].iter().position(|&share| share > MAX_HELD_SHARE)?;
    Some(link.sides[side])
}

/// Whether a body's locks take up most of a push along one of a pair's normals.
fn is_locked_against(input: Input<'_>, link: &ContactLink, body: BodyIndex) -> bool {
    let body = &input.bodies[body];
    body.locks.intersects(Locks::TRANSLATION)
        && input.manifolds[link.manifolds()].iter().any(|manifold| {
            body.unlocked(manifold.normal.get()).length_squared()
                < (Real::ONE - MAX_HELD_SHARE).widen()
        })
}

/// Whether a pair overlaps too deeply, or would as an iterative contact, under its load or in an impact.
/// With n times its own mass behind it, a soft contact takes about √n sub-steps to stop.
fn is_overdriven(
    input: Input<'_>,
    gauge: &Gauge<'_>,
    link: &ContactLink,
    backings: [Option<Wide>; 2],
) -> bool {
    let [subject, other] = link.sides.map(|side| &input.bodies[side]);
    let own = [subject, other]
        .map(|body| if body.mass.is_positive() { body.mass.widen() } else { ANCHORED_MASS });
    let behind = backings[0].unwrap_or(own[0]).min(backings[1].unwrap_or(own[1]));
    let sub_steps_to_stop = behind.over(own[0].min(own[1])).min(MAX_BACKING).sqrt() - Real::ONE;

    let (mut depth, radius) = gauge.depth_and_radius(link);
    for manifold in &input.manifolds[link.manifolds()] {
        for point in manifold.points() {
            let (lever, separation) = (point.lever.get(), point.separation.get());
            let relative =
                other.velocity_at(lever + manifold.other_offset.get()) - subject.velocity_at(lever);
            let approach = manifold.normal.get().dot(relative);
            depth = depth.max(-separation);
            if approach > separation * input.clock.tick_rate {
                depth = depth.max(approach * sub_steps_to_stop / input.clock.sub_step_rate());
            }
        }
    }
    depth > radius * MAX_BACKED_DEPTH
}
