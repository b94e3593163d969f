#![no_main]

use std::sync::LazyLock;

use lockframe::prelude::*;
use lockframe::rollback::TimelineOptions;
use lockframe_fuzz::director::{ASSETS, Director};
use lockframe_fuzz::{forgery, mangle};

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut timeline = Timeline::new(Director::game(8), 3, TimelineOptions::default());
    timeline.leave(PlayerId(2), Tick(4)).unwrap();
    for tick in 0..30 {
        timeline
            .add_input(PlayerId(tick % 3), Tick(u64::from(tick) / 3), PlayerInput::new(()))
            .unwrap();
        timeline.advance().unwrap();
    }
    timeline.to_bytes().unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // The snapshot within has a checksum of its own, so only forged seats get through.
    let mut file = mangle(&SOUND, data);
    forgery::reseal(&mut file);
    if let Ok(mut timeline) =
        Timeline::<Director>::from_bytes(&file, &*ASSETS, TimelineOptions::default())
    {
        for _ in 0..timeline.ready_ticks().min(4) + 2 {
            let _ = timeline.add_local_input(PlayerId(0), PlayerInput::new(()));
            timeline.advance().unwrap();
        }
        timeline.to_bytes().unwrap();
    }
});
