//! Blows: impulses that come from nothing, and will not be needed again in the next sub-step.

use super::batch::Batch;
use super::bodies::Bodies;
use super::pair::Records;
use super::passes::add_to_warm_start;
use crate::math::lanes::{Isa, Lanes};
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::real;

/// A manifold whose impulse leaps from nothing to more than this, in m/s, has taken a blow.
const BLOW: Narrow<SPEED> = Narrow::new(real!(0.25));
/// What each of its points keeps of that, so that a load which lasts can build up from there.
const SEED: Narrow<SPEED> = Narrow::new(real!(0.01));

/// Positive in the lanes where `load` is a blow.
#[inline(always)]
pub(super) fn blow<I: Isa>(isa: I, batch: &Batch, load: Lanes<I, SPEED>) -> Lanes<I, SPEED> {
    batch
        .load_before
        .load(isa)
        .is_positive()
        .select(Lanes::zero(isa), load - Lanes::splat(isa, BLOW))
}

/// Keeps a blow out of the warm start. It would be dealt a second time, and where several manifolds
/// share it they could not take it all back, so that the body would hop.
#[inline(always)]
pub(super) fn forget<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &Bodies,
    records: &mut Records,
) -> bool {
    let (is_blow, zero) = (batch.blow.load(isa).is_positive(), Lanes::zero(isa));
    let (mut normal, mut friction) = ([zero; POINTS], [zero; 3]);
    for i in 0..POINTS {
        let impulse = batch.points[i].impulse.load(isa);
        normal[i] = is_blow.select((Lanes::splat(isa, SEED) - impulse).min(zero), zero);
        batch.points[i].impulse = (impulse + normal[i]).store();
    }
    for row in 0..3 {
        let impulse = batch.friction.impulses[row].load(isa);
        friction[row] = is_blow.select(-impulse, zero);
        batch.friction.impulses[row] = (impulse + friction[row]).store();
    }
    add_to_warm_start::<I, POINTS, SIDES>(isa, batch, bodies, records, &normal, friction);
    true
}
