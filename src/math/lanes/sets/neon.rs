//! NEON: a word takes two registers, and products four.

use core::arch::aarch64::*;

use bytemuck::cast;
use fearless_simd::Neon;

use crate::math::lanes::{Bits, Isa, WIDTH};

type Word = [int32x4_t; 2];
type Long = [int64x2_t; 4];
type Flags = [uint32x4_t; 2];

#[target_feature(enable = "neon")]
#[inline]
fn transpose([a, b, c, d]: [int32x4_t; 4]) -> [int32x4_t; 4] {
    let (ac_low, ac_high) = (vzip1q_s32(a, c), vzip2q_s32(a, c));
    let (bd_low, bd_high) = (vzip1q_s32(b, d), vzip2q_s32(b, d));
    [
        vzip1q_s32(ac_low, bd_low),
        vzip2q_s32(ac_low, bd_low),
        vzip1q_s32(ac_high, bd_high),
        vzip2q_s32(ac_high, bd_high),
    ]
}

#[target_feature(enable = "neon")]
#[inline]
fn clamp_two(long: int64x2_t, bound: i32) -> int64x2_t {
    let (most, least) = (cast([[i32::MAX, bound]; 2]), cast([[i32::MIN, -bound]; 2]));
    cast(vmaxq_s32(vminq_s32(cast(long), most), least))
}

impl Isa for Neon {
    type Word = Word;
    type Long = Long;
    type Flags = Flags;

    intrinsics! { Neon:
        fn splat(value: i32) -> Word { [vdupq_n_s32(value); 2] }
        fn load(bits: &Bits) -> Word { cast(*bits) }
        fn store(word: Word) -> Bits { cast(word) }
        fn gather(records: [&Bits; WIDTH]) -> [Word; 6] { gather_by_quarters!(records, transpose) }
        fn scatter(words: [Word; 6]) -> [Bits; WIDTH] { scatter_by_quarters!(words, vdupq_n_s32(0), transpose) }

        fn add(a: Word, b: Word) -> Word { [vaddq_s32(a[0], b[0]), vaddq_s32(a[1], b[1])] }
        fn sub(a: Word, b: Word) -> Word { [vsubq_s32(a[0], b[0]), vsubq_s32(a[1], b[1])] }
        fn min(a: Word, b: Word) -> Word { [vminq_s32(a[0], b[0]), vminq_s32(a[1], b[1])] }
        fn max(a: Word, b: Word) -> Word { [vmaxq_s32(a[0], b[0]), vmaxq_s32(a[1], b[1])] }
        fn shift_left(a: Word, counts: Word) -> Word { [vshlq_s32(a[0], counts[0]), vshlq_s32(a[1], counts[1])] }

        fn shift_right(a: Word, counts: Word) -> Word {
            [vshlq_s32(a[0], vnegq_s32(counts[0])), vshlq_s32(a[1], vnegq_s32(counts[1]))]
        }

        fn leading_zeros(word: Word) -> Word { [vclzq_s32(word[0]), vclzq_s32(word[1])] }
        fn greater(a: Word, b: Word) -> Flags { [vcgtq_s32(a[0], b[0]), vcgtq_s32(a[1], b[1])] }

        fn select(flags: Flags, set: Word, clear: Word) -> Word {
            [vbslq_s32(flags[0], set[0], clear[0]), vbslq_s32(flags[1], set[1], clear[1])]
        }

        fn bitmask(flags: Flags) -> u8 {
            let bits: Flags = cast([1u32, 2, 4, 8, 16, 32, 64, 128]);
            vaddvq_u32(vorrq_u32(vandq_u32(flags[0], bits[0]), vandq_u32(flags[1], bits[1]))) as u8
        }

        fn multiply(a: Word, b: Word) -> Long {
            [
                vmull_s32(vget_low_s32(a[0]), vget_low_s32(b[0])), vmull_high_s32(a[0], b[0]),
                vmull_s32(vget_low_s32(a[1]), vget_low_s32(b[1])), vmull_high_s32(a[1], b[1]),
            ]
        }

        fn add_long(a: Long, b: Long) -> Long {
            [vaddq_s64(a[0], b[0]), vaddq_s64(a[1], b[1]), vaddq_s64(a[2], b[2]), vaddq_s64(a[3], b[3])]
        }

        fn sub_long(a: Long, b: Long) -> Long {
            [vsubq_s64(a[0], b[0]), vsubq_s64(a[1], b[1]), vsubq_s64(a[2], b[2]), vsubq_s64(a[3], b[3])]
        }

        fn is_positive(long: Long) -> Flags {
            [
                vcgtzq_s32(vqmovn_high_s64(vqmovn_s64(long[0]), long[1])),
                vcgtzq_s32(vqmovn_high_s64(vqmovn_s64(long[2]), long[3])),
            ]
        }

        fn clamp_high(long: Long, bound: i32) -> Long {
            let [a, b, c, d] = long;
            [clamp_two(a, bound), clamp_two(b, bound), clamp_two(c, bound), clamp_two(d, bound)]
        }

        fn offset(long: Long, value: i64) -> Long {
            let ([a, b, c, d], value) = (long, vdupq_n_s64(value));
            [vaddq_s64(a, value), vaddq_s64(b, value), vaddq_s64(c, value), vaddq_s64(d, value)]
        }

        fn narrow(long: Long, shift: u32) -> Word {
            let ([a, b, c, d], right) = (long, vdupq_n_s64(-i64::from(shift)));
            [
                vmovn_high_s64(vmovn_s64(vshlq_s64(a, right)), vshlq_s64(b, right)),
                vmovn_high_s64(vmovn_s64(vshlq_s64(c, right)), vshlq_s64(d, right)),
            ]
        }
    }
}
