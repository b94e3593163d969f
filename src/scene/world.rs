//! The `[world]` and `[materials]` tables.

use std::format;
use std::vec::Vec;

use super::SceneError;
use super::table::{Item, Parsed, Table, choices};
use crate::assets::{AssetDb, AssetDbBuilder, Combine, MaterialId, PhysicsMaterial};
use crate::frame::{ContactRule, Frame, Settings};
use crate::math::Fx;

const COMBINES: &[(&str, Combine)] = &[
    ("max", Combine::Max),
    ("min", Combine::Min),
    ("average", Combine::Average),
    ("multiply", Combine::Multiply),
];

pub(super) fn settings(root: &Table<'_>, assets: &AssetDb) -> Parsed<Settings> {
    root.apply("world", Settings::default(), |s, world| {
        let world = world.table(&[
            "tick_rate",
            "sub_steps",
            "gravity",
            "sleep",
            "bounce_threshold",
            "time_scale",
            "default_material",
        ])?;
        let s =
            world.apply("tick_rate", s, |s, item| item.blame(s.with_tick_rate(item.whole()?)))?;
        let s =
            world.apply("sub_steps", s, |s, item| item.blame(s.with_sub_steps(item.whole()?)))?;
        let s = world.apply("gravity", s, |s, item| item.blame(s.with_gravity(item.vector()?)))?;
        let s = world.apply("bounce_threshold", s, |s, item| {
            item.blame(s.with_bounce_threshold(item.number()?))
        })?;
        let s = world.apply("sleep", s, |s, item| Ok(s.with_sleep(item.flag()?)))?;
        let s =
            world.apply("time_scale", s, |s, item| Ok(s.with_time_scale(item.time_scale()?)))?;
        world.apply("default_material", s, |s, item| {
            Ok(s.with_default_material(material_named(item, assets)?))
        })
    })
}

pub(super) fn material_named(item: &Item<'_>, assets: &AssetDb) -> Parsed<MaterialId> {
    assets
        .material_id(item.text()?)
        .map_err(|_| unknown_material(item, assets.materials().map(|(name, _)| name)))
}

pub(super) fn unknown_material<'a>(
    item: &Item<'_>,
    names: impl IntoIterator<Item = &'a str>,
) -> SceneError {
    let name = item.text().unwrap_or_default();
    item.error(format!(
        "there is no material named {name:?}; the scene's materials are {}",
        choices(names)
    ))
}

pub(super) fn add_contact_rules(root: &Table<'_>, frame: &mut Frame) -> Parsed<()> {
    type Setter = fn(ContactRule, Fx) -> ContactRule;
    const SETTERS: [(&str, Setter); 5] = [
        ("friction_static", ContactRule::static_friction),
        ("friction_dynamic", ContactRule::dynamic_friction),
        ("restitution", ContactRule::restitution),
        ("rolling_resistance", ContactRule::rolling_resistance),
        ("spinning_resistance", ContactRule::spinning_resistance),
    ];
    for table in root.tables(
        "contact_rule",
        &[
            "materials",
            "friction_static",
            "friction_dynamic",
            "restitution",
            "rolling_resistance",
            "spinning_resistance",
        ],
    )? {
        let (names, what) = (table.require("materials")?, "the names of two materials");
        let materials: Vec<_> = names
            .list(what)?
            .map(|name| material_named(&name, frame.assets()))
            .collect::<Parsed<_>>()?;
        let [a, b] = materials.try_into().map_err(|_| names.expected(what))?;
        if frame.contact_rule(a, b) != ContactRule::new() {
            return Err(
                names.error("an earlier rule is for these materials too; each pair may have one")
            );
        }
        let rule = SETTERS.into_iter().try_fold(ContactRule::new(), |rule, (key, set)| {
            table.apply(key, rule, |rule, item| {
                let rule = set(rule, item.number()?);
                item.blame(rule.check().map(|()| rule))
            })
        })?;
        names.blame(frame.set_contact_rule(a, b, rule))?;
    }
    Ok(())
}

pub(super) fn add_materials(root: &Table<'_>, assets: &mut AssetDbBuilder) -> Parsed<()> {
    let Some(materials) = root.get("materials") else { return Ok(()) };
    for (name, item) in materials.entries()? {
        item.blame(assets.material(name, material(&item)?))?;
    }
    Ok(())
}

fn material(item: &Item<'_>) -> Parsed<PhysicsMaterial> {
    let table = item.table(&[
        "friction_static",
        "friction_dynamic",
        "friction_combine",
        "restitution",
        "restitution_combine",
        "rolling_resistance",
        "spinning_resistance",
    ])?;
    let coefficient = |key: &str, material, set: fn(PhysicsMaterial, Fx) -> PhysicsMaterial| {
        table.apply(key, material, |material, item| {
            let material = set(material, item.number()?);
            item.blame(material.check().map(|()| material))
        })
    };
    let m =
        coefficient("friction_static", PhysicsMaterial::new(), PhysicsMaterial::static_friction)?;
    let m = coefficient("friction_dynamic", m, PhysicsMaterial::dynamic_friction)?;
    let m = coefficient("restitution", m, PhysicsMaterial::restitution)?;
    let m = coefficient("rolling_resistance", m, PhysicsMaterial::rolling_resistance)?;
    let m = coefficient("spinning_resistance", m, PhysicsMaterial::spinning_resistance)?;
    let m = table
        .apply("friction_combine", m, |m, item| Ok(m.friction_combine(item.one_of(COMBINES)?)))?;
    table.apply("restitution_combine", m, |m, item| {
        Ok(m.restitution_combine(item.one_of(COMBINES)?))
    })
}
