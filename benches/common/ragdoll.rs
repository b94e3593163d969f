//! A ragdoll of 11 bodies, standing with its feet at the origin, described for any engine.

use lockframe::prelude::*;

/// About an axis in world space, with limits in radians.
#[derive(Clone, Copy)]
pub enum Articulation {
    Ball { axis: FxVec3, swing: Fx, twist: Fx },
    Hinge { axis: FxVec3, limits: [Fx; 2] },
}

/// A joint between two bodies, by their indices.
#[derive(Clone, Copy)]
pub struct Link {
    pub bodies: [usize; 2],
    pub anchor: FxVec3,
    pub articulation: Articulation,
}

impl Link {
    /// The same in a copy whose bodies begin at `first`.
    #[allow(dead_code, reason = "the tests make no copies")]
    pub fn moved(self, first: usize, offset: FxVec3) -> Self {
        Self { bodies: self.bodies.map(|body| first + body), anchor: self.anchor + offset, ..self }
    }

    pub fn joint(&self) -> Joint {
        match self.articulation {
            Articulation::Ball { axis, swing, twist } => {
                Joint::ball(self.anchor).axis(axis).swing_limit(swing).limits(-twist, twist)
            }
            Articulation::Hinge { axis, limits: [min, max] } => {
                Joint::hinge(self.anchor, axis).limits(min, max)
            }
        }
    }
}

/// Each body's shape and position, and the joints.
pub fn ragdoll() -> (Vec<(Shape, FxVec3)>, Vec<Link>) {
    let mut bodies = vec![
        (Shape::cuboid(fx3!(0.32, 0.2, 0.2)), fx3!(0, 1.05, 0)),
        (Shape::cuboid(fx3!(0.36, 0.36, 0.2)), fx3!(0, 1.35, 0)),
        (Shape::sphere(fx!(0.11)), fx3!(0, 1.67, 0)),
    ];
    let ball = |axis: FxVec3, swing: Fx| Articulation::Ball { axis, swing, twist: fx!(0.5) };
    let mut links = vec![
        Link { bodies: [0, 1], anchor: fx3!(0, 1.16, 0), articulation: ball(FxVec3::Y, fx!(0.5)) },
        Link { bodies: [1, 2], anchor: fx3!(0, 1.55, 0), articulation: ball(FxVec3::Y, fx!(0.7)) },
    ];
    for side in [Fx::NEG_ONE, Fx::ONE] {
        let limbs = [
            (0, fx3!(0.1, 0.94, 0), fx!(0.47), fx!(0.07), FxVec3::X),
            (1, fx3!(0.25, 1.5, 0), fx!(0.32), fx!(0.05), -FxVec3::X),
        ];
        for (trunk, root, length, radius, bend) in limbs {
            let (root, upper) = (FxVec3 { x: root.x * side, ..root }, bodies.len());
            let down = |halves: i64| root - FxVec3::Y * (length * halves / 2);
            bodies.extend(
                [1, 3].map(|halves| (Shape::capsule(radius, length - radius * 2), down(halves))),
            );
            links.push(Link {
                bodies: [trunk, upper],
                anchor: root,
                articulation: ball(-FxVec3::Y, fx!(1.2)),
            });
            let articulation = Articulation::Hinge { axis: bend, limits: [fx!(0), fx!(2.3)] };
            links.push(Link { bodies: [upper, upper + 1], anchor: down(2), articulation });
        }
    }
    (bodies, links)
}
