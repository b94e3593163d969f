//! Drives a [`Game`] from GGRS 0.13, which brings the transport, time synchronisation and spectators.
//!
//! GGRS carries inputs of a fixed size only, so a game gets no commands here. For those, use a
//! [`Timeline`](super::Timeline).

mod checksums;
mod padded;
mod sealed;

use core::fmt::{self, Debug};
use core::hash::Hash;
use core::marker::PhantomData;
use core::ops::Deref;
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::vec::Vec;

pub use ggrs;
use ggrs::{
    DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, InputStatus, P2PSession, SessionBuilder,
    SpectatorSession, SyncTestSession,
};

use self::checksums::Cells;
pub use self::padded::Padded;
use self::sealed::{Hashing, Status};
use super::{
    CueEvent, Desync, Game, GameState, History, PlayerId, PlayerInput, Progress, TimelineOptions,
};
use crate::codec::{Checksum, EncodeError, readable_legacy_length};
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
    /// Inputs that GGRS sends in one packet differ in size, so its receiver misreads them. See [`Padded`].
    #[error(
        "the inputs of tick {0} differ in size, which GGRS cannot send: wrap the input in `Padded`"
    )]
    UnequalInputs(Tick),
    /// An input does not read back from the bytes that GGRS sends, as when serde leaves out a field.
    #[error(
        "the input of tick {0} does not read back as GGRS sends it: does it leave out a field?"
    )]
    UnreadableInput(Tick),
    /// GGRS has panicked with this message, as it may when a player leaves. The session is lost, and the
    /// [confirmed state](History::confirmed_state) is sound, so the match can go on from that.
    #[error("GGRS has failed, and the match needs a new session from its confirmed state: {0}")]
    SessionFailed(String),
}

/// One of GGRS's three kinds of session.
pub trait Session<C: ggrs::Config>: sealed::Sealed {
    /// The next requests, and how many frames are final once they are done.
    #[doc(hidden)]
    fn requests(&mut self) -> Result<(Vec<GgrsRequest<C>>, ggrs::Frame), GgrsError>;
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
    cells: Cells,
    /// The other player, if the session has just one.
    lone_remote: Option<PlayerId>,
    /// What GGRS has panicked with.
    failure: Option<String>,
}

impl<G: Game<Input: Send + Sync> + 'static> Driver<G> {
    /// Starts from a state at any tick. Of the options, GGRS decides the prediction itself. At least
    /// 128 ticks are kept, since with sparse saving it goes back behind the confirmed one.
    pub fn new(start: GameState<G>, options: TimelineOptions) -> Self {
        let options = options.with_history(options.history.max(128));
        Self {
            start: start.tick(),
            history: History::new(start, &options),
            cells: Cells::default(),
            lone_remote: None,
            failure: None,
        }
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
    /// GGRS refuses or fails, an input is one that it cannot send, or the game's state cannot be encoded.
    pub fn advance<A: Address>(
        &mut self,
        session: &mut impl Session<GameConfig<G, A>>,
    ) -> Result<Progress<G::Cue>, DriverError> {
        let status = session.status();
        if let Some(message) = &self.failure {
            return Err(DriverError::SessionFailed(message.clone()));
        } else if self.tick_of(status.frame) != self.state().tick() {
            return Err(DriverError::OutOfStep(self.tick_of(status.frame)));
        }
        self.lone_remote = status.lone_remote;
        self.history.trim(self.history.confirmed_tick());
        let (requests, confirmed) = match catch_unwind(AssertUnwindSafe(|| session.requests())) {
            Ok(Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold)) => (Vec::new(), 0),
            Ok(other) => other?,
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                return Err(DriverError::SessionFailed(self.failure.insert(text.into()).clone()));
            }
        };
        requests.into_iter().try_for_each(|request| self.carry_out(request, &status))?;

        let confirmed = self.tick_of(confirmed).min(self.state().tick()).max(self.confirmed_tick());
        self.check_inputs(&status, confirmed)?;
        if status.hashing == Hashing::Confirmed {
            let (history, start) = (&self.history, self.start);
            self.cells.fill(|frame| {
                let tick = start + frame.unsigned_abs().into();
                history.state_at(tick).filter(|_| tick <= confirmed).map(GameState::checksum)
            })?;
        }
        // With sparse saving, a rollback goes back to the last saved frame.
        let saved = self.cells.last_saved.map_or(confirmed, |frame| self.tick_of(frame));
        self.history.forget_steps_before(saved.min(confirmed));
        Ok(self.history.settle(confirmed))
    }

    fn carry_out<A: Address>(
        &mut self,
        request: GgrsRequest<GameConfig<G, A>>,
        status: &Status,
    ) -> Result<(), DriverError> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let tick = self.tick_of(frame);
                let state = self.state_at(tick).ok_or(DriverError::OutOfStep(tick))?;
                let checksum = (status.hashing == Hashing::EverySave).then(|| state.checksum());
                self.cells.save((cell, frame), checksum.transpose()?, status.max_prediction + 1);
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                let tick = self.tick_of(frame);
                self.history.rewind(tick).then_some(()).ok_or(DriverError::OutOfStep(tick))?;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let convert = |(input, status): (G::Input, InputStatus)| match status {
                    InputStatus::Confirmed | InputStatus::Predicted => PlayerInput::new(input),
                    InputStatus::Disconnected => PlayerInput::absent(),
                };
                self.history.advance(inputs.into_iter().map(convert).collect());
            }
        }
        Ok(())
    }

    /// Finds inputs that this peer has sent and no other can read. GGRS would drop or misread them in silence.
    /// The local players' share a packet, and those of all players do once they go to spectators as `confirmed`.
    fn check_inputs(&self, status: &Status, confirmed: Tick) -> Result<(), DriverError> {
        for tick in (self.confirmed_tick().0..self.state().tick().0).map(Tick) {
            let is_relayed = status.has_spectators && tick < confirmed;
            let inputs = self.inputs_at(tick).unwrap_or_default().iter().enumerate();
            let sent = inputs.filter(|(player, _)| is_relayed || status.senders.contains(player));
            let mut first_length = None;
            for (_, PlayerInput { input, .. }) in sent {
                let length =
                    readable_legacy_length(input).ok_or(DriverError::UnreadableInput(tick))?;
                if *first_length.get_or_insert(length) != length {
                    return Err(DriverError::UnequalInputs(tick));
                }
            }
        }
        Ok(())
    }

    /// The desync that an event of the session tells of, if it does: what a
    /// [report](History::desync_report) needs.
    ///
    /// It names the other player if there is just one. With more, use [`desync_in`](Self::desync_in), since
    /// only the session knows who is at an address.
    pub fn desync<A: Address>(&self, event: &GgrsEvent<GameConfig<G, A>>) -> Option<Desync> {
        let &GgrsEvent::DesyncDetected { frame, local_checksum, remote_checksum, .. } = event
        else {
            return None;
        };
        let [local, remote] =
            [local_checksum, remote_checksum].map(|bits| Checksum::from_bits(bits as u64));
        Some(Desync { tick: self.tick_of(frame), local, remote, player: self.lone_remote })
    }

    /// As [`desync`](Self::desync), and names the first player at the other peer in any session.
    pub fn desync_in<A: Address>(
        &self,
        session: &P2PSession<GameConfig<G, A>>,
        event: &GgrsEvent<GameConfig<G, A>>,
    ) -> Option<Desync> {
        let GgrsEvent::DesyncDetected { addr, .. } = event else { return None };
        let handle = session.handles_by_address(addr.clone()).into_iter().min();
        let player = handle.and_then(|handle| u8::try_from(handle).ok()).map(PlayerId);
        Some(Desync { player, ..self.desync(event)? })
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
