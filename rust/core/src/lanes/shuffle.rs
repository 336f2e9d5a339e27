//! Lets each lane choose its number from a window two vectors long.

use fearless_simd::prelude::*;

use super::{Bits, Floats, load};

/// The number at each of `places` from `at`. A place beyond the window gives any of its bytes.
#[inline(always)]
pub fn shuffle<S: Simd>(column: &[f32], at: usize, places: Bits<S>) -> Floats<S> {
    let simd = places.token();
    let window = &column[at..at + 2 * Floats::<S>::LEN];
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = simd.level() {
        return load(simd, &by_words(avx2, window, places.as_slice()), 0);
    }
    let bytes = (places * 0x0404_0404 + 0x0302_0100).to_bytes();
    load::<S, Floats<S>>(simd, window, 0)
        .concat_swizzle_dyn(load::<S, Floats<S>>(simd, window, Floats::<S>::LEN), bytes)
}

// AVX2 moves words across a vector in one instruction, but needs six to move bytes.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn by_words(avx2: Avx2, window: &[f32], places: &[u32]) -> [f32; 8] {
        use fearless_simd::{f32x8, u32x8};
        use std::arch::x86_64::_mm256_permutevar8x32_ps as permute;
        let places = u32x8::from_slice(avx2, places);
        let from = |half| -> f32x8<_> {
            permute(f32x8::from_slice(avx2, half).into(), places.into()).simd_into(avx2)
        };
        let is_low = places.cast_signed().simd_lt(8);
        is_low.select(from(&window[..8]), from(&window[8..])).into()
    }
);
