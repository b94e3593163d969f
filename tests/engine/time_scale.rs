//! Whole passes in a tick.

use crate::director::Director;
use crate::support::*;

fn at_scale(mut frame: Frame, scale: TimeScale) -> Frame {
    frame.set_settings(frame.settings().with_time_scale(scale)).unwrap();
    frame
}

fn shown(frame: &Frame) -> Vec<(FxPose, FxVec3, bool)> {
    frame.bodies().map(|body| (body.pose(), body.velocity(), body.is_asleep())).collect()
}

#[test]
fn a_tick_of_several_passes_is_as_many_ticks_with_all_their_events() {
    for (seed, scale) in [(0, TimeScale::Double), (17, TimeScale::Quadruple)] {
        let mut slow = Director::game(seed).frame;
        let mut fast = slow.clone();
        for round in 0..80 {
            let (scale, mut events) =
                (if round % 9 == 8 { TimeScale::Paused } else { scale }, Vec::new());
            for _ in 0..scale.passes() {
                slow = step(&slow);
                events.extend(slow.events());
            }
            fast = step(&at_scale(fast, scale));
            assert_eq!(
                (shown(&fast), &fast.events()[..], fast.tick()),
                (shown(&slow), &events[..], Tick(round + 1))
            );
        }
    }
}

#[test]
fn forces_and_targets_span_all_passes_and_a_pause_drops_forces() {
    let mut setup = Setup::weightless();
    let pushed = setup.dynamic(cube(1.0), |b| b.mass(fx!(1)));
    let guided = setup.body(BodyKind::Kinematic, cube(1.0), |b| b.position(fx3!(0, 5, 0)));
    let mut sim = setup.start();
    for (scale, speed) in [(TimeScale::Paused, 0), (TimeScale::Quadruple, 4)] {
        sim.frame = at_scale(sim.frame.clone(), scale);
        sim.edit(pushed).apply_force(fx3!(60, 0, 0));
        sim.edit(guided).set_target(FxPose::new(fx3!(1, 5, 0), FxQuat::IDENTITY)).unwrap();
        sim.tick();
        assert_eq!(sim.body(pushed).velocity().x, speed);
    }
    assert_eq!((sim.body(guided).position().x, sim.body(guided).velocity().x), (fx!(1), fx!(15)));
}
