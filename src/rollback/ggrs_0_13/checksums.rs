//! Gives GGRS the checksums that it exchanges: one for each confirmed tick, worked out once.
//!
//! GGRS keeps a ring of cells, and sends the checksum in the cell of each frame that it has confirmed. With
//! sparse saving it fills only some, and two peers may never fill the same. But the cells are shared, so
//! those that it has once handed out can be filled here for the frames in between.

use std::vec::Vec;

use ggrs::GameStateCell;

use crate::codec::{Checksum, EncodeError};

struct Held {
    cell: GameStateCell<()>,
    /// The frame whose checksum the cell has.
    hashed: Option<ggrs::Frame>,
}

#[derive(Default)]
pub(super) struct Cells {
    /// By frame, modulo their number.
    ring: Vec<Option<Held>>,
    pub last_saved: Option<ggrs::Frame>,
}

impl Cells {
    /// Answers a request to save, with a checksum only if that cannot wait. A ring has `count` cells.
    pub fn save(
        &mut self,
        (cell, frame): (GameStateCell<()>, ggrs::Frame),
        checksum: Option<Checksum>,
        count: usize,
    ) {
        cell.save(frame, Some(()), checksum.map(|checksum| checksum.to_bits().into()));
        self.ring.resize_with(count, || None);
        self.ring[frame.unsigned_abs() as usize % count] = Some(Held { cell, hashed: None });
        self.last_saved = Some(frame);
    }

    /// Fills the cells of the frames up to the last saved one. `checksum_of` gives none for a frame that may
    /// still change.
    pub fn fill(
        &mut self,
        checksum_of: impl Fn(ggrs::Frame) -> Option<Result<Checksum, EncodeError>>,
    ) -> Result<(), EncodeError> {
        let (Some(last), count) = (self.last_saved, self.ring.len()) else { return Ok(()) };
        for frame in (0..=last).rev().take(count) {
            if let Some(held) = &mut self.ring[frame.unsigned_abs() as usize % count]
                && held.hashed != Some(frame)
                && let Some(checksum) = checksum_of(frame)
            {
                held.cell.save(frame, Some(()), Some(checksum?.to_bits().into()));
                held.hashed = Some(frame);
            }
        }
        Ok(())
    }
}
