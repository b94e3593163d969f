//! A character mover: a capsule that walks, where a body would tumble. Up is +Y.

mod settings;
mod stride;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use self::settings::{MoverError, MoverSettings};
use self::stride::Stride;
use crate::frame::{Body, BodyId, Frame, Ignore, Placement, UserTag};
use crate::fx;
use crate::geometry::{BakedShape, Shape};
use crate::math::{Fx, FxPose, FxVec3, cos, div, mul};
use crate::query::Hit;

/// A character falls no faster than this, and walks no faster, in m/s.
const MAX_SPEED: Fx = fx!(500);
/// A one-way platform holds nothing that is deeper in it than this, in metres.
const PASSING: Fx = fx!(0.02);

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// The body.
    pub body: BodyId,
    /// Where the capsule touches it, in world space.
    pub point: FxVec3,
    /// The normal of its surface there.
    pub normal: FxVec3,
    /// How the body lay then, so that the character can go wherever it has gone since.
    pose: FxPose,
    placement: Placement,
}

/// All that a character remembers. Keep it in the game's state, so that it rolls back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Character {
    /// The centre of the capsule.
    pub position: FxVec3,
    /// In m/s, upwards. Gravity lowers it, and the ground and ceilings stop it. Set it to jump.
    pub vertical_speed: Fx,
    /// Whether the last move ended on something that bears the character.
    pub grounded: bool,
    /// What that was.
    pub ground: Option<Ground>,
    /// A kinematic body that stands for the character, so that sensors see it and bodies bounce off
    /// it. The mover ignores it, and sets its target.
    pub body: Option<BodyId>,
}

impl Character {
    /// A character in the air, with the centre of its capsule at `position`.
    pub fn new(position: FxVec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Puts the character and its body somewhere at once, in the air and at rest.
    ///
    /// # Errors
    /// Its body is stale, or would be outside the world. Nothing changes.
    pub fn teleport(&mut self, frame: &mut Frame, position: FxVec3) -> Result<(), MoverError> {
        if let Some(id) = self.body {
            let mut body = frame.body_mut(id)?;
            body.set_position(position)?;
            body.set_velocity(FxVec3::ZERO);
        }
        *self = Self { body: self.body, ..Self::new(position) };
        Ok(())
    }

    /// Lets go of a one-way platform underfoot, and tells whether there was one.
    pub fn drop_through(&mut self, frame: &Frame) -> bool {
        let platform = self.ground.and_then(|ground| frame.body(ground.body).ok());
        let is_one_way = platform.is_some_and(|platform| platform.one_way().is_some());
        if is_one_way {
            self.position -= FxVec3::Y * (PASSING * 3);
            (self.grounded, self.ground) = (false, None);
        }
        is_one_way
    }
}

/// Moves characters of one build. It holds no state, so one serves any number of them.
///
/// ```
/// use lockframe::kit::{Character, CharacterMover, MoverSettings};
/// use lockframe::prelude::*;
///
/// let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
/// frame.spawn(Body::fixed(Surface::Plane { normal: FxVec3::Y }))?;
/// let mover = CharacterMover::new(MoverSettings::default())?;
/// let mut hero = Character::new(fx3!(0, 1, 0));
///
/// for _ in 0..60 {
///     frame = step(&frame);
///     mover.advance(&mut frame, &mut hero, fx3!(3, 0, 0))?;
/// }
/// assert!(hero.grounded && hero.position.x > fx!(2.9));
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "MoverSettings", try_from = "MoverSettings")]
pub struct CharacterMover {
    settings: MoverSettings,
    capsule: BakedShape,
    /// The least upward part of a normal that bears a character.
    walkable: Fx,
}

impl CharacterMover {
    /// A mover with these settings.
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn new(settings: MoverSettings) -> Result<Self, MoverError> {
        settings.check()?;
        let (radius, length) = (settings.radius, settings.height - settings.radius * 2);
        let capsule = BakedShape::new(if length > 0 {
            Shape::capsule(radius, length)
        } else {
            Shape::sphere(radius)
        })?;
        // A slope that is built at the limit must pass, whatever its rounding.
        Ok(Self { settings, capsule, walkable: cos(settings.max_slope) - fx!(0.0005) })
    }

    /// The settings.
    pub fn settings(&self) -> &MoverSettings {
        &self.settings
    }

    /// The capsule, for a [body](Character::body) that stands for a character.
    pub fn capsule(&self) -> &BakedShape {
        &self.capsule
    }

    /// Makes a character at a position, with a [body](Character::body) of this capsule in the mover's world.
    ///
    /// # Errors
    /// The frame refuses the body.
    pub fn spawn(
        &self,
        frame: &mut Frame,
        position: FxVec3,
        tag: impl Into<UserTag>,
    ) -> Result<Character, MoverError> {
        let body = Body::kinematic(self.capsule.clone())
            .world(self.settings.world)
            .position(position)
            .tag(tag);
        Ok(Character { body: Some(frame.spawn(body)?), ..Character::new(position) })
    }

    /// Moves a character through one tick, at the X and Z of `velocity`, and returns what it ran
    /// into. Call it after the step, so that the character is where its platform is.
    ///
    /// # Errors
    /// The character is outside the world, or its body is stale or not kinematic. Nothing changes.
    pub fn advance(
        &self,
        frame: &mut Frame,
        character: &mut Character,
        velocity: FxVec3,
    ) -> Result<Vec<Hit>, MoverError> {
        let (settings, walk) =
            (frame.settings(), FxVec3 { y: Fx::ZERO, ..velocity }.clamp_length(MAX_SPEED));
        let rate = Fx::from(settings.tick_rate());
        let mut stride = Stride::new(self, frame, *character);
        stride.ride()?;
        for _ in 0..settings.time_scale().passes() {
            stride.pass(
                walk / rate,
                div(mul(settings.gravity().y, self.settings.gravity_factor), rate),
                rate,
            )?;
        }
        let (moved, hits) = stride.finish();
        if let Some(id) = moved.body {
            let mut body = frame.body_mut(id)?;
            body.set_target(FxPose::new(moved.position, body.rotation()))?;
            // The body arrives a step late and does not yield, so it would crush what bears it upwards.
            let support = moved
                .ground
                .map(|ground| ground.body)
                .filter(|&ground| frame.body(ground).is_ok_and(|body| body.mass().is_some()));
            if let Some(support) = support
                && frame.ignored(id, support)?.is_none()
            {
                frame.set_ignored(id, support, Ignore::UntilSeparated)?;
            }
        }
        *character = moved;
        self.push(frame, &hits, walk);
        Ok(hits)
    }

    /// Brings what is in the way up to the character's speed, as far as its strength goes.
    fn push(&self, frame: &mut Frame, hits: &[Hit], walk: FxVec3) {
        let settings = frame.settings();
        let mut strength = div(self.settings.push_force, settings.tick_rate().into())
            * i64::from(settings.time_scale().passes());
        for hit in hits.iter().filter(|hit| hit.normal.y.abs() < self.walkable) {
            let direction = FxVec3 { y: Fx::ZERO, ..-hit.normal }.normalize_or_zero();
            let Ok(mut body) = frame.body_mut(hit.body) else { continue };
            let Some(mass) = body.effective_mass(hit.point, direction) else { continue };
            let impulse = mul(mass, direction.dot(walk - body.velocity_at(hit.point)))
                .clamp(Fx::ZERO, strength);
            body.apply_impulse_at(direction * impulse, hit.point);
            strength -= impulse;
        }
    }
}

impl TryFrom<MoverSettings> for CharacterMover {
    type Error = MoverError;

    fn try_from(settings: MoverSettings) -> Result<Self, MoverError> {
        Self::new(settings)
    }
}

impl From<CharacterMover> for MoverSettings {
    fn from(mover: CharacterMover) -> Self {
        mover.settings
    }
}
