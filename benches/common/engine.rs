//! What is measured, in the same way for every engine.

use std::hint::black_box;
use std::time::Instant;

use lockframe::prelude::*;

use super::scenes::Scene;

/// A rollback frame is one restore, this many times a step and a save, and one checksum.
pub const DEPTH: usize = 8;

pub trait Engine {
    type Save: Default;

    fn build(scene: &Scene) -> Self;
    /// Applies this tick's kicks, and steps.
    fn step(&mut self, scene: &Scene);
    fn save(&self, save: &mut Self::Save);
    fn restore(&mut self, save: &Self::Save);
    fn checksum(save: &Self::Save) -> u64;
    fn snapshot_bytes(&self) -> usize;
    /// Casts rays, each from an origin along a direction of unit length, and counts those that hit.
    /// It finds the nearest hit of each, with its normal.
    fn cast_rays(&self, rays: &[[FxVec3; 2]], length: Fx) -> usize;
}

/// An engine with a settled scene, and its last few saves, oldest first.
pub struct Run<E: Engine> {
    pub scene: Scene,
    pub engine: E,
    saves: [E::Save; DEPTH],
}

impl<E: Engine> Run<E> {
    pub fn settled(name: &str) -> Self {
        Self::of(Scene::named(name))
    }

    pub fn of(scene: Scene) -> Self {
        let mut engine = E::build(&scene);
        (0..scene.settling_ticks).for_each(|_| engine.step(&scene));
        Self { scene, engine, saves: Default::default() }
    }

    /// Makes the present state the one that the next rollback frame starts from.
    pub fn mark(&mut self) {
        self.engine.save(&mut self.saves[0]);
    }

    /// Each one starts a tick later than the last, as in a game.
    pub fn rollback_frame(&mut self) {
        self.engine.restore(&self.saves[0]);
        for save in &mut self.saves {
            self.engine.step(&self.scene);
            self.engine.save(save);
        }
        black_box(E::checksum(&self.saves[DEPTH - 1]));
    }

    /// The mean microseconds of a step.
    pub fn time_step(&mut self) -> f64 {
        mean_microseconds(self.scene.measured_ticks, || self.engine.step(&self.scene))
    }

    /// The mean microseconds of a ray, and the share that hit. Rays of 50 m start 3 m over the
    /// middle of the scene: half point straight down, and half in any direction below the horizon.
    pub fn time_rays(&self) -> [f64; 2] {
        let ground =
            self.scene.bodies.iter().filter(|body| !body.is_dynamic).map(|body| body.position);
        let (middle, mut rng) =
            (FxAabb::from_points(ground).unwrap_or_default().center(), FxRng::new(9));
        let ray = |index: u32| {
            let (origin, any) = (
                FxVec3::new(rng.range(fx!(-40)..fx!(40)), fx!(3), rng.range(fx!(-40)..fx!(40))),
                rng.direction(),
            );
            [
                middle + origin,
                if index.is_multiple_of(2) {
                    -FxVec3::Y
                } else {
                    FxVec3 { y: -any.y.abs(), ..any }
                },
            ]
        };
        let (rays, mut hits): (Vec<_>, _) = ((0..10_000).map(ray).collect(), 0);
        let time = mean_microseconds(10, || hits = self.engine.cast_rays(&rays, fx!(50)));
        [time / rays.len() as f64, hits as f64 / rays.len() as f64]
    }

    /// The mean microseconds of a rollback frame.
    pub fn time_rollback(&mut self) -> f64 {
        self.mark();
        self.rollback_frame();
        mean_microseconds(self.scene.measured_ticks / 10, || self.rollback_frame())
    }
}

fn mean_microseconds(count: u64, mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..count).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1e6 / count as f64
}
