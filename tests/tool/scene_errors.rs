//! Each mistake in a scene is told with its file, line, key and remedy.

use crate::{Folder, RAMP};

#[test]
fn mistakes_are_located_and_explained() {
    let cases = [
        (
            "tick_rate = 60",
            "tick_rate = 5",
            "world.tick_rate: the tick rate (Hz) is 5, but must be from 10 to 240",
        ),
        ("tick_rate = 60", "tick_rate = 60.5", "world.tick_rate: expected a whole number"),
        (
            "tick_rate = 60",
            "tickrate = 60",
            "world.tickrate: unknown key; the keys here are `tick_rate`",
        ),
        ("[world]", "[wrld]", "wrld: unknown key"),
        (
            "restitution = 0.7",
            "restitution = 7",
            "materials.rubber.restitution: restitution is 7, but must be from 0 to 1",
        ),
        ("\"min\"", "\"least\"", "materials.ice.friction_combine: expected one of `max`, `min`"),
        (
            "material = \"ice\"",
            "material = \"mud\"",
            "body.material: there is no material named \"mud\"; the scene's materials are `ice`, `rubber`",
        ),
        ("mass = 20", "mass = -20", "body.mass: the mass (kg) is -20"),
        ("mass = 20", "mass = nan", "body.mass: expected a number"),
        ("mass = 20", "mass = 20 kg", ""),
        ("[-4, 2.6, 0]", "[-4, 2.6]", "body.position: expected three numbers"),
        (
            "[-4, 2.6, 0]",
            "[-4, 3e9, 0]",
            "body.position: a position's coordinate (m) is 3000000000",
        ),
        (
            "[0, 0, 1], degrees",
            "[0, 0, 0], degrees",
            "body.rotation: the rotation has no direction",
        ),
        ("sphere = 0.3", "sphere = 0", "body.shape.sphere: the radius (m) is 0"),
        ("sphere = 0.3", "sphere = 99", "body.shape: the mass (kg) is"),
        ("sphere = 0.3", "mesh = 'ramp.obj'", "body.shape: a dynamic body cannot have a mesh"),
        ("sphere = 0.3", "sphere = 0.3, box = [1, 1, 1]", "body.shape: a shape has exactly one of"),
        ("sphere = 0.3", "sphere = 0.3, file_scale = 2", "body.shape.file_scale: only a"),
        (
            "sphere = 0.3",
            "hull = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]",
            "body.shape.hull: the hull is flat",
        ),
        ("ramp.obj", "gone.obj", "body.shape.mesh: gone.obj: "),
        (
            "name = \"ball\"",
            "name = \"crate\"",
            "body.name: an earlier body is named \"crate\" too",
        ),
        (
            "position = [0, -0.5, 0]",
            "velocity = [1, 0, 0]",
            "body.velocity: a static body has no velocity",
        ),
        (
            "body = \"ball\"",
            "body = \"bal\"",
            "input.body: no body is named \"bal\"; the bodies are `ball`",
        ),
        ("velocity = [6, 9, 0]", "at = [6, 9, 0]", "input.at: only an `impulse`"),
        (
            "velocity = [6, 9, 0]",
            "position = [6, 9e9, 0]",
            "input.position: a position's coordinate",
        ),
        ("tick = 30", "tick = -1", "input.tick: expected a whole number"),
    ];
    Folder::new().assert_mistakes(RAMP, &cases);
}

#[test]
fn an_input_that_would_do_nothing_is_an_error() {
    let folder = Folder::new();
    for (inputs, message) in [
        ("tick = 1\nbody = 'floor'\nimpulse = [1, 0, 0]", "the body is static"),
        (
            "tick = 1\nbody = 'ball'\nremove = true",
            "\"ball\" is removed before this input at tick 30",
        ),
        ("tick = 1\nbody = 'ball'", "an input needs one of the keys"),
    ] {
        folder.write("bad.toml", format!("{RAMP}\n[[input]]\n{inputs}"));
        let outcome = folder.tool("run bad.toml --ticks 1");
        assert!(outcome.status == 2 && outcome.errors.contains(message), "{outcome:?}");
    }
}
