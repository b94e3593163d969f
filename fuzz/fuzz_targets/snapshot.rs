#![no_main]

use std::sync::LazyLock;

use lockframe::prelude::*;
use lockframe::snapshot::{AssetSource, Snapshot};
use lockframe_fuzz::director::{ASSETS, Director};
use lockframe_fuzz::{exercise, forgery, mangle};

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut state = Director::game(8);
    (0..190).for_each(|_| drop(state.advance(&mut Stepper::new(), &[])));
    state.frame.remove(state.game.bodies[0]).unwrap();
    state.frame.body_mut(state.game.bodies[1]).unwrap().apply_force(FxVec3::X);
    state.to_bytes().unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for mut file in [data.to_vec(), mangle(&SOUND, data)] {
        forgery::reseal(&mut file);
        if let Ok(snapshot) = Snapshot::from_bytes(&file, AssetSource::Migrate(ASSETS.clone())) {
            let _ = GameState::<Director>::from_snapshot(&snapshot);
            exercise(snapshot.frame());
        }
    }
});
