//! Short ways to set up a scene and to read it in `f64`.

use std::ops::{Add, Mul, Sub};

use lockframe::assets::AssetDbBuilder;
pub use lockframe::frame::FrameError;
pub use lockframe::geometry::ShapeError;
pub use lockframe::prelude::*;

pub const G: f64 = 9.81;

pub const SOLVERS: [SolverKind; 2] = [SolverKind::Iterative, SolverKind::Direct];

pub fn fx(value: f64) -> Fx {
    Fx::from_num(value)
}

/// A vector of the reference calculations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct V(pub f64, pub f64, pub f64);

impl V {
    pub fn of(vector: FxVec3) -> Self {
        Self(vector.x.to_num(), vector.y.to_num(), vector.z.to_num())
    }

    pub fn fx(self) -> FxVec3 {
        FxVec3::new(fx(self.0), fx(self.1), fx(self.2))
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    pub fn cross(self, o: Self) -> Self {
        Self(self.1 * o.2 - self.2 * o.1, self.2 * o.0 - self.0 * o.2, self.0 * o.1 - self.1 * o.0)
    }

    pub fn each(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self(f(self.0, other.0), f(self.1, other.1), f(self.2, other.2))
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn rotated(self, rotation: FxQuat) -> Self {
        let [x, y, z, w] = rotation.to_array().map(Fx::to_num::<f64>);
        let (axis, scale) = (V(x, y, z), 2.0 / (x * x + y * y + z * z + w * w));
        self + (axis.cross(self) * w + axis.cross(axis.cross(self))) * scale
    }
}

impl Add for V {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.each(other, f64::add)
    }
}

impl Sub for V {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.each(other, f64::sub)
    }
}

impl Mul<f64> for V {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor, self.2 * factor)
    }
}

pub fn at(x: f64, y: f64, z: f64) -> FxVec3 {
    V(x, y, z).fx()
}

pub fn cube(edge: f64) -> Shape {
    Shape::cuboid(at(edge, edge, edge))
}

pub fn ball(radius: f64) -> Shape {
    Shape::sphere(fx(radius))
}

pub fn cylinder(radius: f64, length: f64) -> Shape {
    Shape::cylinder(fx(radius), fx(length))
}

pub fn elastic() -> PhysicsMaterial {
    friction(0.0).restitution(fx!(1))
}

/// A many-sided prism along Y.
pub fn prism(sides: u32, radius: f64, height: f64) -> Shape {
    let angles = (0..sides).map(|side| f64::from(side) / f64::from(sides) * std::f64::consts::TAU);
    Shape::hull(
        angles
            .flat_map(|a| [-0.5, 0.5].map(|y| at(radius * a.cos(), y * height, radius * a.sin()))),
    )
}

/// A square mesh around the origin, with heights from a function.
pub fn grid(cells: u32, cell: f64, height: impl Fn(f64, f64) -> f64) -> Shape {
    let row = cells + 1;
    let coordinate = |i: u32| (f64::from(i) - f64::from(cells) / 2.0) * cell;
    let places = (0..row * row).map(|i| (coordinate(i % row), coordinate(i / row)));
    let corners = (0..cells * cells).map(|i| i / cells * row + i % cells);
    let triangles = corners.flat_map(|c| [[c, c + row, c + 1], [c + 1, c + row, c + row + 1]]);
    Shape::mesh(
        places.map(|(x, z)| at(x, height(x, z), z)).collect::<Vec<_>>(),
        triangles.collect::<Vec<_>>(),
    )
}

pub fn friction(coefficient: f64) -> PhysicsMaterial {
    PhysicsMaterial::new().friction(fx(coefficient))
}

/// Collects assets and bodies, which `start` spawns in order.
pub struct Setup {
    pub settings: Settings,
    assets: AssetDbBuilder,
    named: u32,
    bodies: Vec<Body>,
}

impl Setup {
    pub fn new() -> Self {
        Self {
            settings: Settings::default(),
            assets: AssetDb::builder(),
            named: 0,
            bodies: Vec::new(),
        }
    }

    pub fn weightless() -> Self {
        Self::new().gravity(V::default())
    }

    pub fn gravity(self, gravity: V) -> Self {
        Self { settings: self.settings.with_gravity(gravity.fx()).unwrap(), ..self }
    }

    /// Tilts gravity, so that the level ground slopes down along X.
    pub fn slope(self, radians: f64) -> Self {
        self.gravity(V(radians.sin(), -radians.cos(), 0.0) * G)
    }

    pub fn rate(self, hertz: u32) -> Self {
        Self { settings: self.settings.with_tick_rate(hertz).unwrap(), ..self }
    }

    pub fn sleepless(self) -> Self {
        Self { settings: self.settings.with_sleep(false), ..self }
    }

    /// Sets the default material.
    pub fn made_of(mut self, material: PhysicsMaterial) -> Self {
        self.settings = self.settings.with_default_material(self.material(material));
        self
    }

    /// Adds a wide static box whose top is at 0.
    pub fn ground(mut self) -> Self {
        self.fixed(Shape::cuboid(fx3!(2000, 2, 2000)), |body| body.position(fx3!(0, -1, 0)));
        self
    }

    pub fn material(&mut self, material: PhysicsMaterial) -> MaterialId {
        self.named += 1;
        self.assets.material(&self.named.to_string(), material).unwrap()
    }

    pub fn collider(&mut self, shape: Shape) -> ColliderId {
        self.named += 1;
        self.assets.collider(&self.named.to_string(), shape).unwrap()
    }

    /// Returns the body's index in the simulation.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub fn body(
        &mut self,
        kind: BodyKind,
        shape: Shape,
        finish: impl FnOnce(Body) -> Body,
    ) -> usize {
        let collider = self.collider(shape);
        self.add(finish(Body::new(kind, collider)))
    }

    pub fn fixed(&mut self, shape: Shape, finish: impl FnOnce(Body) -> Body) -> usize {
        self.body(BodyKind::Static, shape, finish)
    }

    pub fn dynamic(&mut self, shape: Shape, finish: impl FnOnce(Body) -> Body) -> usize {
        self.body(BodyKind::Dynamic, shape, finish)
    }

    /// Adds a static body without a collider, to join others to.
    pub fn anchor(&mut self) -> usize {
        self.add(Body::fixed(BodyCollider::None))
    }

    pub fn start(self) -> Sim {
        let mut frame = Frame::new(self.assets.build(), self.settings);
        let ids = self.bodies.into_iter().map(|body| frame.spawn(body).unwrap()).collect();
        Sim { frame, ids, stepper: Stepper::new() }
    }
}

pub struct Sim {
    pub frame: Frame,
    pub ids: Vec<BodyId>,
    stepper: Stepper,
}

impl Sim {
    pub fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    /// Runs, and looks after each tick.
    pub fn watch(&mut self, seconds: f64, mut look: impl FnMut(&mut Self)) {
        for _ in 0..(seconds * f64::from(self.frame.settings().tick_rate())).round() as u32 {
            self.tick();
            look(self);
        }
    }

    pub fn tick(&mut self) {
        self.stepper.advance(&mut self.frame);
    }

    pub fn body(&self, index: usize) -> BodyRef<'_> {
        self.frame.body(self.ids[index]).unwrap()
    }

    pub fn edit(&mut self, index: usize) -> BodyMut<'_> {
        self.frame.body_mut(self.ids[index]).unwrap()
    }

    pub fn join(&mut self, first: usize, second: usize, joint: Joint) -> JointId {
        self.frame.join(self.ids[first], self.ids[second], joint).unwrap()
    }

    pub fn joint(&self, id: JointId) -> lockframe::frame::JointRef<'_> {
        self.frame.joint(id).unwrap()
    }

    pub fn coordinate(&self, id: JointId, axis: JointAxis) -> f64 {
        self.joint(id).position(axis).to_num()
    }

    /// How far apart a joint's two anchors are.
    pub fn gap(&self, id: JointId) -> f64 {
        let [first, second] = self.joint(id).frames();
        V::of(second.position - first.position).length()
    }

    pub fn position(&self, index: usize) -> V {
        V::of(self.body(index).position())
    }

    pub fn mass(&self, index: usize) -> f64 {
        self.body(index).mass().unwrap().to_num()
    }

    /// The moment of inertia about an axis of the world through the centre of mass.
    pub fn inertia(&self, index: usize, axis: V) -> f64 {
        let (radii, axes) = self.body(index).gyration().unwrap();
        let arm = axis
            .rotated((self.body(index).rotation() * axes).inverse())
            .each(V::of(radii), f64::mul);
        self.mass(index) * arm.dot(arm)
    }

    /// Runs, and collects the contacts that begin and those that end.
    pub fn contacts(&mut self, seconds: f64) -> [Vec<ContactEvent>; 2] {
        let mut found = [Vec::new(), Vec::new()];
        self.watch(seconds, |sim| {
            for event in sim.frame.events() {
                match event {
                    PhysicsEvent::ContactBegan(contact) => found[0].push(contact),
                    PhysicsEvent::ContactEnded(contact) => found[1].push(contact),
                    _ => {}
                }
            }
        });
        found
    }

    /// The error of an edit that must fail and change nothing.
    pub fn refusal<T: std::fmt::Debug, E: std::error::Error>(
        &mut self,
        edit: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> E {
        let before = self.frame.clone();
        let error = edit(self).unwrap_err();
        assert_eq!(step(&self.frame).checksum(), step(&before).checksum(), "{error}");
        assert_eq!(self.frame.checksum(), before.checksum(), "{error}");
        error
    }

    pub fn velocity(&self, index: usize) -> V {
        V::of(self.body(index).velocity())
    }

    pub fn spin(&self, index: usize) -> V {
        V::of(self.body(index).angular_velocity())
    }

    /// Angular momentum over mass.
    pub fn momentum(&self, index: usize) -> V {
        let body = self.body(index);
        let (radii, axes) = body.gyration().unwrap();
        let axes = body.rotation() * axes;
        self.spin(index)
            .rotated(axes.inverse())
            .each(V::of(radii), |spin, k| spin * k * k)
            .rotated(axes)
    }

    /// Kinetic and potential energy, in joules.
    pub fn energy(&self, index: usize) -> f64 {
        let (body, velocity) = (self.body(index), self.velocity(index));
        let kinetic = (velocity.dot(velocity) + self.spin(index).dot(self.momentum(index))) / 2.0;
        let potential = -V::of(self.frame.settings().gravity()).dot(V::of(body.center_of_mass()));
        body.mass().unwrap().to_num::<f64>() * (kinetic + potential)
    }
}

/// Asserts that a number is within a tolerance of another.
macro_rules! assert_near {
    ($actual:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (actual, expected, tolerance): (f64, f64, f64) = ($actual, $expected, $tolerance);
        let context = String::new() $(+ &format!($($context)+))?;
        let name = stringify!($actual);
        assert!((actual - expected).abs() <= tolerance, "{name} is {actual}, not {expected} ± {tolerance}. {context}");
    }};
}
pub(crate) use assert_near;

/// The settings of a property test, whose cases are the same on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

/// The generator of a random scene. `TEST_SEED=N` gives every such test other scenes.
pub fn scene_rng(seed: u64) -> FxRng {
    let run: u64 = std::env::var("TEST_SEED").map_or(0, |run| run.parse().expect("a whole number"));
    FxRng::new(seed.wrapping_add(run << 32))
}
