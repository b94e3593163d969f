//! AVX-512: each number sits in the low half of a 64-bit lane, where the multiplier reads it. The
//! high halves of a word hold nothing of use.

use core::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::Avx512;

use crate::math::lanes::{Bits, Isa, WIDTH};

#[target_feature(enable = "avx512f")]
#[inline]
fn join(low: &Bits, high: &Bits) -> __m512i {
    _mm512_inserti64x4::<1>(_mm512_castsi256_si512(cast(*low)), cast(*high))
}

/// Picks 32-bit elements: indices up to 15 from `a`, and from 16 on from `b`.
#[target_feature(enable = "avx512f")]
#[inline]
fn pick(a: __m512i, b: __m512i, indices: [i32; 16], offset: i32) -> __m512i {
    _mm512_permutex2var_epi32(a, _mm512_add_epi32(cast(indices), _mm512_set1_epi32(offset)), b)
}

impl Isa for Avx512 {
    type Word = __m512i;
    type Long = __m512i;
    type Flags = __mmask16;

    intrinsics! { Avx512:
        fn splat(value: i32) -> __m512i { _mm512_set1_epi32(value) }
        fn load(bits: &Bits) -> __m512i { _mm512_cvtepu32_epi64(cast(*bits)) }
        fn store(word: __m512i) -> Bits { cast(_mm512_cvtepi64_epi32(word)) }

        fn gather(records: [&Bits; WIDTH]) -> [__m512i; 6] {
            const BY_ELEMENT: [i32; 16] = [0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27];
            const SPREAD: [i32; 16] = [0, 0, 1, 1, 2, 2, 3, 3, 16, 16, 17, 17, 18, 18, 19, 19];
            let [a, b, c, d, e, f, g, h] = records;
            let (ab, cd, ef, gh) = (join(a, b), join(c, d), join(e, f), join(g, h));
            let mut words = [ab; 6];
            for (element, word) in (0..).zip(&mut words) {
                let block = element / 4 * 4;
                let (top, bottom) = (pick(ab, cd, BY_ELEMENT, block), pick(ef, gh, BY_ELEMENT, block));
                *word = pick(top, bottom, SPREAD, element % 4 * 4);
            }
            words
        }

        fn scatter(words: [__m512i; 6]) -> [Bits; WIDTH] {
            const PAIR: [i32; 16] = [0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30];
            const RECORDS: [i32; 16] = [0, 1, 16, 17, 0, 1, 0, 0, 2, 3, 18, 19, 2, 3, 0, 0];
            let [a, b, c, d, e, f] = words;
            let (ab, cd, ef) = (pick(a, b, PAIR, 0), pick(c, d, PAIR, 0), pick(e, f, PAIR, 0));
            let mut records = [ab; 4];
            for (index, two) in (0..).zip(&mut records) {
                let indices = _mm512_add_epi32(cast(RECORDS), _mm512_set1_epi32(4 * index));
                let first_four = _mm512_maskz_permutex2var_epi32(0x0f0f, ab, indices, cd);
                *two = _mm512_mask_permutexvar_epi32(first_four, 0x3030, indices, ef);
            }
            cast(records)
        }

        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn sub(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi32(a, b) }
        fn min(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epi32(a, b) }
        fn max(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epi32(a, b) }
        fn shift_left(a: __m512i, counts: __m512i) -> __m512i { _mm512_sllv_epi32(a, counts) }
        fn shift_right(a: __m512i, counts: __m512i) -> __m512i { _mm512_srlv_epi32(a, counts) }
        fn leading_zeros(word: __m512i) -> __m512i { _mm512_lzcnt_epi32(word) }
        fn greater(a: __m512i, b: __m512i) -> __mmask16 { _mm512_cmpgt_epi32_mask(a, b) }

        fn select(flags: __mmask16, set: __m512i, clear: __m512i) -> __m512i {
            _mm512_mask_blend_epi32(flags, clear, set)
        }

        fn bitmask(flags: __mmask16) -> u8 { _pext_u32(flags.into(), 0x5555) as u8 }
        fn multiply(a: __m512i, b: __m512i) -> __m512i { _mm512_mul_epi32(a, b) }
        fn add_long(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn sub_long(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi64(a, b) }

        fn is_positive(long: __m512i) -> __mmask16 {
            let flags = _mm512_cmpgt_epi64_mask(long, _mm512_setzero_si512());
            _pdep_u32(flags.into(), 0x5555) as __mmask16
        }

        fn clamp_high(long: __m512i, bound: i32) -> __m512i {
            _mm512_max_epi32(_mm512_min_epi32(long, cast([[i32::MAX, bound]; 8])), cast([[i32::MIN, -bound]; 8]))
        }

        fn offset(long: __m512i, value: i64) -> __m512i { _mm512_add_epi64(long, _mm512_set1_epi64(value)) }
        fn narrow(long: __m512i, shift: u32) -> __m512i { _mm512_srl_epi64(long, _mm_cvtsi32_si128(shift as i32)) }
    }
}
