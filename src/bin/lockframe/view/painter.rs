//! Draws a session's bodies and lines.

use std::collections::HashMap;

use lockframe::kit::{DebugLine, Overlay, Rgb};
use lockframe::prelude::*;
use macroquad::color::hsl_to_rgb;
use macroquad::prelude::{
    Color, Mesh, Quat, Vec2, Vec3, Vertex, clear_background, draw_line_3d, draw_mesh, set_camera,
    vec3,
};

use super::camera::Orbit;
use super::model::{Model, Triangle};
use super::session::Session;

pub const BACKGROUND: Color = Color::new(0.09, 0.1, 0.13, 1.0);
pub const OURS: Rgb = Rgb([255, 60, 60]);
pub const THEIRS: Rgb = Rgb([60, 230, 255]);
const SELECTED: Rgb = Rgb([255, 255, 255]);
const SENSOR: Rgb = Rgb([120, 240, 160]);
const CREASE: Rgb = Rgb([135, 142, 158]);
const SURFACE: Rgb = Rgb([70, 76, 90]);

/// Fewer than macroquad takes in one call.
const BATCH: usize = 4800;

#[derive(Default)]
pub struct Painter {
    /// Those of the shapes that were last drawn.
    models: HashMap<BakedShape, Model>,
    vertices: Vec<Vertex>,
    /// The lines of the overlays, and what they were made for.
    lines: Vec<DebugLine>,
    subject: Option<(Checksum, Vec<Overlay>)>,
}

impl Painter {
    pub fn draw(&mut self, session: &Session, orbit: &Orbit) {
        clear_background(BACKGROUND);
        set_camera(&orbit.lens());
        let (frame, mut earlier) = (session.frame(), std::mem::take(&mut self.models));
        let mut creases = Vec::new();
        for body in frame.bodies().filter(BodyRef::is_enabled) {
            match body.baked_shape() {
                _ if body.is_sensor() => {
                    draw_lines(&DebugLine::outline(&body, SENSOR), orbit, false)
                }
                None => draw_lines(&DebugLine::outline(&body, SURFACE), orbit, false),
                Some(shape) => {
                    let model = || earlier.remove(shape).unwrap_or_else(|| Model::of(shape));
                    let model = self.models.entry(shape.clone()).or_insert_with(model);
                    shade(&body, model, orbit, &mut self.vertices, &mut creases);
                }
            }
        }
        flush(&mut self.vertices);
        creases.into_iter().for_each(|ends| draw_line(ends, CREASE, orbit.eye(), false));
        self.draw_overlays(session, orbit);
    }

    fn draw_overlays(&mut self, session: &Session, orbit: &Orbit) {
        let (frame, overlays) = (session.frame(), session.overlays.iter());
        let subject = Some((frame.checksum(), overlays.copied().collect()));
        if subject != self.subject {
            (self.subject, self.lines) = (subject, Vec::new());
            let on_surface = |overlay: &&Overlay| !sees_through(**overlay);
            self.lines.extend(
                session.overlays.iter().filter(on_surface).flat_map(|overlay| overlay.lines(frame)),
            );
        }
        draw_lines(&self.lines, orbit, false);
        for overlay in session.overlays.iter().filter(|&&overlay| sees_through(overlay)) {
            draw_lines(&overlay.lines(frame), orbit, true);
        }
        let mark = |frame: &Frame, id: BodyId, color: Rgb| {
            frame
                .body(id)
                .map(|body| draw_lines(&DebugLine::outline(&body, color), orbit, true))
                .ok()
        };
        if let Some(parting) = &session.parting {
            for &id in &parting.bodies {
                mark(parting.other.frame(), id, THEIRS);
                mark(frame, id, OURS);
            }
        }
        session
            .selection()
            .inspect(|body| draw_lines(&DebugLine::outline(body, SELECTED), orbit, false));
    }
}

/// Whether what it shows lies mostly inside bodies.
fn sees_through(overlay: Overlay) -> bool {
    matches!(overlay, Overlay::Contacts | Overlay::Joints | Overlay::Origins)
}

pub fn color(Rgb([red, green, blue]): Rgb) -> Color {
    Color::from_rgba(red, green, blue, 255)
}

fn draw_lines(lines: &[DebugLine], orbit: &Orbit, is_in_front: bool) {
    let eye = orbit.eye();
    for line in lines {
        draw_line(line.ends.map(|end| orbit.relative(end)), line.color, eye, is_in_front);
    }
}

/// Moving a point towards the eye keeps its pixel, and puts it before the face that it lies on, or before all.
fn draw_line(ends: [Vec3; 2], paint: Rgb, eye: Vec3, is_in_front: bool) {
    let [from, to] = ends.map(|end| eye + (end - eye) * if is_in_front { 0.1 } else { 0.997 });
    draw_line_3d(from, to, color(paint));
}

/// Adds a body's triangles. Static ones are all of one grey, so their creases are added too.
fn shade(
    body: &BodyRef<'_>,
    model: &Model,
    orbit: &Orbit,
    vertices: &mut Vec<Vertex>,
    creases: &mut Vec<[Vec3; 2]>,
) {
    let (origin, rotation) =
        (orbit.relative(body.position()), Quat::from_array(body.rotation().to_f32()));
    let (scale, sun) = (body.scale().to_num::<f32>(), vec3(-0.3, 0.8, 0.52));
    let place = |corner: Vec3| origin + rotation * (corner * scale);
    let paint = if body.kind() == BodyKind::Static {
        creases.extend(model.creases.iter().map(|crease| crease.map(place)));
        Color::new(0.32, 0.34, 0.39, 1.0)
    } else {
        // Hues that are the golden ratio apart never come round again.
        let hue = (body.id().to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as f32 / 65536.0;
        hsl_to_rgb(hue, 0.5, 0.62)
    };
    for Triangle { corners, normal } in &model.triangles {
        let light = 0.66 + 0.4 * (rotation * *normal).dot(sun);
        let lit = Color::new(paint.r * light, paint.g * light, paint.b * light, 1.0);
        vertices.extend(corners.map(|corner| Vertex::new2(place(corner), Vec2::ZERO, lit)));
        if vertices.len() >= BATCH {
            flush(vertices);
        }
    }
}

fn flush(vertices: &mut Vec<Vertex>) {
    let indices = (0..vertices.len() as u16).collect();
    draw_mesh(&Mesh { vertices: std::mem::take(vertices), indices, texture: None });
}
