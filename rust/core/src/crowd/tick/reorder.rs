//! Copies a chunk of the rows into sorted order.
//!
//! Rows were sorted a tick ago, so most of a vector comes from one short window of them. The
//! strays, who have changed strip, are copied singly.

use fearless_simd::prelude::*;

use super::CHUNK;
use crate::lanes::{Bits, Ints, MAX_LANES, lane_numbers, load, shuffle, store};

/// A column holds at least this many rows.
pub const FEWEST_ROWS: usize = 2 * MAX_LANES;

/// `origins` says where in a column each agent of the chunk is. It is whole vectors long.
#[inline(always)]
pub fn reorder<S: Simd, const N: usize>(
    simd: S,
    origins: &[i32],
    from: [&[f32]; N],
    to: [&mut [f32]; N],
) {
    let lanes = Ints::<S>::LEN;
    let from = from.map(|column| &column[..from[0].len()]);
    let to = to.map(|column| &mut column[..origins.len()]);
    let last_window = (from[0].len() - 2 * lanes) as i32;
    let (mut strays, mut stray_count) = ([0; CHUNK + MAX_LANES], 0);
    for (at, vector) in (0..).step_by(lanes).zip(origins.chunks_exact(lanes)) {
        let [a, b, c] = [vector[lanes / 4], vector[lanes / 2], vector[lanes * 3 / 4]];
        let median = a.min(b).max(a.max(b).min(c));
        let window = (median - lanes as i32).min(last_window).max(0);
        let places: Bits<S> = (load::<S, Ints<S>>(simd, vector, 0) - window).bitcast();
        for column in 0..N {
            store(
                shuffle::<S>(from[column], window as usize, places),
                to[column],
                at,
            );
        }
        let is_stray = places.simd_ge(2 * lanes as u32);
        let rows = lane_numbers(simd) + at as u32;
        store(rows.compress(is_stray), &mut strays, stray_count);
        stray_count += is_stray.to_bitmask().count_ones() as usize;
    }
    for &stray in &strays[..stray_count] {
        let origin = origins[stray as usize] as usize;
        for column in 0..N {
            to[column][stray as usize] = from[column][origin];
        }
    }
}
