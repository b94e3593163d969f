//! Steps a scene, rolls it back, and shows that the second run repeats the first bit for bit.

use lockframe::prelude::*;

const TICKS: u64 = 240;
const SAVED_TICK: Tick = Tick(60);

fn build() -> Result<(Frame, BodyId), lockframe::Error> {
    let mut assets = AssetDb::builder();
    let rubber = assets.material("rubber", PhysicsMaterial::new().restitution(fx!(0.6)))?;
    let ground = assets.collider("ground", Shape::cuboid(fx3!(60, 1, 60)))?;
    let cube = assets.collider("cube", Shape::cuboid(fx3!(1, 1, 1)))?;
    let ball = assets.collider("ball", Shape::sphere(fx!(0.8)))?;

    let mut frame = Frame::new(assets.build(), Settings::default());
    frame.spawn(Body::fixed(ground).position(fx3!(0, -0.5, 0)))?;
    for level in 0..10 {
        for column in level..10 {
            frame
                .spawn(Body::dynamic(cube).position(
                    FxVec3::from_ints(2 * column - level - 9, 2 * level + 1, 0) / fx!(2),
                ))?;
        }
    }
    let ball = frame.spawn(Body::dynamic(ball).material(rubber).position(fx3!(0, 0.8, 10)))?;
    Ok((frame, ball))
}

/// Plays on to the last tick, and throws the ball at the pyramid on the way.
fn play(mut frame: Frame, ball: BodyId, throw: FxVec3) -> Result<Checksum, lockframe::Error> {
    let mut stepper = Stepper::new();
    while frame.tick() < Tick(TICKS) {
        if frame.tick() == Tick(90) {
            frame.body_mut(ball)?.set_velocity(throw);
        }
        frame = stepper.step(&frame);
    }
    Ok(frame.checksum())
}

fn main() -> Result<(), lockframe::Error> {
    let (mut frame, ball) = build()?;
    while frame.tick() < SAVED_TICK {
        frame = step(&frame);
    }
    let saved = frame.clone();
    let bytes = saved.to_bytes();
    println!(
        "{} bodies, saved at tick {SAVED_TICK} ({} bytes as a file)",
        saved.body_count(),
        bytes.len()
    );

    let throw = fx3!(0, 5, -20);
    let first = play(frame, ball, throw)?;
    let rolled_back = play(saved.clone(), ball, throw)?;
    let reloaded = play(Frame::from_bytes(&bytes, saved.assets())?, ball, throw)?;
    let nudged = play(saved, ball, throw + FxVec3::X * Fx::DELTA)?;
    println!("tick {TICKS}, first run:            {first}");
    println!("tick {TICKS}, after a rollback:     {rolled_back}");
    println!("tick {TICKS}, from the file:        {reloaded}");
    println!("tick {TICKS}, thrown one bit wider: {nudged}");

    assert!(first == rolled_back && first == reloaded && first != nudged);
    println!("The checksums agree, and one changed bit shows.");
    Ok(())
}
