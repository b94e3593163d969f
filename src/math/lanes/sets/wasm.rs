//! WebAssembly's SIMD: a word takes two registers, and products four.

use core::arch::wasm32::*;

use bytemuck::cast;
use fearless_simd::WasmSimd128;

use crate::math::lanes::portable::Portable;
use crate::math::lanes::{Bits, Isa, WIDTH};

type Word = [v128; 2];
type Long = [v128; 4];

#[inline(always)]
fn transpose([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let (low, high) = (i32x4_shuffle::<0, 4, 1, 5>, i32x4_shuffle::<2, 6, 3, 7>);
    let (ac_low, ac_high, bd_low, bd_high) = (low(a, c), high(a, c), low(b, d), high(b, d));
    [low(ac_low, bd_low), high(ac_low, bd_low), low(ac_high, bd_high), high(ac_high, bd_high)]
}

impl Isa for WasmSimd128 {
    type Word = Word;
    type Long = Long;
    type Flags = Word;

    intrinsics! { WasmSimd128:
        fn splat(value: i32) -> Word { [i32x4_splat(value); 2] }
        fn load(bits: &Bits) -> Word { cast(*bits) }
        fn store(word: Word) -> Bits { cast(word) }
        fn gather(records: [&Bits; WIDTH]) -> [Word; 6] { gather_by_quarters!(records, transpose) }
        fn scatter(words: [Word; 6]) -> [Bits; WIDTH] { scatter_by_quarters!(words, i32x4_splat(0), transpose) }

        fn add(a: Word, b: Word) -> Word { [i32x4_add(a[0], b[0]), i32x4_add(a[1], b[1])] }
        fn sub(a: Word, b: Word) -> Word { [i32x4_sub(a[0], b[0]), i32x4_sub(a[1], b[1])] }
        fn min(a: Word, b: Word) -> Word { [i32x4_min(a[0], b[0]), i32x4_min(a[1], b[1])] }
        fn max(a: Word, b: Word) -> Word { [i32x4_max(a[0], b[0]), i32x4_max(a[1], b[1])] }

        // It has no instructions for these three, which only divisions need.
        fn shift_left(a: Word, counts: Word) -> Word { cast(Portable.shift_left(cast(a), cast(counts))) }
        fn shift_right(a: Word, counts: Word) -> Word { cast(Portable.shift_right(cast(a), cast(counts))) }
        fn leading_zeros(word: Word) -> Word { cast(Portable.leading_zeros(cast(word))) }

        fn greater(a: Word, b: Word) -> Word { [i32x4_gt(a[0], b[0]), i32x4_gt(a[1], b[1])] }

        fn select(flags: Word, set: Word, clear: Word) -> Word {
            [v128_bitselect(set[0], clear[0], flags[0]), v128_bitselect(set[1], clear[1], flags[1])]
        }

        fn bitmask(flags: Word) -> u8 { i32x4_bitmask(flags[0]) | i32x4_bitmask(flags[1]) << 4 }

        fn multiply(a: Word, b: Word) -> Long {
            [
                i64x2_extmul_low_i32x4(a[0], b[0]), i64x2_extmul_high_i32x4(a[0], b[0]),
                i64x2_extmul_low_i32x4(a[1], b[1]), i64x2_extmul_high_i32x4(a[1], b[1]),
            ]
        }

        fn add_long(a: Long, b: Long) -> Long {
            [i64x2_add(a[0], b[0]), i64x2_add(a[1], b[1]), i64x2_add(a[2], b[2]), i64x2_add(a[3], b[3])]
        }

        fn sub_long(a: Long, b: Long) -> Long {
            [i64x2_sub(a[0], b[0]), i64x2_sub(a[1], b[1]), i64x2_sub(a[2], b[2]), i64x2_sub(a[3], b[3])]
        }

        fn is_positive(long: Long) -> Word {
            let (zero, narrow) = (i64x2_splat(0), i32x4_shuffle::<0, 2, 4, 6>);
            [narrow(i64x2_gt(long[0], zero), i64x2_gt(long[1], zero)), narrow(i64x2_gt(long[2], zero), i64x2_gt(long[3], zero))]
        }

        fn clamp_high(long: Long, bound: i32) -> Long {
            let (most, least) = (cast([[i32::MAX, bound]; 2]), cast([[i32::MIN, -bound]; 2]));
            long.map(|two| i32x4_max(i32x4_min(two, most), least))
        }

        fn offset(long: Long, value: i64) -> Long { long.map(|two| i64x2_add(two, i64x2_splat(value))) }

        fn narrow(long: Long, shift: u32) -> Word {
            let [a, b, c, d] = long.map(|two| u64x2_shr(two, shift));
            [i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<0, 2, 4, 6>(c, d)]
        }
    }
}
