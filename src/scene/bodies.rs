//! The `[[body]]` tables.

use std::collections::BTreeMap;
use std::format;

use super::table::{Item, Parsed, Table};
use super::world::material_named;
use crate::assets::ColliderId;
use crate::frame::{Body, BodyId, BodyKind, Frame, FrameError};
use crate::math::FxQuat;

pub(super) const KEYS: &[&str] = &[
    "name",
    "kind",
    "shape",
    "mass",
    "density",
    "position",
    "rotation",
    "velocity",
    "angular_velocity",
    "material",
    "linear_damping",
    "angular_damping",
    "tag",
];

const KINDS: &[(&str, BodyKind)] = &[
    ("dynamic", BodyKind::Dynamic),
    ("static", BodyKind::Static),
    ("kinematic", BodyKind::Kinematic),
];

pub(super) type BodyIds<'a> = BTreeMap<&'a str, BodyId>;

pub(super) fn spawn_all<'a>(
    tables: &[Table<'a>],
    colliders: &[ColliderId],
    frame: &mut Frame,
) -> Parsed<BodyIds<'a>> {
    let mut ids = BodyIds::new();
    for (table, &collider) in tables.iter().zip(colliders) {
        let name = table.require("name")?;
        if ids.insert(name.text()?, spawn(table, collider, frame)?).is_some() {
            return Err(name.error(format!(
                "an earlier body is named {:?} too; each needs a name of its own",
                name.text()?
            )));
        }
    }
    Ok(ids)
}

fn spawn(table: &Table<'_>, collider: ColliderId, frame: &mut Frame) -> Parsed<BodyId> {
    if table.get("mass").is_some() {
        table.forbid("density", "a body has a `mass` or a `density`, not both")?;
    }
    let bare =
        Body::new(table.apply("kind", BodyKind::Dynamic, |_, item| item.one_of(KINDS))?, collider);
    let with_key =
        |body: Body, key: &str| table.apply(key, body, |body, item| set(body, key, item, frame));
    let body = KEYS.iter().try_fold(bare.clone(), |body, key| with_key(body, key))?;
    let error = match frame.spawn(body) {
        Ok(id) => return Ok(id),
        Err(error) => error,
    };

    // The key at fault is the first with which the same refusal comes.
    let (mut body, mut scratch) = (bare, frame.clone());
    for key in &KEYS[2..] {
        let Some(item) = table.get(key) else { continue };
        body = set(body, key, &item, frame)?;
        if scratch.spawn(body.clone()).as_ref() == Err(&error) {
            let is_default_mass = *key == "shape"
                && matches!(&error, FrameError::OutOfRange(range) if range.quantity.contains("mass"));
            return Err(item.error(if is_default_mass {
                format!("{error}; give a `mass` or a `density`")
            } else {
                format!("{error}")
            }));
        }
    }
    Err(table.item.error(error))
}

fn set(body: Body, key: &str, item: &Item<'_>, frame: &Frame) -> Parsed<Body> {
    Ok(match key {
        "mass" => body.mass(item.number()?),
        "density" => body.density(item.number()?),
        "position" => body.position(item.vector()?),
        "rotation" if item.is_table() => {
            let turn = item.table(&["axis", "degrees"])?;
            body.rotation_degrees(
                turn.require("axis")?.vector()?,
                turn.require("degrees")?.number()?,
            )
        }
        "rotation" => {
            let [x, y, z, w] = item.numbers("a quaternion [x, y, z, w], or { axis, degrees }")?;
            body.rotation(FxQuat::from_xyzw(x, y, z, w))
        }
        "velocity" => body.velocity(item.vector()?),
        "angular_velocity" => body.angular_velocity(item.vector()?),
        "material" => body.material(material_named(item, frame.assets())?),
        "linear_damping" => body.linear_damping(item.number()?),
        "angular_damping" => body.angular_damping(item.number()?),
        "tag" => body.tag(item.whole::<u64>()?),
        _ => body,
    })
}
