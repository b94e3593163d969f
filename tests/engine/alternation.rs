//! The beginnings and the ends of every contact and every visit to a sensor take turns, under any edit.

use std::collections::BTreeSet;
use std::sync::Arc;

use lockframe::frame::{SpatialMap, Tier, TierLimits};
use lockframe::snapshot::{AssetSource, Snapshot};

use crate::director::Director;
use crate::support::*;

type Touch = ([BodyId; 2], [Option<ChildKey>; 2]);

/// What a game knows from the events alone.
#[derive(Default)]
struct Ledger {
    touching: BTreeSet<Touch>,
    /// Each sensor with a body inside it.
    inside: BTreeSet<[BodyId; 2]>,
    ends: usize,
}

impl Ledger {
    /// Takes in the events of a step, and checks them against the frame that it made.
    fn read(&mut self, frame: &Frame, seed: u64) {
        let keyless = |a: BodyId, b: BodyId| ([a.min(b), a.max(b)], [None; 2]);
        let mut order = Vec::new();
        for event in frame.events() {
            let (key, is_in_turn) = match event {
                PhysicsEvent::ContactBegan(ContactEvent { bodies, children, .. }) => {
                    ((bodies, children), self.touching.insert((bodies, children)))
                }
                PhysicsEvent::ContactEnded(ContactEvent { bodies, children, .. }) => {
                    self.ends += 1;
                    ((bodies, children), self.touching.remove(&(bodies, children)))
                }
                PhysicsEvent::SensorEntered(SensorEvent { sensor, body, .. }) => {
                    (keyless(sensor, body), self.inside.insert([sensor, body]))
                }
                PhysicsEvent::SensorExited(SensorEvent { sensor, body, .. }) => {
                    (keyless(sensor, body), self.inside.remove(&[sensor, body]))
                }
                PhysicsEvent::JointBroke(JointEvent { bodies: [a, b], joint, .. }) => {
                    (keyless(a, b), frame.joint(joint).is_err())
                }
                _ => unreachable!(),
            };
            assert!(is_in_turn, "seed {seed}, {:?}: {event:?}", frame.tick());
            order.push(key);
        }
        let time_scale = frame.settings().time_scale();
        assert!(order.is_sorted() || time_scale != TimeScale::Normal);
        if time_scale != TimeScale::Paused {
            self.assert_agrees_with(frame, seed);
        }
    }

    fn assert_agrees_with(&self, frame: &Frame, seed: u64) {
        let mut inside = BTreeSet::new();
        for sensor in frame.bodies() {
            inside.extend(sensor.occupants().iter().map(|&body| [sensor.id(), body]));
        }
        assert_eq!(inside, self.inside, "seed {seed}");
        for id in self.touching.iter().flat_map(|touch| touch.0) {
            assert!(frame.body(id).is_ok_and(|body| body.is_enabled()), "seed {seed}: {id}");
        }
    }
}

/// A slab, a cube, and a compound of two cubes, which a patch may widen.
fn assets(is_patched: bool) -> Arc<AssetDb> {
    let width = if is_patched { 1.2 } else { 1.0 };
    let half = |key: u64, x: f64| Child::new(key, cube(1.0)).position(at(x * width, 0.0, 0.0));
    let mut assets = AssetDb::builder();
    assets.collider("slab", Shape::cuboid(at(3.0 * width, 1.0, 3.0))).unwrap();
    assets.collider("cube", cube(1.0)).unwrap();
    assets.collider("pair", Shape::compound([half(1, -0.5), half(2, 0.5)])).unwrap();
    assets.build()
}

fn migrated(frame: &Frame, is_patched: bool) -> Frame {
    let source = AssetSource::Migrate(assets(is_patched));
    Snapshot::from_bytes(&frame.to_bytes(), source).unwrap().frame().clone()
}

/// Spawns a deck, a load on it, and a sensor around that.
fn spawn_stack(frame: &mut Frame, x: i32, load: &str, parent: Option<BodyId>) -> [BodyId; 3] {
    let (named, place) = (ColliderId::from_name, FxVec3::from_ints(x, 1, 0));
    [
        Body::fixed(named("slab")).position(place - FxVec3::Y).parent(parent),
        Body::dynamic(named(load)).position(place),
        Body::fixed(named("cube")).position(place).sensor(),
    ]
    .map(|body| frame.spawn(body).unwrap())
}

fn pick<T: Copy>(rng: &mut FxRng, choices: &[T]) -> T {
    choices[rng.below(choices.len() as u64) as usize]
}

/// Makes one edit, which may be refused. Most leave every body where it is.
fn edit_at_random(frame: &mut Frame, rng: &mut FxRng) {
    let ids: Vec<_> = frame.bodies().map(|body| body.id()).collect();
    let (id, other, flag) = (pick(rng, &ids), pick(rng, &ids), rng.chance(fx!(0.7)));
    let (settings, mut body) = (frame.settings(), frame.body_mut(id).unwrap());
    match rng.below(24) {
        0..=3 => drop(body.set_parent(flag.then_some(other))),
        4..=6 => drop(
            body.set_kind(pick(rng, &[BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic])),
        ),
        7 => body.set_enabled(flag),
        8 => drop(body.set_sensor(!flag)),
        9 => body.set_mask(if flag { Layers::ALL } else { Layers::NONE }),
        10 => body.set_world(u32::from(!flag)),
        11 => drop(body.set_collider(ColliderId::from_name(pick(rng, &["cube", "pair"])))),
        12 => drop(body.remove_child(1)),
        13 => body.set_velocity(if flag { FxVec3::ZERO } else { rng.direction() / fx!(4) }),
        14 => drop(body.set_position(body.position() + rng.direction() / fx!(50))),
        15 => drop(body.set_planar_tolerance(flag.then_some(fx!(0.001)))),
        16 if ids.len() > 4 => frame.remove(id).unwrap(),
        17 => drop(frame.set_ignored(id, other, flag.then_some(Ignore::UntilSeparated))),
        18 => drop(frame.join(id, other, Joint::fixed().break_force(fx!(100)))),
        19 => {
            let scales = [TimeScale::Paused, TimeScale::Normal, TimeScale::Double];
            frame.set_settings(settings.with_time_scale(pick(rng, &scales))).unwrap();
        }
        20 => {
            let lean = Tier::new(fx!(99), TierLimits::NONE.pairs_per_body(2).contacts_per_body(1));
            let map = SpatialMap::new(FxVec3::ZERO, fx!(2), [8; 3]).unwrap().with_tiers([lean]);
            frame.set_map(map.ok().filter(|_| !flag)).unwrap();
        }
        21 | 22 => *frame = migrated(frame, flag),
        _ => drop(spawn_stack(frame, rng.below(9) as i32, "pair", None)),
    }
}

#[test]
fn events_alternate_in_generated_scenes() {
    for seed in (0..120).step_by(11) {
        let (mut state, mut stepper) = (Director::game(seed), Stepper::new());
        let mut ledger = Ledger::default();
        for _ in 0..400 {
            state.advance(&mut stepper, &[]);
            ledger.read(&state.frame, seed);
        }
    }
}

#[test]
fn events_alternate_when_sleepers_and_what_they_rest_on_are_edited() {
    let (mut stepper, mut ends, mut sleepers) = (Stepper::new(), 0, 0);
    for seed in 0..150 {
        let (mut rng, mut ledger) = (scene_rng(seed), Ledger::default());
        let mut frame = Frame::new(assets(false), Settings::default());
        let ships = [(); 2].map(|()| frame.spawn(Body::kinematic(BodyCollider::None)).unwrap());
        for x in 0..4 {
            let parent = pick(&mut rng, &[None, Some(ships[0]), Some(ships[1])]);
            spawn_stack(&mut frame, x * 3, pick(&mut rng, &["cube", "pair"]), parent);
        }
        for _ in 0..12 {
            // Some edits come in the very tick in which an island falls asleep.
            for _ in 0..pick(&mut rng, &[1, 29, 30, 31, 40, 40]) {
                stepper.advance(&mut frame);
                ledger.read(&frame, seed);
            }
            sleepers += frame.bodies().filter(BodyRef::is_asleep).count();
            (0..=rng.below(3)).for_each(|_| edit_at_random(&mut frame, &mut rng));
        }
        ends += ledger.ends;
    }
    assert!(ends > 200 && sleepers > 1000, "{ends} ends and {sleepers} sleepers");
}

#[test]
fn a_contact_goes_on_when_what_carries_its_deck_changes() {
    type Edit = fn(&mut Frame, BodyId, BodyId) -> Result<(), FrameError>;
    let edits: [(bool, Edit); 3] = [
        (false, |frame, deck, ship| frame.body_mut(deck)?.set_parent(ship)),
        (true, |frame, _, ship| frame.remove(ship)),
        (true, |frame, _, ship| frame.body_mut(ship)?.set_kind(BodyKind::Static)),
    ];
    for (is_aboard, edit) in edits {
        let mut frame = Frame::new(assets(false), Settings::default());
        let ship = frame.spawn(Body::kinematic(BodyCollider::None)).unwrap();
        let [deck, load, _] = spawn_stack(&mut frame, 0, "pair", is_aboard.then_some(ship));
        (0..90).for_each(|_| frame = step(&frame));
        assert!(frame.body(load).unwrap().is_asleep());
        edit(&mut frame, deck, ship).unwrap();
        assert_eq!(step(&frame).events()[..], []);
    }
}

#[test]
fn a_migration_reports_only_what_has_changed() {
    let mut frame = Frame::new(assets(true), Settings::default());
    let [deck, kept, _] = spawn_stack(&mut frame, 0, "cube", None);
    let [_, removed, sensor] = spawn_stack(&mut frame, 9, "cube", None);
    // The narrower slab no longer reaches under this one.
    let small = Body::dynamic(ColliderId::from_name("cube")).scale(fx!(0.2));
    let outer = frame.spawn(small.position(fx3!(1.68, 0.6, 0))).unwrap();
    (0..90).for_each(|_| frame = step(&frame));
    frame.remove(removed).unwrap();

    let frame = step(&migrated(&frame, false));
    let [
        PhysicsEvent::ContactEnded(fallen),
        PhysicsEvent::ContactEnded(gone),
        PhysicsEvent::SensorExited(left),
    ] = frame.events()[..]
    else {
        panic!("{:?}", frame.events())
    };
    assert_eq!((fallen.bodies, gone.bodies[1], left.sensor), ([deck, outer], removed, sensor));
    assert!(!frame.body(kept).unwrap().is_asleep());
}
