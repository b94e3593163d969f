//! Finds the islands, once in a pass.

use alloc::vec::Vec;
use core::ops::Range;

use super::disjoint_sets::DisjointSets;
use crate::frame::Contacts;
use crate::step::bodies::{BodyIndex, StepBodies};

/// A pair that has manifolds.
#[derive(Clone, Copy)]
pub struct ContactLink {
    /// The subject, then the other body.
    pub sides: [BodyIndex; 2],
    first_manifold: u32,
    manifold_count: u8,
}

impl ContactLink {
    /// The places of the pair's manifolds in the pass's list.
    #[inline]
    pub fn manifolds(&self) -> Range<usize> {
        let first = self.first_manifold as usize;
        first..first + usize::from(self.manifold_count)
    }
}

#[derive(Default)]
pub struct Islands {
    /// In the order of the pairs.
    pub links: Vec<ContactLink>,
    sets: DisjointSets,
}

impl Islands {
    pub fn find(&mut self, bodies: &StepBodies, contacts: &Contacts) {
        self.links.clear();
        self.sets.reset(bodies.len());
        let mut end = 0;
        for pair in contacts.pairs.iter().filter(|pair| pair.manifolds > 0) {
            let first_manifold = end;
            end += u32::from(pair.manifolds);
            let Some(sides) = bodies.sides_of(pair.bodies) else { continue };
            self.links.push(ContactLink { sides, first_manifold, manifold_count: pair.manifolds });
            if bodies.flags(sides[1]).is_dynamic {
                self.sets.unite(sides[0].get(), sides[1].get());
            }
        }
        for joint in &bodies.joints {
            let [subject, _] = bodies.sides(joint.bodies);
            for &body in joint.all_bodies() {
                if bodies.flags(body).is_dynamic {
                    self.sets.unite(subject.get(), body.get());
                }
            }
        }
        self.sets.flatten();
    }

    /// The number of a body's island, which is the index of its first body. A body that is not dynamic
    /// is alone in its own.
    #[inline]
    pub fn of(&self, body: BodyIndex) -> usize {
        self.sets.root(body.get())
    }
}
