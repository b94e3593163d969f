//! Modules import one way. This reads the source, and follows every path to the file that defines
//! what it names. It cannot see a call of a method that a later module adds to an earlier type.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Folders of `src`, each with its modules in order. A module may import only from those before it.
///
/// A folder's own `mod.rs` comes last, unless its row has a place for `mod`. Below the top level,
/// every folder within a listed one needs a row too.
const LAYERS: &[(&str, &str)] = &[
    ("", "math codec geometry assets frame query step snapshot kit rollback scene error"),
    ("frame", "ids flags limits storage model state space body joint remove splice file"),
    ("frame/storage", "digest shared column id_sets"),
    (
        "frame/model",
        "kinds joint_kind error counters settings tiers map contact_rule events components \
         contacts contact_pages options body_def mobility freedom swing_twist joint_angles joint_def joint_solution",
    ),
    ("frame/state", "compare changes delta declare sections derived worlds frame lookup"),
    ("frame/space", "trees bounds activity settings map rules sensors"),
    ("frame/body", "builder fit view remake hierarchy spawn"),
    ("frame/body/view", "mod forces mass pose parent collider options"),
    ("frame/joint", "builder local_frames gears edit view"),
    ("frame/file", "blueprint revision validate admit"),
    (
        "step",
        "stage tuning clock threads scope trace bodies pairs contacts islands struck solver \
         integrate events pass repeat",
    ),
    ("step/bodies", "body drift movement options gyroscopic unpack flags list targets"),
    ("step/pairs", "filter grid broad_phase"),
    (
        "step/contacts",
        "lost builder matching seams rules curves fast_rotation collide limits narrow_phase",
    ),
    ("step/struck", "path revisions forecast"),
    ("step/islands", "disjoint_sets graph idle sleep wake"),
    (
        "step/solver",
        "speed softness curve friction overlap restitution input joint_rows plan wide block set_solver",
    ),
    ("step/solver/restitution", "bounce impact"),
    ("step/solver/plan", "need articulations refinement contacts sets"),
    ("step/solver/joint_rows", "measure row angles drive load"),
    ("step/solver/wide", "sub_step bodies body_pairs coloring contacts joints"),
    ("step/solver/wide/contacts", "batch apply friction passes prepare impacts bounce"),
    ("step/solver/wide/joints", "joint batch factor drives passes"),
    (
        "step/solver/block",
        "timing stiffness wide_link body constraint factor pivot system work adjust contact groups joint solver build",
    ),
    ("step/solver/block/joint", "frames gear row state load aim"),
    ("step/integrate", "sweep motion descendants"),
    ("step/repeat", "record reach splice"),
    ("step/events", "describe children contacts sensors joints"),
];

/// `#[macro_export]` puts these of `math` at the crate's root, without a `use`.
const EXPORTED_MACROS: [&str; 2] = ["fx", "fx3"];

/// The segments of a path from the crate's root.
type ItemPath = Vec<String>;

/// The text of each file, by the path of its module.
type Sources = BTreeMap<ItemPath, String>;

fn segments(folder: &str) -> ItemPath {
    folder.split_terminator('/').map(String::from).collect()
}

fn child_of(module: &[String], name: &str) -> ItemPath {
    [module, &[name.into()]].concat()
}

fn read_folder(folder: &Path, module: &[String], sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if path.is_dir() && name != "bin" {
            read_folder(&path, &child_of(module, name), sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let is_own = matches!(name, "mod" | "lib");
            let module = if is_own { module.to_vec() } else { child_of(module, name) };
            sources.insert(module, fs::read_to_string(&path).unwrap());
        }
    }
}

fn library() -> Sources {
    let mut sources = Sources::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    sources
}

/// A path into the crate, in a `use` or anywhere else in a file.
struct Mention {
    path: ItemPath,
    /// The name that a `use` at the top of the file gives it.
    name: Option<String>,
    is_export: bool,
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    is(tokens.first(), ":") && is(tokens.get(1), ":")
}

/// Takes `a::{b, c::d as e}` off the tokens, and adds each whole path with the name that it gets.
fn take_paths(tokens: &mut &[TokenTree], mut path: ItemPath, found: &mut Vec<(ItemPath, String)>) {
    while let Some(token) = tokens.split_off_first() {
        if let TokenTree::Group(group) = token {
            let inner: Vec<_> = group.stream().into_iter().collect();
            for mut branch in inner.split(|token| is(Some(token), ",")) {
                take_paths(&mut branch, path.clone(), found);
            }
            return;
        }
        if path.is_empty() || !is(Some(token), "self") {
            path.push(token.to_string());
        }
        if !starts_with_colons(tokens) {
            let is_renamed = is(tokens.first(), "as");
            let name =
                if is_renamed { tokens[1].to_string() } else { path[path.len() - 1].clone() };
            return found.push((path, name));
        }
        *tokens = &tokens[2..];
    }
}

/// The path from the crate's root, unless it leads out of the crate.
fn absolute(path: &[String], module: &[String], sources: &Sources) -> Option<ItemPath> {
    let supers = path.iter().take_while(|segment| *segment == "super").count();
    match path[0].as_str() {
        "crate" => Some(path[1..].to_vec()),
        "self" => Some([module, &path[1..]].concat()),
        "super" => Some([&module[..module.len() - supers], &path[supers..]].concat()),
        first => sources.contains_key(&child_of(module, first)).then(|| [module, path].concat()),
    }
}

/// Tokens, unlike a syntax tree, show the paths inside macros too.
fn scan(stream: TokenStream, module: &[String], sources: &Sources) -> Vec<Mention> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let (mut rest, mut mentions) = (&tokens[..], Vec::new());
    while let Some(token) = rest.first() {
        let before = |steps: usize| tokens.get((tokens.len() - rest.len()).checked_sub(steps)?);
        let is_use = is(before(1), "use") && !is(Some(token), "<");
        let is_root = ["crate", "super", "self"].into_iter().any(|root| is(Some(token), root));
        if is_use || (is_root && starts_with_colons(&rest[1..])) {
            let is_export = is_use && (is(before(2), "pub") || is(before(3), "pub"));
            let mut paths = Vec::new();
            take_paths(&mut rest, Vec::new(), &mut paths);
            for (path, name) in paths {
                if let Some(path) = absolute(&path, module, sources) {
                    mentions.push(Mention { path, name: is_use.then_some(name), is_export });
                }
            }
            continue;
        }
        if let TokenTree::Group(group) = token {
            let is_visibility = is(before(1), "pub") && group.delimiter() == Delimiter::Parenthesis;
            let inner_module = match before(1) {
                Some(name) if is(before(2), "mod") => child_of(module, &name.to_string()),
                _ => module.to_vec(),
            };
            if !is_visibility {
                let inner = scan(group.stream(), &inner_module, sources);
                mentions.extend(inner.into_iter().map(|inner| Mention { name: None, ..inner }));
            }
        }
        rest = &rest[1..];
    }
    mentions
}

/// The module whose file defines what a path names, behind any number of `use`s.
fn home_of(path: &[String], files: &BTreeMap<ItemPath, Vec<Mention>>) -> ItemPath {
    let depth = (0..=path.len()).rfind(|&depth| files.contains_key(&path[..depth])).unwrap();
    let (module, rest) = path.split_at(depth);
    let Some(name) = rest.first() else { return module.to_vec() };
    if module.is_empty() && EXPORTED_MACROS.contains(&name.as_str()) {
        return segments("math");
    }
    match files[module].iter().find(|mention| mention.name.as_ref() == Some(name)) {
        Some(import) => home_of(&[&import.path, &rest[1..]].concat(), files),
        None => module.to_vec(),
    }
}

fn order_in(folder: &[String]) -> Option<Vec<&'static str>> {
    let (_, modules) = LAYERS.iter().find(|(name, _)| segments(name) == folder)?;
    let mut order: Vec<_> = modules.split_whitespace().collect();
    if !order.contains(&"mod") {
        order.push("mod");
    }
    Some(order)
}

/// Whether the second module comes after the first, in the innermost folder that holds both.
fn is_later(importer: &[String], home: &[String]) -> bool {
    let depth = importer.iter().zip(home).take_while(|(a, b)| a == b).count();
    let Some(order) = order_in(&importer[..depth]) else { return false };
    let place = |module: &[String]| {
        let name = module.get(depth).map_or("mod", String::as_str);
        order.iter().position(|&listed| listed == name)
    };
    place(home) > place(importer)
}

fn wrong_imports(sources: &Sources) -> Vec<String> {
    let mut files = BTreeMap::new();
    for (module, text) in sources {
        files.insert(module.clone(), scan(text.parse().unwrap(), module, sources));
    }
    let mut wrong = Vec::new();
    for (module, mentions) in &files {
        for Mention { path, is_export, .. } in mentions {
            let home = home_of(path, &files);
            let passes_on_its_own = *is_export && home.starts_with(module);
            if !passes_on_its_own && is_later(module, &home) {
                wrong.push(format!("{} imports from {}", module.join("/"), home.join("/")));
            }
        }
    }
    wrong.sort();
    wrong.dedup();
    wrong
}

#[test]
fn no_module_imports_from_a_later_one() {
    let wrong = wrong_imports(&library());
    assert!(wrong.is_empty(), "against the order of `LAYERS`:\n{}", wrong.join("\n"));
}

#[test]
fn the_table_lists_every_module_of_its_folders() {
    let sources = library();
    for (name, _) in LAYERS {
        let folder = segments(name);
        let mut found = vec!["mod"];
        for module in sources.keys().filter(|module| module.starts_with(&folder)) {
            match &module[folder.len()..] {
                [child] => found.push(child),
                [child, _] if !folder.is_empty() => {
                    assert!(order_in(&child_of(&folder, child)).is_some(), "{name}/{child}")
                }
                _ => {}
            }
        }
        let mut listed = order_in(&folder).unwrap();
        listed.sort_unstable();
        found.sort_unstable();
        assert_eq!(listed, found, "in src/{name}");
    }
}

#[test]
fn a_wrong_import_is_found_however_it_is_spelled() {
    let cases = [
        ("math/vec3", "use crate::codec::Checksum;", "codec/hash"),
        ("math/vec3", "use crate::Error;", "error"),
        ("frame/ids", "use super::flags::Locks;", "frame/flags"),
        ("frame/ids", "use super::{Slot as S, Frame as F};", "frame/state/frame"),
        ("frame/ids", "use crate::{math::Fx, frame::{limits::{self}}};", "frame/limits"),
        ("frame/ids", "use super::*;", "frame"),
        ("frame/ids", "pub use super::Locks;", "frame/flags"),
        ("frame/ids", "fn f() { crate::frame::Joint::fixed(); }", "frame/joint/builder"),
        ("frame/ids", "m! { $crate::frame::Body }", "frame/body/builder"),
        ("frame/model/map", "mod inner { use super::super::Freedom; }", "frame/model/freedom"),
        ("frame/body/view", "use self::pose::overwrite_pose;", "frame/body/view/pose"),
    ];
    for (module, line, home) in cases {
        let mut sources = library();
        sources.get_mut(&segments(module)).unwrap().push_str(line);
        let expected = format!("{module} imports from {home}");
        assert!(wrong_imports(&sources).contains(&expected), "{line}");
    }
}
