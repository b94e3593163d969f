//! Gives altered files a valid checksum again, by the description in `docs/formats.md`.

use twox_hash::XxHash3_64;

/// For a snapshot, an asset file or a blueprint.
pub fn reseal(file: &mut [u8]) {
    if let Some((content, checksum)) = file.split_last_chunk_mut() {
        *checksum = XxHash3_64::oneshot(content).to_le_bytes();
    }
}

pub fn reseal_replay(file: &mut [u8]) -> Option<()> {
    let (header, mut rest) = file.split_at_mut_checked(16)?;
    let mut chain = XxHash3_64::oneshot(header);
    while !rest.is_empty() {
        let length = u32::from_le_bytes(*rest.get(4..)?.first_chunk()?) as usize;
        let section = rest.split_off_mut(..length.checked_add(8)?)?;
        if let Some(start) = section.windows(8).position(|magic| magic == b"LOCKSNAP") {
            reseal(&mut section[start..]);
        }
        chain = XxHash3_64::oneshot_with_seed(chain, section);
        rest.split_off_mut(..8)?.copy_from_slice(&chain.to_le_bytes());
    }
    Some(())
}
