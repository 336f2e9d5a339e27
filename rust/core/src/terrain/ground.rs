//! The terrain as one way of moving meets it.

use glam::IVec2;

use super::bits::{CellSet, bit_span, distance_squared};
use super::layer::Layer;
use super::{CellRect, Grid, Terrain, WALL};

/// What each terrain cost means to a kind of agent: entry `c` replaces cost `c`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CostTable(pub [u8; 256]);

impl CostTable {
    pub const FLYING: Self = Self([1; 256]);

    pub fn walking() -> Self {
        Self(std::array::from_fn(|cost| cost.max(1) as u8))
    }

    /// Whoever passes walls passes breakable ones too.
    #[inline]
    pub(super) fn minds_walls(&self) -> bool {
        self.0[WALL as usize] == WALL
    }
}

/// A [`CostTable`] that the terrain keeps current. Derived state: never saved.
///
/// An id never comes to mean another table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroundId {
    slot: u32,
    generation: u32,
}

impl GroundId {
    pub const WALKING: Self = Self {
        slot: 0,
        generation: 0,
    };
}

/// What the terrain keeps for each table.
#[derive(Clone)]
pub(super) struct GroundCells {
    id: GroundId,
    table: CostTable,
    solid: CellSet,
    open: CellSet,
}

impl GroundCells {
    /// With no cell read yet.
    pub fn new(id: GroundId, table: CostTable, size: IVec2) -> Self {
        Self {
            id,
            table,
            solid: CellSet::new(size),
            open: CellSet::new(size),
        }
    }

    pub fn read_all(&mut self, grid: &Grid, layer: &Layer) {
        *self = Self::new(self.id, self.table.clone(), grid.size);
        for block in grid.blocks_under(grid.cells()).iter() {
            self.read(grid, layer, grid.block_cells(block));
        }
    }

    /// `cells` lie in one block.
    pub fn read(&mut self, grid: &Grid, layer: &Layer, cells: CellRect) {
        let local = cells.moved(-grid.origin);
        let mut words = [0; 64];
        for (word, row) in words.iter_mut().zip(grid.rows(cells)) {
            let costs = &layer.costs[row.clone()];
            *word = match self.id {
                GroundId::WALKING => bits_where(costs, |cost| cost == WALL),
                _ => bits_where(costs, |cost| self.table.0[cost as usize] == WALL),
            };
            if self.table.minds_walls() && !layer.breakable.is_empty() {
                *word |= bits_where(&layer.breakable[row], |cost| cost != 0);
            }
            *word <<= local.min.x & 63;
        }
        let solid = words[..local.size().y as usize].iter().copied();
        let (column, mask) = (local.min.x >> 6, bit_span(local.min.x, local.end.x - 1));
        self.solid.write(column, local.min.y, mask, solid.clone());
        self.open
            .write(column, local.min.y, mask, solid.map(|word| !word));
    }
}

/// One bit for each of at most 64 costs.
#[inline]
fn bits_where(costs: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &cost) in flags.iter_mut().zip(costs) {
        *flag = u8::from(test(cost));
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather =
        |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let (groups, _) = flags.as_chunks::<8>();
    u64::from_le_bytes(std::array::from_fn(|group| gather(groups[group])))
}

impl Terrain {
    /// Equal tables share one id.
    pub fn ground_for(&mut self, table: &CostTable) -> GroundId {
        let mut known = self.grounds.iter().flatten();
        if let Some(known) = known.find(|known| known.table == *table) {
            return known.id;
        }
        let free = self.grounds.iter().position(Option::is_none);
        let slot = free.unwrap_or_else(|| {
            self.grounds.push(None);
            self.grounds.len() - 1
        });
        self.grounds_made = self.grounds_made.wrapping_add(1);
        let id = GroundId {
            slot: slot as u32,
            generation: self.grounds_made,
        };
        let cells = GroundCells::new(id, table.clone(), IVec2::ONE);
        self.grounds[slot]
            .insert(cells)
            .read_all(&self.grid, &self.combined);
        id
    }

    /// Frees every ground that is not `in_use`, but for [`GroundId::WALKING`].
    pub fn retain_grounds(&mut self, in_use: impl Fn(GroundId) -> bool) {
        for slot in &mut self.grounds[1..] {
            slot.take_if(|ground| !in_use(ground.id));
        }
        self.regions
            .retain(|(id, _)| *id == GroundId::WALKING || in_use(*id));
    }

    /// Whether `id` has not been freed.
    pub fn has_ground(&self, id: GroundId) -> bool {
        self.ground(id).cells.id == id
    }

    /// A freed id reads as [`GroundId::WALKING`].
    #[inline]
    pub fn ground(&self, id: GroundId) -> Ground<'_> {
        let cells = match self.grounds.get(id.slot as usize) {
            Some(Some(cells)) if cells.id == id => cells,
            _ => self.grounds[0].as_ref().expect("walking is never freed"),
        };
        Ground {
            grid: &self.grid,
            costs: &self.combined.costs,
            breakable: if cells.table.minds_walls() {
                &self.combined.breakable
            } else {
                &[]
            },
            cells,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub grid: &'a Grid,
    costs: &'a [u8],
    /// Empty if there are none, or if they do not count.
    breakable: &'a [u8],
    cells: &'a GroundCells,
}

impl<'a> Ground<'a> {
    pub fn table(&self) -> &'a CostTable {
        &self.cells.table
    }

    /// What a route pays in `cell`, inside the grid or not. No route enters a [`WALL`].
    #[inline]
    pub fn cost(&self, cell: IVec2) -> u8 {
        match self.grid.index(cell) {
            Some(index) => {
                let breaking = self.breakable.get(index).copied().unwrap_or(0);
                self.table().0[self.costs[index] as usize].max(breaking)
            }
            None if self.grid.bounded => WALL,
            None => 1,
        }
    }

    /// [`Self::cost`] of `first` and the cells to its right, all inside the grid.
    pub fn read_costs(&self, first: IVec2, out: &mut [u8]) {
        let start = self.grid.index(first).expect("the row starts in the grid");
        let row = start..start + out.len();
        out.copy_from_slice(&self.costs[row.clone()]);
        if self.cells.id != GroundId::WALKING {
            for cost in &mut *out {
                *cost = self.table().0[*cost as usize];
            }
        }
        for (cost, &breaking) in out.iter_mut().zip(self.breakable.get(row).unwrap_or(&[])) {
            *cost = breaking.max(*cost);
        }
    }

    /// The cells that routes may enter, of 64 in a row. Counts from the grid's first cell, and may
    /// lie outside the grid.
    pub(super) fn passable_word(&self, column: i32, y: i32) -> u64 {
        let first = IVec2::new(column * 64, y);
        let beyond = if self.grid.bounded { 0 } else { !0 };
        if !CellRect::new(IVec2::ZERO, self.grid.size).contains(first) {
            return beyond;
        }
        let length = (self.grid.size.x - first.x).min(64);
        let beyond = beyond & !bit_span(0, length - 1);
        if self.breakable.is_empty() || self.cells.solid.word(column, y) == 0 {
            return self.cells.open.word(column, y) | beyond;
        }
        let mut costs = [WALL; 64];
        self.read_costs(self.grid.origin + first, &mut costs[..length as usize]);
        bits_where(&costs, |cost| cost != WALL) | beyond
    }

    /// Whether bodies collide with `cell`: a wall, or a breakable wall that routes may cross.
    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        match self.grid.index(cell) {
            Some(_) => self.cells.solid.contains(cell - self.grid.origin),
            None => self.grid.bounded,
        }
    }

    /// Whether any cell may be breakable. If not, the solid cells are those that cost [`WALL`].
    #[inline]
    pub fn has_breakable(&self) -> bool {
        !self.breakable.is_empty()
    }

    /// Whether bodies collide with `cell` though routes cross it.
    #[inline]
    pub fn is_breakable(&self, cell: IVec2) -> bool {
        self.has_breakable() && self.is_solid(cell) && self.cost(cell) != WALL
    }

    /// `cells` may reach any distance outside the grid.
    #[inline]
    pub fn any_solid(&self, cells: CellRect) -> bool {
        let inside = cells.intersection(self.grid.cells());
        if self.grid.bounded && inside != cells {
            return !cells.is_empty();
        }
        !inside.is_empty()
            && self.cells.solid.any(CellRect {
                min: inside.min - self.grid.origin,
                end: inside.end - self.grid.origin,
            })
    }

    /// A bit for each cell of the grid, set if it is solid, and the bytes in each row of them.
    #[inline]
    pub fn solid_bits(&self) -> (&'a [u8], usize) {
        self.cells.solid.bytes()
    }

    /// The cell nearest to `cell` that is not solid, or `None` if all are. Ties go to the first in
    /// row order.
    pub fn nearest_open(&self, cell: IVec2) -> Option<IVec2> {
        if !self.is_solid(cell) {
            return Some(cell);
        }
        let CellRect { min, end } = self.grid.cells();
        let inside = self.cells.open.nearest(cell.saturating_sub(min));
        let beyond = [
            cell.with_x(min.x - 1),
            cell.with_x(end.x),
            cell.with_y(min.y - 1),
            cell.with_y(end.y),
        ];
        let beyond = beyond.into_iter().filter(|_| !self.grid.bounded);
        beyond
            .chain(inside.map(|local| local + min))
            .min_by_key(|&open| (distance_squared(open, cell), open.y, open.x))
    }
}
