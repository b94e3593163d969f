//! What a game implements.

use alloc::vec::Vec;
use core::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::frame::{Frame, Tick};

/// A game's own state, and the code that runs around each step.
///
/// The type holds everything that the code remembers from tick to tick, and the code reads nothing
/// but that and its [`Turn`]: no clock, no global, no float. Saved state must hold no `HashSet`,
/// whose order is random, no map that keeps the order of insertion, since maps are sorted on saving,
/// and no `Option` of a unit type or of another `Option`, which reads back as `None`.
///
/// ```
/// use lockframe::prelude::*;
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Bumpers { balls: Vec<BodyId>, bumps: u32 }
///
/// impl Game for Bumpers {
///     const NAME: &str = "bumpers";
///     const VERSION: u32 = 1;
///     type Input = i8;
///     type Command = ();
///     type Cue = [BodyId; 2];
///
///     fn before_step(&mut self, turn: &mut Turn<Self>) {
///         for (&ball, player) in self.balls.iter().zip(turn.inputs) {
///             if let Ok(mut ball) = turn.frame.body_mut(ball) {
///                 ball.apply_force(FxVec3::X * Fx::from(player.input));
///             }
///         }
///     }
///
///     fn after_step(&mut self, turn: &mut Turn<Self>) {
///         for event in turn.frame.events() {
///             if let PhysicsEvent::ContactBegan(contact) = event {
///                 self.bumps += 1;
///                 turn.emit(contact.bodies);
///             }
///         }
///     }
/// }
/// ```
pub trait Game: Clone + Serialize + DeserializeOwned {
    /// Tells this game's files from those of others.
    const NAME: &'static str;
    /// Raise it whenever the same inputs would lead to another state.
    const VERSION: u32;

    /// What a player sends every tick. A missing one is predicted to be as the last.
    type Input: Copy + Default + PartialEq + Serialize + DeserializeOwned;
    /// What a player sends now and then, of any size. None is ever predicted.
    type Command: Clone + PartialEq + Serialize + DeserializeOwned;
    /// Something to show or play, which is not state. Equal cues on nearby ticks count as the same
    /// one across a rollback, so equality should ignore details that a correction would shift.
    type Cue: Clone + PartialEq;

    /// Runs before the step: the place to apply inputs.
    fn before_step(&mut self, turn: &mut Turn<'_, Self>);

    /// Runs after the step: the place to read its events.
    fn after_step(&mut self, _turn: &mut Turn<'_, Self>) {}
}

/// A player's place among the inputs, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

impl PlayerId {
    /// The index into [`Turn::inputs`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.0)
    }
}

/// All that one player gives for one tick.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct PlayerInput<G: Game> {
    /// The part of fixed size.
    pub input: G::Input,
    /// The commands that ride beside it.
    pub commands: Vec<G::Command>,
    #[serde(default)]
    is_absent: bool,
}

/// An input as a replay holds it, in which only an empty seat is marked.
#[derive(Serialize)]
#[serde(bound = "")]
pub(super) struct RecordedInput<'a, G: Game> {
    input: G::Input,
    commands: &'a [G::Command],
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    is_absent: bool,
}

impl<G: Game> PlayerInput<G> {
    /// An input without commands.
    pub const fn new(input: G::Input) -> Self {
        Self { input, commands: Vec::new(), is_absent: false }
    }

    /// What an empty seat gives: the default input, from nobody.
    pub fn absent() -> Self {
        Self { is_absent: true, ..Self::default() }
    }

    /// Whether the player is in the match at this tick. One who is idle or late still is.
    pub const fn is_present(&self) -> bool {
        !self.is_absent
    }

    pub(super) fn without_commands(&self) -> Self {
        Self { commands: Vec::new(), ..*self }
    }

    pub(super) fn recorded(&self) -> RecordedInput<'_, G> {
        RecordedInput { input: self.input, commands: &self.commands, is_absent: self.is_absent }
    }

    /// Adds a command.
    #[must_use]
    pub fn with_command(mut self, command: G::Command) -> Self {
        self.commands.push(command);
        self
    }
}

impl<G: Game> Default for PlayerInput<G> {
    fn default() -> Self {
        Self::new(G::Input::default())
    }
}

impl<G: Game> Clone for PlayerInput<G> {
    fn clone(&self) -> Self {
        Self { commands: self.commands.clone(), ..*self }
    }
}

impl<G: Game> PartialEq for PlayerInput<G> {
    fn eq(&self, other: &Self) -> bool {
        (self.input, self.is_absent) == (other.input, other.is_absent)
            && self.commands == other.commands
    }
}

impl<G: Game<Input: fmt::Debug, Command: fmt::Debug>> fmt::Debug for PlayerInput<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PlayerInput");
        fields.field("input", &self.input).field("commands", &self.commands);
        if self.is_absent {
            fields.field("is_absent", &true);
        }
        fields.finish()
    }
}

/// What game code has during one tick. Nothing here tells whether the tick is predicted.
pub struct Turn<'a, G: Game> {
    /// The frame, before or after the step. It may be replaced by one with the same assets.
    pub frame: &'a mut Frame,
    /// Each seat's input for this tick, which also tells [who is present](PlayerInput::is_present).
    pub inputs: &'a [PlayerInput<G>],
    pub(super) tick: Tick,
    pub(super) cues: Vec<G::Cue>,
}

impl<G: Game> Turn<'_, G> {
    /// The tick that the inputs belong to: the frame's before the step, and one less after it.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Asks for something to be shown or played.
    pub fn emit(&mut self, cue: G::Cue) {
        self.cues.push(cue);
    }
}

impl<G: Game> fmt::Debug for Turn<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Turn").field("tick", &self.tick).finish_non_exhaustive()
    }
}
