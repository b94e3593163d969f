//! Characters, which are known by their bodies.

use bytemuck::CheckedBitPattern;
use lockframe::kit::{CharacterMover, MoverSettings};
use lockframe::prelude as lf;

use super::nonzero;
use crate::game::MovedCharacter;
use crate::{BodyId, Error, Frame, Fx, FxVec3, Layers, Result, UserTag};

/// An upright capsule that walks.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct CharacterDef {
    /// Of the capsule's centre.
    pub position: FxVec3,
    /// The default is 0.3 m.
    pub radius: Fx,
    /// From its sole to its crown. The default is 1.8 m.
    pub height: Fx,
    /// The steepest slope that it climbs, in radians. The default is 45°.
    pub max_slope: Fx,
    /// The highest step that it walks up. The default is 0.35 m.
    pub step_height: Fx,
    /// The default is 1.
    pub gravity_factor: Fx,
    /// The most with which it pushes bodies. The default is 800 N.
    pub push_force: Fx,
    /// The default is 80 kg. With 0 it is weightless, and stops all that hits it.
    pub mass: Fx,
    /// The layers that it is in: by default the first.
    pub layers: Layers,
    /// The layers that it collides with: by default all.
    pub mask: Layers,
    /// Its body's tag.
    pub tag: UserTag,
}

impl Default for CharacterDef {
    /// A person at the origin, who turns with the ground and keeps its velocity in a jump.
    fn default() -> Self {
        Self::new(FxVec3::ZERO)
    }
}

impl CharacterDef {
    /// A person at a position.
    pub fn new(position: FxVec3) -> Self {
        let settings = MoverSettings::physical();
        Self {
            position,
            radius: settings.radius,
            height: settings.height,
            max_slope: settings.max_slope,
            step_height: settings.step_height,
            gravity_factor: settings.gravity_factor,
            push_force: settings.push_force,
            mass: settings.mass.unwrap_or_default(),
            layers: settings.layers.into(),
            mask: settings.mask.into(),
            tag: UserTag::default(),
        }
    }

    fn settings(self) -> MoverSettings {
        MoverSettings::physical()
            .radius(self.radius)
            .height(self.height)
            .max_slope(self.max_slope)
            .step_height(self.step_height)
            .gravity_factor(self.gravity_factor)
            .push_force(self.push_force)
            .mass(nonzero(self.mass))
            .layers(self.layers.into())
            .mask(self.mask.into())
    }
}

/// A character after its last move.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CharacterState {
    /// Of the capsule's centre.
    pub position: FxVec3,
    /// In m/s, upwards.
    pub vertical_speed: Fx,
    /// The radians by which its ground has turned it. Add them to the camera's yaw.
    pub turned: Fx,
    /// What it stands on, or 0.
    pub ground: BodyId,
    /// Whether something bears it, so that it may jump.
    pub is_grounded: bool,
    /// Whether it crouches.
    pub is_crouching: bool,
}

impl Frame {
    /// Adds a character, and gives its body. `Frame::remove` and `Frame::set_position` act on both, and an impulse
    /// becomes a knock. Its shape, kind, mass and layers cannot be changed.
    pub fn spawn_character(&mut self, def: CharacterDef) -> Result<BodyId> {
        let mover = CharacterMover::new(def.settings())?;
        let state = mover.spawn(&mut self.state.frame, def.position.lf(), def.tag)?;
        let body = state.body.expect("a spawned character has a body");
        self.state.game.characters.insert(body, MovedCharacter { mover, state });
        Ok(body.into())
    }

    /// Reads a character.
    pub fn character(&self, body: BodyId) -> Result<CharacterState> {
        let found = self.state.game.characters.get(&body.into());
        let state = found.ok_or_else(|| no_character(body))?.state;
        Ok(CharacterState {
            position: state.position.into(),
            vertical_speed: state.vertical_speed,
            turned: state.turned,
            ground: state.ground.map(|ground| ground.body.into()).unwrap_or_default(),
            is_grounded: state.grounded,
            is_crouching: state.is_crouching(),
        })
    }

    /// Has a character walk at a level velocity, and fall. Call it once a tick, after the step.
    pub fn move_character(&mut self, body: BodyId, velocity: FxVec3) -> Result<()> {
        let (frame, MovedCharacter { mover, state }) = self.character_mut(body)?;
        mover.advance(frame, state, velocity.lf())?;
        Ok(())
    }

    /// Sets a character's upward speed, in m/s. It need not be grounded.
    pub fn jump_character(&mut self, body: BodyId, speed: Fx) -> Result<()> {
        self.character_mut(body)?.1.state.vertical_speed = speed;
        Ok(())
    }

    /// Has a character crouch, or stand up where there is room.
    pub fn crouch_character(&mut self, body: BodyId, crouches: bool) -> Result<()> {
        let (frame, MovedCharacter { mover, state }) = self.character_mut(body)?;
        mover.crouch(frame, state, crouches)?;
        Ok(())
    }

    /// Adds a velocity to a character, until the ground or a wall has stopped it.
    pub fn knock_back_character(&mut self, body: BodyId, velocity: FxVec3) -> Result<()> {
        self.character_mut(body)?.1.state.knock_back(velocity.lf());
        Ok(())
    }

    fn character_mut(&mut self, body: BodyId) -> Result<(&mut lf::Frame, &mut MovedCharacter)> {
        let found = self.state.game.characters.get_mut(&body.into());
        Ok((&mut self.state.frame, found.ok_or_else(|| no_character(body))?))
    }
}

fn no_character(body: BodyId) -> Error {
    Error::not_found(format!("{} is no character", lf::BodyId::from(body)))
}
