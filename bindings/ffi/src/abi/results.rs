//! Places for results. They are checked before the call, so that a bad one changes nothing.

use std::ffi::c_char;

use super::arguments::check_pointer;
use crate::{Error, Result, Status};

/// A place for one value.
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    /// # Safety
    /// A pointer that is not null leads to room for a `T`, until the call ends.
    pub unsafe fn new(place: *mut T, name: &str) -> Result<Self> {
        check_pointer(place, name).map(|()| Self(place))
    }

    pub fn set(self, value: T) {
        // SAFETY: `new` has checked the pointer, and its caller vouches for the room.
        unsafe { self.0.write(value) }
    }

    pub fn set_optional(self, found: Out<bool>, value: Option<T>) {
        found.set(value.is_some());
        if let Some(value) = value {
            self.set(value);
        }
    }
}

/// A buffer, and a place for the number of values.
pub struct ListOut<T> {
    buffer: *mut T,
    capacity: usize,
    count: Out<usize>,
}

impl<T: Copy> ListOut<T> {
    /// # Safety
    /// Pointers that are not null lead to room for `capacity` values and for a count, until the call ends.
    pub unsafe fn new(buffer: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        if capacity > 0 {
            check_pointer(buffer, "buffer")?;
        }
        // SAFETY: the caller gives the same promise.
        Ok(Self { buffer, capacity, count: unsafe { Out::new(count, "count") }? })
    }

    /// The count is set also where the values do not fit, so that the caller can make room.
    pub fn set(self, values: &[T]) -> Result<()> {
        let (needed, capacity) = (values.len(), self.capacity);
        self.count.set(needed);
        if needed > capacity {
            let message = format!("the buffer has room for {capacity} values, and needs {needed}");
            return Err(Error::new(Status::BufferTooShort, message));
        }
        if needed > 0 {
            // SAFETY: `new` has checked the pointer, the values fit, and they lie in memory of our own.
            unsafe { self.buffer.copy_from_nonoverlapping(values.as_ptr(), needed) }
        }
        Ok(())
    }
}

impl ListOut<c_char> {
    /// The closing zero counts.
    pub fn set_text(self, text: String) -> Result<()> {
        self.set(bytemuck::cast_slice((text + "\0").as_bytes()))
    }
}
