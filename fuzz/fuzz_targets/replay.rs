#![no_main]

use std::sync::LazyLock;

use lockframe::prelude::*;
use lockframe::rollback::{Recorder, RecorderOptions, Replay};
use lockframe::scene::{Scene, SceneGame};
use lockframe::snapshot::AssetSource::Embedded;
use lockframe_fuzz::{forgery, mangle};

const SCENE: &str = "
    body = [{ name = 'a', shape = { sphere = 1 } }, { name = 'b', shape = { box = [1, 1, 1] }, position = [1.5, 0, 0] }]
    input = [{ tick = 1, body = 'a', impulse = [9, 0, 0], at = [0, 1, 0] }, { tick = 4, body = 'b', remove = true }]";

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let scene = Scene::parse(SCENE, "").unwrap();
    let mut state = scene.start();
    let options = RecorderOptions::default().with_assets(true).with_key_frame_interval(3);
    let mut recorder = Recorder::new(&state, options.with_names(scene.names().clone())).unwrap();
    for inputs in (0..7).map(|tick| scene.inputs(Tick(tick))) {
        state.advance(&mut Stepper::new(), &inputs);
        recorder.record(&inputs, &state).unwrap();
    }
    recorder.finish()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for mut file in [data.to_vec(), mangle(&SOUND, data)] {
        forgery::reseal_replay(&mut file);
        let Ok(replay) = Replay::open(&file) else { continue };
        let _ = replay.verify::<SceneGame>(Embedded);
        let _ = replay
            .play::<SceneGame>(Embedded)
            .map(|mut playback| playback.seek(replay.last_tick()).is_ok());
        let _ = replay
            .diff::<SceneGame>(&Replay::open(&SOUND).unwrap(), Embedded)
            .map(|diff| diff.map(|diff| diff.to_string()));
    }
});
