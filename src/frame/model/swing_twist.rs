//! How a joint's second set of axes is turned against its first: a twist about the second's X, and
//! then a swing that takes the first's X to that by the shortest way.

use crate::math::precise::{Real, Rotation, Vector, real};

/// Near a swing of half a turn the angles change without bound. Their rates are held to this.
pub(super) const MAX_RATE: Real = real!(8);

/// All vectors are in the first set of axes.
#[derive(Clone, Copy, Default)]
pub(super) struct SwingTwist {
    /// From −π to π.
    pub twist: Real,
    /// From 0 to π.
    pub swing: Real,
    /// The axis of the swing, which is square to X.
    pub swing_axis: Vector,
    /// tan(swing / 2), and swing · cot(swing).
    lean: Real,
    fan: Real,
}

impl SwingTwist {
    #[inline]
    pub fn between([first, second]: [Rotation; 2]) -> Self {
        let Rotation { axis: Vector { x, y, z }, w } = first.inverse() * second;
        // The twist is (x, 0, 0, w) normalised, and the swing what is left: (0, u, v, cos).
        let (cos_squared, sin_squared) = (x.times(x) + w.times(w), y.times(y) + z.times(z));
        let per_cos = cos_squared.inverse_sqrt().min(real!(1000000));
        let (twist_sin, twist_cos) = (x * per_cos, w * per_cos);
        let twist = Real::angle_with(twist_sin.times_sign_of(w), twist_cos.abs()) * 2;
        if sin_squared < real!(0.000000001).times(real!(0.001)) {
            return Self { twist, swing_axis: Vector::Y, fan: Real::ONE, ..Self::default() };
        }
        let (u, v) = if twist_sin.abs() + twist_cos.abs() < real!(0.5) {
            (y, z)
        } else {
            (
                (y.times(twist_cos) - z.times(twist_sin)).round(),
                (z.times(twist_cos) + y.times(twist_sin)).round(),
            )
        };
        let (per_sin, cos) =
            (sin_squared.inverse_sqrt(), (x.times(twist_sin) + w.times(twist_cos)).round());
        let swing_axis = Vector::new(Real::ZERO, u * per_sin, v * per_sin);
        let sin = (u.times(swing_axis.y) + v.times(swing_axis.z)).round();
        let half = Real::angle_with(sin, cos);
        let lean = (sin * per_cos).min(MAX_RATE);
        Self { twist, swing: half * 2, swing_axis, lean, fan: half * (cos * per_sin - lean) }
    }

    /// Where the swing has taken X, as a direction square to that.
    #[inline]
    fn outward(&self) -> Vector {
        Vector::new(Real::ZERO, self.swing_axis.z, -self.swing_axis.y)
    }

    /// The dot product of this with a relative angular velocity is the rate of the twist.
    #[inline]
    pub fn twist_gradient(&self) -> Vector {
        Vector::X + self.outward() * self.lean
    }

    /// The part of the swing about Y or Z.
    #[inline]
    pub fn swing_about(&self, axis: usize) -> Real {
        self.swing * self.swing_axis[axis]
    }

    /// The same for [`swing_about`](Self::swing_about). A turn about the swing's axis adds to its
    /// angle, and one across that wheels the axis round. Neither is changed by a twist.
    #[inline]
    pub fn swing_gradient(&self, axis: usize) -> Vector {
        let outward = self.outward();
        let wheeling = Vector { x: -self.swing, ..outward * self.fan };
        self.swing_axis * self.swing_axis[axis] + wheeling * outward[axis]
    }
}
