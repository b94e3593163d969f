//! `box3d SCENE step` prints the microseconds of a step. `rays` prints those of a ray, and the share that
//! hit. Box3D cannot save a world, so it has no rollback frame.
//!
//! Its crate has the C API alone. Every handle here stays valid, since the one world is never destroyed,
//! and every pointer is to a value that outlives its call, or to a hull or a mesh that is never freed.

use std::hint::black_box;

use boxddd_sys::ffi::*;
use lockframe::prelude::{Fx, FxVec3, Shape};
use peers::engine::{CAST_LENGTH, Engine, Run};
use peers::ragdoll::{Articulation, Link};
use peers::scenes::Scene;

/// Box3D has no cylinder, so a prism with so many sides stands for one.
const CYLINDER_SIDES: i32 = 16;

struct Box3d {
    world: b3WorldId,
    tick: u64,
    bodies: Vec<b3BodyId>,
}

enum Collider {
    Sphere(b3Sphere),
    Capsule(b3Capsule),
    Hull(*const b3HullData),
    Mesh(*const b3MeshData),
}

fn vector(v: FxVec3) -> b3Vec3 {
    b3Vec3 { x: v.x.to_num(), y: v.y.to_num(), z: v.z.to_num() }
}

fn collider(shape: &Shape) -> Collider {
    let vectors = |points: &[FxVec3]| points.iter().copied().map(vector).collect::<Vec<_>>().leak();
    // SAFETY: see the module's comment.
    unsafe {
        match *shape {
            Shape::Sphere { radius, .. } => {
                Collider::Sphere(b3Sphere { center: vector(FxVec3::ZERO), radius: radius.to_num() })
            }
            Shape::Capsule { radius, length, .. } => {
                let [center1, center2] = [-length, length].map(|y| vector(FxVec3::Y * (y / 2)));
                Collider::Capsule(b3Capsule { center1, center2, radius: radius.to_num() })
            }
            Shape::Cuboid { size, .. } => {
                let half = vector(size / Fx::from(2));
                Collider::Hull(
                    Box::into_raw(Box::new(b3MakeBoxHull(half.x, half.y, half.z))).cast(),
                )
            }
            Shape::Cylinder { radius, length, .. } => {
                let length = length.to_num();
                Collider::Hull(b3CreateCylinder(
                    length,
                    radius.to_num(),
                    -length / 2.0,
                    CYLINDER_SIDES,
                ))
            }
            Shape::Hull { ref points, .. } => {
                let count = points.len() as i32;
                Collider::Hull(b3CreateHull(vectors(points).as_ptr(), count, count))
            }
            Shape::Mesh { ref vertices, ref triangles, .. } => {
                let indices: Vec<_> =
                    triangles.iter().flatten().map(|&index| index as i32).collect();
                let def = b3MeshDef {
                    vertices: vectors(vertices).as_mut_ptr(),
                    indices: indices.leak().as_mut_ptr(),
                    materialIndices: std::ptr::null_mut(),
                    weldTolerance: 0.0,
                    vertexCount: vertices.len() as i32,
                    triangleCount: triangles.len() as i32,
                    weldVertices: false,
                    useMedianSplit: false,
                    identifyEdges: true,
                };
                Collider::Mesh(b3CreateMesh(&def, std::ptr::null_mut(), 0))
            }
            _ => unreachable!("no scene has another shape"),
        }
    }
}

impl Box3d {
    /// No body starts rotated, so its axes are the world's. A joint's own axis is Z.
    fn join(&self, link: &Link, scene: &Scene) {
        let (Articulation::Ball { axis, .. } | Articulation::Hinge { axis, .. }) =
            link.articulation;
        // SAFETY: see the module's comment.
        unsafe {
            let q = b3ComputeQuatBetweenUnitVectors(vector(FxVec3::Z), vector(axis));
            let attach = |base: &mut b3JointDef| {
                [base.bodyIdA, base.bodyIdB] = link.bodies.map(|body| self.bodies[body]);
                [base.localFrameA, base.localFrameB] = link.bodies.map(|body| b3Transform {
                    p: vector(link.anchor - scene.bodies[body].position),
                    q,
                });
            };
            match link.articulation {
                Articulation::Ball { swing, twist, .. } => {
                    let mut def = b3DefaultSphericalJointDef();
                    attach(&mut def.base);
                    (def.enableConeLimit, def.coneAngle) = (true, swing.to_num());
                    def.enableTwistLimit = true;
                    [def.lowerTwistAngle, def.upperTwistAngle] = [-twist, twist].map(Fx::to_num);
                    b3CreateSphericalJoint(self.world, &def);
                }
                Articulation::Hinge { limits, .. } => {
                    let mut def = b3DefaultRevoluteJointDef();
                    attach(&mut def.base);
                    def.enableLimit = true;
                    [def.lowerAngle, def.upperAngle] = limits.map(Fx::to_num);
                    b3CreateRevoluteJoint(self.world, &def);
                }
            }
        }
    }
}

impl Engine for Box3d {
    fn build(scene: &Scene) -> Self {
        let colliders: Vec<_> = scene.shapes.iter().map(collider).collect();
        // SAFETY: see the module's comment.
        let engine = unsafe {
            let gravity = b3Vec3 { x: 0.0, y: -9.81, z: 0.0 };
            let def = b3WorldDef { gravity, enableSleep: scene.sleep, ..b3DefaultWorldDef() };
            let (world, mut bodies) = (b3CreateWorld(&def), Vec::new());
            let mut shape = b3ShapeDef { density: 1000.0, ..b3DefaultShapeDef() };
            shape.baseMaterial.friction = 0.5;
            for placed in &scene.bodies {
                let mut def = b3DefaultBodyDef();
                if placed.is_dynamic {
                    def.type_ = b3BodyType_b3_dynamicBody;
                }
                [def.position, def.linearVelocity, def.angularVelocity] =
                    [placed.position, placed.velocity, placed.angular_velocity].map(vector);
                let body = b3CreateBody(world, &def);
                match colliders[placed.shape] {
                    Collider::Sphere(ref sphere) => b3CreateSphereShape(body, &shape, sphere),
                    Collider::Capsule(ref capsule) => b3CreateCapsuleShape(body, &shape, capsule),
                    Collider::Hull(hull) => b3CreateHullShape(body, &shape, hull),
                    Collider::Mesh(mesh) => {
                        b3CreateMeshShape(body, &shape, mesh, vector(FxVec3::ONE))
                    }
                };
                bodies.push(body);
            }
            Self { world, bodies, tick: 0 }
        };
        scene.links.iter().for_each(|link| engine.join(link, scene));
        engine
    }

    fn step(&mut self, scene: &Scene) {
        // SAFETY: see the module's comment.
        unsafe {
            for (index, kick) in scene.kicks(self.tick) {
                let (old, kick) = (b3Body_GetLinearVelocity(self.bodies[index]), vector(kick));
                let velocity = b3Vec3 { x: old.x + kick.x, y: old.y + kick.y, z: old.z + kick.z };
                b3Body_SetLinearVelocity(self.bodies[index], velocity);
            }
            b3World_Step(self.world, 1.0 / 60.0, 4);
        }
        self.tick += 1;
    }

    fn cast_ray(&self, origin: FxVec3, direction: FxVec3) -> bool {
        let (origin, way) = (vector(origin), vector(direction * CAST_LENGTH));
        // SAFETY: see the module's comment.
        black_box(unsafe {
            b3World_CastRayClosest(self.world, origin, way, b3DefaultQueryFilter())
        })
        .hit
    }
}

fn main() {
    let [scene, measure] = peers::arguments();
    let mut run = Run::<Box3d>::settled(&scene);
    let figures: Vec<f64> = if measure == "rays" {
        run.time_casts(Box3d::cast_ray).into()
    } else {
        vec![run.time_step()]
    };
    figures.iter().for_each(|figure| println!("{figure}"));
}
