//! Errors.

/// How a call has ended. A call that fails changes nothing, unless it says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Status {
    /// It has succeeded.
    Ok,
    /// An object is null, was freed, is of another type, or was lent to a rule that has returned.
    InvalidHandle,
    /// An object is being changed: by another thread, or by the call that runs this rule.
    Busy,
    /// A value is null, out of range or impossible.
    InvalidArgument,
    /// The result does not fit the buffer.
    BufferTooShort,
    /// There is no such body, joint, character, vehicle, asset or tick.
    NotFound,
    /// A file or a packet is damaged, or is of other assets, another game or another version.
    InvalidData,
    /// A timeline cannot take or give this at its present tick.
    Refused,
    /// The library has a bug. The objects of that call can only be freed.
    Internal,
}
