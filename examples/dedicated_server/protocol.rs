//! What the server and its clients say to each other, over one reliable and ordered channel.

use std::time::Duration;

use bincode::config;
use lockframe::prelude::*;
use lockframe::rollback::{Compatibility, PaceReport, TimelineOptions};
use renet::{ChannelConfig, ConnectionConfig, SendType};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::game::Tag;

pub const PROTOCOL_ID: u64 = 1;
pub const CHANNEL: u8 = 0;
pub const TICK: Duration = Duration::from_micros(16_667);
/// The longest message of a client, and of the server.
pub const MAX_REQUEST_BYTES: usize = 1 << 10;
pub const MAX_NOTICE_BYTES: usize = 1 << 20;
/// The server sends the checksum of one tick in so many.
pub const CHECKSUM_INTERVAL: u64 = 10;

#[derive(Serialize, Deserialize)]
pub enum Request {
    Join(Compatibility),
    /// Each is for the tick after the last.
    Input(Tick, PlayerInput<Tag>),
    Pace(PaceReport),
    /// The client has desynced.
    Repair,
}

#[derive(Serialize, Deserialize)]
pub enum Notice {
    /// The client's seat, and the bytes of a timeline.
    Welcome(PlayerId, Vec<u8>),
    Joins(PlayerId, Tick),
    Leaves(PlayerId, Tick),
    Input(PlayerId, Tick, PlayerInput<Tag>),
    Pace(PaceReport),
    Checksum(Tick, Checksum),
    /// The bytes of the server's confirmed state.
    State(Vec<u8>),
    /// The match is over, with this state.
    End(Tick, Checksum),
}

#[derive(Debug, thiserror::Error)]
pub enum MessageError {
    #[error("a message of {0} bytes is too long")]
    TooLong(usize),
    #[error("a message is malformed")]
    Malformed,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(message, config::standard())
        .expect("every message can be encoded")
}

pub fn decode<T: DeserializeOwned, const MAX_BYTES: usize>(
    bytes: &[u8],
) -> Result<T, MessageError> {
    if bytes.len() > MAX_BYTES {
        return Err(MessageError::TooLong(bytes.len()));
    }
    match bincode::serde::decode_from_slice(bytes, config::standard().with_limit::<MAX_BYTES>()) {
        Ok((message, length)) if length == bytes.len() => Ok(message),
        _ => Err(MessageError::Malformed),
    }
}

/// A peer whose unread or unacknowledged messages outgrow a channel is disconnected.
pub fn connection() -> ConnectionConfig {
    let channel = |max_memory_usage_bytes| {
        let send_type = SendType::ReliableOrdered { resend_time: 2 * TICK };
        vec![ChannelConfig { channel_id: CHANNEL, max_memory_usage_bytes, send_type }]
    };
    ConnectionConfig {
        client_channels_config: channel(64 * MAX_REQUEST_BYTES),
        server_channels_config: channel(4 * MAX_NOTICE_BYTES),
        ..ConnectionConfig::default()
    }
}

/// An input crosses the network twice on its way from one client to another, so they predict far.
pub fn options() -> TimelineOptions {
    TimelineOptions::default().with_max_prediction(20).with_max_lead(240).with_max_input_bytes(256)
}

/// The time until the next tick, by the timeline's advice.
pub fn tick_time(timeline: &Timeline<Tag>) -> Duration {
    TICK.mul_f64(1.0 + timeline.slowdown().to_num::<f64>())
}
