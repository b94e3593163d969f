//! What is measured, in the same way for every engine.

use std::hint::black_box;
use std::time::Instant;

use lockframe::prelude::*;

use super::scenes::Scene;

/// A rollback frame is one restore, this many times a step and a save, and one checksum.
pub const DEPTH: usize = 8;

/// The length of a ray or a cast, and the radius of the ball that is cast, in metres.
pub const CAST_LENGTH: Fx = fx!(50);
pub const CAST_RADIUS: Fx = fx!(0.3);

pub trait Engine {
    fn build(scene: &Scene) -> Self;
    /// Applies this tick's kicks, and steps.
    fn step(&mut self, scene: &Scene);
    /// Finds the nearest hit of a ray, with its normal, and tells whether there is one. The direction has
    /// unit length.
    fn cast_ray(&self, origin: FxVec3, direction: FxVec3) -> bool;
}

/// An engine that is measured in full.
pub trait FullEngine: Engine {
    type Save: Default;

    fn save(&self, save: &mut Self::Save);
    fn restore(&mut self, save: &Self::Save);
    fn checksum(save: &Self::Save) -> u64;
    fn snapshot_bytes(&self) -> usize;
    /// As [`Engine::cast_ray`], for a ball.
    fn cast_ball(&self, origin: FxVec3, direction: FxVec3) -> bool;
}

/// An engine with a settled scene.
pub struct Run<E: Engine> {
    pub scene: Scene,
    pub engine: E,
}

/// The last few saves of a run, oldest first.
pub struct Saves<E: FullEngine>([E::Save; DEPTH]);

impl<E: Engine> Run<E> {
    pub fn settled(name: &str) -> Self {
        Self::of(Scene::named(name))
    }

    pub fn of(scene: Scene) -> Self {
        let mut engine = E::build(&scene);
        (0..scene.settling_ticks).for_each(|_| engine.step(&scene));
        Self { scene, engine }
    }

    /// The mean microseconds of a step.
    pub fn time_step(&mut self) -> f64 {
        mean_microseconds(self.scene.measured_ticks, || self.engine.step(&self.scene))
    }

    /// The mean microseconds of a ray or a cast, and the share that hit. They start 3 m over the
    /// middle of the scene: half point straight down, and half in any direction below the horizon.
    pub fn time_casts(&self, cast: impl Fn(&E, FxVec3, FxVec3) -> bool) -> [f64; 2] {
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
        let time = mean_microseconds(10, || {
            hits = rays.iter().filter(|&&[from, way]| cast(&self.engine, from, way)).count();
        });
        [time / rays.len() as f64, hits as f64 / rays.len() as f64]
    }
}

impl<E: FullEngine> Run<E> {
    /// Makes the present state the one that the next rollback frame starts from.
    pub fn mark(&self) -> Saves<E> {
        let mut saves = Saves(Default::default());
        self.engine.save(&mut saves.0[0]);
        saves
    }

    /// Each one starts a tick later than the last, as in a game.
    pub fn rollback_frame(&mut self, Saves(saves): &mut Saves<E>) {
        self.engine.restore(&saves[0]);
        for save in saves.iter_mut() {
            self.engine.step(&self.scene);
            self.engine.save(save);
        }
        black_box(E::checksum(&saves[DEPTH - 1]));
    }

    /// The mean microseconds of a rollback frame.
    pub fn time_rollback(&mut self) -> f64 {
        let mut saves = self.mark();
        self.rollback_frame(&mut saves);
        mean_microseconds(self.scene.measured_ticks / 10, || self.rollback_frame(&mut saves))
    }
}

fn mean_microseconds(count: u64, mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..count).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1e6 / count as f64
}
