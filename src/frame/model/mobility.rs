//! How a dynamic body yields to a push, given its inertia and its locks.

use crate::frame::flags::Locks;
use crate::geometry::{MassProperties, SpinFrame};
use crate::math::precise::{Matrix, Rotation, Vector, Wide};

#[derive(Clone, Copy)]
pub(crate) struct Mobility {
    pub locks: Locks,
    pub spin: SpinFrame,
}

impl Mobility {
    /// `matrix` stands for `rotation`.
    #[inline(always)]
    pub fn new(mass: &MassProperties, rotation: Rotation, matrix: &Matrix, locks: Locks) -> Self {
        let spin = mass.spin_frame(rotation, matrix);
        Self {
            locks,
            spin: if locks.intersects(Locks::ROTATION) {
                spin.confined(locks.axes()[1])
            } else {
                spin
            },
        }
    }

    /// The angular velocity from an angular momentum per unit mass. On the way it is a spin speed,
    /// which `limit` must keep below 1e6.
    pub fn spin_from(&self, momentum: Vector, limit: impl FnOnce(Vector) -> Vector) -> Vector {
        self.spin.angular_velocity_of(limit(self.spin.speed_from(momentum)))
    }

    /// The speed that the point at `lever` gains along a unit direction, from a unit of impulse
    /// per unit mass there.
    pub fn response(&self, lever: Vector, direction: Vector) -> Wide {
        let [free, _] = self.locks.restrict([direction, Vector::ZERO]);
        free.length_squared() + self.spin.speed_from(lever.cross(direction)).length_squared()
    }
}
