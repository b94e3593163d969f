use crate::Folder;

#[test]
fn every_scene_of_the_gallery_is_written_and_runs_in_sync() {
    let folder = Folder::new();
    let listing = folder.tool("gallery scenes").out;
    let scenes: Vec<_> = listing.lines().step_by(2).collect();
    let shipped =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenes")).unwrap();
    let is_scene = |entry: &std::fs::DirEntry| entry.path().extension() == Some("toml".as_ref());
    assert_eq!(scenes.len(), shipped.flatten().filter(is_scene).count());
    for scene in scenes {
        let outcome = folder.tool(&format!("synctest {scene} --ticks 30"));
        assert_eq!((outcome.status, outcome.errors.as_str()), (0, ""), "{scene}");
    }
}

#[test]
fn a_changed_scene_is_not_replaced() {
    let folder = Folder::new();
    assert_eq!(folder.tool("gallery .").status, 0);
    folder.write("crane.toml", "# mine");
    let outcome = folder.tool("gallery .");
    assert!(
        outcome.status == 2 && outcome.errors.contains("crane.toml: the file is there already")
    );
    assert_eq!(folder.read("crane.toml"), b"# mine");
}
