//! What the plan says of one constraint.

use crate::step::bodies::StepJoint;
use crate::step::islands::ContactLink;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Iterative,
    /// It would be too soft, and is solved directly unless its group costs too much.
    Stiff,
    /// The game asks for the direct solver.
    Direct,
}

#[derive(Clone, Copy)]
pub struct PlannedContact {
    pub link: ContactLink,
    pub need: Need,
}

#[derive(Clone, Copy)]
pub struct PlannedJoint {
    pub joint: StepJoint,
    pub need: Need,
    /// Whether neither of its dynamic bodies has another joint.
    pub is_alone: bool,
    /// Whether it gets the default friction of a figure that lies on the ground.
    pub is_limp: bool,
}
