//! What a frame holds, as lines that any renderer can draw.

mod pen;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::fmt;

use self::pen::Pen;
use super::blocks::{self, Blocks};
use crate::frame::{BodyCollider, BodyId, BodyKind, BodyRef, Frame, SpatialMap};
use crate::fx;
use crate::geometry::{BakedShape, Shape, Surface};
use crate::math::{Fx, FxAabb, FxPose, FxQuat, FxVec3};

/// The length of axes and normals, in metres.
const MARK: Fx = fx!(0.25);
/// A plane is drawn this many metres out from its origin.
const PLANE_REACH: i64 = 32;
/// Of the map's cells that a body is in, no more are drawn.
const MAX_CELLS_PER_BODY: usize = 64;

/// A colour in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub [u8; 3]);

/// One line of an [`Overlay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugLine {
    /// In world space. Subtract the camera's position before you convert them to floats.
    pub ends: [FxVec3; 2],
    /// A colour that shows on a dark ground.
    pub color: Rgb,
    /// The body that it belongs to. Of a contact or a joint, that is the second.
    pub body: Option<BodyId>,
}

/// One aspect of a frame, to be drawn over a game. Each shows all worlds, and no disabled body.
///
/// ```
/// use lockframe::kit::Overlay;
/// use lockframe::prelude::*;
///
/// let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
/// frame.spawn(Body::dynamic(BakedShape::new(Shape::cuboid(FxVec3::ONE))?))?;
/// assert_eq!(Overlay::Shapes.lines(&frame).len(), 12);
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// The edges of colliders and surfaces, in a colour for each kind of body and one for sensors.
    Shapes,
    /// Each of [`Frame::contacts`], with its normal.
    Contacts,
    /// Each body's box along the world's axes.
    Boxes,
    /// Each joint's axes on both bodies, and lines from there to their centres of mass.
    Joints,
    /// The edges of bodies that sleep.
    Sleep,
    /// Each body's origin with its axes, and a line to its centre of mass.
    Origins,
    /// The spatial map's box, the cells of its floor, and those that moving bodies are in.
    Cells,
    /// The blocks of each body that is built of them, and the positioning cell at its origin.
    Blocks,
}

impl Overlay {
    /// Every overlay.
    pub const ALL: &[Self] = &[
        Self::Shapes,
        Self::Contacts,
        Self::Boxes,
        Self::Joints,
        Self::Sleep,
        Self::Origins,
        Self::Cells,
        Self::Blocks,
    ];

    /// One word in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Shapes => "shapes",
            Self::Contacts => "contacts",
            Self::Boxes => "boxes",
            Self::Joints => "joints",
            Self::Sleep => "sleep",
            Self::Origins => "origins",
            Self::Cells => "cells",
            Self::Blocks => "blocks",
        }
    }

    /// Its lines for a frame.
    pub fn lines(self, frame: &Frame) -> Vec<DebugLine> {
        let (mut all, bodies) = (Vec::new(), frame.bodies().filter(BodyRef::is_enabled));
        let lines = &mut all;
        match self {
            Self::Shapes => bodies.for_each(|body| outline(lines, &body, color_of(&body))),
            Self::Contacts => contacts(lines, frame),
            Self::Boxes => bodies.filter(|body| body.baked_shape().is_some()).for_each(|body| {
                Pen::new(lines, Some(body.id()), Rgb([230, 130, 230])).aabb(body.aabb())
            }),
            Self::Joints => joints(lines, frame),
            Self::Sleep => bodies
                .filter(BodyRef::is_asleep)
                .for_each(|body| outline(lines, &body, Rgb([110, 170, 255]))),
            Self::Origins => bodies.for_each(|body| origin(lines, &body)),
            Self::Cells => frame.map().map_or((), |map| cells(lines, map, bodies)),
            Self::Blocks => bodies.for_each(|body| block_grid(lines, &body)),
        }
        all
    }
}

impl fmt::Display for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl DebugLine {
    /// The edges of one body's collider, as to mark it.
    pub fn outline(body: &BodyRef<'_>, color: Rgb) -> Vec<Self> {
        let mut lines = Vec::new();
        outline(&mut lines, body, color);
        lines
    }
}

fn color_of(body: &BodyRef<'_>) -> Rgb {
    Rgb(match body.kind() {
        _ if body.is_sensor() => [120, 240, 160],
        BodyKind::Static => [150, 155, 165],
        BodyKind::Kinematic => [90, 210, 220],
        BodyKind::Dynamic => [245, 225, 170],
    })
}

fn outline(lines: &mut Vec<DebugLine>, body: &BodyRef<'_>, color: Rgb) {
    let mut pen = Pen::on(lines, body, color);
    let shape = match body.collider() {
        BodyCollider::Surface(Surface::Plane { normal }) => return plane(&mut pen, normal),
        BodyCollider::Surface(Surface::Cuboid { size }) => {
            BakedShape::new(Shape::cuboid(size)).ok()
        }
        BodyCollider::Surface(Surface::Sphere { radius } | Surface::InsideSphere { radius }) => {
            BakedShape::new(Shape::sphere(radius)).ok()
        }
        _ => body.baked_shape().cloned(),
    };
    shape.inspect(|shape| pen.shape(shape));
}

fn plane(pen: &mut Pen<'_>, normal: FxVec3) {
    let tilt = FxQuat::from_rotation_arc(FxVec3::Y, normal);
    let [x, z] = [FxVec3::X, FxVec3::Z].map(|axis| tilt * axis);
    for (across, along) in [(x, z * Fx::from_num(PLANE_REACH)), (z, x * Fx::from_num(PLANE_REACH))]
    {
        for middle in
            (-PLANE_REACH..=PLANE_REACH).step_by(2).map(|metres| across * Fx::from_num(metres))
        {
            pen.line(middle - along, middle + along);
        }
    }
}

fn contacts(lines: &mut Vec<DebugLine>, frame: &Frame) {
    for contact in frame.contacts() {
        let mut pen = Pen::new(lines, Some(contact.bodies[1]), Rgb([255, 90, 70]));
        pen.cross(contact.point, MARK / 6);
        pen.line(contact.point, contact.point + contact.normal * MARK);
    }
}

fn joints(lines: &mut Vec<DebugLine>, frame: &Frame) {
    for joint in frame.joints() {
        let sides = joint.bodies().map(|id| frame.body(id).ok().filter(BodyRef::is_enabled));
        let ([Some(first), Some(second)], frames) = (sides, joint.frames()) else { continue };
        let mut pen = Pen::new(lines, Some(second.id()), Rgb([255, 210, 60]));
        pen.line(frames[0].position, frames[1].position);
        for (body, place) in [first, second].into_iter().zip(frames) {
            pen.tripod(place, MARK / 2);
            if body.kind() != BodyKind::Static {
                pen.line(place.position, body.center_of_mass());
            }
        }
    }
}

fn origin(lines: &mut Vec<DebugLine>, body: &BodyRef<'_>) {
    let mut pen = Pen::new(lines, Some(body.id()), Rgb([235, 235, 235]));
    pen.tripod(FxPose::new(body.position(), body.rotation()), MARK * 2);
    if body.mass().is_some() && body.center_of_mass() != body.position() {
        pen.line(body.position(), body.center_of_mass());
        pen.cross(body.center_of_mass(), MARK / 6);
    }
}

fn cells<'a>(
    lines: &mut Vec<DebugLine>,
    map: &SpatialMap,
    bodies: impl Iterator<Item = BodyRef<'a>>,
) {
    let (aabb, [width, _, depth]) = (map.aabb(), map.cell_counts());
    let mut pen = Pen::new(lines, None, Rgb([70, 120, 110]));
    pen.aabb(aabb);
    pen.grid(
        FxAabb { max: FxVec3 { y: aabb.min.y, ..aabb.max }, ..aabb },
        [width.into(), 1, depth.into()],
    );

    let moving = bodies.filter(|body| body.kind() != BodyKind::Static);
    let occupied: BTreeSet<_> =
        moving.flat_map(|body| map.cells_in(body.aabb()).take(MAX_CELLS_PER_BODY)).collect();
    let mut pen = Pen::new(lines, None, Rgb([110, 220, 190]));
    occupied.into_iter().filter_map(|cell| map.cell_aabb(cell)).for_each(|cell| pen.aabb(cell));
}

fn block_grid(lines: &mut Vec<DebugLine>, body: &BodyRef<'_>) {
    let parts = blocks::parts(body);
    let Some(first) = parts.first() else { return };
    let mut pen = Pen::on(lines, body, Rgb([255, 255, 255]));
    parts.iter().for_each(|part| pen.grid(part.aabb(), part.size.to_array()));

    // Of the eight cells that meet at the origin, that on the side of the parts.
    let edge = Blocks::CELL.to_meters();
    let corner = first.aabb().center().map(|place| if place < 0 { -edge } else { edge });
    Pen::on(lines, body, Rgb([200, 150, 90])).aabb(FxAabb::new(FxVec3::ZERO, corner));
}
