//! What JavaScript needs beside the C functions: room in this module's memory, and pointers to its own functions.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr::null_mut;

use super::handles::Handle;
use super::rules::Callbacks;

/// Enough for every value of the API.
const ALIGNMENT: usize = 8;

#[link(wasm_import_module = "rules")]
unsafe extern "C" {
    fn before_step(context: *mut c_void, frame: Handle, turn: Handle);
    fn after_step(context: *mut c_void, frame: Handle, turn: Handle);
}

#[unsafe(no_mangle)]
extern "C" fn lf_wasm_rules() -> Callbacks {
    Callbacks { context: null_mut(), before_step: Some(before_step), after_step: Some(after_step) }
}

/// Gives null if there is no room.
#[unsafe(no_mangle)]
extern "C" fn lf_wasm_allocate(size: usize) -> *mut u8 {
    // SAFETY: the size is not zero.
    layout(size).map_or(null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

/// # Safety
/// `lf_wasm_allocate` has given the pointer for this size, and it was not released since.
#[unsafe(no_mangle)]
unsafe extern "C" fn lf_wasm_release(pointer: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: the caller vouches that this is the allocation's layout.
        unsafe { alloc::dealloc(pointer, layout) }
    }
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), ALIGNMENT).ok()
}
