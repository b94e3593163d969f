//! `lockframe bench`, and threads.

use crate::Folder;

#[test]
fn bench_names_every_cost_and_its_stages_add_up() {
    let outcome = Folder::new().tool("bench ramp.toml --ticks 40 --skip 5 --instructions portable");
    assert!(
        outcome.status == 0 && outcome.out.starts_with("ticks 5 to 45, with portable"),
        "{outcome:?}"
    );
    let figure = |name: &str| -> f64 {
        let rest = outcome.out.lines().find_map(|line| line.trim_start().strip_prefix(name));
        rest.unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    let stages =
        ["gather", "broad phase", "narrow phase", "prepare", "solve", "integrate", "finish"];
    assert!((stages.map(figure).iter().sum::<f64>() - figure("step")).abs() < 0.5);
    assert!(figure("rollback frame") > figure("checksum") && figure("snapshot") > 0.0);
}

#[test]
fn bench_tells_how_many_bodies_a_late_input_steps_again() {
    let folder = Folder::new();
    let ball = |index| {
        format!(
            "[[body]]\nname = \"{index}\"\nshape = {{ sphere = 0.5 }}\nposition = [{}, 0, 0]\n",
            index * 9
        )
    };
    folder.write("rain.toml", (0..50).map(ball).collect::<String>());
    let outcome = folder.tool("bench rain.toml --ticks 16");
    let line = outcome.out.lines().find(|line| line.starts_with("late input"));
    assert!(line.is_some_and(|line| line.contains("1.0 of 50.0 awake bodies")), "{outcome:?}");
}

#[test]
fn bad_options_are_refused_and_threads_change_no_output() {
    let folder = Folder::new();
    for arguments in [
        "bench gone.toml",
        "bench ramp.toml --ticks 0",
        "bench ramp.toml --threads 0",
        "bench ramp.toml --instructions mmx",
    ] {
        assert_eq!(folder.tool(arguments).status, 2, "{arguments}");
    }
    assert_eq!(
        folder.tool("run ramp.toml --ticks 50 --threads 3"),
        folder.tool("run ramp.toml --ticks 50")
    );
}
