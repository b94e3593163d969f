//! Distances between convex shapes in `f64`, by brute force over their descriptions.

use crate::support::*;

/// A convex part of a body, by the points of its hull, a disc or a ball around each, and a ball around that.
#[derive(Clone)]
pub struct Convex {
    pub child: Option<ChildKey>,
    points: Vec<V>,
    /// The discs' normal, and the radii of the disc and of the ball around each of the first two points.
    axis: V,
    ends: [[f64; 2]; 2],
    radius: f64,
}

impl Convex {
    pub fn point(point: V) -> Self {
        Self {
            child: None,
            points: vec![point],
            axis: V(0.0, 1.0, 0.0),
            ends: [[0.0; 2]; 2],
            radius: 0.0,
        }
    }

    /// The convex parts of a shape. A mesh's are its triangles.
    pub fn parts(shape: &Shape, pose: FxPose, scale: f64) -> Vec<Self> {
        let along = |length: &Fx| {
            vec![
                V(0.0, length.to_num::<f64>() / 2.0, 0.0),
                V(0.0, -length.to_num::<f64>() / 2.0, 0.0),
            ]
        };
        let plain = |points: Vec<V>| Self { points, ..Self::point(V::default()) };
        let parts = match shape {
            Shape::Sphere { radius, .. } => {
                vec![Self { radius: radius.to_num(), ..Self::point(V::default()) }]
            }
            Shape::Capsule { radius, length, .. } => {
                vec![Self { radius: radius.to_num(), ..plain(along(length)) }]
            }
            Shape::Cylinder { radius, length, .. } => {
                vec![Self { ends: [[radius.to_num(), 0.0]; 2], ..plain(along(length)) }]
            }
            Shape::Cone { radius, length, .. } => {
                vec![Self { ends: [[0.0; 2], [radius.to_num(), 0.0]], ..plain(along(length)) }]
            }
            Shape::TaperedCapsule { bottom_radius, top_radius, length, .. } => {
                let radius = top_radius.min(bottom_radius).to_num::<f64>();
                let ends =
                    [top_radius, bottom_radius].map(|end| [0.0, end.to_num::<f64>() - radius]);
                vec![Self { ends, radius, ..plain(along(length)) }]
            }
            Shape::Cuboid { size, .. } => {
                let corner = |i: i32| {
                    V(f64::from(i & 1) - 0.5, f64::from(i >> 1 & 1) - 0.5, f64::from(i >> 2) - 0.5)
                        .each(V::of(*size), |a, b| a * b)
                };
                vec![plain((0..8).map(corner).collect())]
            }
            Shape::Hull { points, .. } => vec![plain(points.iter().copied().map(V::of).collect())],
            Shape::Mesh { vertices, triangles, .. } => triangles
                .iter()
                .map(|t| plain(t.map(|i| V::of(vertices[i as usize])).into()))
                .collect(),
            Shape::Compound { children, .. } => {
                let keyed = |child: &Child| {
                    Self::parts(&child.shape, child.pose, 1.0)
                        .into_iter()
                        .map(|part| Self { child: Some(child.key), ..part })
                        .collect::<Vec<_>>()
                };
                children.iter().flat_map(keyed).collect()
            }
            _ => unreachable!(),
        };
        let place = |part: Self| Self {
            points: part
                .points
                .iter()
                .map(|&point| (point * scale).rotated(pose.rotation) + V::of(pose.position))
                .collect(),
            axis: part.axis.rotated(pose.rotation),
            ends: part.ends.map(|end| end.map(|radius| radius * scale)),
            radius: part.radius * scale,
            ..part
        };
        parts.into_iter().map(place).collect()
    }

    /// Without the ball.
    fn support(&self, direction: V) -> V {
        let unit = |way: V| way * (1.0 / way.length().max(1e-30));
        let across = unit(self.axis.cross(direction.cross(self.axis)));
        let farthest = self.points.iter().enumerate().map(|(index, &point)| {
            let [disc, ball] = self.ends.get(index).copied().unwrap_or_default();
            point + across * disc + unit(direction) * ball
        });
        farthest.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap()
    }

    /// How far `other`, moved by `offset`, lies beyond this shape along a unit normal.
    pub fn separation(&self, other: &Self, offset: V, normal: V) -> f64 {
        (other.support(normal * -1.0) + offset - self.support(normal)).dot(normal)
            - self.radius
            - other.radius
    }

    /// The distance to `other` moved by `offset`, and at most 0 where they overlap. This is the
    /// point nearest to the origin in the hull of ever more differences.
    pub fn distance(&self, other: &Self, offset: V) -> f64 {
        let difference =
            |direction: V| other.support(direction * -1.0) + offset - self.support(direction);
        let mut simplex = vec![difference(V(0.3, 0.5, 0.7))];
        let mut nearest = simplex[0];
        for _ in 0..100 {
            let next = difference(nearest);
            if nearest.length() < 1e-9 || (nearest - next).dot(nearest) < 1e-8 * nearest.length() {
                break;
            }
            simplex.push(next);
            let subsets = (1..1 << simplex.len()).map(|bits: usize| {
                (0..simplex.len())
                    .filter(|i| bits >> i & 1 == 1)
                    .map(|i| simplex[i])
                    .collect::<Vec<_>>()
            });
            (nearest, simplex) = subsets
                .filter_map(|subset| Some((foot_within(&subset)?, subset)))
                .min_by(|a, b| a.0.length().total_cmp(&b.0.length()))
                .unwrap();
        }
        nearest.length() - self.radius - other.radius
    }

    /// How far `other` goes along a unit direction before it is within `margin`, by bisection.
    pub fn first_within(&self, other: &Self, direction: V, reach: f64, margin: f64) -> Option<f64> {
        let distance = |way: f64| self.distance(other, direction * way);
        let (mut low, mut high) = (0.0, reach);
        // The distance is convex, so first find any place within the margin.
        while distance(high) > margin {
            let [a, b] = [1.0, 2.0].map(|third| low + (high - low) * third / 3.0);
            let [at_a, at_b] = [a, b].map(distance);
            if at_a.min(at_b) - margin > high - low || high - low < 1e-6 {
                return (distance(0.0) <= margin).then_some(0.0);
            }
            if at_a <= at_b.max(margin) {
                high = b
            } else {
                low = a
            }
            if at_a <= margin {
                high = a;
            }
        }
        low = 0.0;
        while high - low > 1e-6 {
            let middle = (low + high) / 2.0;
            if distance(middle) <= margin { high = middle } else { low = middle }
        }
        Some(high)
    }
}

/// The foot of the origin on the span of up to four points, if that lies between them.
fn foot_within(points: &[V]) -> Option<V> {
    match *points {
        [a] => Some(a),
        [a, b] => Some(-a.dot(b - a) / (b - a).dot(b - a))
            .filter(|t| (0.0..=1.0).contains(t))
            .map(|t| a + (b - a) * t),
        [a, b, c] => {
            let normal = (b - a).cross(c - a);
            let is_inside = normal.length() > 1e-14
                && [(a, b), (b, c), (c, a)].iter().all(|(p, q)| p.cross(*q).dot(normal) >= 0.0);
            is_inside.then(|| normal * (normal.dot(a) / normal.dot(normal)))
        }
        [a, b, c, d] => {
            let volumes =
                [b.cross(c).dot(d), a.cross(d).dot(c), a.cross(b).dot(d), a.cross(c).dot(b)];
            (volumes.iter().all(|&v| v > 0.0) || volumes.iter().all(|&v| v < 0.0))
                .then_some(V::default())
        }
        _ => None,
    }
}
