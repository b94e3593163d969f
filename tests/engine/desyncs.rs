//! Planted desyncs are caught, and named.

use std::collections::HashMap;

use lockframe::codec::EncodeError;
use lockframe::rollback::{
    Compatibility, Incompatibility, Replay, SyncError, TimelineOptions, sync_test,
};
use lockframe::snapshot::{AssetSource::Embedded, diff};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::bumpers::{self, Bumpers};
use crate::replays::record;
use crate::support::*;
use crate::timeline::input;

/// Charges for twenty ticks and then jumps, but forgets to save the charge.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Forgetful {
    ball: BodyId,
    #[serde(skip)]
    charge: u32,
}

impl Game for Forgetful {
    const NAME: &str = "forgetful";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        self.charge += 1;
        if self.charge == 20 {
            turn.frame.body_mut(self.ball).unwrap().set_velocity(fx3!(0, 5, 0));
        }
    }
}

#[test]
fn the_sync_test_catches_unsaved_state() {
    let GameState { frame, game } = bumpers::start(1).unwrap();
    let error =
        sync_test(GameState::new(frame, Forgetful { ball: game.balls[0], charge: 0 }), 60, |_| {
            Vec::new()
        })
        .unwrap_err();
    let SyncError::Desync { tick, differences, .. } = &error else { panic!("{error}") };
    assert_eq!(*tick, Tick(20));
    assert!(
        differences[0].to_string().starts_with(&format!("{}: velocity.y: 4.8365", game.balls[0])),
        "{error}"
    );
}

/// Any data as a game's state.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Plain<T>(T);

impl<T: Clone + Serialize + DeserializeOwned> Game for Plain<T> {
    const NAME: &str = "plain";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, _: &mut Turn<Self>) {}
}

fn holding<T: Clone + Serialize + DeserializeOwned>(data: T) -> GameState<Plain<T>> {
    GameState::new(Setup::new().start().frame, Plain(data))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Coin,
    Potion { doses: u8, strength: Fx },
    Map(Option<i128>, String),
}

#[test]
fn game_state_is_canonical_and_refuses_floats() {
    let items = || {
        (0..50u32)
            .map(|slot| (slot, vec![Item::Coin, Item::Map(Some(-1 << 100), slot.to_string())]))
    };
    let [a, b] = [items().collect::<HashMap<_, _>>(), items().rev().collect()].map(holding);
    assert_eq!((a.checksum(), a.to_bytes()), (b.checksum(), b.to_bytes()));
    let loaded = GameState::<Plain<HashMap<u32, Vec<Item>>>>::from_bytes(
        &a.to_bytes().unwrap(),
        a.frame.assets(),
    )
    .unwrap();
    assert_eq!(loaded.game.0, a.game.0);

    let floats = holding(HashMap::from([("health".to_string(), (1, [0.5f32]))]));
    assert_eq!(floats.checksum(), Err(EncodeError::Float { field: "health[1][0]".into() }));
}

#[test]
fn the_diff_names_game_fields_with_both_values() {
    let bag = |doses, strength, last| holding(vec![Item::Potion { doses, strength }, last]);
    let differences = bag(3, fx!(1.5), Item::Coin)
        .diff(&bag(2, fx!(1.5) + Fx::DELTA, Item::Map(None, "x".into())))
        .unwrap();
    let lines: Vec<_> = differences.iter().map(ToString::to_string).collect();
    assert_eq!(
        lines,
        [
            "game: [0].Potion.doses: 3 | 2",
            "game: [0].Potion.strength: 1.5 | 1.50002",
            r#"game: [1]: "Coin" | {Map: [none, "x"]}"#
        ]
    );
}

#[test]
fn the_diff_puts_a_cause_before_its_consequences() {
    let GameState { frame, game } = bumpers::start(1).unwrap();
    let third_crate = frame.bodies().nth(7).unwrap().id();
    let first_line = |change: &dyn Fn(&mut Frame)| {
        let mut changed = frame.clone();
        change(&mut changed);
        let differences = diff(&step(&step(&frame)), &step(&step(&changed)));
        assert!(differences.len() > 1);
        differences[0].to_string()
    };
    assert_eq!(
        first_line(&|frame| frame.body_mut(third_crate).unwrap().set_mass(fx!(5)).unwrap())[..24],
        *"body 8: mass.kilograms: "
    );
    assert_eq!(
        first_line(&|frame| frame
            .body_mut(third_crate)
            .unwrap()
            .set_material(MaterialId::from_name("rubber"))
            .unwrap()),
        r#"body 8: material: none | "rubber""#
    );
    assert!(
        first_line(&|frame| frame.body_mut(third_crate).unwrap().set_velocity(fx3!(3, 0, 0)))
            .starts_with("body 8: velocity.x")
    );
    assert_eq!(
        first_line(&|frame| frame.remove(game.balls[0]).unwrap()),
        "body 12: exists: true | false"
    );
}

#[test]
fn a_teleport_stands_before_the_fall_that_it_causes() {
    let frame = bumpers::start(1).unwrap().frame;
    let (lowest_crate, mut changed) = (frame.bodies().nth(5).unwrap().id(), frame.clone());
    changed.body_mut(lowest_crate).unwrap().set_position(fx3!(3, 0.3, 3)).unwrap();
    let first = diff(&step(&frame), &step(&changed))[0].to_string();
    assert!(first.starts_with("body 6: position.x"), "{first}");
}

#[test]
fn two_replays_name_their_first_difference() {
    let (plain, _) = record(120, |_, _| {});
    let difference = |other: Vec<u8>| {
        Replay::open(&plain)
            .unwrap()
            .diff::<Bumpers>(&Replay::open(&other).unwrap(), Embedded)
            .unwrap()
    };
    assert_eq!(difference(plain.clone()), None);
    assert_eq!(
        difference(record(90, |_, _| {}).0).unwrap().causes[0].values,
        ["0 to 120", "0 to 90"]
    );

    let found = difference(
        record(120, |state, inputs| inputs[1].input.z ^= i8::from(state.tick() == Tick(63))).0,
    )
    .unwrap();
    let (tick, states) = found.states.unwrap();
    assert_eq!(
        (found.tick, found.causes[0].field.as_str(), tick),
        (Tick(63), "player[1].input.z", Tick(64))
    );
    assert!(states[0].to_string().starts_with("body 13: velocity"), "{}", states[0]);

    // This one does not repeat when it is played, so the next key frame must tell.
    let found = difference(
        record(120, |state, _| state.game.scores[0] += u32::from(state.tick() == Tick(63))).0,
    )
    .unwrap();
    let (tick, states) = found.states.unwrap();
    assert_eq!(
        (found.tick, found.causes.len(), tick, states[0].field.as_str()),
        (Tick(64), 0, Tick(100), "scores[0]")
    );
}

#[test]
fn the_reports_of_two_peers_name_the_cause_without_the_game() {
    let mut starts = [(); 2].map(|()| bumpers::start(1).unwrap());
    starts[1].game.rng = FxRng::new(2);
    let mut peers = starts.map(|start| Timeline::new(start, 1, TimelineOptions::default()));
    let me = PlayerId(0);
    for tick in (0..10).map(Tick) {
        for peer in &mut peers {
            peer.add_input(me, tick, input(me, tick)).unwrap();
            peer.advance().unwrap();
        }
    }
    let checksums = peers.each_ref().map(|peer| peer.checksum(Tick(6)).unwrap());
    let reports = [0, 1].map(|side| {
        peers[side].add_checksum(me, Tick(6), checksums[1 - side]).unwrap();
        let desync = peers[side].advance().unwrap().desync.unwrap();
        peers[side].desync_report(desync).unwrap()
    });
    let [a, b] = reports.each_ref().map(|report| Replay::open(report).unwrap());
    let note = a.desync_note().unwrap();
    assert_eq!((note.desync.tick, [note.desync.local, note.desync.remote]), (Tick(6), checksums));
    assert_eq!(note.desync.player, Some(me));
    assert!(note.machine.contains(std::env::consts::ARCH));
    assert_eq!(
        a.diff_recorded(&b, Embedded).unwrap().unwrap().to_string(),
        "first difference at tick 0\n  tick 0: game: rng.state: 1 | 2"
    );
}

#[test]
fn a_lobby_learns_why_a_peer_would_desync() {
    let frame = bumpers::start(1).unwrap().frame;
    let (assets, settings) = (frame.assets(), frame.settings());
    let ours = Compatibility::new::<Bumpers>(assets, settings);
    assert_eq!(
        ours.check(&serde_json::from_str(&serde_json::to_string(&ours).unwrap()).unwrap()),
        Ok(())
    );
    for (theirs, reason) in [
        (Compatibility::new::<Forgetful>(assets, settings), Incompatibility::Game),
        (
            Compatibility::new::<Bumpers>(&crate::director::ASSETS, settings),
            Incompatibility::Assets,
        ),
        (
            Compatibility::new::<Bumpers>(assets, settings.with_sleep(false)),
            Incompatibility::Settings,
        ),
    ] {
        assert!(ours.check(&theirs) == Err(reason) && ours.checksum() != theirs.checksum());
    }
}
