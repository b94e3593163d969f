//! The `shape` of a body.

use std::collections::{BTreeSet, HashMap};
use std::format;
use std::string::String;
use std::vec::Vec;

use super::ObjMesh;
use super::load::read_file;
use super::table::{Item, Parsed, Table, choices};
use super::world::unknown_material;
use crate::assets::{AssetDbBuilder, AssetError, ColliderId, MaterialId};
use crate::frame::BodyCollider;
use crate::geometry::{BakedShape, Child, Shape, ShapeError};

const KINDS: [&str; 7] = ["box", "sphere", "capsule", "cylinder", "hull", "mesh", "compound"];
const OPTIONS: [&str; 2] = ["file_scale", "two_sided"];

/// Bakes each distinct shape once. Names are not state, so a collider is named by number.
#[derive(Default)]
pub(super) struct Shapes<'a> {
    baked: HashMap<Shape, ColliderId>,
    /// By path and by the bits of the scale.
    files: HashMap<(String, u64), ObjMesh>,
    materials: BTreeSet<&'a str>,
}

impl<'a> Shapes<'a> {
    pub fn new(root: &Table<'a>) -> Parsed<Self> {
        let names = |_, item: &Item<'a>| Ok(item.entries()?.map(|(name, _)| name).collect());
        Ok(Self { materials: root.apply("materials", BTreeSet::new(), names)?, ..Self::default() })
    }

    pub fn bake(&mut self, item: &Item<'_>, assets: &mut AssetDbBuilder) -> Parsed<BodyCollider> {
        if item.is_text() && item.text()? == "none" {
            return Ok(BodyCollider::None);
        }
        let (shape, value) = self.shape(item)?;
        if let Some(&id) = self.baked.get(&shape) {
            return Ok(id.into());
        }
        let id = assets
            .collider(&format!("shape {}", self.baked.len() + 1), shape.clone())
            .map_err(|error| match error {
                AssetError::InvalidShape { cause, .. } => value.error(cause),
                other => value.error(other),
            })?;
        self.baked.insert(shape, id);
        Ok(id.into())
    }

    /// A shape, and the value to blame for it.
    fn shape<'b>(&mut self, item: &Item<'b>) -> Parsed<(Shape, Item<'b>)> {
        let table = item.table(&[&KINDS[..], &OPTIONS].concat())?;
        let kinds: Vec<_> =
            KINDS.into_iter().filter_map(|kind| Some((kind, table.get(kind)?))).collect();
        let [(kind, value)] = &kinds[..] else {
            return Err(
                item.error(format!("a shape has exactly one of the keys {}", choices(KINDS)))
            );
        };
        Ok((self.read(kind, value, &table)?, value.clone()))
    }

    /// A child of a compound, which must have a `key` unless it has a default.
    pub fn child(&mut self, item: &Item<'_>, default_key: Option<u64>) -> Parsed<Child> {
        let table = item.table(&["shape", "position", "rotation", "material", "key"])?;
        let key = match default_key.filter(|_| table.get("key").is_none()) {
            Some(key) => key,
            None => table.require("key")?.whole()?,
        };
        let material = table.apply("material", None, |_, item| {
            let known = self
                .materials
                .get(item.text()?)
                .ok_or_else(|| unknown_material(item, self.materials.iter().copied()));
            Ok(Some(MaterialId::from_name(known?)))
        })?;
        let ((shape, value), pose) = (self.shape(&table.require("shape")?)?, table.pose()?);
        value.blame(BakedShape::new(shape.clone()))?;
        Ok(Child::new(key, shape)
            .position(pose.position)
            .rotation(pose.rotation)
            .material(material))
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
            "capsule" | "cylinder" => {
                let size = value.table(&["radius", "length"])?;
                let make = if kind == "capsule" { Shape::capsule } else { Shape::cylinder };
                make(size.require("radius")?.number()?, size.require("length")?.number()?)
            }
            "compound" => {
                let children: Vec<_> =
                    value.list("a list of children, each { shape, position, rotation }")?.collect();
                value.blame(if children.len() > Shape::MAX_CHILDREN {
                    Err(ShapeError::TooManyChildren)
                } else {
                    Ok(())
                })?;
                let children =
                    (0..).zip(children).map(|(index, child)| self.child(&child, Some(index)));
                Shape::compound(children.collect::<Parsed<Vec<_>>>()?)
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
