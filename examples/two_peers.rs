//! Two peers play a short match over a slow network, and end with equal checksums:
//! `cargo run --release --example two_peers`.
//!
//! Each peer predicts the other's input, and rolls back when the real one arrives and differs. The
//! game's rules are in `common/bumpers.rs`.

#[path = "common/bumpers.rs"]
mod bumpers;

use std::error::Error;

use bumpers::{Bumpers, Stick};
use lockframe::prelude::*;
use lockframe::rollback::{Correction, TimelineOptions};

/// Three seconds at 60 Hz.
const LAST_TICK: Tick = Tick(180);
/// A packet is this many ticks on its way. A timeline predicts up to 8 before it waits.
const MIN_DELAY: u64 = 2;
const MAX_DELAY: u64 = 7;

/// One input on its way to the other peer.
struct Packet {
    arrival: Tick,
    tick: Tick,
    stick: Stick,
}

struct Peer {
    player: PlayerId,
    timeline: Timeline<Bumpers>,
    /// The other peer's packets that are still on their way. They may overtake each other.
    incoming: Vec<Packet>,
    rollbacks: u32,
}

impl Peer {
    fn new(player: PlayerId) -> Result<Self, lockframe::Error> {
        let timeline = Timeline::new(bumpers::start(2)?, 2, TimelineOptions::default());
        Ok(Self { player, timeline, incoming: Vec::new(), rollbacks: 0 })
    }

    /// Gives the timeline the other player's inputs that have arrived by `now`.
    fn receive(&mut self, now: Tick) -> Result<(), lockframe::Error> {
        let other = PlayerId(1 - self.player.0);
        for packet in self.incoming.extract_if(.., |packet| packet.arrival <= now) {
            self.timeline.add_input(other, packet.tick, PlayerInput::new(packet.stick))?;
        }
        Ok(())
    }

    /// Counts and prints a rollback, if there was one.
    fn show(&mut self, correction: Option<Correction>) {
        let Some(Correction { from, predicted, corrected, .. }) = correction else { return };
        self.rollbacks += 1;
        let mut largest_error = Fx::ZERO;
        for body in corrected.bodies() {
            if let Ok(guess) = predicted.body(body.id()) {
                largest_error = largest_error.max(guess.position().distance(body.position()));
            }
        }
        println!(
            "tick {:3}: {} rolls back {} ticks, which moves a body by {:.1} cm",
            corrected.tick().0,
            self.player,
            corrected.tick().0 - from.0,
            largest_error.to_num::<f64>() * 100.0,
        );
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "Two peers play {LAST_TICK} ticks. Inputs arrive {MIN_DELAY} to {MAX_DELAY} ticks late.\n"
    );
    let mut peers = [Peer::new(PlayerId(0))?, Peer::new(PlayerId(1))?];
    let mut jitter = FxRng::new(1);

    for tick in (0..LAST_TICK.0).map(Tick) {
        for (me, other) in [(0, 1), (1, 0)] {
            let peer = &mut peers[me];
            let stick = bumpers::wander(peer.player, tick);
            peer.timeline.add_input(peer.player, tick, PlayerInput::new(stick))?;
            peer.receive(tick)?;
            let progress = peer.timeline.advance()?;
            peer.show(progress.correction);

            let delay = MIN_DELAY + jitter.below(MAX_DELAY - MIN_DELAY + 1);
            peers[other].incoming.push(Packet { arrival: tick + delay, tick, stick });
        }
    }

    // The last packets arrive after the match has ended.
    for peer in &mut peers {
        peer.receive(LAST_TICK + MAX_DELAY)?;
        let progress = peer.timeline.correct()?;
        peer.show(progress.correction);
    }

    println!();
    let mut checksums = Vec::new();
    for Peer { player, timeline, rollbacks, .. } in &peers {
        let checksum = timeline.checksum(LAST_TICK)?;
        let scores = &timeline.state().game.scores;
        println!("{player}: {rollbacks} rollbacks, scores {scores:?}, checksum {checksum}");
        checksums.push(checksum);
    }
    if checksums[0] != checksums[1] {
        return Err("the checksums differ".into());
    }
    println!("The checksums are equal.");
    Ok(())
}
