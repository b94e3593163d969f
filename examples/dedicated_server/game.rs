//! Each player rolls a ball and shoots at the others. A shot is judged by what its player saw.

use lockframe::kit::PoseHistory;
use lockframe::prelude::*;
use serde::{Deserialize, Serialize};

pub const SEATS: u8 = 5;
/// The server has a seat without a ball. No client can confirm a tick before the server has given its input,
/// so a join that the server announces for a later tick is never too late.
pub const SERVER: PlayerId = PlayerId(0);
/// How many ticks a shot may look back.
const MAX_LAG: u16 = 20;
const RANGE: Fx = fx!(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tag {
    pub balls: [Option<BodyId>; SEATS as usize],
    pub hits: [u32; SEATS as usize],
    poses: PoseHistory,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// The tick that was on the player's screen.
    pub seen: Tick,
    pub direction: FxVec3,
}

impl Game for Tag {
    const NAME: &str = "tag";
    const VERSION: u32 = 1;
    /// The stick, along X and Z.
    type Input = [i8; 2];
    type Command = Shot;
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        for (seat, player) in turn.inputs.iter().enumerate().skip(1) {
            match (self.balls[seat], player.is_present()) {
                (None, true) => {
                    let place = FxVec3::from_ints(2 * seat as i32 - 5, 1, 3);
                    let ball = Body::dynamic(ColliderId::from_name("ball")).position(place);
                    self.balls[seat] = turn.frame.spawn(ball).ok();
                }
                (Some(ball), false) => {
                    turn.frame.remove(ball).ok();
                    self.balls[seat] = None;
                }
                _ => {}
            }
            let Some(id) = self.balls[seat] else { continue };
            if let Ok(mut ball) = turn.frame.body_mut(id) {
                let [x, z] = player.input.map(i32::from);
                ball.apply_force(FxVec3::from_ints(x, 0, z) * fx!(30));
            }
            // One shot a tick is all that a player gets, however many it sends.
            if let Some(shot) = player.commands.first() {
                self.hits[seat] += u32::from(self.shoot(turn.frame, id, shot).is_some());
            }
        }
    }

    fn after_step(&mut self, turn: &mut Turn<Self>) {
        self.poses.record(turn.frame, self.balls.into_iter().flatten());
    }
}

impl Tag {
    /// Returns the ball that is hit. A claim that is impossible misses, on every peer alike.
    fn shoot(&self, frame: &mut Frame, shooter: BodyId, shot: &Shot) -> Option<BodyId> {
        let ticks = self.poses.ticks()?;
        let seen = shot.seen.clamp(*ticks.start(), *ticks.end());
        let past = self.poses.rewind(frame, seen, Fx::ZERO).ok()?;
        let (muzzle, excluded) = (past.body(shooter).ok()?.position(), [shooter]);
        let hit = past
            .query(0)
            .excluding(&excluded)
            .ray(muzzle, shot.direction, RANGE)
            .ok()?
            .nearest()?;
        self.balls.contains(&Some(hit.body)).then_some(())?;
        frame.body_mut(hit.body).ok()?.apply_impulse(-hit.normal * fx!(600));
        Some(hit.body)
    }
}

pub fn start() -> Result<GameState<Tag>, lockframe::Error> {
    let mut assets = AssetDb::builder();
    let slab = assets.collider("slab", Shape::cuboid(fx3!(14, 14, 14)))?;
    let cube = assets.collider("crate", Shape::cuboid(fx3!(0.6, 0.6, 0.6)))?;
    assets.collider("ball", Shape::sphere(fx!(0.5)))?;

    let mut frame = Frame::new(assets.build(), Settings::default());
    for center in [fx3!(0, -7, 0), fx3!(14, 0, 0), fx3!(-14, 0, 0), fx3!(0, 0, 14), fx3!(0, 0, -14)]
    {
        frame.spawn(Body::fixed(slab).position(center))?;
    }
    for level in 0..5 {
        frame.spawn(Body::dynamic(cube).position(FxVec3::Y * (fx!(0.3) + fx!(0.6) * level)))?;
    }
    let (balls, hits) = Default::default();
    Ok(GameState::new(frame, Tag { balls, hits, poses: PoseHistory::new(MAX_LAG) }))
}

/// A player who wanders, and aims at another ball three times a second.
pub fn bot(me: PlayerId, shown: &GameState<Tag>) -> PlayerInput<Tag> {
    let (GameState { frame, game }, tick) = (shown, shown.tick());
    let mut rng = FxRng::new(tick.0 / 25 * 256 + u64::from(me.0));
    let input = PlayerInput::new([rng.next_u64() as i8, rng.next_u64() as i8]);
    let place = |seat: usize| Some(frame.body(game.balls[seat]?).ok()?.position());
    let target = (0..game.balls.len()).filter(|&seat| seat != me.index()).find_map(place);
    match place(me.index()).zip(target) {
        Some((from, to)) if tick.0 % 20 == u64::from(me.0) => {
            input.with_command(Shot { seen: tick, direction: to - from })
        }
        _ => input,
    }
}
