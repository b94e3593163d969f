#![no_main]

use lockframe::prelude::*;
use lockframe::scene::{ObjMesh, Scene};
use lockframe_fuzz::{exercise, mangle};

const SCENE: &str = include_str!("../../examples/scenes/ramp.toml");
const OBJ: &[u8] = include_bytes!("../../examples/scenes/ramp.obj");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let scene = SCENE
        .replace(r#"mesh = "ramp.obj""#, "hull = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]");
    for text in [data.to_vec(), mangle(scene.as_bytes(), data)] {
        // Under a path that cannot exist, and without slashes or escapes, no scene reaches a file.
        match Scene::parse(&String::from_utf8_lossy(&text).replace(['/', '\\'], ""), "\0/scene") {
            Ok(scene) => exercise(&scene.start().frame),
            Err(error) => assert!(error.line.is_some()),
        }
    }
    for mesh in [data.to_vec(), mangle(OBJ, data)]
        .iter()
        .filter_map(|bytes| ObjMesh::parse(bytes, 1.0).ok())
    {
        let mut assets = AssetDb::builder();
        let _ = (
            assets.collider("mesh", mesh.to_two_sided_mesh()),
            assets.collider("hull", mesh.to_hull()),
        );
    }
});
