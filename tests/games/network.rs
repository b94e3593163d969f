//! A network in memory, for GGRS.

use std::sync::{Arc, Mutex};

use lockframe::rollback::ggrs_0_13::ggrs::{Message, NonBlockingSocket};

/// The sender, the receiver, and how many more polls it waits.
type Packet = (u8, u8, usize, Message);

pub type Packets = Arc<Mutex<Vec<Packet>>>;

/// An address, the packets in flight, and the polls that each takes.
pub struct Socket(pub u8, pub Packets, pub usize);

impl NonBlockingSocket<u8> for Socket {
    fn send_to(&mut self, message: &Message, to: &u8) {
        self.1.lock().unwrap().push((self.0, *to, self.2, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, Message)> {
        let mut packets = self.1.lock().unwrap();
        packets.iter_mut().filter(|packet| packet.1 == self.0).for_each(|packet| packet.2 -= 1);
        packets.extract_if(.., |packet| packet.2 == 0).map(|packet| (packet.0, packet.3)).collect()
    }
}
