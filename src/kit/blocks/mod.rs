//! Bodies built from blocks of 0.25 m, which can be added to and cut apart in play.
//!
//! Such a body is an ordinary one with a compound of boxes, so all of it is in the frame and rolls back.
//!
//! ```
//! use lockframe::kit::blocks::{self, Part};
//! use lockframe::prelude::*;
//!
//! let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
//! let body = Body::dynamic(BodyCollider::None);
//! let beam = blocks::spawn(&mut frame, body, &[Part::new(1, [18, 0, 0], [4, 1, 1])])?;
//! assert_eq!(frame.body(beam)?.position(), fx3!(4, 0, 0)); // the corner of its cell
//!
//! blocks::add_part(&mut frame, beam, Part::new(2, [6, 0, 0], [1, 1, 1]))?; // from that origin
//! blocks::add_part(&mut frame, beam, Part::new(3, [7, 0, 0], [2, 1, 1]))?;
//! assert_eq!(blocks::cut_part(&mut frame, beam, 2)?.pieces.len(), 1);
//! # Ok::<(), lockframe::Error>(())
//! ```

mod blueprint;
mod cut;
mod error;
mod part;
mod pieces;
mod units;

use alloc::vec::Vec;

pub use self::blueprint::{Blueprint, Pasted};
pub use self::cut::{Cut, Piece, cut_part};
pub use self::error::BlockError;
pub use self::part::{Part, PartId, origin_for};
pub use self::units::{BlockVec, Blocks};
use crate::frame::{Body, BodyId, BodyKind, BodyRef, Frame, Joint, JointId};
use crate::geometry::{BakedShape, Shape};
use crate::math::{Fx, FxPose, FxQuat, mul_div};

/// The compound of some parts, for an asset or for a body with an origin of the game's choosing.
///
/// # Errors
/// There are no parts, one is empty or out of range, or two overlap or have the same id.
pub fn bake(parts: &[Part]) -> Result<BakedShape, BlockError> {
    let children: Vec<_> = parts.iter().map(|part| part.to_child()).collect::<Result<_, _>>()?;
    let shape = BakedShape::new(Shape::compound(children))?;
    parts.iter().try_for_each(|part| check_room(&shape, part))?;
    Ok(shape)
}

/// Adds a body with parts whose corners are given in the world's grid. Its origin is that of
/// [`origin_for`], and all later parts are relative to that. `body` gives all but its collider and pose.
///
/// # Errors
/// As for [`bake`] and [`Frame::spawn`].
pub fn spawn(frame: &mut Frame, body: Body, parts: &[Part]) -> Result<BodyId, BlockError> {
    let origin = origin_for(parts);
    let parts: Vec<_> = parts.iter().map(|&part| Part { at: part.at - origin, ..part }).collect();
    Ok(frame.spawn(
        body.collider(bake(&parts)?).pose(FxPose::new(origin.to_meters(), FxQuat::IDENTITY)),
    )?)
}

/// Adds a body on a joint. It inherits its parent's origin, orientation, scale, world and motion, so its
/// parts and the joint's anchor and axes are given in the parent's axes. From then on it moves by itself.
///
/// # Errors
/// As for [`spawn`] and [`Frame::join`].
pub fn spawn_on_joint(
    frame: &mut Frame,
    parent: BodyId,
    joint: Joint,
    body: Body,
    parts: &[Part],
) -> Result<(BodyId, JointId), BlockError> {
    let shape = bake(parts)?;
    atomically(frame, |frame, before| {
        let held = before.body(parent)?;
        let child = frame.spawn(
            body.collider(shape)
                .parent(None)
                .pose(held.pose())
                .scale(held.scale())
                .world(held.world()),
        )?;
        move_along(frame, child, &held)?;
        Ok((child, frame.join(parent, child, joint.local())?))
    })
}

/// Adds a part to a body, whose origin stays while its mass and centre of mass follow. The part need
/// not touch another. The cost grows with the logarithm of the number of parts.
///
/// # Errors
/// The body is not made of blocks, the part is empty, overlaps another or has its id, or the body
/// would be out of range.
pub fn add_part(frame: &mut Frame, body: BodyId, part: Part) -> Result<(), BlockError> {
    let (child, shape) = (part.to_child()?, shape_of(&frame.body(body)?)?);
    if shape.child(part.id).is_some() {
        return Err(BlockError::DuplicatePart(part.id));
    }
    check_room(&shape, &part)?;
    atomically(frame, |frame, before| {
        frame.body_mut(body)?.add_child(child)?;
        share_mass(frame, body, &before.body(body)?)
    })
}

/// A body's parts, in order of id. One that is not made of blocks has none.
pub fn parts(body: &BodyRef<'_>) -> Vec<Part> {
    body.baked_shape()
        .into_iter()
        .flat_map(BakedShape::children)
        .filter_map(Part::from_child)
        .collect()
}

/// One part of a body.
pub fn part(body: &BodyRef<'_>, id: impl Into<PartId>) -> Option<Part> {
    Part::from_child(body.baked_shape()?.child(id.into())?)
}

/// The part of a body that fills a block, given relative to its origin.
pub fn part_at(body: &BodyRef<'_>, block: impl Into<BlockVec>) -> Option<Part> {
    let probe = Part::new(0, block, [1, 1, 1]);
    parts_near(body.baked_shape()?, &probe).find(|part| part.overlaps(&probe))
}

fn shape_of(body: &BodyRef<'_>) -> Result<BakedShape, BlockError> {
    let shape = body.baked_shape().filter(|shape| shape.children().next().is_some());
    shape.cloned().ok_or(BlockError::NotBlocks(body.id()))
}

/// The parts that overlap or touch one, which may be among them.
fn parts_near<'a>(shape: &'a BakedShape, part: &Part) -> impl Iterator<Item = Part> + use<'a> {
    shape.children_near(part.aabb()).into_iter().filter_map(Part::from_child)
}

fn check_room(shape: &BakedShape, part: &Part) -> Result<(), BlockError> {
    let other = parts_near(shape, part).find(|other| other.id != part.id && other.overlaps(part));
    other.map_or(Ok(()), |other| Err(BlockError::Overlap([part.id, other.id])))
}

/// Gives a body the motion that it would have as a part of another.
fn move_along(frame: &mut Frame, id: BodyId, leader: &BodyRef<'_>) -> Result<(), BlockError> {
    let mut body = frame.body_mut(id)?;
    if body.kind() != BodyKind::Static {
        body.set_velocity(leader.velocity_at(body.center_of_mass()));
        body.set_angular_velocity(leader.angular_velocity());
    }
    Ok(())
}

/// If `model` has a given mass, gives a body the mass that it would have at the same density.
fn share_mass(frame: &mut Frame, id: BodyId, model: &BodyRef<'_>) -> Result<(), BlockError> {
    let Some(mass) = model.mass().filter(|_| model.density().is_none()) else { return Ok(()) };
    let volume = |body: &BodyRef<'_>| body.baked_shape().map_or(Fx::ZERO, BakedShape::volume);
    let share = mul_div(mass, volume(&frame.body(id)?), volume(model));
    Ok(frame.body_mut(id)?.set_mass(share)?)
}

/// Makes several edits, or none. `edit` also gets the frame as it was.
fn atomically<T>(
    frame: &mut Frame,
    edit: impl FnOnce(&mut Frame, &Frame) -> Result<T, BlockError>,
) -> Result<T, BlockError> {
    let saved = frame.clone();
    edit(frame, &saved).inspect_err(|_| *frame = saved)
}
