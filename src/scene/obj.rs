//! Wavefront OBJ import. Only vertices and faces matter, so all objects become one mesh.
//!
//! The OBJ crates give no line with an error, and drop the vertices of a file without faces, which
//! is a good hull. Hence these few lines of parsing.

use std::string::String;
use std::vec::Vec;

use earcut::Earcut;

use crate::geometry::Shape;
use crate::math::lattice::Lattice;
use crate::math::{FxVec3, from_f64};

/// The most corners of one face.
const MAX_CORNERS: usize = 4096;
/// Coordinates must stay within this many metres, which keeps exact arithmetic on them in range.
const MAX_COORDINATE: f64 = 20_000.0;

/// Why an OBJ file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ObjError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

/// The vertices of an OBJ file, and its faces as triangles.
#[derive(Clone, Debug, Default)]
pub struct ObjMesh {
    vertices: Vec<FxVec3>,
    triangles: Vec<[u32; 3]>,
}

impl ObjMesh {
    /// Reads a file's bytes, and multiplies its coordinates by `scale` to get metres. The same
    /// bytes give the same mesh on every platform.
    ///
    /// # Errors
    /// A vertex or a face is malformed or out of range, or there are too many.
    pub fn parse(bytes: &[u8], scale: f64) -> Result<Self, ObjError> {
        // Comments and names may be in any encoding. Nothing that is read is affected.
        let text = String::from_utf8_lossy(bytes);
        let (mut mesh, mut faces, mut words) = (Self::default(), Vec::new(), Vec::new());
        for (line, content) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let content = content.split('#').next().unwrap_or_default().trim_end();
            words.extend(content.trim_end_matches('\\').split_whitespace());
            let is_geometry = matches!(words.first(), Some(&"v" | &"f"));
            if is_geometry && content.ends_with('\\') {
                continue;
            }
            let read = match words.split_first() {
                Some((&"v", numbers)) => {
                    vertex(numbers, scale).map(|vertex| mesh.vertices.push(vertex))
                }
                Some((&"f", corners)) => {
                    face(corners, mesh.vertices.len()).map(|face| faces.push((line, face)))
                }
                _ => Ok(()),
            };
            read.map_err(|cause| ObjError { line, cause })?;
            if mesh.vertices.len().max(faces.len()) > Shape::MAX_ELEMENTS {
                return Err(ObjError {
                    line,
                    cause: std::format!(
                        "at most {} vertices or faces are allowed",
                        Shape::MAX_ELEMENTS
                    ),
                });
            }
            words.clear();
        }
        let mut earcut = Earcut::new();
        for (line, face) in faces {
            if let Some(missing) =
                face.iter().find(|&&corner| corner as usize >= mesh.vertices.len())
            {
                let cause = std::format!(
                    "there is no vertex {}: the file has {}",
                    missing + 1,
                    mesh.vertices.len()
                );
                return Err(ObjError { line, cause });
            }
            mesh.triangulate(&face, &mut earcut);
        }
        Ok(mesh)
    }

    /// The triangles as a [mesh](Shape::mesh).
    pub fn to_mesh(&self) -> Shape {
        Shape::mesh(self.vertices.clone(), self.triangles.clone())
    }

    /// The triangles as a [two-sided mesh](Shape::two_sided_mesh).
    pub fn to_two_sided_mesh(&self) -> Shape {
        Shape::two_sided_mesh(self.vertices.clone(), self.triangles.clone())
    }

    /// The convex hull of the vertices.
    pub fn to_hull(&self) -> Shape {
        Shape::hull(self.vertices.iter().copied())
    }

    /// Cuts a face, concave or not, into triangles that face the same way.
    fn triangulate(&mut self, face: &[u32], earcut: &mut Earcut<f64>) {
        if let &[a, b, c] = face {
            return self.triangles.push([a, b, c]);
        }
        let points: Vec<_> =
            face.iter().map(|&corner| Lattice::new(self.vertices[corner as usize])).collect();
        let fan = points.windows(2).map(|pair| Lattice::normal_of([points[0], pair[0], pair[1]]));
        let Lattice(area) = fan.fold(Lattice::default(), |sum, part| sum + part);
        let up = (0..3).max_by_key(|&axis| area[axis].abs()).unwrap_or_default();
        let flattened = points
            .iter()
            .map(|&point| [1, 2].map(|step| (point - points[0]).0[(up + step) % 3] as f64));
        let mut corners = Vec::<usize>::new();
        earcut.earcut(flattened, &[], &mut corners);
        for &[a, b, c] in corners.as_chunks().0 {
            let is_flipped = Lattice::normal_of([a, b, c].map(|i| points[i])).0[up].signum()
                != area[up].signum();
            self.triangles.push(if is_flipped { [a, c, b] } else { [a, b, c] }.map(|i| face[i]));
        }
    }
}

/// Numbers after the third are a weight or a colour.
fn vertex(words: &[&str], scale: f64) -> Result<FxVec3, String> {
    let [x, y, z] = words.first_chunk().ok_or("a vertex needs three numbers")?.map(|word| {
        let metres = word
            .parse::<f64>()
            .map_err(|_| std::format!("{word:?} is not a number, such as -1.5"))?
            * scale;
        let beyond = || {
            std::format!("{word} is not within ±{MAX_COORDINATE} m; does the file need a scale?")
        };
        from_f64(metres).ok().filter(|_| metres.abs() <= MAX_COORDINATE).ok_or_else(beyond)
    });
    Ok(FxVec3::new(x?, y?, z?))
}

/// A face's vertex indices, from 0. `known` is the number of vertices before it.
fn face(words: &[&str], known: usize) -> Result<Vec<u32>, String> {
    if !(3..=MAX_CORNERS).contains(&words.len()) {
        return Err(std::format!(
            "a face needs from 3 to {MAX_CORNERS} corners, and this has {}",
            words.len()
        ));
    }
    let corner = |word: &&str| {
        let number = word.split('/').next().and_then(|number| number.parse::<i32>().ok());
        let index =
            number.map(|number| if number < 0 { known as i32 + number } else { number - 1 });
        let index = index.and_then(|index| u32::try_from(index).ok());
        index.ok_or_else(|| {
            std::format!("{word:?} names no vertex: they count from 1, or back from -1")
        })
    };
    words.iter().map(corner).collect()
}
