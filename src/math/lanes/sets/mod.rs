//! Lanes in the vector instructions of each processor.

#![allow(unused_macros, reason = "each target uses some")]

/// Implements [`Isa`](super::Isa) methods whose bodies may call the intrinsics of one level.
macro_rules! intrinsics {
    ($Level:ident: $(fn $name:ident($($arg:ident: $Arg:ty),*) -> $Out:ty $body:block)*) => {
        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            fearless_simd::Simd::vectorize(self, work)
        }

        $(
            #[inline(always)]
            fn $name(self, $($arg: $Arg),*) -> $Out {
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn body(_level: $Level, $($arg: $Arg),*) -> $Out { $body }
                );
                body(self, $($arg),*)
            }
        )*
    };
}

/// `Isa::gather` for registers of four numbers, given the transposition of four such.
macro_rules! gather_by_quarters {
    ($records:ident, $transpose:ident) => {{
        let [a, b, c, d, e, f, g, h] = $records;
        let [a, b, c, d, e, f, g, h]: [Word; WIDTH] = cast([*a, *b, *c, *d, *e, *f, *g, *h]);
        let ([u0, v0, w0, x0], [y0, z0, ..]) =
            ($transpose([a[0], b[0], c[0], d[0]]), $transpose([a[1], b[1], c[1], d[1]]));
        let ([u1, v1, w1, x1], [y1, z1, ..]) =
            ($transpose([e[0], f[0], g[0], h[0]]), $transpose([e[1], f[1], g[1], h[1]]));
        [[u0, u1], [v0, v1], [w0, w1], [x0, x1], [y0, y1], [z0, z1]]
    }};
}

/// The same for `Isa::scatter`.
macro_rules! scatter_by_quarters {
    ($words:ident, $zero:expr, $transpose:ident) => {{
        let ([u, v, w, x, y, z], zero) = ($words, $zero);
        let ([a0, b0, c0, d0], [a1, b1, c1, d1]) =
            ($transpose([u[0], v[0], w[0], x[0]]), $transpose([y[0], z[0], zero, zero]));
        let ([e0, f0, g0, h0], [e1, f1, g1, h1]) =
            ($transpose([u[1], v[1], w[1], x[1]]), $transpose([y[1], z[1], zero, zero]));
        cast([a0, a1, b0, b1, c0, c1, d0, d1, e0, e1, f0, f1, g0, g1, h0, h1])
    }};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
