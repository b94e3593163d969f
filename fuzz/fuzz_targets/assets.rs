#![no_main]

use lockframe::frame::FrameError;
use lockframe::prelude::*;
use lockframe_fuzz::director::ASSETS;
use lockframe_fuzz::{exercise, forgery, mangle};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for mut file in [data.to_vec(), mangle(&ASSETS.to_bytes(), data)] {
        forgery::reseal(&mut file);
        let Ok(assets) = AssetDb::from_bytes(&file) else { continue };
        let mut frame = Frame::new(assets.clone(), Settings::default());
        for (_, collider) in assets.colliders().take(12) {
            let dynamic = frame.spawn(Body::dynamic(collider).mass(Fx::ONE));
            // A compound may name a material that its database lacks.
            let spawned = dynamic.or_else(|_| frame.spawn(Body::fixed(collider)));
            assert!(matches!(spawned, Ok(_) | Err(FrameError::Asset(_))), "{spawned:?}");
        }
        exercise(&frame);
    }
});
