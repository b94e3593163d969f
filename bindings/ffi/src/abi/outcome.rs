//! Turns errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::CheckedBitPattern;

use super::arguments::Unchecked;
use crate::{Error, Result, Status};

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// A panic poisons the lock of each object that the call could change, so none is seen half changed.
pub fn guard(call: impl FnOnce() -> Result<()>) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(error)) => remember(error),
        Err(panic) => remember(internal(&*panic)),
    }
}

/// For a function without a status. Only a bug fails it, or an enum without such a value. The definition that it then gives is
/// refused wherever it is used.
pub fn guard_value<T: CheckedBitPattern>(call: impl FnOnce() -> Result<T>) -> Unchecked<T> {
    let mut value = Unchecked::invalid();
    guard(|| call().map(|result| value = Unchecked::new(result)));
    value
}

fn internal(panic: &(dyn std::any::Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
    Error::new(Status::Internal, format!("lockframe has a bug: {text}"))
}

fn remember(error: Error) -> Status {
    let message = CString::new(error.message.replace('\0', "\\0")).ok();
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(message));
    error.status
}

#[unsafe(no_mangle)]
extern "C" fn lf_last_error() -> *const c_char {
    let message =
        LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|message| message.as_ptr()));
    message.ok().flatten().unwrap_or(c"".as_ptr())
}
