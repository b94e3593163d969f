//! Contacts, as they are kept from step to step. They are caches, so they may change with the
//! simulation version.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::codec::{compare_fields, serde_records};
use crate::frame::ids::BodyId;
use crate::geometry::ChildKey;
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::{DISTANCE, LEVER, Narrow, Narrow3, RATIO, SPEED};
use crate::math::precise::{Real, real};

/// Two bodies whose enlarged boxes overlap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pair {
    /// The older first. Pairs are ordered by this.
    pub bodies: [BodyId; 2],
    /// Where its manifolds start in its list, which sets this.
    #[serde(skip)]
    pub first_manifold: u32,
    pub manifolds: u8,
    /// Whether the last event of this pair was a beginning. Never with a compound, whose children tell.
    pub is_touching: bool,
}

impl Pair {
    /// A pair that is new, and has no manifolds so far.
    #[inline]
    pub fn new(bodies: [BodyId; 2]) -> Self {
        Self { bodies, first_manifold: 0, manifolds: 0, is_touching: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ManifoldPoint {
    pub lever: Narrow3<LEVER>,
    pub separation: Narrow<DISTANCE>,
    pub impulse: Narrow<SPEED>,
    /// By how much the curves of the surfaces raise the point's normal velocity in this tick. It is zero
    /// between steps.
    #[serde(skip)]
    pub curving: Narrow<SPEED>,
}

/// Up to four contact points with one normal, frozen in world axes while the bodies hardly move.
///
/// One body is its *subject*: the younger if that is dynamic, else the older. Levers start at the
/// subject's centre of mass. Impulses are over the pair's reduced mass, and those of a sub-step of the
/// settings, however many its island took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifold {
    /// From the other body to the subject.
    pub normal: Narrow3<RATIO>,
    pub tangent: Narrow3<RATIO>,
    pub point_count: u8,
    /// Whether its points stand for more, which reach farther out.
    pub is_reduced: bool,
    /// Unused ones are zero.
    pub points: [ManifoldPoint; MAX_POINTS],
    /// From the other body's centre of mass to the subject's, when the manifold was made.
    pub apart: Narrow3<LEVER>,
    /// Added to a lever, gives the other body's.
    pub other_offset: Narrow3<LEVER>,
    /// Where friction acts, and the radius at which it resists twisting.
    pub friction_lever: Narrow3<LEVER>,
    pub friction_radius: Narrow<LEVER>,
    /// Along the tangent, along normal × tangent, and of twist.
    pub friction_impulse: [Narrow<SPEED>; 3],
    /// The subject's part of any change of relative velocity: the reduced mass over its mass.
    pub share: Narrow<RATIO>,
    pub static_friction: Narrow<RATIO>,
    pub dynamic_friction: Narrow<RATIO>,
    pub restitution: Narrow<RATIO>,
    pub rolling: Option<Rolling>,
}

/// What resists a manifold's rolling and spinning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rolling {
    /// The lever of the torques.
    pub radius: Narrow<LEVER>,
    /// The coefficients of rolling and of spinning.
    pub coefficients: [Narrow<RATIO>; 2],
    /// About the tangent, about normal × tangent, and about the normal.
    pub impulses: [Narrow<SPEED>; 3],
}

impl Manifold {
    /// A contact ends when it bears no load and has opened this far, in metres, so that a trembling one
    /// does not flicker.
    pub const END_SEPARATION: Narrow<DISTANCE> = Narrow::new(real!(0.003));

    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.point_count.into()]
    }

    /// The sum of its points' impulses.
    #[inline]
    pub fn load(&self) -> Real {
        self.points().iter().map(|point| point.impulse.get()).sum()
    }

    /// Whether it bears a load, or has not opened as far as a contact ends.
    #[inline]
    pub fn is_touching(&self) -> bool {
        self.loaded_points() > 0 || self.min_separation() <= Self::END_SEPARATION
    }

    #[inline]
    pub fn loaded_points(&self) -> usize {
        self.points().iter().filter(|point| point.impulse > Narrow::ZERO).count()
    }

    #[inline]
    pub fn min_separation(&self) -> Narrow<DISTANCE> {
        self.points().iter().map(|point| point.separation).min().unwrap_or(Narrow::MAX)
    }
}

/// A child of a compound that is near another body. The solver sees only the manifolds that all
/// children make together, and this is what remains of one, for its events.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChildContact {
    pub bodies: [BodyId; 2],
    pub children: [Option<ChildKey>; 2],
    /// Which of the pair's manifolds it went into.
    pub manifold: u8,
    /// The lever of its deepest point.
    pub lever: Narrow3<LEVER>,
    pub separation: Narrow<DISTANCE>,
    pub is_touching: bool,
}

/// Pairs in order, and their manifolds in the same order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Vec<Pair>, Vec<Manifold>, Vec<ChildContact>)")]
pub(crate) struct Contacts {
    pub pairs: Vec<Pair>,
    pub manifolds: Vec<Manifold>,
    /// In order of their bodies and then of their keys.
    pub children: Vec<ChildContact>,
}

impl From<(Vec<Pair>, Vec<Manifold>, Vec<ChildContact>)> for Contacts {
    fn from(
        (mut pairs, manifolds, children): (Vec<Pair>, Vec<Manifold>, Vec<ChildContact>),
    ) -> Self {
        let mut next = 0u32;
        for pair in &mut pairs {
            pair.first_manifold = next;
            next = next.saturating_add(pair.manifolds.into());
        }
        Self { pairs, manifolds, children }
    }
}

impl Contacts {
    /// The manifolds of one of this list's pairs.
    #[inline]
    pub fn manifolds_of(&self, pair: &Pair) -> &[Manifold] {
        &self.manifolds[pair.first_manifold as usize..][..pair.manifolds.into()]
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Pair, &[Manifold])> {
        self.pairs.iter().map(|pair| (*pair, self.manifolds_of(pair)))
    }

    #[inline]
    pub fn children_of(&self, bodies: [BodyId; 2]) -> &[ChildContact] {
        if self.children.is_empty() {
            return &[];
        }
        let rest = &self.children[self.children.partition_point(|child| child.bodies < bodies)..];
        &rest[..rest.partition_point(|child| child.bodies == bodies)]
    }

    #[inline]
    pub fn push(&mut self, pair: Pair, manifolds: &[Manifold], children: &[ChildContact]) {
        if !children.is_empty() {
            self.children.extend_from_slice(children);
        }
        debug_assert!(manifolds.len() <= usize::from(u8::MAX));
        let first_manifold = self.manifolds.len() as u32;
        self.pairs.push(Pair { first_manifold, manifolds: manifolds.len() as u8, ..pair });
        self.manifolds.extend_from_slice(manifolds);
    }

    /// Moves all of a list that follows this one in order.
    pub fn append(&mut self, later: &mut Self) {
        for pair in &mut later.pairs {
            pair.first_manifold += self.manifolds.len() as u32;
        }
        self.pairs.append(&mut later.pairs);
        self.manifolds.append(&mut later.manifolds);
        self.children.append(&mut later.children);
    }

    pub fn clear(&mut self) {
        self.pairs.clear();
        self.manifolds.clear();
        self.children.clear();
    }

    pub fn find(&self, a: BodyId, b: BodyId) -> Option<&Pair> {
        self.pairs
            .get(self.pairs.binary_search_by_key(&[a.min(b), a.max(b)], |pair| pair.bodies).ok()?)
    }

    /// Merges lists into one. Of a pair that stands in several, the first is kept.
    pub fn merge<'a>(lists: impl IntoIterator<Item = &'a Self>) -> Self {
        let entries = |list: &'a Self| {
            list.iter().map(|(pair, manifolds)| (pair, manifolds, list.children_of(pair.bodies)))
        };
        let mut all: Vec<_> = lists.into_iter().flat_map(entries).collect();
        all.sort_by_key(|(pair, ..)| pair.bodies);
        all.dedup_by_key(|(pair, ..)| pair.bodies);
        let mut merged = Self::default();
        merged.manifolds.reserve(all.iter().map(|(_, manifolds, _)| manifolds.len()).sum());
        all.into_iter()
            .for_each(|(pair, manifolds, children)| merged.push(pair, manifolds, children));
        merged
    }
}

serde_records!(Contacts);

compare_fields! {
    ChildContact { bodies, children, manifold, lever, separation as "gap", is_touching }
    ManifoldPoint { lever, separation as "gap", impulse, curving }
    Manifold {
        normal, tangent, point_count, is_reduced, points, apart, other_offset, friction_lever,
        friction_radius, friction_impulse, share, static_friction, dynamic_friction, restitution, rolling
    }
    Rolling { radius, coefficients, impulses }
}
