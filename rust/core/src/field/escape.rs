//! The way back to a field from a place that its agents are too wide for, or from inside a wall.

use glam::{IVec2, Vec2};

use super::layer::Land;
use crate::terrain::WALL;

/// The search keeps to a square that reaches this many cells from the agent.
const REACH: i32 = 31;
const MAX_CELLS: usize = 1024;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Gives each of the open nodes that are the fewest steps from `position`, and the place to head
/// for to get to it. The steps may leave a wall, but never enter one.
pub(super) fn for_each_exit(land: Land, position: Vec2, mut exit: impl FnMut(IVec2, Vec2)) {
    let (lattice, Some(ground)) = (land.lattice(), land.ground) else {
        return;
    };
    let grid = &lattice.grid;
    let start = lattice.clamp(grid.cell_at(position) - lattice.first) + lattice.first;
    let corners: &[IVec2] = if lattice.width % 2 == 0 {
        &[IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
    } else {
        &[IVec2::ZERO]
    };
    let mut try_cell = |cell: IVec2, first_step: Option<IVec2>| {
        let nodes = corners.iter().map(|&corner| cell - lattice.first - corner);
        let heading =
            |node| first_step.map_or(lattice.position(node), |step| grid.centre(start + step));
        nodes
            .filter(|&node| land.is_open(node))
            .map(|node| exit(node, heading(node)))
            .count()
            > 0
    };
    if try_cell(start, None) {
        return;
    }

    // Offsets from `start`, each with the side by which its path set out.
    let mut queue = [[0i8; 3]; MAX_CELLS];
    let mut seen = [0u64; 2 * REACH as usize + 1];
    seen[REACH as usize] = 1 << REACH;
    let (mut next, mut end, mut found) = (0, 1, false);
    while next < end && !found {
        let ring = std::mem::replace(&mut next, end)..end;
        for index in ring {
            let [x, y, first_side] = queue[index];
            let from = IVec2::new(x.into(), y.into());
            for (side, to) in SIDES.map(|step| from + step).into_iter().enumerate() {
                let (row, bit) = ((to.y + REACH) as usize, (to.x + REACH) as u32);
                if to.abs().max_element() > REACH
                    || seen[row] >> bit & 1 == 1
                    || end == MAX_CELLS
                    || !lattice.contains(start + to - lattice.first)
                {
                    continue;
                }
                if ground.cost(start + to) != WALL || ground.cost(start + from) == WALL {
                    let side = if index == 0 { side as i8 } else { first_side };
                    seen[row] |= 1 << bit;
                    queue[end] = [to.x as i8, to.y as i8, side];
                    end += 1;
                    found |= try_cell(start + to, Some(SIDES[side as usize]));
                }
            }
        }
    }
}
