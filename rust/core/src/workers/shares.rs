//! Deals a batch of items to threads: each takes its own share from the front, and then helps the
//! others with theirs from the back.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::MAX_THREADS;

/// The first index that is left and the one after the last, in two halves. It has cache lines to
/// itself, so that its owner need not wait for them.
#[repr(align(128))]
struct Share(AtomicU32);

pub struct Shares(ArrayVec<Share, MAX_THREADS>);

impl Shares {
    pub fn new(count: u16, threads: usize) -> Self {
        let cut = |thread| (usize::from(count) * thread / threads) as u32;
        let share = |thread| Share((cut(thread) << 16 | cut(thread + 1)).into());
        Self((0..threads).map(share).collect())
    }

    /// Calls `work` with indices that no other thread gets, until none is left.
    pub fn work_through(&self, thread: usize, mut work: impl FnMut(usize)) {
        for owner in (thread..thread + self.0.len()).map(|owner| owner % self.0.len()) {
            while let Some(index) = self.0[owner].claim(owner == thread) {
                work(index);
            }
        }
    }
}

impl Share {
    fn claim(&self, from_the_front: bool) -> Option<usize> {
        let ends = |word: u32| (word >> 16, word & 0xffff);
        let shrink = |word: u32| {
            let (first, end) = ends(word);
            (first < end).then(|| {
                if from_the_front {
                    word + (1 << 16)
                } else {
                    word - 1
                }
            })
        };
        let (first, end) = ends(self.0.fetch_update(Relaxed, Relaxed, shrink).ok()?);
        Some(if from_the_front { first } else { end - 1 } as usize)
    }
}
