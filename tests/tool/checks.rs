//! `synctest`, `verify` and `diff`.

use lockframe::rollback::Replay;

use crate::{Folder, RAMP};

/// Runs the ramp as `a`, and an edited one as `b`. The scenes are then gone.
fn two_runs(from: &str, to: &str) -> Folder {
    let folder = Folder::new();
    folder.write("b.toml", RAMP.replace(from, to));
    assert_eq!(
        folder.tool("run ramp.toml --ticks 90 --record a.replay --save a.snapshot").status,
        0
    );
    assert_eq!(
        folder
            .tool("run b.toml --ticks 90 --record b.replay --save b.snapshot --rollback 4")
            .status,
        0
    );
    ["ramp.toml", "b.toml", "ramp.obj"].iter().for_each(|name| folder.write(name, ""));
    folder
}

#[test]
fn the_example_scene_is_in_sync() {
    let outcome = Folder::new().tool("synctest ramp.toml --ticks 120");
    assert!(outcome.status == 0 && outcome.out.starts_with("120 ticks in sync"), "{outcome:?}");
}

#[test]
fn equal_runs_leave_equal_files_that_verify() {
    let folder = two_runs("# A crate", "# The crate");
    assert_eq!(
        [folder.read("a.replay"), folder.read("a.snapshot")],
        [folder.read("b.replay"), folder.read("b.snapshot")]
    );
    for (command, out) in [
        ("verify a.replay", "90 ticks matched\n"),
        ("diff a.replay b.replay", "no differences\n"),
        ("diff a.snapshot b.snapshot", "no differences\n"),
    ] {
        let outcome = folder.tool(command);
        assert_eq!((outcome.status, outcome.out.as_str()), (0, out));
    }
}

#[test]
fn the_diff_leads_with_the_cause() {
    for (from, to, files, first) in [
        (
            "[6, 9, 0]",
            "[6, 9, 1]",
            "replay",
            "first difference at tick 30\n  tick 30: inputs: player[0].commands[0].action.velocity.z: 0 | 1\n  tick 31: body \"ball\": velocity",
        ),
        (
            "mass = 20",
            "mass = 21",
            "replay",
            "first difference at tick 0\n  tick 0: body \"crate\": mass.kilograms: 20 | 21\n",
        ),
        (
            "mass = 20",
            "mass = 21",
            "snapshot",
            "the snapshots differ, at tick 90\n  body \"crate\": mass.kilograms: 20 | 21\n",
        ),
        (
            "= 0.05",
            "= 0.5",
            "snapshot",
            "the snapshots differ, at tick 90\n  material \"ice\": dynamic_friction: 0.05 | 0.5\n  body \"crate\": velocity",
        ),
    ] {
        let outcome = two_runs(from, to).tool(&format!("diff a.{files} b.{files}"));
        assert!(outcome.status == 1 && outcome.out.starts_with(first), "{}", outcome.out);
    }
}

#[test]
fn bad_files_are_named_with_status_2() {
    let folder = two_runs("", "");
    let mut replay = folder.read("a.replay");
    folder.write("cut", &replay[..replay.len() - 20]);
    // The file ends with a key frame, so the last tick lies well before its end.
    let lengths: Vec<_> = (0..replay.len()).collect();
    let whole = lengths.partition_point(|&length| {
        !Replay::open(&replay[..length]).is_ok_and(|part| part.last_tick().0 == 90)
    });
    folder.write("short", &replay[..whole - 1]);
    let mut flipped = replay.clone();
    flipped[whole - 1] ^= 1;
    folder.write("flipped", flipped);
    *replay.iter_mut().nth_back(20).unwrap() ^= 1;
    folder.write("damaged", replay);
    for (command, message) in [
        (
            "verify cut",
            "cut: the replay is unfinished or cut short; the 90 ticks before that matched",
        ),
        ("verify damaged", "damaged: the replay is damaged; the 90 ticks before that matched"),
        (
            "verify short",
            "short: the replay is unfinished or cut short; the 89 ticks before that matched",
        ),
        ("verify flipped", "flipped: the replay is damaged; the 89 ticks before that matched"),
        ("verify a.snapshot", "a.snapshot: this is not a lockframe replay"),
        ("diff a.replay cut", "cut: the replay is unfinished"),
        ("diff a.snapshot a.replay", "a.replay: this is not a lockframe snapshot"),
        ("diff a.replay gone", "gone: "),
        ("run ramp.toml --ticks 1 --save gone/x", "gone/x: "),
    ] {
        let outcome = folder.tool(command);
        assert!(
            outcome.status == 2 && outcome.errors.contains(&format!("error: {message}")),
            "{command}: {outcome:?}"
        );
    }
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::new();
    let scene = folder.read("ramp.toml");
    for outputs in ["--record ramp.toml", "--save ./ramp.toml", "--record a --save a"] {
        let outcome = folder.tool(&format!("run ramp.toml --ticks 3 {outputs}"));
        assert_eq!(outcome.status, 2, "{outputs}");
    }
    assert_eq!(folder.read("ramp.toml"), scene);
}
