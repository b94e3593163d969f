//! The dedicated server: a match in separate processes, and what it refuses.

#[path = "../../examples/dedicated_server/authority.rs"]
mod authority;
#[path = "../../examples/dedicated_server/bad_link.rs"]
mod bad_link;
#[path = "../../examples/dedicated_server/client.rs"]
mod client;
#[path = "../../examples/dedicated_server/game.rs"]
mod game;
#[path = "../../examples/dedicated_server/protocol.rs"]
mod protocol;
#[path = "../../examples/common/replay_file.rs"]
mod replay_file;
#[path = "../../examples/dedicated_server/server.rs"]
mod server;
#[path = "../../examples/dedicated_server/show.rs"]
mod show;

use std::collections::BTreeMap;
use std::process::Command;

use authority::{Authority, Refusal};
use client::Player;
use game::{Shot, Tag};
use lockframe::prelude::*;
use lockframe::rollback::{Compatibility, Replay, TimelineError};
use lockframe::snapshot::AssetSource::Embedded;
use protocol::{MAX_NOTICE_BYTES, MessageError, Notice, Request, decode, encode};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[test]
fn bots_end_on_one_checksum_through_loss_a_late_join_a_kill_and_a_desync() {
    // Each process of the match is this test again.
    if let Ok(arguments) = std::env::var("SERVER_PART") {
        return show::run_part(&arguments.lines().collect::<Vec<_>>()).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let command = |arguments: &[&str]| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["bots_end_on_one_checksum", "--nocapture"]);
        command.env("SERVER_PART", arguments.join("\n"));
        command
    };
    show::run(file.path(), command).unwrap();

    let bytes = std::fs::read(&file).unwrap();
    let replay = Replay::open(&bytes).unwrap();
    let present = |tick: u64| {
        let inputs = replay.inputs::<Tag>(Tick(tick)).unwrap();
        inputs[1..].iter().filter(|input| input.is_present()).count()
    };
    let mut counts: Vec<_> = (0..replay.last_tick().0).map(present).collect();
    counts.dedup();
    assert!(counts.windows(3).any(|counts| counts == [3, 2, 3]), "{counts:?}");
    let end: Tag = replay
        .key_frame(replay.last_tick(), replay.start(Embedded).unwrap().frame().assets())
        .unwrap()
        .game_state()
        .unwrap();
    let hits: u32 = end.hits.iter().sum();
    assert!((1..100).contains(&hits), "{:?}", end.hits);
}

/// A server on which client 1 has a seat from the returned tick.
fn server_with_a_player() -> (Authority, Request, Tick) {
    let start = game::start().unwrap();
    let join =
        Request::Join(Compatibility::new::<Tag>(start.frame.assets(), start.frame.settings()));
    let mut server = Authority::new(start).unwrap();
    server.receive(1, &encode(&join)).unwrap();
    let first = server.timeline.first_missing_input(PlayerId(1)).unwrap();
    (server, join, first)
}

#[test]
fn a_message_that_is_too_large_too_early_or_out_of_turn_is_refused_and_changes_nothing() {
    let (mut server, join, first) = server_with_a_player();
    let before = (server.timeline.to_bytes(), server.outbox.len());
    let input = |tick: Tick, shots: usize| {
        let mut input = PlayerInput::<Tag>::default();
        input.commands = vec![Shot { seen: tick, direction: FxVec3::X }; shots];
        encode(&Request::Input(tick, input))
    };
    let mut refusal = |client, bytes: &[u8]| server.receive(client, bytes).unwrap_err();
    assert!(matches!(refusal(1, &input(first, 9000)), Refusal::Message(MessageError::TooLong(_))));
    assert!(matches!(
        refusal(1, &input(first, 20)),
        Refusal::Timeline(TimelineError::TooLarge { .. })
    ));
    assert!(matches!(refusal(1, &input(first, 1)[..7]), Refusal::Message(MessageError::Malformed)));
    assert!(matches!(refusal(1, &input(Tick(u64::MAX), 0)), Refusal::OutOfTurn));
    assert!(matches!(refusal(1, &encode(&join)), Refusal::OutOfTurn));
    assert!(matches!(refusal(2, &input(first, 0)), Refusal::OutOfTurn));
    let other = Compatibility::new::<Tag>(&AssetDb::builder().build(), Settings::default());
    assert!(matches!(refusal(2, &encode(&Request::Join(other))), Refusal::Incompatible(_)));
    assert_eq!((server.timeline.to_bytes(), server.outbox.len()), before);

    let flood = (0..).find_map(|ahead| server.receive(1, &input(first + ahead, 1)).err());
    assert!(matches!(flood, Some(Refusal::Timeline(TimelineError::TooNew { .. }))));
    let crowd = (2..).find_map(|client| server.receive(client, &encode(&join)).err());
    assert!(matches!(crowd, Some(Refusal::Full)));
    server.advance(true).unwrap();
    assert!(matches!(server.receive(99, &encode(&join)), Err(Refusal::Over)));
}

#[test]
fn a_bot_shoots_once_at_a_tick_however_long_it_waits_there() {
    let (mut server, join, _) = server_with_a_player();
    server.receive(2, &encode(&join)).unwrap();
    let assets = server.timeline.state().frame.assets().clone();
    let (mut players, mut shots) = (BTreeMap::new(), Vec::new());
    for _ in 0..100 {
        server.advance(false).unwrap();
        for (client, bytes) in std::mem::take(&mut server.outbox) {
            match decode::<_, MAX_NOTICE_BYTES>(&bytes).unwrap() {
                Notice::Welcome(me, bytes) => {
                    players.insert(client, Player::new(me, &bytes, &assets, false).unwrap());
                }
                notice => players.get_mut(&client).unwrap().receive(notice).unwrap(),
            }
        }
        // The clients run far faster than the server, so they wait at every tick.
        for (&client, player) in &mut players {
            for _ in 0..30 {
                player.advance().unwrap();
            }
            for request in player.outbox.drain(..) {
                server.receive(client, &encode(&request)).unwrap();
                if let Request::Input(_, input) = request {
                    shots.extend(input.commands.iter().map(|shot| shot.seen));
                }
            }
        }
    }
    assert!(shots.len() > 4 && shots.is_sorted_by(|a, b| a < b), "{shots:?}");
}

#[test]
fn no_garbled_message_stops_the_server() {
    let (mut server, _, first) = server_with_a_player();
    let (mut rng, mut accepted) = (FxRng::new(1), 0);
    for _ in 0..20_000 {
        let tick = server.timeline.first_missing_input(PlayerId(1)).unwrap();
        let wild = |rng: &mut FxRng| Fx::from_bits(rng.next_u64() as i64 >> rng.below(64));
        let direction = FxVec3::from([(); 3].map(|()| wild(&mut rng)));
        let shot = Shot { seen: Tick(rng.next_u64() >> rng.below(64)), direction };
        let mut bytes = encode(&match rng.below(2) {
            0 => Request::Input(tick, PlayerInput::default().with_command(shot)),
            _ => Request::Pace(server.timeline.pace_report(PlayerId(1))),
        });
        let place = rng.below(bytes.len() as u64) as usize;
        bytes[place] = rng.next_u64() as u8;
        accepted += u32::from(server.receive(1, &bytes).is_ok());
        if rng.below(8) == 0 {
            server.advance(false).unwrap();
            assert!((Fx::ZERO..=fx!(0.1)).contains(&server.timeline.slowdown()));
            server.outbox.clear();
        }
    }
    assert!(accepted > 1000 && server.timeline.confirmed_tick() > first + 1000);
}
