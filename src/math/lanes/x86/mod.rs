//! Lanes on x86-64.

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

mod avx2;
mod avx512;
