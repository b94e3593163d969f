//! Hands the impulses of a pair's old manifolds on to its new ones, for the warm start.

use crate::frame::{Manifold, ManifoldPoint};
use crate::math::narrow::{Narrow, SPEED};

use crate::step::tuning::{MAX_MATCH_DISTANCE, METRES_PER_COSINE, SAME_CONTACT_COSINE};

/// Gives each old manifold's impulses to the new one that is most like it. A change of mass changes
/// their unit, and then the contact starts cold.
#[inline]
pub(super) fn inherit_impulses(new: &mut [Manifold], old: &[Manifold]) {
    for old in old.iter().filter(|old| old.loaded_points() > 0) {
        let normal = old.normal.get();
        let alignment = |manifold: &Manifold| manifold.normal.get().dot(normal);
        // Children of different materials make manifolds with one normal, which only their places tell apart.
        let likeness = |manifold: &&mut Manifold| {
            let distance =
                (manifold.friction_lever.get() - old.friction_lever.get()).length_bound();
            alignment(manifold) - distance.min(MAX_MATCH_DISTANCE) / METRES_PER_COSINE
        };
        let best = if let [only] = new { Some(only) } else { new.iter_mut().max_by_key(likeness) };
        if let Some(best) = best
            && alignment(best) >= SAME_CONTACT_COSINE
            && best.share == old.share
        {
            inherit_normal_impulses(best, old);
            inherit_friction(best, old);
        }
    }
}

/// Each old point's impulse goes to the nearest new point.
#[inline]
fn inherit_normal_impulses(new: &mut Manifold, old: &Manifold) {
    let points = &mut new.points[..new.point_count.into()];
    for old in old.points() {
        let distance =
            |new: &&mut ManifoldPoint| (new.lever.get() - old.lever.get()).length_bound();
        if let Some(nearest) = points.iter_mut().min_by_key(distance) {
            nearest.impulse = nearest.impulse.saturating_add(old.impulse);
        }
    }
}

/// The impulses of friction and of rolling keep their directions in the world, whatever the new tangents.
#[inline]
fn inherit_friction(new: &mut Manifold, old: &Manifold) {
    let (from, to) = (old.tangent, new.tangent);
    let add_turned = |sums: &mut [Narrow<SPEED>; 3], impulses: [Narrow<SPEED>; 3]| {
        let [mut along, mut across, twist] = impulses.map(Narrow::get);
        if from != to {
            let (from, to) = (from.get(), to.get());
            let (cos, sin) = (from.dot(to), from.cross(to).dot(old.normal.get()));
            (along, across) = (along * cos + across * sin, across * cos - along * sin);
        }
        for (sum, more) in sums.iter_mut().zip([along, across, twist]) {
            *sum = sum.saturating_add(Narrow::new(more));
        }
    };
    add_turned(&mut new.friction_impulse, old.friction_impulse);
    if new.friction_radius <= Narrow::ZERO {
        new.friction_impulse[2] = Narrow::ZERO;
    }
    if let (Some(new), Some(old)) = (&mut new.rolling, &old.rolling) {
        add_turned(&mut new.impulses, old.impulses);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::narrow::Narrow3;
    use crate::math::precise::{Real, Vector, real};

    /// A manifold with points along X, and each one's impulse.
    fn manifold(normal: Vector, tangent: Vector, points: &[(i32, i32)]) -> Manifold {
        let mut manifold = Manifold {
            normal: Narrow3::new(normal),
            tangent: Narrow3::new(tangent),
            point_count: points.len() as u8,
            ..Manifold::default()
        };
        for (point, &(x, impulse)) in manifold.points.iter_mut().zip(points) {
            point.lever = Narrow3::new(Vector::X * x);
            point.impulse = Narrow::new(Real::from_int(impulse));
        }
        manifold
    }

    #[test]
    fn impulses_go_to_the_nearest_points_of_the_likest_manifold() {
        let mut old = manifold(Vector::Y, Vector::X, &[(-4, 1), (-3, 2), (5, 7)]);
        old.friction_impulse[0] = Narrow::new(real!(0.5));
        let wall = manifold(Vector::X, Vector::Y, &[(-4, 0)]);
        let mut new = [wall, manifold(Vector::Y, Vector::Z, &[(4, 0), (-4, 0)])];
        inherit_impulses(&mut new, &[old]);

        assert_eq!(new[0], wall);
        assert_eq!(new[1].points, manifold(Vector::Y, Vector::Z, &[(4, 7), (-4, 3)]).points);
        // X is now the second tangent, Y × Z.
        assert_eq!(new[1].friction_impulse.map(Narrow::get), [Real::ZERO, real!(0.5), Real::ZERO]);
    }
}
