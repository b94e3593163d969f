//! Names what differs between two frames, causes first.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use super::{BodyNames, GameData, Snapshot};
use crate::assets::{AssetKind, Change, ColliderId, MaterialId};
use crate::codec::{Document, FieldChange, Trail};
use crate::frame::state::Suspicion;
use crate::frame::{BodyId, Finding, Frame, JointId, Owner, Slot, UserTag};
use crate::math::precise::Real;

/// A body, as a diff names it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBody {
    /// Its handle.
    pub id: BodyId,
    /// Its tag.
    pub tag: UserTag,
    /// Its name, if the snapshot or replay has names. Two different ones are joined by ` | `.
    pub name: Option<String>,
}

/// What a differing field belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// An asset of this kind and name.
    Asset(AssetKind, String),
    /// The frame as a whole: its settings, counters or events.
    Frame,
    /// The players' inputs and commands, in a diff of replays.
    Inputs,
    /// The game's own state.
    Game,
    /// One body.
    Body(NamedBody),
    /// The contact of two bodies.
    Contact([NamedBody; 2]),
    /// A joint, with its two bodies.
    Joint(JointId, [NamedBody; 2]),
}

/// One field that has two values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What the field belongs to.
    pub subject: Subject,
    /// The path to the field, such as `velocity.x`.
    pub field: String,
    /// Its values as text, with enough digits to show any guard bit.
    pub values: [String; 2],
}

impl Difference {
    pub(crate) fn new(subject: Subject, FieldChange { field, values }: FieldChange) -> Self {
        Self { subject, field, values }
    }
}

impl fmt::Display for NamedBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, self.tag) {
            (Some(name), _) => write!(f, "body {name:?}"),
            (None, UserTag(0)) => self.id.fmt(f),
            (None, UserTag(tag)) => write!(f, "{} (tag {tag})", self.id),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::Asset(kind, name) => write!(f, "{kind} {name:?}"),
            Subject::Frame => f.write_str("frame"),
            Subject::Inputs => f.write_str("inputs"),
            Subject::Game => f.write_str("game"),
            Subject::Body(body) => body.fmt(f),
            Subject::Contact([a, b]) => write!(f, "contact of {a} and {b}"),
            Subject::Joint(id, [a, b]) => write!(f, "{id} of {a} and {b}"),
        }?;
        let (field, [a, b]) =
            (if self.field.is_empty() { "value" } else { &self.field }, &self.values);
        write!(f, ": {field}: {a} | {b}")
    }
}

/// Every field in which two frames differ. It is empty exactly when they are equal.
///
/// Likely causes come first: assets, settings, what bodies are, forces and teleports, then
/// velocities, then poses, and last what the solver remembers. Among velocities and poses, the body
/// that differs most leads.
pub fn diff(a: &Frame, b: &Frame) -> Vec<Difference> {
    diff_with_game([a, b], [None; 2], &BodyNames::new())
}

impl Snapshot {
    /// As [`diff`], with the game's fields, which stand before the velocities, and bodies' names.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let mut names = self.names.clone();
        for (&id, theirs) in &other.names {
            let name = names.entry(id).or_insert_with(|| theirs.clone());
            if name != theirs {
                *name = format!("{name} | {theirs}");
            }
        }
        diff_with_game(
            [&self.frame, &other.frame],
            [self.game.as_ref(), other.game.as_ref()],
            &names,
        )
    }
}

pub(crate) fn diff_with_game(
    frames: [&Frame; 2],
    games: [Option<&GameData>; 2],
    names: &BodyNames,
) -> Vec<Difference> {
    let [a, b] = frames;
    let mut findings = Vec::new();
    a.state.findings(&b.state, &mut |suspicion, finding| findings.push((suspicion, finding)));
    a.caches.findings(&b.caches, &mut |suspicion, finding| findings.push((suspicion, finding)));
    for section in findings
        .chunk_by_mut(|a, b| a.0 == b.0)
        .filter(|section| matches!(section[0].0, Suspicion::Velocity | Suspicion::Pose))
    {
        section.sort_by_cached_key(|(_, finding)| Reverse(disagreement(frames, finding.owner)));
    }

    let is_teleported = |owner: Owner| {
        let Owner::Slot(slot) = owner else { return false };
        let placements = frames.map(|frame| frame.state.poses.get(slot).map(|pose| pose.placement));
        matches!(placements, [Some(a), Some(b)] if a != b)
    };
    let is_cause = |(suspicion, finding): &(Suspicion, Finding)| match suspicion {
        Suspicion::Cause => true,
        Suspicion::Pose => is_teleported(finding.owner),
        Suspicion::Velocity | Suspicion::Effect => false,
    };
    findings.sort_by_cached_key(|finding| !is_cause(finding));
    let causes = findings.partition_point(is_cause);
    let mut differences: Vec<_> =
        findings.into_iter().map(|(_, finding)| describe(finding, frames, names)).collect();
    differences.splice(causes..causes, diff_games(games));
    differences.splice(..0, diff_assets(frames));
    differences
}

/// How far a body's two velocities, and then its two positions, lie apart.
fn disagreement(frames: [&Frame; 2], owner: Owner) -> (Real, Real) {
    let Owner::Slot(slot) = owner else { return Default::default() };
    let [a, b] = frames.map(|frame| frame.state.motions.get(slot).copied().unwrap_or_default());
    let [here, there] =
        frames.map(|frame| frame.state.poses.get(slot).copied().unwrap_or_default().position / 8);
    ((a.velocity - b.velocity).length_bound(), (here - there).length_bound())
}

fn diff_assets([a, b]: [&Frame; 2]) -> impl Iterator<Item = Difference> {
    a.assets.changes_to(&b.assets).into_iter().map(move |asset| {
        let content = |frame: &Frame| match asset.kind {
            AssetKind::Material => {
                frame.assets.material(MaterialId::from_name(&asset.name)).map(Document::new)
            }
            AssetKind::Collider => {
                frame.assets.baked_shape(ColliderId::from_name(&asset.name)).map(Document::new)
            }
        };
        let mut trail = Trail::default();
        if let (Ok(Ok(a)), Ok(Ok(b))) = (content(a), content(b)) {
            Document::compare(&a.0, &b.0, &mut trail);
        }
        // A mesh can differ in millions of numbers, and the first says enough.
        let change = trail.changes.into_iter().next().unwrap_or_else(|| FieldChange {
            field: "exists".into(),
            values: [Change::Added, Change::Removed]
                .map(|absent| (asset.change != absent).to_string()),
        });
        Difference::new(Subject::Asset(asset.kind, asset.name), change)
    })
}

fn diff_games(games: [Option<&GameData>; 2]) -> impl Iterator<Item = Difference> {
    let mut trail = Trail::default();
    let ids = games.map(|game| game.map_or("none".into(), |game| game.id.to_string()));
    if ids[0] != ids[1] {
        trail.within(format_args!("name and version"), |trail| trail.report(ids));
    }
    if let [Some(a), Some(b)] = games {
        Document::compare(&a.state.0, &b.state.0, &mut trail);
    }
    trail.changes.into_iter().map(|change| Difference::new(Subject::Game, change))
}

fn describe(
    Finding { owner, mut change }: Finding,
    frames: [&Frame; 2],
    names: &BodyNames,
) -> Difference {
    let named = |id: BodyId| {
        let tag = frames.iter().find_map(|frame| frame.body(id).ok()).map(|body| body.tag());
        NamedBody { id, tag: tag.unwrap_or_default(), name: names.get(&id).cloned() }
    };
    let in_slot = |slot: Slot| {
        let living = frames.iter().find_map(|frame| Some(frame.state.identities.get(slot)?.id));
        living.or_else(|| frames.iter().find_map(|frame| Some(frame.caches.former.get(slot)?.id)))
    };
    let subject = match owner {
        Owner::Frame => Subject::Frame,
        Owner::Slot(slot) => in_slot(slot).map_or(Subject::Frame, |id| Subject::Body(named(id))),
        Owner::Joint(slot) => frames
            .iter()
            .find_map(|frame| frame.state.joints.get(slot))
            .map_or(Subject::Frame, |joint| Subject::Joint(joint.id, joint.bodies.map(named))),
        Owner::Pair(bodies) => Subject::Contact(bodies.map(named)),
    };
    if change.field.contains("material") || change.field == "collider" {
        change.values = [0, 1].map(|side| asset_name(frames[side], &change.values[side]));
    }
    Difference::new(subject, change)
}

/// The name of the asset whose id prints as `id`.
fn asset_name(frame: &Frame, id: &str) -> String {
    let materials = frame.assets.materials().map(|(name, id)| (name, format!("{id:?}")));
    let mut assets =
        materials.chain(frame.assets.colliders().map(|(name, id)| (name, format!("{id:?}"))));
    assets.find(|asset| asset.1 == id).map_or_else(|| id.into(), |(name, _)| format!("{name:?}"))
}
