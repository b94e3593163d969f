//! OBJ files as modelling tools write them.

use crate::Folder;

fn dropped_on(obj: impl AsRef<[u8]>, options: &str, places: &[(f64, f64)]) -> Vec<f64> {
    let folder = Folder::new();
    folder.write("level.obj", obj);
    let balls = places.iter().enumerate().map(|(i, (x, z))| {
        format!("{{ name = '{i}', shape = {{ sphere = 0.25 }}, position = [{x}, 1, {z}] }},")
    });
    let level = format!("{{ name = 'level', kind = 'static', shape = {{ {options} }} }}");
    let bodies = folder.bodies(&format!("body = [{} {level}]", balls.collect::<String>()), 60);
    (0..places.len())
        .map(|i| {
            (bodies[i.to_string()]["position"][1].as_f64().unwrap() * 100.0).round().max(-100.0)
        })
        .collect()
}

/// A level U, whose notch lies from x = 1 to 2 and from z = 1 on.
const U: [(i32, i32); 8] = [(0, 0), (0, 3), (1, 3), (1, 1), (2, 1), (2, 3), (3, 3), (3, 0)];
const PLACES: [(f64, f64); 4] = [(0.5, 2.5), (1.5, 0.5), (2.5, 2.0), (1.5, 1.6)];

#[test]
fn a_concave_face_keeps_its_notch_however_it_is_written() {
    let vertices = |scale: i32, end: &str| {
        U.map(|(x, z)| format!("v {} 0 {}{end}", x * scale, z * scale)).concat()
    };
    let files = [
        (format!("{}f 1 2 3 4 5 6 7 8", vertices(1, "\n")), ""),
        (
            format!(
                "\u{feff}{}vt 0 0\r\nvn 0 1 0\r\ns off\r\nf 1/1/1 2/1/1 3//1 4/1 \\\r\n 5 6\t7 8 # top\r\n",
                vertices(1, " 1 0.5 0\r\n")
            ),
            "",
        ),
        (
            format!(
                "mtllib gone.mtl\no a\nv 9 9 9\nv 9 9 10\nv 9 9.00001 11\nf 1 2 3\nf 1 1 2\no b\n{}usemtl x\nl 1 2\nf -8 -7 -6 -5 -4 -3 -2 -1\n",
                vertices(1, "\n")
            ),
            "",
        ),
        (format!("{}f 3 4 5 6 7 8 1 2", vertices(100, "\n")), ", file_scale = 0.01"),
        (format!("{}f 8 7 6 5 4 3 2 1", vertices(1, "\n")), ", two_sided = true"),
    ];
    for (file, options) in files {
        let with_latin_1_comment = [file.as_bytes(), b"\n# \xe9"].concat();
        assert_eq!(
            dropped_on(with_latin_1_comment, &format!("mesh = 'level.obj'{options}"), &PLACES),
            [25.0, 25.0, 25.0, -100.0],
            "{file}"
        );
    }
}

#[test]
fn a_file_of_points_alone_makes_a_hull() {
    let points = U.map(|(x, z)| format!("v {x} 0 {z}\nv {x} -1 {z}\n")).concat();
    assert_eq!(dropped_on(points, "hull = 'level.obj'", &PLACES), [25.0; 4]);
}

#[test]
fn a_fault_is_told_with_its_line() {
    let folder = Folder::new();
    for (last_line, message) in [
        ("v 1,5 0 0", "\"1,5\" is not a number"),
        ("v 1 2", "a vertex needs three numbers"),
        ("v 1 2 nan", "nan is not within"),
        ("f 1 2 9", "there is no vertex 9"),
        ("f 1 2 0", "\"0\" names no vertex"),
        ("f 1 2 -4", "\"-4\" names no vertex"),
        ("f 1 2", "a face needs from 3"),
    ] {
        folder.write("ramp.obj", format!("v 0 0 0\nv 1 0 0\nv 0 0 1\n{last_line}\n"));
        let outcome = folder.tool("run ramp.toml --ticks 1");
        assert!(
            outcome.status == 2 && outcome.errors.contains(&format!("ramp.obj: line 4: {message}")),
            "{outcome:?}"
        );
    }
}
