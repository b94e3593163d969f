//! Drives a [`Game`] from GGRS 0.13, which brings the transport, time synchronisation and spectators.
//!
//! GGRS carries inputs of a fixed size only, so a game gets no commands here. For those, use a
//! [`Timeline`](super::Timeline).

use core::fmt::{self, Debug};
use core::hash::Hash;
use core::marker::PhantomData;
use core::ops::Deref;
use std::net::SocketAddr;
use std::vec::Vec;

pub use ggrs;
use ggrs::{
    DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, P2PSession, SessionBuilder,
    SpectatorSession, SyncTestSession,
};

use super::{CueEvent, Desync, Game, GameState, History, PlayerInput, Progress, TimelineOptions};
use crate::codec::{Checksum, EncodeError};
use crate::frame::Tick;

/// What GGRS asks of a peer's address.
pub trait Address: Clone + Eq + Hash + Debug + Send + Sync + 'static {}
impl<A: Clone + Eq + Hash + Debug + Send + Sync + 'static> Address for A {}

/// The [`ggrs::Config`] of a game. The [`Driver`] keeps the states, so GGRS saves only checksums.
#[derive(Debug)]
pub struct GameConfig<G, A = SocketAddr>(PhantomData<fn() -> (G, A)>);

impl<G: Game<Input: Send + Sync> + 'static, A: Address> ggrs::Config for GameConfig<G, A> {
    type Input = G::Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = A;
}

/// Why a [`Driver`] could not advance.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DriverError {
    /// GGRS refused. Its sync-test mode reports a desync in this way.
    #[error(transparent)]
    Ggrs(#[from] GgrsError),
    /// The game's state cannot be encoded.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// GGRS asked for a tick that the driver does not have: the session was advanced without it.
    #[error("GGRS is at tick {0}, which this driver does not have")]
    OutOfStep(Tick),
}

/// One of GGRS's three kinds of session.
pub trait Session<C: ggrs::Config>: sealed::Sealed {
    /// The next requests, and how many frames are final once they are done.
    #[doc(hidden)]
    fn requests(&mut self) -> Result<(Vec<GgrsRequest<C>>, ggrs::Frame), GgrsError>;
}

mod sealed {
    pub trait Sealed {}
    impl<C: ggrs::Config> Sealed for ggrs::P2PSession<C> {}
    impl<C: ggrs::Config> Sealed for ggrs::SpectatorSession<C> {}
    impl<C: ggrs::Config> Sealed for ggrs::SyncTestSession<C> {}
}

impl<C: ggrs::Config> Session<C> for P2PSession<C> {
    fn requests(&mut self) -> Result<(Vec<GgrsRequest<C>>, ggrs::Frame), GgrsError> {
        Ok((self.advance_frame()?, self.confirmed_frame() + 1))
    }
}

impl<C: ggrs::Config> Session<C> for SpectatorSession<C> {
    fn requests(&mut self) -> Result<(Vec<GgrsRequest<C>>, ggrs::Frame), GgrsError> {
        Ok((self.advance_frame()?, ggrs::Frame::MAX))
    }
}

impl<C: ggrs::Config> Session<C> for SyncTestSession<C> {
    fn requests(&mut self) -> Result<(Vec<GgrsRequest<C>>, ggrs::Frame), GgrsError> {
        Ok((self.advance_frame()?, self.current_frame() - self.check_distance() as ggrs::Frame))
    }
}

/// Carries out a GGRS session's requests on a game.
///
/// Each frame of the game, give the session the local input and call [`advance`](Self::advance).
/// States are read through the [`History`] that a driver dereferences to.
pub struct Driver<G: Game> {
    history: History<G>,
    /// The tick of GGRS's frame 0.
    start: Tick,
    /// The tick that GGRS has last saved. With sparse saving, its rollbacks go back to that.
    saved: Option<Tick>,
}

impl<G: Game<Input: Send + Sync> + 'static> Driver<G> {
    /// Starts from a state at any tick. Of the options, GGRS decides the prediction itself. At least
    /// 128 ticks are kept, since with sparse saving it goes back behind the confirmed one.
    pub fn new(start: GameState<G>, options: TimelineOptions) -> Self {
        let options = options.with_history(options.history.max(128));
        Self { start: start.tick(), saved: None, history: History::new(start, &options) }
    }

    /// A session builder with the game's tick rate, which compares the checksum of every tick.
    ///
    /// GGRS compares the states that it saves, and with a prediction window of 0 it saves none.
    /// Exchange [`History::checksum`] yourself then.
    pub fn session_builder<A: Address>(&self) -> SessionBuilder<GameConfig<G, A>> {
        let builder =
            SessionBuilder::new().with_desync_detection_mode(DesyncDetection::On { interval: 1 });
        builder
            .with_fps(self.state().frame.settings().tick_rate() as usize)
            .expect("a tick rate is not zero")
    }

    /// Advances the session by a frame, and the game with it. While GGRS synchronises or waits for
    /// inputs, the progress shows no advance.
    ///
    /// # Errors
    /// GGRS refuses, or the game's state cannot be encoded.
    pub fn advance<A: Address>(
        &mut self,
        session: &mut impl Session<GameConfig<G, A>>,
    ) -> Result<Progress<G::Cue>, DriverError> {
        self.history.trim();
        let (requests, confirmed) = match session.requests() {
            Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold) => (Vec::new(), 0),
            other => other?,
        };
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let state = self
                        .state_at(self.tick_of(frame))
                        .ok_or(DriverError::OutOfStep(self.tick_of(frame)))?;
                    cell.save(frame, Some(()), Some(state.checksum()?.to_bits().into()));
                    self.saved = Some(self.tick_of(frame));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    let tick = self.tick_of(frame);
                    self.history.rewind(tick).then_some(()).ok_or(DriverError::OutOfStep(tick))?;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.history.advance(
                        inputs.into_iter().map(|(input, _)| PlayerInput::new(input)).collect(),
                    );
                }
            }
        }
        let progress = self.history.settle(self.tick_of(confirmed));
        let confirmed = self.confirmed_tick();
        self.history
            .forget_steps_before(self.saved.map_or(confirmed, |saved| saved.min(confirmed)));
        Ok(progress)
    }

    /// The desync that an event of the session tells of, if it does: what a
    /// [report](History::desync_report) needs.
    pub fn desync<A: Address>(&self, event: &GgrsEvent<GameConfig<G, A>>) -> Option<Desync> {
        let &GgrsEvent::DesyncDetected { frame, local_checksum, remote_checksum, .. } = event
        else {
            return None;
        };
        let [local, remote] =
            [local_checksum, remote_checksum].map(|bits| Checksum::from_bits(bits as u64));
        Some(Desync { tick: self.tick_of(frame), local, remote, player: None })
    }

    /// Ends the match, and cancels every cue that is not confirmed.
    pub fn finish(self) -> Vec<CueEvent<G::Cue>> {
        self.history.finish()
    }

    fn tick_of(&self, frame: ggrs::Frame) -> Tick {
        Tick(self.start.0.saturating_add(frame.try_into().unwrap_or(0)))
    }
}

impl<G: Game> Deref for Driver<G> {
    type Target = History<G>;

    fn deref(&self) -> &History<G> {
        &self.history
    }
}

impl<G: Game> Debug for Driver<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").field("history", &self.history).finish_non_exhaustive()
    }
}
