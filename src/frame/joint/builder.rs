//! The description of a joint to make.

use crate::frame::ids::{JointId, UserTag};
use crate::frame::model::{
    Freedom, JointAxis, JointDef, JointKind, LocalFrame, Motor, SolverKind, Spring,
};
use crate::math::{Fx, FxPose, FxVec3};

/// Where a joint is to be fixed to its bodies.
#[derive(Clone, Copy, Debug)]
pub(in crate::frame) enum Attachment {
    /// By the poses that the bodies have when they are joined. `None` is the second's centre of mass.
    AsPosed { anchors: Option<[FxVec3; 2]>, axis: FxVec3, normal: Option<FxVec3>, is_local: bool },
    /// `None` if what was given has no rotation.
    Given([Option<LocalFrame>; 2]),
    /// A gear, which lies where its two joints do.
    Geared([JointId; 2]),
}

/// Describes a joint for [`Frame::join`](crate::frame::Frame::join), which checks it.
///
/// Anchors and axes are in world space, and the poses that the bodies have when they are joined are
/// the joint's rest pose. An axis may have any length but zero.
///
/// ```
/// # use lockframe::prelude::*;
/// # let mut assets = AssetDb::builder();
/// # let leaf = assets.collider("door", Shape::cuboid(fx3!(1, 2, 0.05)))?;
/// # let mut frame = Frame::new(assets.build(), Settings::default());
/// let wall = frame.spawn(Body::fixed(BodyCollider::None))?;
/// let door = frame.spawn(Body::dynamic(leaf).position(fx3!(0.5, 1, 0)))?;
/// let hinge = Joint::hinge(fx3!(0, 1, 0), FxVec3::Y)
///     .limits(fx!(0), fx!(1.5))
///     .spring(Spring::tuned(fx!(0.5), fx!(1)));
/// let hinge = frame.join(wall, door, hinge)?;
/// assert_eq!(frame.joint(hinge)?.position(JointAxis::RotationX), fx!(0));
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Joint {
    pub(in crate::frame) def: JointDef,
    pub(in crate::frame) attachment: Attachment,
}

impl Joint {
    fn new(kind: JointKind, anchors: Option<[FxVec3; 2]>, axis: FxVec3) -> Self {
        Self {
            def: JointDef::new(kind),
            attachment: Attachment::AsPosed { anchors, axis, normal: None, is_local: false },
        }
    }

    /// Welds two bodies together, at the second's centre of mass unless it is given an [`anchor`](Self::anchor).
    pub fn fixed() -> Self {
        Self::new(JointKind::Fixed, None, FxVec3::X)
    }

    /// Lets two bodies turn freely about a point. Limits of swing and twist refer to its [`axis`](Self::axis).
    pub fn ball(anchor: FxVec3) -> Self {
        Self::new(JointKind::Ball, Some([anchor; 2]), FxVec3::X)
    }

    /// Lets two bodies turn about one axis.
    pub fn hinge(anchor: FxVec3, axis: FxVec3) -> Self {
        Self::new(JointKind::Hinge, Some([anchor; 2]), axis)
    }

    /// Lets two bodies slide along one axis, without turning.
    pub fn slider(anchor: FxVec3, axis: FxVec3) -> Self {
        Self::new(JointKind::Slider, Some([anchor; 2]), axis)
    }

    /// Spans from a point of the first body to one of the second, and does nothing until it has
    /// limits, a spring or a motor. With a spring, it is at rest at its present length.
    pub fn distance(from: FxVec3, to: FxVec3) -> Self {
        let mut joint = Self::new(JointKind::Distance, Some([from, to]), FxVec3::X);
        joint.def.rest_length = from.distance(to);
        joint
    }

    /// A [`distance`](Self::distance) joint that keeps its present length.
    pub fn rod(from: FxVec3, to: FxVec3) -> Self {
        Self::distance(from, to).limits(from.distance(to), from.distance(to))
    }

    /// A [`distance`](Self::distance) joint that can go slack, and no longer than `length`.
    pub fn rope(from: FxVec3, to: FxVec3, length: Fx) -> Self {
        Self::distance(from, to).limits(Fx::ZERO, length)
    }

    /// Lets the second body spin about an axle, whose direction is that of a positive spin by the
    /// right-hand rule. Its [`suspension`](Self::suspension) travels along `up`, and its
    /// [`steering`](Self::steering) turns about that. Both are locked until they are set.
    pub fn wheel(center: FxVec3, axle: FxVec3, up: FxVec3) -> Self {
        Self::new(JointKind::Wheel, Some([center; 2]), axle).normal(up)
    }

    /// A joint whose six axes are each locked until they are given a [`freedom`](Self::freedom).
    pub fn six_axis(anchor: FxVec3, x_axis: FxVec3, y_axis: FxVec3) -> Self {
        Self::new(JointKind::SixAxis, Some([anchor; 2]), x_axis).normal(y_axis)
    }

    /// Couples two hinges or sliders: the second moves `ratio` radians or metres for each that the
    /// first does. So wheels in mesh have a negative ratio, and a pinion drives its rack by its radius.
    ///
    /// Join it from a body of the first joint to one of the second: the wheels, or the pinion and the
    /// rack. It starts from the poses at the next step, and is removed with either joint.
    ///
    /// ```
    /// # use lockframe::prelude::*;
    /// # let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
    /// # let wheel = Body::dynamic(BakedShape::new(Shape::sphere(fx!(0.5)))?);
    /// # let case = frame.spawn(Body::fixed(BodyCollider::None))?;
    /// # let (small, large) = (frame.spawn(wheel.clone())?, frame.spawn(wheel.position(FxVec3::X))?);
    /// let drive = Joint::hinge(FxVec3::ZERO, FxVec3::Z).motor(Motor::new(fx!(6), fx!(5000)));
    /// let input = frame.join(case, small, drive)?;
    /// let output = frame.join(case, large, Joint::hinge(FxVec3::X, FxVec3::Z))?;
    /// frame.join(small, large, Joint::gear(input, output, fx!(-0.25)))?;
    /// # for _ in 0..30 { frame = step(&frame); }
    /// assert!((frame.joint(output)?.velocity(JointAxis::RotationX) + fx!(1.5)).abs() < fx!(0.001));
    /// # Ok::<(), lockframe::Error>(())
    /// ```
    pub fn gear(first: JointId, second: JointId, ratio: Fx) -> Self {
        Self {
            def: JointDef { ratio, ..JointDef::new(JointKind::Gear) },
            attachment: Attachment::Geared([first, second]),
        }
    }

    /// A joint of any kind but a gear, by its anchor and axes in each body's own axes, at scale 1. If the
    /// bodies' poses do not fit, it draws them together.
    pub fn from_local_frames(kind: JointKind, frames: [FxPose; 2]) -> Self {
        Self {
            def: JointDef::new(kind),
            attachment: Attachment::Given(frames.map(LocalFrame::from_fx)),
        }
    }

    /// Moves the anchor. This and the next three do nothing to a joint with local frames.
    pub fn anchor(mut self, anchor: FxVec3) -> Self {
        if let Attachment::AsPosed { anchors, .. } = &mut self.attachment {
            *anchors = Some([anchor; 2]);
        }
        self
    }

    /// Sets the joint's X axis.
    pub fn axis(mut self, direction: FxVec3) -> Self {
        if let Attachment::AsPosed { axis, .. } = &mut self.attachment {
            *axis = direction;
        }
        self
    }

    /// Sets the joint's Y axis, as the part of a direction that is square to X.
    pub fn normal(mut self, direction: FxVec3) -> Self {
        if let Attachment::AsPosed { normal, .. } = &mut self.attachment {
            *normal = Some(direction);
        }
        self
    }

    /// Takes the anchors and axes as given in the first body's own axes, not in the world's.
    pub fn local(mut self) -> Self {
        if let Attachment::AsPosed { is_local, .. } = &mut self.attachment {
            *is_local = true;
        }
        self
    }

    /// Sets what restrains one axis, which must be one that this [kind](JointKind) has.
    pub fn freedom(mut self, axis: JointAxis, freedom: Freedom) -> Self {
        self.def.freedoms[axis as usize] = freedom;
        self
    }

    /// Limits the [main axis](JointKind::main_axis), in metres or radians.
    pub fn limits(mut self, min: Fx, max: Fx) -> Self {
        self.def.main_freedom().limits = Some([min, max]);
        self
    }

    /// Puts a spring on the main axis.
    pub fn spring(mut self, spring: Spring) -> Self {
        self.def.main_freedom().spring = Some(spring);
        self
    }

    /// Puts a motor on the main axis.
    pub fn motor(mut self, motor: Motor) -> Self {
        self.def.main_freedom().motor = Some(motor);
        self
    }

    /// Gives the main axis dry friction, in N or N·m. A ball has it about each of its three axes.
    pub fn friction(mut self, friction: impl Into<Option<Fx>>) -> Self {
        self.def.set_friction(friction.into());
        self
    }

    /// Sets a wheel's freedom along Y.
    pub fn suspension(self, freedom: Freedom) -> Self {
        self.freedom(JointAxis::Y, freedom)
    }

    /// Sets a wheel's freedom about Y.
    pub fn steering(self, freedom: Freedom) -> Self {
        self.freedom(JointAxis::RotationY, freedom)
    }

    /// Keeps the axis of a ball or six-axis joint within a cone, of a half angle from 0 to π.
    pub fn swing_limit(mut self, radians: impl Into<Option<Fx>>) -> Self {
        self.def.swing_limit = radians.into();
        self
    }

    /// Has the joint break once its force, as the mean over a step, exceeds this many newtons.
    pub fn break_force(mut self, newtons: impl Into<Option<Fx>>) -> Self {
        self.def.break_force = newtons.into();
        self
    }

    /// As [`break_force`](Self::break_force), for the torque about the anchor in N·m.
    pub fn break_torque(mut self, newton_metres: impl Into<Option<Fx>>) -> Self {
        self.def.break_torque = newton_metres.into();
        self
    }

    /// Sets whether the two bodies collide with each other. By default they do not.
    pub fn collide(mut self, bodies_collide: bool) -> Self {
        self.def.collide = bodies_collide;
        self
    }

    /// Chooses the solver for this joint, whatever its bodies have chosen for their contacts.
    pub fn solver(mut self, solver: SolverKind) -> Self {
        self.def.solver = solver;
        self
    }

    /// Sets the game's own number for the joint, which events report.
    pub fn tag(mut self, tag: impl Into<UserTag>) -> Self {
        self.def.tag = tag.into();
        self
    }
}
