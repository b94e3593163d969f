//! A joint through the sub-steps of one tick.

use alloc::vec::Vec;
use core::ops::Range;

use super::Pace;
use super::duty::{CORRECTION, Duty, Term, Units};
use super::link::{Link, MAX_IMPULSE, Push, Row};
use super::member::Member;
use super::system::LEAK;
use crate::frame::joint::{Attitude, Coupling, Effort, Mount, Reading};
use crate::frame::limits::Limiter;
use crate::frame::{Frame, Freedom, JointId, JointKind};
use crate::math::precise::{Real, Rotation, Vector, real};
use crate::math::{Fx, FxVec3};
use crate::step::actors::{Actor, Cast};

/// In metres. A joint that is drawn out farther acts as if it were this long.
const MAX_SPAN: Real = real!(60000);

const BEARABLE_SWAY: Real = real!(0.25);

/// How the motion along the three axes is measured.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// All are locked, so the world's axes serve.
    Point,
    Distance,
    /// Along the first body's, whose lever reaches out to the second's anchor.
    Sliding,
}

/// What a tick has made of a joint.
pub(in crate::step) struct Report {
    pub id: JointId,
    pub reading: Reading,
    pub effort: Effort,
    pub is_broken: bool,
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
    /// As in [`Effort`]. A tick begins with the last one's, or its bodies' energy would leap with their inertia.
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
        coupling: &Coupling,
        sides: [&Member; 2],
        is_direct: bool,
        terms: &mut Vec<Term>,
        rows: &mut Vec<Row>,
    ) -> (Self, Real) {
        let (Coupling { id, design, mounts, .. }, first_term) = (coupling, terms.len());
        let mut effort = frame.caches.efforts.value(id.slot());
        Term::each_of(design, is_direct, |term| {
            let impulse = *term.place(&mut effort);
            let is_free =
                impulse != Real::ZERO || matches!(term.duty, Duty::Lock(_) | Duty::Spring { .. });
            rows.push(Row { impulse, is_free, ..Row::default() });
            terms.push(term);
        });
        let mounts = [0, 1].map(|side| {
            let (actor, mount) = (&cast[sides[side].actor], &mounts[side]);
            let (collider, anchor) =
                (frame.collider_at(actor.collider), anchor_of(frame, actor, mount));
            sides[side].axes_from_body(collider).map_or((anchor, mount.rotation), |axes| {
                (axes.rotate(anchor), axes * mount.rotation)
            })
        });
        let [from, to] = sides.map(|side| cast[side.actor].center());
        let is_locked = |freedom: &Freedom| freedom.lock() == Some(Fx::ZERO);
        let counts_turns = design.kind.counts_turns();
        let joint = Self {
            id: *id,
            link: 0,
            terms: first_term..terms.len(),
            style: match design.kind {
                JointKind::Distance => Style::Distance,
                _ if design.freedoms[..3].iter().all(is_locked) => Style::Point,
                _ => Style::Sliding,
            },
            is_direct,
            has_angles: terms[first_term..].iter().any(Term::is_angular),
            anchors: mounts.map(|mount| mount.0),
            rotations: mounts.map(|mount| mount.1),
            apart: Limiter::default().clamp(to.half_way_from(from), MAX_SPAN) * 2,
            levers: [Vector::ZERO; 2],
            span: Real::ZERO,
            stress: effort.stress,
            met_sway: Real::ZERO,
            has_no_swing: design.has_no_swing(),
            length: Real::ONE,
            twist: design.twist_center(if counts_turns {
                frame.state.readings.value(id.slot()).twist
            } else {
                Real::ZERO
            }),
            counts_turns,
            totals: [Vector::ZERO; 2],
            thresholds: [design.break_force, design.break_torque],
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
        let (mut attitude, mut axes, mut twist) = (Attitude::default(), a.matrix, Real::ZERO);
        if self.has_angles || self.style == Style::Sliding {
            let rotations = [a.orientation * self.rotations[0], b.orientation * self.rotations[1]];
            (attitude, axes) = (Attitude::between(rotations), rotations[0].to_matrix());
            twist = attitude.twist.turned_towards(self.twist);
        }
        if self.counts_turns {
            self.twist = if twist.abs() < Reading::MAX_TWIST { twist } else { attitude.twist };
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

    /// Takes its present impulses as what strains its members.
    pub fn note_stress(&mut self, terms: &[Term], rows: &[Row]) {
        let [force, torque] = self.load(terms, rows);
        self.stress = [force.length_bound(), torque.length_bound()];
    }

    pub fn strain(&self, link: &Link, members: &mut [Member], pace: &Pace) {
        let (force, torque) = (self.stress[0] * pace.time, self.stress[1] * pace.time);
        for side in 0..2 {
            let (member, lever) =
                (&mut members[link.members[side]], self.levers[side].length_bound());
            member.strain.add((force.times(lever).cap() + torque).times(link.mass), lever);
            member.strain.is_excessive |= self.sway(pace) > (self.met_sway + BEARABLE_SWAY) * 2;
            member.has_direct_joint |= self.is_direct;
        }
    }

    /// A taut rod draws its ends into line like a spring too, of stiffness force / length. This is h²
    /// times as much of that as the bodies cannot bear, over the link's mass.
    fn sway(&self, pace: &Pace) -> Real {
        if self.style != Style::Distance || !self.is_direct {
            return Real::ZERO;
        }
        (self.stress[0] * pace.time / self.span.max(real!(0.01)) - BEARABLE_SWAY)
            .clamp(Real::ZERO, real!(1000000))
    }

    /// This sub-step's linear and angular impulse on the second body, over the link's mass.
    #[inline(always)]
    fn load(&self, terms: &[Term], rows: &[Row]) -> [Vector; 2] {
        let (mut force, mut torque) = (Vector::ZERO, Vector::ZERO);
        for (term, row) in terms.iter().zip(rows).filter(|(_, row)| row.impulse != Real::ZERO) {
            if term.is_angular() {
                torque += term.heading * row.impulse;
            } else if self.style == Style::Point {
                force +=
                    Vector::from_fn(
                        |axis| if axis == term.coordinate { row.impulse } else { Real::ZERO },
                    );
            } else {
                force += term.heading * row.impulse;
            }
        }
        let limit = |impulse: Real| impulse.clamp(-MAX_IMPULSE, MAX_IMPULSE);
        [force.map(limit), torque.map(|part| limit(part.times(self.length).cap()))]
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

    /// Aims the rows at the next positions.
    pub fn aim_push(
        &self,
        link: &Link,
        terms: &[Term],
        rows: &mut [Row],
        members: &[Member],
        pace: &Pace,
    ) {
        if self.is_broken {
            return rows.iter_mut().for_each(|row| (row.impulse, row.bounds) = Default::default());
        }
        // Bodies that circle each other fast need a fast correction to stay on their circle.
        let allowance = link.speeds(members)[0].length_bound().half();
        let bend =
            if self.is_direct { self.bend(link, terms, members, pace) } else { Vector::ZERO };
        for (index, term) in terms.iter().enumerate() {
            let units = self.units(term, pace);
            let holds = term.aim_push(&mut rows[index], units, allowance);
            rows[index].leaks = holds && !self.is_direct;
            if rows[index].leaks && rows[index].bias.abs() > CORRECTION {
                // What only makes up for the leak is not limited, or a loaded joint would give way and snap back.
                let leak =
                    link.effect_on(&rows[index], rows, members).abs() * LEAK / (real!(0.9) - LEAK);
                term.aim_push(&mut rows[index], units, allowance + leak);
            } else if holds && self.is_direct && !term.is_angular() {
                rows[index].bias += term.heading.dot(bend);
            }
        }
    }

    /// The mean velocity at which the anchors will part within this sub-step, because their paths are
    /// arcs. Left to the recovery, that error would build up along a whipping chain, and throw its
    /// load once it is taut.
    fn bend(&self, link: &Link, terms: &[Term], members: &[Member], pace: &Pace) -> Vector {
        let ([a, b], within) = (link.sides(members), |vector: Vector, limit: Real| {
            Limiter::default().clamp(vector, limit)
        });
        let turns = [a, b].map(|member| within(member.angular_velocity() * pace.time, Real::ONE));
        let ways = [0, 1].map(|side| turns[side].cross(self.levers[side]));
        let inward = turns[1].cross(ways[1]) - turns[0].cross(ways[0]);
        let twice = match (self.style, terms.first()) {
            (Style::Point, _) => inward,
            (Style::Distance, Some(term)) => {
                let across =
                    within((b.speed[0] - a.speed[0]) * pace.time + ways[1] - ways[0], term.value)
                        .reject_from(term.heading);
                inward + term.heading * (across.length_squared() / term.value)
            }
            _ => Vector::ZERO,
        };
        within(twice, Real::ONE) * pace.rate / 2
    }

    pub fn aim_relax(&self, terms: &[Term], rows: &mut [Row], pace: &Pace) {
        terms.iter().zip(rows).for_each(|(term, row)| term.aim_relax(row, self.units(term, pace)));
    }

    /// Adds up this sub-step's load. A joint that breaks takes back what was too much, and tells so.
    pub fn bear(
        &mut self,
        link: &Link,
        terms: &[Term],
        rows: &mut [Row],
        members: &mut [Member],
        pace: &Pace,
    ) -> bool {
        if self.is_broken {
            return false;
        }
        let loads = self.load(terms, rows);
        self.totals = [self.totals[0] + loads[0], self.totals[1] + loads[1]];
        if self.thresholds == [None; 2] {
            return false;
        }
        let excess = |part: usize| {
            let size = |load: Vector| in_newtons(load, link.mass, pace.tick_rate).length();
            let over = size(self.totals[part]) - self.thresholds[part]?;
            (over > 0).then(|| {
                Real::ratio(over.to_bits().into(), size(loads[part]).to_bits().into())
                    .min(Real::ONE)
            })
        };
        let Some(excess) = excess(0).max(excess(1)) else { return false };
        let mut push = Push::default();
        for row in rows {
            push.set(row, row.impulse * (Real::ONE - excess));
            row.bounds = [row.impulse; 2];
        }
        link.apply(&push, members);
        // Had it held, the rest of the tick would have added as much again.
        self.totals = [0, 1].map(|part| self.totals[part] + loads[part] * pace.sub_steps_left);
        self.is_broken = true;
        true
    }

    pub fn report(&self, link: &Link, terms: &[Term], rows: &[Row], pace: &Pace) -> Report {
        let mut effort = Effort { mass: link.mass, stress: self.stress, ..Effort::default() };
        for (term, mut row) in terms.iter().zip(rows.iter().copied()) {
            if term.is_angular() {
                row.rescale(self.length);
            }
            *term.place(&mut effort) = row.impulse;
        }
        let ([force, torque], twist) = (
            self.totals.map(|total| in_newtons(total, link.mass, pace.tick_rate)),
            if self.counts_turns { self.twist } else { Real::ZERO },
        );
        Report {
            id: self.id,
            reading: Reading { twist, force, torque },
            effort,
            is_broken: self.is_broken,
        }
    }
}

/// A joint's anchor in its body's axes, from the centre of mass.
#[inline]
pub(in crate::step::solver) fn anchor_of(frame: &Frame, actor: &Actor, mount: &Mount) -> Vector {
    let scale = frame.state.scales.get(actor.identity.id.slot());
    let anchor = scale.map_or(mount.anchor, |scale| mount.anchor * Real::from_fx(scale.0));
    Limiter::default().clamp(anchor - frame.collider_at(actor.collider).mass.center, MAX_SPAN)
}

/// The mean force over a tick, from its impulses over a mass.
pub(in crate::step::solver) fn in_newtons(load: Vector, mass: Real, tick_rate: i32) -> FxVec3 {
    let component = |impulse: Real| (impulse.times(mass) * tick_rate).to_fx();
    FxVec3::new(component(load.x), component(load.y), component(load.z))
}
