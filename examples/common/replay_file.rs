//! Records a match to a file as it goes, so that even a crash leaves a replay.

use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use lockframe::prelude::*;
use lockframe::rollback::{History, Recorder, RecorderOptions};

pub struct ReplayFile<G> {
    recorder: Recorder<G>,
    file: File,
}

impl<G: Game> ReplayFile<G> {
    pub fn create(path: &Path, start: &GameState<G>) -> Result<Self, Box<dyn Error>> {
        let recorder = Recorder::new(start, RecorderOptions::default().with_assets(true))?;
        let file = File::create(path).map_err(|error| format!("{}: {error}", path.display()))?;
        eprintln!("recording to {}, for `lockframe view`", path.display());
        Ok(Self { recorder, file })
    }

    /// Call it after each advance.
    pub fn record(&mut self, history: &History<G>) -> Result<(), Box<dyn Error>> {
        history.record(&mut self.recorder)?;
        Ok(self.file.write_all(&self.recorder.take_bytes())?)
    }

    pub fn finish(mut self) -> Result<(), Box<dyn Error>> {
        Ok(self.file.write_all(&self.recorder.finish())?)
    }
}
