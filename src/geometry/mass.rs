//! How a shape's mass is spread. Inertia is kept as radii of gyration, `√(I/m)`, which are lengths
//! and so stay representable from a die to a building.

use crate::math::precise::{Matrix, Real, Rotation, Vector, Wide, real};

/// No radius of gyration is below 4 mm, or below 1/256 of the body's largest. That bounds the
/// solver's coefficients, and only makes a needle slower to roll.
const MIN_GYRATION_RADIUS: Real = real!(0.004);
const MAX_SLENDERNESS: i32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MassProperties {
    /// Cubic metres. Saturates for shapes that are too large to move.
    pub volume: Real,
    pub center: Vector,
    /// Turns the principal axes to the shape's.
    pub axes: Rotation,
    /// The radius of gyration about each principal axis.
    pub radii: Vector,
    pub inverse_radii: Vector,
}

impl MassProperties {
    pub const NONE: Self = Self {
        volume: Real::ZERO,
        center: Vector::ZERO,
        axes: Rotation::IDENTITY,
        radii: Vector::splat(Real::ONE),
        inverse_radii: Vector::splat(Real::ONE),
    };

    /// From the mean squared coordinate along each principal axis.
    fn from_spread(volume: Wide, center: Vector, axes: Rotation, spread: Vector) -> Self {
        let total = spread.x + spread.y + spread.z;
        let radii = spread.map(|along| (total - along).sqrt());
        let least = MIN_GYRATION_RADIUS.max(radii.max_element() / MAX_SLENDERNESS);
        let radii = radii.max(Vector::splat(least));
        let inverse_radii = radii.map(|radius| Real::ONE / radius);
        Self { volume: volume.saturate(), center, axes, radii, inverse_radii }
    }

    pub(super) fn cuboid(half: Vector) -> Self {
        let volume = (half.x * half.y * 4).times(half.z * 2);
        Self::from_spread(volume, Vector::ZERO, Rotation::IDENTITY, half.scale(half) / 3)
    }

    pub(super) fn capsule(half_length: Real, radius: Real) -> Self {
        // Per unit of cross-section, the tube's volume is its length and the caps' is 4r/3.
        let (tube, caps) = (half_length * 2, radius * 4 / 3);
        let volume = (Real::PI * radius * radius).times(tube + caps);
        let tube_share = tube / (tube + caps);
        let mix = |of_tube: Real, of_caps: Real| of_caps + (of_tube - of_caps) * tube_share;
        let (h2, r2) = (half_length * half_length, radius * radius);
        let across = mix(r2 / 4, r2 / 5);
        // A cap's points lie at h + y, where y has mean 3r/8 and mean square r²/5.
        let along = mix(h2 / 3, h2 + half_length * radius * 3 / 4 + r2 / 5);
        let spread = Vector::new(across, along, across);
        Self::from_spread(volume, Vector::ZERO, Rotation::IDENTITY, spread)
    }

    /// From tetrahedra, each given by its share of the volume and three corners. All have `apex`
    /// as their fourth corner, and the others are relative to it.
    pub(super) fn of_tetrahedra(volume: Wide, apex: Vector, parts: &[(Real, [Vector; 3])]) -> Self {
        let mean = |value: &dyn Fn([Vector; 3]) -> Real| {
            parts.iter().map(|&(share, corners)| share.times(value(corners))).sum::<Wide>().round()
        };
        let center = Vector::from_fn(|i| mean(&|[a, b, c]| (a + b + c)[i] / 4));
        // Over a tetrahedron, the mean of xᵢxⱼ is (Σ pᵢpⱼ + Σ pᵢ · Σ pⱼ) / 20 for its corners p.
        let covariance = |i: usize, j: usize| {
            mean(&|corners| {
                let [a, b, c, d] =
                    [corners[0], corners[1], corners[2], Vector::ZERO].map(|p| p - center);
                let products = [a, b, c, d, a + b + c + d].map(|p| p[i].times(p[j]));
                products.into_iter().sum::<Wide>() / real!(20)
            })
        };
        let rows = [0, 1, 2].map(|i| Vector::from_fn(|j| covariance(i, j)));
        let (spread, axes) = Matrix { rows }.diagonalize();
        Self::from_spread(volume, apex + center, axes, spread)
    }

    /// The angular velocity of a body at `rotation` with the given angular momentum per unit mass.
    /// On the way it is a speed, times each radius of gyration, which `limit` must keep below 1e6.
    pub fn spin_from(
        &self,
        rotation: Rotation,
        momentum: Vector,
        limit: impl FnOnce(Vector) -> Vector,
    ) -> Vector {
        let axes = rotation * self.axes;
        let speed = axes
            .inverse()
            .rotate(momentum)
            .zip(self.inverse_radii, |c, inverse| c.times(inverse).saturate());
        axes.rotate(limit(speed).scale(self.inverse_radii))
    }

    /// An angular velocity along the principal axes, times each radius of gyration.
    #[inline]
    pub fn spin_speed(&self, rotation: Rotation, angular_velocity: Vector) -> Vector {
        let axes = rotation * self.axes;
        axes.inverse().rotate(angular_velocity).scale(self.radii)
    }

    /// Whether the body resists spin equally about every axis.
    #[inline]
    pub fn is_isotropic(&self) -> bool {
        self.radii.x == self.radii.y && self.radii.y == self.radii.z
    }
}
