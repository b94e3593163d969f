//! Takes compounds apart into pairs of convex shapes, visiting only the children that are near.

use alloc::borrow::Cow;

use super::patches::Label;
use super::{Approach, ContactFinder};
use crate::geometry::collider::Form;
use crate::geometry::compound::{Compound, Part};
use crate::geometry::{Collider, Few};
use crate::math::precise::{Bounds, Real, Transform, Vector, real};

/// A search takes in this much more, in metres, so that rounding cannot make it refuse a branch
/// and accept a child below that. What it finds would then depend on the shape of the tree.
const SEARCH_SLACK: Real = real!(0.001);

/// A collider or one of its children, in the space of the pair's first collider.
struct Piece<'a> {
    collider: Cow<'a, Collider>,
    transform: Transform,
    label: Label,
}

impl Piece<'_> {
    fn child<'a>(&self, part: &'a Part) -> Piece<'a> {
        let scale = self.collider.scale;
        let local = Transform { translation: part.transform.translation * scale, ..part.transform };
        let label = Label {
            key: self.label.key.or(Some(part.child.key)),
            material: part.child.material.or(self.label.material),
        };
        Piece { collider: part.collider.resized(scale), transform: &self.transform * &local, label }
    }

    /// The children, in order of key, that come within `margin` of another piece while that moves by `travel`.
    fn near<'a>(
        &self,
        compound: &'a Compound,
        other: &Piece<'_>,
        travel: Vector,
        margin: Real,
    ) -> impl Iterator<Item = &'a Part> + use<'a> {
        // A huge tilted shape fills any box around it, so boxes are compared in the axes of both.
        let into_other = other.transform.relate(&self.transform);
        let back = other.transform.rotation.unrotate(-travel);
        let path = other
            .collider
            .bounds(&into_other.inverse())
            .sweep(self.transform.rotation.unrotate(travel));
        let is_near = |bounds: &Bounds, margin: Real| {
            let bounds = bounds.scale(self.collider.scale).expand(margin);
            bounds.overlaps(&path)
                && other.collider.may_overlap(into_other.enclose(&bounds).sweep(back))
        };
        let mut parts = Few::new();
        compound.by_place().search(&|bounds| is_near(bounds, margin + SEARCH_SLACK), &mut |key| {
            parts.extend(compound.get(key).filter(|part| is_near(&part.bounds(), margin)));
        });
        parts.sort_unstable_by_key(|part| part.child.key);
        parts.into_iter()
    }
}

impl Collider {
    /// False only if nothing of it lies in a box.
    fn may_overlap(&self, bounds: Bounds) -> bool {
        (self.is_endless() || self.bounds.overlaps(&bounds))
            && match &self.form {
                Form::Mesh(mesh) => mesh.any_overlaps(&self.unscaled_bounds(bounds)),
                Form::Compound(compound) => {
                    compound.by_place().any_overlaps(&self.unscaled_bounds(bounds))
                }
                _ => true,
            }
    }
}

impl ContactFinder {
    pub(super) fn among_children(
        &mut self,
        first: &Collider,
        second: &Collider,
        approach: &Approach,
    ) {
        let whole = |collider, transform| Piece {
            collider: Cow::Borrowed(collider),
            transform,
            label: Label::default(),
        };
        self.descend(
            [&whole(first, Transform::IDENTITY), &whole(second, approach.placement)],
            approach,
        );
    }

    fn descend(&mut self, [first, second]: [&Piece<'_>; 2], approach: &Approach) {
        let Approach { travel, margin, .. } = *approach;
        if let Some(compound) = first.collider.as_compound() {
            for part in first.near(compound, second, travel, margin) {
                self.descend([&first.child(part), second], approach);
            }
        } else if let Some(compound) = second.collider.as_compound() {
            for part in second.near(compound, first, -travel, margin) {
                self.descend([first, &second.child(part)], approach);
            }
        } else {
            self.between_pieces([first, second], approach);
        }
    }

    fn between_pieces(&mut self, [first, second]: [&Piece<'_>; 2], approach: &Approach) {
        let is_swapped = second.collider.rank() > first.collider.rank();
        let (host, guest, travel) = if is_swapped {
            (second, first, -approach.travel)
        } else {
            (first, second, approach.travel)
        };
        let (rotation, start) = (host.transform.rotation, self.patches.count());
        let local = Approach {
            placement: host.transform.relate(&guest.transform),
            travel: rotation.unrotate(travel),
            margin: approach.margin,
            plane: approach.plane.map(|plane| rotation.unrotate(plane)),
            goal: approach.goal,
            lean: Vector::ZERO,
        };
        self.between(&host.collider, &guest.collider, &local);
        if is_swapped {
            self.patches.turn_round(start, local.placement.translation);
        }
        let translation = second.transform.translation - approach.placement.translation;
        self.patches.lift(start, &Transform { rotation, translation }, [first.label, second.label]);
    }
}
