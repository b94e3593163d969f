//! Works out a batch's Jacobians and effective masses, which hold for the whole tick.

use super::batch::Batch;
use super::passes::{add_to_warm_start, load};
use crate::math::lanes::{Isa, Lanes, Lanes3, Row, Row3, WIDTH};
use crate::math::narrow::{LEVER, Narrow, RATIO, SPEED};
use crate::step::solver::friction::sticking_speed;
use crate::step::solver::wide::bodies::{INVERSE_LENGTH, WideBodies};
use crate::step::solver::wide::body_pairs::{Arms, BodyPairs, NewSpeeds};

/// What a unit of a row's impulse adds to each side's spin speeds: its arms times its share.
type SpinChanges<I> = [Lanes3<I, RATIO>; 2];

/// What turns levers into Jacobians, and Jacobians into masses.
struct Inertia<I: Isa, const SIDES: usize> {
    isa: I,
    spin_axes: [[Row3<INVERSE_LENGTH>; 3]; SIDES],
    shares: [Lanes<I, RATIO>; 2],
    other_offset: Lanes3<I, LEVER>,
    /// Along each axis, the share of the bodies that are locked on it.
    locked_shares: Option<Lanes3<I, RATIO>>,
}

impl<I: Isa, const SIDES: usize> Inertia<I, SIDES> {
    #[inline(always)]
    fn gather(isa: I, batch: &Batch, bodies: &WideBodies) -> Self {
        let mut spin_axes = [[Row3::default(); 3]; SIDES];
        for side in 0..SIDES {
            for lane in 0..WIDTH {
                let constants = &bodies.constants[batch.bodies[side][lane] as usize];
                for axis in 0..3 {
                    spin_axes[side][axis].set(lane, constants.spin_axes[axis]);
                }
            }
        }
        let share = batch.share.load(isa);
        let shares = [share, Lanes::splat(isa, Narrow::ONE) - share];
        let mut locked_shares = None;
        if batch.is_locked {
            locked_shares = Some(
                batch.locks[0].load(isa).scale(shares[0])
                    + batch.locks[1].load(isa).scale(shares[1]),
            );
        }
        Self { isa, spin_axes, shares, other_offset: batch.other_offset.load(isa), locked_shares }
    }

    /// `free`, the speed along `a` from a unit of impulse along `b`, less what locks take up.
    #[inline(always)]
    fn linear_response(
        &self,
        free: Narrow<SPEED>,
        a: Lanes3<I, RATIO>,
        b: Lanes3<I, RATIO>,
    ) -> Lanes<I, SPEED> {
        let free = Lanes::splat(self.isa, free);
        let Some(mut locked) = self.locked_shares else { return free };
        for axis in 0..3 {
            locked.0[axis] = (locked.0[axis] * a.0[axis]).round();
        }
        free - locked.dot(b).round()
    }

    #[inline(always)]
    fn arm(&self, side: usize, moment: Lanes3<I, LEVER>) -> Row3<RATIO> {
        let [x, y, z] = &self.spin_axes[side];
        let isa = self.isa;
        Lanes3([
            x.load(isa).dot(moment).round(),
            y.load(isa).dot(moment).round(),
            z.load(isa).dot(moment).round(),
        ])
        .store()
    }

    /// The row that pushes along `direction` at the subject's `lever`.
    #[inline(always)]
    fn write_arms(&self, arms: &mut Arms, lever: Lanes3<I, LEVER>, direction: Lanes3<I, RATIO>) {
        arms[0] = self.arm(0, lever.cross(direction));
        if SIDES == 2 {
            arms[1] = self.arm(1, (lever + self.other_offset).cross(direction));
        }
    }

    #[inline(always)]
    fn spin_changes(&self, arms: &Arms) -> SpinChanges<I> {
        let mut changes = [arms[0].load(self.isa); 2];
        if SIDES == 2 {
            changes[1] = arms[1].load(self.isa);
            for side in 0..2 {
                for axis in 0..3 {
                    changes[side].0[axis] = changes[side].0[axis].fraction(self.shares[side]);
                }
            }
        }
        changes
    }

    /// The row that turns about `moment`.
    #[inline(always)]
    fn write_turning_arms(&self, arms: &mut Arms, moment: Lanes3<I, LEVER>) {
        for side in 0..SIDES {
            arms[side] = self.arm(side, moment);
        }
    }

    /// The speed in one row from the spin that a unit of impulse in another gives. It has the
    /// format of a speed, for its range.
    #[inline(always)]
    fn response(&self, a: &SpinChanges<I>, b: &Arms) -> Lanes<I, SPEED> {
        let isa = self.isa;
        let mut sum = a[0].dot(b[0].load(isa));
        if SIDES == 2 {
            sum = sum + a[1].dot(b[1].load(isa));
        }
        sum.round()
    }
}

#[inline(always)]
pub fn prepare<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &WideBodies,
    out: &mut NewSpeeds,
) -> bool {
    let inertia = Inertia::<I, SIDES>::gather(isa, batch, bodies);
    prepare_points::<I, POINTS, SIDES>(isa, batch, &inertia);
    prepare_friction::<I, POINTS, SIDES>(isa, batch, &inertia);
    if batch.resists_rolling {
        prepare_rolling(isa, batch, &inertia);
    }

    choose_friction::<I, POINTS, SIDES>(isa, batch, bodies, load::<I, POINTS>(isa, batch));
    batch.total_impulse = Row::ZERO;
    if batch.is_bouncy {
        prepare_bounces::<POINTS>(batch, bodies);
    }

    // The first sub-step's warm start is what the last tick's impulses add up to.
    let mut impulses = [Lanes::zero(isa); POINTS];
    for point in 0..POINTS {
        impulses[point] = batch.points[point].impulse.load(isa);
    }
    let mut tangential = [[Lanes::zero(isa); 3]; 2];
    for row in 0..3 {
        tangential[0][row] = batch.friction.impulses[row].load(isa);
        tangential[1][row] = batch.rolling.impulses[row].load(isa);
    }
    add_to_warm_start::<I, POINTS, SIDES>(isa, batch, bodies, out, &impulses, tangential);
    true
}

#[inline(always)]
fn prepare_points<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    inertia: &Inertia<I, SIDES>,
) {
    let normal = batch.normal.load(isa);
    let linear = inertia.linear_response(Narrow::ONE, normal, normal);
    let points = &mut batch.points;
    for i in 0..POINTS {
        let point = &mut points[i];
        inertia.write_arms(&mut point.arms, point.lever.load(isa), normal);
        let spins = inertia.spin_changes(&point.arms);
        let mass = (linear + inertia.response(&spins, &point.arms)).reciprocal();
        let is_used = Lanes::splat(isa, Narrow::MAX).exceeds(point.separation.load(isa));
        let mass = is_used.select(mass, Lanes::zero(isa));
        point.mass = mass.store();
        for j in 0..i {
            let response = linear + inertia.response(&spins, &points[j].arms);
            points[i].coupling[j] = (mass * response).round().store();
            points[j].coupling[i] = (points[j].mass.load(isa) * response).round().store();
        }
    }
}

#[inline(always)]
fn prepare_friction<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    inertia: &Inertia<I, SIDES>,
) {
    let (normal, rows) = (batch.normal.load(isa), &mut batch.friction);
    let (lever, tangent) = (rows.lever.load(isa), rows.tangents[0].load(isa));
    let bitangent = normal.cross(tangent);
    rows.tangents[1] = bitangent.store();
    let [u, v, twist] = &mut rows.arms;
    inertia.write_arms(u, lever, tangent);
    inertia.write_arms(v, lever, bitangent);
    let (by_u, by_v) = (inertia.spin_changes(u), inertia.spin_changes(v));
    rows.slide_mass = common_mass(
        inertia.linear_response(Narrow::ONE, tangent, tangent) + inertia.response(&by_u, u),
        inertia.linear_response(Narrow::ONE, bitangent, bitangent) + inertia.response(&by_v, v),
        inertia.linear_response(Narrow::ZERO, tangent, bitangent) + inertia.response(&by_u, v),
    );
    if POINTS > 1 {
        inertia.write_turning_arms(twist, normal.scale(rows.radius.load(isa)));
        let mass = inertia.response(&inertia.spin_changes(twist), twist).reciprocal();
        rows.twist_mass = mass.store();
        rows.twist_coupling[0] = (mass * inertia.response(&by_u, twist)).round().store();
        rows.twist_coupling[1] = (mass * inertia.response(&by_v, twist)).round().store();
    }
}

/// One effective mass for two rows, from their responses and their coupling. It is that of Gershgorin's
/// bound on the greater eigenvalue, so that no direction overshoots.
#[inline(always)]
fn common_mass<I: Isa>(
    first: Lanes<I, SPEED>,
    second: Lanes<I, SPEED>,
    coupling: Lanes<I, SPEED>,
) -> Row<RATIO> {
    (first.max(second) + coupling.abs()).reciprocal().store()
}

#[inline(always)]
fn prepare_rolling<I: Isa, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    inertia: &Inertia<I, SIDES>,
) {
    let axes = [&batch.friction.tangents[0], &batch.friction.tangents[1], &batch.normal];
    let rows = &mut batch.rolling;
    for (arms, axis) in rows.arms.iter_mut().zip(axes) {
        inertia.write_turning_arms(arms, axis.load(isa).scale(rows.radius.load(isa)));
    }
    // The three are solved at once, so each mass leaves room for its couplings with the others.
    let [u, v, spin] = &rows.arms;
    let (by_u, by_v) = (inertia.spin_changes(u), inertia.spin_changes(v));
    let (uv, us, vs) =
        (inertia.response(&by_u, v), inertia.response(&by_u, spin), inertia.response(&by_v, spin));
    let of_spin = inertia.response(&inertia.spin_changes(spin), spin) + us.abs() + vs.abs();
    rows.masses = [
        common_mass(
            inertia.response(&by_u, u) + us.abs(),
            inertia.response(&by_v, v) + vs.abs(),
            uv,
        ),
        of_spin.reciprocal().store(),
    ];
}

/// Chooses static or dynamic friction for the whole tick, by the slip at its start.
#[inline(always)]
fn choose_friction<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &WideBodies,
    load: Lanes<I, SPEED>,
) {
    if batch.friction.static_coefficient == batch.friction.coefficient {
        return;
    }
    let speeds = BodyPairs::<I, SPEED, SIDES>::gather(isa, &bodies.speeds, &batch.bodies);
    let rows = &batch.friction;
    let mut slip =
        if POINTS > 1 { speeds.about(&rows.arms[2]).round().abs() } else { Lanes::zero(isa) };
    for row in 0..2 {
        slip = slip.max(speeds.slip(batch, row).abs());
    }
    batch.friction.coefficient = slip
        .exceeds(sticking_speed(load))
        .select(rows.coefficient.load(isa), rows.static_coefficient.load(isa))
        .store();
}

fn prepare_bounces<const POINTS: usize>(batch: &mut Batch, bodies: &WideBodies) {
    for lane in 0..WIDTH {
        let [own, other] =
            batch.bodies.map(|side| bodies.constants[side[lane] as usize].gain.parts()[0]);
        batch.pull.set(lane, Narrow::new(batch.normal.get(lane).dot(other - own)));
    }
    batch.bounce_impulse = Row::ZERO;
    for point in &mut batch.points[..POINTS] {
        point.rebound = Row::ZERO;
    }
}
