//! Orders manifolds or joints into batches, within which no dynamic body stands twice.
//!
//! They take colours greedily, in order of creation, and colours are solved in turn.
//! Only dynamic bodies take colours, so the order within an island depends on that island alone.
//! Order within a colour changes no result, and is used to put like with like.

use alloc::vec::Vec;
use core::ops::Range;

use crate::math::lanes::WIDTH;
use crate::step::actors::{ActorId, Cast};

/// One manifold or joint to solve.
#[derive(Clone, Copy, Default)]
pub(super) struct Job {
    pub index: u32,
    /// The subject and the other body, as the solver numbers them.
    pub bodies: [u32; 2],
    pub other_yields: bool,
    /// Whether the bodies overlap by more than a quarter of the thinner one's inner radius.
    pub is_deep: bool,
}

/// The classes of jobs that have about as many rows.
const SIZES: usize = 3;

/// The colours that one body has taken.
#[derive(Clone, Copy, Default)]
struct Palette {
    first_64: u64,
    /// Beyond those, each manifold takes a colour above all that its bodies have.
    overflow: u32,
    /// Against bodies that do not yield, which have colours of their own. Those come last, so that
    /// walls have the last word.
    unyielding: u32,
}

#[derive(Default)]
pub(super) struct Schedule {
    palettes: Vec<Palette>,
    /// Each with its colour times `SIZES`, plus its size.
    jobs: Vec<(Job, usize)>,
    sorted: Vec<Job>,
    /// Of each colour and size in `sorted`.
    ends: Vec<usize>,
    /// Each batch's colour, and its place in `sorted`.
    batches: Vec<(u32, Range<usize>)>,
}

impl Schedule {
    pub fn reset(&mut self, cast: &Cast) {
        self.palettes.clear();
        self.palettes.resize(cast.roles.len(), Palette::default());
        self.jobs.clear();
    }

    /// `sides` has a dynamic body first.
    #[inline]
    pub fn add(&mut self, job: Job, sides: [ActorId; 2], size: usize) {
        let color = self.take_color(sides, job.other_yields);
        self.jobs.push((job, color as usize * SIZES + size.min(SIZES - 1)));
    }

    /// The colour of each batch, once they are [arranged](Self::arrange).
    pub fn colors(&self) -> impl ExactSizeIterator<Item = u32> {
        self.batches.iter().map(|batch| batch.0)
    }

    pub fn batch(&self, index: usize) -> &[Job] {
        &self.sorted[self.batches[index].1.clone()]
    }

    #[inline]
    fn take_color(&mut self, sides: [ActorId; 2], other_yields: bool) -> u32 {
        let [subject, other] = sides.map(ActorId::index);
        if !other_yields {
            self.palettes[subject].unyielding += 1;
            return self.palettes[subject].unyielding - 1;
        }
        let (a, b) = (self.palettes[subject], self.palettes[other]);
        let color = (a.first_64 | b.first_64).trailing_ones();
        let overflow = a.overflow.max(b.overflow);
        for side in [subject, other] {
            match 1u64.checked_shl(color) {
                Some(bit) => self.palettes[side].first_64 |= bit,
                None => self.palettes[side].overflow = overflow + 1,
            }
        }
        if color < u64::BITS { color } else { color + overflow }
    }

    /// Makes the batches, by a counting sort on colour and size.
    pub fn arrange(&mut self) {
        let keys = |yields: bool| {
            self.jobs
                .iter()
                .filter(|job| job.0.other_yields == yields)
                .map(|job| job.1 + 1)
                .max()
                .unwrap_or_default()
                .next_multiple_of(SIZES)
        };
        let (yielding, unyielding) = (keys(true), keys(false));
        let key = |(job, key): &(Job, usize)| key + if job.other_yields { 0 } else { yielding };
        self.ends.clear();
        self.ends.resize(yielding + unyielding, 0);
        self.jobs.iter().for_each(|job| self.ends[key(job)] += 1);
        self.ends.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
        self.sorted.resize(self.jobs.len(), Job::default());
        for job in &self.jobs {
            self.sorted[self.ends[key(job)]] = job.0;
            self.ends[key(job)] += 1;
        }
        self.batches.clear();
        let mut start = 0;
        for (color, &[.., end]) in (0..).zip(self.ends.as_chunks::<SIZES>().0) {
            let firsts = (core::mem::replace(&mut start, end)..end).step_by(WIDTH);
            self.batches.extend(firsts.map(|first| (color, first..end.min(first + WIDTH))));
        }
    }
}
