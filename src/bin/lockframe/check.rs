//! `lockframe synctest`, `verify` and `diff`.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use lockframe::codec::{DecodeError, Ending, MAX_FILE_BYTES};
use lockframe::prelude::*;
use lockframe::rollback::{self, Replay, SyncError, Verdict};
use lockframe::scene::{Scene, SceneGame};
use lockframe::snapshot::{AssetSource, Snapshot};

use crate::failure::{About, Failure, Finding};
use crate::print::Plain;

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let (file, mut bytes) = (File::open(path).about(path)?, Vec::new());
    let is_too_large = |length: u64| {
        if length > MAX_FILE_BYTES as u64 { Err(DecodeError::TooLarge) } else { Ok(()) }
    };
    is_too_large(file.metadata().about(path)?.len()).about(path)?;
    is_too_large(file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).about(path)? as u64)
        .about(path)?;
    Ok(bytes)
}

pub fn sync_test(path: &Path, ticks: u64, out: &mut impl Write) -> Result<Finding, Failure> {
    let scene = Scene::load(path)?;
    match rollback::sync_test(scene.start(), ticks, |tick| scene.inputs(tick)) {
        Err(desync @ SyncError::Desync { .. }) => {
            writeln!(out, "{desync}")?;
            Ok(Finding::Different)
        }
        other => {
            writeln!(
                out,
                "{ticks} ticks in sync, checksum {}",
                other.about(path)?.frame.checksum()
            )?;
            Ok(Finding::Same)
        }
    }
}

/// What is wrong with the way a replay ends, if anything.
fn flaw(replay: &Replay<'_>) -> Option<&'static str> {
    match replay.ending() {
        Ending::Complete => None,
        Ending::CutShort => Some("unfinished or cut short"),
        _ => Some("damaged"),
    }
}

pub fn verify(path: &Path, out: &mut impl Write) -> Result<Finding, Failure> {
    let bytes = read(path)?;
    let replay =
        Replay::open(&bytes).map_err(|cause| format!("{cause}; 0 ticks matched")).about(path)?;
    let ticks = replay.last_tick().0 - replay.first_tick().0;
    match replay.verify::<SceneGame>(AssetSource::Embedded).about(path)? {
        Verdict::Match => {
            writeln!(out, "{ticks} ticks matched")?;
            let flawed =
                |flaw| Err(format!("the replay is {flaw}; the {ticks} ticks before that matched"));
            flaw(&replay).map_or(Ok(Finding::Same), flawed).about(path)
        }
        Verdict::GameChanged(game) => {
            Err(format!("the replay is of the game {game}, which only its own code can play"))
                .about(path)
        }
        verdict => {
            writeln!(out, "{verdict}")?;
            Ok(Finding::Different)
        }
    }
}

pub fn diff(
    paths: [&Path; 2],
    assets: Option<&Path>,
    most: usize,
    out: &mut impl Write,
) -> Result<Finding, Failure> {
    let assets = match assets {
        Some(path) => AssetSource::Exactly(AssetDb::from_bytes(&read(path)?).about(path)?),
        None => AssetSource::Embedded,
    };
    let files = [read(paths[0])?, read(paths[1])?];
    let report = match Replay::open(&files[0]) {
        Err(DecodeError::WrongKind { .. }) => diff_snapshots(paths, &files, &assets, most)?,
        first => diff_replays(
            paths,
            [first.about(paths[0])?, Replay::open(&files[1]).about(paths[1])?],
            &assets,
            most,
            out,
        )?,
    };
    writeln!(out, "{}", report.as_deref().unwrap_or("no differences"))?;
    Ok(if report.is_some() { Finding::Different } else { Finding::Same })
}

fn diff_snapshots(
    paths: [&Path; 2],
    files: &[Vec<u8>; 2],
    assets: &AssetSource,
    most: usize,
) -> Result<Option<String>, Failure> {
    let [a, b] =
        [0, 1].map(|side| Snapshot::from_bytes(&files[side], assets.clone()).about(paths[side]));
    let (a, b) = (a?, b?);
    let differences = a.diff(&b);
    let mut lines = vec![format!("the snapshots differ, at tick {}", a.frame().tick())];
    lines.extend(differences.iter().take(most).map(|difference| format!("  {difference}")));
    lines.extend(
        (differences.len() > most).then(|| format!("  and {} more", differences.len() - most)),
    );
    Ok((!differences.is_empty()).then(|| lines.join("\n")))
}

fn diff_replays(
    paths: [&Path; 2],
    replays: [Replay<'_>; 2],
    assets: &AssetSource,
    most: usize,
    out: &mut impl Write,
) -> Result<Option<String>, Failure> {
    for (path, replay) in paths.into_iter().zip(&replays) {
        let _ = replay.start(assets.clone()).about(path)?;
        let name = path.display().to_string();
        if let Some(note) = replay.desync_note() {
            writeln!(out, "{}: {} ({})", Plain(&name), note.desync, Plain(&note.machine))?;
        }
        if let Some(flaw) = flaw(replay) {
            eprintln!("note: {} is {flaw} after tick {}", Plain(&name), replay.last_tick());
        }
    }
    let diff = replays[0].diff::<SceneGame>(&replays[1], assets.clone()).about(paths[1])?;
    // Where a file ends too soon, finding nothing before that proves nothing.
    if diff.as_ref().is_none_or(|diff| {
        diff.states.is_none() && diff.tick == replays[0].last_tick().min(replays[1].last_tick())
    }) {
        for (path, replay) in paths.into_iter().zip(&replays) {
            flaw(replay)
                .map_or(Ok(()), |flaw| {
                    Err(format!("the replay is {flaw}; nothing differs before that"))
                })
                .about(path)?;
        }
    }
    Ok(diff.map(|diff| format!("{diff:.most$}", most = most.min(u16::MAX.into()))))
}
