//! What a joint means: the rows that its definition asks for, and what is reported of it.

mod measure;
mod result;
mod row;

pub use self::measure::{MAX_SPAN, anchor_of, reduced_mass_and_shares};
pub use self::result::{JointResult, in_newtons};
pub use self::row::{JointRow, Limits, RowKind};
