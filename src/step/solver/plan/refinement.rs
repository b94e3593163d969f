//! How often each island's sub-steps are halved. Each halving makes its contacts four times as stiff.
//!
//! A soft contact sinks by h·λ/(h·ω)², whatever its size. So an island's *strain* is how far its contacts
//! sink, in inner radii, as a mean that is weighted by their forces. No force counts for more than the
//! island's whole weight, since an impact is over before more sub-steps could help.

use alloc::vec::Vec;

use super::need::{Need, PlannedContact};
use crate::frame::{Effort, Manifold};
use crate::math::precise::{Real, Vector, Wide};
use crate::step::bodies::{BodyIndex, StepBody};
use crate::step::islands::{ContactLink, Islands};
use crate::step::solver::input::Input;
use crate::step::tuning::{
    BUCKLING_STRAIN, CONTACT_FREQUENCY, EFFORT_TICKS, LOPSIDED_SHARE, LOPSIDED_STRAIN_WEIGHT,
    MANIFOLDS_PER_STRAIN, MAX_REFINEMENT, MAX_STRAIN, MIN_STRAIN, STATIC_CONTACT_FREQUENCY,
    STIFFNESS_HYSTERESIS,
};

/// The most sub-steps in a tick, which is what the settings allow.
const MAX_SUB_STEPS: i32 = 64;
/// Keeps sums of strains within range.
const MAX_COUNTED_STRAIN: Real = Real::from_int(1000);

#[derive(Clone, Copy, Default)]
struct Island {
    /// The halvings, and the ticks until they are one less.
    refinement: (u8, u8),
    /// The island's place among the `loads`, unless it is plain that it needs no more sub-steps.
    load: Option<u32>,
}

/// Sums over an island's loaded contacts.
#[derive(Clone, Copy, Default)]
struct Load {
    /// Of the island's bodies: their number, the sum of their last refinements and the most of their ticks,
    /// and the impulse that gravity and forces give them in a tick.
    bodies: u32,
    refinements: u32,
    refined_ticks: u8,
    weight: Wide,
    force: Wide,
    /// Each is weighted by the force.
    strain: Wide,
    radius: Wide,
    /// The least and the greatest height of a body, from the first one that was met.
    heights: [Real; 2],
    origin: Option<Vector>,
    /// The greatest overload of a joint that was refused the direct solver.
    joint_overload: Real,
}

#[derive(Default)]
pub struct Refinements {
    islands: Vec<Island>,
    loads: Vec<Load>,
}

impl Refinements {
    /// `sizes` are the numbers of each island's constraints, and `joint_fallbacks` those of `Articulations`.
    pub fn choose(
        &mut self,
        input: Input<'_>,
        (islands, sizes): (&Islands, &[u32]),
        contacts: &[PlannedContact],
        joint_fallbacks: &[(BodyIndex, Real)],
    ) {
        self.islands.clear();
        self.islands.resize(input.bodies.len(), Island::default());
        self.loads.clear();
        let soft = || {
            contacts
                .iter()
                .filter(|contact| contact.need == Need::Iterative)
                .map(|contact| &contact.link)
        };
        let gauge = Gauge::new(input);
        if !input.frame.caches.efforts.is_empty() {
            for body in input.bodies.indices().filter(|&body| input.effort_of(body).refinement > 0)
            {
                self.load_of(islands.of(body));
            }
        }
        for link in soft() {
            let (island, (depth, radius)) =
                (islands.of(link.sides[0]), gauge.depth_and_radius(link));
            if depth > radius * MIN_STRAIN && depth > radius * MIN_STRAIN * allowance(sizes[island])
            {
                self.load_of(island);
            }
        }
        for &(body, overload) in joint_fallbacks {
            let load = self.load_of(islands.of(body));
            load.joint_overload = load.joint_overload.max(overload.min(MAX_COUNTED_STRAIN));
        }
        if self.loads.is_empty() {
            return;
        }

        for body in input.bodies.indices() {
            if let Some(place) = self.islands[islands.of(body)].load {
                self.loads[place as usize].add_body(&input.bodies[body], input.effort_of(body));
            }
        }
        for link in soft() {
            if let Some(place) = self.islands[islands.of(link.sides[0])].load {
                gauge.add(link, &mut self.loads[place as usize]);
            }
        }
        let most = (MAX_SUB_STEPS / input.clock.sub_steps).ilog2().min(MAX_REFINEMENT.into());
        for (island, &size) in self.islands.iter_mut().zip(sizes) {
            if let Some(load) = island.load.map(|place| &self.loads[place as usize]) {
                // The mean, so that a stack which topples onto a heap does not pass its sub-steps on.
                let last = (load.refinements + load.bodies / 2) / load.bodies;
                let overload = load.overload() / allowance(size);
                island.refinement = refinement_for(
                    overload,
                    (last.min(most) as u8, load.refined_ticks),
                    most as u8,
                );
            }
        }
    }

    #[inline]
    pub fn of(&self, island: usize) -> (u8, u8) {
        self.islands[island].refinement
    }

    /// Whether any island may be refined.
    pub fn has_any(&self) -> bool {
        !self.loads.is_empty()
    }

    fn load_of(&mut self, island: usize) -> &mut Load {
        let place = *self.islands[island].load.get_or_insert_with(|| {
            self.loads.push(Load::default());
            self.loads.len() as u32 - 1
        });
        &mut self.loads[place as usize]
    }
}

/// How many times the usual strain an island of this size may have. In a large heap, bodies prop each
/// other up and hide their overlaps, and more sub-steps would cost the most.
#[inline]
fn allowance(constraints: u32) -> Real {
    (Real::from_int(constraints as i32) / MANIFOLDS_PER_STRAIN).max(Real::ONE)
}

#[inline]
fn load_of(manifolds: &[Manifold]) -> Real {
    manifolds.iter().flat_map(|manifold| &manifold.points).map(|point| point.impulse.get()).sum()
}

/// Tells how far iterative contacts sink.
pub struct Gauge<'a> {
    input: Input<'a>,
    /// h/(h·ω)², of a contact with a body that does not yield and of one between two that do.
    compliances: [Real; 2],
    up: Vector,
}

impl<'a> Gauge<'a> {
    pub fn new(input: Input<'a>) -> Self {
        let compliance =
            |frequency: Real| Real::ONE / (frequency * frequency * input.clock.sub_step_rate());
        Self {
            input,
            compliances: [STATIC_CONTACT_FREQUENCY, CONTACT_FREQUENCY].map(compliance),
            up: -input.clock.gravity_gain.try_normalize().unwrap_or_default(),
        }
    }

    /// How far a pair sinks under its last load without more sub-steps, and the least inner radius of its dynamic bodies.
    #[inline]
    pub fn depth_and_radius(&self, link: &ContactLink) -> (Real, Real) {
        let load = load_of(&self.input.manifolds[link.manifolds()]);
        let [subject, other] = link.sides.map(|side| self.input.bodies.flags(side));
        let depth = load * self.compliances[usize::from(other.is_dynamic)];
        (
            depth,
            if other.is_dynamic {
                subject.inner_radius.min(other.inner_radius)
            } else {
                subject.inner_radius
            },
        )
    }

    fn add(&self, link: &ContactLink, sums: &mut Load) {
        let manifolds = &self.input.manifolds[link.manifolds()];
        let load = load_of(manifolds);
        if !load.is_positive() {
            return;
        }
        let (depth, radius) = self.depth_and_radius(link);
        let [subject, other] = link.sides.map(|side| &self.input.bodies[side]);
        let (share, lighter) = (manifolds[0].share.get(), Real::ONE - manifolds[0].share.get());
        let mass = if share >= lighter { subject.mass * share } else { other.mass * lighter };
        let lasting = (sums.weight / mass).min(load * self.input.clock.sub_steps)
            / self.input.clock.per_sub_step;
        let force = mass.times(lasting);
        let is_lopsided = other.mass.is_positive() && share.max(lighter) > LOPSIDED_SHARE;
        let depth = if is_lopsided { depth * LOPSIDED_STRAIN_WEIGHT } else { depth };
        sums.force += force;
        sums.strain +=
            force.scale((depth.times(lasting).over(radius.times(load))).min(MAX_COUNTED_STRAIN));
        sums.radius += force.scale(radius);
        for body in [subject, other].into_iter().filter(|body| body.mass.is_positive()) {
            let origin = *sums.origin.get_or_insert(body.pose.position);
            let height = self.up.wide_dot(body.pose.position.half_way_from(origin)).cap() * 2;
            sums.heights = [sums.heights[0].min(height), sums.heights[1].max(height)];
        }
    }
}

impl Load {
    fn add_body(&mut self, body: &StepBody, effort: Effort) {
        self.bodies += 1;
        self.refinements += u32::from(effort.refinement.min(MAX_REFINEMENT));
        self.refined_ticks = self.refined_ticks.max(effort.refined_ticks);
        self.weight += body.mass.times(body.gain[0].length_bound());
    }

    /// The island's strain over what is tolerated. A column buckles once its strain times the square of
    /// its layers reaches a constant.
    fn overload(&self) -> Real {
        let mut overload = self.joint_overload;
        if self.force.is_positive() {
            let diameter = self.radius.over(self.force) * 2;
            let layers = ((self.heights[1] - self.heights[0]) / diameter).min(MAX_COUNTED_STRAIN)
                + Real::ONE;
            let tolerated = (BUCKLING_STRAIN / (layers * layers)).clamp(MIN_STRAIN, MAX_STRAIN);
            overload = overload.max(self.strain.over(self.force) / tolerated);
        }
        overload
    }
}

/// The fewest halvings that bring an overload down to 1, and the ticks for which they hold. From the
/// `last` tick's they fall one by one, once fewer have sufficed with a margin for all those ticks.
fn refinement_for(overload: Real, (last, ticks): (u8, u8), most: u8) -> (u8, u8) {
    let suffices =
        |halvings: u8, margin: i32| overload * margin <= Real::from_int(1 << (2 * halvings));
    let halvings = match last.checked_sub(1) {
        Some(fewer) if suffices(fewer, STIFFNESS_HYSTERESIS) && ticks > 0 => {
            return (last, ticks - 1);
        }
        Some(fewer) if suffices(fewer, STIFFNESS_HYSTERESIS) => fewer,
        _ => (last..most).find(|&halvings| suffices(halvings, 1)).unwrap_or(most),
    };
    (halvings, if halvings > 0 { EFFORT_TICKS } else { 0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::precise::real;

    #[test]
    fn sub_steps_rise_at_once_and_fall_late_and_with_a_margin() {
        let overloads = [real!(0.1), real!(0.9), real!(3), real!(5), real!(900)];
        let from = |last: (u8, u8)| overloads.map(|overload| refinement_for(overload, last, 4).0);
        assert_eq!(from((0, 0)), [0, 0, 1, 2, 4]);
        assert_eq!(from((1, 0)), [0, 1, 1, 2, 4]);
        assert_eq!(from((2, 0)), [1, 1, 2, 2, 4]);
        assert_eq!(refinement_for(real!(0.1), (2, 5), 4), (2, 4));
    }
}
