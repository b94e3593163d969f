//! The `[[joint]]` tables, and the inputs that change joints.

use std::collections::BTreeMap;
use std::format;
use std::vec::Vec;

use super::script::Action;
use super::table::{Item, Parsed, Table};
use super::values::BodyIds;
use crate::frame::{
    BodyId, Frame, FrameError, Freedom, Joint, JointAxis, JointId, JointKind, Motor, Spring,
};
use crate::math::{Fx, FxVec3, to_radians};

pub(super) type JointIds<'a> = BTreeMap<&'a str, JointId>;

pub(super) const KEYS: &[&str] = &[
    "name",
    "kind",
    "bodies",
    "anchor",
    "anchors",
    "axis",
    "normal",
    "length",
    "joints",
    "solver",
    "collide",
    "tag",
    "swing_limit",
    "break_force",
    "break_torque",
    "limits",
    "spring",
    "motor",
    "friction",
    "ratio",
    "suspension",
    "steering",
    "x",
    "y",
    "z",
    "rotation_x",
    "rotation_y",
    "rotation_z",
];
/// What an input may set too.
pub(super) const SETTINGS: &[&str] = KEYS.split_at(12).1;
const PARTS: &[&str] = &["limits", "spring", "motor", "friction"];

const AXES: &[(&str, JointAxis)] = &[
    ("suspension", JointAxis::Y),
    ("steering", JointAxis::RotationY),
    ("x", JointAxis::X),
    ("y", JointAxis::Y),
    ("z", JointAxis::Z),
    ("rotation_x", JointAxis::RotationX),
    ("rotation_y", JointAxis::RotationY),
    ("rotation_z", JointAxis::RotationZ),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain(JointKind),
    Rope,
    Spring,
}

const KINDS: &[(&str, Kind)] = &[
    ("ball", Kind::Plain(JointKind::Ball)),
    ("hinge", Kind::Plain(JointKind::Hinge)),
    ("slider", Kind::Plain(JointKind::Slider)),
    ("fixed", Kind::Plain(JointKind::Fixed)),
    ("distance", Kind::Plain(JointKind::Distance)),
    ("rod", Kind::Plain(JointKind::Distance)),
    ("rope", Kind::Rope),
    ("spring", Kind::Spring),
    ("wheel", Kind::Plain(JointKind::Wheel)),
    ("six_axis", Kind::Plain(JointKind::SixAxis)),
    ("gear", Kind::Plain(JointKind::Gear)),
];

pub(super) fn join_all<'a>(
    tables: &[Table<'a>],
    bodies: &BodyIds<'_>,
    frame: &mut Frame,
) -> Parsed<JointIds<'a>> {
    let mut ids = JointIds::new();
    for table in tables {
        let id = join(table, bodies, &ids, frame)?;
        for (key, item) in SETTINGS.iter().filter_map(|&key| Some((key, table.get(key)?))) {
            let action = setting(key, &item, id, frame)?;
            item.blame(action.apply_to_joint(frame, id))?;
        }
        if let Some(name) = table.get("name")
            && ids.insert(name.text()?, id).is_some()
        {
            return Err(name.error(format!(
                "an earlier joint is named {:?} too; each needs a name of its own",
                name.text()?
            )));
        }
    }
    Ok(ids)
}

fn join(
    table: &Table<'_>,
    ids: &BodyIds<'_>,
    earlier: &JointIds<'_>,
    frame: &mut Frame,
) -> Parsed<JointId> {
    let (kind, bodies) = (table.require("kind")?.one_of(KINDS)?, table.require("bodies")?);
    let [first, second]: [BodyId; 2] =
        bodies.bodies(ids)?.try_into().map_err(|_| bodies.expected("two bodies' names"))?;
    let center = |id: BodyId| bodies.blame(frame.body(id)).map(|body| body.center_of_mass());
    if kind != Kind::Plain(JointKind::Gear) {
        table.forbid("joints", "only a gear couples other joints")?;
    }
    let joint = match kind {
        Kind::Plain(JointKind::Gear) => gear(table, earlier)?,
        Kind::Plain(kind) if kind != JointKind::Distance => {
            at_one_anchor(table, kind, center(second)?)?
        }
        _ => between_anchors(table, kind, [center(first)?, center(second)?])?,
    };
    let joint = table.apply("solver", joint, |joint, item| Ok(joint.solver(item.solver()?)))?;
    let joint = table.apply("collide", joint, |joint, item| Ok(joint.collide(item.flag()?)))?;
    let joint = table.apply("tag", joint, |joint, item| Ok(joint.tag(item.whole::<u64>()?)))?;
    frame.join(first, second, joint).map_err(|error| {
        let is_zero = |key: &str| {
            table.get(key).is_some_and(|item| item.vector().is_ok_and(|axis| axis == FxVec3::ZERO))
        };
        let suspects: &[&str] = match &error {
            FrameError::ZeroDirection if is_zero("axis") => &["axis"],
            FrameError::ZeroDirection | FrameError::ParallelAxes => &["normal", "axis"],
            FrameError::NotGearable { .. } | FrameError::GearWithoutJoints => &["joints"],
            FrameError::OutOfRange(range) if range.quantity.contains("ratio") => &["ratio"],
            FrameError::OutOfRange(range) if !range.quantity.contains("length") => {
                &["anchor", "anchors"]
            }
            FrameError::OutOfRange(_) | FrameError::InvertedLimits { .. } => {
                &["length", "anchors", "anchor"]
            }
            _ => &[],
        };
        suspects.iter().find_map(|key| table.get(key)).unwrap_or(bodies).error(error)
    })
}

fn gear(table: &Table<'_>, earlier: &JointIds<'_>) -> Parsed<Joint> {
    for key in ["anchor", "anchors", "axis", "normal", "length"] {
        table.forbid(key, "a gear has the anchors and axes of its two joints")?;
    }
    let (names, what) = (table.require("joints")?, "the names of two earlier joints");
    let joints = names.list(what)?.map(|name| name.joint(earlier)).collect::<Parsed<Vec<_>>>()?;
    let [first, second] = joints.try_into().map_err(|_| names.expected(what))?;
    Ok(Joint::gear(first, second, table.require("ratio")?.number()?))
}

/// `center` is the second body's centre of mass, which serves a joint that does not turn.
fn at_one_anchor(table: &Table<'_>, kind: JointKind, center: FxVec3) -> Parsed<Joint> {
    for key in ["anchors", "length"] {
        table.forbid(
            key,
            "only a distance joint, a rod, a rope or a spring has this; others have one `anchor`",
        )?;
    }
    let vector = |key: &str| table.require(key)?.vector();
    let joint = match kind {
        JointKind::Ball if table.get("swing_limit").or(table.get("limits")).is_some() => {
            Joint::ball(vector("anchor")?).axis(vector("axis")?)
        }
        JointKind::Ball => Joint::ball(vector("anchor")?),
        JointKind::Hinge => Joint::hinge(vector("anchor")?, vector("axis")?),
        JointKind::Slider => {
            Joint::slider(table.apply("anchor", center, |_, item| item.vector())?, vector("axis")?)
        }
        JointKind::Wheel => Joint::wheel(vector("anchor")?, vector("axis")?, FxVec3::Y),
        JointKind::SixAxis => Joint::six_axis(vector("anchor")?, FxVec3::X, FxVec3::Y),
        _ => {
            table.apply("anchor", Joint::fixed(), |joint, item| Ok(joint.anchor(item.vector()?)))?
        }
    };
    let joint = table.apply("axis", joint, |joint, item| Ok(joint.axis(item.vector()?)))?;
    table.apply("normal", joint, |joint, item| Ok(joint.normal(item.vector()?)))
}

fn between_anchors(table: &Table<'_>, kind: Kind, centers: [FxVec3; 2]) -> Parsed<Joint> {
    for key in ["axis", "normal"] {
        table.forbid(key, "this kind of joint acts along the line between its anchors")?;
    }
    let first = table.apply("anchor", centers[0], |_, item| item.vector())?;
    let [from, to] = table.apply("anchors", [first, centers[1]], |_, item| {
        table.forbid("anchor", "a joint has an `anchor` or `anchors`, not both")?;
        item.points()?.try_into().map_err(|_| item.expected("two points"))
    })?;
    let length = table.apply("length", from.distance(to), |_, item| item.number())?;
    if kind == Kind::Spring {
        table.require("spring")?;
    }
    let is_set = PARTS.iter().chain(&["x"]).any(|key| table.get(key).is_some());
    match kind {
        Kind::Rope => Ok(Joint::rope(from, to, length)),
        Kind::Plain(_) if !is_set => Ok(Joint::distance(from, to).limits(length, length)),
        _ => table
            .forbid("length", "give it as the `limits`, or as the spring's `target`")
            .map(|()| Joint::distance(from, to)),
    }
}

impl Item<'_> {
    pub fn joint(&self, ids: &JointIds<'_>) -> Parsed<JointId> {
        self.named(ids, ["joint", "joints"])
    }

    /// `None` for `false`.
    fn unless_false<T>(&self, read: impl FnOnce(&Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.flag().is_ok_and(|flag| !flag) { Ok(None) } else { read(self).map(Some) }
    }

    /// A number, or for an angle also `{ degrees = … }`.
    fn coordinate(&self, is_angle: bool) -> Parsed<Fx> {
        if is_angle && self.is_table() {
            Ok(to_radians(self.table(&["degrees"])?.require("degrees")?.number()?))
        } else {
            self.number()
        }
    }

    fn limits(&self, is_angle: bool) -> Parsed<[Fx; 2]> {
        const WHAT: &str = "the least and the greatest value, as in [-1, 1]";
        if is_angle && self.is_table() {
            return Ok(self
                .table(&["degrees"])?
                .require("degrees")?
                .numbers(WHAT)?
                .map(to_radians));
        }
        self.numbers(WHAT)
    }

    fn spring(&self, is_angle: bool) -> Parsed<Spring> {
        let is_tuned = self.entries()?.any(|(key, _)| key == "frequency");
        let [strength, damping] =
            if is_tuned { ["frequency", "damping_ratio"] } else { ["stiffness", "damping"] };
        let table = self.table(&[strength, damping, "target"])?;
        let make = if is_tuned { Spring::tuned } else { Spring::new };
        let spring = make(
            table.require(strength)?.number()?,
            table.apply(damping, Fx::ZERO, |_, item| item.number())?,
        );
        table.apply("target", spring, |spring, item| Ok(spring.target(item.coordinate(is_angle)?)))
    }

    fn motor(&self, is_angle: bool) -> Parsed<Motor> {
        let table = self.table(&["velocity", "max_force", "target"])?;
        let (velocity, max_force) = (
            table.require("velocity")?.coordinate(is_angle)?,
            table.require("max_force")?.number()?,
        );
        table.apply("target", Motor::new(velocity, max_force), |_, item| {
            Ok(Motor::servo(item.coordinate(is_angle)?, velocity, max_force))
        })
    }
}

/// What one of the [`SETTINGS`] does to a joint as it is in `frame`.
pub(super) fn setting(key: &str, item: &Item<'_>, id: JointId, frame: &Frame) -> Parsed<Action> {
    let joint = item.blame(frame.joint(id))?;
    let axis =
        AXES.iter().find(|axis| axis.0 == key).map_or(joint.kind().main_axis(), |axis| axis.1);
    let is_angle =
        matches!(axis, JointAxis::RotationX | JointAxis::RotationY | JointAxis::RotationZ);
    let with_part = |mut freedom: Freedom, key: &str, item: &Item<'_>| -> Parsed<Freedom> {
        match key {
            "limits" => freedom.limits = item.unless_false(|item| item.limits(is_angle))?,
            "spring" => freedom.spring = item.unless_false(|item| item.spring(is_angle))?,
            "friction" => freedom.friction = item.unless_false(Item::number)?,
            _ => freedom.motor = item.unless_false(|item| item.motor(is_angle))?,
        }
        Ok(freedom)
    };
    let freedom = match key {
        "swing_limit" => {
            return item.unless_false(|item| item.coordinate(true)).map(Action::SwingLimit);
        }
        "break_force" => return item.unless_false(Item::number).map(Action::BreakForce),
        "break_torque" => return item.unless_false(Item::number).map(Action::BreakTorque),
        "friction" => return item.unless_false(Item::number).map(Action::Friction),
        "ratio" => return item.number().map(Action::Ratio),
        _ if !joint.kind().has_axis(axis) => {
            return Err(item.error(FrameError::NoSuchAxis { kind: joint.kind(), axis }));
        }
        "limits" | "spring" | "motor" => with_part(joint.freedom(axis), key, item)?,
        _ if item.is_text() => {
            item.one_of(&[("free", Freedom::FREE), ("locked", Freedom::LOCKED)])?
        }
        _ => {
            let table = item.table(PARTS)?;
            let parts: Vec<_> =
                PARTS.iter().filter_map(|&key| Some((key, table.get(key)?))).collect();
            parts
                .iter()
                .try_fold(Freedom::FREE, |freedom, (key, item)| with_part(freedom, key, item))?
        }
    };
    Ok(Action::Freedom { axis, freedom })
}
