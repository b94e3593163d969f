#![no_main]

use lockframe::prelude::*;
use lockframe::rollback::TimelineOptions;
use lockframe_fuzz::mangle;
use serde::{Deserialize, Serialize};

/// A game whose state follows every input and command.
#[derive(Clone, Serialize, Deserialize)]
struct Sum(u64);

impl Game for Sum {
    const NAME: &str = "sum";
    const VERSION: u32 = 1;
    type Input = u8;
    type Command = u8;
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        for player in turn.inputs {
            self.0 += u64::from(player.input) + player.commands.len() as u64;
        }
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let start = GameState::new(Frame::new(AssetDb::builder().build(), Settings::default()), Sum(0));
    let mut peers = [(); 2].map(|()| Timeline::new(start.clone(), 2, TimelineOptions::default()));
    // Each packet of a match gets its own few edits.
    for (turn, edits) in data.chunks(13).enumerate() {
        let [sender, receiver] = [turn, turn + 1].map(|turn| PlayerId(turn as u8 % 2));
        let writer = &mut peers[sender.index()];
        let _ = writer.add_local_input(sender, PlayerInput::new(edits[0]).with_command(edits[0]));
        writer.advance().unwrap();
        assert!((Fx::ZERO..=fx!(0.1)).contains(&writer.slowdown()));
        let packet = writer.write_packet(sender, receiver).unwrap();
        let inputs = writer.write_inputs(sender, writer.confirmed_tick()).unwrap();

        let reader = &mut peers[receiver.index()];
        let _ = reader.read_packet(sender, receiver, &mangle(&packet, &edits[1..]));
        let _ = reader.read_inputs(&mangle(&inputs, &edits[1..]));
        let _ = reader.read_packet(sender, receiver, &packet);
    }
});
