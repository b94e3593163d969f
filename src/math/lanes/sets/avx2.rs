//! AVX2: a word fills one register, and products take two, for the even and the odd lanes.

use core::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::Avx2;

use crate::math::lanes::{Bits, Isa, WIDTH};

/// A shuffle that copies each odd lane to the even lane below it.
const ODD_DOWN: i32 = 0b11_11_01_01;
const ODD_LANES: i32 = 0b1010_1010;

/// Transposes the 4 × 4 blocks in each half of four registers.
#[target_feature(enable = "avx2")]
#[inline]
fn transpose_halves([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
    [
        _mm256_unpacklo_epi64(ab_low, cd_low),
        _mm256_unpackhi_epi64(ab_low, cd_low),
        _mm256_unpacklo_epi64(ab_high, cd_high),
        _mm256_unpackhi_epi64(ab_high, cd_high),
    ]
}

#[target_feature(enable = "avx2")]
#[inline]
fn transpose([a, b, c, d, e, f, g, h]: [__m256i; WIDTH]) -> [__m256i; WIDTH] {
    let (top, bottom) = (transpose_halves([a, b, c, d]), transpose_halves([e, f, g, h]));
    let mut out = [a; WIDTH];
    for i in 0..4 {
        out[i] = _mm256_permute2x128_si256::<0x20>(top[i], bottom[i]);
        out[i + 4] = _mm256_permute2x128_si256::<0x31>(top[i], bottom[i]);
    }
    out
}

impl Isa for Avx2 {
    type Word = __m256i;
    type Long = [__m256i; 2];
    type Flags = __m256i;

    intrinsics! { Avx2:
        fn splat(value: i32) -> __m256i { _mm256_set1_epi32(value) }
        fn load(bits: &Bits) -> __m256i { cast(*bits) }
        fn store(word: __m256i) -> Bits { cast(word) }

        fn gather(records: [&Bits; WIDTH]) -> [__m256i; 6] {
            let [a, b, c, d, e, f, g, h] = records;
            let [a, b, c, d, e, f, ..] = transpose(cast([*a, *b, *c, *d, *e, *f, *g, *h]));
            [a, b, c, d, e, f]
        }

        fn scatter(words: [__m256i; 6]) -> [Bits; WIDTH] {
            let ([a, b, c, d, e, f], zero) = (words, _mm256_setzero_si256());
            cast(transpose([a, b, c, d, e, f, zero, zero]))
        }

        fn add(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn sub(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi32(a, b) }
        fn min(a: __m256i, b: __m256i) -> __m256i { _mm256_min_epi32(a, b) }
        fn max(a: __m256i, b: __m256i) -> __m256i { _mm256_max_epi32(a, b) }
        fn shift_left(a: __m256i, counts: __m256i) -> __m256i { _mm256_sllv_epi32(a, counts) }
        fn shift_right(a: __m256i, counts: __m256i) -> __m256i { _mm256_srlv_epi32(a, counts) }

        fn leading_zeros(word: __m256i) -> __m256i {
            // A binary search for the highest set bit.
            let zero = _mm256_setzero_si256();
            let mut highest = zero;
            for step in [16, 8, 4, 2, 1] {
                let step = _mm256_set1_epi32(step);
                let above = _mm256_srlv_epi32(word, _mm256_add_epi32(highest, step));
                let taken = _mm256_and_si256(_mm256_cmpgt_epi32(above, zero), step);
                highest = _mm256_add_epi32(highest, taken);
            }
            _mm256_sub_epi32(_mm256_set1_epi32(31), highest)
        }

        fn greater(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpgt_epi32(a, b) }

        fn select(flags: __m256i, set: __m256i, clear: __m256i) -> __m256i {
            _mm256_blendv_epi8(clear, set, flags)
        }

        fn bitmask(flags: __m256i) -> u8 { _mm256_movemask_ps(_mm256_castsi256_ps(flags)) as u8 }

        fn multiply(a: __m256i, b: __m256i) -> [__m256i; 2] {
            let odd = [_mm256_shuffle_epi32::<ODD_DOWN>(a), _mm256_shuffle_epi32::<ODD_DOWN>(b)];
            [_mm256_mul_epi32(a, b), _mm256_mul_epi32(odd[0], odd[1])]
        }

        fn add_long(a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
            [_mm256_add_epi64(a[0], b[0]), _mm256_add_epi64(a[1], b[1])]
        }

        fn sub_long(a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
            [_mm256_sub_epi64(a[0], b[0]), _mm256_sub_epi64(a[1], b[1])]
        }

        fn is_positive(long: [__m256i; 2]) -> __m256i {
            let ([even, odd], zero) = (long, _mm256_setzero_si256());
            _mm256_blend_epi32::<ODD_LANES>(_mm256_cmpgt_epi64(even, zero), _mm256_cmpgt_epi64(odd, zero))
        }

        fn clamp_high(long: [__m256i; 2], bound: i32) -> [__m256i; 2] {
            let (most, least) = (cast([[i32::MAX, bound]; 4]), cast([[i32::MIN, -bound]; 4]));
            let [even, odd] = long;
            [_mm256_max_epi32(_mm256_min_epi32(even, most), least), _mm256_max_epi32(_mm256_min_epi32(odd, most), least)]
        }

        fn offset(long: [__m256i; 2], value: i64) -> [__m256i; 2] {
            let value = _mm256_set1_epi64x(value);
            [_mm256_add_epi64(long[0], value), _mm256_add_epi64(long[1], value)]
        }

        fn narrow(long: [__m256i; 2], shift: u32) -> __m256i {
            let (down, up) = (_mm_cvtsi32_si128(shift as i32), _mm_cvtsi32_si128(32 - shift as i32));
            _mm256_blend_epi32::<ODD_LANES>(_mm256_srl_epi64(long[0], down), _mm256_sll_epi64(long[1], up))
        }
    }
}
