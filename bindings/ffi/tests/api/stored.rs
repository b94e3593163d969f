//! Files as each release stored them, which must open whole for ever. Never change those in `tests/stored`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use lockframe_ffi::{Frame, Replay, Tick};

use crate::network::{RustPeer, TICKS, play_match};
use crate::yard::{GAME, Yard};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

/// What the files hold beside the physics.
fn contents(folder: &Path) -> Result<String> {
    let (yard, _) = Yard::build()?;
    let mut frame = Frame::from_bytes(&fs::read(folder.join("yard.snapshot"))?, None)?;
    let replay = Replay::new(&fs::read(folder.join("yard.replay"))?, GAME)?;
    let (walker, wheel) = (frame.character(yard.walker)?, frame.wheels(yard.car)?[0]);
    let (data, roll) = (frame.data(), frame.random_below(1000));
    Ok(format!(
        "{} bodies, data {data:?}, roll {roll}\nwalker at {} {}\nwheel at {} rad/s\nreplay to tick {}\n",
        frame.body_count(),
        walker.position.x,
        walker.position.z,
        wheel.spin,
        replay.last_tick().0
    ))
}

#[test]
fn the_files_of_every_release_open_whole() -> Result<()> {
    let folders = fs::read_dir(root())?.collect::<std::io::Result<Vec<_>>>()?;
    assert!(!folders.is_empty());
    for folder in folders.iter().map(fs::DirEntry::path) {
        assert_eq!(contents(&folder)?, fs::read_to_string(folder.join("contents.txt"))?);
        let bytes = fs::read(folder.join("yard.replay"))?;
        let version =
            lockframe_ffi::lockframe::rollback::Replay::open(&bytes)?.simulation_version();
        if version == Frame::simulation_version() {
            assert_eq!(Replay::new(&bytes, GAME)?.verify(&mut Yard::build()?.0)?, None);
        }
    }
    Ok(())
}

#[test]
#[ignore = "writes the files of a new release"]
fn store_this_release() -> Result<()> {
    let folder = root().join(env!("CARGO_PKG_VERSION"));
    fs::create_dir(&folder)?;
    let [mut first, mut second, mut third] = [0, 1, 2].map(RustPeer::new);
    play_match(&mut [&mut first, &mut second, &mut third]);
    fs::write(folder.join("yard.replay"), first.timeline.replay()?)?;
    fs::write(folder.join("yard.snapshot"), first.timeline.frame_at(Tick(TICKS))?.to_bytes(true)?)?;
    Ok(fs::write(folder.join("contents.txt"), contents(&folder)?)?)
}
