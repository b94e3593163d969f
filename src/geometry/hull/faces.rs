//! Merges a hull's triangles into polygons. Rounding tilts the triangles of one flat face against
//! each other, and a body that rested on just one of them would rock.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::graph::{Graph, Link};
use super::{Triangle, edges};
use crate::geometry::polytope::Solid;
use crate::math::lattice::Lattice;
use crate::math::precise::{Real, Vector, real};

/// A corner this near to a face's plane belongs to the face, in metres: four steps of the grid.
const FLATNESS: Real = real!(0.00006);

/// Triangles that lie in one plane.
#[derive(Default)]
struct Region {
    area: Lattice,
    corners: BTreeSet<usize>,
}

pub(super) fn merge(points: &[Lattice], triangles: &[Triangle], center: Vector) -> Solid {
    let owners: BTreeMap<[usize; 2], usize> = (0..triangles.len())
        .flat_map(|index| edges(triangles[index]).map(|edge| (edge, index)))
        .collect();
    let (regions, region_of) = grow_regions(points, triangles, &owners);
    let normals: Vec<_> = regions.iter().map(|r| r.area.direction().unwrap_or(Vector::Y)).collect();

    let corners = Vec::from_iter(BTreeSet::from_iter(triangles.iter().flatten().copied()));
    let corner = |point: usize| corners.partition_point(|&other| other < point) as u16;
    let link = |(&[from, to], &triangle): (&[usize; 2], &usize)| {
        (corner(from), Link { corner: corner(to), face: region_of[triangle] as u16 })
    };
    let vertices: Vec<_> = corners.iter().map(|&point| points[point].to_vector()).collect();
    let graph = Graph::new(&vertices, &Vec::from_iter(owners.iter().map(link)));
    let mut solid = Solid::hull(vertices, graph, center);
    for (region, &normal) in regions.iter().zip(&normals) {
        solid.add_face(normal, &outline(points, region));
    }
    solid
}

/// Floods outwards from the largest triangles, whose planes are the most accurate. Also returns
/// each triangle's region.
fn grow_regions(
    points: &[Lattice],
    triangles: &[Triangle],
    owners: &BTreeMap<[usize; 2], usize>,
) -> (Vec<Region>, Vec<usize>) {
    let area = |index: usize| Lattice::normal_of(triangles[index].map(|corner| points[corner]));
    let mut seeds: Vec<_> = (0..triangles.len()).collect();
    seeds.sort_by_key(|&index| Reverse(area(index).magnitude()));

    let mut regions = Vec::new();
    let mut region_of = vec![None; triangles.len()];
    for seed in seeds {
        if region_of[seed].is_some() {
            continue;
        }
        let (anchor, normal) =
            (points[triangles[seed][0]], area(seed).direction().unwrap_or_default());
        let is_in_plane =
            |&i: &usize| normal.dot((points[i] - anchor).to_vector()).abs() <= FLATNESS;
        let mut region = Region::default();
        let mut frontier = vec![seed];
        while let Some(index) = frontier.pop() {
            let is_level = area(index).direction().is_some_and(|own| own.dot(normal).is_positive());
            let fits = index == seed || (is_level && triangles[index].iter().all(is_in_plane));
            if fits && region_of[index].is_none() {
                region_of[index] = Some(regions.len());
                region.area = region.area + area(index);
                region.corners.extend(triangles[index]);
                frontier.extend(edges(triangles[index]).map(|[from, to]| owners[&[to, from]]));
            }
        }
        regions.push(region);
    }
    (regions, region_of.into_iter().flatten().collect())
}

/// The convex outline of a region, counter-clockwise from outside, by Andrew's monotone chain.
fn outline(points: &[Lattice], region: &Region) -> Vec<Vector> {
    let Lattice(area) = region.area;
    let up = (0..3).max_by_key(|&axis| area[axis].abs()).unwrap_or_default();
    let mut sorted: Vec<_> = region.corners.iter().map(|&corner| points[corner]).collect();
    sorted.sort_by_key(|point| (point.0[(up + 1) % 3], point.0[(up + 2) % 3]));

    let chain = |ordered: &mut dyn Iterator<Item = &Lattice>| {
        let mut chain: Vec<Lattice> = Vec::new();
        for &next in ordered {
            while let [.., a, b] = chain[..]
                && Lattice::normal_of([a, b, next]).0[up].signum() != area[up].signum()
            {
                chain.pop();
            }
            chain.push(next);
        }
        chain.pop();
        chain
    };
    let (lower, upper) = (chain(&mut sorted.iter()), chain(&mut sorted.iter().rev()));
    lower.into_iter().chain(upper).map(Lattice::to_vector).collect()
}
