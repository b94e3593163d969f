//! The frame, and its step.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::CheckedBitPattern;
use lockframe::prelude as lf;
use lockframe::snapshot::BodyNames;
use lockframe::step::StepRecord;

use crate::game::HostGame;
use crate::{Assets, BodyId, Checksum, Error, Fx, FxVec3, Result, Tick};

/// What holds for a whole frame.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct Settings {
    /// In m/s². The default is 9.81 downwards.
    pub gravity: FxVec3,
    /// Steps in a second, from 10 to 240. The default is 60.
    pub tick_rate: u32,
    /// Of the solver, from 1 to 64. The default is 4.
    pub sub_steps: u32,
    /// Whether bodies at rest fall asleep, as they do by default.
    pub sleep: bool,
}

impl Default for Settings {
    /// The Earth's gravity, at 60 Hz.
    fn default() -> Self {
        let settings = lf::Settings::default();
        Self {
            gravity: settings.gravity().into(),
            tick_rate: settings.tick_rate(),
            sub_steps: settings.sub_steps(),
            sleep: settings.sleep(),
        }
    }
}

/// All that rolls back: bodies, joints, characters, vehicles, a random generator and the game's own bytes.
pub struct Frame {
    pub(crate) state: lf::GameState<HostGame>,
    pub(crate) names: Arc<BodyNames>,
    /// Made by the first step, since most clones take none.
    stepper: Option<Box<lf::Stepper>>,
    /// The last run of each tick within the rollback window.
    records: BTreeMap<lf::Tick, StepRecord>,
    rollback_window: u32,
}

impl Frame {
    /// A frame without bodies, at tick 0. The assets may be freed afterwards.
    pub fn new(assets: &Assets, settings: Settings) -> Result<Self> {
        let settings = lf::Settings::default()
            .with_gravity(settings.gravity.lf())?
            .with_tick_rate(settings.tick_rate)?
            .with_sub_steps(settings.sub_steps)?
            .with_sleep(settings.sleep);
        Ok(lf::Frame::new(assets.database()?, settings).into())
    }

    /// Peers need the same. It rises with each release whose steps give other bits.
    pub fn simulation_version() -> u32 {
        lockframe::SIMULATION_VERSION
    }

    /// Makes this frame equal to another with the same assets. That is how to restore a clone, and how to save into one
    /// that exists.
    pub fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.set_state(&other.state)
    }

    /// Takes one step, in place.
    pub fn step(&mut self) {
        let (stepper, frame) = (self.stepper.get_or_insert_default(), &mut self.state.frame);
        if self.rollback_window == 0 {
            return stepper.advance(frame);
        }
        let tick = frame.tick();
        let record = match self.records.get(&tick) {
            Some(earlier) => stepper.repeat(frame, earlier),
            None => stepper.advance_recorded(frame),
        };
        self.records.insert(tick, record);
        let window = u64::from(self.rollback_window);
        self.records.retain(|recorded, _| recorded.0.abs_diff(tick.0) <= window);
    }

    /// Has this frame remember its last so many steps, for netcode of your own. After `Frame::copy_from` has taken it back,
    /// a step then repeats only what differs, with the same bits. At first the window is 0.
    pub fn set_rollback_window(&mut self, ticks: u32) {
        self.rollback_window = ticks;
        self.records.clear();
    }

    /// The awake bodies that the last step has simulated, and not taken from an earlier run. It needs a rollback window.
    pub fn stepped_bodies(&self) -> Result<Vec<BodyId>> {
        let record = self.records.get(&(self.state.tick() - 1));
        let record = record.ok_or_else(|| Error::not_found("the last step was not remembered"))?;
        Ok(record.stepped_bodies().into_iter().map(Into::into).collect())
    }

    /// How many steps have led to it.
    pub fn tick(&self) -> Tick {
        self.state.tick().into()
    }

    /// A hash of all of it. With bodies and joints alone, that is `Frame::physics_checksum`.
    pub fn checksum(&self) -> Result<Checksum> {
        Ok(if self.has_game() { self.state.checksum()?.into() } else { self.physics_checksum() })
    }

    /// A hash of its bodies, joints and assets, as `lockframe run` prints it.
    pub fn physics_checksum(&self) -> Checksum {
        self.state.frame.checksum().into()
    }

    /// Sets the gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: FxVec3) -> Result<()> {
        let frame = &mut self.state.frame;
        Ok(frame.set_settings(frame.settings().with_gravity(gravity.lf())?)?)
    }

    /// The game's own state. At first it is empty.
    pub fn data(&self) -> Vec<u8> {
        self.state.game.data.clone()
    }

    /// Replaces the game's own state, by up to 16 MiB. It is cloned, hashed, saved and compared with the rest.
    pub fn set_data(&mut self, data: &[u8]) -> Result<()> {
        if data.len() > MAX_DATA_BYTES {
            return Err(Error::invalid("the game's data is larger than the limit of 16 MiB"));
        }
        data.clone_into(&mut self.state.game.data);
        Ok(())
    }

    /// Starts the frame's random numbers anew. At first the seed is 0.
    pub fn seed_random(&mut self, seed: u64) {
        self.state.game.random = Some(lf::FxRng::new(seed));
    }

    /// A random whole number from 0 to one below the bound. A bound of 0 gives 0.
    pub fn random_below(&mut self, bound: u32) -> u32 {
        self.random().below(bound.into()) as u32
    }

    /// A random number from `min` to just below `max`.
    pub fn random_range(&mut self, min: Fx, max: Fx) -> Fx {
        self.random().range(min..max)
    }

    fn random(&mut self) -> &mut lf::FxRng {
        self.state.game.random.get_or_insert(lf::FxRng::new(0))
    }

    pub(crate) fn of(state: lf::GameState<HostGame>) -> Self {
        let (names, stepper, records, rollback_window) = Default::default();
        Self { state, names, stepper, records, rollback_window }
    }

    pub(crate) fn with_names(self, names: &Arc<BodyNames>) -> Self {
        Self { names: names.clone(), ..self }
    }

    pub(crate) fn set_state(&mut self, state: &lf::GameState<HostGame>) -> Result<()> {
        if state.frame.assets().fingerprint() != self.state.frame.assets().fingerprint() {
            return Err(Error::invalid("the two frames have different assets"));
        }
        self.state = state.clone();
        Ok(())
    }

    /// Without a game, checksums and files are those of the library's own frame.
    pub(crate) fn has_game(&self) -> bool {
        !self.state.game.is_empty()
    }
}

/// A byte is saved in up to two, and a game's state in up to 64 MiB.
const MAX_DATA_BYTES: usize = 16 << 20;

impl Clone for Frame {
    /// A snapshot to roll back to. It shares all that neither changes, so it costs next to nothing.
    fn clone(&self) -> Self {
        Self::of(self.state.clone()).with_names(&self.names)
    }
}

impl From<lf::Frame> for Frame {
    fn from(physics: lf::Frame) -> Self {
        Self::of(lf::GameState::new(physics, HostGame::default()))
    }
}

impl AsRef<lf::Frame> for Frame {
    fn as_ref(&self) -> &lf::Frame {
        &self.state.frame
    }
}
