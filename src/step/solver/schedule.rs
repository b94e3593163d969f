//! Orders the manifolds into batches, within which no dynamic body stands twice.
//!
//! Manifolds take colours greedily, in the order of their pairs, and colours are solved in turn.
//! Only dynamic bodies take colours, so the order within an island depends on that island alone.
//! Order within a colour changes no result, and is used to put like with like.

use alloc::vec::Vec;

use super::bodies::{Bodies, STILL};
use super::linkage::Linkage;
use crate::frame::Frame;
use crate::frame::contacts::Contacts;
use crate::math::lanes::WIDTH;
use crate::step::actors::{ActorId, Cast};

/// One manifold to solve.
#[derive(Clone, Copy, Default)]
pub(super) struct Job {
    pub manifold: u32,
    /// The subject and the other body, as the solver numbers them.
    pub bodies: [u32; 2],
    pub other_yields: bool,
    /// Whether the bodies overlap by more than a quarter of the thinner one's inner radius.
    pub is_deep: bool,
    color: u32,
    /// Up to 1, 2 or 4 points, as 0, 1 or 2.
    size: u8,
}

const SIZES: usize = 3;

/// The colours that one body has taken.
#[derive(Clone, Copy, Default)]
struct Palette {
    first_64: u64,
    /// Beyond those, each manifold takes a colour above all that its bodies have.
    overflow: u32,
    /// Against bodies that do not yield, which have colours of their own. Those come last, so that
    /// walls have the last word.
    unyielding: u32,
}

#[derive(Default)]
pub(super) struct Schedule {
    palettes: Vec<Palette>,
    jobs: Vec<Job>,
    sorted: Vec<Job>,
    starts: Vec<u32>,
}

impl Schedule {
    /// Returns the batches in order, and adds their bodies to `bodies`.
    pub fn plan<'a>(
        &'a mut self,
        frame: &Frame,
        cast: &Cast,
        contacts: &Contacts,
        linkage: &Linkage,
        bodies: &mut Bodies,
    ) -> impl Iterator<Item = &'a [Job]> + use<'a> {
        self.palettes.clear();
        self.palettes.resize(cast.roles.len(), Palette::default());
        self.jobs.clear();
        let index_of = |id: ActorId, bodies: &mut Bodies| match bodies.index_of(id) {
            STILL if cast.role(id).is_awake || cast.role(id).is_conveyor => {
                bodies.add(frame, cast, id)
            }
            index => index,
        };
        let mut end = 0;
        for pair in contacts.pairs.iter().filter(|pair| pair.manifolds > 0) {
            let manifolds = end..end + u32::from(pair.manifolds);
            end = manifolds.end;
            let Some(sides) = cast
                .sides_of(pair.bodies)
                .filter(|_| !linkage.has_manifold(manifolds.start as usize))
            else {
                continue;
            };
            let (indices, other_yields) = (
                [index_of(sides[0], bodies), index_of(sides[1], bodies)],
                cast.role(sides[1]).is_dynamic,
            );
            if bodies.have_whirls {
                for [own, other] in [indices, [indices[1], indices[0]]] {
                    bodies.given[own as usize].meets_whirl |=
                        bodies.given[other as usize].is_whirling;
                }
            }
            for index in manifolds {
                let manifold = &contacts.manifolds[index as usize];
                let (color, size) =
                    (self.take_color(sides, other_yields), manifold.point_count.clamp(1, 3) - 1);
                let depth = -manifold.least_gap().get();
                let is_deep_for =
                    |side: usize| depth * 4 > bodies.given[indices[side] as usize].inner_radius;
                let is_deep = is_deep_for(0) || (other_yields && is_deep_for(1));
                if is_deep {
                    bodies.note_deep_overlap(indices, other_yields);
                }
                self.jobs.push(Job {
                    manifold: index,
                    bodies: indices,
                    other_yields,
                    is_deep,
                    color,
                    size,
                });
            }
        }
        self.sort();
        self.sorted.chunk_by(|a, b| a.color == b.color).flat_map(|color| color.chunks(WIDTH))
    }

    #[inline]
    fn take_color(&mut self, sides: [ActorId; 2], other_yields: bool) -> u32 {
        let [subject, other] = sides.map(ActorId::index);
        if !other_yields {
            self.palettes[subject].unyielding += 1;
            return self.palettes[subject].unyielding - 1;
        }
        let (a, b) = (self.palettes[subject], self.palettes[other]);
        let color = (a.first_64 | b.first_64).trailing_ones();
        let overflow = a.overflow.max(b.overflow);
        for side in [subject, other] {
            match 1u64.checked_shl(color) {
                Some(bit) => self.palettes[side].first_64 |= bit,
                None => self.palettes[side].overflow = overflow + 1,
            }
        }
        if color < u64::BITS { color } else { color + overflow }
    }

    /// A counting sort by colour, and by size within each.
    fn sort(&mut self) {
        let yielding_colors =
            self.jobs.iter().filter(|job| job.other_yields).map(|job| job.color + 1).max();
        let key = |job: &Job| job.color as usize * SIZES + usize::from(job.size);
        self.starts.clear();
        for job in &mut self.jobs {
            job.color += if job.other_yields { 0 } else { yielding_colors.unwrap_or_default() };
            if self.starts.len() <= key(job) {
                self.starts.resize(key(job) + 1, 0);
            }
            self.starts[key(job)] += 1;
        }
        self.starts.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
        self.sorted.resize(self.jobs.len(), Job::default());
        for job in &self.jobs {
            self.sorted[self.starts[key(job)] as usize] = *job;
            self.starts[key(job)] += 1;
        }
    }
}
