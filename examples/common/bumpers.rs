//! A small game: each player rolls a ball into the others and into a heap of crates.

use lockframe::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bumpers {
    pub balls: Vec<BodyId>,
    pub scores: Vec<u32>,
    pub rng: FxRng,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stick {
    pub x: i8,
    pub z: i8,
}

/// Drops a crate at each of these places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DropCrates(pub Vec<FxVec3>);

#[derive(Clone, Debug, PartialEq)]
pub struct Thud(pub [BodyId; 2]);

impl Game for Bumpers {
    const NAME: &str = "bumpers";
    const VERSION: u32 = 1;
    type Input = Stick;
    type Command = DropCrates;
    type Cue = Thud;

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        for (&ball, player) in self.balls.iter().zip(turn.inputs) {
            if let Ok(mut ball) = turn.frame.body_mut(ball) {
                ball.apply_force(
                    FxVec3::from_ints(player.input.x.into(), 0, player.input.z.into()) * fx!(40),
                );
            }
            for &place in player.commands.iter().flat_map(|command| &command.0) {
                let dropped = Body::dynamic(ColliderId::from_name("crate")).position(place);
                // A place outside the world is refused on every peer alike.
                turn.frame.spawn(dropped.rotation_degrees(self.rng.direction(), fx!(20))).ok();
            }
        }
    }

    fn after_step(&mut self, turn: &mut Turn<Self>) {
        for event in turn.frame.events() {
            let PhysicsEvent::ContactBegan(contact) = event else { continue };
            if contact.approach_speed > fx!(1) {
                turn.emit(Thud(contact.bodies));
                for (ball, score) in self.balls.iter().zip(&mut self.scores) {
                    *score += u32::from(contact.bodies.contains(ball));
                }
            }
        }
    }
}

pub fn start(players: u8) -> Result<GameState<Bumpers>, lockframe::Error> {
    let mut assets = AssetDb::builder();
    let rubber = assets.material("rubber", PhysicsMaterial::new().restitution(fx!(0.7)))?;
    let slab = assets.collider("slab", Shape::cuboid(fx3!(12, 12, 12)))?;
    let ball = assets.collider("ball", Shape::sphere(fx!(0.5)))?;
    let cube = assets.collider("crate", Shape::cuboid(fx3!(0.6, 0.6, 0.6)))?;

    let mut frame = Frame::new(assets.build(), Settings::default());
    for center in [fx3!(0, -6, 0), fx3!(12, 0, 0), fx3!(-12, 0, 0), fx3!(0, 0, 12), fx3!(0, 0, -12)]
    {
        frame.spawn(Body::fixed(slab).position(center))?;
    }
    for level in 0..6 {
        frame.spawn(Body::dynamic(cube).position(FxVec3::Y * (fx!(0.3) + fx!(0.6) * level)))?;
    }
    let place = |player: i32| FxVec3::from_ints(player % 4 * 2 - 3, 1, player / 4 * 6 - 3);
    let balls = (0..players).map(|player| {
        frame.spawn(Body::dynamic(ball).material(rubber).position(place(player.into())))
    });
    let balls = balls.collect::<Result<_, _>>()?;
    Ok(GameState::new(
        frame,
        Bumpers { balls, scores: vec![0; players.into()], rng: FxRng::new(1) },
    ))
}

/// A player who changes direction a few times a second.
pub fn wander(player: PlayerId, tick: Tick) -> Stick {
    let mut rng = FxRng::new(tick.0 / (11 + u64::from(player.0)) * 256 + u64::from(player.0));
    Stick { x: rng.next_u64() as i8, z: rng.next_u64() as i8 }
}
