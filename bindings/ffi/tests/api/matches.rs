//! Timelines, cues, replays and desyncs.

use lockframe_ffi::lockframe::fx;
use lockframe_ffi::*;

use crate::frames::status;
use crate::network::{RustPeer, TICKS, play_match};
use crate::yard::{GAME, Yard, vector};

#[test]
fn a_match_over_a_bad_network_ends_alike_and_replays() -> Result<()> {
    let [mut first, mut second, mut third] = [0, 1, 2].map(RustPeer::new);
    let checksums = play_match(&mut [&mut first, &mut second, &mut third]);
    assert_eq!(checksums[1..], [checksums[0].as_str(); 2]);
    assert!(first.rollbacks > 20 && first.timeline.desync().is_none());
    let last = first.timeline.frame_at(Tick(TICKS))?;
    assert_eq!(last.checksum()?.to_hex(), checksums[0]);
    assert!(last.body_count() >= 12 + 3 * 5, "each command has spawned a ball");

    let mut replay = Replay::new(&second.timeline.replay()?, GAME)?;
    assert_eq!(replay.verify(&mut first.rules)?, None);
    let mut cues = 0;
    while replay.advance(&mut first.rules)? {
        cues += replay.cues().len();
    }
    assert_eq!(replay.frame().diff(&last)?, "");
    let confirmed = first.cues.iter().filter(|report| report.status == CueStatus::Confirmed);
    assert!(cues > 0 && confirmed.count() == cues);
    replay.seek(Tick(200), &mut first.rules)?;
    assert_eq!(replay.frame().checksum()?, first.timeline.checksum(Tick(200))?);
    assert_eq!(status(replay.seek(Tick(TICKS + 1), &mut first.rules)), Status::NotFound);
    assert_eq!(status(Replay::new(&first.timeline.replay()?, "yard 2")), Status::InvalidData);
    Ok(())
}

struct Cheat(Yard);

impl Rules for Cheat {
    fn before_step(&mut self, frame: &mut Frame, turn: &mut Turn) {
        self.0.before_step(frame, turn);
        if turn.tick() == Tick(33) {
            frame.set_mass(self.0.ball, fx!(21)).unwrap();
        }
    }

    fn after_step(&mut self, frame: &mut Frame, turn: &mut Turn) {
        self.0.after_step(frame, turn);
    }
}

#[test]
fn a_desync_names_its_tick_and_field_and_a_peer_recovers() -> Result<()> {
    let (mut honest, mut other) = (RustPeer::new(0), RustPeer::new(1));
    let mut cheat = RustPeer::with_rules(2, Cheat);
    play_match(&mut [&mut honest, &mut other, &mut cheat]);
    assert_eq!(honest.timeline.desync().map(|desync| desync.player), Some(PlayerId(2)));
    let own = Replay::new(&honest.timeline.desync_report()?, GAME)?;
    let diff = own.diff(&Replay::new(&cheat.timeline.desync_report()?, GAME)?)?;
    assert!(diff.starts_with("first difference at tick 34") && diff.contains("mass"), "{diff}");
    assert_eq!(own.verify(&mut cheat.rules)?, Some(Tick(34)));

    cheat.timeline.adopt(&honest.timeline.frame_at(Tick(200))?, &mut cheat.rules)?;
    assert_eq!(cheat.timeline.checksum(Tick(TICKS))?, honest.timeline.checksum(Tick(TICKS))?);
    honest.timeline.clear_desync();
    assert!(cheat.timeline.desync().is_none() && honest.timeline.desync().is_none());
    Ok(())
}

/// Begins anew in every tick.
struct Rounds(Frame);

impl Rules for Rounds {
    fn before_step(&mut self, frame: &mut Frame, _: &mut Turn) {
        frame.copy_from(&self.0).unwrap();
    }
}

#[test]
fn a_rule_begins_a_new_round_from_the_first_frame() -> Result<()> {
    let (mut rounds, options) = (Rounds(Yard::build()?.1), TimelineOptions::new(1, 2));
    let mut timeline = Timeline::new(&rounds.0, GAME, options)?;
    for _ in 0..5 {
        timeline.add_local_input(PlayerId(0), &[1, 2], None)?;
        timeline.advance(&mut rounds)?;
    }
    let joined = Timeline::from_bytes(&timeline.to_bytes()?, GAME, &rounds.0.assets()?, options)?;
    assert_eq!(joined.confirmed_tick(), Tick(5));
    Ok(())
}

#[test]
fn a_late_joiner_takes_an_empty_seat() -> Result<()> {
    let (mut yard, start) = Yard::build()?;
    let (options, [me, friend]) = (TimelineOptions::new(3, 2), [0, 1].map(PlayerId));
    let mut host = Timeline::new(&start, GAME, options)?;
    host.leave(friend, Tick(0))?;
    host.leave(PlayerId(2), Tick(0))?;
    for _ in 0..150 {
        host.add_local_input(me, &[5, 60], None)?;
        host.advance(&mut yard)?;
    }
    host.join(friend, Tick(152))?;
    let mut guest = Timeline::from_bytes(&host.to_bytes()?, GAME, &start.assets()?, options)?;
    for _ in 0..20 {
        host.add_local_input(me, &[5, 60], None)?;
        guest.add_local_input(friend, &[90, 0], None)?;
        guest.read_packet(me, friend, &host.write_packet(me, friend)?)?;
        host.read_packet(friend, me, &guest.write_packet(friend, me)?)?;
        host.advance(&mut yard)?;
        guest.advance(&mut yard)?;
    }
    assert_eq!(guest.checksum(Tick(170))?, host.checksum(Tick(170))?);
    let walked = host.frame_at(Tick(170))?.character(yard.walker)?.position.sub(vector(-2, 0, 0));
    assert!((walked.x - fx!(2.7) * 90 / 127 * 18 / 60).abs() < fx!(0.01), "{walked:?}");
    Ok(())
}

#[test]
fn a_timeline_refuses_what_does_not_fit_its_match() -> Result<()> {
    let (start, player) = (Yard::build()?.1, PlayerId(0));
    let options = TimelineOptions::new(2, 2);
    assert_eq!(
        status(Timeline::new(&start, GAME, TimelineOptions::new(2, 33))),
        Status::InvalidArgument
    );
    let mut timeline = Timeline::new(&start, GAME, options)?;
    assert_eq!(status(timeline.add_local_input(player, &[1], None)), Status::InvalidArgument);
    assert_eq!(
        status(timeline.add_local_input(PlayerId(2), &[1, 2], None)),
        Status::InvalidArgument
    );
    assert_eq!(
        status(timeline.add_local_input(player, &[1, 2], Some(&[0; 1100]))),
        Status::Refused
    );
    assert_eq!(status(timeline.read_packet(PlayerId(1), player, b"hello")), Status::InvalidData);
    timeline.add_local_input(player, &[1, 2], Some(&[0; 1000]))?;
    assert!(timeline.write_packet(player, PlayerId(1))?.len() < 1200);
    assert_eq!(status(timeline.frame_at(Tick(1))), Status::Refused);
    assert_eq!(status(timeline.replay()), Status::Refused);
    let other = Timeline::from_bytes(&timeline.to_bytes()?, "yard 2", &start.assets()?, options);
    assert_eq!(status(other), Status::InvalidData);
    Ok(())
}
