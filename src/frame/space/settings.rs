//! Changing the settings of a frame that has bodies.

use crate::frame::model::{FrameError, Settings};
use crate::frame::state::Frame;

impl Frame {
    /// Changes the settings. Any change but that of the time scale wakes every body.
    ///
    /// # Errors
    /// The default material is not in the database.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), FrameError> {
        self.check_material(settings.default_material())?;
        let old = core::mem::replace(&mut self.state.settings, settings);
        if settings != old.with_time_scale(settings.time_scale()) {
            self.disturb_all();
        }
        Ok(())
    }
}
