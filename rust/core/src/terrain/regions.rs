//! Which places an agent can travel between.
//!
//! An agent `width` cells wide has a *stand* wherever its disc, set in a square of that side,
//! overlaps no wall. A stand is named by the square's top-left cell, counted from the first cell of
//! the [`frame`]. Since a diagonal step needs both cells beside it, stands that share a side make up
//! the regions. Each block numbers its own parts, so an edit, real or tried, labels a few blocks
//! again and then joins the parts.

use std::sync::Arc;

use glam::IVec2;

use super::bits::bit_span;
use super::grid::BLOCK;
use super::labels::{Block, ROWS, Sets, ones, run_starts};
use super::{CellRect, Grid, Ground};

const _: () = assert!(super::MAX_ROUTED_WIDTH <= BLOCK);

/// The grid, and if it is unbounded enough of the ground beyond for anyone to walk round it.
pub(super) fn frame(grid: &Grid) -> Grid {
    grid.around(grid.cells().grown(if grid.bounded { 0 } else { BLOCK }))
}

/// How many cells at each end of `row` a disc leaves out of its square. None below a width of 7.
pub fn disc_inset(width: usize, row: usize) -> usize {
    // Twice the gap between the disc's centre and a row or column.
    let gap = |line: usize| (2 * line + 1).abs_diff(width).saturating_sub(1);
    (0..width)
        .take_while(|&x| gap(x).pow(2) + gap(row).pow(2) >= width * width)
        .count()
}

/// The parts of a block that meet parts of the block to its left, and of the one above it.
type Seams = [Vec<(u16, u16)>; 2];

#[derive(Clone)]
pub(super) struct Regions {
    pub width: i32,
    block_count: IVec2,
    blocks: Vec<Arc<Block>>,
    seams: Vec<Arc<Seams>>,
    stale: Vec<bool>,
    any_stale: bool,
    first_part: Vec<u32>,
    region_of_part: Vec<u32>,
    pub count: usize,
}

impl Regions {
    /// Stale all over.
    pub fn new(frame_size: IVec2, width: i32) -> Self {
        let block_count = (frame_size + BLOCK - 1) / BLOCK;
        let count = block_count.element_product() as usize;
        let unread = Arc::new(Block::new([0; ROWS]));
        Self {
            width,
            block_count,
            blocks: vec![unread; count],
            seams: vec![Arc::default(); count],
            stale: vec![true; count],
            any_stale: true,
            first_part: Vec::new(),
            region_of_part: Vec::new(),
            count: 0,
        }
    }

    /// The stands, possible or not, that hold any of `cells`.
    pub fn stands_on(&self, cells: CellRect) -> CellRect {
        let stands = CellRect {
            min: cells.min.saturating_sub(IVec2::splat(self.width - 1)),
            end: cells.end,
        };
        stands.intersection(CellRect::new(IVec2::ZERO, self.block_count * BLOCK))
    }

    fn index(&self, block: IVec2) -> usize {
        (block.x + block.y * self.block_count.x) as usize
    }

    fn all_blocks(&self) -> impl Iterator<Item = IVec2> + use<> {
        CellRect::new(IVec2::ZERO, self.block_count).iter()
    }

    pub fn mark_stale(&mut self, cells: CellRect) {
        let stands = self.stands_on(cells);
        let (min, end) = (stands.min / BLOCK, (stands.end + BLOCK - 1) / BLOCK);
        for block in (CellRect { min, end }).iter() {
            let index = self.index(block);
            self.stale[index] = true;
            self.any_stale = true;
        }
    }

    /// Reads the stale blocks again, as if `walls` stood on `ground` too.
    pub fn refresh(&mut self, ground: Ground, walls: CellRect) {
        if !std::mem::take(&mut self.any_stale) {
            return;
        }
        self.first_part.clear();
        let mut part_count = 0;
        for (index, block) in self.all_blocks().enumerate() {
            if self.stale[index] {
                self.blocks[index] = Arc::new(Block::new(self.read_stands(ground, walls, block)));
            }
            self.first_part.push(part_count);
            part_count += self.blocks[index].part_count;
        }
        let mut sets = Sets::apart(part_count as usize);
        for (index, block) in self.all_blocks().enumerate() {
            let beside = [IVec2::X, IVec2::Y].map(|step| (block - step).max(IVec2::ZERO));
            let beside = beside.map(|block| self.index(block));
            if self.stale[index] || beside.iter().any(|&other| self.stale[other]) {
                self.seams[index] = Arc::new(self.find_seams(index, beside));
            }
            for (seam, other) in self.seams[index].iter().zip(beside) {
                let (ours, theirs) = (self.first_part[index], self.first_part[other]);
                for &(a, b) in seam {
                    sets.join(ours + u32::from(a), theirs + u32::from(b));
                }
            }
        }
        self.stale.fill(false);
        let (regions, count) = sets.numbered();
        (self.region_of_part, self.count) = (regions, count as usize);
    }

    fn read_stands(&self, ground: Ground, walls: CellRect, block: IVec2) -> [u64; ROWS] {
        let margin = ground.grid.origin.x - frame(ground.grid).origin.x;
        let word = |column: i32, y| {
            let row = CellRect::new(IVec2::new(column * BLOCK, y), IVec2::new(BLOCK, 1));
            let walled = row.intersection(walls);
            let passable = ground.passable_word(column - margin / BLOCK, y - margin);
            match walled.is_empty() {
                true => passable,
                false => passable & !bit_span(walled.min.x, walled.end.x - 1),
            }
        };
        let width = self.width as usize;
        let mut rows = [0; 2 * ROWS];
        let rows = &mut rows[..ROWS + width - 1];
        for (y, row) in (block.y * BLOCK..).zip(&mut *rows) {
            let beyond = if width > 1 { word(block.x + 1, y) } else { 0 };
            *row = u128::from(beyond) << 64 | u128::from(word(block.x, y));
        }
        // A bit of `rows` tells whether `run` cells are passable from there on.
        let (mut stands, mut run) = ([!0; ROWS], 1);
        for edge in 0..width.div_ceil(2) {
            let inset = disc_inset(width, edge);
            while run < width - 2 * inset {
                let more = run.min(width - 2 * inset - run);
                rows.iter_mut().for_each(|row| *row &= *row >> more);
                run += more;
            }
            for (y, stands) in stands.iter_mut().enumerate() {
                *stands &= ((rows[y + edge] & rows[y + width - 1 - edge]) >> inset) as u64;
            }
        }
        stands
    }

    /// A block at the grid's edge is given as its own neighbour.
    fn find_seams(&self, index: usize, [left, above]: [usize; 2]) -> Seams {
        let ours = &self.blocks[index];
        let mut seams = Seams::default();
        if left != index {
            let meet = |y| ours.part(0, y).zip(self.blocks[left].part(BLOCK - 1, y));
            seams[0].extend((0..ROWS).filter_map(meet));
        }
        if above != index {
            let above = &self.blocks[above];
            let places = ones(run_starts(ours.stands[0] & above.stands[ROWS - 1]));
            seams[1].extend(places.filter_map(|x| ours.part(x, 0).zip(above.part(x, ROWS - 1))));
        }
        for seam in &mut seams {
            seam.dedup();
            seam.shrink_to_fit();
        }
        seams
    }

    fn regions_of(&self, index: usize) -> &[u32] {
        &self.region_of_part[self.first_part[index] as usize..]
            [..self.blocks[index].part_count as usize]
    }

    /// The region of `stand`, which [`Self::stands_on`] gave, or `None` if no agent fits there.
    pub fn at(&self, stand: IVec2) -> Option<u32> {
        let index = self.index(stand >> 6);
        let part = self.blocks[index].part(stand.x & 63, (stand.y & 63) as usize)?;
        Some(self.regions_of(index)[part as usize])
    }

    /// The runs of possible stands that hold any of `cells`, each with its region.
    pub fn touching(&self, cells: CellRect) -> impl Iterator<Item = (CellRect, u32)> {
        let CellRect { min, end } = self.stands_on(cells);
        let columns = if min.x < end.x {
            min.x >> 6..((end.x - 1) >> 6) + 1
        } else {
            0..0
        };
        let words = (min.y..end.y)
            .flat_map(move |y| columns.clone().map(move |x| IVec2::new(x * BLOCK, y)));
        words.flat_map(move |first| {
            let row = self.blocks[self.index(first >> 6)].stands[(first.y & 63) as usize];
            let row = row & bit_span(min.x.max(first.x), end.x.min(first.x + BLOCK) - 1);
            ones(run_starts(row)).filter_map(move |x| {
                let size = IVec2::new((row >> x).trailing_ones() as i32, 1);
                let run = CellRect::new(first + IVec2::X * x, size);
                Some((run, self.at(run.min)?))
            })
        })
    }

    /// Bounds the stands that may have `lost` something from here to `later`, a changed clone.
    pub fn stands_where(&self, later: &Self, lost: impl Fn(u32, u32) -> bool) -> CellRect {
        let at_risk = self.all_blocks().enumerate().filter(|&(index, _)| {
            let mut regions = self.regions_of(index).iter().zip(later.regions_of(index));
            !Arc::ptr_eq(&self.blocks[index], &later.blocks[index])
                || regions.any(|(&before, &after)| lost(before, after))
        });
        at_risk.fold(CellRect::EMPTY, |bounds, (_, block)| {
            bounds.union(CellRect::new(block * BLOCK, IVec2::splat(BLOCK)))
        })
    }
}
