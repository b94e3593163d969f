//! The `[map]` and `[[surface]]` tables.

use std::format;
use std::vec::Vec;

use super::table::{Item, Parsed, Table, choices};
use super::world::material_named;
use crate::frame::{Body, Frame, SpatialMap, Tier, TierLimits, TimeScale};
use crate::geometry::Surface;
use crate::math::{Fx, FxQuat, FxVec3};

type Setter = fn(TierLimits, u32) -> TierLimits;

const LIMITS: [(&str, Setter); 5] = [
    ("moving_per_cell", TierLimits::moving_per_cell),
    ("static_per_cell", TierLimits::static_per_cell),
    ("cells_per_body", TierLimits::cells_per_body),
    ("pairs_per_body", TierLimits::pairs_per_body),
    ("contacts_per_body", TierLimits::contacts_per_body),
];
const FASTER: [(&str, TimeScale); 2] =
    [("at_time_scale_2", TimeScale::Double), ("at_time_scale_4", TimeScale::Quadruple)];
const SURFACES: [&str; 4] = ["plane", "box", "sphere", "inside_sphere"];

pub(super) fn set_map(root: &Table<'_>, frame: &mut Frame) -> Parsed<()> {
    let Some(item) = root.get("map") else { return Ok(()) };
    let (table, default) = (
        item.table(&["center", "cell_width", "cells", "seed", "focus", "tier"])?,
        SpatialMap::default(),
    );
    // Each key is tried on a map of one cell first, so that the right one takes the blame.
    let width = table.apply("cell_width", default.cell_width(), |_, item| {
        item.blame(SpatialMap::new(FxVec3::ZERO, item.number()?, [1; 3]))
            .map(|map| map.cell_width())
    })?;
    let counts = table.apply("cells", default.cell_counts(), |_, item| {
        let what = "three whole numbers, as in [16, 16, 16]";
        let counts: Vec<u32> =
            item.list(what)?.map(|count| count.whole()).collect::<Parsed<_>>()?;
        let counts = counts.try_into().map_err(|_| item.expected(what))?;
        item.blame(SpatialMap::new(FxVec3::ZERO, width, counts)).map(|_| counts)
    })?;
    let center = table.apply("center", default.center(), |_, item| item.vector())?;
    let mut map = table
        .get("center")
        .as_ref()
        .unwrap_or(&item)
        .blame(SpatialMap::new(center, width, counts))?;
    map = table.apply("seed", map, |map, item| Ok(map.with_seed(item.whole()?)))?;
    let keys =
        [&["distance"][..], &LIMITS.map(|limit| limit.0), &FASTER.map(|faster| faster.0)].concat();
    for entry in table.tables("tier", &keys)? {
        let tiers = map.tiers().copied().chain([tier(&entry)?]);
        map = entry.get("distance").as_ref().unwrap_or(&entry.item).blame(map.with_tiers(tiers))?;
    }
    item.blame(frame.set_map(map))?;
    table.apply("focus", (), |(), item| item.blame(frame.set_focus_points(&item.points()?)))
}

fn tier(table: &Table<'_>) -> Parsed<Tier> {
    let usual = limits(table, TierLimits::NONE)?;
    let tier = Tier::new(table.apply("distance", Fx::MAX, |_, item| item.number())?, usual);
    FASTER.into_iter().try_fold(tier, |tier, (key, time_scale)| {
        table.apply(key, tier, |tier, item| {
            Ok(tier.with_limits_at(
                time_scale,
                limits(&item.table(&LIMITS.map(|limit| limit.0))?, usual)?,
            ))
        })
    })
}

fn limits(table: &Table<'_>, base: TierLimits) -> Parsed<TierLimits> {
    LIMITS.into_iter().try_fold(base, |limits, (key, set)| {
        table.apply(key, limits, |limits, item| Ok(set(limits, item.whole()?)))
    })
}

pub(super) fn add_surfaces(root: &Table<'_>, frame: &mut Frame) -> Parsed<()> {
    for table in root.tables("surface", &[&SURFACES[..], &["material"]].concat())? {
        let kinds: Vec<_> =
            SURFACES.into_iter().filter_map(|kind| Some((kind, table.get(kind)?))).collect();
        let [(kind, item)] = &kinds[..] else {
            return Err(table
                .item
                .error(format!("a surface has exactly one of the keys {}", choices(SURFACES))));
        };
        let material =
            table.get("material").map(|name| material_named(&name, frame.assets())).transpose()?;
        item.blame(frame.spawn(surface(kind, item)?.material(material)))?;
    }
    Ok(())
}

fn surface(kind: &str, item: &Item<'_>) -> Parsed<Body> {
    let keys: &[_] = match kind {
        "plane" => &["point", "normal"],
        "box" => &["center", "size", "rotation"],
        _ => &["center", "radius"],
    };
    let table = item.table(keys)?;
    let (position, shape) =
        (table.apply(keys[0], FxVec3::ZERO, |_, item| item.vector())?, table.require(keys[1])?);
    let surface = match kind {
        "plane" => Surface::Plane { normal: shape.vector()? },
        "box" => Surface::Cuboid { size: shape.vector()? },
        "sphere" => Surface::Sphere { radius: shape.number()? },
        _ => Surface::InsideSphere { radius: shape.number()? },
    };
    Ok(Body::fixed(surface).position(position).rotation(table.apply(
        "rotation",
        FxQuat::IDENTITY,
        |_, item| item.rotation(),
    )?))
}
