//! Shares work out among threads. Each piece writes only its own item, so their number changes no bit.

use alloc::vec::Vec;
use core::ops::Range;

#[cfg(feature = "rayon")]
use rayon::join;

use super::tuning::PIECES_PER_THREAD;

/// The threads that a step may use.
#[derive(Clone, Copy)]
pub struct Threads {
    count: usize,
}

impl Threads {
    pub const ONE: Self = Self { count: 1 };

    /// Runs `work` with the threads of rayon's current pool, if it is wanted and has several.
    pub fn scope(is_wanted: bool, work: impl FnOnce(Self) + Send) {
        #[cfg(feature = "rayon")]
        if is_wanted && rayon::current_num_threads() > 1 {
            // Entering the pool once saves a sleep and a wake-up at each fork.
            return rayon::scope(|_| work(Self { count: rayon::current_num_threads() }));
        }
        let _ = is_wanted;
        work(Self::ONE);
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// Into how many pieces to cut `items` things, so that each has at least `per_fork`.
    pub fn pieces(self, items: usize, per_fork: usize) -> usize {
        if self.count == 1 {
            1
        } else {
            (items / per_fork).clamp(1, self.count * PIECES_PER_THREAD)
        }
    }

    /// Does `work` on each item and its index. No thread gets fewer than `per_fork`.
    #[inline]
    pub fn for_each<T: Send>(
        self,
        items: &mut [T],
        per_fork: usize,
        work: impl Fn(usize, &mut T) + Sync,
    ) {
        let pieces = self.pieces(items.len(), per_fork);
        let units = &mut alloc::vec![(); items.len()];
        fork(0, items, units, pieces, &|index, item, ()| work(index, item));
    }

    /// Cuts the indices below `count` into stretches, and does `work` on each with a worker of its own.
    /// Returns those workers, in order.
    #[inline]
    pub fn share_out<W: Default + Send>(
        self,
        workers: &mut Vec<W>,
        count: usize,
        per_fork: usize,
        work: impl Fn(&mut W, Range<usize>) + Sync,
    ) -> &[W] {
        let workers = at_least(workers, self.pieces(count, per_fork));
        let share = count.div_ceil(workers.len());
        self.for_each(workers, 1, |piece, worker| {
            work(worker, count.min(piece * share)..count.min((piece + 1) * share))
        });
        workers
    }

    /// Does `work` on the items of two lists side by side.
    pub fn for_each_zipped<A: Send, B: Send>(
        self,
        a: &mut [A],
        b: &mut [B],
        per_fork: usize,
        work: impl Fn(&mut A, &mut B) + Sync,
    ) {
        debug_assert_eq!(a.len(), b.len());
        fork(0, a, b, self.pieces(a.len(), per_fork), &|_, a, b| work(a, b));
    }
}

fn fork<A: Send, B: Send>(
    first_index: usize,
    a: &mut [A],
    b: &mut [B],
    pieces: usize,
    work: &(impl Fn(usize, &mut A, &mut B) + Sync),
) {
    if pieces == 1 {
        for (offset, (a, b)) in a.iter_mut().zip(b).enumerate() {
            work(first_index + offset, a, b);
        }
        return;
    }
    let early_pieces = pieces / 2;
    let middle = a.len() / pieces * early_pieces;
    let (early_a, late_a) = a.split_at_mut(middle);
    let (early_b, late_b) = b.split_at_mut(middle);
    join(
        || fork(first_index, early_a, early_b, early_pieces, work),
        || fork(first_index + middle, late_a, late_b, pieces - early_pieces, work),
    );
}

#[cfg(not(feature = "rayon"))]
fn join(first: impl FnOnce(), second: impl FnOnce()) {
    first();
    second();
}

/// The first `count` of some buffers that are kept from step to step.
pub fn at_least<T: Default>(buffers: &mut Vec<T>, count: usize) -> &mut [T] {
    if buffers.len() < count {
        buffers.resize_with(count, T::default);
    }
    &mut buffers[..count]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_visited_once_with_its_index() {
        for (count, length) in [(1, 7), (2, 0), (2, 5), (3, 100), (8, 1001)] {
            let mut items = alloc::vec![0; length];
            Threads { count }.for_each(&mut items, 2, |index, item| *item += index + 1);
            assert!(items.into_iter().eq(1..=length));
        }
    }
}
