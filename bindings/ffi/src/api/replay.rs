//! Recorded matches.

use lockframe::prelude as lf;
use lockframe::rollback::{self, Verdict};
use lockframe::snapshot::AssetSource;

use crate::game::{HostGame, with_rules};
use crate::{Cue, Error, Frame, Result, Rules, Status, Tick};

type Parsed<'a> = rollback::Replay<'a>;

self_cell::self_cell! {
    struct File {
        owner: Vec<u8>,
        #[covariant]
        dependent: Parsed,
    }
}

/// A replay or a desync report, and a place in it.
pub struct Replay {
    file: File,
    frame: Frame,
    stepper: lf::Stepper,
    cues: Vec<Cue>,
}

impl Replay {
    /// Opens what `Timeline::replay` or `Timeline::desync_report` gave, at its first tick.
    pub fn new(bytes: &[u8], game: &str) -> Result<Self> {
        let file = File::try_new(bytes.into(), |bytes| Parsed::open(bytes))?;
        let frame = Frame::of_snapshot(&file.borrow_dependent().start(AssetSource::Embedded)?)?;
        frame.state.game.check_name(game)?;
        Ok(Self { file, frame, stepper: lf::Stepper::new(), cues: Vec::new() })
    }

    /// The tick of its start.
    pub fn first_tick(&self) -> Tick {
        self.file.borrow_dependent().first_tick().into()
    }

    /// The tick of its end.
    pub fn last_tick(&self) -> Tick {
        self.file.borrow_dependent().last_tick().into()
    }

    /// A copy of the frame that it has reached.
    pub fn frame(&self) -> Frame {
        self.frame.clone()
    }

    /// The same, into a frame that exists.
    pub fn copy_frame(&self, target: &mut Frame) -> Result<()> {
        target.copy_from(&self.frame)
    }

    /// Plays one tick. It gives false at the end.
    pub fn advance(&mut self, rules: &mut dyn Rules) -> Result<bool> {
        let (replay, state) = (self.file.borrow_dependent(), &mut self.frame.state);
        self.cues.clear();
        if state.tick() >= replay.last_tick() {
            return Ok(false);
        }
        let inputs = replay.inputs(state.tick())?;
        let cues = with_rules(rules, || state.advance(&mut self.stepper, &inputs));
        self.cues.extend(cues.into_iter().map(|cue| cue.0));
        Ok(true)
    }

    /// The cues of the last advance.
    pub fn cues(&self) -> Vec<Cue> {
        self.cues.clone()
    }

    /// Goes to any tick, from the key frame before it. There is one every 300 ticks.
    pub fn seek(&mut self, tick: Tick, rules: &mut dyn Rules) -> Result<()> {
        let mut playback = self.file.borrow_dependent().play::<HostGame>(self.assets())?;
        self.frame.state = with_rules(rules, || playback.seek(tick.into()).cloned())?;
        self.cues.clear();
        Ok(())
    }

    /// Plays all of it, and gives the first tick whose checksum is not the recorded one, if there is one.
    pub fn verify(&self, rules: &mut dyn Rules) -> Result<Option<Tick>> {
        let replay = self.file.borrow_dependent();
        match with_rules(rules, || replay.verify::<HostGame>(self.assets()))? {
            Verdict::Match => Ok(None),
            Verdict::Desync(desync) => Ok(Some(desync.tick.into())),
            other => Err(Error::new(Status::InvalidData, other.to_string())),
        }
    }

    /// The first tick at which another peer's file differs, and in what, as `lockframe diff` tells it. It is empty if they agree.
    pub fn diff(&self, other: &Self) -> Result<String> {
        let (own, other) = (self.file.borrow_dependent(), other.file.borrow_dependent());
        let diff = own.diff_recorded(other, AssetSource::Embedded)?;
        Ok(diff.map(|diff| diff.to_string()).unwrap_or_default())
    }

    fn assets(&self) -> AssetSource {
        self.frame.state.frame.assets().into()
    }
}
