//! What a tick reads and writes for every agent, as one array a quantity.
//!
//! Each tick sorts the rows by place, so a row number lasts until the next tick or removal.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::field::NO_GROUP;
use crate::prefetch::prefetch;
use crate::snug::Snug;

/// Declares [`Rows`] with its columns, and [`Row`] with one value from each.
macro_rules! rows {
    ($($(#[$help:meta])* $name:ident: $type:ty,)*) => {
        #[derive(Clone, Default, Serialize, Deserialize)]
        pub struct Rows {
            $($(#[$help])* #[serde(with = "crate::packed")] pub $name: Vec<$type>,)*
        }

        #[derive(Clone, Copy)]
        pub(super) struct Row {
            $(pub $name: $type,)*
        }

        /// A run of rows.
        pub(super) struct RowsMut<'a> {
            $(pub $name: &'a mut [$type],)*
        }

        impl RowsMut<'_> {
            /// `at` may lie in the next run.
            #[inline(always)]
            pub fn prefetch(&self, at: usize, count: usize) {
                $(prefetch(self.$name, at, count);)*
            }
        }

        impl Rows {
            pub(super) fn chunks_mut(&mut self, size: usize) -> impl Iterator<Item = RowsMut<'_>> + Send {
                let chunks = 0..self.len().div_ceil(size);
                $(let mut $name = self.$name.chunks_mut(size);)*
                chunks.map(move |_| RowsMut { $($name: $name.next().unwrap_or_default(),)* })
            }

            #[inline(always)]
            pub(super) fn prefetch(&self, at: usize, count: usize) {
                $(prefetch(&self.$name, at, count);)*
            }

            pub(super) fn get(&self, row: usize) -> Row {
                Row { $($name: self.$name[row],)* }
            }

            pub(super) fn set(&mut self, row: usize, values: Row) {
                $(self.$name[row] = values.$name;)*
            }

            pub(super) fn push(&mut self, values: Row) {
                self.reserve(1);
                $(self.$name.push(values.$name);)*
            }

            /// New rows are dead.
            pub(super) fn resize(&mut self, count: usize) {
                $(self.$name.resize_snugly(count, Row::DEAD.$name);)*
            }

            pub(super) fn reserve(&mut self, more: usize) {
                $(self.$name.reserve_snugly(more);)*
            }

            pub(super) fn hash(&self, hasher: &mut Xxh3) {
                $(hasher.update(bytemuck::cast_slice(&self.$name));)*
            }

            pub(super) fn is_rectangular(&self) -> bool {
                $(self.$name.len() == self.len())&&*
            }
        }
    };
}

rows! {
    /// NaN in a dead row, so that it fails every test of distance.
    x: f32,
    y: f32,
    velocity_x: f32,
    velocity_y: f32,
    /// The share of its velocity that the agent made good in the last tick.
    headway: f32,
    /// What its kind's speed is multiplied by.
    pace: f32,
    /// Points into the standstill beside it, in two 16-bit halves.
    jam: i32,
    /// The velocity at which the crowd carries it along.
    current_x: f32,
    current_y: f32,
    tag: u32,
    slot: u32,
    /// [`NO_GROUP`] in a dead row.
    cohort: u16,
}

impl Row {
    pub const DEAD: Self = Self {
        x: f32::NAN,
        y: f32::NAN,
        velocity_x: 0.0,
        velocity_y: 0.0,
        headway: 0.0,
        pace: 0.0,
        jam: 0,
        current_x: 0.0,
        current_y: 0.0,
        tag: 0,
        slot: 0,
        cohort: NO_GROUP,
    };
}

impl Rows {
    /// Dead rows included.
    #[inline]
    pub fn len(&self) -> usize {
        self.x.len()
    }

    pub fn is_empty(&self) -> bool {
        self.x.is_empty()
    }

    #[inline]
    pub fn is_live(&self, row: usize) -> bool {
        self.cohort[row] != NO_GROUP
    }

    pub fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&row| self.is_live(row))
    }

    #[inline]
    pub fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.x[row], self.y[row])
    }

    #[inline]
    pub fn velocity(&self, row: usize) -> Vec2 {
        Vec2::new(self.velocity_x[row], self.velocity_y[row])
    }
}
