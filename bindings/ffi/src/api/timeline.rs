//! A match.

use std::sync::Arc;

use bytemuck::CheckedBitPattern;
use lockframe::kit::Smoother;
use lockframe::prelude as lf;
use lockframe::rollback::{self, Recorder, RecorderOptions, TimelineError};
use lockframe::snapshot::BodyNames;

use super::count;
use crate::game::{HostGame, Input, MAX_INPUT_SIZE, MatchedCue, with_rules};
use crate::{
    Assets, BodyId, Checksum, Cue, CueId, Error, Frame, Fx, PlayerId, Result, Rules, Status, Tick,
    UserTag, View,
};

/// The most bytes of one player's input and commands for a tick, so that every packet fits a datagram.
const MAX_INPUT_BYTES: usize = 1100;
/// A longer correction is shown at once, since a glide looks worse than a jump.
const MAX_SMOOTHED_METRES: Fx = lf::fx!(2);

/// How a timeline runs. Peers must agree on the players and the input size alone.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct TimelineOptions {
    /// The number of seats, which are all taken at first. The default is 2.
    pub players: u8,
    /// The bytes of each input, up to 32. The default is 1.
    pub input_size: u8,
    /// How far the present may run ahead of the confirmed tick. The default is 8, and 0 is plain lockstep.
    pub max_prediction: u32,
    /// How many confirmed ticks are kept, for checksums, desync reports and spectators. The default is 120.
    pub history: u32,
    /// Over how many ticks `Timeline::poses` eases a correction. The default is 6.
    pub smoothing_ticks: u32,
    /// Whether it keeps a replay, which grows with the match. By default it does not.
    pub records: bool,
}

impl Default for TimelineOptions {
    /// For two players with inputs of one byte.
    fn default() -> Self {
        Self::new(2, 1)
    }
}

impl TimelineOptions {
    /// The defaults, for a match of this size.
    pub fn new(players: u8, input_size: u8) -> Self {
        Self {
            players,
            input_size,
            max_prediction: 8,
            history: 120,
            smoothing_ticks: 6,
            records: false,
        }
    }

    fn lf(self) -> rollback::TimelineOptions {
        rollback::TimelineOptions::default()
            .with_max_prediction(self.max_prediction)
            .with_history(self.history)
            .with_max_input_bytes(MAX_INPUT_BYTES)
    }
}

/// What an advance has done.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Progress {
    /// Whether the match has reached a new tick. If not, it waits for inputs.
    pub has_advanced: bool,
    /// How many ticks were run again, or 0 without a rollback.
    pub rolled_back_ticks: u32,
}

/// What has become of a cue. Each is new once, and later confirmed or cancelled once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum CueStatus {
    /// Play it now. It may rest on a prediction.
    New,
    /// It did not happen after all: stop it, if it still plays.
    Cancelled,
    /// It happened on every peer.
    Confirmed,
}

/// A report on a cue.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CueReport {
    /// The same in all reports on this cue.
    pub id: CueId,
    /// What has become of it.
    pub status: CueStatus,
    /// The tick that last emitted it.
    pub tick: Tick,
    /// The cue, as it was last emitted.
    pub cue: Cue,
}

impl CueReport {
    fn of(event: rollback::CueEvent<MatchedCue>) -> Self {
        let status = match event.status {
            rollback::CueStatus::New => CueStatus::New,
            rollback::CueStatus::Cancelled => CueStatus::Cancelled,
            rollback::CueStatus::Confirmed => CueStatus::Confirmed,
        };
        Self { id: CueId(event.id.to_bits()), status, tick: event.tick.into(), cue: event.cue.0 }
    }
}

/// Two peers' checksums of one confirmed tick, which differ.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Desync {
    /// The tick that was compared. The cause may lie before it.
    pub tick: Tick,
    /// The other peer's player.
    pub player: PlayerId,
    /// This peer's checksum.
    pub local: Checksum,
    /// The other's.
    pub remote: Checksum,
}

/// One peer's run of a match. It predicts the inputs that are late, and when they differ it rolls back and steps again only
/// what they reach. It has no transport and no clock.
pub struct Timeline {
    timeline: lf::Timeline<HostGame>,
    names: Arc<BodyNames>,
    smoother: Smoother,
    recorder: Option<Recorder<HostGame>>,
    /// Of the last advance.
    cues: Vec<CueReport>,
    stepped_bodies: Vec<BodyId>,
    /// The report is written at once, before its ticks leave the history.
    desync: Option<(Desync, Vec<u8>)>,
}

impl Timeline {
    /// Starts a match from a copy of a frame, which is the same on every peer. Change the game's name whenever the same
    /// inputs would lead to another frame, as from "arena 1" to "arena 2".
    pub fn new(start: &Frame, game: &str, options: TimelineOptions) -> Result<Self> {
        if game.is_empty() || options.players == 0 {
            return Err(Error::invalid("a match needs a game's name, and at least one player"));
        } else if usize::from(options.input_size) > MAX_INPUT_SIZE {
            return Err(Error::invalid(format!("an input has at most {MAX_INPUT_SIZE} bytes")));
        }
        let mut state = start.state.clone();
        (state.game.name, state.game.input_size) = (game.into(), options.input_size);
        let timeline = lf::Timeline::new(state, options.players, options.lf());
        Self::of(timeline, start.names.clone(), options)
    }

    /// Joins or watches a match, from what `Timeline::to_bytes` wrote. The players and the input size are that match's.
    pub fn from_bytes(
        bytes: &[u8],
        game: &str,
        assets: &Assets,
        options: TimelineOptions,
    ) -> Result<Self> {
        let timeline =
            lf::Timeline::<HostGame>::from_bytes(bytes, assets.database()?, options.lf())?;
        timeline.state().game.check_name(game)?;
        Self::of(timeline, Arc::default(), options)
    }

    /// All that a late joiner needs but the assets: the confirmed frame, the seats and the inputs since.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.timeline.to_bytes()?)
    }

    /// Gives what a player at this peer does now, for packets to carry. A command is bytes that are sent only now and then,
    /// up to 1,000 for a tick. It is never predicted, lost or doubled.
    pub fn add_local_input(
        &mut self,
        player: PlayerId,
        input: &[u8],
        command: Option<&[u8]>,
    ) -> Result<()> {
        self.timeline.add_local_input(player.into(), self.input(input, command)?)?;
        Ok(())
    }

    /// Delays local inputs by so many ticks, which spares the other peers as many of rollback. At first it is 0.
    pub fn set_input_delay(&mut self, ticks: u8) {
        self.timeline.set_input_delay(ticks.into());
    }

    /// What a player at this peer sends to another in each frame: its inputs, a checksum and its clock. The transport may
    /// lose, repeat and reorder packets. Each has under 1,200 bytes.
    pub fn write_packet(&mut self, sender: PlayerId, receiver: PlayerId) -> Result<Vec<u8>> {
        Ok(self.timeline.write_packet(sender.into(), receiver.into())?)
    }

    /// Takes what `Timeline::write_packet` gave for the same two players. If it refuses an input, those before that count.
    pub fn read_packet(
        &mut self,
        sender: PlayerId,
        receiver: PlayerId,
        packet: &[u8],
    ) -> Result<()> {
        Ok(self.timeline.read_packet(sender.into(), receiver.into(), packet)?)
    }

    /// Any player's real inputs from a tick on, in under 1,200 bytes. They are for a spectator, or for a peer who lacks the
    /// last ones of a player who has gone. That peer names its `Timeline::first_missing_input`.
    pub fn write_inputs(&self, player: PlayerId, from: Tick) -> Result<Vec<u8>> {
        Ok(self.timeline.write_inputs(player.into(), from.into())?)
    }

    /// Takes what `Timeline::write_inputs` gave, from a trusted peer. If it refuses an input, those before that count.
    pub fn read_inputs(&mut self, inputs: &[u8]) -> Result<()> {
        Ok(self.timeline.read_inputs(inputs)?)
    }

    /// Gives any player's real input for a tick, for a protocol of your own. Any order will do, and repeats are harmless.
    pub fn add_input(
        &mut self,
        player: PlayerId,
        tick: Tick,
        input: &[u8],
        command: Option<&[u8]>,
    ) -> Result<()> {
        Ok(self.timeline.add_input(player.into(), tick.into(), self.input(input, command)?)?)
    }

    /// Gives a peer's `Timeline::checksum`, for a protocol of your own.
    pub fn add_checksum(&mut self, player: PlayerId, tick: Tick, checksum: Checksum) -> Result<()> {
        Ok(self.timeline.add_checksum(player.into(), tick.into(), checksum.into())?)
    }

    /// Has a player take a seat from a tick on. Every peer must make the same call before it has confirmed that tick.
    pub fn join(&mut self, player: PlayerId, tick: Tick) -> Result<()> {
        Ok(self.timeline.join(player.into(), tick.into())?)
    }

    /// Empties a seat from a tick on, so that it holds nobody up. The rule of `Timeline::join` holds.
    pub fn leave(&mut self, player: PlayerId, tick: Tick) -> Result<()> {
        Ok(self.timeline.leave(player.into(), tick.into())?)
    }

    /// The first tick that lacks a player's input, unless none will. One whose link has died leaves at that tick.
    pub fn first_missing_input(&self, player: PlayerId) -> Option<Tick> {
        self.timeline.first_missing_input(player.into()).map(Into::into)
    }

    /// How many ticks from the present on have all their inputs. A late joiner or a spectator catches up by advancing so often.
    pub fn ready_ticks(&self) -> u32 {
        self.timeline.ready_ticks().try_into().unwrap_or(u32::MAX)
    }

    /// Corrects what was predicted wrongly, and runs one more tick unless that would predict too far.
    pub fn advance(&mut self, rules: &mut dyn Rules) -> Result<Progress> {
        let progress = with_rules(rules, || self.timeline.advance())?;
        self.take(progress)
    }

    /// Only corrects: for a pause, or for the end of a match.
    pub fn correct(&mut self, rules: &mut dyn Rules) -> Result<Progress> {
        let progress = with_rules(rules, || self.timeline.correct())?;
        self.take(progress)
    }

    /// Recovers from a desync with another peer's confirmed frame, and plays to the present again. The desync's report is
    /// dropped, and a replay starts anew.
    pub fn adopt(&mut self, frame: &Frame, rules: &mut dyn Rules) -> Result<Progress> {
        frame.state.game.check_name(&self.timeline.state().game.name)?;
        let progress = with_rules(rules, || self.timeline.adopt(frame.state.clone()))?;
        self.desync = None;
        if self.recorder.is_some() {
            self.recorder = Some(recorder(&frame.state, &self.names)?);
        }
        self.take(progress)
    }

    /// The number of seats, taken or not.
    pub fn players(&self) -> u8 {
        self.timeline.players()
    }

    /// The latest tick, which may rest on predictions.
    pub fn tick(&self) -> Tick {
        self.timeline.tick().into()
    }

    /// The latest tick that rests on real inputs alone.
    pub fn confirmed_tick(&self) -> Tick {
        self.timeline.confirmed_tick().into()
    }

    /// By what part to lengthen the time between ticks for now, from 0 to 0.1, so that all peers share the rollbacks evenly.
    pub fn slowdown(&self) -> Fx {
        self.timeline.slowdown()
    }

    /// The checksum of a confirmed tick that is still kept.
    pub fn checksum(&self, tick: Tick) -> Result<Checksum> {
        Ok(self.timeline.checksum(tick.into())?.into())
    }

    /// A copy of the frame at a tick that is kept. Only rules change a match.
    pub fn frame_at(&self, tick: Tick) -> Result<Frame> {
        Ok(Frame::of(self.state_at(tick)?.clone()).with_names(&self.names))
    }

    /// The same, into a frame that exists.
    pub fn copy_frame(&self, tick: Tick, target: &mut Frame) -> Result<()> {
        target.set_state(self.state_at(tick)?)
    }

    /// The bodies of the latest tick, in order of creation.
    pub fn bodies(&self) -> Vec<BodyId> {
        self.timeline.state().frame.bodies().map(|body| body.id().into()).collect()
    }

    /// The tag of each of those.
    pub fn tags(&self) -> Vec<UserTag> {
        self.timeline.state().frame.bodies().map(|body| body.tag().into()).collect()
    }

    /// Seven floats for each of those, as `Frame::poses` gives them. They lie between the last two ticks, and corrections
    /// are eased.
    pub fn poses(&self, view: View) -> Result<Vec<f32>> {
        let (previous, latest) = (self.timeline.previous_state(), self.timeline.state());
        Ok(view.flatten(view.between(&previous.frame, &latest.frame)?.smoothed(&self.smoother)))
    }

    /// What became of cues in the last advance, in order.
    pub fn cues(&self) -> Vec<CueReport> {
        self.cues.clone()
    }

    /// The bodies that the last advance has stepped again.
    pub fn stepped_bodies(&self) -> Vec<BodyId> {
        self.stepped_bodies.clone()
    }

    /// The first desync, if there has been one.
    pub fn desync(&self) -> Option<Desync> {
        self.desync.as_ref().map(|&(desync, _)| desync)
    }

    /// A replay of the ticks that led to that desync. The diff of two peers' reports names the cause, by `lockframe diff` or
    /// by `Replay::diff`.
    pub fn desync_report(&self) -> Result<Vec<u8>> {
        let (_, report) =
            self.desync.as_ref().ok_or_else(|| refused("there has been no desync"))?;
        Ok(report.clone())
    }

    /// Forgets that desync and its report, so that another can be seen. Call it once the other peer has recovered.
    pub fn clear_desync(&mut self) {
        self.desync = None;
    }

    /// The match up to the confirmed tick, with its assets. It needs the option `records`.
    pub fn replay(&self) -> Result<Vec<u8>> {
        Ok(self.recorder.clone().ok_or_else(|| refused("this timeline does not record"))?.finish())
    }

    fn of(
        timeline: lf::Timeline<HostGame>,
        names: Arc<BodyNames>,
        options: TimelineOptions,
    ) -> Result<Self> {
        Ok(Self {
            recorder: options.records.then(|| recorder(timeline.state(), &names)).transpose()?,
            timeline,
            names,
            smoother: Smoother::new(options.smoothing_ticks, MAX_SMOOTHED_METRES),
            cues: Vec::new(),
            stepped_bodies: Vec::new(),
            desync: None,
        })
    }

    fn input(&self, bytes: &[u8], command: Option<&[u8]>) -> Result<lf::PlayerInput<HostGame>> {
        let size = usize::from(self.timeline.state().game.input_size);
        let Some(input) = Input::padded(bytes).filter(|_| bytes.len() == size) else {
            let message = format!("this match has an input size of {size}, not {}", bytes.len());
            return Err(Error::invalid(message));
        };
        let mut input = lf::PlayerInput::<HostGame>::new(input);
        input.commands.extend(command.map(|bytes| bytes.to_vec().into()));
        Ok(input)
    }

    fn state_at(&self, tick: Tick) -> Result<&lf::GameState<HostGame>> {
        let (tick, oldest, present) =
            (tick.into(), self.timeline.oldest_tick(), self.timeline.tick());
        Ok(self.timeline.state_at(tick).ok_or(match tick < oldest {
            true => TimelineError::TooOld { tick, oldest },
            false => TimelineError::TooNew { tick, present },
        })?)
    }

    fn take(&mut self, progress: rollback::Progress<MatchedCue>) -> Result<Progress> {
        self.cues = progress.cues.into_iter().map(CueReport::of).collect();
        self.stepped_bodies.clear();
        self.smoother.advance();
        let mut rolled_back_ticks = 0;
        if let Some(correction) = progress.correction {
            self.smoother.correct(&correction.predicted, &correction.corrected);
            self.stepped_bodies.extend(correction.stepped_bodies.into_iter().map(BodyId::from));
            rolled_back_ticks = count(correction.corrected.tick().since(correction.from) as usize);
        }
        if let Some(recorder) = &mut self.recorder {
            self.timeline.record(recorder)?;
        }
        if let Some(found) = progress.desync.filter(|_| self.desync.is_none()) {
            let desync = Desync {
                tick: found.tick.into(),
                player: found.player.map(Into::into).unwrap_or_default(),
                local: found.local.into(),
                remote: found.remote.into(),
            };
            let report = self.timeline.named_desync_report(found, (*self.names).clone())?;
            self.desync = Some((desync, report));
        }
        Ok(Progress { has_advanced: progress.has_advanced, rolled_back_ticks })
    }
}

fn recorder(start: &lf::GameState<HostGame>, names: &BodyNames) -> Result<Recorder<HostGame>> {
    Ok(Recorder::new(
        start,
        RecorderOptions::default().with_assets(true).with_names(names.clone()),
    )?)
}

fn refused(message: &str) -> Error {
    Error::new(Status::Refused, message)
}
