//! What a game's rules get beside the frame.

use bytemuck::CheckedBitPattern;
use lockframe::prelude as lf;

use super::count;
use crate::game::{HostGame, MAX_INPUT_SIZE};
use crate::{Error, Fx, FxVec3, PlayerId, Result, Tick, UserTag};

/// A sound or a spark, which is no state. Cues of one kind and tag within 3 ticks count as the same across a rollback.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct Cue {
    /// The game's number for what it is.
    pub kind: u32,
    /// The game's number for whose it is.
    pub tag: UserTag,
    /// Where it is.
    pub position: FxVec3,
    /// How loud or large it is.
    pub strength: Fx,
}

impl Default for Cue {
    /// All of it is 0.
    fn default() -> Self {
        Self { kind: 0, tag: UserTag::default(), position: FxVec3::ZERO, strength: Fx::ZERO }
    }
}

/// The inputs of one tick. It is lent to a rule, with the frame, until that returns.
#[derive(Clone)]
pub struct Turn {
    tick: lf::Tick,
    inputs: Vec<lf::PlayerInput<HostGame>>,
    input_size: usize,
    pub(crate) cues: Vec<Cue>,
}

impl Turn {
    /// The tick that the inputs belong to: the frame's before the step, and one less after it.
    pub fn tick(&self) -> Tick {
        self.tick.into()
    }

    /// The number of seats, taken or not.
    pub fn players(&self) -> u8 {
        self.inputs.len() as u8
    }

    /// Whether a seat is taken. A player who is idle or late is still present.
    pub fn is_present(&self, player: PlayerId) -> Result<bool> {
        Ok(self.given(player)?.is_present())
    }

    /// A player's input, of the match's input size. It is all zeros before the first, and for an empty seat.
    pub fn input(&self, player: PlayerId) -> Result<Vec<u8>> {
        Ok(self.given(player)?.input.0[..self.input_size].into())
    }

    /// How many commands a player has given for this tick.
    pub fn command_count(&self, player: PlayerId) -> Result<u32> {
        Ok(count(self.given(player)?.commands.len()))
    }

    /// One of those.
    pub fn command(&self, player: PlayerId, index: u32) -> Result<Vec<u8>> {
        let command = self.given(player)?.commands.get(index as usize);
        Ok(command
            .ok_or_else(|| Error::not_found(format!("there is no command {index}")))?
            .to_vec())
    }

    /// Asks for something to be shown or played, once however often this tick runs.
    pub fn emit(&mut self, cue: Cue) {
        self.cues.push(cue);
    }

    fn given(&self, player: PlayerId) -> Result<&lf::PlayerInput<HostGame>> {
        let player = lf::PlayerId::from(player);
        let unknown = lockframe::rollback::TimelineError::UnknownPlayer(player);
        Ok(self.inputs.get(player.index()).ok_or(unknown)?)
    }

    pub(crate) fn of(turn: &lf::Turn<'_, HostGame>, input_size: u8) -> Self {
        let input_size = usize::from(input_size).min(MAX_INPUT_SIZE);
        Self { tick: turn.tick(), inputs: turn.inputs.into(), input_size, cues: Vec::new() }
    }
}
