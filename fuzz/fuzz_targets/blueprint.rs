#![no_main]

use std::sync::LazyLock;

use lockframe::kit::blocks::Blueprint;
use lockframe::prelude::*;
use lockframe_fuzz::director::{Director, empty_frame};
use lockframe_fuzz::{exercise, forgery, mangle};

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let state = Director::game(9);
    Blueprint::of(&state.frame, state.game.bodies).unwrap().to_bytes()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for mut file in [data.to_vec(), mangle(&SOUND, data)] {
        forgery::reseal(&mut file);
        let mut frame = empty_frame(0);
        if Blueprint::from_bytes(&file)
            .is_ok_and(|plan| plan.paste(&mut frame, FxPose::IDENTITY).is_ok())
        {
            exercise(&frame);
        }
    }
});
