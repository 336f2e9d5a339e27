//! How crowded the ground has lately been.
//!
//! Cover is averaged over seconds and published only when it has moved by a good step, so that a
//! horde shares out over parallel routes and does not swing between them.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Followers;
use super::patch::FRAMED;
use crate::check::{self, Checked};
use crate::terrain::{CellRect, Grid};

pub(super) const COUNTS_A_SECOND: u32 = 4;
/// Each count makes up one part in this many of the average.
const SMOOTHING: u32 = 6;
/// Of 255 for full cover.
const LEAST_PUBLISHED_CHANGE: u8 = 16;

/// 16 by 16 cells, in blocks of 2 by 2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Chunk<T> {
    place: [i32; 2],
    blocks: [[T; 8]; 8],
}

fn find<T>(chunks: &[Chunk<T>], place: [i32; 2]) -> Result<usize, usize> {
    chunks.binary_search_by_key(&place, |chunk| chunk.place)
}

fn check_order<T>(chunks: &[Chunk<T>]) -> Checked {
    if chunks.is_sorted_by(|a, b| a.place < b.place) {
        return Ok(());
    }
    check::refuse("the saved congestion", "in order", "not")
}

/// The published cover, from 0 to 255. It never changes, so rebuilds can share it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Density {
    pub revision: u64,
    chunks: Vec<Chunk<u8>>,
}

impl Density {
    /// What crowds add to the cells of the frame that begins at `first`, if anything.
    pub fn extra_costs(&self, first: IVec2, full_cost: f32) -> Option<[[u8; FRAMED]; FRAMED]> {
        let frame = CellRect::new(first, IVec2::splat(FRAMED as i32));
        let mut extra = None;
        for place in (CellRect {
            min: frame.min >> 4,
            end: (frame.end + 15) >> 4,
        })
        .iter()
        {
            let Ok(index) = find(&self.chunks, place.to_array()) else {
                continue;
            };
            let costs = self.chunks[index]
                .blocks
                .map(|row| row.map(|cover| (f32::from(cover) * (full_cost / 255.0) + 0.5) as u8));
            let extra = extra.get_or_insert([[0; FRAMED]; FRAMED]);
            for cell in CellRect::new(place << 4, IVec2::splat(16))
                .intersection(frame)
                .iter()
            {
                let (local, block): (IVec2, IVec2) = (cell - first, (cell & 15) >> 1);
                extra[local.y as usize][local.x as usize] =
                    costs[block.y as usize][block.x as usize];
            }
        }
        extra
    }

    pub fn check(&self) -> Checked {
        check::within(
            "the saved congestion's revision",
            self.revision,
            0..=1 << 48,
        )?;
        check_order(&self.chunks)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Congestion {
    /// 65,535 is full cover.
    average: Vec<Chunk<u16>>,
    pub published: Arc<Density>,
}

impl Congestion {
    pub fn count(&mut self, grid: &Grid, followers: Followers) {
        for cover in self
            .average
            .iter_mut()
            .flat_map(|chunk| chunk.blocks.as_flattened_mut())
        {
            *cover = (u32::from(*cover) * (SMOOTHING - 1) / SMOOTHING) as u16;
        }
        let share_of_unit_disc = std::f32::consts::PI / (4.0 * grid.cell_size * grid.cell_size);
        let mut index = 0;
        for ((&group, &x), &y) in followers.group.iter().zip(followers.x).zip(followers.y) {
            let cell = grid.cell_at(Vec2::new(x, y));
            let (Some(group), Some(_)) = (followers.groups.get(group as usize), grid.index(cell))
            else {
                continue;
            };
            let (place, block): (IVec2, IVec2) = (cell >> 4, (cell & 15) >> 1);
            let place = place.to_array();
            if self
                .average
                .get(index)
                .is_none_or(|chunk| chunk.place != place)
            {
                index = find(&self.average, place).unwrap_or_else(|index| {
                    self.average.insert(
                        index,
                        Chunk {
                            place,
                            blocks: [[0; 8]; 8],
                        },
                    );
                    index
                });
            }
            let share = (group.radius * group.radius * share_of_unit_disc).min(1.0);
            let cover = &mut self.average[index].blocks[block.y as usize][block.x as usize];
            *cover = cover.saturating_add((share * (65_535 / SMOOTHING) as f32) as u16);
        }
        self.average.retain(|chunk| chunk.blocks != [[0; 8]; 8]);
        self.publish();
    }

    fn publish(&mut self) {
        let old = &self.published.chunks;
        let publish = |average: &Chunk<u16>| {
            let mut blocks =
                find(old, average.place).map_or([[0; 8]; 8], |index| old[index].blocks);
            for (shown, &cover) in blocks
                .as_flattened_mut()
                .iter_mut()
                .zip(average.blocks.as_flattened())
            {
                let cover = (cover >> 8) as u8;
                if cover == 0 || cover.abs_diff(*shown) >= LEAST_PUBLISHED_CHANGE {
                    *shown = cover;
                }
            }
            (blocks != [[0; 8]; 8]).then_some(Chunk {
                place: average.place,
                blocks,
            })
        };
        let chunks = || self.average.iter().filter_map(publish);
        if !chunks().eq(old.iter().cloned()) {
            self.published = Arc::new(Density {
                revision: self.published.revision + 1,
                chunks: chunks().collect(),
            });
        }
    }

    pub fn check(&self) -> Checked {
        check_order(&self.average)?;
        self.published.check()
    }
}
