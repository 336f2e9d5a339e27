//! The cost of every step in one tile, laid out for the vector sweeps.

use glam::IVec2;

use super::lattice::{Lattice, TILE};
use crate::terrain::{CellRect, Ground, WALL, disc_inset};

/// A tile and the nodes that touch it.
pub(super) const FRAMED: usize = TILE + 2;

/// A node's word holds its cost in the low byte, and these flags.
pub(super) const CLOSED: u16 = 1 << 15;
/// A diagonal step is barred: by the row that it goes to (previous, next), then by its side.
pub(super) const BARRED: [[u16; 2]; 2] = [[1 << 14, 1 << 13], [1 << 12, 1 << 11]];
const WALL_WORD: u16 = 0xf800;

type Square = [[u8; FRAMED]; FRAMED];

#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct Patch {
    /// The tile's rows, then its columns, each between the lines of the two neighbours.
    pub lines: [[[u16; TILE]; FRAMED]; 2],
    /// The nodes that touch the tile's corners: by row, then by column.
    pub corners: [[u16; 2]; 2],
    /// Whether any node of the tile itself is open.
    pub any_open: bool,
}

/// What the nodes of a framed tile cost, and which of them bodies collide with.
#[derive(PartialEq, Eq)]
pub(super) struct Survey {
    costs: Square,
    solid: Square,
}

impl Survey {
    pub const OPEN: Self = Self {
        costs: [[1; FRAMED]; FRAMED],
        solid: [[0; FRAMED]; FRAMED],
    };
    pub const CLOSED: Self = Self {
        costs: [[WALL; FRAMED]; FRAMED],
        solid: [[1; FRAMED]; FRAMED],
    };

    /// A node costs as much as the dearest cell under the agent.
    pub fn new(ground: Ground, lattice: &Lattice, corner: IVec2) -> Self {
        let width = lattice.width as usize;
        let first = lattice.first + corner - 1 - (lattice.width - 1) / 2;
        let mut survey = Self::OPEN;
        let (costs, solid) = (
            survey.costs.as_flattened_mut(),
            survey.solid.as_flattened_mut(),
        );
        if width == 1 {
            read_cells(ground, first, FRAMED, costs, solid);
        } else {
            let side = FRAMED + width - 1;
            let mut cells = vec![0; 2 * side * side];
            let (cell_costs, solid_cells) = cells.split_at_mut(side * side);
            read_cells(ground, first, side, cell_costs, solid_cells);
            highest_under_disc(cell_costs, width, costs);
            highest_under_disc(solid_cells, width, solid);
        }
        let frame = CellRect::new(corner - 1, IVec2::splat(FRAMED as i32));
        if frame.intersection(lattice.nodes()) != frame {
            for (place, _) in frame
                .iter()
                .enumerate()
                .filter(|(_, node)| !lattice.contains(*node))
            {
                (costs[place], solid[place]) = (WALL, 1);
            }
        }
        survey
    }
}

fn read_cells(ground: Ground, first: IVec2, side: usize, costs: &mut [u8], solid: &mut [u8]) {
    let cells = CellRect::new(first, IVec2::splat(side as i32));
    let inside = cells.intersection(ground.grid.cells());
    costs.fill(ground.cost(ground.grid.origin - 1));
    for y in (inside.min.y..inside.end.y).filter(|_| !inside.is_empty()) {
        let start = (y - first.y) as usize * side + (inside.min.x - first.x) as usize;
        ground.read_costs(
            inside.min.with_y(y),
            &mut costs[start..][..(inside.end.x - inside.min.x) as usize],
        );
    }
    for (solid, &cost) in solid.iter_mut().zip(&*costs) {
        *solid = u8::from(cost == WALL);
    }
    if ground.has_breakable() && ground.any_solid(inside) {
        for (y, row) in (first.y..).zip(solid.chunks_exact_mut(side)) {
            for (x, solid) in (first.x..).zip(row) {
                *solid |= u8::from(ground.is_breakable(IVec2::new(x, y)));
            }
        }
    }
}

/// For each node of a frame, the highest of the `cells` that a disc `width` wide overlaps there.
fn highest_under_disc(cells: &mut [u8], width: usize, highest: &mut [u8]) {
    let side = FRAMED + width - 1;
    highest.fill(cells[0]);
    if cells
        .iter()
        .fold(0, |differs, cell| differs | (cell ^ cells[0]))
        == 0
    {
        return;
    }
    highest.fill(0);
    // Each cell holds the highest of the `run` cells that begin with it.
    let mut run = 1;
    for edge in 0..width.div_ceil(2) {
        let inset = disc_inset(width, edge);
        while run < width - 2 * inset {
            let more = run.min(width - 2 * inset - run);
            for place in 0..cells.len() - more {
                cells[place] = cells[place].max(cells[place + more]);
            }
            run += more;
        }
        for (y, line) in highest.chunks_exact_mut(FRAMED).enumerate() {
            for row in [y + edge, y + width - 1 - edge] {
                for (highest, &cell) in line.iter_mut().zip(&cells[row * side + inset..]) {
                    *highest = cell.max(*highest);
                }
            }
        }
    }
}

impl Patch {
    pub fn new(survey: &Survey) -> Self {
        let Survey { costs, solid } = survey;
        let turned = |square: &Square| -> Square {
            std::array::from_fn(|x| std::array::from_fn(|y| square[y][x]))
        };
        let corner = |row: usize, column: usize| {
            let (y, x) = (row * (FRAMED - 1), column * (FRAMED - 1));
            let beside = solid[y][[1, TILE][column]] | solid[[1, TILE][row]][x];
            if beside != 0 || costs[y][x] == WALL {
                WALL_WORD
            } else {
                costs[y][x].into()
            }
        };
        let lines = [words(costs, solid), words(&turned(costs), &turned(solid))];
        Self {
            any_open: lines[0][1..=TILE]
                .as_flattened()
                .iter()
                .fold(CLOSED, |all, word| all & word)
                == 0,
            lines,
            corners: [[corner(0, 0), corner(0, 1)], [corner(1, 0), corner(1, 1)]],
        }
    }

    /// The words of the tile's own nodes, by place.
    #[inline]
    pub fn words(&self) -> &[u16] {
        self.lines[0][1..=TILE].as_flattened()
    }

    /// Raises the costs of open nodes, by row and column of the frame.
    pub fn add_costs(&mut self, extra: &Square) {
        let raise = |word: &mut u16, extra: u8| {
            *word = (*word & 0xff00) | ((*word & 0xff) + u16::from(extra)).min(254)
        };
        for (line, row) in extra.iter().enumerate() {
            for lane in 0..TILE {
                raise(&mut self.lines[0][line][lane], row[lane + 1]);
                raise(&mut self.lines[1][line][lane], extra[lane + 1][line]);
            }
        }
        for (row, column) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            raise(
                &mut self.corners[row][column],
                extra[row * (FRAMED - 1)][column * (FRAMED - 1)],
            );
        }
    }
}

fn words(costs: &Square, solid: &Square) -> [[u16; TILE]; FRAMED] {
    let mut words = [[0; TILE]; FRAMED];
    for (line, words) in words.iter_mut().enumerate() {
        let (own, previous, next) = (
            &solid[line],
            &solid[line.saturating_sub(1)],
            &solid[(line + 1).min(FRAMED - 1)],
        );
        for (lane, word) in words.iter_mut().enumerate() {
            let cost = costs[line][lane + 1];
            *word = u16::from(cost)
                | (u16::from(cost == WALL) * WALL_WORD)
                | (u16::from(previous[lane + 1] | own[lane]) * BARRED[0][0])
                | (u16::from(previous[lane + 1] | own[lane + 2]) * BARRED[0][1])
                | (u16::from(next[lane + 1] | own[lane]) * BARRED[1][0])
                | (u16::from(next[lane + 1] | own[lane + 2]) * BARRED[1][1]);
        }
    }
    words
}
