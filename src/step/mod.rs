//! Advances a frame by one tick. `Pass` lists the stages, and `docs/architecture.md` explains them.
//!
//! Each module imports only from those before it: `tuning`, `clock`, `threads`, `scope`, `trace`,
//! `bodies`, `pairs`, `contacts`, `islands`, `struck`, `solver`, `integrate`, `events`, `pass`, `repeat`.

mod bodies;
mod clock;
mod contacts;
mod events;
mod integrate;
mod islands;
mod pairs;
mod pass;
mod repeat;
mod scope;
mod solver;
mod stage;
mod struck;
mod threads;
mod trace;
mod tuning;

use core::fmt;

use self::pass::Pass;
use self::repeat::Repeater;
pub use self::repeat::StepRecord;
pub use self::stage::Stage;
use self::threads::Threads;
use crate::frame::Frame;
use crate::math::InstructionSet;

/// The frame one tick after `frame`, which stays as it is.
///
/// The result depends on `frame` alone. This never panics, and calls no code of the game's. A
/// [`Stepper`] gives the same result faster.
pub fn step(frame: &Frame) -> Frame {
    Stepper::new().step(frame)
}

/// The fast form of [`step`]. It keeps its buffers from call to call, and remembers nothing, so
/// one stepper serves any frames in any order.
#[derive(Default)]
pub struct Stepper {
    pass: Pass,
    repeater: Repeater,
}

impl Stepper {
    /// A stepper that uses the fastest instructions of this processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the stepper's instructions, to compare or to measure them.
    #[must_use]
    pub fn with_instruction_set(mut self, instruction_set: InstructionSet) -> Self {
        self.pass.instruction_set = instruction_set;
        self
    }

    /// Lets the stepper share large scenes out among the threads of rayon's current pool. The bits stay the same.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn parallel(mut self) -> Self {
        self.pass.is_parallel = true;
        self
    }

    /// The frame one tick after `frame`.
    pub fn step(&mut self, frame: &Frame) -> Frame {
        let mut next = frame.clone();
        self.advance(&mut next);
        next
    }

    /// Replaces `frame` by the next. This copies nothing that no snapshot shares.
    pub fn advance(&mut self, frame: &mut Frame) {
        self.advance_in_stages(frame, &mut |_| {});
    }

    /// As [`advance`](Self::advance), and tells a profiler whenever a stage has ended.
    pub fn advance_in_stages(&mut self, frame: &mut Frame, ended: &mut (dyn FnMut(Stage) + Send)) {
        let passes = frame.settings().time_scale().passes();
        let loads = core::mem::take(&mut frame.state.loads);
        Threads::scope(self.pass.wants_threads(frame.awake_count()), |threads| {
            for passes_left in (1..=passes).rev() {
                frame.state.loads = loads.clone();
                self.pass.begin(frame, passes_left);
                self.pass.run(threads, frame, ended);
            }
        });
        self.pass.end_tick(frame);
    }

    /// As [`advance`](Self::advance), and keeps what [`repeat`](Self::repeat) needs of this step.
    pub fn advance_recorded(&mut self, frame: &mut Frame) -> StepRecord {
        self.record(frame, None)
    }

    /// As [`advance_recorded`](Self::advance_recorded), for a tick that was simulated before. It steps only
    /// the bodies that the differences between the two runs can reach, and takes all others' results from
    /// `earlier`.
    ///
    /// The frame comes out bit for bit as from [`advance`](Self::advance), whatever the record and whatever
    /// was edited. The record decides only how long that takes.
    ///
    /// ```
    /// # use lockframe::prelude::*;
    /// let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
    /// let ball = Body::dynamic(BakedShape::new(Shape::sphere(fx!(0.5)))?);
    /// let place = |index| ball.clone().position(FxVec3::from_ints(2 * index, 0, 0));
    /// let balls: Vec<_> = (0..100).map(|i| frame.spawn(place(i))).collect::<Result<_, _>>()?;
    ///
    /// let (saved, mut stepper) = (frame.clone(), Stepper::new());
    /// let predicted = stepper.advance_recorded(&mut frame);
    ///
    /// // A late input says that one ball has jumped.
    /// frame = saved;
    /// frame.body_mut(balls[7])?.set_velocity(fx3!(0, 5, 0));
    /// let whole = step(&frame);
    /// let corrected = stepper.repeat(&mut frame, &predicted);
    /// assert_eq!(corrected.stepped_bodies(), [balls[7]]);
    /// assert_eq!(frame.checksum(), whole.checksum());
    /// # Ok::<(), lockframe::Error>(())
    /// ```
    pub fn repeat(&mut self, frame: &mut Frame, earlier: &StepRecord) -> StepRecord {
        self.record(frame, Some(earlier))
    }

    fn record(&mut self, frame: &mut Frame, earlier: Option<&StepRecord>) -> StepRecord {
        if repeat::is_possible(frame) {
            return self.repeater.advance(&mut self.pass, frame, earlier);
        }
        let record = StepRecord::without_results(frame);
        self.advance(frame);
        record
    }
}

impl fmt::Debug for Stepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper")
            .field("instruction_set", &self.pass.instruction_set.name())
            .field("is_parallel", &self.pass.is_parallel)
            .finish_non_exhaustive()
    }
}
