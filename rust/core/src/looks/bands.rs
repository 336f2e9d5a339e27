//! The horizontal bands of y-sort, each of which the engine sorts against other nodes as one.
//!
//! An agent's key is its bucket (a band and a batch) above its level within the band. It goes by
//! the agent's depth: a y that lags behind small movements, so that jostling neighbours do not keep
//! changing places.

use super::scalar::{between, rounded};
use crate::bounds::Bounds;
use crate::sort::DEAD_KEY;

pub const LEVEL_BITS: u32 = 9;
pub const LEVELS: u32 = 1 << LEVEL_BITS;
/// The key of a dead row.
pub const NO_KEY: u32 = DEAD_KEY as u32;

/// Bands grow until one view has no more than this many...
const MAX_BANDS_A_VIEW: f32 = 1024.0;
/// ...and all views, with the gaps between them, no more than this.
const MAX_BANDS: usize = 1 << 14;
const MAX_BUCKETS: usize = 1 << 18;
/// How far a depth may lag, in bands.
const SLACK: f32 = 0.2;
/// Sets agents that march abreast apart, by slot, so that rounding does not decide their order.
const LEAN: f32 = 0.1;

/// From `top` down. Without y-sort there is one, of no height.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bands {
    pub height: f32,
    top: f32,
    count: usize,
    batches: usize,
}

impl Bands {
    /// `precision` is given for y-sort. `extent` holds all that is drawn.
    pub fn new(precision: Option<f32>, areas: &[Bounds], extent: Bounds, batches: usize) -> Self {
        let Some(mut height) = precision else {
            return Self {
                count: 1,
                batches,
                ..Self::default()
            };
        };
        if batches > 1 {
            // Two batches in one band do not sort against each other at all.
            height /= 1.0 + 2.0 * SLACK + LEAN;
        }
        let span = (extent.max.y - extent.min.y).max(0.0);
        let tallest = areas
            .iter()
            .map(|area| area.max.y - area.min.y)
            .fold(0.0, f32::max);
        let most = MAX_BANDS.min(MAX_BUCKETS / batches) - 4;
        while span.min(tallest) > height * MAX_BANDS_A_VIEW || span > height * most as f32 {
            height *= 2.0;
        }
        Self {
            height,
            // With a band to spare on each side, for depths that lag.
            top: ((extent.min.y / height).floor() - 1.0) * height,
            count: (span / height) as usize + 4,
            batches,
        }
    }

    pub fn is_y_sort(self) -> bool {
        self.height > 0.0
    }

    /// No picture has more draws.
    pub fn buckets(self) -> usize {
        self.count * self.batches
    }

    /// The middle of the bucket's band, and its batch.
    pub fn of_bucket(self, bucket: usize) -> (f32, u16) {
        let y = self.top + ((bucket / self.batches) as f32 + 0.5) * self.height;
        (y, (bucket % self.batches) as u16)
    }

    /// The depth of an agent that had `depth` and is now at `y`.
    #[inline(always)]
    pub fn follow(self, depth: f32, y: f32) -> f32 {
        between(depth, y - SLACK * self.height, y + SLACK * self.height)
    }

    #[inline(always)]
    pub fn key(self, depth: f32, slot: u32, batch: u32) -> u32 {
        let lean = (slot % 32) as i32 as f32 * (LEAN * LEVELS as f32 / 32.0);
        let level = (depth - self.top) * (LEVELS as f32 / self.height) + lean;
        let level = rounded(between(level, 0.0, (self.count as u32 * LEVELS - 1) as f32));
        (level / LEVELS * self.batches as u32 + batch) * LEVELS + level % LEVELS
    }
}
