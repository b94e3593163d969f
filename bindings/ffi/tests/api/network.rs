//! Peers, and a network that delays, reorders and loses their packets.

use lockframe_ffi::lockframe::math::FxRng;
use lockframe_ffi::*;

use crate::yard::{GAME, PLAYERS, Yard};

/// `peer.ts` and `Peer.cs` stop at the same tick.
pub const TICKS: u64 = 240;

/// One for each seat. It is empty where there is none.
pub type Packets = Vec<Vec<u8>>;

pub trait Peer {
    /// Plays one frame, and gives the packets to send. With them comes the last tick's checksum, once that is confirmed.
    fn play(&mut self, arrived: &Packets) -> (Packets, Option<String>);
}

/// Plays until every peer has confirmed the last tick, and gives their checksums.
pub fn play_match(peers: &mut [&mut dyn Peer]) -> Vec<String> {
    let mut rng = FxRng::new(1);
    let mut under_way: Vec<(u64, usize, usize, Vec<u8>)> = Vec::new();
    for now in 0..4 * TICKS {
        let mut checksums = Vec::new();
        for (seat, peer) in peers.iter_mut().enumerate() {
            let mut arrived = vec![Vec::new(); PLAYERS.into()];
            for (_, sender, _, packet) in
                under_way.extract_if(.., |(due, _, to, _)| *due <= now && *to == seat)
            {
                arrived[sender] = packet;
            }
            let (sent, checksum) = peer.play(&arrived);
            checksums.extend(checksum);
            for (receiver, packet) in sent.into_iter().enumerate() {
                if rng.below(5) > 0 {
                    under_way.push((now + 1 + rng.below(6), seat, receiver, packet));
                }
            }
        }
        if checksums.len() == peers.len() {
            return checksums;
        }
    }
    panic!("the match has stalled");
}

pub struct RustPeer<R = Yard> {
    pub rules: R,
    pub timeline: Timeline,
    pub seat: PlayerId,
    pub rollbacks: u32,
    pub cues: Vec<CueReport>,
}

impl RustPeer {
    pub fn new(seat: u8) -> Self {
        Self::with_rules(seat, |yard| yard)
    }
}

impl<R> RustPeer<R> {
    pub fn with_rules(seat: u8, rules: impl FnOnce(Yard) -> R) -> Self {
        let (yard, start) = Yard::build().unwrap();
        let options = TimelineOptions { records: true, ..TimelineOptions::new(PLAYERS, 2) };
        let timeline = Timeline::new(&start, GAME, options).unwrap();
        Self { rules: rules(yard), timeline, seat: PlayerId(seat), rollbacks: 0, cues: Vec::new() }
    }
}

impl<R: Rules> Peer for RustPeer<R> {
    fn play(&mut self, arrived: &Packets) -> (Packets, Option<String>) {
        let Self { rules, timeline, seat, .. } = self;
        for (sender, packet) in (0..).zip(arrived).filter(|(_, packet)| !packet.is_empty()) {
            timeline.read_packet(PlayerId(sender), *seat, packet).unwrap();
        }
        let Tick(tick) = timeline.tick();
        let progress = if tick < TICKS {
            let input = [(tick / 5 * 37) as u8 ^ seat.0, 100];
            timeline.add_local_input(*seat, &input, (tick % 50 == 9).then_some(&[40])).unwrap();
            timeline.advance(rules)
        } else {
            timeline.correct(rules)
        };
        self.rollbacks += u32::from(progress.unwrap().rolled_back_ticks > 0);
        self.cues.extend(timeline.cues());
        let checksum = timeline.checksum(Tick(TICKS)).ok().map(Checksum::to_hex);
        let write = |receiver| match PlayerId(receiver) == *seat {
            true => Vec::new(),
            false => timeline.write_packet(*seat, PlayerId(receiver)).unwrap(),
        };
        ((0..PLAYERS).map(write).collect(), checksum)
    }
}
