//! What the laws' tests and the soak both ask of a generated scene.

use std::collections::BTreeMap;

use lockframe::prelude::*;
use lockframe::snapshot::diff;

use super::director::{ASSETS, Director};

/// All that shows of a director's bodies and their events, from its origin and without handles.
pub fn outcome(frame: &Frame, director: &Director) -> impl PartialEq + std::fmt::Debug + use<> {
    let show = |body: BodyRef<'_>| {
        (
            body.position() - director.origin,
            body.rotation(),
            body.velocity(),
            body.angular_velocity(),
            body.is_asleep(),
        )
    };
    let bodies: Vec<_> = director.bodies.iter().map(|&id| show(frame.body(id).unwrap())).collect();
    let events = frame.events().into_iter().filter_map(|event| match event {
        PhysicsEvent::ContactBegan(c) | PhysicsEvent::ContactEnded(c) => {
            Some((c.tags, c.point - director.origin, c.normal, c.impulse, c.children))
        }
        _ => None,
    });
    let joints = director.bodies.iter().flat_map(|&id| frame.body(id).unwrap().joints().to_vec());
    let loads: Vec<_> =
        joints.map(|id| frame.joint(id).map(|joint| [joint.force(), joint.torque()])).collect();
    let walker =
        director.walker.map(|(walker, _)| (walker.position - director.origin, walker.grounded));
    (bodies, loads, walker, events.filter(|event| event.1.x.abs() < 2000).collect::<Vec<_>>())
}

pub fn assert_setting_what_shows_changes_nothing(frame: &Frame) {
    let mut same = frame.clone();
    same.set_settings(frame.settings().with_sub_steps(frame.settings().sub_steps()).unwrap())
        .unwrap();
    for shown in frame.bodies() {
        let mut body = same.body_mut(shown.id()).unwrap();
        body.set_pose(shown.pose()).unwrap();
        body.set_velocity(shown.velocity());
        body.set_angular_velocity(shown.angular_velocity());
        body.set_material(shown.material()).unwrap();
        body.set_collider(shown.collider()).unwrap();
        body.set_angular_damping(shown.angular_damping()).unwrap();
        body.set_tag(shown.tag());
        body.set_kind(shown.kind()).unwrap();
        body.set_enabled(shown.is_enabled());
        body.set_parent(shown.parent()).unwrap();
        body.set_local_pose(shown.local_pose()).unwrap();
        body.set_local_scale(shown.local_scale()).unwrap();
        body.set_scale(shown.scale()).unwrap();
        body.set_local_center_of_mass(shown.local_center_of_mass()).unwrap();
        body.set_locks(shown.locks());
        body.set_planar_tolerance(shown.planar_tolerance()).unwrap();
        assert_eq!(body.deform(FxMat3::IDENTITY).is_ok(), shown.baked_shape().is_some());
        shown.gyration().inspect(|&gyration| body.set_gyration(gyration).unwrap());
        shown.target().inspect(|&target| body.set_target(target).unwrap());
        shown.mass().inspect(|&mass| body.set_mass(mass).unwrap());
        body.set_solver(shown.solver());
        body.apply_impulse(FxVec3::ZERO);
        body.apply_torque(FxVec3::ZERO);
    }
    for shown in frame.joints() {
        let mut joint = same.joint_mut(shown.id()).unwrap();
        JointAxis::ALL
            .into_iter()
            .for_each(|axis| joint.set_freedom(axis, shown.freedom(axis)).unwrap());
        joint.set_local_frames(shown.local_frames()).and(joint.set_bodies(shown.bodies())).unwrap();
        joint.set_break_force(shown.break_force()).unwrap();
        joint.set_solver(shown.solver());
        shown.ratio().inspect(|&ratio| joint.set_ratio(ratio).unwrap());
        joint.set_collide(shown.collide());
    }
    assert_eq!((same.checksum(), same.to_bytes()), (frame.checksum(), frame.to_bytes()));
}

/// Makes a few edits of any kind that are not the seed's, as another input would.
fn deviate(director: &mut Director, frame: &mut Frame, rng: &mut FxRng) {
    let own = std::mem::replace(&mut director.rng, FxRng::new(rng.next_u64()));
    for _ in 0..=rng.below(2) {
        director.edit_once(frame);
    }
    if let Some((walker, _)) = &mut director.walker {
        walker.vertical_speed += rng.range(fx!(-1)..fx!(1));
    }
    director.rng = own;
}

/// Plays a scene in which each tick is rolled back to, and the next few are repeated with other edits. Returns
/// the part of the repeated steps that were not whole ones.
pub fn assert_repeated_steps_equal_whole_ones(
    mut state: GameState<Director>,
    ticks: u64,
    rng: &mut FxRng,
) -> Fx {
    // Bodies that nothing reaches, so that even a step that is dirty all over is not taken whole.
    for _ in 0..100 {
        let bystander = Body::kinematic(BodyCollider::None).angular_velocity(FxVec3::Y);
        state.frame.spawn(bystander).unwrap();
    }
    let (mut stepper, mut records) = (Stepper::new(), BTreeMap::new());
    let (mut repeated, mut partial) = (0, 0);
    for _ in 0..ticks {
        let GameState { mut frame, mut game } = state.clone();
        for depth in 0..=rng.below(6) {
            game.edit(&mut frame);
            // The scene goes on from the first tick, which therefore keeps its quiet spells.
            if depth > 0 && rng.chance(fx!(0.4)) {
                deviate(&mut game, &mut frame, rng);
            }
            let (tick, awake, whole) = (frame.tick(), frame.awake_count(), stepper.step(&frame));
            let record = match records.get(&tick) {
                Some(earlier) => stepper.repeat(&mut frame, earlier),
                None => stepper.advance_recorded(&mut frame),
            };
            if frame.checksum() != whole.checksum() {
                panic!("repeated, at tick {tick}: {:#?}", diff(&whole, &frame));
            }
            partial += i32::from(record.stepped_count() < awake);
            repeated += i32::from(records.insert(tick, record).is_some());
            if rng.below(16) == 0 {
                assert_eq!(frame.to_bytes(), whole.to_bytes());
                assert_eq!(
                    (&*frame.events(), frame.diagnostics()),
                    (&*whole.events(), whole.diagnostics())
                );
                assert_queries_are_current(&frame, rng);
            }
            if depth == 0 {
                state = GameState::new(frame.clone(), game.clone());
            }
        }
        records.retain(|&tick, _| tick >= state.tick());
    }
    Fx::from(partial) / Fx::from(repeated.max(1))
}

/// A loaded frame has trees of another shape, and must answer alike. Each body is found where it is.
pub fn assert_queries_are_current(frame: &Frame, rng: &mut FxRng) {
    let probe = ASSETS.baked_shape(ColliderId::from_name("can")).unwrap();
    let (from, direction) = (rng.direction() * fx!(5), rng.direction());
    let ask = |frame: &Frame| {
        let (query, pose) =
            (frame.query(0).including_sensors(), FxPose::new(from, FxQuat::IDENTITY));
        let searches = [
            query.ray(from, -from, fx!(9)),
            query.cast(probe, pose, direction, fx!(3)),
            query.closest(from, fx!(9)),
        ];
        (searches.map(|search| search.unwrap().nearest()), frame.contacts())
    };
    assert_eq!(ask(frame), ask(&Frame::from_bytes(&frame.to_bytes(), &ASSETS).unwrap()));
    for body in frame.bodies().filter(|body| body.baked_shape().is_some()) {
        let near = frame
            .query(body.world())
            .including_sensors()
            .closest(body.center_of_mass(), body.aabb().size().length());
        assert_eq!(near.unwrap().all().iter().any(|hit| hit.body == body.id()), body.is_enabled());
    }
}
