//! Reading the files that commands are given.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use lockframe::codec::{DecodeError, Ending, MAX_FILE_BYTES};
use lockframe::prelude::*;
use lockframe::rollback::Replay;
use lockframe::snapshot::AssetSource;

use crate::failure::{About, Failure};
use crate::print::Plain;

#[derive(Args)]
pub struct Assets {
    /// An asset file, for snapshots and replays that were saved without their assets.
    #[arg(long, value_name = "FILE")]
    assets: Option<PathBuf>,
}

impl Assets {
    pub fn source(&self) -> Result<AssetSource, Failure> {
        let Some(path) = &self.assets else { return Ok(AssetSource::Embedded) };
        Ok(AssetSource::Exactly(AssetDb::from_bytes(&read(path)?).about(path)?))
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let (file, mut bytes) = (File::open(path).about(path)?, Vec::new());
    let is_too_large = |length: u64| {
        if length > MAX_FILE_BYTES as u64 { Err(DecodeError::TooLarge) } else { Ok(()) }
    };
    is_too_large(file.metadata().about(path)?.len()).about(path)?;
    is_too_large(file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).about(path)? as u64)
        .about(path)?;
    Ok(bytes)
}

/// Refuses outputs that would replace an input, or one another.
pub fn keep_apart<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let resolved =
        |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).about(path);
    let mut taken = inputs.into_iter().map(resolved).collect::<Result<BTreeSet<_>, _>>()?;
    for output in outputs {
        if !taken.insert(resolved(output)?) {
            return Err("the command already uses this file, which would be lost").about(output);
        }
    }
    Ok(())
}

/// What is wrong with the way a replay ends, if anything.
pub fn flaw(replay: &Replay<'_>) -> Option<&'static str> {
    match replay.ending() {
        Ending::Complete => None,
        Ending::CutShort => Some("unfinished or cut short"),
        _ => Some("damaged"),
    }
}

pub fn note_flaw(path: &Path, replay: &Replay<'_>) {
    if let Some(flaw) = flaw(replay) {
        let name = path.display().to_string();
        eprintln!("note: {} is {flaw} after tick {}", Plain(&name), replay.last_tick());
    }
}
