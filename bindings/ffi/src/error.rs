//! One error for every call: a status to branch on, and a message to show.

use lockframe::assets::AssetError;
use lockframe::frame::FrameError;
use lockframe::kit::MoverError;
use lockframe::kit::vehicle::VehicleError;
use lockframe::rollback::{ReplayError, TimelineError};

use crate::Status;

/// The result of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call has failed.
#[derive(Clone, Debug)]
pub struct Error {
    /// The kind of fault.
    pub status: Status,
    /// What was wrong, for a person to read.
    pub message: String,
}

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(Status::InvalidArgument, message)
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self::new(Status::NotFound, message)
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl<E: Into<lockframe::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        let error = error.into();
        Self::new(status_of(&error), error.to_string())
    }
}

fn status_of(error: &lockframe::Error) -> Status {
    use lockframe::Error::*;
    match error {
        Asset(cause) => status_of_asset(cause),
        Frame(cause) | Mover(MoverError::Frame(cause)) | Vehicle(VehicleError::Frame(cause)) => {
            match cause {
                FrameError::StaleBody(_) | FrameError::StaleJoint(_) => Status::NotFound,
                FrameError::Asset(cause) => status_of_asset(cause),
                _ => Status::InvalidArgument,
            }
        }
        Replay(ReplayError::NoSuchTick { .. }) => Status::NotFound,
        Decode(_) | Snapshot(_) | Replay(_) | Timeline(TimelineError::DamagedPacket) => {
            Status::InvalidData
        }
        Timeline(TimelineError::UnknownPlayer(_) | TimelineError::MisaddressedPacket { .. }) => {
            Status::InvalidArgument
        }
        Timeline(_) => Status::Refused,
        _ => Status::InvalidArgument,
    }
}

fn status_of_asset(error: &AssetError) -> Status {
    match error {
        AssetError::UnknownId { .. } | AssetError::UnknownName { .. } => Status::NotFound,
        _ => Status::InvalidArgument,
    }
}
