//! The `shape` of a body.

use std::collections::HashMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::ObjMesh;
use super::load::read_file;
use super::table::{Item, Parsed, Table, choices};
use crate::assets::{AssetDbBuilder, AssetError, ColliderId};
use crate::geometry::Shape;

const KINDS: [&str; 5] = ["box", "sphere", "capsule", "hull", "mesh"];
const OPTIONS: [&str; 2] = ["file_scale", "two_sided"];

/// Bakes each distinct shape once. Names are not state, so a collider is named by number.
#[derive(Default)]
pub(super) struct Shapes {
    baked: HashMap<Shape, ColliderId>,
    /// By path and by the bits of the scale.
    files: HashMap<(String, u64), ObjMesh>,
}

impl Shapes {
    pub fn bake(&mut self, item: &Item<'_>, assets: &mut AssetDbBuilder) -> Parsed<ColliderId> {
        let table = item.table(&[&KINDS[..], &OPTIONS].concat())?;
        let kinds: Vec<_> =
            KINDS.into_iter().filter_map(|kind| Some((kind, table.get(kind)?))).collect();
        let [(kind, value)] = &kinds[..] else {
            return Err(
                item.error(format!("a shape has exactly one of the keys {}", choices(KINDS)))
            );
        };
        let shape = self.read(kind, value, &table)?;
        if let Some(&id) = self.baked.get(&shape) {
            return Ok(id);
        }
        let id = assets
            .collider(&format!("shape {}", self.baked.len() + 1), shape.clone())
            .map_err(|error| match error {
                AssetError::InvalidShape { cause, .. } => value.error(cause),
                other => value.error(other),
            })?;
        self.baked.insert(shape, id);
        Ok(id)
    }

    fn read(&mut self, kind: &str, value: &Item<'_>, table: &Table<'_>) -> Parsed<Shape> {
        if kind != "mesh" {
            table.forbid("two_sided", "only a `mesh` has sides")?;
        }
        if !(kind == "mesh" || (kind == "hull" && value.is_text())) {
            table.forbid("file_scale", "only a `hull` or a `mesh` from a file has a scale")?;
        }
        Ok(match kind {
            "box" => Shape::cuboid(value.vector()?),
            "sphere" => Shape::sphere(value.number()?),
            "capsule" => {
                let capsule = value.table(&["radius", "length"])?;
                Shape::capsule(
                    capsule.require("radius")?.number()?,
                    capsule.require("length")?.number()?,
                )
            }
            "hull" if value.is_text() => self.file(value, table)?.to_hull(),
            "hull" => {
                let points = value.list("the path of an OBJ file, or a list of points")?;
                Shape::hull(points.map(|point| point.vector()).collect::<Parsed<Vec<_>>>()?)
            }
            _ => self
                .file(value, table)?
                .to_mesh(table.apply("two_sided", false, |_, item| item.flag())?),
        })
    }

    fn file(&mut self, value: &Item<'_>, table: &Table<'_>) -> Parsed<&ObjMesh> {
        // A scale such as 0.01 has no exact `Fx`, and its error would grow with the model.
        let scale = table.apply("file_scale", 1.0, |_, item| {
            let scale = item.digits().and_then(|digits| digits.parse::<f64>().ok());
            scale
                .filter(|scale| scale.is_finite() && *scale > 0.0)
                .ok_or_else(|| item.expected("a number above 0"))
        })?;
        let key = (String::from(value.text()?), scale.to_bits());
        if !self.files.contains_key(&key) {
            let path = value.source.path.with_file_name(&key.0);
            let in_file =
                |cause: &dyn std::fmt::Display| value.error(format!("{}: {cause}", path.display()));
            let bytes = read_file(&path).map_err(|cause| in_file(&cause))?;
            self.files.insert(
                key.clone(),
                ObjMesh::parse(&bytes, scale).map_err(|cause| in_file(&cause))?,
            );
        }
        Ok(&self.files[&key])
    }
}
