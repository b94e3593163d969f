//! Up to eight manifolds, side by side.

use crate::frame::{Manifold, ManifoldPoint};
use crate::geometry::contact::MAX_POINTS;
use crate::math::lanes::{Row, Row3, WIDTH};
use crate::math::narrow::{DISTANCE, LEVER, Narrow, Narrow3, RATIO, SPEED};
use crate::math::precise::{Real, Vector};
use crate::step::clock::Clock;
use crate::step::solver::curve::Curve;
use crate::step::solver::wide::bodies::{STILL, WideBodies};
use crate::step::solver::wide::body_pairs::Arms;
use crate::step::solver::wide::coloring::Edge;
use crate::step::tuning::MAX_PUSH_SPEED;

/// The row of one contact point.
#[derive(Clone, Default)]
pub struct PointRow {
    pub arms: Arms,
    /// The effective mass. Zero where a lane has no such point.
    pub mass: Row<RATIO>,
    /// How much impulse at this point makes up for a unit of impulse at each point.
    pub coupling: [Row<RATIO>; MAX_POINTS],
    pub impulse: Row<SPEED>,
    /// The separation at the start of the tick. The greatest number stands for "no point".
    pub separation: Row<DISTANCE>,
    /// The speed at which the point may still approach in the relax pass.
    pub allowance: Row<SPEED>,
    /// The speed at which the point must part, in the sub-step of a bounce.
    pub rebound: Row<SPEED>,
    pub lever: Row3<LEVER>,
    /// What curved surfaces add to the normal velocity in this sub-step, and how much more in each next.
    /// Unset unless any lane has such.
    pub curve_speed: Row<SPEED>,
    pub curve_gain: Row<SPEED>,
}

/// The rows along both tangents, and of twist.
#[derive(Clone, Default)]
pub struct FrictionRows {
    pub tangents: [Row3<RATIO>; 2],
    pub arms: [Arms; 3],
    /// One effective mass for both tangents, so that friction opposes the slip whatever the body's shape.
    pub slide_mass: Row<RATIO>,
    pub twist_mass: Row<RATIO>,
    pub twist_coupling: [Row<RATIO>; 2],
    pub impulses: [Row<SPEED>; 3],
    /// The dynamic coefficient, until `prepare` has chosen.
    pub coefficient: Row<RATIO>,
    pub static_coefficient: Row<RATIO>,
    pub lever: Row3<LEVER>,
    pub radius: Row<LEVER>,
}

/// The rows of rolling about both tangents, and of spinning. Unset unless any lane resists those.
#[derive(Clone, Default)]
pub struct RollingRows {
    pub arms: [Arms; 3],
    /// Each pair is of rolling, then of spinning.
    pub masses: [Row<RATIO>; 2],
    pub coefficients: [Row<RATIO>; 2],
    pub impulses: [Row<SPEED>; 3],
    pub radius: Row<LEVER>,
}

#[derive(Clone, Default)]
pub struct Batch {
    /// 1, 2 or 4: at least as many as any lane has.
    pub point_count: usize,
    /// Whether any lane's other body moves.
    pub is_two_sided: bool,
    /// Whether the other bodies are dynamic, which holds for all lanes or none.
    pub other_yields: bool,
    pub is_bouncy: bool,
    pub is_curved: bool,
    pub is_locked: bool,
    pub is_conveyed: bool,
    pub resists_rolling: bool,
    lanes: usize,
    manifolds: [u32; WIDTH],
    pub bodies: [[u32; WIDTH]; 2],
    pub normal: Row3<RATIO>,
    pub share: Row<RATIO>,
    pub max_push: Row<SPEED>,
    pub total_impulse: Row<SPEED>,
    /// The impulse of all points before this sub-step.
    pub load_before: Row<SPEED>,
    /// Positive in the lanes that took an impact in this sub-step, and whether there are any.
    pub impact: Row<SPEED>,
    pub has_impact: bool,
    pub friction: FrictionRows,
    pub points: [PointRow; MAX_POINTS],
    pub other_offset: Row3<LEVER>,
    pub restitution: Row<RATIO>,
    /// What gravity and forces add to the approach in each sub-step.
    pub pull: Row<SPEED>,
    /// The impulse of bounces in this sub-step, which friction may draw on.
    pub bounce_impulse: Row<SPEED>,
    /// For each side, 1 along the axes on which its body is locked. Unset unless any is.
    pub locks: [Row3<RATIO>; 2],
    /// The velocity of the subject's surface against the other's. Unset unless any moves.
    pub surface_velocity: Row3<SPEED>,
    pub rolling: RollingRows,
}

impl Batch {
    /// Copies manifolds in. Lanes without one get a manifold without points, between still bodies.
    pub fn load(
        &mut self,
        edges: &[Edge],
        manifolds: &[Manifold],
        bodies: &WideBodies,
        clock: &Clock,
    ) {
        debug_assert!((1..=WIDTH).contains(&edges.len()));

        let empty = Manifold::default();
        let mut lanes = [&empty; WIDTH];
        self.bodies = [[STILL; WIDTH]; 2];
        for (lane, edge) in edges.iter().enumerate() {
            lanes[lane] = &manifolds[edge.index as usize];
            self.manifolds[lane] = edge.index;
            [self.bodies[0][lane], self.bodies[1][lane]] = edge.bodies;
            let mut max_push = MAX_PUSH_SPEED;
            if edge.is_deep && edge.other_yields {
                let [own, other] =
                    edge.bodies.map(|body| bodies.constants[body as usize].deep_overlaps);
                max_push = max_push / own.max(other);
            }
            self.max_push.set(lane, Narrow::new(max_push));
        }
        self.lanes = edges.len();
        self.other_yields = edges.iter().any(|edge| edge.other_yields);
        self.is_two_sided = self.bodies[1] != [STILL; WIDTH];
        self.is_bouncy = lanes.iter().any(|manifold| manifold.restitution > Narrow::ZERO);
        let most_points = lanes.iter().map(|manifold| manifold.point_count).max().unwrap_or(1);
        self.point_count = most_points.next_power_of_two().into();
        self.is_locked = bodies.have_locks && self.load_locks(bodies);
        self.is_conveyed = bodies.have_conveyors && self.load_surfaces(bodies);

        for (lane, manifold) in lanes.into_iter().enumerate() {
            self.normal.set(lane, manifold.normal);
            self.share.set(lane, manifold.share.without_ties());
            self.other_offset.set(lane, manifold.other_offset);
            self.restitution.set(lane, manifold.restitution);
            let friction = &mut self.friction;
            friction.tangents[0].set(lane, manifold.tangent);
            friction.lever.set(lane, manifold.friction_lever);
            friction.radius.set(lane, manifold.friction_radius);
            friction.coefficient.set(lane, manifold.dynamic_friction);
            friction.static_coefficient.set(lane, manifold.static_friction);
            for (row, &impulse) in friction.impulses.iter_mut().zip(&manifold.friction_impulse) {
                row.set(lane, impulse);
            }
            for (index, row) in self.points[..self.point_count].iter_mut().enumerate() {
                let unused = ManifoldPoint { separation: Narrow::MAX, ..ManifoldPoint::default() };
                let point = manifold.points().get(index).unwrap_or(&unused);
                row.lever.set(lane, point.lever);
                row.separation.set(lane, point.separation);
                row.impulse.set(lane, point.impulse);
            }
        }
        self.is_curved =
            lanes.iter().any(|manifold| manifold.points.iter().any(ManifoldPoint::is_curving));
        if self.is_curved {
            self.load_curves(lanes, bodies, clock);
        }
        self.resists_rolling = lanes.iter().any(|manifold| manifold.rolling.is_some());
        if self.resists_rolling {
            self.load_rolling(lanes);
        }
        if clock.refinement > 0 {
            self.scale_impulses(Real::ONE / clock.stored_sub_steps());
        }
    }

    /// The lanes keep each body's spin along its axes, so they must be told how precession curves a point's way.
    fn load_curves(&mut self, lanes: [&Manifold; WIDTH], bodies: &WideBodies, clock: &Clock) {
        for (lane, manifold) in lanes.into_iter().enumerate() {
            let [own, other] = self.bodies.map(|side| {
                let change = bodies.constants[side[lane] as usize].spin_change;
                change.map_or(Vector::ZERO, |change| manifold.normal.get().cross(change.get()))
            });
            let of_offset = other.dot(manifold.other_offset.get());
            for (row, point) in self.points[..self.point_count].iter_mut().zip(&manifold.points) {
                let precession = (own - other).dot(point.lever.get()) - of_offset;
                let Curve { speed, gain } = Curve::of(point, precession, clock);
                row.curve_speed.set(lane, Narrow::new(speed));
                row.curve_gain.set(lane, Narrow::new(gain));
            }
        }
    }

    fn load_rolling(&mut self, lanes: [&Manifold; WIDTH]) {
        for (lane, manifold) in lanes.into_iter().enumerate() {
            let rolling = manifold.rolling.unwrap_or_default();
            self.rolling.radius.set(lane, rolling.radius);
            for (row, coefficient) in self.rolling.coefficients.iter_mut().zip(rolling.coefficients)
            {
                row.set(lane, coefficient);
            }
            for (row, impulse) in self.rolling.impulses.iter_mut().zip(rolling.impulses) {
                row.set(lane, impulse);
            }
        }
    }

    fn scale_impulses(&mut self, factor: Real) {
        let of_points = self.points.iter_mut().map(|point| &mut point.impulse);
        for row in of_points.chain(&mut self.friction.impulses).chain(&mut self.rolling.impulses) {
            row.scale(factor);
        }
    }

    /// Loads the bodies' locks, and tells whether there are any.
    fn load_locks(&mut self, bodies: &WideBodies) -> bool {
        let mut is_locked = false;
        for (locks, indices) in self.locks.iter_mut().zip(&self.bodies) {
            for (lane, &body) in indices.iter().enumerate() {
                let [axes, _] = bodies.constants[body as usize].locks.axes();
                locks.set(
                    lane,
                    Narrow3(
                        axes.map(|is_locked| if is_locked { Narrow::ONE } else { Narrow::ZERO }),
                    ),
                );
                is_locked |= axes.contains(&true);
            }
        }
        is_locked
    }

    /// Loads the conveyors' velocities, and tells whether any surface moves.
    fn load_surfaces(&mut self, bodies: &WideBodies) -> bool {
        let mut is_conveyed = false;
        for lane in 0..WIDTH {
            let [own, other] =
                self.bodies.map(|side| bodies.constants[side[lane] as usize].surface_velocity);
            self.surface_velocity.set(lane, Narrow3::new(own.get() - other.get()));
            is_conveyed |= own != other;
        }
        is_conveyed
    }

    /// The bodies whose speeds a pass writes.
    #[inline(always)]
    pub fn moving_sides(&self) -> &[[u32; WIDTH]] {
        &self.bodies[..1 + usize::from(self.is_two_sided)]
    }

    /// Each lane in use, with the index of its manifold.
    pub fn manifolds(&self) -> impl Iterator<Item = (usize, usize)> {
        self.manifolds[..self.lanes].iter().map(|&index| index as usize).enumerate()
    }

    pub fn store(&mut self, manifolds: &mut [Manifold], clock: &Clock) {
        if clock.refinement > 0 {
            self.scale_impulses(clock.stored_sub_steps());
        }
        for (lane, index) in self.manifolds() {
            let manifold = &mut manifolds[index];
            manifold.friction_impulse = [0, 1, 2].map(|row| self.friction.impulses[row].get(lane));

            if let Some(rolling) = &mut manifold.rolling {
                rolling.impulses = self.rolling.impulses.map(|row| row.get(lane));
            }
            for (point, row) in
                manifold.points.iter_mut().zip(&self.points).take(manifold.point_count.into())
            {
                point.separation = row.separation.get(lane);
                point.impulse = row.impulse.get(lane);
                point.curving = Narrow::ZERO;
            }
        }
    }
}
