//! Routes too dear for 32 bits: over two million cells of plain ground. Only a huge maze of costly
//! ground has them, so a plain Dijkstra search carries on where the wave stops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::{FAR, Solve, Stage, Task, UNREACHED};
use crate::field::lattice::{DIAGONAL, STRAIGHT, TileId, place_of, tile_nodes};
use crate::field::patch::{BARRED, CLOSED};

pub const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::new(-1, 1),
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
];

/// What it costs to take `step` from `node`, if that is allowed.
fn step_cost(task: Task, node: IVec2, step: IVec2) -> Option<u64> {
    let lattice = task.lattice();
    let word = lattice
        .contains(node)
        .then(|| task.patch(lattice.tile_of(node), &mut None).words()[place_of(node)])?;
    let (flag, length) = match step.x * step.y {
        0 => (CLOSED, STRAIGHT),
        _ => (
            BARRED[usize::from(step.y > 0)][usize::from(step.x > 0)],
            DIAGONAL,
        ),
    };
    (word & flag == 0).then(|| u64::from(u32::from(word & 0xff) * length))
}

impl Solve {
    pub(super) fn reach_far_nodes(&mut self, task: Task) {
        if self.stage == Stage::Swept {
            // Ground that was cut off may now be far instead.
            return self.restart(task.lattice());
        }
        self.overflowed = false;
        let lattice = task.lattice();
        let mut queue = BinaryHeap::new();
        let spread = |solve: &Self, queue: &mut BinaryHeap<_>, node: IVec2, cost: u64| {
            for step in STEPS
                .into_iter()
                .filter(|&step| solve.reader().cost(node - step) == UNREACHED)
            {
                queue.extend(
                    step_cost(task, node - step, step)
                        .map(|more| Reverse((cost + more, (node - step).to_array()))),
                );
            }
        };
        for (tile, costs) in self.store.tiles.iter().zip(&self.store.costs) {
            for (node, &cost) in tile_nodes(lattice.corner(tile.id as TileId)).zip(costs.nodes()) {
                if (FAR - 254 * DIAGONAL..FAR).contains(&cost) {
                    spread(self, &mut queue, node, cost.into());
                }
            }
        }
        while let Some(Reverse((cost, node))) = queue.pop() {
            let node = IVec2::from(node);
            let (slot, place) = (
                self.store.slot_or_add(lattice.tile_of(node)),
                place_of(node),
            );
            if self.store.costs[slot].nodes()[place] == UNREACHED {
                self.store.costs[slot].nodes_mut()[place] = FAR;
                self.far.resize(self.store.tiles.len(), [0; 256]);
                self.far[slot][place] = cost;
                self.note_change(slot);
                spread(self, &mut queue, node, cost);
            }
        }
    }

    pub fn has_far_nodes(&self) -> bool {
        !self.far.is_empty()
    }

    /// The true cost of the route from `node`, if it has one.
    #[inline]
    pub fn route_cost(&self, node: IVec2) -> Option<u64> {
        match self.reader().cost(node) {
            FAR => Some(self.far[self.reader().slot(node)][place_of(node)]),
            cost => (cost < FAR).then_some(cost.into()),
        }
    }

    /// The next node on the route from one that is [`FAR`], whose anchor means nothing.
    #[cold]
    pub fn after_far_node(&self, task: Task, node: IVec2) -> IVec2 {
        let via = |step: IVec2| {
            Some((
                self.route_cost(node + step)? + step_cost(task, node, step)?,
                step,
            ))
        };
        node + STEPS
            .into_iter()
            .filter_map(via)
            .min_by_key(|(cost, _)| *cost)
            .map_or(IVec2::ZERO, |(_, step)| step)
    }
}
