//! Lets each lane read words from anywhere. A gather instruction is no quicker, and Arm has none.

use bytemuck::{Pod, Zeroable, cast_slice};
use fearless_simd::prelude::*;

use super::{Bits, Mask, flag, shuffle};

/// The four bytes that begin at each of `offsets`, the lowest first.
#[inline(always)]
pub fn gather<S: Simd>(bytes: &[u8], offsets: Bits<S>) -> Bits<S> {
    let [words] = read(bytes, offsets);
    words
}

/// The same, and the four bytes after those. It takes hardly longer.
#[inline(always)]
pub fn gather_pairs<S: Simd>(bytes: &[u8], offsets: Bits<S>) -> [Bits<S>; 2] {
    let [front, back]: [S::f64s; 2] = read(bytes, offsets);
    front
        .bitcast::<Bits<S>>()
        .deinterleave(back.bitcast::<Bits<S>>())
        .into()
}

/// The word at each `wanted` lane's index, and zero in the other lanes. It is quickest if
/// the indices are close together.
#[inline(always)]
pub fn gather_near<S: Simd>(words: &[u32], indices: Bits<S>, wanted: Mask<S>) -> Bits<S> {
    let (span, kept) = (2 * Bits::<S>::LEN, flag::<S>(wanted, u32::MAX));
    if let Some(last_window) = words.len().checked_sub(span) {
        let least = (indices | !kept).reduce_min();
        let window = least.min(last_window as u32);
        let places = (indices - window) & kept;
        if places.simd_lt(span as u32).all_true() {
            return shuffle::<S>(cast_slice(words), window as usize, places).bitcast::<Bits<S>>()
                & kept;
        }
    }
    gather::<S>(cast_slice(words), (indices * 4) & kept) & kept
}

/// Fills `N` vectors, which have as many lanes in all as `offsets`.
#[inline(always)]
fn read<S: Simd, V: SimdBase<S, Element: Pod>, const N: usize>(
    bytes: &[u8],
    offsets: Bits<S>,
) -> [V; N] {
    const { assert!(cfg!(target_endian = "little")) };
    let (simd, size) = (offsets.token(), size_of::<V::Element>());
    assert!(bytes.len() >= size && offsets.simd_le((bytes.len() - size) as u32).all_true());
    let mut vectors = [V::splat(simd, Zeroable::zeroed()); N];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = V::from_fn(
            simd,
            #[inline(always)]
            // SAFETY: every offset has been checked.
            |lane| unsafe {
                let start = bytes.as_ptr().add(offsets[index * V::LEN + lane] as usize);
                start.cast::<V::Element>().read_unaligned()
            },
        );
    }
    vectors
}
