//! Time sync. A peer whose clock runs ahead gets every input late, and so does all the rolling back.
//!
//! When a peer's report arrives, this one *leads* it by its own tick less the reported one. That is the
//! offset of their clocks plus the latency. The other's lead is the latency less that offset, so half the
//! difference of the two leads is the offset alone. The method is GGPO's.

use serde::{Deserialize, Serialize};

use super::{Timeline, TimelineError};
use crate::frame::Tick;
use crate::math::{Fx, mul};
use crate::rollback::{Game, PlayerId};

/// Each report moves a lead by one part in so many, which evens out jitter.
const SMOOTHING: i64 = 8;
/// No lead counts for more, in ticks, so that one wild report is soon forgotten.
const MAX_LEAD: i64 = 240;
/// Clocks that tick in whole steps cannot come closer than this, in ticks.
const TOLERANCE: Fx = crate::fx!(0.5);
/// For each tick of offset. An offset then fades within about a second, far slower than reports travel.
const SLOWDOWN_PER_TICK: Fx = crate::fx!(0.02);
/// More would show as slow motion.
const MAX_SLOWDOWN: Fx = crate::fx!(0.1);

/// What a peer tells one other of its clock, from [`Timeline::pace_report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaceReport {
    tick: Tick,
    /// The sender's lead over the receiver, once it has heard from that.
    lead: Option<Fx>,
}

/// What is known of another peer's clock.
#[derive(Clone, Copy)]
pub(super) struct PeerClock {
    last: PaceReport,
    own_lead: Fx,
}

impl<G: Game> Timeline<G> {
    /// What to send to a player with each input, for its [`add_pace_report`](Self::add_pace_report).
    pub fn pace_report(&self, receiver: PlayerId) -> PaceReport {
        PaceReport {
            tick: self.tick(),
            lead: self.clocks.get(&receiver).map(|clock| clock.own_lead),
        }
    }

    /// Gives a player's report as soon as it arrives. One that another has overtaken is passed over.
    ///
    /// # Errors
    /// The player is unknown, or the report's tick is too far ahead.
    pub fn add_pace_report(
        &mut self,
        player: PlayerId,
        report: PaceReport,
    ) -> Result<(), TimelineError> {
        let present = self.tick();
        self.check(player, report.tick.max(present))?;
        let most = Fx::from_num(MAX_LEAD);
        let distance =
            |later: Tick, earlier| Fx::saturating_from_num(later.since(earlier)).min(most);
        let lead = distance(present, report.tick) - distance(report.tick, present);
        let last = PaceReport { lead: report.lead.map(|lead| lead.clamp(-most, most)), ..report };
        let clock = self.clocks.entry(player).or_insert(PeerClock { last, own_lead: lead });
        // A report that is older still was not overtaken: the last one was wild.
        if !(1..=MAX_LEAD as u64).contains(&clock.last.tick.since(report.tick)) {
            *clock =
                PeerClock { last, own_lead: clock.own_lead + (lead - clock.own_lead) / SMOOTHING };
        }
        Ok(())
    }

    /// By how many ticks this peer's clock is ahead of the slowest player who is present and has reported.
    /// It is negative if this is the slowest, and zero without reports.
    pub fn ticks_ahead(&self) -> Fx {
        let is_present = |player: &PlayerId| self.is_present(*player, self.tick());
        let clocks = self.clocks.iter().filter(|(player, _)| is_present(player));
        let offsets = clocks.filter_map(|(_, clock)| Some((clock.own_lead - clock.last.lead?) / 2));
        offsets.max().unwrap_or_default()
    }

    /// By what part to lengthen the time between ticks for now, from 0 to 0.1. If every peer heeds this, they
    /// share the rollbacks evenly.
    pub fn slowdown(&self) -> Fx {
        mul(self.ticks_ahead() - TOLERANCE, SLOWDOWN_PER_TICK).clamp(Fx::ZERO, MAX_SLOWDOWN)
    }
}
