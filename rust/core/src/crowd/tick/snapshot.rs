//! The crowd as it stands at the start of a tick, in sorted order. Every agent moves by this alone,
//! so the order in which they move does not matter.

use super::CHUNK;
use crate::lanes::MAX_LANES;

/// Rows before and after the agents, so that a vector load may hang over either end.
pub const PAD: usize = 4 * MAX_LANES;

/// Declares the columns once, for reading and for writing.
macro_rules! columns {
    ($count:literal: $($(#[$help:meta])* $name:ident: $type:ty,)*) => {
        const COLUMNS: usize = $count;

        /// Indexed by row plus [`PAD`].
        #[derive(Clone, Copy)]
        pub struct View<'a> {
            $($(#[$help])* pub $name: &'a [$type],)*
        }

        /// One run of rows.
        pub struct Part<'a> {
            $(pub $name: &'a mut [$type],)*
        }

        impl<'a> View<'a> {
            #[inline(always)]
            fn new(mut table: &'a [f32], stride: usize) -> Self {
                // Equal lengths let the compiler check the bounds of all columns at once.
                $(let $name = table.split_off(..stride).expect("the table holds every column");)*
                Self { $($name: bytemuck::cast_slice(&$name[..stride]),)* }
            }
        }

        impl<'a> Part<'a> {
            fn new([$($name),*]: [&'a mut [f32]; COLUMNS]) -> Self {
                Self { $($name: bytemuck::cast_slice_mut($name),)* }
            }
        }
    };
}

columns! { 19:
    x: f32,
    y: f32,
    /// The velocity that those behind may count on.
    lead_x: f32,
    lead_y: f32,
    /// The velocity that it would take with nobody in the way.
    want_x: f32,
    want_y: f32,
    /// Where its order sends it: unit length or zero.
    heading_x: f32,
    heading_y: f32,
    jam: i32,
current_x: f32,
current_y: f32,
    radius: f32,
    mass: f32,
    /// Of two agents, the one of higher rank yields.
    rank: f32,
    tag: u32,
    /// How far the wanted velocity leaves it from where it stops. Negative if the goal is cut off.
    room: f32,
    speed: f32,
    pace: f32,
    slot: u32,
}

#[derive(Default)]
pub struct Snapshot {
    /// One allocation, as separate large ones all start on the same cache set.
    table: Vec<f32>,
    stride: usize,
    padded_count: usize,
    pub cohort: Vec<u16>,
}

impl Snapshot {
    /// Makes room for `padded_count` agents, with `extra` rows beyond their padding.
    pub fn prepare(&mut self, padded_count: usize, extra: usize) {
        const PAGE: usize = 4096 / size_of::<f32>();
        let needed = padded_count + 2 * PAD + extra;
        if self.stride < needed {
            self.stride = (needed + needed / 32).next_multiple_of(PAGE) + 5 * MAX_LANES;
            self.table = vec![0.0; COLUMNS * self.stride];
        }
        self.padded_count = padded_count;
        self.cohort.resize(padded_count, 0);
    }

    /// The row, in a [`View`], of the first extra.
    pub fn first_extra(&self) -> usize {
        self.padded_count + 2 * PAD
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View::new(&self.table, self.stride)
    }

    pub fn extras(&mut self) -> Part<'_> {
        let first = self.first_extra();
        Part::new(split(&mut self.table, self.stride).map(|column| &mut column[first..]))
    }

    pub fn chunks(&mut self) -> impl Iterator<Item = (Part<'_>, &mut [u16])> + Send {
        let mut columns = split(&mut self.table, self.stride)
            .map(|column| column[PAD..PAD + self.padded_count].chunks_mut(CHUNK));
        self.cohort.chunks_mut(CHUNK).map(move |cohort| {
            let chunks = columns
                .each_mut()
                .map(|column| column.next().unwrap_or_default());
            (Part::new(chunks), cohort)
        })
    }
}

fn split(table: &mut [f32], stride: usize) -> [&mut [f32]; COLUMNS] {
    let mut columns = table.chunks_exact_mut(stride);
    std::array::from_fn(|_| columns.next().unwrap_or_default())
}
