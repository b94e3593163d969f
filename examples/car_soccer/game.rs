//! The rules of car soccer. Player 0 plays towards +X, and player 1 towards −X.

use std::sync::Arc;

use lockframe::Error;
use lockframe::prelude::*;
use serde::{Deserialize, Serialize};

/// The ticks for which the cars wait at a kick-off, and for which play goes on after a goal.
const COUNTDOWN: u32 = 60;
const CELEBRATION: u32 = 90;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Soccer {
    pub cars: [Car; 2],
    pub ball: BodyId,
    /// Where each player scores.
    pub goals: [BodyId; 2],
    pub score: [u32; 2],
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    KickOff { ticks_left: u32 },
    Play,
    Goal { ticks_left: u32 },
}

/// Its nose points along its own X.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Car {
    pub chassis: BodyId,
    /// The front pair first.
    wheels: Vec<JointId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pad {
    /// From -1 to 1, forwards and to the left.
    pub throttle: i8,
    pub steer: i8,
    /// Hops, and rights a car that lies on its roof.
    pub hop: bool,
}

/// None holds a place, which a rollback could shift, so none plays twice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Whistle,
    Kick(PlayerId),
    Goal(PlayerId),
}

impl Game for Soccer {
    const NAME: &str = "car soccer";
    const VERSION: u32 = 1;
    type Input = Pad;
    type Command = ();
    type Cue = Cue;

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        let is_waiting = matches!(self.phase, Phase::KickOff { .. });
        for (car, player) in self.cars.iter().zip(turn.inputs) {
            let pad = if is_waiting { Pad::default() } else { player.input };
            car.drive(turn.frame, pad).expect("no car is ever removed");
        }
    }

    fn after_step(&mut self, turn: &mut Turn<Self>) {
        for event in turn.frame.events() {
            for (player, (car, goal)) in (0..).map(PlayerId).zip(self.cars.iter().zip(self.goals)) {
                match event {
                    PhysicsEvent::ContactBegan(contact)
                        if contact.is_between(self.ball, car.chassis) =>
                    {
                        turn.emit(Cue::Kick(player));
                    }
                    PhysicsEvent::SensorEntered(entry)
                        if (entry.sensor, entry.body, self.phase)
                            == (goal, self.ball, Phase::Play) =>
                    {
                        self.score[player.index()] += 1;
                        self.phase = Phase::Goal { ticks_left: CELEBRATION };
                        turn.emit(Cue::Goal(player));
                    }
                    _ => {}
                }
            }
        }
        match &mut self.phase {
            Phase::KickOff { ticks_left: 0 } => {
                self.phase = Phase::Play;
                turn.emit(Cue::Whistle);
            }
            Phase::Goal { ticks_left: 0 } => {
                let next =
                    kick_off(turn.frame.assets().clone(), self.score).expect("it was built before");
                (*turn.frame, *self) = (next.frame, next.game);
            }
            Phase::KickOff { ticks_left } | Phase::Goal { ticks_left } => *ticks_left -= 1,
            Phase::Play => {}
        }
    }
}

impl Car {
    fn build(frame: &mut Frame, pose: FxPose, player: u64) -> Result<Self, Error> {
        let body = Body::dynamic(ColliderId::from_name("chassis")).pose(pose).mass(fx!(400));
        let chassis = frame.spawn(body.local_center_of_mass(fx3!(0, -0.3, 0)).tag(1 + player))?;
        let mut wheels = Vec::new();
        for hub in [
            fx3!(0.8, -0.3, 0.8),
            fx3!(0.8, -0.3, -0.8),
            fx3!(-0.8, -0.3, 0.8),
            fx3!(-0.8, -0.3, -0.8),
        ] {
            let wheel = Body::dynamic(ColliderId::from_name("wheel"))
                .material(MaterialId::from_name("tyre"));
            let wheel = frame.spawn(wheel.position(pose.transform_point(hub)).mass(fx!(40)))?;
            let springs = Freedom::FREE
                .limits(fx!(-0.15), fx!(0.15))
                .spring(Spring::new(fx!(20000), fx!(1500)));
            let joint = Joint::wheel(hub, -FxVec3::Z, FxVec3::Y).local().suspension(springs);
            wheels.push(frame.join(chassis, wheel, joint)?);
        }
        Ok(Self { chassis, wheels })
    }

    fn drive(&self, frame: &mut Frame, pad: Pad) -> Result<(), Error> {
        // An input comes from another machine, and may be anything.
        let [throttle, steer] = [pad.throttle, pad.steer].map(|axis| i64::from(axis.signum()));
        let engine = Motor::new(fx!(35) * throttle, if throttle == 0 { fx!(80) } else { fx!(400) });
        let rack = Freedom::FREE.motor(Motor::servo(fx!(0.45) * steer, fx!(3), fx!(5000)));
        for (index, &wheel) in self.wheels.iter().enumerate() {
            let mut wheel = frame.joint_mut(wheel)?;
            wheel.set_motor(JointAxis::RotationX, engine)?;
            wheel.set_freedom(
                JointAxis::RotationY,
                if index < 2 { rack } else { Freedom::LOCKED },
            )?;
        }
        let chassis = frame.body(self.chassis)?;
        let below = frame.query(0).kinds(&[BodyKind::Static]).ray(
            chassis.position(),
            -FxVec3::Y,
            fx!(0.8),
        )?;
        if pad.hop && chassis.velocity().y < 1 && below.any() {
            let lean = FxQuat::from_rotation_arc(chassis.rotation() * FxVec3::Y, FxVec3::Y)
                .to_axis_angle();
            let mut chassis = frame.body_mut(self.chassis)?;
            chassis.apply_impulse(fx3!(0, 3000, 0));
            chassis.apply_angular_impulse(lean.0 * lean.1 * fx!(250));
        }
        Ok(())
    }
}

pub fn start() -> Result<GameState<Soccer>, Error> {
    // A pitch of 40 by 24 m. The two walls at its ends stand 3 m behind the goal lines.
    let slab = |key: i32, size: FxVec3, center: FxVec3| {
        Child::new(key as u64, Shape::cuboid(size)).position(center)
    };
    let walls = [-1, 1].into_iter().flat_map(|side: i32| {
        let at = |x: i32, z: i32| FxVec3::from_ints(x * side, 1, z * side);
        [
            (fx3!(48, 2, 2), at(0, 13)),
            (fx3!(2, 2, 8), at(24, 0)),
            (fx3!(4, 2, 8), at(22, 8)),
            (fx3!(4, 2, 8), at(22, -8)),
        ]
    });
    let mut assets = AssetDb::builder();
    assets.collider(
        "walls",
        Shape::compound((0..).zip(walls).map(|(key, (size, center))| slab(key, size, center))),
    )?;
    assets.collider("grass", Shape::cuboid(fx3!(50, 1, 28)))?;
    assets.collider("goal", Shape::cuboid(fx3!(1, 20, 8)))?;
    assets.collider("ball", Shape::sphere(fx!(1)))?;
    assets.collider("chassis", Shape::cuboid(fx3!(2.6, 0.6, 1.2)))?;
    assets.collider("wheel", Shape::sphere(fx!(0.4)))?;
    assets.material(
        "tyre",
        PhysicsMaterial::new().friction(fx!(1.2)).friction_combine(Combine::Max),
    )?;
    assets.material(
        "bouncy",
        PhysicsMaterial::new().restitution(fx!(0.6)).restitution_combine(Combine::Max),
    )?;
    kick_off(assets.build(), [0; 2])
}

fn kick_off(assets: Arc<AssetDb>, score: [u32; 2]) -> Result<GameState<Soccer>, Error> {
    let (mut frame, named) = (Frame::new(assets, Settings::default()), ColliderId::from_name);
    frame.spawn(Body::fixed(named("grass")).position(fx3!(0, -0.5, 0)))?;
    frame.spawn(Body::fixed(named("walls")))?;
    // Unseen planes keep in what flies over the walls.
    for edge in [fx3!(23, 0, 0), fx3!(-23, 0, 0), fx3!(0, 0, 12), fx3!(0, 0, -12)] {
        frame.spawn(Body::fixed(Surface::Plane { normal: -edge }).position(edge))?;
    }
    let ball = Body::dynamic(named("ball")).material(MaterialId::from_name("bouncy")).mass(fx!(40));
    let ball = frame.spawn(ball.position(FxVec3::Y).linear_damping(fx!(0.15)))?;
    let goal = |x: i32| Body::fixed(named("goal")).sensor().position(FxVec3::from_ints(x, 0, 0));
    let goals = [frame.spawn(goal(22))?, frame.spawn(goal(-22))?];
    let cars = [
        Car::build(&mut frame, FxPose::new(fx3!(-10, 0.7, 0), FxQuat::IDENTITY), 0)?,
        Car::build(
            &mut frame,
            FxPose::new(fx3!(10, 0.7, 0), FxQuat::from_axis_angle(FxVec3::Y, Fx::PI)),
            1,
        )?,
    ];
    Ok(GameState::new(
        frame,
        Soccer { cars, ball, goals, score, phase: Phase::KickOff { ticks_left: COUNTDOWN } },
    ))
}
