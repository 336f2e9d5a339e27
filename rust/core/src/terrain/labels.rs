//! The connected parts of one block of bits.

use super::bits::bit_span;
use super::grid::BLOCK;

pub(super) const ROWS: usize = BLOCK as usize;

/// Sets of numbers that can be joined. The least number of a set names it.
pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub fn apart(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let above = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = above;
            member = above;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// For each member its set, numbered from 0, and the number of sets.
    pub fn numbered(self) -> (Vec<u32>, u32) {
        let (mut sets, mut count) = (self.0, 0);
        for member in 0..sets.len() {
            let above = sets[member] as usize;
            sets[member] = if above == member { count } else { sets[above] };
            count += u32::from(above == member);
        }
        (sets, count)
    }
}

pub(super) fn run_starts(row: u64) -> u64 {
    row & !(row << 1)
}

pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as i32)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

pub(super) struct Block {
    pub stands: [u64; ROWS],
    /// How many runs of stands the rows above hold.
    runs_above: [u16; ROWS],
    part_of_run: Vec<u16>,
    pub part_count: u32,
}

impl Block {
    pub fn new(stands: [u64; ROWS]) -> Self {
        let mut runs = 0;
        let runs_above = stands.map(|row| {
            let above = runs;
            runs += run_starts(row).count_ones() as u16;
            above
        });
        let mut block = Self {
            stands,
            runs_above,
            part_of_run: Vec::new(),
            part_count: 0,
        };
        let mut sets = Sets::apart(runs.into());
        for y in 1..ROWS {
            for x in ones(run_starts(stands[y - 1] & stands[y])) {
                sets.join(block.run(x, y - 1), block.run(x, y));
            }
        }
        let (parts, count) = sets.numbered();
        block.part_of_run = parts.iter().map(|&part| part as u16).collect();
        block.part_count = count;
        block
    }

    fn run(&self, x: i32, y: usize) -> u32 {
        let begun = (run_starts(self.stands[y]) & bit_span(0, x)).count_ones();
        u32::from(self.runs_above[y]) + begun - 1
    }

    pub fn part(&self, x: i32, y: usize) -> Option<u16> {
        (self.stands[y] >> x & 1 != 0).then(|| self.part_of_run[self.run(x, y) as usize])
    }
}
