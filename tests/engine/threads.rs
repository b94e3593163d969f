//! Any number of threads gives the same bits.

use crate::director::{Director, empty_frame};
use crate::support::*;

#[test]
fn threads_change_no_bit_and_no_event() {
    let mut frame = empty_frame(0);
    // Many generated scenes side by side, and a heap that is one large island.
    let mut directors: Vec<_> = (0..24)
        .map(|seed| Director::new(seed, FxVec3::from_ints(seed as i32 * 30, 0, 0), &mut frame))
        .collect();
    frame
        .spawn(
            Body::fixed(ColliderId::from_name("slab")).position(fx3!(-60, -1.5, 0)).scale(fx!(3)),
        )
        .unwrap();
    for i in 0..700 {
        let place = FxVec3::from_ints(i % 12 - 66, i / 144, i / 12 % 12 - 6) + fx3!(0, 0.5, 0);
        frame
            .spawn(
                Body::dynamic(ColliderId::from_name(["cube", "ball"][i as usize % 7 / 6]))
                    .position(place),
            )
            .unwrap();
    }
    let pool = |count: usize| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
    let (mut alone, mut crews) =
        (Stepper::new(), [2, 5].map(|count| (pool(count), Stepper::new().parallel())));
    let mut busy_ticks = 0;
    for _ in 0..130 {
        busy_ticks += u32::from(frame.awake_count() > 700);
        directors.iter_mut().for_each(|director| director.edit(&mut frame));
        let next = alone.step(&frame);
        for (pool, stepper) in &mut crews {
            assert_eq!(
                pool.install(|| stepper.step(&frame)).checksum(),
                next.checksum(),
                "tick {}",
                next.tick()
            );
        }
        frame = next;
    }
    assert!(busy_ticks > 25, "{busy_ticks}");
}
