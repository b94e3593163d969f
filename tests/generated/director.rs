//! Plays out a scene from a seed: every kind of body and shape, with spawns, removals, edits and
//! sleep. A new feature joins the laws' tests and the golden checksums by joining this file.

use std::sync::{Arc, LazyLock};

use lockframe::math::{mul, sin, sin_cos};
use lockframe::prelude::*;
use serde::{Deserialize, Serialize};

const MOVING: [&str; 8] = ["cube", "plank", "ball", "pea", "capsule", "rock", "drum", "die"];
const MATERIALS: [&str; 3] = ["rubber", "ice", "grit"];

pub static ASSETS: LazyLock<Arc<AssetDb>> = LazyLock::new(|| {
    let mut rng = FxRng::new(0);
    let rock = (0..14).map(|_| rng.direction() * fx!(0.6) + fx3!(0.2, 0.1, 0));
    let drum = (0..24)
        .map(|i| (sin_cos(Fx::TAU * (i / 2) / 12), i % 2))
        .map(|((x, z), y)| FxVec3::new(x, Fx::ONE * y, z) * fx!(0.4));
    let hill = |i: i32| {
        FxVec3::new((i % 9 * 2 - 8).into(), mul(sin(i.into()), fx!(0.3)), (i / 9 * 2 - 8).into())
    };
    let cells = (0..64)
        .map(|i| i / 8 * 9 + i % 8)
        .flat_map(|c| [[c, c + 9, c + 1], [c + 1, c + 9, c + 10]]);
    let shapes = [
        ("cube", Shape::cuboid(fx3!(1, 1, 1))),
        ("plank", Shape::cuboid(fx3!(2, 0.2, 0.6))),
        ("ball", Shape::sphere(fx!(0.5))),
        ("pea", Shape::sphere(fx!(0.05))),
        ("capsule", Shape::capsule(fx!(0.3), fx!(1))),
        ("rock", Shape::hull(rock)),
        ("drum", Shape::hull(drum)),
        ("die", Shape::cuboid(fx3!(0.1, 0.1, 0.1))),
        ("slab", Shape::cuboid(fx3!(8, 1, 16))),
        ("hills", Shape::mesh((0..81).map(hill).collect::<Vec<_>>(), cells.collect::<Vec<_>>())),
    ];
    let materials = [
        PhysicsMaterial::new().restitution(fx!(0.8)).restitution_combine(Combine::Max),
        PhysicsMaterial::new().friction(fx!(0.02)).friction_combine(Combine::Min),
        PhysicsMaterial::new().static_friction(fx!(1.2)).dynamic_friction(fx!(0.7)),
    ];
    let mut assets = AssetDb::builder();
    for (name, shape) in shapes {
        assets.collider(name, shape).unwrap();
    }
    for (name, material) in MATERIALS.into_iter().zip(materials) {
        assets.material(name, material).unwrap();
    }
    assets.build()
});

pub fn empty_frame(seed: u64) -> Frame {
    let rate = [60, 60, 30, 144][seed as usize % 4];
    Frame::new(
        ASSETS.clone(),
        Settings::default().with_tick_rate(rate).unwrap().with_sleep(seed % 5 != 4),
    )
}

/// What it does depends on its seed alone, and on nothing in the frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Director {
    rng: FxRng,
    pub origin: FxVec3,
    pub bodies: Vec<BodyId>,
}

impl Director {
    /// Builds a scene around `origin`.
    pub fn new(seed: u64, origin: FxVec3, frame: &mut Frame) -> Self {
        let mut director = Self { rng: FxRng::new(seed), origin, bodies: Vec::new() };
        let grounds =
            if seed & 8 == 0 { &[("hills", 0)][..] } else { &[("slab", -4), ("slab", 4)] };
        for &(name, x) in grounds {
            frame
                .spawn(
                    Body::fixed(ColliderId::from_name(name))
                        .position(origin + FxVec3::from_ints(x, -1, 0)),
                )
                .unwrap();
        }
        (0..14).for_each(|_| director.spawn(frame));
        director
    }

    pub fn game(seed: u64) -> GameState<Self> {
        let mut frame = empty_frame(seed);
        let director = Self::new(seed, FxVec3::ZERO, &mut frame);
        GameState::new(frame, director)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len() as u64) as usize]
    }

    fn vector(&mut self, most: Fx) -> FxVec3 {
        self.rng.direction() * self.rng.range(Fx::ZERO..most)
    }

    fn place(&mut self) -> FxVec3 {
        let FxVec3 { x, y, z } = self.vector(fx!(4));
        self.origin + FxVec3::new(x, y.abs() / 2, z)
    }

    fn spawn(&mut self, frame: &mut Frame) {
        let kind = [BodyKind::Static, BodyKind::Kinematic]
            .get(self.rng.below(10) as usize)
            .copied()
            .unwrap_or(BodyKind::Dynamic);
        let material =
            self.rng.chance(fx!(0.4)).then(|| MaterialId::from_name(self.pick(&MATERIALS)));
        let body = Body::new(kind, ColliderId::from_name(self.pick(&MOVING)))
            .material(material)
            .tag(self.rng.below(100));
        let body = body
            .position(self.place())
            .rotation_degrees(self.rng.direction(), self.rng.range(fx!(0)..fx!(180)));
        let body = match kind {
            BodyKind::Static => body,
            BodyKind::Kinematic => {
                body.velocity(self.vector(fx!(0.5))).angular_velocity(self.vector(fx!(1)))
            }
            BodyKind::Dynamic => {
                body.velocity(self.vector(fx!(2))).angular_damping(self.pick(&[fx!(0), fx!(4)]))
            }
        };
        self.bodies.push(frame.spawn(body).unwrap());
    }

    /// Makes this tick's edits. Busy and quiet spells alternate, so that bodies get to sleep.
    pub fn edit(&mut self, frame: &mut Frame) {
        while frame.tick().0 / 100 % 2 == 1 && self.rng.chance(fx!(0.25)) {
            let index = self.rng.below(self.bodies.len() as u64) as usize;
            match self.rng.below(8) {
                0 => self.spawn(frame),
                1 if self.bodies.len() > 4 => frame.remove(self.bodies.remove(index)).unwrap(),
                _ => self.change(frame, self.bodies[index]),
            }
        }
    }

    fn change(&mut self, frame: &mut Frame, id: BodyId) {
        let mut body = frame.body_mut(id).unwrap();
        let push = self.vector(fx!(5)) * body.mass().unwrap_or_default();
        match self.rng.below(9) {
            0 => body.apply_impulse_at(push, body.center_of_mass() + self.vector(fx!(0.05))),
            1 => body.apply_force(push * fx!(20)),
            2 => body.apply_torque(push),
            3 => body.set_velocity(self.vector(fx!(12))),
            4 => {
                body.set_velocity(FxVec3::ZERO);
                body.set_angular_velocity(FxVec3::ZERO);
            }
            5 => body.set_position(self.place()).unwrap(),
            6 => body.set_material(MaterialId::from_name(self.pick(&MATERIALS))).unwrap(),
            7 => body.set_collider(ColliderId::from_name(self.pick(&MOVING))).unwrap(),
            _ => assert_eq!(
                body.set_mass(self.rng.range(fx!(1)..fx!(2000))).is_ok(),
                body.kind() == BodyKind::Dynamic
            ),
        }
    }
}

impl Game for Director {
    const NAME: &str = "generated scene";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        self.edit(turn.frame);
    }
}
