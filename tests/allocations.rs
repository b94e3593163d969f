//! What a warm stepper allocates. It counts for the whole process, and so is a test program of its own.

#[path = "../benches/common/mod.rs"]
mod common;

use std::alloc::System;

use common::engine::{Engine, Run};
use common::ours::Lockframe;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_warm_stepper_allocates_only_what_the_new_frame_holds() {
    for name in ["arena", "pyramids", "terrain", "ragdolls", "sleepy"] {
        let Run { mut engine, scene, .. } = Run::<Lockframe>::settled(name);
        let (start, mut saves) = (engine.frame.clone(), Vec::with_capacity(60));
        // The first round warms the buffers for just these ticks. While every frame is kept, whatever is
        // freed was no part of any.
        let [_, freed] = [(); 2].map(|()| {
            saves.clear();
            engine.frame = start.clone();
            let region = Region::new(HEAP);
            for _ in 0..60 {
                engine.step(&scene);
                saves.push(engine.frame.clone());
            }
            region.change()
        });
        // A step may write a page or a tree's node, and then empty it.
        assert!(freed.deallocations * 100 < freed.allocations, "{name}: {freed:?}");
    }
}
