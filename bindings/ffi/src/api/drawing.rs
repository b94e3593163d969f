//! Poses for a renderer.

use bytemuck::CheckedBitPattern;
use lockframe::kit::Interpolation;
use lockframe::prelude as lf;

use crate::{Frame, Fx, FxVec3, Result};

/// When and from where poses are drawn.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct View {
    /// The part of the way from the previous tick to the latest, from 0 to 1. The default is 1.
    pub fraction: f32,
    /// It is taken from each position, so that floats are precise anywhere in the world.
    pub origin: FxVec3,
}

impl Default for View {
    /// The latest tick, from the world's origin.
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl View {
    /// A moment between two ticks, from the world's origin.
    pub fn new(fraction: f32) -> Self {
        Self { fraction, origin: FxVec3::ZERO }
    }

    pub(crate) fn between<'a>(
        self,
        from: &'a lf::Frame,
        to: &'a lf::Frame,
    ) -> Result<Interpolation<'a>> {
        let fraction: Fx = lockframe::math::from_f64(self.fraction.clamp(0.0, 1.0).into())?;
        Ok(Interpolation::new(from, to, fraction))
    }

    pub(crate) fn flatten(self, interpolation: Interpolation<'_>) -> Vec<f32> {
        let mut poses = Vec::new();
        interpolation.export(self.origin.lf(), &mut poses);
        poses.into_iter().flat_map(|pose| pose.position.into_iter().chain(pose.rotation)).collect()
    }
}

impl Frame {
    /// Seven floats for each of `Frame::bodies`: its position, and then its quaternion with W last. Given the frame before
    /// this one, they lie between the two.
    pub fn poses(&self, view: View, previous: Option<&Self>) -> Result<Vec<f32>> {
        Ok(view.flatten(view.between(&previous.unwrap_or(self).state.frame, &self.state.frame)?))
    }
}
