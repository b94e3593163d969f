//! Snapshot and asset files: damage, forgery and migration.

use lockframe::assets::{AssetKind, Change};
use lockframe::codec::{DecodeError, save_file};
use lockframe::snapshot::{AssetSource, Snapshot, SnapshotError, diff};

use crate::director::{ASSETS, Director};
use crate::forgery::reseal;
use crate::support::*;

/// A small frame with something in every section.
fn rich_frame() -> Frame {
    let mut setup = Setup::new().made_of(friction(0.4)).ground();
    for place in [fx3!(0, 0.5, 0), fx3!(0, 1.5, 0), fx3!(9, 0.5, 0)] {
        setup.dynamic(cube(1.0), |body| body.position(place));
    }
    let faller =
        setup.dynamic(ball(0.5), |body| body.position(fx3!(5, 4, 0)).angular_damping(fx!(1)));
    let mut sim = setup.start();
    sim.run(0.7);
    while sim.frame.events().is_empty() {
        sim.tick();
    }
    sim.frame.remove(sim.ids[3]).unwrap();
    sim.edit(faller).apply_force_at(fx3!(1, 2, 3), FxVec3::ZERO);
    sim.frame
}

#[test]
fn truncated_damaged_foreign_and_too_new_bytes_are_refused() {
    let frame = rich_frame();
    let bytes = frame.to_bytes();
    let refusal = |bytes: &[u8]| match Frame::from_bytes(bytes, frame.assets()) {
        Err(SnapshotError::Decode(error)) => error,
        other => panic!("{other:?}"),
    };
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0x10;
        let (cut, damaged) = (refusal(&bytes[..index]), refusal(&damaged));
        match index {
            0..8 => assert!(matches!(
                [cut, damaged],
                [DecodeError::WrongKind { .. }, DecodeError::WrongKind { .. }]
            )),
            8..12 => assert!(matches!(
                [cut, damaged],
                [DecodeError::Damaged, DecodeError::TooNew { .. }]
            )),
            _ => assert_eq!([cut, damaged], [DecodeError::Damaged, DecodeError::Damaged]),
        }
    }
    assert_eq!(
        refusal(&frame.assets().to_bytes()),
        DecodeError::WrongKind { expected: "snapshot" }
    );
}

#[test]
fn one_flipped_bit_anywhere_is_refused_or_is_named_by_the_diff() {
    let frame = rich_frame();
    let (bytes, mut fields) = (frame.to_bytes(), std::collections::BTreeSet::new());
    for bit in 16 * 8..(bytes.len() - 8) * 8 {
        let mut forged = bytes.clone();
        forged[bit / 8] ^= 1 << (bit % 8);
        reseal(&mut forged);
        let Ok(loaded) = Frame::from_bytes(&forged, frame.assets()) else { continue };
        let differences = diff(&frame, &loaded);
        assert_eq!(differences.is_empty(), loaded.checksum() == frame.checksum(), "bit {bit}");
        assert!(!differences.is_empty() || loaded.to_bytes() == bytes, "bit {bit}");
        assert!(
            differences.iter().all(|difference| difference.values[0] != difference.values[1]),
            "{differences:?}"
        );
        fields.extend(differences.into_iter().map(|difference| difference.field));
        // Whatever loads can be stepped, and saved again.
        Frame::from_bytes(&step(&step(&loaded)).to_bytes(), frame.assets()).unwrap();
    }
    for field in [
        "settings.gravity.y",
        "tick",
        "tag",
        "damping.angular",
        "load_per_kg.torque.z",
        "velocity.y",
        "position.x",
        "rotation.w",
        "events[0].impulse",
        "former.center.x",
        "drift.shift.y",
        "bounds.max.z",
        "manifolds[0].points[0].impulse",
        "resting.manifolds[0].friction_impulse[2]",
    ] {
        assert!(fields.contains(field), "{field} is not among {fields:?}");
    }
}

#[test]
fn unknown_sections_are_skipped() {
    let frame = rich_frame();
    let mut bytes = frame.to_bytes();
    bytes.splice(16..16, *b"next\x03\0\0\0abc");
    reseal(&mut bytes);
    assert_eq!(Frame::from_bytes(&bytes, frame.assets()).unwrap().checksum(), frame.checksum());
}

/// Where a section lies in a file, with its tag and its length.
fn section_in(file: &[u8], tag: &[u8; 4]) -> std::ops::Range<usize> {
    let mut start = 16;
    loop {
        let length = u32::from_le_bytes(*file[start + 4..].first_chunk().unwrap());
        let end = start + 8 + length as usize;
        if file[start..].starts_with(tag) {
            return start..end;
        }
        start = end;
    }
}

#[test]
fn a_missing_section_reads_as_empty() {
    let mut frame = rich_frame();
    let mut bytes = frame.to_bytes();
    for tag in [b"join", b"smap", b"damp"] {
        bytes.drain(section_in(&bytes, tag));
    }
    reseal(&mut bytes);
    let damped = frame.bodies().find(|body| body.angular_damping() > 0).unwrap().id();
    frame.body_mut(damped).unwrap().set_angular_damping(Fx::ZERO).unwrap();
    assert_eq!(Frame::from_bytes(&bytes, frame.assets()).unwrap().checksum(), frame.checksum());
}

#[test]
fn a_section_that_is_repeated_or_overruns_the_file_is_refused() {
    let frame = rich_frame();
    let sound = frame.to_bytes();
    let mut repeated = sound.clone();
    repeated.splice(16..16, sound[section_in(&sound, b"damp")].to_vec());
    let mut overrun = sound.clone();
    overrun[section_in(&sound, b"rest").start + 7] = 1;
    for (mut bytes, reason) in
        [(repeated, "section damp stands twice"), (overrun, "a section is cut short")]
    {
        reseal(&mut bytes);
        let refusal = Frame::from_bytes(&bytes, frame.assets()).unwrap_err();
        assert_eq!(refusal, DecodeError::Invalid(reason.into()).into());
    }
}

#[test]
fn a_file_of_another_simulation_version_opens_with_every_body() {
    let mut state = Director::game(1);
    (0..195).for_each(|_| drop(state.advance(&mut Stepper::new(), &[])));
    let mut bytes = state.to_bytes().unwrap();
    bytes[12] = 0;
    reseal(&mut bytes);
    let opened = Snapshot::from_bytes(&bytes, &*ASSETS).unwrap();
    let show = |frame: &Frame| {
        (
            frame.settings(),
            frame.bodies().map(|body| format!("{body:?} {:?}", body.mass())).collect::<Vec<_>>(),
        )
    };
    assert_eq!((opened.simulation_version(), show(opened.frame())), (0, show(&state.frame)));
    for (a, b) in step(opened.frame()).bodies().zip(step(&state.frame).bodies()) {
        assert!(a.position().distance(b.position()) < fx!(0.02));
    }
}

fn patched(crate_size: Option<f64>, extra: &str) -> std::sync::Arc<AssetDb> {
    let mut assets = AssetDb::builder();
    assets.collider("floor", cube(10.0)).unwrap();
    crate_size.map(|size| assets.collider("crate", cube(size)).unwrap());
    assets.material(extra, friction(1.0)).unwrap();
    assets.build()
}

#[test]
fn other_assets_are_named_and_a_migration_rebinds_by_name() {
    let mut frame = Frame::new(patched(Some(1.0), "old"), Settings::default());
    frame.spawn(Body::fixed(ColliderId::from_name("floor")).position(fx3!(0, -5, 0))).unwrap();
    let id = frame
        .spawn(Body::dynamic(ColliderId::from_name("crate")).position(fx3!(0, 0.5, 0)))
        .unwrap();
    (0..60).for_each(|_| frame = step(&frame));
    let bytes = frame.to_bytes();
    let changes = |source: AssetSource| match Snapshot::from_bytes(&bytes, source) {
        Err(SnapshotError::AssetsDiffer(changes)) => {
            changes.into_iter().map(|c| (c.kind, c.name, c.change)).collect::<Vec<_>>()
        }
        other => panic!("{other:?}"),
    };
    let (material, collider) = (AssetKind::Material, AssetKind::Collider);
    let expected = [
        (material, "new".into(), Change::Added),
        (material, "old".into(), Change::Removed),
        (collider, "crate".into(), Change::Altered),
    ];
    assert_eq!(changes(patched(Some(2.0), "new").into()), expected);
    assert_eq!(
        changes(AssetSource::Migrate(patched(None, "new"))),
        [(collider, "crate".into(), Change::Removed)]
    );
    assert_eq!(
        Snapshot::from_bytes(&bytes, AssetSource::Embedded).unwrap_err(),
        SnapshotError::NoAssets
    );

    let migrate = |size: f64| {
        Snapshot::from_bytes(&bytes, AssetSource::Migrate(patched(Some(size), "new")))
            .map(|opened| opened.frame().clone())
    };
    assert!(migrate(1.0).unwrap().body(id).unwrap().is_asleep());
    assert!(matches!(migrate(300.0), Err(SnapshotError::Migration(_))));
    let mut grown = migrate(1.5).unwrap();
    (0..60).for_each(|_| grown = step(&grown));
    assert_eq!(grown.body(id).unwrap().mass(), Some(fx!(3375)));
    assert_near!(grown.body(id).unwrap().position().y.to_num(), 0.75, 0.001);
}

#[test]
fn a_failed_save_leaves_what_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save");
    save_file(&path, b"first").unwrap();
    let earlier = std::fs::File::open(&path).unwrap();
    save_file(&path, b"second").unwrap();
    assert!(
        save_file(path.join("below"), b"third").is_err()
            && save_file(folder.path(), b"fourth").is_err()
    );
    // The earlier file was replaced whole, and never written over.
    assert_eq!(std::io::read_to_string(earlier).unwrap(), "first");
    assert_eq!(
        (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"second".to_vec(), 1)
    );
}
