//! Finds the first row whose key is at least a given one.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use crate::lanes::{Ints, load};

/// The closer `guess` is, the sooner the row is found.
#[inline]
pub fn seek(keys: &[i32], guess: usize, key: i32) -> usize {
    let (mut low, mut high, mut stride) = (guess, guess, 8);
    while low > 0 && keys[low - 1] >= key {
        (high, low) = (low, low.saturating_sub(stride));
        stride *= 4;
    }
    while high < keys.len() && keys[high] < key {
        (low, high) = (high, keys.len().min(high + stride));
        stride *= 4;
    }
    low + keys[low..high].partition_point(|&other| other < key)
}

/// Finds a row for each of `wanted`. `keys` end in a vector of keys that are greater than any.
/// Each step of a search waits for the one before it, so all searches take a step in turn.
#[inline(always)]
pub fn seek_each<S: Simd>(simd: S, keys: &[i32], wanted: &[i32], rows: &mut [u32]) {
    let (least, greatest) = (wanted.iter())
        .fold((i32::MAX, i32::MIN), |(least, greatest), &key| {
            (least.min(key), greatest.max(key))
        });
    let first = keys.partition_point(|&key| key < least);
    let mut left = keys
        .partition_point(|&key| key < greatest)
        .saturating_sub(first);
    // All searches begin with the same rows, so their first few steps are one vector compare.
    let lanes = Ints::<S>::LEN;
    let stride = left.div_ceil(2 * lanes + 1);
    let pivot = |index: usize| keys[(first + (index + 1) * stride).min(first + left)];
    let near = Ints::<S>::from_fn(simd, pivot);
    let far = Ints::<S>::from_fn(simd, |lane| pivot(lanes + lane));
    for (row, &key) in rows.iter_mut().zip(wanted) {
        let passed = near.simd_lt(key).to_bitmask() << 32 | far.simd_lt(key).to_bitmask();
        *row = first as u32 + passed.count_ones() * stride as u32;
    }
    left = stride;
    while left > Ints::<S>::LEN {
        let half = left / 2;
        for (row, &key) in rows.iter_mut().zip(wanted) {
            let probe = keys[(*row as usize + half).min(keys.len() - 1)];
            *row += select_unpredictable(probe < key, half as u32, 0);
        }
        left -= half;
    }
    for (row, &key) in rows.iter_mut().zip(wanted) {
        let passed = load::<S, Ints<S>>(simd, keys, *row as usize).simd_lt(key);
        *row += passed.to_bitmask().count_ones();
    }
}
