//! What the fuzz targets have in common.

#[path = "../tests/generated/director.rs"]
pub mod director;
#[path = "../tests/generated/extremes.rs"]
pub mod extremes;
#[path = "../tests/generated/forgery.rs"]
pub mod forgery;

use lockframe::prelude::*;

/// Reads the fuzzer's bytes as edits to a sound file, which reaches far deeper than noise would.
pub fn mangle(sound: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut file = sound.to_vec();
    for &[high, low, kind, byte] in edits.as_chunks().0 {
        let place = usize::from(u16::from_be_bytes([high, low])) % (file.len() + 1);
        let end = |length: usize| file.len().min(place + length);
        match kind % 8 {
            0 => file.insert(place, byte),
            1 => drop(file.drain(place..end(byte.into()))),
            2 => {
                drop(file.splice(
                    place..end(9),
                    [0xfd].into_iter().chain([byte; 8]).take(end(9) - place),
                ))
            }
            _ => drop(file.splice(place..end(1), [byte])),
        }
    }
    file
}

/// Whatever loads can be stepped, edited, compared and saved again.
pub fn exercise(frame: &Frame) {
    let mut next = step(frame);
    for (index, body) in frame.bodies().enumerate() {
        match index % 3 {
            0 => next.remove(body.id()).unwrap(),
            _ => next.body_mut(body.id()).unwrap().apply_impulse_at(FxVec3::ONE, body.aabb().max),
        }
    }
    let next = step(&step(&next));
    assert!(
        !lockframe::snapshot::diff(frame, &next).is_empty() || frame.checksum() == next.checksum()
    );
    assert_eq!(
        Frame::from_bytes(&next.to_bytes(), next.assets()).unwrap().checksum(),
        next.checksum()
    );
}
