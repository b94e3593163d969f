//! Scenes without a source of energy, from a seed: every mix of solvers, locks, joints, materials and
//! starting overlaps. None may ever have more energy than it began with, but for a stated allowance.

use lockframe::prelude::*;

const GRAVITY: f64 = 9.81;
const TICKS: u32 = 180;
/// Any scene may gain this much, in joules for each kilogram: the error of its steps, as a lift of 5 cm.
const STEP_ALLOWANCE: f64 = 0.05 * GRAVITY;
/// Each pair that starts in an overlap may lift the scene by its depth, and part at this speed in m/s.
const PUSH_SPEED: f64 = 1.5;

struct Maker {
    rng: FxRng,
    frame: Frame,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
    /// The chance that a body or a joint asks for the direct solver.
    direct: Fx,
}

impl Maker {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len() as u64) as usize].clone()
    }

    fn vector(&mut self, most: Fx) -> FxVec3 {
        self.rng.direction() * self.rng.range(Fx::ZERO..most)
    }

    fn solver(&mut self) -> SolverKind {
        if self.rng.chance(self.direct) { SolverKind::Direct } else { SolverKind::Iterative }
    }

    fn shape(&mut self) -> Shape {
        let [x, y, z] = [(); 3].map(|()| self.rng.range(fx!(0.15)..fx!(1.2)));
        let step = |i: i32| {
            let place = FxVec3::from_ints(i, i % 2, 0) * fx!(0.3);
            Child::new(i as u64, Shape::cuboid(fx3!(0.4, 0.4, 0.4))).position(place)
        };
        match self.rng.below(8) {
            6 => Shape::cone(x / 2, y),
            7 => Shape::tapered_capsule(x / 3, z / 4, y),
            0 => Shape::sphere(x / 2),
            1 => Shape::capsule(x / 4, y),
            2 => Shape::cylinder(x / 2, y),
            3 => Shape::compound((0..4).map(step)),
            _ => Shape::cuboid(FxVec3::new(x, y, z)),
        }
    }

    fn spawn(&mut self, spread: Fx, has_locks: bool) {
        let mut place = self.vector(spread);
        place.y = place.y.abs() + self.pick(&[fx!(0.4), fx!(1), fx!(2)]);
        let material = MaterialId::from_name(self.pick(&["first", "second"]));
        let mut body = Body::dynamic(BakedShape::new(self.shape()).unwrap())
            .material(material)
            .solver(self.solver())
            .rotation_degrees(self.rng.direction(), self.pick(&[fx!(0), fx!(35), fx!(110)]))
            .velocity(self.vector(fx!(4)))
            .angular_velocity(self.vector(fx!(6)));
        if self.rng.chance(fx!(0.4)) {
            body = body.mass(self.pick(&[fx!(1), fx!(20), fx!(500), fx!(5000)]));
        }
        match self.rng.below(4) {
            0 if has_locks => (body, place.z) = (body.planar(), Fx::ZERO),
            1 if has_locks => {
                body =
                    body.locks(Locks::from(self.rng.next_u64() as u8 & self.rng.next_u64() as u8))
            }
            _ => {}
        }
        self.bodies.push(self.frame.spawn(body.position(place)).unwrap());
    }

    /// Joins two bodies as they stand, so that no joint starts with an error or a stretched spring.
    fn join(&mut self, ground: BodyId) {
        let bodies = self.bodies.clone();
        let second = self.pick(&bodies);
        let first = Some(self.pick(&bodies)).filter(|&first| first != second).unwrap_or(ground);
        let to = self.frame.body(second).unwrap().center_of_mass();
        let from = if first == ground {
            to + self.vector(fx!(2))
        } else {
            self.frame.body(first).unwrap().center_of_mass()
        };
        let (anchor, axis) = (from.lerp(to, fx!(0.5)), self.rng.direction());
        let spring = Spring::tuned(self.pick(&[fx!(1), fx!(8)]), self.pick(&[fx!(0), fx!(0.5)]));
        let joint = match self.rng.below(12) {
            0 => Joint::fixed(),
            1 => Joint::ball(anchor),
            2 => Joint::ball(anchor).axis(axis).swing_limit(fx!(0.6)).limits(fx!(-0.3), fx!(0.3)),
            3 => Joint::hinge(anchor, axis).friction(self.pick(&[None, Some(fx!(5))])),
            4 => Joint::hinge(anchor, axis).limits(fx!(-1), fx!(2)).spring(spring),
            5 => Joint::slider(anchor, axis).limits(fx!(-1), fx!(1)),
            6 => Joint::rod(from, to),
            7 => Joint::rope(from, to, from.distance(to) + fx!(0.5)),
            8 => Joint::distance(from, to).spring(spring),
            9 => Joint::wheel(anchor, FxVec3::Z, FxVec3::Y)
                .suspension(Freedom::FREE.spring(spring))
                .steering(Freedom::FREE),
            _ => Joint::six_axis(anchor, FxVec3::X, FxVec3::Y)
                .freedom(self.pick(&JointAxis::ALL), Freedom::FREE)
                .freedom(self.pick(&JointAxis::ALL), Freedom::FREE),
        };
        let joint = joint.solver(self.solver()).collide(self.rng.chance(fx!(0.2)));
        self.joints.push(self.frame.join(first, second, joint).unwrap());
    }

    /// Gears two joints, if they suit that.
    fn gear(&mut self) {
        let joints = self.joints.clone();
        let [first, second] = [(); 2].map(|()| self.pick(&joints));
        let [a, b] = [first, second].map(|id| self.frame.joint(id).unwrap().bodies()[1]);
        let ratio = self.pick(&[fx!(-1), fx!(0.2), fx!(-8)]);
        drop(self.frame.join(a, b, Joint::gear(first, second, ratio)));
    }
}

pub fn scene(seed: u64) -> Frame {
    let (mut rng, mut assets) = (FxRng::new(seed), AssetDb::builder());
    for name in ["first", "second"] {
        let mut pick = |choices: [Fx; 4]| choices[rng.below(4) as usize];
        let material = PhysicsMaterial::new()
            .friction(pick([fx!(0), fx!(0.5), fx!(1), fx!(2)]))
            .restitution(pick([fx!(0), fx!(0), fx!(0.5), fx!(1)]))
            .rolling_resistance(pick([fx!(0), fx!(0), fx!(0), fx!(0.1)]));
        assets.material(name, material).unwrap();
    }
    let settings = Settings::default().with_default_material(MaterialId::from_name("first"));
    let direct = [fx!(0), fx!(0.5), fx!(1)][rng.below(3) as usize];
    let mut frame = Frame::new(assets.build(), settings);
    let floor = BakedShape::new(Shape::cuboid(fx3!(400, 2, 400))).unwrap();
    let ground = frame.spawn(Body::fixed(floor).position(fx3!(0, -1, 0))).unwrap();

    let mut maker = Maker { rng, frame, bodies: Vec::new(), joints: Vec::new(), direct };
    let (spread, has_locks) = (maker.pick(&[fx!(0.5), fx!(3)]), maker.rng.chance(fx!(0.4)));
    for _ in 0..2 + maker.rng.below(5) {
        maker.spawn(spread, has_locks);
    }
    for _ in 0..maker.pick(&[0, 0, 1, 2, 4, 7]) {
        maker.join(ground);
    }
    for _ in 0..maker.joints.len() {
        maker.gear();
    }
    maker.frame
}

fn components(vector: FxVec3) -> [f64; 3] {
    [vector.x, vector.y, vector.z].map(Fx::to_num)
}

/// Kinetic and potential energy, in joules for each kilogram of the scene.
pub fn energy(frame: &Frame) -> f64 {
    let (mut joules, mut kilograms) = (0.0, 0.0);
    for body in frame.bodies() {
        let (Some(mass), Some((radii, axes))) = (body.mass(), body.gyration()) else { continue };
        let spin = components((body.rotation() * axes).inverse() * body.angular_velocity());
        let spin_speeds =
            spin.into_iter().zip(components(radii)).map(|(spin, radius)| spin * radius);
        let squares: f64 = components(body.velocity())
            .into_iter()
            .chain(spin_speeds)
            .map(|speed| speed * speed)
            .sum();
        joules +=
            mass.to_num::<f64>() * (squares / 2.0 + GRAVITY * components(body.center_of_mass())[1]);
        kilograms += mass.to_num::<f64>();
    }
    joules / kilograms
}

/// What a scene may gain, in joules for each kilogram.
pub fn allowance(frame: &Frame) -> f64 {
    let mut allowance = STEP_ALLOWANCE;
    for body in frame.bodies().filter(|body| body.mass().is_some()) {
        let overlaps =
            frame.query(0).overlap(body.baked_shape().unwrap(), body.pose()).unwrap().all();
        for hit in overlaps.iter().filter(|hit| hit.body < body.id()) {
            allowance += GRAVITY * hit.depth.to_num::<f64>() + PUSH_SPEED * PUSH_SPEED / 2.0;
        }
    }
    allowance
}

/// The greatest gain of energy in a seed's scene, over its allowance.
pub fn gain_over_allowance(seed: u64, stepper: &mut Stepper) -> f64 {
    let mut frame = scene(seed);
    let (start, allowance, mut most) = (energy(&frame), allowance(&frame), f64::MIN);
    for _ in 0..TICKS {
        stepper.advance(&mut frame);
        most = most.max(energy(&frame));
    }
    (most - start) / allowance
}

pub fn assert_gains_no_energy(seed: u64, stepper: &mut Stepper) {
    let gain = gain_over_allowance(seed, stepper);
    assert!(gain <= 1.0, "passive scene {seed} gains {gain:.2} times its allowance");
}
