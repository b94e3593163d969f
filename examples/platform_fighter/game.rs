//! The rules of a platform fighter. Each hit throws a fighter farther, and one who falls loses a point.

use lockframe::Error;
use lockframe::kit::{Character, CharacterMover, MoverSettings};
use lockframe::math::sin;
use lockframe::prelude::*;
use serde::{Deserialize, Serialize};

pub const FIGHTER: UserTag = UserTag(1);
pub const SHOT: UserTag = UserTag(2);
pub const CRATE: UserTag = UserTag(3);

const STARTS: [FxVec3; 2] = [fx3!(-5, 1, 0), fx3!(5, 1, 0)];
/// Shots do not meet each other, and the mover does not meet them.
const SHOTS: Layers = Layers(1 << 1);
const RELOAD_TICKS: u32 = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Brawl {
    mover: CharacterMover,
    pub fighters: [Fighter; 2],
    pub lift: BodyId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fighter {
    pub character: Character,
    pub hits_taken: u32,
    pub falls: u32,
    /// 1 or -1, along X.
    facing: i64,
    /// What is left of the last hit, in m/s along X.
    knockback: Fx,
    reloading: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pad {
    pub walk: i8,
    pub jump: bool,
    pub drop: bool,
    pub shoot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Hit(PlayerId),
    Fell(PlayerId),
}

impl Game for Brawl {
    const NAME: &str = "platform fighter";
    const VERSION: u32 = 1;
    type Input = Pad;
    type Command = ();
    type Cue = Cue;

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        let swing = sin(Fx::TAU * (turn.tick().0 % 480) as i64 / 480) * 6;
        let place = FxPose::new(FxVec3::new(swing, fx!(4.5), Fx::ZERO), FxQuat::IDENTITY);
        turn.frame
            .body_mut(self.lift)
            .and_then(|mut lift| lift.set_target(place))
            .expect("the lift stays");
    }

    fn after_step(&mut self, turn: &mut Turn<Self>) {
        self.resolve_shots(turn);
        for ((player, fighter), pad) in (0..).map(PlayerId).zip(&mut self.fighters).zip(turn.inputs)
        {
            fighter.act(&self.mover, turn.frame, pad.input).expect("a fighter stays in the world");
            if fighter.character.position.y < -12 {
                let start = STARTS[player.index()] + fx3!(0, 6, 0);
                fighter.character.teleport(turn.frame, start).expect("the start is in the world");
                (fighter.falls, fighter.hits_taken, fighter.knockback) =
                    (fighter.falls + 1, 0, Fx::ZERO);
                turn.emit(Cue::Fell(player));
            }
        }
    }
}

impl Brawl {
    /// A shot ends at whatever it meets, and anything ends far below the stage.
    fn resolve_shots(&mut self, turn: &mut Turn<Self>) {
        for event in turn.frame.events() {
            let PhysicsEvent::ContactBegan(contact) = event else { continue };
            let Some(side) = contact.tags.iter().position(|&tag| tag == SHOT) else { continue };
            // One that met two things in this step is gone at the second.
            if turn.frame.remove(contact.bodies[side]).is_err() {
                continue;
            }
            for (player, fighter) in (0..).map(PlayerId).zip(&mut self.fighters) {
                if fighter.character.body == Some(contact.bodies[1 - side]) {
                    let away = if contact.point.x < fighter.character.position.x { 1 } else { -1 };
                    fighter.hits_taken += 1;
                    fighter.knockback = fx!(3) * away * i64::from(fighter.hits_taken);
                    fighter.character.vertical_speed = fx!(4);
                    turn.emit(Cue::Hit(player));
                }
            }
        }
        let lost =
            turn.frame.bodies().filter(|body| body.mass().is_some() && body.position().y < -12);
        for id in lost.map(|body| body.id()).collect::<Vec<_>>() {
            turn.frame.remove(id).expect("it was just there");
        }
    }
}

impl Fighter {
    fn act(&mut self, mover: &CharacterMover, frame: &mut Frame, pad: Pad) -> Result<(), Error> {
        let (walk, character) = (i64::from(pad.walk.signum()), &mut self.character);
        self.facing = if walk == 0 { self.facing } else { walk };
        if pad.drop {
            character.drop_through(frame);
        } else if pad.jump && character.grounded {
            character.vertical_speed = fx!(12);
        }
        mover.advance(frame, character, FxVec3::X * (fx!(6) * walk + self.knockback))?;
        // Sliding round the edge of a tilted crate must not lead out of the plane.
        character.position.z = Fx::ZERO;
        self.knockback -= self.knockback.clamp(fx!(-0.25), fx!(0.25));

        self.reloading = self.reloading.saturating_sub(1);
        if let Some(body) = character.body.filter(|_| pad.shoot && self.reloading == 0) {
            let shot = Body::dynamic(ColliderId::from_name("shot"))
                .planar()
                .tag(SHOT)
                .layers(SHOTS)
                .mask(!SHOTS);
            let shot =
                shot.position(character.position).velocity(FxVec3::X * (fx!(30) * self.facing));
            let shot = frame.spawn(shot.gravity_factor(fx!(0.1)))?;
            frame.set_ignored(body, shot, Ignore::Always)?;
            self.reloading = RELOAD_TICKS;
        }
        Ok(())
    }
}

pub fn start() -> Result<GameState<Brawl>, Error> {
    let mut assets = AssetDb::builder();
    let stage = assets.collider("stage", Shape::cuboid(fx3!(18, 2, 3)))?;
    let ledge = assets.collider("ledge", Shape::cuboid(fx3!(4, 0.2, 3)))?;
    let cube = assets.collider("crate", Shape::cuboid(fx3!(0.6, 0.6, 0.6)))?;
    assets.collider("shot", Shape::sphere(fx!(0.12)))?;

    let mut frame = Frame::new(assets.build(), Settings::default().with_gravity(fx3!(0, -22, 0))?);
    frame.spawn(Body::fixed(stage).position(fx3!(0, -1, 0)))?;
    for start in STARTS {
        frame.spawn(Body::fixed(ledge).position(start + fx3!(0, 1.3, 0)).one_way(FxVec3::Y))?;
    }
    let lift = frame.spawn(Body::kinematic(ledge).position(fx3!(0, 4.5, 0)).one_way(FxVec3::Y))?;
    for place in [fx3!(0, 0.3, 0), fx3!(0.1, 0.9, 0)] {
        frame.spawn(Body::dynamic(cube).planar().position(place).mass(fx!(20)).tag(CRATE))?;
    }
    let mover = CharacterMover::new(MoverSettings::default().radius(fx!(0.4)).mask(!SHOTS))?;
    let mut fighter = |start: FxVec3, facing: i64| {
        let character = mover.spawn(&mut frame, start, FIGHTER)?;
        Ok::<_, Error>(Fighter {
            character,
            hits_taken: 0,
            falls: 0,
            facing,
            knockback: Fx::ZERO,
            reloading: 0,
        })
    };
    let fighters = [fighter(STARTS[0], 1)?, fighter(STARTS[1], -1)?];
    Ok(GameState::new(frame, Brawl { mover, fighters, lift }))
}
