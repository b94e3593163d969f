//! Shapes, materials and colliders.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bytemuck::CheckedBitPattern;
use lockframe::assets::{AssetError, AssetKind};
use lockframe::prelude as lf;

use super::ids::optional;
use crate::{Checksum, ColliderId, Error, Fx, FxPose, FxVec3, MaterialId, Result};

/// A baked shape: for a collider, a cast or an overlap. Round shapes stand along Y.
pub struct Shape {
    pub(crate) baked: lf::BakedShape,
}

impl Shape {
    /// A ball.
    pub fn sphere(radius: Fx) -> Result<Self> {
        Self::bake(lf::Shape::sphere(radius))
    }

    /// A box, by its whole size.
    pub fn cuboid(size: FxVec3) -> Result<Self> {
        Self::bake(lf::Shape::cuboid(size.lf()))
    }

    /// A capsule, whose length leaves its caps out.
    pub fn capsule(radius: Fx, length: Fx) -> Result<Self> {
        Self::bake(lf::Shape::capsule(radius, length))
    }

    /// A cylinder.
    pub fn cylinder(radius: Fx, length: Fx) -> Result<Self> {
        Self::bake(lf::Shape::cylinder(radius, length))
    }

    /// A cone, with its tip up.
    pub fn cone(radius: Fx, length: Fx) -> Result<Self> {
        Self::bake(lf::Shape::cone(radius, length))
    }

    /// The convex hull of some points.
    pub fn hull(points: &[FxVec3]) -> Result<Self> {
        Self::bake(lf::Shape::hull(points.iter().map(|point| point.lf())))
    }

    /// A mesh, for bodies that are not dynamic. A triangle has three indices, and collides on the side from which they
    /// run counter-clockwise.
    pub fn mesh(vertices: &[FxVec3], indices: &[u32]) -> Result<Self> {
        let (triangles, []) = indices.as_chunks() else {
            return Err(Error::invalid("a mesh needs three indices for each triangle"));
        };
        let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.lf()).collect();
        Self::bake(lf::Shape::mesh(vertices, triangles))
    }

    /// A terrain about the origin. Its samples run along X, row after row, and 65,535 stands for the size's Y.
    pub fn height_field(columns: u32, samples: &[u16], size: FxVec3) -> Result<Self> {
        let field = lf::HeightField::new(columns as usize, samples, size.lf())?;
        Self::bake(lf::Shape::height_field(field))
    }

    fn bake(shape: lf::Shape) -> Result<Self> {
        Ok(Self { baked: lf::BakedShape::new(shape)? })
    }
}

/// How the values of two materials become one. Where their rules differ, the later one here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[repr(u32)]
pub enum Combine {
    /// The product.
    Multiply,
    /// The mean.
    Average,
    /// The lesser.
    Min,
    /// The greater.
    Max,
}

impl Combine {
    fn lf(self) -> lf::Combine {
        match self {
            Self::Multiply => lf::Combine::Multiply,
            Self::Average => lf::Combine::Average,
            Self::Min => lf::Combine::Min,
            Self::Max => lf::Combine::Max,
        }
    }
}

/// How a surface rubs and bounces.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct MaterialDef {
    /// From 0 to 16. The default is 0.5.
    pub friction: Fx,
    /// From 0, the default, to 1 for a bounce that loses nothing.
    pub restitution: Fx,
    /// From 0, the default, to 1. A little lets a ball come to rest.
    pub rolling_resistance: Fx,
    /// The default is the mean.
    pub friction_combine: Combine,
    /// The default is the mean.
    pub restitution_combine: Combine,
}

impl Default for MaterialDef {
    /// The material of a body that is given none.
    fn default() -> Self {
        let material = lf::PhysicsMaterial::new();
        Self {
            friction: material.static_friction,
            restitution: material.restitution,
            rolling_resistance: material.rolling_resistance,
            friction_combine: Combine::Average,
            restitution_combine: Combine::Average,
        }
    }
}

/// One part of a compound.
#[derive(Clone, Copy, Debug, Default, CheckedBitPattern)]
#[repr(C)]
pub struct ChildDef {
    /// Its shape.
    pub collider: ColliderId,
    /// Its material, or 0 for the body's.
    pub material: MaterialId,
    /// Its place in the compound.
    pub pose: FxPose,
}

/// Materials and colliders, by name. A frame keeps those that there were when it was made, and all peers need the same.
#[derive(Default)]
pub struct Assets {
    materials: BTreeMap<lf::MaterialId, (String, lf::PhysicsMaterial)>,
    colliders: BTreeMap<lf::ColliderId, (String, lf::BakedShape)>,
    /// Built for the first frame after an addition.
    database: OnceLock<Arc<lf::AssetDb>>,
}

impl Assets {
    /// No assets yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads what `lockframe bake` or `Assets::to_bytes` wrote. More can be added.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::of(lf::AssetDb::from_bytes(bytes)?)
    }

    /// An asset file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.database()?.to_bytes())
    }

    /// A hash of every name and asset, in whatever order they were added.
    pub fn fingerprint(&self) -> Result<Checksum> {
        Ok(self.database()?.fingerprint().into())
    }

    /// Adds a material under a new name.
    pub fn add_material(&mut self, name: &str, def: MaterialDef) -> Result<MaterialId> {
        let material = lf::PhysicsMaterial::new()
            .friction(def.friction)
            .restitution(def.restitution)
            .rolling_resistance(def.rolling_resistance)
            .friction_combine(def.friction_combine.lf())
            .restitution_combine(def.restitution_combine.lf());
        let id = lf::AssetDb::builder().material(name, material)?;
        insert(&mut self.materials, id, name, material)?;
        self.database.take();
        Ok(id.into())
    }

    /// Adds a collider under a new name. The shape may be freed afterwards.
    pub fn add_collider(&mut self, name: &str, shape: &Shape) -> Result<ColliderId> {
        let id = lf::AssetDb::builder().baked_collider(name, shape.baked.clone())?;
        insert(&mut self.colliders, id, name, shape.baked.clone())?;
        self.database.take();
        Ok(id.into())
    }

    /// Adds a collider that is made of others.
    pub fn add_compound(&mut self, name: &str, children: &[ChildDef]) -> Result<ColliderId> {
        let mut parts = Vec::new();
        for (key, child) in (0u64..).zip(children) {
            let Some((_, baked)) = self.colliders.get(&child.collider.into()) else {
                return Err(Error::not_found(format!("the collider of child {key} is unknown")));
            };
            let part = lf::Child::new(key, baked.shape().into_owned())
                .position(child.pose.position.lf())
                .rotation(child.pose.rotation.lf());
            parts.push(part.material(optional(child.material)));
        }
        self.add_collider(name, &Shape::bake(lf::Shape::compound(parts))?)
    }

    /// The material of a name.
    pub fn material(&self, name: &str) -> Result<MaterialId> {
        Ok(find(&self.materials, lf::MaterialId::from_name(name), AssetKind::Material, name)?
            .into())
    }

    /// The collider of a name.
    pub fn collider(&self, name: &str) -> Result<ColliderId> {
        Ok(find(&self.colliders, lf::ColliderId::from_name(name), AssetKind::Collider, name)?
            .into())
    }

    pub(crate) fn of(database: Arc<lf::AssetDb>) -> Result<Self> {
        let mut assets = Self::default();
        for (name, id) in database.materials() {
            assets.materials.insert(id, (name.into(), *database.material(id)?));
        }
        for (name, id) in database.colliders() {
            assets.colliders.insert(id, (name.into(), database.baked_shape(id)?.clone()));
        }
        Ok(Self { database: database.into(), ..assets })
    }

    pub(crate) fn database(&self) -> Result<Arc<lf::AssetDb>> {
        if let Some(database) = self.database.get() {
            return Ok(database.clone());
        }
        let mut builder = lf::AssetDb::builder();
        for (name, material) in self.materials.values() {
            builder.material(name, *material)?;
        }
        for (name, baked) in self.colliders.values() {
            builder.baked_collider(name, baked.clone())?;
        }
        Ok(self.database.get_or_init(|| builder.build()).clone())
    }
}

/// Spares a lookup between two additions the building of a database.
fn find<Id: Ord, T>(
    catalog: &BTreeMap<Id, (String, T)>,
    id: Id,
    kind: AssetKind,
    name: &str,
) -> Result<Id> {
    match catalog.get(&id) {
        Some((own, _)) if own == name => Ok(id),
        _ => Err(AssetError::UnknownName { kind, name: name.into() }.into()),
    }
}

fn insert<Id: Ord, T>(
    catalog: &mut BTreeMap<Id, (String, T)>,
    id: Id,
    name: &str,
    asset: T,
) -> Result<()> {
    if catalog.contains_key(&id) {
        return Err(Error::invalid(format!("the name {name:?} is taken")));
    }
    catalog.insert(id, (name.into(), asset));
    Ok(())
}
