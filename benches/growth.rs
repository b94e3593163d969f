//! How the costs of single features grow with their size: `cargo bench --bench growth`.

mod common;

use std::time::Instant;

use common::engine::Run;
use common::ours::Lockframe;
use common::scenes::DETAILED;
use lockframe::frame::{SpatialMap, Tier, TierLimits};
use lockframe::kit::blocks::{self, Part};
use lockframe::prelude::*;

/// The least mean microseconds of `work` over several rounds, each from the same frame.
fn time(frame: &Frame, count: u32, mut work: impl FnMut(&mut Frame)) -> f64 {
    let round = |_| {
        let (mut frame, start) = (frame.clone(), Instant::now());
        (0..count).for_each(|_| work(&mut frame));
        start.elapsed().as_secs_f64() * 1e6 / f64::from(count)
    };
    (0..7).map(round).fold(f64::INFINITY, f64::min)
}

fn block(key: u64, x: i32, y: i32, z: i32) -> Child {
    Child::new(key, Shape::cuboid(fx3!(0.25, 0.25, 0.25)))
        .position(FxVec3::from_ints(x, y, z) * fx!(0.25))
}

/// A cube of blocks slides on four feet over a wide slab, turning as it goes.
fn compounds() -> Result<(), lockframe::Error> {
    println!("| Children | Step (µs) | Adding and removing one (µs) |\n|--:|--:|--:|");
    for side in [2, 5, 10, 22] {
        let cells =
            (0..side * side * side).map(|i| (i % side, i / side % side + 1, i / side / side));
        let feet =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, z)| (x * (side - 1), 0, z * (side - 1)));
        let children: Vec<_> =
            (1..).zip(cells.chain(feet)).map(|(key, (x, y, z))| block(key, x, y, z)).collect();
        let mut assets = AssetDb::builder();
        let ice = assets.material("ice", PhysicsMaterial::new().friction(fx!(0)))?;
        let slab = assets.collider("slab", Shape::cuboid(fx3!(2000, 1, 2000)))?;
        let cart = assets.collider("cart", Shape::compound(children.clone()))?;
        let mut frame = Frame::new(assets.build(), Settings::default().with_default_material(ice));
        frame.spawn(Body::fixed(slab).position(fx3!(0, -0.625, 0)))?;
        let cart = frame
            .spawn(Body::dynamic(cart).velocity(fx3!(3, 0, 0)).angular_velocity(fx3!(0, 0.5, 0)))?;

        let mut stepper = Stepper::new();
        let step = time(&frame, 300, |frame| stepper.advance(frame));
        let edit = time(&frame, 300, |frame| {
            let mut cart = frame.body_mut(cart).unwrap();
            cart.add_child(block(0, -1, 1, 0)).and_then(|()| cart.remove_child(0)).unwrap();
        });
        println!("| {} | {step:.1} | {edit:.1} |", children.len());
    }
    Ok(())
}

/// Balls fall on one spot of a floor, under the map's limits.
fn crowds() -> Result<(), lockframe::Error> {
    println!("\n| Bodies on one spot | Step (µs) | For each body (µs) |\n|--:|--:|--:|");
    let limits = TierLimits::NONE
        .moving_per_cell(32)
        .static_per_cell(8)
        .cells_per_body(8)
        .pairs_per_body(12)
        .contacts_per_body(6);
    for count in [1_250, 2_500, 5_000, 10_000] {
        let (mut assets, mut rng) = (AssetDb::builder(), FxRng::new(1));
        let slab = assets.collider("slab", Shape::cuboid(fx3!(16, 1, 16)))?;
        let ball = assets.collider("ball", Shape::sphere(fx!(0.3)))?;
        let mut frame = Frame::new(assets.build(), Settings::default());
        frame.set_map(SpatialMap::default().with_tiers([Tier::new(Fx::MAX, limits)])?)?;
        frame.spawn(Body::fixed(slab).position(fx3!(0, -0.5, 0)))?;
        for _ in 0..count {
            frame.spawn(
                Body::dynamic(ball).position(fx3!(0, 0.6, 0) + rng.direction() * fx!(0.1)),
            )?;
        }
        let mut stepper = Stepper::new();
        let step = time(&frame, 25, |frame| stepper.advance(frame));
        println!("| {count} | {step:.0} | {:.2} |", step / f64::from(count));
    }
    Ok(())
}

/// A chain of 1 kg links swings with 1,500 kg at its end.
fn chains() -> Result<(), lockframe::Error> {
    println!("\n| Direct links | Step (µs) | For each link (µs) |\n|--:|--:|--:|");
    for count in [25, 100, 400, 1_000] {
        let mut assets = AssetDb::builder();
        let bead = assets.collider("bead", Shape::sphere(fx!(0.15)))?;
        let mut frame = Frame::new(assets.build(), Settings::default());
        let (mut last, pitch) =
            (frame.spawn(Body::fixed(BodyCollider::None))?, fx3!(0.2, -0.35, 0));
        for link in 1..=count {
            let (place, mass) =
                (pitch * Fx::from(link), if link == count { fx!(1500) } else { fx!(1) });
            let next = frame.spawn(Body::dynamic(bead).position(place).mass(mass))?;
            frame.join(
                last,
                next,
                Joint::ball(place - pitch / fx!(2)).solver(SolverKind::Direct),
            )?;
            last = next;
        }
        let mut stepper = Stepper::new();
        let step = time(&frame, 60, |frame| stepper.advance(frame));
        println!("| {count} | {step:.0} | {:.1} |", step / f64::from(count));
    }
    Ok(())
}

/// A part joins a slab of blocks, in a frame that a saved one shares.
fn parts() -> Result<(), lockframe::Error> {
    println!("\n| Parts | Adding one (µs) | Cutting one (µs) |\n|--:|--:|--:|");
    for count in [50, 500, 5_000] {
        let slab: Vec<_> = (0..count)
            .map(|i| Part::new(i as u64, [i % 10, i / 10 % 5, i / 50], [1, 1, 1]))
            .collect();
        let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
        let body = blocks::spawn(&mut frame, Body::dynamic(BodyCollider::None), &slab)?;
        let extra = Part::new(u64::MAX, [0, 5, 0], [1, 1, 1]);
        let add =
            time(&frame, 100, |frame| blocks::add_part(&mut frame.clone(), body, extra).unwrap());
        let cut = time(&frame, 100, |frame| {
            drop(blocks::cut_part(&mut frame.clone(), body, 25).unwrap())
        });
        println!("| {count} | {add:.1} | {cut:.1} |");
    }
    Ok(())
}

fn detailed_shapes() {
    println!("| Scene | Beside | Step (µs) |\n|---|---|--:|");
    for scenes in DETAILED {
        let rounds = |scene| (0..3).map(move |_| Run::<Lockframe>::settled(scene).time_step());
        let [detailed, plain] = scenes.map(|scene| rounds(scene).fold(f64::INFINITY, f64::min));
        println!(
            "| `{}` | `{}` | {detailed:.0} / {plain:.1} = {:.1} |",
            scenes[0],
            scenes[1],
            detailed / plain
        );
    }
    println!();
}

fn main() -> Result<(), lockframe::Error> {
    detailed_shapes();
    compounds()?;
    chains()?;
    parts()?;
    crowds()
}
