//! Asks early for memory that the CPU cannot foresee the need of.

/// How many rows ahead of its work a pass over the crowd asks.
pub const ROWS_AHEAD: usize = 64;
/// The bytes that one request brings.
const CACHE_LINE: usize = 64;

/// Asks for `count` items from `first`, which may lie outside `items`.
#[inline(always)]
pub fn prefetch<T>(items: &[T], first: usize, count: usize) {
    let start = items.as_ptr().wrapping_add(first);
    for line in 0..(count * size_of::<T>()).div_ceil(CACHE_LINE) {
        request(start.cast::<i8>().wrapping_add(line * CACHE_LINE));
    }
}

#[inline(always)]
fn request(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
