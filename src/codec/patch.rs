//! The difference of two strings of bytes, as stretches that are new and stretches that are copied.

use alloc::vec::Vec;

use super::{DecodeError, LookupTable, records};

/// The shortest stretch that is copied. It is longer than what a copy takes to write down.
const BLOCK: usize = 12;
/// After a mismatch, a copy is first looked for within so many bytes of where the last would go on, since a
/// number that changes may change its length.
const MAX_SHIFT: usize = 8;

/// Some new bytes, and then a stretch of the base.
pub(crate) struct Piece<'a> {
    new: &'a [u8],
    start: u64,
    length: u64,
}

records! {
    Piece<'a> { new, start, length }
}

/// The pieces that make `target` of `base`.
pub(crate) fn make_patch<'a>(base: &[u8], target: &'a [u8]) -> Vec<Piece<'a>> {
    let mut blocks = None;
    let (mut pieces, mut written, mut copied) = (Vec::new(), 0, 0usize);
    let mut place = 0;
    while let Some(block) = target[place..].first_chunk::<BLOCK>() {
        let expected = copied + (place - written);
        let shifted = |shift| [expected + shift, expected.saturating_sub(shift)];
        let mut near = (0..=MAX_SHIFT).flat_map(shifted);
        let found =
            near.find(|&start| base.get(start..start + BLOCK) == Some(block)).or_else(|| {
                // Only an insertion or a removal leaves so long a mismatch.
                let is_lost = place - written >= 2 * BLOCK;
                is_lost
                    .then(|| blocks.get_or_insert_with(|| index_blocks(base)).get(block).copied())?
            });
        let Some(start) = found else {
            place += 1;
            continue;
        };
        let alike = base[start..].iter().zip(&target[place..]).take_while(|(a, b)| a == b).count();
        pieces.push(Piece {
            new: &target[written..place],
            start: start as u64,
            length: alike as u64,
        });
        place += alike;
        (written, copied) = (place, start + alike);
    }
    if written < target.len() {
        pieces.push(Piece { new: &target[written..], start: 0, length: 0 });
    }
    pieces
}

/// Where each aligned block stands, unless it stands in several places and so tells none.
fn index_blocks(base: &[u8]) -> LookupTable<[u8; BLOCK], usize> {
    let (mut places, mut repeated) = (LookupTable::default(), Vec::new());
    for (index, &block) in base.as_chunks().0.iter().enumerate() {
        if places.insert(block, index * BLOCK).is_some() {
            repeated.push(block);
        }
    }
    repeated.iter().for_each(|block| _ = places.remove(block));
    places
}

/// Refuses a result of more than `limit` bytes before it is made.
pub(crate) fn apply_patch(
    base: &[u8],
    pieces: &[Piece<'_>],
    limit: usize,
) -> Result<Vec<u8>, DecodeError> {
    let mut target = Vec::new();
    for &Piece { new, start, length } in pieces {
        let copied =
            || base.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?);
        let copied =
            copied().ok_or_else(|| DecodeError::invalid("a copy lies outside its base"))?;
        if target.len() + new.len() + copied.len() > limit {
            return Err(DecodeError::invalid("the game's data is too large"));
        }
        target.extend_from_slice(new);
        target.extend_from_slice(copied);
    }
    Ok(target)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::FxRng;

    #[test]
    fn a_patch_restores_its_target_and_its_size_follows_the_edits() {
        let mut rng = FxRng::new(2);
        for _ in 0..300 {
            let base: Vec<_> = (0..rng.below(5000)).map(|_| rng.next_u64() as u8).collect();
            let (mut target, edits) = (base.clone(), rng.below(6) as usize);
            for _ in 0..edits {
                let start = rng.below(target.len() as u64 + 1) as usize;
                let end = target.len().min(start + rng.below(200) as usize);
                target.splice(start..end, (0..rng.below(20)).map(|_| rng.next_u64() as u8));
            }
            let pieces = make_patch(&base, &target);
            assert_eq!(apply_patch(&base, &pieces, target.len()).as_ref(), Ok(&target));
            assert!(target.is_empty() || apply_patch(&base, &pieces, target.len() - 1).is_err());
            let new: usize = pieces.iter().map(|piece| piece.new.len()).sum();
            assert!(new <= BLOCK + edits * (20 + 4 * BLOCK), "{new} bytes for {edits} edits");
        }
    }
}
