//! The scene keys for joints, solvers and blocks.

use serde_json::{Value, json};

use crate::Folder;

const CRANE: &str = include_str!("../../examples/scenes/crane.toml");

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_crane_lifts_and_turns_and_its_replay_verifies() {
    let folder = Folder::new();
    let bodies = folder.bodies(CRANE, 290);
    assert!((number(&bodies["load"]["position"][1]) - 2.0).abs() < 0.05, "{}", bodies["load"]);
    assert!((number(&bodies["jib"]["angular_velocity"][1]) - 10f64.to_radians()).abs() < 0.001);
    assert!((number(&bodies["cart"]["velocity"][2]) - 1.5).abs() < 0.05, "{}", bodies["cart"]);
    folder.assert_replays(320);
}

#[test]
fn blocks_take_their_origin_from_the_grid() {
    let scene = "[[body]]\nname = 'a'\nkind = 'static'\nshape = { blocks = [{ at = [16, -16, -33], size = [2, 2, 1] }] }";
    assert_eq!(Folder::new().bodies(scene, 1)["a"]["position"], json!([4.0, 0.0, -8.0]));
}

#[test]
fn every_kind_holds_its_load_where_it_should() {
    let sag = 100.0 * 9.81 / 10000.0;
    let cases = [
        ("kind = 'fixed'", 0.0),
        ("kind = 'ball'\nanchor = [0, 2, 0]", 0.0),
        ("kind = 'slider'\naxis = [0, 5, 0]\nlimits = [-0.5, 1]", 0.5),
        ("kind = 'rod'", 0.0),
        ("kind = 'distance'\nlength = 2.5", 0.5),
        ("kind = 'rope'\nlength = 3", 1.0),
        ("kind = 'spring'\nspring = { stiffness = 10000, damping = 2000 }", sag),
        (
            "kind = 'six_axis'\nanchor = [0, 0, 0]\ny = { limits = [-0.25, 0] }\nrotation_z = 'free'",
            0.25,
        ),
    ];
    for (keys, drop) in cases {
        let scene = format!(
            "body = [{{ name = 'a', kind = 'static', shape = 'none', position = [0, 2, 0] }}, \
             {{ name = 'b', shape = {{ sphere = 0.2 }}, mass = 100 }}]\n[[joint]]\nbodies = ['a', 'b']\n{keys}"
        );
        let height = number(&Folder::new().bodies(&scene, 180)["b"]["position"][1]);
        assert!((height + drop).abs() < 0.002, "{keys}: {height}");
    }
}

#[test]
fn mistakes_name_their_key() {
    let cases = [
        ("kind = \"ball\"", "kind = \"bal\"", "joint.kind: expected one of `ball`, `hinge`"),
        ("[\"floor\", \"jib\"]", "[\"jib\", \"jib\"]", "joint.bodies: "),
        ("[\"floor\", \"jib\"]", "[\"jib\"]", "joint.bodies: expected two bodies' names"),
        ("[\"floor\", \"jib\"]", "[\"flor\", \"jib\"]", "joint.bodies: no body is named \"flor\""),
        ("axis = [0, 1, 0]", "axis = [0, 0, 0]", "joint.axis: the direction is zero"),
        ("limits = [1, 2.75]", "limits = [3, 2.75]", "joint.limits: "),
        ("break_force = 90000", "break_force = -1", "joint.break_force: "),
        ("break_force = 90000", "length = 1", "joint.length: only a distance joint"),
        ("break_force = 90000", "suspension = 'free'", "joint.suspension: "),
        ("name = \"winch\"", "name = \"slew\"", "joint.name: an earlier joint is named \"slew\""),
        ("joint = \"axle\"", "joint = \"axel\"", "input.joint: no joint is named \"axel\""),
        (
            "solver = \"direct\"",
            "solver = \"exact\"",
            "body.solver: expected one of `iterative`, `direct`",
        ),
        ("[-8, 23, -1]", "[-8, 22, -1]", "body.shape.blocks: part 0 overlaps part 1"),
        ("[-8, 23, -1]", "[-8, 23.5, -1]", "body.shape.blocks.at: expected three whole numbers"),
        (
            "name = \"cart\"",
            "position = [1, 0, 0]\nname = \"cart\"",
            "body.position: blocks are placed by",
        ),
    ];
    Folder::new().assert_mistakes(CRANE, &cases);
}
