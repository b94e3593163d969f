//! Finds the fields in which two values differ.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Arguments, Debug, Write};

use crate::math::narrow::{Narrow, Narrow3};
use crate::math::precise::{Bounds, Real, Rotation, Vector};
use crate::math::{Fx, FxVec3};

/// One field, by its path, and its two values as text.
#[derive(Debug)]
pub(crate) struct FieldChange {
    pub field: String,
    pub values: [String; 2],
}

/// The path to the field being compared, and what has differed so far.
#[derive(Default)]
pub(crate) struct Trail {
    path: String,
    pub changes: Vec<FieldChange>,
}

impl Trail {
    pub fn at(label: &str) -> Self {
        Self { path: label.into(), changes: Vec::new() }
    }

    /// Compares below a field's name, or an index in brackets.
    pub fn within(&mut self, step: Arguments<'_>, compare: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        let _ = self.path.write_fmt(step);
        compare(self);
        self.path.truncate(length);
    }

    pub fn report(&mut self, values: [String; 2]) {
        self.changes.push(FieldChange { field: self.path.trim_start_matches('.').into(), values });
    }
}

pub(crate) trait Compare: PartialEq + Debug {
    /// Reports the differences of two values that are not equal. By default, the values whole.
    fn explain(&self, other: &Self, trail: &mut Trail) {
        trail.report([self, other].map(|value| format!("{value:?}")));
    }

    fn compare(&self, other: &Self, step: Arguments<'_>, trail: &mut Trail) {
        if self != other {
            trail.within(step, |trail| self.explain(other, trail));
        }
    }
}

/// Implements [`Compare`] for types that are reported whole.
macro_rules! compare_whole {
    ($($Type:ty),* $(,)?) => { $(impl $crate::codec::Compare for $Type {})* };
}
pub(crate) use compare_whole;

/// Implements [`Compare`] field by field. Leaving a field out does not compile. With
/// `field as "label"`, a diff prints the label in place of the field's name.
macro_rules! compare_fields {
    (@label $field:ident) => { stringify!($field) };
    (@label $field:ident $label:literal) => { $label };
    ($($Type:ident { $($field:ident $(as $label:literal)?),* })*) => {$(
        impl $crate::codec::Compare for $Type {
            fn explain(&self, other: &Self, trail: &mut $crate::codec::Trail) {
                let $Type { $($field),* } = self;
                $($crate::codec::Compare::compare($field, &other.$field, format_args!(".{}", $crate::codec::compare_fields!(@label $field $($label)?)), trail);)*
            }
        }
    )*};
}
pub(crate) use compare_fields;

/// Both [`records!`](super::records) and [`compare_fields!`] from one list, for a frame's state.
macro_rules! compared_records {
    ($($Type:ident { $($field:ident $(since $since:literal = $absent:expr)?),* $(,)? })*) => {
        $crate::codec::records! { $($Type { $($field $(since $since = $absent)?),* })* }
        $crate::codec::compare_fields! { $($Type { $($field),* })* }
    };
}
pub(crate) use compared_records;

compare_whole!((), bool, u8, u16, u32, u64, Fx, Real);

compare_fields! {
    Vector { x, y, z }
    FxVec3 { x, y, z }
    Bounds { min, max }
}

impl Compare for Rotation {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        self.axis.explain(&other.axis, trail);
        self.w.compare(&other.w, format_args!(".w"), trail);
    }
}

impl<const F: u32> Compare for Narrow<F> {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        self.get().explain(&other.get(), trail);
    }
}

impl<const F: u32> Compare for Narrow3<F> {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        self.get().explain(&other.get(), trail);
    }
}

impl<T: Compare> Compare for Option<T> {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        match (self, other) {
            (Some(a), Some(b)) => a.explain(b, trail),
            _ => trail.report(
                [self, other]
                    .map(|value| value.as_ref().map_or("none".into(), |v| format!("{v:?}"))),
            ),
        }
    }
}

impl<T: Compare + ?Sized> Compare for &T {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        T::explain(self, other, trail);
    }
}

impl<T: Compare> Compare for [T] {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        (self.len() as u64).compare(&(other.len() as u64), format_args!(".length"), trail);
        for (index, (a, b)) in self.iter().zip(other).enumerate() {
            a.compare(b, format_args!("[{index}]"), trail);
        }
    }
}

impl<T: Compare, const N: usize> Compare for [T; N] {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        self[..].explain(other, trail);
    }
}
