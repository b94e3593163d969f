//! The `[[input]]` tables.

use std::collections::BTreeMap;
use std::format;
use std::vec::Vec;

use super::bodies::BodyIds;
use super::script::{Action, SceneCommand};
use super::table::{Item, Parsed, Table, choices};
use super::world::material_named;
use crate::frame::{BodyKind, Frame, Tick};

/// After the first three come the actions, in the order in which one input applies them.
pub(super) const KEYS: &[&str] = &[
    "tick",
    "body",
    "at",
    "position",
    "velocity",
    "angular_velocity",
    "material",
    "impulse",
    "force",
    "angular_impulse",
    "torque",
    "remove",
];
const ACTIONS: &[&str] = KEYS.split_at(3).1;

/// The commands of each tick, in the order of the file. All are tried on a copy of `frame`.
pub(super) fn read_all(
    tables: &[Table<'_>],
    ids: &BodyIds<'_>,
    frame: &Frame,
) -> Parsed<BTreeMap<Tick, Vec<SceneCommand>>> {
    let with_tick = |table| Ok((Tick(Table::require(table, "tick")?.whole()?), table));
    let mut ordered: Vec<_> = tables.iter().map(with_tick).collect::<Parsed<_>>()?;
    ordered.sort_by_key(|&(tick, _)| tick);

    let (mut commands, mut trial) = (BTreeMap::<_, Vec<_>>::new(), frame.clone());
    for (tick, table) in ordered {
        let body = table.require("body")?;
        let name = body.text()?;
        let unknown = || {
            body.error(format!(
                "no body is named {name:?}; the bodies are {}",
                choices(ids.keys().copied())
            ))
        };
        let id = *ids.get(name).ok_or_else(unknown)?;
        let removed =
            |_| body.error(format!("{name:?} is removed before this input at tick {tick}"));
        let kind = trial.body(id).map_err(removed)?.kind();
        if table.get("impulse").or(table.get("force")).is_none() {
            table.forbid("at", "only an `impulse` or a `force` acts at a point")?;
        }
        let items: Vec<_> =
            ACTIONS.iter().filter_map(|&key| Some((key, table.get(key)?))).collect();
        if items.is_empty() {
            return Err(table.item.error(format!(
                "an input needs one of the keys {}",
                choices(ACTIONS.iter().copied())
            )));
        }
        for (key, item) in items {
            check_kind(key, &item, kind)?;
            let command =
                SceneCommand { id, body: name.into(), action: action(key, &item, table, frame)? };
            item.blame(command.apply(&mut trial))?;
            commands.entry(tick).or_default().push(command);
        }
    }
    Ok(commands)
}

/// Refuses what the body would ignore.
fn check_kind(key: &str, item: &Item<'_>, kind: BodyKind) -> Parsed<()> {
    let needed = match key {
        "velocity" | "angular_velocity" if kind == BodyKind::Static => "dynamic or kinematic",
        "impulse" | "force" | "angular_impulse" | "torque" if kind != BodyKind::Dynamic => {
            "dynamic"
        }
        _ => return Ok(()),
    };
    Err(item.error(format!("the body is {kind}, and this acts only on one that is {needed}")))
}

fn action(key: &str, item: &Item<'_>, table: &Table<'_>, frame: &Frame) -> Parsed<Action> {
    let at = table.get("at").map(|at| at.vector()).transpose()?;
    Ok(match key {
        "position" => Action::Position(item.vector()?),
        "velocity" => Action::Velocity(item.vector()?),
        "angular_velocity" => Action::AngularVelocity(item.vector()?),
        "material" => {
            Action::Material(material_named(item, frame.assets()).and(item.text())?.into())
        }
        "impulse" => Action::Impulse { amount: item.vector()?, at },
        "force" => Action::Force { amount: item.vector()?, at },
        "angular_impulse" => Action::AngularImpulse(item.vector()?),
        "torque" => Action::Torque(item.vector()?),
        _ if item.flag()? => Action::Remove,
        _ => return Err(item.expected("true")),
    })
}
