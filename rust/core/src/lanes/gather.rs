//! Lets each lane read a word from anywhere.

use fearless_simd::prelude::*;

use super::Bits;

/// The four bytes that begin at each of `offsets`, the lowest first.
#[inline(always)]
pub fn gather<S: Simd>(bytes: &[u8], offsets: Bits<S>) -> Bits<S> {
    assert!(bytes.len() >= 4 && offsets.simd_le((bytes.len() - 4) as u32).all_true());
    let each = offsets.as_slice();
    Bits::<S>::from_fn(
        offsets.token(),
        #[inline(always)]
        // SAFETY: every offset has been checked. Its read is volatile only to keep it a plain load:
        // picking lanes out of a register, or a gather instruction, takes longer on most CPUs.
        |lane| unsafe {
            let offset = std::ptr::read_volatile(&each[lane]) as usize;
            u32::from_le(bytes.as_ptr().add(offset).cast::<u32>().read_unaligned())
        },
    )
}
