//! Static bodies under static and kinematic parents.

use crate::support::*;

fn marker(kind: BodyKind) -> Body {
    Body::new(kind, BodyCollider::None)
}

impl Sim {
    fn spawn(&mut self, body: Body) -> usize {
        self.ids.push(self.frame.spawn(body).unwrap());
        self.ids.len() - 1
    }

    fn spawn_under(
        &mut self,
        parent: usize,
        kind: BodyKind,
        shape: Shape,
        finish: impl FnOnce(Body) -> Body,
    ) -> usize {
        self.spawn(finish(
            Body::new(kind, BakedShape::new(shape).unwrap()).parent(self.ids[parent]),
        ))
    }
}

#[test]
fn poses_and_scales_compose_and_follow_an_edit_at_once() {
    let mut sim = Setup::new().start();
    let root = sim.spawn(
        marker(BodyKind::Static)
            .position(fx3!(10, 0, 0))
            .rotation_degrees(FxVec3::Z, fx!(90))
            .scale(fx!(2)),
    );
    let arm = sim.spawn_under(root, BodyKind::Static, cube(1.0), |b| {
        b.position(fx3!(1, 0, 0)).scale(fx!(1.5))
    });
    let hand = sim.spawn_under(arm, BodyKind::Static, cube(1.0), |b| b.position(fx3!(0, 1, 0)));
    let loose = sim.spawn_under(arm, BodyKind::Dynamic, cube(1.0), |b| {
        b.position(fx3!(0, 0, 5)).scale(fx!(0.5))
    });
    let shown = |sim: &Sim, body: usize| (sim.body(body).position(), sim.body(body).scale());
    assert_eq!(shown(&sim, hand), (fx3!(7, 2, 0), fx!(3)));
    assert_eq!(
        (shown(&sim, loose), sim.body(loose).parent(), sim.mass(loose)),
        ((fx3!(10, 2, 15), fx!(1.5)), None, 3375.0)
    );
    assert_eq!(sim.body(loose).rotation(), sim.body(root).rotation());

    sim.edit(root).set_pose(FxPose::IDENTITY).unwrap();
    sim.edit(root).set_scale(fx!(4)).unwrap();
    assert_eq!(
        (shown(&sim, hand), sim.body(hand).aabb().size()),
        ((fx3!(4, 6, 0), fx!(6)), fx3!(6, 6, 6))
    );
    assert_eq!(shown(&sim, loose).0, fx3!(10, 2, 15));
    sim.edit(arm).set_position(fx3!(8, 0, 0)).unwrap();
    assert_eq!(
        (sim.body(arm).local_pose().position, shown(&sim, hand).0),
        (fx3!(2, 0, 0), fx3!(8, 6, 0))
    );
    sim.edit(arm).set_local_scale(fx!(0.25)).unwrap();
    assert_eq!(shown(&sim, hand), (fx3!(8, 1, 0), fx!(1)));
}

#[test]
fn a_chain_of_any_depth_follows_its_root_within_the_same_step() {
    let mut sim = Setup::new().start();
    let mut last = sim.spawn(marker(BodyKind::Kinematic).velocity(fx3!(0, 0, 60)));
    for _ in 0..20_000 {
        last = sim.spawn(marker(BodyKind::Static).parent(sim.ids[last]).position(fx3!(0.25, 0, 0)));
    }
    sim.frame = Frame::from_bytes(&sim.frame.to_bytes(), sim.frame.assets()).unwrap();
    sim.tick();
    assert_eq!(
        (sim.body(last).position(), sim.body(last).velocity()),
        (fx3!(5000, 0, 1), fx3!(0, 0, 60))
    );
}

#[test]
fn a_turning_parent_carries_what_rests_on_its_child() {
    let mut sim = Setup::new().start();
    let hub = sim.spawn(marker(BodyKind::Kinematic));
    let spoke = sim.spawn(marker(BodyKind::Static).parent(sim.ids[hub]).position(fx3!(2, 0, 0)));
    let deck = sim.spawn_under(spoke, BodyKind::Static, Shape::cuboid(fx3!(3, 1, 3)), |b| {
        b.position(fx3!(2, 0, 0))
    });
    let load = sim.spawn_under(deck, BodyKind::Dynamic, cube(1.0), |b| b.position(fx3!(0, 1, 0)));
    sim.run(2.0);
    assert!(sim.body(load).is_asleep());
    sim.edit(hub).set_angular_velocity(fx3!(0, 0.2, 0));
    sim.edit(hub).set_velocity(fx3!(0, 0.3, 0));
    assert_eq!(sim.body(deck).velocity(), sim.body(hub).velocity_at(fx3!(4, 0, 0)));
    sim.run(5.0);
    assert_near!(
        (sim.position(deck) - V(4.0 * 1f64.cos(), 1.5, -4.0 * 1f64.sin())).length(),
        0.0,
        1e-3
    );
    assert_near!((sim.position(load) - sim.position(deck) - V(0.0, 1.0, 0.0)).length(), 0.0, 0.1);
    assert_near!(sim.spin(load).1, 0.2, 0.002);

    sim.edit(hub).set_angular_velocity(FxVec3::ZERO);
    sim.edit(hub).set_velocity(FxVec3::ZERO);
    sim.run(2.0);
    assert!(sim.body(load).is_asleep() && sim.body(deck).velocity() == FxVec3::ZERO);
}

#[test]
fn a_child_strikes_with_its_parents_velocity() {
    let mut sim = Setup::weightless().made_of(elastic()).start();
    let arm = sim.spawn(marker(BodyKind::Kinematic).velocity(fx3!(30, 0, 0)));
    sim.spawn_under(arm, BodyKind::Static, Shape::cuboid(fx3!(0.05, 2, 2)), |b| {
        b.position(fx3!(0, 5, 0))
    });
    let ball =
        sim.spawn(Body::dynamic(BakedShape::new(ball(0.1)).unwrap()).position(fx3!(3.2, 5, 0)));
    sim.run(0.5);
    assert_near!(sim.velocity(ball).0, 60.0, 0.01);
}

#[test]
fn a_teleported_parent_takes_its_childs_collider_along() {
    let mut sim = Setup::new().start();
    let root = sim.spawn(marker(BodyKind::Static));
    let shelf = sim.spawn_under(root, BodyKind::Static, cube(1.0), |b| b);
    let [left, caught] = [0.0, 5.0].map(|x| {
        sim.spawn_under(shelf, BodyKind::Dynamic, cube(1.0), |b| {
            b.position(at(x, 1.0, 0.0)).enabled(x == 0.0)
        })
    });
    sim.run(2.0);
    sim.edit(root).set_position(fx3!(5, 0, 0)).unwrap();
    sim.edit(caught).set_enabled(true);
    sim.tick();
    assert_near!(sim.velocity(left).1, -G / 60.0, 1e-3);
    assert_near!(sim.velocity(caught).1, 0.0, 0.01);
}

#[test]
fn removing_a_parent_leaves_its_children_standing_with_their_own() {
    let mut sim = Setup::new().start();
    let root = sim.spawn(marker(BodyKind::Kinematic).velocity(fx3!(1, 0, 0)).scale(fx!(2)));
    let middle = sim.spawn_under(root, BodyKind::Static, cube(1.0), |b| b.position(fx3!(0, 1, 0)));
    let leaf = sim.spawn_under(middle, BodyKind::Static, cube(1.0), |b| b.position(fx3!(0, 1, 0)));
    sim.run(1.0);
    sim.frame.remove(sim.ids[root]).unwrap();
    sim.run(1.0);
    let (middle, leaf) = (sim.body(middle), sim.body(leaf));
    assert_eq!(
        (middle.parent(), middle.attached(), leaf.parent()),
        (None, &[leaf.id()][..], Some(middle.id()))
    );
    assert_eq!(
        (leaf.position(), leaf.velocity(), leaf.scale()),
        (fx3!(1, 4, 0), FxVec3::ZERO, fx!(2))
    );
}

#[test]
fn bad_hierarchies_are_refused_and_change_nothing() {
    let mut sim = Setup::new().start();
    let root = sim.spawn(Body::fixed(BakedShape::new(cube(1.0)).unwrap()));
    let middle = sim.spawn_under(root, BodyKind::Static, cube(1.0), |b| b);
    let vast = sim.spawn_under(middle, BodyKind::Static, cube(1000.0), |b| b);
    let loose =
        sim.spawn_under(root, BodyKind::Dynamic, cube(1.0), |b| b.position(fx3!(0, 900, 0)));
    let mut parenting = |body: usize, parent: usize| {
        let parent = sim.ids[parent];
        sim.refusal(|sim| sim.edit(body).set_parent(parent))
    };
    assert_eq!(
        [parenting(root, vast), parenting(vast, vast)],
        [const { FrameError::ParentCycle }; 2]
    );
    assert_eq!(parenting(middle, loose), FrameError::DynamicParent);
    assert!(matches!(parenting(loose, root), FrameError::WrongKind { .. }));
    assert_eq!(
        sim.refusal(|sim| sim.edit(root).set_kind(BodyKind::Dynamic)),
        FrameError::DynamicParent
    );
    assert!(matches!(
        sim.refusal(|sim| sim.edit(root).set_kind(BodyKind::Kinematic)),
        FrameError::OutOfRange(_)
    ));
    assert!(matches!(
        sim.refusal(|sim| sim.edit(root).set_scale(fx!(30))),
        FrameError::OutOfRange(_)
    ));
    let stale = BodyId::from_bits(77);
    assert_eq!(
        sim.refusal(|sim| sim.frame.spawn(marker(BodyKind::Static).parent(stale))),
        FrameError::StaleBody(stale)
    );
}
