//! Cutting a part out of a body.

use alloc::vec::Vec;

use super::pieces::loose_pieces;
use super::{
    BlockError, Blocks, Part, PartId, atomically, bake, move_along, part, shape_of, share_mass,
};
use crate::frame::{BodyId, Frame, JointId};
use crate::geometry::BakedShape;
use crate::math::{Fx, FxAabb, FxVec3};

/// What a cut has done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cut {
    /// The part that is gone.
    pub part: Part,
    /// Whether it was the body's last, so that the body is gone too.
    pub is_body_removed: bool,
    /// The pieces that came off, in order of their least part's id.
    pub pieces: Vec<Piece>,
    /// The joints that were on the part, and are gone with it.
    pub removed_joints: Vec<JointId>,
}

/// A new body that a cut has made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// Its handle.
    pub body: BodyId,
    /// Its parts, in order. They keep their ids and their places.
    pub parts: Vec<PartId>,
    /// The joints that went with it. They keep their handles.
    pub joints: Vec<JointId>,
}

/// Takes a part out of a body. Parts hold each other where they share some of a face. If the cut one held
/// the body together, the piece with the most parts keeps the handle, and each other becomes a body with
/// the same origin, kind, tag, parent, options and ignored pairs. Every remaining point keeps its velocity.
///
/// A joint belongs to the part nearest its anchor. It goes with that part's piece, and is removed if that
/// is the cut part and no other is as near. A given mass is shared out by volume, and a given centre of
/// mass or inertia goes back to that of the parts when the body splits.
///
/// # Errors
/// The handle is stale, the body has no such part, or a piece's mass is out of range.
pub fn cut_part(frame: &mut Frame, body: BodyId, id: impl Into<PartId>) -> Result<Cut, BlockError> {
    let (before, id) = (frame.clone(), id.into());
    let whole = before.body(body)?;
    let (shape, part) = (shape_of(&whole)?, part(&whole, id).ok_or(BlockError::UnknownPart(id))?);
    if shape.children().nth(1).is_none() {
        frame.remove(body)?;
        return Ok(Cut {
            part,
            is_body_removed: true,
            pieces: Vec::new(),
            removed_joints: whole.joints().to_vec(),
        });
    }
    let mut owners = Vec::new();
    for &joint in whole.joints() {
        let joint = before.joint(joint)?;
        let anchor = joint.local_frames()[usize::from(joint.bodies()[1] == body)].position;
        owners.push((joint.id(), nearest_part(&shape, anchor, id)));
    }
    let joints_on = |is_owner: &dyn Fn(PartId) -> bool| -> Vec<_> {
        owners.iter().filter(|owner| is_owner(owner.1)).map(|owner| owner.0).collect()
    };

    atomically(frame, |frame, _| {
        let (loose, removed_joints) =
            (loose_pieces(&shape, &part), joints_on(&|owner| owner == id));
        // A gear is younger than its joints, and would go with them.
        removed_joints.iter().rev().try_for_each(|&joint| frame.remove_joint(joint))?;
        let mut rest = frame.body_mut(body)?;
        if !loose.is_empty() {
            rest.set_local_center_of_mass(None).and(rest.set_gyration(None))?;
        }
        let model = rest.to_body();
        for gone in loose.iter().flatten().chain([&part]) {
            rest.remove_child(gone.id)?;
        }
        share_mass(frame, body, &whole)?;

        let mut pieces = Vec::new();
        for parts in loose {
            let piece = frame.spawn(model.clone().collider(bake(&parts)?))?;
            frame.body_mut(piece)?.set_parent(whole.parent())?;
            for (other, how) in before.ignored_by(body)? {
                frame.set_ignored(piece, other, how)?;
            }
            share_mass(frame, piece, &whole).and(move_along(frame, piece, &whole))?;
            let parts: Vec<_> = parts.iter().map(|part| part.id).collect();
            let joints = joints_on(&|owner| parts.binary_search(&owner).is_ok());
            for &joint in &joints {
                let mut joint = frame.joint_mut(joint)?;
                let bodies = joint.bodies().map(|side| if side == body { piece } else { side });
                joint.set_bodies(bodies)?;
            }
            pieces.push(Piece { body: piece, parts, joints });
        }
        Ok(Cut { part, is_body_removed: false, pieces, removed_joints })
    })
}

/// Of parts that are equally near a point, the one with the least id, and `last` only if there is no other.
fn nearest_part(shape: &BakedShape, point: FxVec3, last: PartId) -> PartId {
    let distance = |part: &Part| part.aabb().closest_point(point).distance(point);
    // Anchors and parts lie within 20 km of the origin, which twenty doublings cover.
    let within = |reach: Fx| {
        let near = shape
            .children_near(FxAabb::new(point - FxVec3::splat(reach), point + FxVec3::splat(reach)));
        let parts =
            near.into_iter().filter_map(Part::from_child).filter(|part| distance(part) <= reach);
        parts.min_by_key(|part| (distance(part), part.id == last, part.id))
    };
    (0..20)
        .find_map(|doublings| within(Blocks::EDGE * (1 << doublings)))
        .map_or(last, |part| part.id)
}
