//! A camera that orbits a point. All is drawn relative to that point, so floats do anywhere in the world.

use lockframe::prelude::*;
use macroquad::prelude::{Camera, Camera3D, Vec2, Vec3, screen_height, screen_width, vec3};

const FIELD_OF_VIEW: f32 = 0.7; // radians, from bottom to top
const RADIANS_PER_PIXEL: f32 = 0.006;

#[derive(Clone, Copy, PartialEq)]
pub struct Orbit {
    pub center: FxVec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
}

impl Orbit {
    /// Looks at what moves in a frame, or else at all of it.
    pub fn around(frame: &Frame) -> Self {
        let bounds = |is_all: bool| {
            let shown =
                frame.bodies().filter(|body| body.baked_shape().is_some() && body.is_enabled());
            let wanted = shown.filter(|body| is_all || body.kind() != BodyKind::Static);
            wanted.map(|body| body.aabb()).reduce(FxAabb::union)
        };
        let mut orbit = Self { center: FxVec3::ZERO, distance: 10.0, yaw: 0.55, pitch: 0.42 };
        bounds(false).or_else(|| bounds(true)).inspect(|&bounds| orbit.fit(bounds));
        orbit
    }

    pub fn fit(&mut self, bounds: FxAabb) {
        let size: f32 = bounds.size().length().to_num();
        // Something small gets more room, to show what is around it.
        (self.center, self.distance) =
            (bounds.center(), 1.35 * size + (4.0 * size).min(3.0) + 0.05);
    }

    pub fn turn(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * RADIANS_PER_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_PER_PIXEL).clamp(-1.55, 1.55);
    }

    pub fn pan(&mut self, pixels: Vec2) {
        let ([right, up, _], metres) = (self.axes(), self.distance * Self::slope_per_pixel());
        self.center += to_fx((up * pixels.y - right * pixels.x) * metres);
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.88f32.powf(notches)).clamp(0.01, 1e9);
    }

    pub fn relative(&self, point: FxVec3) -> Vec3 {
        (point - self.center).to_f32().into()
    }

    pub fn lens(&self) -> impl Camera {
        Camera3D {
            position: self.eye(),
            up: Vec3::Y,
            fovy: FIELD_OF_VIEW,
            z_near: self.distance / 50.0,
            z_far: self.distance * 200.0,
            ..Camera3D::default()
        }
    }

    /// The origin and the direction of the ray through a pixel.
    pub fn ray(&self, pixel: Vec2) -> [FxVec3; 2] {
        let [right, up, back] = self.axes();
        let slope =
            (pixel - Vec2::new(screen_width(), screen_height()) / 2.0) * Self::slope_per_pixel();
        [self.center + to_fx(self.eye()), to_fx(right * slope.x - up * slope.y - back)]
    }

    pub fn eye(&self) -> Vec3 {
        self.axes()[2] * self.distance
    }

    fn axes(&self) -> [Vec3; 3] {
        let ((sine, cosine), (rise, run)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let (right, back) = (vec3(cosine, 0.0, -sine), vec3(sine * run, rise, cosine * run));
        [right, back.cross(right), back]
    }

    fn slope_per_pixel() -> f32 {
        2.0 * (FIELD_OF_VIEW / 2.0).tan() / screen_height()
    }
}

fn to_fx(vector: Vec3) -> FxVec3 {
    FxVec3::from_f32(vector.into()).unwrap_or_default()
}
