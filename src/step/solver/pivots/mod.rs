//! Balls, hinges and welds in lanes. These are the joints that come in crowds.
//!
//! The method is that of the [`linkage`](super::linkage), but a pivot is measured once a tick and then
//! follows its bodies' travel, as a contact does. [`Pivot::of`] decides in each tick whether that and 32
//! bits will do. Both keep their impulses in the same form, so a joint passes freely between them.

mod batch;
mod passes;
mod pivot;

use alloc::vec::Vec;

use self::batch::Batch;
use self::pivot::Pivot;
use super::bodies::{Bodies, STILL};
use super::linkage::Report;
use super::rates::Rates;
use super::schedule::{Job, Schedule};
use crate::frame::{Frame, JointId};
use crate::math::lanes::Isa;
use crate::step::actors::{ActorId, Cast};
use crate::step::clock::Clock;

#[derive(Default)]
pub(super) struct Pivots {
    pivots: Vec<Pivot>,
    /// The joints that are left to the linkage.
    pub others: Vec<(JointId, [ActorId; 2])>,
    schedule: Schedule,
    batches: Vec<Batch>,
}

impl Pivots {
    /// Takes the joints that it can, and adds their bodies to `bodies`.
    pub fn plan(&mut self, frame: &Frame, cast: &Cast, clock: &Clock, bodies: &mut Bodies) {
        self.pivots.clear();
        self.others.clear();
        self.batches.clear();
        if cast.joints.is_empty() {
            return;
        }
        self.schedule.reset(cast);
        for &(id, [first, second]) in &cast.joints {
            let Some(pivot) = Pivot::of(frame, cast, clock, id, [second, first]) else {
                self.others.push((id, [first, second]));
                continue;
            };
            let mut index_of = |id: ActorId| {
                if cast.role(id).is_dynamic { bodies.find_or_add(frame, cast, id) } else { STILL }
            };
            let indices = [index_of(second), index_of(first)];
            let job = Job {
                index: self.pivots.len() as u32,
                bodies: indices,
                other_yields: !indices.contains(&STILL),
                is_deep: false,
            };
            self.schedule.add(
                job,
                cast.sides([first, second]),
                pivot.turns().len().saturating_sub(1),
            );
            self.pivots.push(pivot);
        }
        self.schedule.arrange();
        let batch = |index: usize| Batch::of(self.schedule.batch(index), &self.pivots, bodies);
        self.batches.extend((0..self.schedule.colors().len()).map(batch));
    }

    #[inline(always)]
    pub fn prepare<I: Isa>(&mut self, isa: I) {
        for batch in &mut self.batches {
            isa.run(
                #[inline(always)]
                || passes::prepare(isa, batch),
            );
        }
    }

    /// Applies the last sub-step's impulses again, at the levers as they now are.
    #[inline(always)]
    pub fn warm_start<I: Isa>(&mut self, isa: I, bodies: &mut Bodies) {
        self.each(
            isa,
            bodies,
            #[inline(always)]
            |batch, bodies| passes::warm_start(isa, batch, bodies),
        );
    }

    #[inline(always)]
    pub fn push<I: Isa>(&mut self, isa: I, bodies: &mut Bodies, rates: &Rates) {
        self.each(
            isa,
            bodies,
            #[inline(always)]
            |batch, bodies| passes::push(isa, batch, bodies, rates),
        );
    }

    #[inline(always)]
    pub fn relax<I: Isa>(&mut self, isa: I, bodies: &mut Bodies, rates: &Rates) {
        self.each(
            isa,
            bodies,
            #[inline(always)]
            |batch, bodies| passes::relax(isa, batch, bodies, rates),
        );
    }

    #[inline(always)]
    fn each<I: Isa>(
        &mut self,
        isa: I,
        bodies: &mut Bodies,
        pass: impl Fn(&mut Batch, &mut Bodies),
    ) {
        if self.batches.is_empty() {
            return;
        }
        bodies.without_warm_start(|bodies| {
            for batch in &mut self.batches {
                isa.run(
                    #[inline(always)]
                    || pass(batch, bodies),
                );
            }
        });
    }

    pub fn reports(&self, clock: &Clock) -> impl Iterator<Item = Report> {
        self.batches.iter().flat_map(move |batch| {
            batch.pivots().map(move |(lane, index)| {
                self.pivots[index].report(|row| batch.impulses(lane, row), clock)
            })
        })
    }
}
