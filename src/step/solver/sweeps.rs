//! Runs one pass over all batches of contacts, colour by colour.

use alloc::vec::Vec;

use super::batch::Batch;
use super::bodies::Bodies;
use super::pair::Records;
use crate::math::lanes::Row;
use crate::math::narrow::SPEED;
use crate::step::crew::{Crew, at_least};

/// Fewer batches than this are not worth a thread's fork.
const GRAIN: usize = 12;

/// Works on one batch. It tells whether it has written new records for the batch's bodies.
pub(super) type Pass<'a> = &'a (dyn Fn(&mut Batch, &Bodies, &mut Records) -> bool + Sync);

/// Where those records go.
pub(super) type Target = fn(&mut Bodies) -> &mut [Row<SPEED>];

#[derive(Default)]
pub(super) struct Sweeps {
    /// Only those up to the last colour's end are in use, so that none is cleared needlessly.
    batches: Vec<Batch>,
    color_ends: Vec<usize>,
    results: Vec<(Records, bool)>,
}

impl Sweeps {
    /// Makes room for batches of these colours.
    pub fn arrange(&mut self, colors: impl Iterator<Item = u32>) {
        self.color_ends.clear();
        let mut last = None;
        for (index, color) in colors.enumerate() {
            if last.replace(color) == Some(color) {
                self.color_ends.pop();
            }
            self.color_ends.push(index + 1);
        }
        at_least(&mut self.batches, self.color_ends.last().copied().unwrap_or_default());
    }

    pub fn batches(&self) -> &[Batch] {
        &self.batches[..self.color_ends.last().copied().unwrap_or_default()]
    }

    pub fn batches_mut(&mut self) -> &mut [Batch] {
        let count = self.batches().len();
        &mut self.batches[..count]
    }

    /// No dynamic body stands twice within a colour, so it is all one whether its batches deliver
    /// their records one by one, or all at the end.
    pub fn run(&mut self, crew: Crew, bodies: &mut Bodies, target: Target, pass: Pass<'_>) {
        let (mut start, mut records) = (0, Records::default());
        for &end in &self.color_ends {
            let batches = &mut self.batches[core::mem::replace(&mut start, end)..end];
            if crew.pieces(batches.len(), GRAIN) == 1 {
                for batch in batches {
                    if pass(batch, bodies, &mut records) {
                        records.deliver(target(bodies), batch.moving_sides());
                    }
                }
                continue;
            }
            let results = at_least(&mut self.results, batches.len());
            crew.each_pair(batches, results, GRAIN, |batch, (records, is_new)| {
                *is_new = pass(batch, bodies, records)
            });
            for (batch, (records, _)) in
                batches.iter().zip(&*results).filter(|(_, result)| result.1)
            {
                records.deliver(target(bodies), batch.moving_sides());
            }
        }
    }
}
