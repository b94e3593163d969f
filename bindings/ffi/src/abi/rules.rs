//! Rules that are the host's functions.

use std::ffi::c_void;

use super::handles::{Handle, Object};
use crate::{Frame, Rules, Turn};

type Rule = unsafe extern "C" fn(context: *mut c_void, frame: Handle, turn: Handle);

/// `LfRules` in C. Only the host makes one, and it vouches for the functions.
#[repr(C)]
pub struct Callbacks {
    pub(super) context: *mut c_void,
    pub(super) before_step: Option<Rule>,
    pub(super) after_step: Option<Rule>,
}

impl Callbacks {
    fn call(&self, rule: Option<Rule>, frame: &mut Frame, turn: &mut Turn) {
        let Some(rule) = rule else { return };
        Object::lend(frame, |frame| {
            // SAFETY: the host has given this function for this context. It gets numbers, and no pointer of ours.
            Object::lend(turn, |turn| unsafe { rule(self.context, frame, turn) });
        });
    }
}

impl Rules for Callbacks {
    fn before_step(&mut self, frame: &mut Frame, turn: &mut Turn) {
        self.call(self.before_step, frame, turn);
    }

    fn after_step(&mut self, frame: &mut Frame, turn: &mut Turn) {
        self.call(self.after_step, frame, turn);
    }
}
