//! The work that `node benches/wasm.mjs` times, in wasm and natively.
//!
//! A wasm build can neither print nor read a clock, and exports only `main`. So the work is cut into
//! turns, which the script asks for and times: one for each call of `main`, or natively for each line of input.

mod common;

use std::cell::RefCell;
use std::iter::once;
use std::process::ExitCode;

use common::engine::{Engine, Run};
use common::ours::Lockframe;
use common::scenes::{NAMES, OTHERS};

const ROUNDS: usize = 3;

/// A scene, the ticks that count, and a byte of the checksum after them.
type Turn = (&'static str, u64, u8);

/// Each scene has a turn in which it settles and no tick counts, and then the same ticks in each round.
fn turns() -> impl Iterator<Item = Turn> {
    NAMES.into_iter().chain(OTHERS).flat_map(|name| {
        let Run { scene, mut engine } = Run::<Lockframe>::settled(name);
        let settled = engine.frame.clone();
        once((name, 0, 0)).chain((0..ROUNDS).map(move |_| {
            engine.frame = settled.clone();
            (0..scene.measured_ticks).for_each(|_| engine.step(&scene));
            (name, scene.measured_ticks, engine.frame.checksum().to_bits() as u8)
        }))
    })
}

thread_local! {
    static TURNS: RefCell<Box<dyn Iterator<Item = Turn>>> = RefCell::new(Box::new(turns()));
}

fn main() -> ExitCode {
    let next = || TURNS.with_borrow_mut(Iterator::next);
    if cfg!(target_family = "wasm") {
        return next().map_or(0, |(.., check)| check).into();
    }
    for (name, ticks, check) in std::io::stdin().lines().map_while(|_| next()) {
        println!("{name} {ticks} {check}");
    }
    ExitCode::SUCCESS
}
