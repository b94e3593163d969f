//! The timeline of a match.

use std::cell::{RefCell, RefMut};

use godot::prelude::*;
use lockframe::prelude::{PlayerId, PlayerInput, Timeline};
use lockframe::rollback::{Desync, Recorder, RecorderOptions, TimelineOptions};

use super::LfState;
use super::state::names;
use crate::nodes::LfWorld;
use crate::simulation::Nodes;
use crate::{Outcome, logged};

/// Predicts the other players, and rolls a world back when their inputs differ. Only the bodies that those reach
/// are stepped again. It has no transport and no clock: `LfMatch` adds Godot's.
#[derive(GodotClass)]
#[class(no_init)]
struct LfTimeline {
    peer: RefCell<Peer>,
}

struct Peer {
    world: Gd<LfWorld>,
    timeline: Timeline<Nodes>,
    recorder: Recorder<Nodes>,
    /// What has been taken from the recorder so far.
    recording: Vec<u8>,
    seat: PlayerId,
    desync: Option<Desync>,
    rollbacks: u32,
}

#[godot_api]
impl LfTimeline {
    /// Starts from a world's present state, which must be the same on every peer. `seat` is the local player's, from 0.
    #[func]
    fn start(mut world: Gd<LfWorld>, players: u8, seat: u8) -> Outcome<Option<Gd<Self>>> {
        if seat >= players {
            func_bail!("a match of {players} players has no seat {seat}");
        }
        let start = LfWorld::simulation(&world)?.save();
        world.bind_mut().auto_step = false;
        let recorder = Recorder::new(
            &start,
            RecorderOptions::default().with_assets(true).with_names(names(&start)),
        )?;
        let (timeline, seat) =
            (Timeline::new(start, players, TimelineOptions::default()), PlayerId(seat));
        let (recording, desync, rollbacks) = Default::default();
        let peer =
            RefCell::new(Peer { world, timeline, recorder, recording, seat, desync, rollbacks });
        Ok(Some(Gd::from_object(Self { peer })))
    }

    /// Delays the local inputs by so many ticks, which spares the others as many of rollback.
    #[func]
    fn set_input_delay(&self, ticks: u8) -> Outcome<()> {
        let mut peer = self.peer()?;
        peer.timeline.set_input_delay(ticks.into());
        Ok(())
    }

    /// Corrects what was predicted wrongly, and runs one more tick with the local player's input. It gives false if
    /// it waits for the others.
    #[func]
    fn advance(&self, input: i64) -> Outcome<bool> {
        self.peer()?.add_local_input(input)?;
        self.update(true)
    }

    /// Only corrects: for a pause, or for the end of a match.
    #[func]
    fn correct(&self) -> Outcome<()> {
        self.update(false).map(drop)
    }

    /// What to send to a seat in each frame, unreliably.
    #[func]
    fn write_packet(&self, seat: u8) -> Outcome<PackedByteArray> {
        let mut peer = self.peer()?;
        let (own, receiver) = (peer.seat, peer.other(seat)?);
        Ok(peer.timeline.write_packet(own, receiver)?.into())
    }

    /// Takes a packet from a seat. If it is malformed, this logs why and gives false. The transport must keep its bytes whole.
    #[func]
    fn read_packet(&self, seat: u8, packet: PackedByteArray) -> bool {
        logged(self.peer().and_then(|mut peer| peer.receive(seat, packet.as_slice()))).is_some()
    }

    /// The latest tick that rests on real inputs alone.
    #[func]
    fn get_confirmed_tick(&self) -> Outcome<i64> {
        let peer = self.peer()?;
        Ok(peer.timeline.confirmed_tick().0 as i64)
    }

    /// The state of that tick.
    #[func]
    fn get_confirmed_state(&self) -> Outcome<Option<Gd<LfState>>> {
        let peer = self.peer()?;
        Ok(Some(LfState::wrap(peer.timeline.confirmed_state().clone())))
    }

    /// How often it has rolled back.
    #[func]
    fn get_rollback_count(&self) -> Outcome<u32> {
        let peer = self.peer()?;
        Ok(peer.rollbacks)
    }

    /// The part of its frames that this peer should skip for now, from 0 to 0.1, so that all share the rollbacks evenly.
    #[func]
    fn get_slowdown(&self) -> Outcome<f64> {
        let peer = self.peer()?;
        Ok(peer.timeline.slowdown().to_num())
    }

    /// The first tick at which a peer's checksum has differed, or −1.
    #[func]
    fn get_desync_tick(&self) -> Outcome<i64> {
        let peer = self.peer()?;
        Ok(peer.desync.map_or(-1, |desync| desync.tick.0 as i64))
    }

    /// Save this on each peer at once after a desync. `lockframe diff` of two names the first tick and field that differ.
    #[func]
    fn get_desync_report(&self) -> Outcome<PackedByteArray> {
        let peer = self.peer()?;
        let desync = peer.desync.ok_or("there has been no desync")?;
        Ok(peer
            .timeline
            .named_desync_report(desync, names(peer.timeline.confirmed_state()))?
            .into())
    }

    /// The match up to the confirmed tick, for `LfReplay`.
    #[func]
    fn get_replay(&self) -> Outcome<PackedByteArray> {
        let mut peer = self.peer()?;
        let recorded = peer.recorder.take_bytes();
        peer.recording.extend(recorded);
        Ok(peer.recording.as_slice().into())
    }
}

impl Peer {
    fn add_local_input(&mut self, input: i64) -> Outcome<()> {
        self.timeline.add_local_input(self.seat, PlayerInput::new(input))?;
        Ok(())
    }

    fn receive(&mut self, seat: u8, packet: &[u8]) -> Outcome<()> {
        Ok(self.timeline.read_packet(self.other(seat)?, self.seat, packet)?)
    }

    fn other(&self, seat: u8) -> Outcome<PlayerId> {
        if PlayerId(seat) == self.seat {
            func_bail!("seat {seat} is this peer's own");
        }
        Ok(PlayerId(seat))
    }
}

impl LfTimeline {
    fn peer(&self) -> Outcome<RefMut<'_, Peer>> {
        Ok(self.peer.try_borrow_mut().map_err(
            |_| "a timeline cannot be used during a tick, since it differs between peers",
        )?)
    }

    /// Cues are reported last, when their handlers may call this object again.
    fn update(&self, may_advance: bool) -> Outcome<bool> {
        let mut guard = self.peer()?;
        let Peer { world, timeline, recorder, desync, rollbacks, .. } = &mut *guard;
        let simulation = LfWorld::simulation(world)?;
        let progress = simulation
            .host(|| if may_advance { timeline.advance() } else { timeline.correct() })??;
        *rollbacks += u32::from(progress.correction.is_some());
        *desync = desync.or(progress.desync);
        simulation.present(&timeline.previous_state().frame, timeline.state(), progress.correction);
        timeline.record(recorder)?;
        drop(guard);
        progress.cues.iter().for_each(|event| simulation.report_cue(event.status, &event.cue));
        Ok(progress.has_advanced)
    }
}
