//! A relay on loopback that loses a tenth of the packets, and holds the others back for 20 to 50 ms.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};
use std::{io, thread};

use lockframe::prelude::*;

/// Returns the address at which one client reaches `server`. The relay lasts as long as the process.
pub fn open(server: SocketAddr) -> io::Result<SocketAddr> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let address = socket.local_addr()?;
    socket.set_read_timeout(Some(Duration::from_millis(2)))?;
    thread::spawn(move || {
        let (mut rng, mut buffer) = (FxRng::new(address.port().into()), [0; 2048]);
        let (mut client, mut held) = (server, Vec::new());
        loop {
            if let Ok((length, from)) = socket.recv_from(&mut buffer)
                && !rng.chance(fx!(0.1))
            {
                if from != server {
                    client = from;
                }
                let due = Instant::now() + Duration::from_millis(20 + rng.below(30));
                held.push((
                    due,
                    if from == server { client } else { server },
                    buffer[..length].to_vec(),
                ));
            }
            for (_, to, packet) in held.extract_if(.., |packet| packet.0 <= Instant::now()) {
                socket.send_to(&packet, to).ok();
            }
        }
    });
    Ok(address)
}
