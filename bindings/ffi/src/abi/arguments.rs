//! Values that come in.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use crate::{Error, Result};

/// A value that may hold an enum or a `bool` that is none.
#[repr(transparent)]
pub struct Unchecked<T>(MaybeUninit<T>);

impl<T: CheckedBitPattern> Unchecked<T> {
    pub fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }

    /// All bits set, which no enum or `bool` has.
    pub fn invalid() -> Self {
        let mut value = MaybeUninit::<T>::uninit();
        // SAFETY: the pointer leads to room for one `T`, and a `MaybeUninit` may hold any bits.
        unsafe { value.as_mut_ptr().write_bytes(u8::MAX, 1) };
        Self(value)
    }

    pub fn check(&self, name: &str) -> Result<&T> {
        // SAFETY: the host or a constructor has set each field. `Bits` has the layout of `T`, and any bits will do.
        let bits = unsafe { &*self.0.as_ptr().cast::<T::Bits>() };
        if !T::is_valid_bit_pattern(bits) {
            return Err(Error::invalid(format!(
                "`{name}` holds an enum or a bool that has no such value"
            )));
        }
        // SAFETY: its bits were just found to be those of a `T`.
        Ok(unsafe { self.0.assume_init_ref() })
    }
}

/// # Safety
/// A pointer that is not null leads to `count` values, which nothing changes during the call.
pub unsafe fn slice<'a, T: CheckedBitPattern>(
    values: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_pointer(values, name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::invalid(format!("`{name}` cannot have {count} values")));
    }
    // SAFETY: the pointer is aligned and not null, the size fits, and the caller vouches for the memory.
    let unchecked = unsafe { std::slice::from_raw_parts(values.cast::<Unchecked<T>>(), count) };
    unchecked.iter().try_for_each(|value| value.check(name).map(drop))?;
    // SAFETY: as above, and each value was found to be a `T`.
    Ok(unsafe { std::slice::from_raw_parts(values, count) })
}

/// # Safety
/// As for [`slice`].
pub unsafe fn optional_slice<'a, T: CheckedBitPattern>(
    values: *const T,
    count: usize,
    name: &str,
) -> Result<Option<&'a [T]>> {
    // SAFETY: the caller gives the same promise.
    (count > 0).then(|| unsafe { slice(values, count, name) }).transpose()
}

/// # Safety
/// A pointer that is not null leads to bytes that end in a zero, which nothing changes during the call.
pub unsafe fn text<'a>(characters: *const c_char, name: &str) -> Result<&'a str> {
    check_pointer(characters, name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    let bytes = unsafe { CStr::from_ptr(characters) };
    bytes.to_str().map_err(|_| Error::invalid(format!("`{name}` is not UTF-8")))
}

pub(super) fn check_pointer<T>(pointer: *const T, name: &str) -> Result<()> {
    if pointer.is_null() {
        Err(Error::invalid(format!("`{name}` is null")))
    } else if !pointer.is_aligned() {
        Err(Error::invalid(format!("`{name}` is not aligned")))
    } else {
        Ok(())
    }
}
