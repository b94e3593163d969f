//! Queries against where bodies were.

use lockframe::kit::{Interpolation, PoseHistory, RewindError};

use crate::support::*;

fn baked(shape: Shape) -> BakedShape {
    BakedShape::new(shape).unwrap()
}

#[test]
fn queries_answer_as_they_did_in_each_past_frame() {
    let (mut setup, mut rng) = (Setup::new().ground(), scene_rng(1));
    for index in 0..6 {
        let (velocity, spin) = (rng.direction() * fx!(5), rng.direction() * fx!(5));
        let place = at(f64::from(index) - 3.0, 2.0, 0.0);
        setup.dynamic(cube(0.8), |b| b.position(place).velocity(velocity).angular_velocity(spin));
    }
    let mut sim = setup.start();
    let runners: Vec<_> = (1..=6).map(|index| sim.body(index).id()).collect();
    let head = Body::fixed(baked(ball(0.4))).sensor().parent(runners[0]).position(fx3!(0, 1, 0));
    sim.frame.spawn(head).unwrap();
    let (mut history, mut frames) = (PoseHistory::new(20), Vec::new());
    for _ in 0..40 {
        sim.tick();
        history.record(&sim.frame, runners.iter().copied());
        frames.push(sim.frame.clone());
    }
    assert_eq!(history.ticks(), Some(Tick(20)..=Tick(40)));

    let (probe, before, mut hits) = (baked(ball(0.3)), sim.frame.checksum(), 0);
    for then in &frames[19..] {
        let past = history.rewind(&sim.frame, then.tick(), Fx::ZERO).unwrap();
        for target in then.bodies().skip(1) {
            let (to, way) = (target.position(), FxVec3 { y: fx!(-2), ..rng.direction() });
            let [start, end] = [to - way * fx!(2), to].map(|at| FxPose::new(at, FxQuat::IDENTITY));
            let [expected, found] = [then, &past].map(|frame| {
                let query = frame.query(0).including_sensors();
                let searches = [
                    query.ray(start.position, way, fx!(9)),
                    query.cast(&probe, start, way, fx!(9)),
                    query.overlap(&probe, end),
                ];
                searches.map(|search| search.unwrap().nearest().unwrap())
            });
            for (expected, found) in expected.into_iter().zip(found) {
                assert_near!(found.distance.to_num(), expected.distance.to_num(), 0.005);
                hits += u32::from(found.body == target.id());
            }
        }
    }
    assert!(hits > 300 && sim.frame.checksum() == before, "{hits}");
}

#[test]
fn between_two_ticks_it_shows_what_was_drawn() {
    let mut frame = Setup::weightless().start().frame;
    let runner = Body::kinematic(baked(cube(1.0))).velocity(fx3!(60, 0, 0));
    let [steady, jumper, gone] =
        [(); 3].map(|()| frame.spawn(runner.clone().angular_velocity(FxVec3::Y)).unwrap());
    let mut history = PoseHistory::new(9);
    history.record(&frame, [steady, jumper, gone]);
    let first = frame.clone();
    frame.body_mut(jumper).unwrap().set_position(fx3!(0, 50, 0)).unwrap();
    frame = step(&frame);
    history.record(&frame, [gone, jumper, steady]);
    let second = frame.clone();
    frame.remove(gone).unwrap();
    let newcomer = frame.spawn(runner).unwrap();
    let hat = frame.spawn(Body::fixed(baked(ball(0.2))).parent(newcomer)).unwrap();
    frame = step(&frame);
    history.record(&frame, [steady, jumper, gone, newcomer]);

    let past = history.rewind(&frame, Tick(0), fx!(0.25)).unwrap();
    for id in [steady, jumper] {
        let drawn = Interpolation::new(&first, &second, fx!(0.25)).pose(id).unwrap();
        assert_eq!(history.pose(id, Tick(0), fx!(0.25)), Ok(Some(drawn)));
        assert_eq!(past.body(id).unwrap().position(), drawn.position);
    }
    assert_eq!(past.body(steady).unwrap().position(), fx3!(0.25, 0, 0));
    assert!([newcomer, hat].iter().all(|&id| !past.body(id).unwrap().is_enabled()));
    assert_eq!(history.pose(newcomer, Tick(1), Fx::ZERO), Ok(None));

    let refusal = |tick, fraction| history.rewind(&frame, Tick(tick), fraction).unwrap_err();
    assert_eq!(refusal(2, fx!(0.5)), RewindError::NotRecorded(Tick(3)));
    assert_eq!(refusal(u64::MAX, fx!(0.5)), RewindError::NotRecorded(Tick(u64::MAX)));
    assert_eq!(refusal(1, fx!(-1)), RewindError::Fraction(fx!(-1)));
}
