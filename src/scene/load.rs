//! Reads a scene in two rounds: first the assets, and then the bodies and inputs that use them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::vec::Vec;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::shapes::Shapes;
use super::table::{Item, Parsed, Source, Table};
use super::{Scene, bodies, inputs, joints, relations, space, world};
use crate::assets::AssetDb;
use crate::frame::Frame;

pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(Scene::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > Scene::MAX_FILE_BYTES {
        return Err(io::Error::other("the file is larger than the limit of 256 MiB"));
    }
    Ok(bytes)
}

pub(super) fn parse(text: &str, path: &Path) -> Parsed<Scene> {
    let source = Source { path, text };
    let document = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let near = text.get(span.clone()).filter(|near| near.len() <= 40).unwrap_or_default();
        source.error(
            span.start,
            &near.escape_debug().collect::<std::string::String>(),
            error.message(),
        )
    })?;
    let document = Spanned::new(document.span(), DeValue::Table(document.into_inner()));
    let root = Item::root(source, &document).table(&[
        "world",
        "materials",
        "contact_rule",
        "map",
        "surface",
        "body",
        "joint",
        "input",
    ])?;
    let (body_tables, input_tables) =
        (root.tables("body", bodies::KEYS)?, root.tables("input", &inputs::keys())?);

    let mut assets = AssetDb::builder();
    world::add_materials(&root, &mut assets)?;
    let mut shapes = Shapes::new(&root)?;
    let bake = |table: &Table<'_>| shapes.bake(table, &mut assets);
    let colliders: Vec<_> = body_tables.iter().map(bake).collect::<Parsed<_>>()?;
    let assets = assets.build();

    let mut frame = Frame::new(assets.clone(), world::settings(&root, &assets)?);
    world::add_contact_rules(&root, &mut frame)?;
    space::set_map(&root, &mut frame)?;
    let spawned = bodies::spawn_all(&body_tables, &colliders, &input_tables, &mut frame)?;
    relations::connect(&body_tables, &spawned, &mut frame)?;
    space::add_surfaces(&root, &mut frame)?;
    let joints = joints::join_all(&root.tables("joint", joints::KEYS)?, &spawned.ids, &mut frame)?;
    let commands = inputs::read_all(&input_tables, &spawned.ids, &joints, &mut shapes, &frame)?;
    Ok(Scene {
        frame,
        names: spawned.ids.into_iter().map(|(name, id)| (id, name.into())).collect(),
        commands,
    })
}
