//! The costs and anchors of one field, kept only for the tiles that its wave has reached.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16, u32x16};
use glam::IVec2;

use super::UNREACHED;
use super::sweep::{each_pair, neighbour};
use crate::field::lattice::{Anchor, Lattice, TILE, TileId, place_of, tile_of};
use crate::field::patch::FRAMED;

/// A value for each node of a tile, line by line.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, align(64))]
pub struct Block(pub [[u32; TILE]; TILE]);

impl Block {
    pub const UNREACHED: Self = Self([[UNREACHED; TILE]; TILE]);

    #[inline(always)]
    pub fn nodes(&self) -> &[u32] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub fn nodes_mut(&mut self) -> &mut [u32] {
        self.0.as_flattened_mut()
    }
}

/// The values just outside a tile: before and after its rows, then before and after its columns.
/// Each line includes both corners.
pub type Frame = [[[u32; FRAMED]; 2]; 2];

/// A tile's anchors with no bit to spare, which keeps a field under eight bytes a cell.
#[derive(Clone)]
pub struct Anchors([u8; Self::BYTES + 3]);

impl Anchors {
    const BITS: usize = 2 * Anchor::BITS as usize;
    const BYTES: usize = TILE * TILE * Self::BITS / 8;

    #[inline(always)]
    pub fn get(&self, place: usize) -> u32 {
        let bit = (place & 255) * Self::BITS;
        (self.word(bit / 8) >> (bit % 8)) & ((1 << Self::BITS) - 1)
    }

    #[inline(always)]
    fn word(&self, byte: usize) -> u32 {
        u32::from_le_bytes(*self.0[byte..].first_chunk().expect("there is padding"))
    }

    #[inline(always)]
    pub fn set(&mut self, anchors: &Block) {
        for (index, four) in anchors.nodes().as_chunks::<4>().0.iter().enumerate() {
            let bits = four
                .iter()
                .rev()
                .fold(0, |bits, &anchor| bits << Self::BITS | u128::from(anchor));
            self.0[index * Self::BITS / 2..][..16].copy_from_slice(&bits.to_le_bytes());
        }
    }
}

#[derive(Clone, Copy)]
pub struct Tile {
    pub id: u32,
    /// The cost at which it waits in the queue, or `u32::MAX`.
    pub queued: u32,
    /// The cost at which the wave last entered.
    pub entered: u32,
    pub flags: u16,
}

/// A tile's place in the store. Slot 0 stands for every tile that has not been reached.
pub type Slot = usize;

#[derive(Default)]
pub struct Store {
    stride: usize,
    slots: Vec<u32>,
    pub tiles: Vec<Tile>,
    pub costs: Vec<Block>,
    /// As long as `costs` only while directions are current.
    pub anchors: Vec<Anchors>,
}

impl Store {
    /// Keeps the memory.
    pub fn clear(&mut self, lattice: &Lattice) {
        for tile in self.tiles.drain(..) {
            self.slots[tile.id as usize] = 0;
        }
        if self.slots.len() != lattice.table_length() {
            *self = Self {
                slots: vec![0; lattice.table_length()],
                ..Self::default()
            };
        }
        self.stride = lattice.stride;
        self.costs.clear();
        self.anchors.clear();
        self.add(0);
    }

    #[inline(always)]
    pub fn slot(&self, tile: TileId) -> Slot {
        self.slots[tile] as Slot
    }

    #[inline]
    pub fn slot_or_add(&mut self, tile: TileId) -> Slot {
        match self.slot(tile) {
            0 => self.add(tile),
            slot => slot,
        }
    }

    #[inline(never)]
    fn add(&mut self, tile: TileId) -> Slot {
        let slot = self.tiles.len();
        if slot == self.costs.capacity() {
            let most = (self.stride - 2) * (self.slots.len() / self.stride - 2) + 1;
            self.costs
                .reserve_exact((4 * slot).max(32).min(most) - slot);
        }
        self.slots[tile] = slot as u32;
        self.tiles.push(Tile {
            id: tile as u32,
            queued: u32::MAX,
            entered: 0,
            flags: 0,
        });
        self.costs.push(Block::UNREACHED);
        slot
    }

    pub fn make_room_for_anchors(&mut self) {
        self.anchors
            .reserve_exact(self.costs.capacity() - self.anchors.len());
        self.anchors
            .resize(self.costs.len(), Anchors([0; Anchors::BYTES + 3]));
    }

    /// `tile` and the tiles round it, by row and column.
    #[inline(always)]
    pub fn around(&self, tile: TileId) -> [[TileId; 3]; 3] {
        let row = |middle: TileId| [middle - 1, middle, middle + 1];
        [row(tile - self.stride), row(tile), row(tile + self.stride)]
    }

    /// Reads `value(of a tile, place)` all round `tile`.
    #[inline(always)]
    pub fn frame<T>(&self, tile: TileId, of: &[T], value: impl Fn(&T, usize) -> u32) -> Frame {
        let around = self.around(tile);
        let at = |row: usize, column: usize| &of[self.slot(around[row][column])];
        let mut frame = [[[0; FRAMED]; 2]; 2];
        each_pair!(|axis, side| {
            let (row, column) = neighbour(axis, side);
            let (tile, line) = (at(row, column), 15 * (1 - side));
            for lane in 0..TILE {
                frame[axis][side][lane + 1] = value(
                    tile,
                    if axis == 0 {
                        line * TILE + lane
                    } else {
                        lane * TILE + line
                    },
                );
            }
        });
        each_pair!(|row, column| {
            let corner = value(
                at(2 * row, 2 * column),
                15 * ((1 - row) * TILE + 1 - column),
            );
            frame[0][row][column * (FRAMED - 1)] = corner;
            frame[1][column][row * (FRAMED - 1)] = corner;
        });
        frame
    }

    #[inline(always)]
    pub fn cost_frame(&self, tile: TileId) -> Frame {
        self.frame(tile, &self.costs, |block, place| block.nodes()[place])
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        Reader {
            stride: self.stride,
            slots: &self.slots,
            costs: &self.costs,
            anchors: &self.anchors,
        }
    }

    pub fn bytes(&self) -> usize {
        fn bytes<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        bytes(&self.slots) + bytes(&self.tiles) + bytes(&self.costs) + bytes(&self.anchors)
    }
}

/// Looks up nodes that lie in the lattice or touch it.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    stride: usize,
    slots: &'a [u32],
    costs: &'a [Block],
    anchors: &'a [Anchors],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn slot(&self, node: IVec2) -> Slot {
        self.slots[tile_of(node, self.stride)] as Slot
    }

    #[inline(always)]
    pub fn cost(&self, node: IVec2) -> u32 {
        self.costs[self.slot(node)].nodes()[place_of(node)]
    }

    #[inline]
    pub fn anchor(&self, node: IVec2) -> Anchor {
        Anchor(self.anchors[self.slot(node)].get(place_of(node)))
    }

    /// The costs from `node` to the end of its row of the tile, and their anchors if wanted.
    #[inline(always)]
    pub fn run(&self, node: IVec2, with_anchors: bool) -> (&'a [u32], [Anchor; TILE]) {
        let (slot, place) = (self.slot(node), place_of(node));
        let anchor = |lane| {
            Anchor(if with_anchors {
                self.anchors[slot].get(place + lane)
            } else {
                0
            })
        };
        (
            &self.costs[slot].0[place / TILE][place % TILE..],
            std::array::from_fn(anchor),
        )
    }

    /// The costs and anchors of the `wanted` nodes. Those of the others mean nothing.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, [x, y]: [i32x16<S>; 2], wanted: mask32x16<S>) -> [u32x16<S>; 2] {
        let simd = x.token();
        let tiles = ((y >> 4) + 1) * self.stride as i32 + (x >> 4) + 1;
        let tiles = wanted
            .select(tiles, i32x16::splat(simd, 0))
            .cast_unsigned()
            .to_array();
        let places = ((y & 15) << 4 | (x & 15)).cast_unsigned();
        let bits = places * Anchors::BITS as u32;
        let (shifts, bytes, places) = (bits & 7, (bits >> 3).to_array(), places.to_array());
        let (mut costs, mut anchors) = ([0; 16], [0; 16]);
        let all_anchors = &self.anchors[..self.costs.len()];
        let mut fetch = |lane: usize| {
            let slot = self.slots[tiles[lane] as usize] as Slot;
            costs[lane] = self.costs[slot].nodes()[places[lane] as u8 as usize];
            anchors[lane] = all_anchors[slot].word(bytes[lane] as usize);
        };
        let mut lanes = wanted.to_bitmask() as u16;
        if lanes.count_ones() > 8 {
            (0..16).for_each(fetch);
        } else {
            while lanes != 0 {
                fetch(lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
            }
        }
        [
            u32x16::from_slice(simd, &costs),
            (u32x16::from_slice(simd, &anchors) >> shifts) & ((1 << Anchors::BITS) - 1),
        ]
    }
}
