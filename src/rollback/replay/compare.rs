//! Finds where two replays part.

use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use super::{Replay, ReplayError};
use crate::codec::{Document, FieldChange, Trail};
use crate::frame::Tick;
use crate::rollback::Game;
use crate::snapshot::{AssetSource, Difference, GameId, Snapshot, Subject};

/// The first difference of two replays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplayDiff {
    /// The first tick whose inputs or whose state differ.
    pub tick: Tick,
    /// How the inputs of that tick differ, or the replays' lengths or versions.
    pub causes: Vec<Difference>,
    /// The first tick from then on for which both differing states could be had, and their fields.
    /// A state can be had from a key frame, or if it plays here as it was recorded.
    pub states: Option<(Tick, Vec<Difference>)>,
}

/// A precision, as in `{:.5}`, limits the differences that are listed for each tick.
impl fmt::Display for ReplayDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = f.precision().unwrap_or(usize::MAX);
        write!(f, "first difference at tick {}", self.tick)?;
        let states = self.states.iter().map(|(tick, differences)| (*tick, differences));
        for (tick, differences) in [(self.tick, &self.causes)].into_iter().chain(states) {
            differences
                .iter()
                .take(most)
                .try_for_each(|difference| write!(f, "\n  tick {tick}: {difference}"))?;
            if differences.len() > most {
                write!(f, "\n  and {} more", differences.len() - most)?;
            }
        }
        if self.causes.is_empty() && self.states.is_none() {
            f.write_str(
                "\n  the inputs agree, and neither a key frame nor playing here gives both states",
            )?;
        }
        Ok(())
    }
}

/// Gives the state of one of two replays at a tick by playing it, if it can.
type Play<'a> = &'a dyn Fn(&Replay<'_>, &Snapshot, Tick) -> Result<Option<Snapshot>, ReplayError>;

impl Replay<'_> {
    /// The first difference of two replays, over the ticks that both have. `None` if there is none
    /// and they end together. The game's code is used to reach states between key frames.
    ///
    /// # Errors
    /// The assets do not fit, or a replay holds something impossible.
    pub fn diff<G: Game>(
        &self,
        other: &Replay<'_>,
        assets: impl Into<AssetSource>,
    ) -> Result<Option<ReplayDiff>, ReplayError> {
        let play = |replay: &Replay<'_>, start: &Snapshot, tick: Tick| {
            if *replay.game() != GameId::of::<G>() {
                return Ok(None);
            }
            let state = replay.play::<G>(start.frame.assets())?.seek(tick)?.to_snapshot()?;
            Ok((Some(state.checksum()) == replay.checksum(tick)).then_some(state))
        };
        first_difference([self, other], &assets.into(), &play)
    }

    /// As [`diff`](Self::diff), without the game's code, so states come from key frames alone.
    ///
    /// # Errors
    /// As for [`diff`](Self::diff).
    pub fn diff_recorded(
        &self,
        other: &Replay<'_>,
        assets: impl Into<AssetSource>,
    ) -> Result<Option<ReplayDiff>, ReplayError> {
        first_difference([self, other], &assets.into(), &|_, _, _| Ok(None))
    }
}

fn first_difference(
    replays: [&Replay<'_>; 2],
    assets: &AssetSource,
    play: Play<'_>,
) -> Result<Option<ReplayDiff>, ReplayError> {
    let [a, b] = replays;
    let (first, last) = (a.first_tick().max(b.first_tick()), a.last_tick().min(b.last_tick()));
    let whole = |tick: Tick, field: &str, values| {
        let causes =
            vec![Difference::new(Subject::Frame, FieldChange { field: field.into(), values })];
        Ok(Some(ReplayDiff { tick, causes, states: None }))
    };
    if a.simulation_version() != b.simulation_version() {
        return whole(
            first,
            "simulation version",
            replays.map(|replay| replay.simulation_version().to_string()),
        );
    }
    let inputs = |tick: Tick| a.step(tick).zip(b.step(tick)).map(|(a, b)| [a.inputs, b.inputs]);
    let states_differ = |tick: &Tick| a.checksum(*tick) != b.checksum(*tick);
    let differs = |tick: &Tick| states_differ(tick) || inputs(*tick).is_some_and(|[a, b]| a != b);
    let Some(tick) = (first.0..=last.0).map(Tick).find(differs) else {
        let spans =
            replays.map(|replay| format!("{} to {}", replay.first_tick(), replay.last_tick()));
        return if a.last_tick() == b.last_tick() {
            Ok(None)
        } else {
            whole(last, "ticks recorded", spans)
        };
    };

    let mut trail = Trail::at("player");
    if let Some([a, b]) = inputs(tick).filter(|_| !states_differ(&tick)) {
        Document::compare(a, b, &mut trail);
    }
    let causes =
        trail.changes.into_iter().map(|change| Difference::new(Subject::Inputs, change)).collect();

    let starts = [a.start(assets.clone())?, b.start(assets.clone())?];
    let state = |side: usize, tick: Tick| {
        let (replay, start) = (replays[side], &starts[side]);
        let state = match replay.key_frames.binary_search_by_key(&tick, |key| key.0) {
            Ok(index) => Some(
                replay.read_key_frame(index, AssetSource::Migrate(start.frame.assets().clone()))?,
            ),
            Err(_) => play(replay, start, tick)?,
        };
        Ok::<_, ReplayError>(state.map(|state| state.with_names(start.names.clone())))
    };
    let parted = (tick.0..=last.0).map(Tick).find(states_differ);
    let mut later: Vec<_> =
        replays.iter().flat_map(|replay| &replay.key_frames).map(|key| key.0).collect();
    later.retain(|key| *key <= last && Some(*key) > parted && states_differ(key));
    later.sort_unstable();
    for at in parted.into_iter().chain(later) {
        if let (Some(a), Some(b)) = (state(0, at)?, state(1, at)?) {
            return Ok(Some(ReplayDiff { tick, causes, states: Some((at, a.diff(&b))) }));
        }
    }
    Ok(Some(ReplayDiff { tick, causes, states: None }))
}
