//! A table of where each stretch of keys begins, which spares a search its binary steps.
//!
//! It is built only once the searches since the sort would have paid for it.

use crate::snug::Snug;

/// A search without the table wastes as much time as entering this many rows takes.
const ROWS_A_SEARCH: usize = 200;
/// A packed crowd has fewer keys a row than this. Each key is then a stretch by itself.
const STRETCHES_A_ROW: usize = 3;
/// A stretch with no more rows than this is counted through, with no branch.
const WINDOW: usize = 8;
/// In stretches, from one row to the next.
const USUAL_GAP: usize = 8;

#[derive(Default)]
pub struct Directory {
    /// The first row of each stretch, and then the number of rows. What follows means nothing.
    starts: Vec<u32>,
    /// 0 until built.
    stretches: usize,
    first_key: i32,
    /// A stretch is two to this power keys long.
    shift: u32,
    searches: usize,
}

impl Directory {
    pub fn forget(&mut self) {
        (self.stretches, self.searches) = (0, 0);
    }

    #[inline]
    pub fn is_built(&self) -> bool {
        self.stretches > 0
    }

    #[inline]
    pub fn expect(&mut self, searches: usize, keys: &[i32]) {
        if self.is_built() || keys.is_empty() {
            return;
        }
        self.searches += searches;
        if self.searches * ROWS_A_SEARCH > keys.len() {
            self.build(keys);
        }
    }

    fn build(&mut self, keys: &[i32]) {
        let first_key = keys[0];
        let span = (keys[keys.len() - 1] - first_key) as usize;
        let shift = (span / (STRETCHES_A_ROW * keys.len()) + 1)
            .next_power_of_two()
            .ilog2();
        (self.first_key, self.shift) = (first_key, shift);
        self.stretches = (span >> shift) + 1;
        // Room for the most stretches that these rows can need, so that no later build allocates.
        self.starts
            .resize_snugly(STRETCHES_A_ROW * keys.len() + 1 + USUAL_GAP, 0);
        let (starts, mut filled) = (&mut self.starts[..], 0);
        for (row, &key) in (0..).zip(keys) {
            let end = ((key - first_key) as usize >> shift) + 1;
            // Writing too many spares a branch, and the next rows write over them.
            starts[filled..filled + USUAL_GAP].fill(row);
            if end > filled + USUAL_GAP {
                starts[filled..end].fill(row);
            }
            filled = end;
        }
        starts[filled] = keys.len() as u32;
    }

    /// The first row whose key is at least `key`. `keys` end in at least [`WINDOW`] greater than any.
    #[inline(always)]
    pub fn seek(&self, keys: &[i32], key: i32) -> usize {
        let stretch = (key - self.first_key).max(0) as usize >> self.shift;
        if self.shift == 0 {
            return self.starts[stretch.min(self.stretches)] as usize;
        }
        let stretch = stretch.min(self.stretches - 1);
        let (start, end) = (
            self.starts[stretch] as usize,
            self.starts[stretch + 1] as usize,
        );
        if end - start > WINDOW {
            return start + keys[start..end].partition_point(|&other| other < key);
        }
        let window = keys[start..start + WINDOW].iter();
        start + window.map(|&other| u32::from(other < key)).sum::<u32>() as usize
    }
}
