#![no_main]

use std::sync::LazyLock;

use lockframe::prelude::*;
use lockframe_fuzz::director::{ASSETS, Director};
use lockframe_fuzz::{exercise, forgery, mangle};

/// A base, and a sound delta from it with steps and edits of every kind.
static SOUND: LazyLock<(GameState<Director>, Vec<u8>)> = LazyLock::new(|| {
    let mut state = Director::game(9);
    (0..95).for_each(|_| drop(state.advance(&mut Stepper::new(), &[])));
    let base = state.clone();
    state.advance(&mut Stepper::new(), &[]);
    (0..20).for_each(|_| state.game.edit_once(&mut state.frame));
    let delta = state.to_delta(&base).unwrap();
    (base, delta)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (base, sound) = &*SOUND;
    for mut file in [data.to_vec(), mangle(sound, data)] {
        forgery::reseal(&mut file);
        let _ = GameState::from_delta(base, &file);
        if let Ok(frame) = Frame::from_delta(&base.frame, &file) {
            // A delta's checks look only at what it changes, and must refuse all that a snapshot's would.
            let loaded = Frame::from_bytes(&frame.to_bytes(), &ASSETS).unwrap();
            assert_eq!(step(&frame).checksum(), step(&loaded).checksum());
            exercise(&frame);
        }
    }
});
