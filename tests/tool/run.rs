//! `lockframe run`.

use serde_json::{Value, json};

use crate::{Folder, RAMP};

#[test]
fn json_has_exact_numbers_and_names_as_they_were_written() {
    let folder = Folder::new();
    folder.write("a.toml", "[[body]]\nname = \"箱 \\\"\\u001b\"\nkind = 'static'\nshape = { sphere = 1 }\nposition = [-1e-3, 1_999_999_999.1, 0x10]");
    let out = folder.tool("run a.toml --ticks 1 --json").out;
    let body = r#""箱 \"\u001b":{"position":[-0.001007080078125,1999999999.100006103515625,16.0],"rotation":[0.0,0.0,0.0,1.0],"velocity":[0.0,0.0,0.0],"angular_velocity":[0.0,0.0,0.0],"asleep":false}"#;
    assert!(
        out.starts_with(r#"{"tick":1,"checksum":""#)
            && out.ends_with(&format!("\",\"bodies\":{{{body}}}}}\n")),
        "{out}"
    );
    assert!(folder.tool("run a.toml --ticks 1").out.contains("箱 \"\\u{1b}: position"));
}

#[test]
fn every_and_rollback_print_the_same_frames() {
    let folder = Folder::new();
    let straight = folder.tool("run ramp.toml --ticks 100 --json --every 20");
    let ticks: Vec<_> = straight
        .out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["tick"].take())
        .collect();
    assert_eq!(ticks, [20, 40, 60, 80, 100]);
    for depth in [1, 8, 200] {
        assert_eq!(
            folder.tool(&format!("run ramp.toml --ticks 100 --json --every 20 --rollback {depth}")),
            straight
        );
    }
    assert_eq!(folder.tool("run ramp.toml --ticks 0").out, "");
    assert_eq!(folder.tool("run ramp.toml --ticks 5 --every 0").status, 2);
}

#[test]
fn inputs_apply_after_their_frame_is_shown_in_any_order() {
    let scene = "
        world = { gravity = [0, 0, 0] }
        body = [{ name = 'a', shape = { box = [1, 1, 1] }, mass = 6 }, { name = 'b', shape = { sphere = 1 }, position = [9, 0, 0] }]
        input = [
            { tick = 3, body = 'b', remove = true },
            { tick = 2, body = 'a', impulse = [0, 6, 0], at = [0.5, 0, 0] },
            { tick = 0, body = 'b', position = [20, 0, 0], velocity = [60, 0, 0] },
        ]";
    let [second, third, fourth] = [2, 3, 4].map(|ticks| Folder::new().bodies(scene, ticks));
    assert_eq!(
        (&second["a"]["velocity"], &second["b"]["position"]),
        (&json!([0.0, 0.0, 0.0]), &json!([22.0, 0.0, 0.0]))
    );
    assert_eq!(
        (&third["a"]["velocity"], &third["a"]["angular_velocity"]),
        (&json!([0.0, 1.0, 0.0]), &json!([0.0, 0.0, 3.0]))
    );
    assert!(third.get("b").is_some() && fourth.get("b").is_none());
}

#[test]
fn a_scene_reads_the_same_as_people_save_it_and_from_any_folder() {
    let folder = Folder::new();
    folder.write(
        "my/scene.toml",
        format!(
            "\u{feff}{}",
            RAMP.replace('\n', "\r\n").replace("= 60", "= 6e1").replace("ramp.obj", "a b/ramp.obj")
        ),
    );
    folder.write("my/a b/ramp.obj", folder.read("ramp.obj"));
    assert_eq!(
        folder.tool("run my/scene.toml --ticks 90"),
        folder.tool("run ramp.toml --ticks 90")
    );
}

#[test]
fn a_name_cannot_steer_the_terminal_and_is_the_same_text_in_json() {
    let (folder, name) = (Folder::new(), "a\u{1b}[2J\u{9b}\u{202e}\"я");
    let scene = r#"body = [{ name = "a\u001b[2J\u009b\u202e\"я", shape = { sphere = 1 } }]"#;
    assert!(folder.bodies(scene, 1)[name].is_object());
    for command in ["run scene.toml --ticks 1", "run scene.toml --ticks 1 --json"] {
        let out = folder.tool(command).out;
        assert!(out.contains('я') && !out.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{out:?}");
    }
}
