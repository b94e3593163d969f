//! The `--threads` option.

use std::fmt;

use clap::{Args, value_parser};
use lockframe::prelude::*;

use crate::failure::Failure;

#[derive(Args)]
pub struct Threads {
    /// How many threads a step may use. The results stay the same.
    #[arg(long = "threads", value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    count: u16,
}

impl Threads {
    /// Sets up the process's pool, so it is called once.
    pub fn equip(&self, stepper: Stepper) -> Result<Stepper, Failure> {
        if self.count == 1 {
            return Ok(stepper);
        }
        rayon::ThreadPoolBuilder::new().num_threads(self.count.into()).build_global()?;
        Ok(stepper.parallel())
    }
}

impl fmt::Display for Threads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} thread{}", self.count, if self.count == 1 { "" } else { "s" })
    }
}
