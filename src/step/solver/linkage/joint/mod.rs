//! A joint through the sub-steps of one tick.

mod aim;
mod load;

use alloc::vec::Vec;
use core::ops::Range;

pub(in crate::step) use self::load::Report;
pub(in crate::step::solver) use self::load::in_newtons;
use super::Pace;
use super::duty::{Duty, Term, Units};
use super::link::{Link, Row};
use super::member::Member;
use crate::frame::Limiter;
use crate::frame::{Frame, Freedom, JointId, JointKind};
use crate::frame::{JointData, JointReaction, LocalFrame, SwingTwist};
use crate::math::Fx;
use crate::math::precise::{Real, Rotation, Vector, real};
use crate::step::actors::{Actor, Cast};

/// In metres. A joint that is drawn out farther acts as if it were this long.
const MAX_SPAN: Real = real!(60000);

/// How the motion along the three axes is measured.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// All are locked, so the world's axes serve.
    Point,
    Distance,
    /// Along the first body's, whose lever reaches out to the second's anchor.
    Sliding,
}

pub(super) struct Joint {
    pub id: JointId,
    pub link: usize,
    pub terms: Range<usize>,
    style: Style,
    pub is_direct: bool,
    has_angles: bool,
    has_no_swing: bool,
    /// From each centre of mass, in the axes of its member's orientation, as are the `rotations`.
    anchors: [Vector; 2],
    rotations: [Rotation; 2],
    /// From the first centre of mass to the second, at the start of the tick.
    apart: Vector,
    levers: [Vector; 2],
    /// About the distance of its anchors.
    span: Real,
    /// As in its `JointImpulses`. A tick begins with the last one's, or its bodies' energy would leap with their inertia.
    stress: [Real; 2],
    /// The sway that its rows were last made for.
    met_sway: Real,
    /// What rows of rotation are multiplied by.
    length: Real,
    /// The twist lies within half a turn of this, which follows it if it counts turns.
    twist: Real,
    counts_turns: bool,
    /// Its loads, summed over the sub-steps so far.
    totals: [Vector; 2],
    thresholds: [Option<Fx>; 2],
    is_broken: bool,
}

impl Joint {
    /// Adds its terms and its rows. Returns it with the mass that is the unit of their impulses.
    pub fn new(
        frame: &Frame,
        cast: &Cast,
        coupling: &JointData,
        sides: [&Member; 2],
        is_direct: bool,
        terms: &mut Vec<Term>,
        rows: &mut Vec<Row>,
    ) -> (Self, Real) {
        let (JointData { id, def, local_frames, .. }, first_term) = (coupling, terms.len());
        let mut effort = frame.caches.joint_impulses.value(id.slot());
        Term::each_of(def, is_direct, |term| {
            let impulse = *term.place(&mut effort);
            let is_free =
                impulse != Real::ZERO || matches!(term.duty, Duty::Lock(_) | Duty::Spring { .. });
            rows.push(Row { impulse, is_free, ..Row::default() });
            terms.push(term);
        });
        let local_frames = [0, 1].map(|side| {
            let (actor, mount) = (&cast[sides[side].actor], &local_frames[side]);
            let (collider, anchor) =
                (frame.collider_at(actor.collider), anchor_of(frame, actor, mount));
            sides[side].axes_from_body(collider).map_or((anchor, mount.rotation), |axes| {
                (axes.rotate(anchor), axes * mount.rotation)
            })
        });
        let [from, to] = sides.map(|side| cast[side.actor].center());
        let is_locked = |freedom: &Freedom| freedom.lock() == Some(Fx::ZERO);
        let counts_turns = def.kind.counts_turns();
        let joint = Self {
            id: *id,
            link: 0,
            terms: first_term..terms.len(),
            style: match def.kind {
                JointKind::Distance => Style::Distance,
                _ if def.freedoms[..3].iter().all(is_locked) => Style::Point,
                _ => Style::Sliding,
            },
            is_direct,
            has_angles: terms[first_term..].iter().any(Term::is_angular),
            anchors: local_frames.map(|mount| mount.0),
            rotations: local_frames.map(|mount| mount.1),
            apart: Limiter::default().clamp(to.half_way_from(from), MAX_SPAN) * 2,
            levers: [Vector::ZERO; 2],
            span: Real::ZERO,
            stress: effort.stress,
            met_sway: Real::ZERO,
            has_no_swing: def.has_no_swing(),
            length: Real::ONE,
            twist: def.twist_center(if counts_turns {
                frame.state.reactions.value(id.slot()).twist
            } else {
                Real::ZERO
            }),
            counts_turns,
            totals: [Vector::ZERO; 2],
            thresholds: [def.break_force, def.break_torque],
            is_broken: false,
        };
        (joint, effort.mass)
    }

    #[inline(always)]
    pub fn units<'a>(&self, term: &Term, pace: &'a Pace) -> Units<'a> {
        Units { pace, length: if term.is_angular() { self.length } else { Real::ONE } }
    }

    /// Finds where the joint stands now.
    pub fn measure(&mut self, link: &Link, terms: &mut [Term], members: &[Member]) {
        let [a, b] = link.sides(members);
        self.levers = [&a.matrix * self.anchors[0], &b.matrix * self.anchors[1]];
        let span = self.apart + b.travel[0] - a.travel[0] + self.levers[1] - self.levers[0];
        let (mut attitude, mut axes, mut twist) = (SwingTwist::default(), a.matrix, Real::ZERO);
        if self.has_angles || self.style == Style::Sliding {
            let rotations = [a.orientation * self.rotations[0], b.orientation * self.rotations[1]];
            (attitude, axes) = (SwingTwist::between(rotations), rotations[0].to_matrix());
            twist = attitude.twist.turned_towards(self.twist);
        }
        if self.counts_turns {
            self.twist =
                if twist.abs() < JointReaction::MAX_TWIST { twist } else { attitude.twist };
        }
        let (line, length) = (self.style == Style::Distance)
            .then(|| span.direction_and_length())
            .flatten()
            .unwrap_or((Vector::Y, Real::ZERO));
        let is_axle = self.has_no_swing && link.shares[0] <= link.shares[1];
        for term in terms.iter_mut() {
            (term.heading, term.value) = match (term.coordinate, self.style) {
                (axis @ 0..3, Style::Point) => (Vector::AXES[axis], span[axis]),
                (axis @ 0..3, Style::Sliding) => (axes.column(axis), axes.column(axis).dot(span)),
                (0, Style::Distance) => (line, length),
                (1, Style::Distance) => (line.perpendicular(), Real::ZERO),
                (2, Style::Distance) => (line.cross(line.perpendicular()), Real::ZERO),
                _ => term.angle(&attitude, &axes, twist, is_axle),
            };
        }
        let [first, second] = self.levers;
        let [first, second] = match self.style {
            // Bodies that circle each other are pushed at one point, which keeps their angular momentum
            // despite any error. For a wheel that would be an axle off its centre.
            Style::Point => {
                let circling = (b.speed[0] - a.speed[0]).length_squared();
                let spinning = a.speed[1].length_squared() + b.speed[1].length_squared();
                let span = if circling > spinning { span } else { span * circling.over(spinning) };
                [first + span * link.shares[0], second - span * link.shares[1]]
            }
            Style::Sliding => [first + span, second],
            Style::Distance => self.levers,
        };
        self.levers =
            [Limiter::default().clamp(first, MAX_SPAN), Limiter::default().clamp(second, MAX_SPAN)];
        self.span = span.length_bound();
    }

    /// Writes the rows for what has been measured.
    pub fn shape_rows(
        &mut self,
        link: &Link,
        terms: &mut [Term],
        rows: &mut [Row],
        members: &[Member],
        pace: &Pace,
    ) {
        let [a, b] = link.sides(members);
        let is_reweighed = a.is_reweighed || b.is_reweighed;
        if is_reweighed && self.has_angles {
            self.choose_length(link, terms, rows, members);
        }
        let at_point = (self.style == Style::Point)
            .then(|| [a.arms_at(-self.levers[0]), b.arms_at(self.levers[1])]);
        let mass_part = if self.is_direct { link.mass_part } else { Real::ZERO };
        self.met_sway = self.sway(pace);
        for (term, row) in terms.iter_mut().zip(rows) {
            if let Duty::Sway(resistance) = &mut term.duty {
                *resistance = self.met_sway;
            }
            let heading = term.heading;
            let jacobian = match &at_point {
                _ if term.is_angular() => {
                    let moment = heading * self.length;
                    [Vector::ZERO, -a.arm(moment), b.arm(moment)]
                }
                Some([first, second]) => [heading, first[term.coordinate], second[term.coordinate]],
                None => [
                    heading,
                    a.arm(heading.cross(self.levers[0])),
                    b.arm(self.levers[1].cross(heading)),
                ],
            };
            if is_reweighed && matches!(term.duty, Duty::Spring { .. } | Duty::Motor { .. }) {
                let (units, is_angular) = (self.units(term, pace), term.is_angular());
                let yielding = || {
                    if is_angular { self.yielding_about(heading, link, members) } else { Real::ONE }
                };
                term.weigh(
                    units,
                    link.mass,
                    link.coupling(&jacobian, &jacobian, members),
                    yielding,
                );
            }
            term.can_act = link.shape(
                row,
                jacobian,
                term.compliance(self.units(term, pace), mass_part),
                members,
            );
            if !self.is_broken {
                row.bounds = term.bounds();
            }
        }
    }

    /// A length for which no row of rotation has a response much below 1.
    fn choose_length(&mut self, link: &Link, terms: &[Term], rows: &mut [Row], members: &[Member]) {
        let length_for = |(member, share): (&Member, Real)| {
            let radius = member.spin.radii.max_element();
            (member.yields() && radius.is_positive())
                .then(|| radius * share.max(real!(0.004)).widen().inverse_sqrt())
        };
        let length = link
            .sides(members)
            .into_iter()
            .zip(link.shares)
            .filter_map(length_for)
            .min()
            .unwrap_or(Real::ONE);
        if length != self.length {
            let factor = core::mem::replace(&mut self.length, length) / length;
            terms
                .iter()
                .zip(rows)
                .filter(|(term, _)| term.is_angular())
                .for_each(|(_, row)| row.rescale(factor));
        }
    }

    /// The response of a row of rotation, were both bodies to turn about the anchor.
    fn yielding_about(&self, axis: Vector, link: &Link, members: &[Member]) -> Real {
        let part = |side: usize| {
            let moment = link.sides(members)[side].spin.speed_of(axis).length_squared()
                + self.levers[side].cross(axis).length_squared();
            let response = self.length.times(self.length).over(moment).min(real!(100000000));
            if moment.is_positive() { response * link.shares[side] } else { Real::ZERO }
        };
        part(0) + part(1)
    }
}

/// A joint's anchor in its body's axes, from the centre of mass.
#[inline]
pub(in crate::step::solver) fn anchor_of(
    frame: &Frame,
    actor: &Actor,
    mount: &LocalFrame,
) -> Vector {
    let scale = frame.state.scales.get(actor.identity.id.slot());
    let anchor = scale.map_or(mount.anchor, |scale| mount.anchor * Real::from_fx(scale.0));
    Limiter::default().clamp(anchor - frame.collider_at(actor.collider).mass.center, MAX_SPAN)
}
