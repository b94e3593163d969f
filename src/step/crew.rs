//! Shares work out among threads. Each piece writes only its own item, so their number changes no bit.

use alloc::vec::Vec;

#[cfg(feature = "rayon")]
use rayon::join;

/// The threads that a step may use.
#[derive(Clone, Copy)]
pub(super) struct Crew {
    size: usize,
}

impl Crew {
    pub const ALONE: Self = Self { size: 1 };

    /// Runs `work` with the threads of rayon's current pool, if it is wanted and has several.
    pub fn muster(is_wanted: bool, work: impl FnOnce(Self) + Send) {
        #[cfg(feature = "rayon")]
        if is_wanted && rayon::current_num_threads() > 1 {
            // Entering the pool once saves a sleep and a wake-up at each fork.
            return rayon::scope(|_| work(Self { size: rayon::current_num_threads() }));
        }
        let _ = is_wanted;
        work(Self::ALONE);
    }

    /// Into how many pieces to cut `count` things, so that each has at least `grain`.
    pub fn pieces(self, count: usize, grain: usize) -> usize {
        if self.size == 1 { 1 } else { (count / grain).clamp(1, self.size * 4) }
    }

    /// Does `work` on each item and its index. No thread gets fewer than `grain`.
    #[inline]
    pub fn each<T: Send>(self, items: &mut [T], grain: usize, work: impl Fn(usize, &mut T) + Sync) {
        let units = &mut alloc::vec![(); items.len()];
        self.fork(0, items, units, self.pieces(items.len(), grain), &|index, item, ()| {
            work(index, item)
        });
    }

    /// The same on the items of two lists side by side.
    pub fn each_pair<A: Send, B: Send>(
        self,
        a: &mut [A],
        b: &mut [B],
        grain: usize,
        work: impl Fn(&mut A, &mut B) + Sync,
    ) {
        self.fork(0, a, b, self.pieces(a.len(), grain), &|_, a, b| work(a, b));
    }

    fn fork<A: Send, B: Send>(
        self,
        first: usize,
        a: &mut [A],
        b: &mut [B],
        pieces: usize,
        work: &(impl Fn(usize, &mut A, &mut B) + Sync),
    ) {
        if pieces == 1 {
            return (first..)
                .zip(a.iter_mut().zip(b))
                .for_each(|(index, (a, b))| work(index, a, b));
        }
        let (half, middle) = (pieces / 2, a.len() / pieces * (pieces / 2));
        let ((a, later_a), (b, later_b)) = (a.split_at_mut(middle), b.split_at_mut(middle));
        join(
            || self.fork(first, a, b, half, work),
            || self.fork(first + middle, later_a, later_b, pieces - half, work),
        );
    }
}

#[cfg(not(feature = "rayon"))]
fn join(first: impl FnOnce(), second: impl FnOnce()) {
    first();
    second();
}

/// The first `count` of some buffers that are kept from step to step.
pub(super) fn at_least<T: Default>(buffers: &mut Vec<T>, count: usize) -> &mut [T] {
    if buffers.len() < count {
        buffers.resize_with(count, T::default);
    }
    &mut buffers[..count]
}
