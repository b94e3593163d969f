//! The three angles of a joint, and their whole turns.

use super::swing_twist::{MAX_RATE, SwingTwist};
use crate::math::precise::{Real, Rotation, Vector, real};

/// An angle that is this far past a limit, in radians, was put there and did not overshoot.
const MAX_OVERSHOOT: Real = real!(0.25);

/// The angles about X, Y and Z. The dot product of a gradient with a relative angular velocity is the
/// rate of its angle. Both are in the joint's first set of axes.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointAngles {
    pub values: [Real; 3],
    pub gradients: [Vector; 3],
    /// The swing's whole angle and its axis, for a cone.
    pub cone: (Real, Vector),
}

impl JointAngles {
    /// A swing and a twist have a pole at half a turn. Where only one axis can swing, Cardan angles
    /// equal them and have none within reach.
    #[inline]
    pub fn between(rotations: [Rotation; 2], only_swing_axis: Option<usize>) -> Self {
        if let Some(axis) = only_swing_axis {
            return Self::cardan(rotations, axis);
        }
        let angles = SwingTwist::between(rotations);
        Self {
            values: [angles.twist, angles.swing_about(1), angles.swing_about(2)],
            gradients: [
                angles.twist_gradient(),
                angles.swing_gradient(1),
                angles.swing_gradient(2),
            ],
            cone: (angles.swing, angles.swing_axis),
        }
    }

    /// The angles of a universal joint: a heading about the first body's `outer` axis, an elevation
    /// towards that axis, and a twist about the second body's X.
    fn cardan([first, second]: [Rotation; 2], outer: usize) -> Self {
        let (matrix, up) = ((first.inverse() * second).to_matrix(), Vector::AXES[outer]);
        let (x, up_in_second) = (matrix.column(0), matrix.rows[outer]);
        let (level, cos) = x.reject_from(up).direction_and_length().unwrap_or_default();
        let secant = (Real::ONE / cos).min(MAX_RATE);
        let (left, sign) = (up.cross(Vector::X), if outer == 1 { 1 } else { -1 });

        let mut angles = Self::default();
        angles.values[0] = Real::angle_of(up_in_second.dot(left), up_in_second[outer]);
        angles.gradients[0] = level * secant;
        angles.values[outer] = Real::angle_of(level.dot(left), level.x);
        angles.gradients[outer] = up - level * (x[outer] * secant);
        angles.values[3 - outer] = Real::angle_with(x[outer], cos) * sign;
        angles.gradients[3 - outer] = level.cross(up) * sign;
        angles
    }
}

/// Which of the angles that differ by whole turns a joint has.
#[derive(Clone, Copy)]
pub(crate) enum Winding {
    /// The nearest to the last.
    Counted,
    /// The same, unless that is far outside these limits and another is nearer to them.
    Within([Real; 2]),
    /// The nearest to this.
    Around(Real),
}

impl Winding {
    #[inline]
    pub fn unwrap(self, angle: Real, last: Real) -> Real {
        match self {
            Self::Counted => angle.turned_towards(last),
            Self::Around(center) => angle.turned_towards(center),
            Self::Within([min, max]) => {
                let followed = angle.turned_towards(last);
                let is_near = (min - MAX_OVERSHOOT..=max + MAX_OVERSHOOT).contains(&followed);
                if is_near || max - min > Real::PI * 2 + MAX_OVERSHOOT {
                    followed
                } else {
                    angle.turned_towards((min + max).half())
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::FxRng;

    fn turn(axis: usize, angle: Real) -> Rotation {
        Rotation::from_scaled_axis(Vector::AXES[axis] * angle)
    }

    #[test]
    fn cardan_angles_undo_their_turns_and_follow_their_gradients() {
        let mut rng = FxRng::new(1);
        let mut up_to = |most: i32| Real::from_int(rng.below(2 * most as u64) as i32 - most) / 100;
        for outer in [1, 2].repeat(50) {
            let mut wanted = [up_to(310); 3];
            (wanted[outer], wanted[3 - outer]) = (up_to(310), up_to(100));
            let second = turn(outer, wanted[outer])
                * turn(3 - outer, wanted[3 - outer])
                * turn(0, wanted[0]);
            let nudge = Vector::from_fn(|_| up_to(100) / 10000);
            let [before, after] = [second, Rotation::from_scaled_axis(nudge) * second]
                .map(|second| JointAngles::between([Rotation::IDENTITY, second], Some(outer)));
            for (axis, wanted) in wanted.into_iter().enumerate() {
                let change = after.values[axis] - before.values[axis];
                assert!((before.values[axis] - wanted).abs() < real!(0.000001));
                assert!((before.gradients[axis].dot(nudge) - change).abs() < real!(0.000001));
            }
        }
    }

    #[test]
    fn an_angle_past_a_limit_comes_back_the_short_way() {
        let turn = Real::PI * 2;
        let door = Winding::Within([Real::ZERO, real!(3)]);
        assert_eq!(door.unwrap(real!(-3), Real::ZERO), turn - real!(3));
        let dial = Winding::Within([real!(-3.14), real!(3.14)]);
        assert_eq!(dial.unwrap(real!(-3.1), real!(3.14)), turn - real!(3.1));
        let winch = Winding::Within([Real::ZERO, real!(20)]);
        assert_eq!(winch.unwrap(real!(2), real!(20)), turn * 3 + real!(2));
    }
}
