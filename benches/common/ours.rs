//! lockframe as a benchmarked engine.

use std::hint::black_box;

use lockframe::math::InstructionSet;
use lockframe::prelude::*;

use super::engine::{CAST_LENGTH, CAST_RADIUS, Engine, FullEngine};
use super::scenes::Scene;

pub struct Lockframe {
    pub frame: Frame,
    pub stepper: Stepper,
    pub bodies: Vec<BodyId>,
    ball: BakedShape,
}

/// The set that `LOCKFRAME_ISA` names, or the best.
pub fn instruction_set() -> InstructionSet {
    let Ok(name) = std::env::var("LOCKFRAME_ISA") else { return InstructionSet::best() };
    let named = InstructionSet::available().into_iter().find(|set| set.name() == name);
    named.expect("LOCKFRAME_ISA names an instruction set of this processor")
}

impl Lockframe {
    pub fn kick(&mut self, scene: &Scene) {
        for (index, kick) in scene.kicks(self.frame.tick().0) {
            let mut body = self.frame.body_mut(self.bodies[index]).unwrap();
            body.set_velocity(body.velocity() + kick);
        }
    }
}

impl Engine for Lockframe {
    fn build(scene: &Scene) -> Self {
        let mut assets = AssetDb::builder();
        let bake = |(index, shape): (usize, &Shape)| {
            assets.collider(&index.to_string(), shape.clone()).unwrap()
        };
        let colliders: Vec<_> = scene.shapes.iter().enumerate().map(bake).collect();
        let mut frame = Frame::new(assets.build(), Settings::default().with_sleep(scene.sleep));
        let bodies = scene.bodies.iter().map(|placed| {
            let kind = if placed.is_dynamic { BodyKind::Dynamic } else { BodyKind::Static };
            let body = Body::new(kind, colliders[placed.shape]).position(placed.position);
            frame
                .spawn(body.velocity(placed.velocity).angular_velocity(placed.angular_velocity))
                .unwrap()
        });
        let bodies: Vec<_> = bodies.collect();
        for link in &scene.links {
            frame.join(bodies[link.bodies[0]], bodies[link.bodies[1]], link.joint()).unwrap();
        }
        let ball = BakedShape::new(Shape::sphere(CAST_RADIUS)).unwrap();
        Self {
            bodies,
            frame,
            ball,
            stepper: Stepper::new().with_instruction_set(instruction_set()),
        }
    }

    fn step(&mut self, scene: &Scene) {
        self.kick(scene);
        self.stepper.advance(&mut self.frame);
    }

    fn cast_ray(&self, origin: FxVec3, direction: FxVec3) -> bool {
        black_box(self.frame.query(0).ray(origin, direction, CAST_LENGTH).unwrap().nearest())
            .is_some()
    }
}

impl FullEngine for Lockframe {
    type Save = Option<Frame>;

    fn save(&self, save: &mut Option<Frame>) {
        *save = Some(self.frame.clone());
    }

    fn restore(&mut self, save: &Option<Frame>) {
        self.frame = save.clone().unwrap();
    }

    fn checksum(save: &Option<Frame>) -> u64 {
        save.as_ref().unwrap().checksum().to_bits()
    }

    fn cast_ball(&self, origin: FxVec3, direction: FxVec3) -> bool {
        let start = FxPose::new(origin, FxQuat::IDENTITY);
        let cast = self.frame.query(0).cast(&self.ball, start, direction, CAST_LENGTH);
        black_box(cast.unwrap().nearest()).is_some()
    }

    fn snapshot_bytes(&self) -> usize {
        self.frame.to_bytes().len()
    }
}
