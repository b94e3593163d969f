//! A manifold that is solved directly, through the sub-steps of one tick.

use alloc::vec::Vec;

use super::Pace;
use super::link::{Grip, Link, MAX_IMPULSE, Row, Triple};
use super::member::Member;
use crate::frame::Frame;
use crate::frame::Manifold;
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Vector, real};
use crate::step::actors::Cast;
use crate::step::solver::batch::MAX_PUSH;
use crate::step::solver::{impact, prepare};

/// The part of its overlap that a point undoes in a sub-step.
const RECOVERY: Real = real!(0.25);
/// The compliance of a point that has the whole mass of its island, 2⁻⁷. It sinks by some micrometres
/// under that, which is enough for four points to share a load despite the rounding of their gaps.
const SOFTNESS: Real = real!(0.008);
/// Friction turns against a slip that is faster than this, in m/s.
const SLIP: Real = real!(0.0001);

/// Its first member is the manifold's other body, and its second the subject.
pub(super) struct Contact {
    pub link: usize,
    pub index: usize,
    manifold: Manifold,
    gaps: [Real; MAX_POINTS],
    /// The speed at which each point must part, in the sub-step of a bounce.
    rebounds: [Real; MAX_POINTS],
    tangent: Vector,
    /// Of the subject's surface against the other's.
    surface_velocity: Vector,
    /// Along the normal.
    pub total_impulse: Real,
}

impl Contact {
    pub fn row_count(manifold: &Manifold) -> usize {
        manifold.points().len() + 2 + usize::from(manifold.friction_radius > Narrow::ZERO)
    }

    /// Adds its rows.
    pub fn new(
        frame: &Frame,
        cast: &Cast,
        (index, manifold): (usize, &Manifold),
        sides: [&Member; 2],
        rows: &mut Vec<Row>,
    ) -> Self {
        let impulses =
            manifold.points().iter().map(|point| point.impulse).chain(manifold.friction_impulse);
        let row = |impulse: Real| Row {
            impulse,
            is_free: impulse != Real::ZERO,
            bounds: [-MAX_IMPULSE, MAX_IMPULSE],
            ..Row::default()
        };
        rows.extend(impulses.take(Self::row_count(manifold)).map(|impulse| row(impulse.get())));
        let [other, subject] = sides.map(|side| &cast[side.actor]);
        Self {
            link: 0,
            index,
            manifold: *manifold,
            gaps: manifold.points.map(|point| point.separation.get()),
            rebounds: Default::default(),
            tangent: manifold.tangent.get(),
            surface_velocity: subject.surface_velocity(frame) - other.surface_velocity(frame),
            total_impulse: Real::ZERO,
        }
    }

    fn points(&self) -> usize {
        self.manifold.point_count.into()
    }

    fn tangents(&self) -> [Vector; 2] {
        [self.tangent, self.manifold.normal.get().cross(self.tangent)]
    }

    fn jacobian(&self, lever: Vector, direction: Vector, [other, subject]: [&Member; 2]) -> Triple {
        [
            direction,
            other.arm(direction.cross(lever + self.manifold.other_offset.get())),
            subject.arm(lever.cross(direction)),
        ]
    }

    /// How the surfaces slip at the centre of friction.
    fn slip(&self, sides: [&Member; 2]) -> Vector {
        let lever = self.manifold.friction_lever.get();
        let at = |member: &Member, lever: Vector| {
            let spin =
                member.angular_velocity().map(|spin| spin.clamp(real!(-100000), real!(100000)));
            member.speed[0] + spin.cross(lever)
        };
        let relative = at(sides[1], lever) - at(sides[0], lever + self.manifold.other_offset.get());
        (relative + self.surface_velocity).reject_from(self.manifold.normal.get())
    }

    /// Chooses static or dynamic friction for the whole tick, as the lanes do.
    pub fn grip(&self, sides: [&Member; 2]) -> Grip {
        let Manifold { static_friction, dynamic_friction, .. } = self.manifold;
        let is_loaded = self.manifold.points().iter().any(|point| point.impulse > Narrow::ZERO);
        let grip_speed = if is_loaded { prepare::GRIP_SPEED } else { prepare::LANDING_GRIP_SPEED };
        let slips = self.slip(sides).is_longer_than(grip_speed.get());
        Grip {
            points: self.points(),
            coefficient: if slips { dynamic_friction } else { static_friction }.get(),
        }
    }

    /// Writes the rows, with the first tangent against the slip, or else along the friction.
    pub fn shape_rows(&mut self, link: &Link, rows: &mut [Row], members: &[Member]) {
        let (sides, normal) = (link.sides(members), self.manifold.normal.get());
        let (points, friction) = rows.split_at_mut(self.points());
        // Softness would take from a bounce.
        let softness = if self.rebounds == [Real::ZERO; MAX_POINTS] {
            link.mass_part * SOFTNESS
        } else {
            Real::ZERO
        };
        for (row, point) in points.iter_mut().zip(&self.manifold.points) {
            let can_act =
                link.shape(row, self.jacobian(point.lever.get(), normal, sides), softness, members);
            row.bounds = [Real::ZERO, if can_act { MAX_IMPULSE } else { Real::ZERO }];
        }

        let (impulse, slip) = (self.friction_impulse(friction), self.slip(sides));
        let is_sliding = slip.is_longer_than(SLIP);
        let heading = if is_sliding { -slip } else { impulse };
        if heading.is_longer_than(SLIP)
            && let Some(tangent) = heading.try_normalize()
        {
            self.tangent = tangent.reject_from(normal);
        }
        let lever = self.manifold.friction_lever.get();
        for (row, tangent) in friction.iter_mut().zip(self.tangents()) {
            link.shape(row, self.jacobian(lever, tangent, sides), Real::ZERO, members);
            row.bias = tangent.dot(self.surface_velocity);
        }
        if let Some(twist) = friction.get_mut(2) {
            let moment = normal * self.manifold.friction_radius.get();
            link.shape(
                twist,
                [Vector::ZERO, -sides[0].arm(moment), sides[1].arm(moment)],
                Real::ZERO,
                members,
            );
        }
        for (row, tangent) in friction.iter_mut().zip(self.tangents()) {
            row.impulse = tangent.dot(impulse).clamp(-MAX_IMPULSE, MAX_IMPULSE);
        }
        if is_sliding {
            friction[0].bounds = [-friction[0].impulse.abs(), friction[0].impulse.abs()];
        }
    }

    fn friction_impulse(&self, friction: &[Row]) -> Vector {
        self.tangents().into_iter().zip(friction).map(|(tangent, row)| tangent * row.impulse).sum()
    }

    /// Aims the points at their next gaps. This comes before any warm start, which would hide how
    /// fast they approach.
    pub fn aim_push(&mut self, link: &Link, rows: &mut [Row], members: &[Member], pace: &Pace) {
        let ([other, subject], speeds) = (link.sides(members), link.speeds(members));
        let (restitution, pull) = (
            self.manifold.restitution.get(),
            self.manifold.normal.get().dot(other.gain[0] - subject.gain[0]),
        );
        for index in 0..self.points() {
            let (row, closing) = (&mut rows[index], self.gaps[index] * pace.rate);
            row.bias =
                if closing.is_positive() { closing } else { (closing * RECOVERY).max(-MAX_PUSH) };
            (row.is_springy, self.rebounds[index]) = (true, Real::ZERO);
            let approach =
                if restitution.is_positive() { -row.read(&speeds) - pull } else { continue };
            if approach.is_positive()
                && approach + pull.max(Real::ZERO) > closing.max(impact::THRESHOLD.get())
            {
                // As in the lanes: it strikes part of the way through, and gravity goes on meanwhile.
                let time = (closing / approach).clamp(Real::ZERO, Real::ONE);
                let lag = pull * (time + real!(0.5));
                self.rebounds[index] =
                    ((approach + lag) * restitution + lag - pull).max(Real::ZERO);
                row.bias = row
                    .bias
                    .min(closing.max(Real::ZERO) - self.rebounds[index] * (Real::ONE - time));
            }
        }
    }

    /// Moves the gaps on by a sub-step, and aims the points at their final speeds.
    pub fn drift(&mut self, link: &Link, rows: &mut [Row], members: &[Member], pace: &Pace) {
        let speeds = link.speeds(members);
        for index in 0..self.points() {
            let (row, separation) = (&mut rows[index], self.gaps[index]);
            self.gaps[index] =
                (separation + row.read(&speeds) * pace.time).clamp(real!(-64), real!(64));
            // A point that had to be held back has arrived.
            let has_arrived = row.impulse.is_positive();
            row.bias = if has_arrived {
                -self.rebounds[index]
            } else {
                separation.max(Real::ZERO) * pace.rate
            };
            row.is_springy = false;
        }
    }

    pub fn bear(&mut self, rows: &[Row]) {
        self.total_impulse += rows[..self.points()].iter().map(|row| row.impulse).sum();
    }

    pub fn store(&self, rows: &[Row], manifold: &mut Manifold) {
        let (points, friction) = rows.split_at(self.points());
        for ((point, row), &separation) in manifold.points.iter_mut().zip(points).zip(&self.gaps) {
            (point.separation, point.impulse) =
                (Narrow::new(separation), Narrow::new(row.impulse.max(Real::ZERO)));
        }
        let (impulse, tangent) = (self.friction_impulse(friction), manifold.tangent.get());
        let twist = friction.get(2).map_or(Real::ZERO, |row| row.impulse);
        manifold.friction_impulse =
            [impulse.dot(tangent), impulse.dot(manifold.normal.get().cross(tangent)), twist]
                .map(Narrow::new);
    }
}
