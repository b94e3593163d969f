//! The scene keys for the map, surfaces, sensors and the time scale.

use crate::Folder;

const BOWL: &str = include_str!("../../examples/scenes/bowl.toml");

#[test]
fn the_bowl_plays_out_and_its_replay_verifies() {
    let folder = Folder::new();
    let bodies = folder.bodies(BOWL, 120);
    let number = |name: &str, key: &str, axis: usize| bodies[name][key][axis].as_f64().unwrap();
    assert!(
        (number("far", "position", 1) + 3.8).abs() < 0.01 && number("near", "position", 1) > -4.0
    );
    // 60 ticks of one pass and 60 of four make five seconds.
    assert!(
        (number("paddle", "rotation", 1).abs() - (25.0f64 * 5.0 / 2.0).sin().abs()).abs() < 1e-3
    );
    folder.assert_replays(90);
}

#[test]
fn mistakes_name_their_key() {
    let cases = [
        ("cell_width = 0.5", "cell_width = 0", "map.cell_width: the cell width (m) is 0"),
        ("[8, 8, 8]", "[8, 0, 8]", "map.cells: a count of cells along an axis is 0"),
        ("[8, 8, 8]", "[60000, 60000, 60000]", "map.cells: the number of cells is"),
        ("[0, -3, 0]", "[2e9, 0, 0]", "map.center: a coordinate of the map's corner"),
        ("pairs_per_body = 6", "distance = 0.5", "map.tier.distance: the tiers are out of order"),
        ("normal = [0, 1, 0]", "normal = [0, 0, 0]", "surface.plane: the plane's normal is zero"),
        ("radius = 5", "radius = -5", "surface.inside_sphere: the radius (m) is -5"),
        ("tier = 1", "tier = 4", "body.tier: expected 0, 1, 2 or 3"),
        ("time_scale = 4", "time_scale = 3", "input.time_scale: expected 0, 1, 2 or 4"),
    ];
    Folder::new().assert_mistakes(BOWL, &cases);
}
