//! The Cholesky factor L of a symmetric matrix A = L·Lᵀ, built row by row.
//!
//! Each row is stored from its first entry that is not zero, and no entry before that ever fills in.
//! So a chain costs by its length. This form, and not L·D·Lᵀ, because no entry exceeds the root of
//! A's diagonal, which suits fixed point, and because it needs no division.

use alloc::vec::Vec;

use crate::math::precise::{Real, Wide, real};

/// Above the root of any capped diagonal, so that only rounding can reach it.
const MAX_ENTRY: Real = real!(32768);

#[derive(Clone, Copy)]
struct Span {
    first_column: usize,
    /// Where the row starts in `entries`.
    start: usize,
    inverse_diagonal: Real,
}

#[derive(Default)]
pub struct Factor {
    /// The entries below the diagonal.
    entries: Vec<Real>,
    rows: Vec<Span>,
    /// How many entries belong to whole rows.
    finished: usize,
    /// Scratch for `solve`.
    sums: Vec<Wide>,
}

#[inline(always)]
fn dot(a: &[Real], b: &[Real]) -> Wide {
    let mut sum = Wide::ZERO;
    for (a, &b) in a.iter().zip(b) {
        sum += a.times(b);
    }
    sum
}

impl Factor {
    /// Keeps the first rows, which do not depend on the later ones.
    pub fn truncate(&mut self, rows: usize) {
        if let Some(first_dropped) = self.rows.get(rows) {
            self.finished = first_dropped.start;
        }
        self.entries.truncate(self.finished);
        self.rows.truncate(rows);
    }

    /// Adds the next entry of A to the row that is being built, which must end at the diagonal.
    #[inline(always)]
    pub fn push_entry(&mut self, column: usize, entry: Real) {
        let (above, own) = (self.rows[column], &self.entries[self.finished..]);
        let above_row = self.row(column);
        let shared = own.len().min(above_row.len());
        let left =
            entry.widen() - dot(&own[own.len() - shared..], &above_row[above_row.len() - shared..]);
        self.entries
            .push(left.cap().times(above.inverse_diagonal).cap().clamp(-MAX_ENTRY, MAX_ENTRY));
    }

    /// Ends the row. No pivot falls below `least_pivot`.
    #[inline(always)]
    pub fn push_diagonal(&mut self, diagonal: Real, least_pivot: Real) {
        let (start, row) = (self.finished, &self.entries[self.finished..]);
        let pivot = (diagonal.widen() - dot(row, row)).max(least_pivot.widen());
        let first_column = self.rows.len() - row.len();
        self.rows.push(Span { first_column, start, inverse_diagonal: pivot.inverse_sqrt() });
        self.finished = self.entries.len();
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[Real] {
        let Span { first_column, start, .. } = self.rows[index];
        &self.entries[start..][..index - first_column]
    }

    /// Replaces b by the x for which A·x = b.
    pub fn solve(&mut self, values: &mut [Real]) {
        let mut sums = core::mem::take(&mut self.sums);
        sums.clear();
        for (index, span) in self.rows.iter().enumerate() {
            let left = values[index].widen() - dot(self.row(index), &values[span.first_column..]);
            values[index] = left.cap().times(span.inverse_diagonal).cap();
            sums.push(values[index].widen());
        }
        for (index, span) in self.rows.iter().enumerate().rev() {
            let value = sums[index].cap().times(span.inverse_diagonal).cap();
            values[index] = value;
            for (sum, entry) in sums[span.first_column..].iter_mut().zip(self.row(index)) {
                *sum -= entry.times(value);
            }
        }
        self.sums = sums;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::FxRng;

    #[test]
    #[allow(clippy::needless_range_loop, reason = "a matrix is indexed by row and column")]
    fn a_banded_system_is_solved() {
        const SIZE: usize = 12;
        let mut rng = FxRng::new(3);
        let mut matrix = [[Real::ZERO; SIZE]; SIZE];
        let mut factor = Factor::default();
        for i in 0..SIZE {
            for j in i.saturating_sub(1 + rng.below(3) as usize)..i {
                let entry = Real::from_int(rng.below(200) as i32 - 100) / 100;
                (matrix[i][j], matrix[j][i]) = (entry, entry);
                factor.push_entry(j, entry);
            }
            // A dominant diagonal makes the matrix positive definite.
            matrix[i][i] = real!(7);
            factor.push_diagonal(matrix[i][i], Real::ZERO);
        }
        let wanted: [Real; SIZE] = core::array::from_fn(|i| Real::from_int(i as i32 - 5));
        let mut values = matrix.map(|row| dot(&row, &wanted).round());
        factor.solve(&mut values);
        for (value, wanted) in values.into_iter().zip(wanted) {
            assert!((value - wanted).abs() < real!(0.000001), "{value:?} for {wanted:?}");
        }
    }
}
