//! Scene files and mesh import. `docs/scenes.md` describes the format.

mod bodies;
mod error;
mod inputs;
mod joints;
mod load;
mod obj;
mod relations;
mod script;
mod shapes;
mod space;
mod table;
mod values;
mod world;

use std::collections::BTreeMap;
use std::path::Path;
use std::vec;
use std::vec::Vec;

pub use self::error::SceneError;
pub use self::obj::{ObjError, ObjMesh};
pub use self::script::{SceneCommand, SceneGame};
use crate::frame::{Frame, Tick};
use crate::rollback::{GameState, PlayerInput};
use crate::snapshot::BodyNames;

/// A loaded scene: a frame at tick 0, and the inputs that follow.
///
/// ```
/// use lockframe::prelude::*;
/// use lockframe::scene::Scene;
///
/// let scene = Scene::parse("[[body]]\nname = 'ball'\nshape = { sphere = 0.5 }", "drop.toml")?;
/// let (mut state, mut stepper) = (scene.start(), Stepper::new());
/// for _ in 0..60 {
///     state.advance(&mut stepper, &scene.inputs(state.tick()));
/// }
/// assert!(state.frame.bodies().all(|ball| ball.position().y < fx!(-4.9)));
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    frame: Frame,
    names: BodyNames,
    commands: BTreeMap<Tick, Vec<SceneCommand>>,
}

impl Scene {
    /// The largest scene or OBJ file that is read, in bytes.
    pub const MAX_FILE_BYTES: usize = 256 << 20;

    /// Reads a scene file.
    ///
    /// # Errors
    /// The file or one that it names cannot be read, or holds anything unknown or out of range.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let bytes = load::read_file(path).map_err(|cause| SceneError::in_file(path, cause))?;
        // The magic numbers of all binary files begin alike.
        if bytes.starts_with(b"LOCK") {
            return Err(SceneError::in_file(
                path,
                "this is one of lockframe's binary files, not a scene",
            ));
        }
        let text = str::from_utf8(&bytes)
            .map_err(|_| SceneError::in_file(path, "the file is not text in UTF-8"))?;
        Self::parse(text, path)
    }

    /// Reads a scene from text. `path` names it in errors, and other files are found beside it.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, SceneError> {
        load::parse(text, path.as_ref())
    }

    /// The state at tick 0.
    pub fn start(&self) -> GameState<SceneGame> {
        GameState::new(self.frame.clone(), SceneGame)
    }

    /// The inputs to apply to the state at a tick.
    pub fn inputs(&self, tick: Tick) -> Vec<PlayerInput<SceneGame>> {
        let mut input = PlayerInput::new(());
        input.commands = self.commands.get(&tick).cloned().unwrap_or_default();
        vec![input]
    }

    /// Applies those of a frame's tick to it, for a caller that steps the frame itself.
    pub fn apply_inputs(&self, frame: &mut Frame) {
        script::apply_all(self.commands.get(&frame.tick()).into_iter().flatten(), frame);
    }

    /// Every body's name.
    pub fn names(&self) -> &BodyNames {
        &self.names
    }
}
