//! The costs and anchors of one field, kept only for the tiles that its wave has reached.

use bytemuck::{Pod, Zeroable};

use super::UNREACHED;
use super::reader::Reader;
use super::sweep::{each_pair, neighbour};
use crate::field::lattice::{Anchor, Lattice, TILE, TileId};
use crate::field::patch::FRAMED;

/// A value for each node of a tile, line by line.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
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
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Anchors([u8; Anchors::BYTES + 3]);

impl Anchors {
    pub const BITS: usize = 2 * Anchor::BITS as usize;
    pub const MASK: u32 = (1 << Self::BITS) - 1;
    const BYTES: usize = TILE * TILE * Self::BITS / 8;

    #[inline(always)]
    pub fn get(&self, place: usize) -> u32 {
        let [word] = self.words(place as u8);
        (word >> (place * Self::BITS % 8)) & Self::MASK
    }

    /// From the byte in which the anchor at `place` begins. They hold at least `N` anchors.
    #[inline(always)]
    pub fn words<const N: usize>(&self, place: u8) -> [u32; N] {
        bytemuck::pod_read_unaligned(&self.0[place as usize * Self::BITS / 8..][..4 * N])
    }

    #[inline(always)]
    pub fn set(&mut self, anchors: &Block) {
        // Four anchors fill 13 bytes, which two overlapping words cover.
        let mut words = [[0; 2]; 64];
        for (words, four) in words.iter_mut().zip(anchors.nodes().as_chunks::<4>().0) {
            let [a, b, c, d] = four.map(u64::from);
            *words = [a | b << 26 | c << 52, c >> 12 | d << 14];
        }
        for (index, [low, high]) in words.iter().enumerate() {
            self.0[13 * index..][..8].copy_from_slice(&low.to_le_bytes());
            self.0[13 * index + 8..][..8].copy_from_slice(&high.to_le_bytes());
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
            // Growing copies every tile, while room that is never touched costs next to nothing.
            let room = match slot {
                0 => 32,
                1..128 => 128,
                _ => (4 * slot).max(1100),
            };
            self.costs.reserve_exact(room.min(most) - slot);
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
