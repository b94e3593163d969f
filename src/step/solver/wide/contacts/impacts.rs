//! Impacts: impulses that come from nothing, and will not be needed again in the next sub-step.

use super::batch::Batch;
use super::passes::add_to_warm_start;
use crate::math::lanes::{Isa, Lanes};
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::NewSpeeds;
use crate::step::tuning::IMPACT_WARM_START;

/// Keeps an impact out of the warm start. It would be dealt a second time, and where several manifolds
/// share it they could not take it all back, so that the body would hop.
#[inline(always)]
pub fn forget<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &WideBodies,
    out: &mut NewSpeeds,
) -> bool {
    let (is_impact, zero) = (batch.impact.load(isa).is_positive(), Lanes::zero(isa));
    let (mut normal, mut tangential) = ([zero; POINTS], [[zero; 3]; 2]);
    for i in 0..POINTS {
        let impulse = batch.points[i].impulse.load(isa);
        normal[i] =
            is_impact.select((Lanes::splat(isa, IMPACT_WARM_START) - impulse).min(zero), zero);
        batch.points[i].impulse = (impulse + normal[i]).store();
    }
    let kinds = [&mut batch.friction.impulses, &mut batch.rolling.impulses];
    for (rows, changes) in kinds.into_iter().zip(&mut tangential) {
        for row in 0..3 {
            let impulse = rows[row].load(isa);
            changes[row] = is_impact.select(-impulse, zero);
            rows[row] = (impulse + changes[row]).store();
        }
    }
    add_to_warm_start::<I, POINTS, SIDES>(isa, batch, bodies, out, &normal, tangential);
    true
}
