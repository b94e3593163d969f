//! The viewer, under Xvfb.

use std::process::Command;

use crate::{Folder, Outcome, RAMP};

const TOOL: &str = env!("CARGO_BIN_EXE_lockframe");

impl Folder {
    fn view_without_display(&self, arguments: &str) -> Outcome {
        self.execute(Command::new(TOOL).env_remove("DISPLAY").arg("view"), arguments)
    }

    /// The pixels of the middle of the picture, away from its text.
    fn picture(&self, arguments: &str) -> Vec<[u8; 3]> {
        let mut command = Command::new("xvfb-run");
        command.args([
            "-a",
            "-s",
            "-screen 0 1280x720x24",
            TOOL,
            "view",
            "--screenshot",
            "view.png",
        ]);
        let outcome = self.execute(&mut command, arguments);
        assert_eq!(outcome.status, 0, "{arguments}: {}", outcome.errors);
        let bytes = self.read("view.png");
        let (mut reader, mut pixels) =
            (png::Decoder::new(&bytes[..]).read_info().unwrap(), vec![0; 1280 * 720 * 3]);
        assert_eq!(reader.next_frame(&mut pixels).unwrap().buffer_size(), pixels.len());
        let rows = pixels.as_chunks().0.chunks(1280).skip(170).take(300);
        rows.flat_map(|row| &row[300..980]).copied().collect()
    }
}

/// One test, since `xvfb-run` picks its display without a lock.
#[test]
#[ignore = "needs xvfb-run and Mesa: see docs/development.md"]
fn pictures_show_the_tick_the_overlays_and_the_first_difference() {
    let folder = Folder::new();
    let nudge = "\n[[input]]\ntick = 40\nbody = \"crate\"\nimpulse = [0, 3000, 0]\n";
    folder.write("other.toml", format!("{RAMP}{nudge}"));
    folder.tool("run ramp.toml --ticks 60 --record a.replay --save a.snapshot");
    folder.tool("run other.toml --ticks 60 --record b.replay");

    let scene = folder.picture("ramp.toml --tick 60");
    assert!(scene.iter().collect::<std::collections::BTreeSet<_>>().len() > 20);
    assert!(scene == folder.picture("a.replay --tick 60") && scene == folder.picture("a.snapshot"));
    assert!(scene != folder.picture("ramp.toml --tick 20"));
    assert!(scene != folder.picture("ramp.toml --tick 60 --overlays boxes"));

    let marks = |picture: &[[u8; 3]]| {
        picture.iter().filter(|[red, green, _]| *red > 200 && *green < 110).count()
    };
    let parted = folder.picture("a.replay b.replay");
    assert!(parted == folder.picture("a.replay b.replay --tick 41"));
    // Each file is compared with its own assets.
    folder.write(
        "other.toml",
        RAMP.replace("sphere = 0.3", "cylinder = { radius = 1, length = 1 }")
            + "[[body]]\nname = 'pea'\nshape = { sphere = 0.1 }",
    );
    folder.tool("run other.toml --ticks 60 --record c.replay");
    assert!(marks(&folder.picture("a.replay c.replay")) > 100);
    assert!(marks(&parted) > 100 && marks(&folder.picture("a.replay a.replay --tick 41")) == 0);
}

#[test]
fn bad_input_and_a_missing_display_are_named() {
    let folder = Folder::new();
    folder.tool("run ramp.toml --ticks 10 --record a.replay --save a.snapshot");
    folder.write("cut.snapshot", &folder.read("a.snapshot")[..100]);
    folder.write("bad.toml", "[[body]]\nname = 'a'\nshape = 7");
    let cases = [
        ("ramp.toml", "ramp.toml: cannot open a window: there is no display"),
        ("missing.toml", "missing.toml: "),
        ("bad.toml", "bad.toml:3: "),
        ("cut.snapshot", "cut.snapshot: "),
        ("a.replay --tick 11", "a.replay: there is no tick 11: it runs from 0 to 10"),
        ("a.snapshot --tick 9", "a.snapshot: there is no tick 9: it runs from 10 on"),
        ("a.replay ramp.toml", "ramp.toml: two files must both be replays"),
        ("ramp.toml --select nobody", "ramp.toml: there is no body named \"nobody\""),
    ];
    for (arguments, message) in cases {
        let outcome = folder.view_without_display(arguments);
        assert!(
            outcome.errors.starts_with(&format!("error: {message}")),
            "{arguments}: {}",
            outcome.errors
        );
        assert_eq!((outcome.status, outcome.errors.lines().count()), (2, 1));
    }
}
