//! A game for three: a ball, a walker and a car. `yard.ts` and `Yard.cs` are the same game.

use lockframe_ffi::lockframe::fx;
use lockframe_ffi::*;

pub const GAME: &str = "yard 1";
pub const PLAYERS: u8 = 3;

pub fn vector(x: i32, y: i32, z: i32) -> FxVec3 {
    FxVec3 { x: x.into(), y: y.into(), z: z.into() }
}

#[derive(Clone, Copy)]
pub struct Yard {
    pub ball: BodyId,
    pub walker: BodyId,
    pub car: BodyId,
    pub sphere: ColliderId,
}

impl Yard {
    pub fn build() -> Result<(Self, Frame)> {
        let mut assets = Assets::new();
        let ground = assets.add_collider("ground", &Shape::cuboid(vector(200, 2, 200))?)?;
        let cube = assets.add_collider("cube", &Shape::cuboid(vector(1, 1, 1))?)?;
        let shell = assets.add_collider("shell", &Shape::cuboid(vector(2, 1, 4))?)?;
        let sphere = assets.add_collider("sphere", &Shape::sphere(fx!(0.5))?)?;
        let rubber = MaterialDef { restitution: fx!(0.7), ..Default::default() };
        let material = assets.add_material("rubber", rubber)?;

        let mut frame = Frame::new(&assets, Settings::default())?;
        let body = |collider, position, mass: i32| BodyDef {
            collider,
            position,
            mass: mass.into(),
            ..Default::default()
        };
        let floor =
            frame.spawn(BodyDef { kind: BodyKind::Static, ..body(ground, vector(0, -1, 0), 0) })?;
        for x in -3..=3 {
            frame.spawn(body(cube, vector(2 * x, 1, -3), 10))?;
        }
        let door = frame.spawn(body(cube, vector(-3, 2, 3), 10))?;
        let hinge = frame.join(floor, door, JointDef::new(JointKind::Hinge, vector(-3, 3, 3)))?;
        frame.set_joint_motor(hinge, JointAxis::Main, fx!(2), fx!(500))?;
        let ball = frame.spawn(BodyDef { material, ..body(sphere, vector(0, 1, 0), 20) })?;
        let walker = frame.spawn_character(CharacterDef::new(vector(-2, 1, 0)))?;
        let car = frame.spawn(body(shell, vector(4, 1, 3), 1000))?;
        let mount = FxVec3 { x: fx!(0.9), y: fx!(-0.3), z: fx!(1.3) };
        frame.add_car(car, WheelDef { mount, ..Default::default() })?;
        frame.set_data(&[0, 0])?;
        Ok((Self { ball, walker, car, sphere }, frame))
    }

    fn apply_inputs(&self, frame: &mut Frame, turn: &Turn) -> Result<()> {
        let [across, ahead] = stick(turn, 0)?;
        let heading = FxQuat::from_axis_angle(vector(0, 1, 0), across);
        frame.apply_force(self.ball, heading.rotate(vector(0, 0, -200)).scale(ahead))?;
        let [steering, throttle] = stick(turn, 2)?;
        frame.drive(self.car, Controls { steering, throttle, ..Default::default() })?;
        for player in (0..PLAYERS).map(PlayerId) {
            for index in 0..turn.command_count(player)? {
                let speed = Fx::from(turn.command(player, index)?[0]);
                let velocity =
                    FxVec3 { x: frame.random_range(fx!(-3), fx!(3)), y: sqrt(speed), z: Fx::ZERO };
                let position = frame.body(self.ball)?.position.add(vector(0, 2, 0));
                frame.spawn(BodyDef {
                    collider: self.sphere,
                    position,
                    velocity,
                    ..Default::default()
                })?;
            }
        }
        Ok(())
    }

    /// The state is two bytes that wrap: the contacts that began, and the ticks in which a ray had a hit.
    fn follow_step(&self, frame: &mut Frame, turn: &mut Turn) -> Result<()> {
        let [x, z] = stick(turn, 1)?;
        frame
            .move_character(self.walker, FxVec3 { x: mul(x, fx!(2.7)), y: Fx::ZERO, z: sin(z) })?;
        let mut data = frame.data();
        for event in frame.events().iter().filter(|event| event.kind == EventKind::ContactBegan) {
            data[0] = data[0].wrapping_add(1);
            turn.emit(Cue { position: event.point, ..Default::default() });
        }
        let hit =
            frame.cast_ray(vector(0, 3, 0), vector(0, -1, 0), fx!(2.5), QueryFilter::default())?;
        data[1] = data[1].wrapping_add(hit.is_some().into());
        frame.set_data(&data)
    }
}

/// Each axis from about −1 to 1.
fn stick(turn: &Turn, player: u8) -> Result<[Fx; 2]> {
    let input = turn.input(PlayerId(player))?;
    Ok([0, 1].map(|axis| div(Fx::from(input[axis] as i8), fx!(127))))
}

impl Rules for Yard {
    fn before_step(&mut self, frame: &mut Frame, turn: &mut Turn) {
        self.apply_inputs(frame, turn).unwrap();
    }

    fn after_step(&mut self, frame: &mut Frame, turn: &mut Turn) {
        self.follow_step(frame, turn).unwrap();
    }
}
