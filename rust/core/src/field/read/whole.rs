//! Reads of every cell at once.

use glam::{IVec2, Vec2};

use super::{Reading, in_cells};
use crate::field::lattice::TILE;
use crate::field::route::Purpose;
use crate::field::solve::FAR;
use crate::field::view::View;

impl Reading<'_> {
    /// Finishes every route cost.
    pub fn integrate(&mut self) {
        self.finished(Purpose::Distances);
    }

    /// Finishes every direction that leads to a goal.
    pub fn aim(&mut self) {
        self.finished(Purpose::Directions);
    }

    fn finished(&mut self, purpose: Purpose) -> Option<View> {
        let view = self.view(purpose)?;
        let (route, land) = self.fields.route_of(&view, self.terrain);
        let (solve, task) = route.work(land, self.simd);
        solve.extend_to(task, view.limit.min(FAR + 1));
        if purpose == Purpose::Directions {
            solve.aim(task);
        }
        Some(view)
    }

    /// Writes each cell's route cost, in cells, into an array as long as the grid.
    pub fn write_distances(&mut self, out: &mut [f32]) {
        self.write_cells(Purpose::Distances, out, f32::INFINITY, |cost, _| {
            in_cells(cost)
        });
    }

    /// Writes each cell's [`Self::cell_direction`], as the way to the centre of a cell.
    pub fn write_directions(&mut self, out: &mut [Vec2]) {
        self.write_cells(Purpose::Directions, out, Vec2::ZERO, |_, way| {
            way.as_vec2() / way.as_vec2().length().max(1.0)
        });
    }

    #[inline(always)]
    fn write_cells<T: Copy>(
        &mut self,
        purpose: Purpose,
        out: &mut [T],
        none: T,
        value: impl Fn(u64, IVec2) -> T,
    ) {
        let Some(view) = self.finished(purpose) else {
            return out.fill(none);
        };
        let (range, grid) = (self.range(&view), self.terrain.grid());
        let (route, land) = self.fields.route_of(&view, self.terrain);
        let range = if route.request.safe_from.is_some() {
            u64::MAX
        } else {
            range
        };
        let (first, task) = (
            grid.origin - land.lattice().first,
            route.task(land, self.simd),
        );
        let (reader, is_plain) = (
            route.solve.reader(),
            FAR.min(range.min(u64::from(FAR)) as u32 + 1),
        );
        for (y, row) in (first.y..).zip(out.chunks_exact_mut(grid.size.x as usize)) {
            let (mut node, mut row) = (first.with_y(y), row);
            while !row.is_empty() {
                let (run, rest) = row.split_at_mut(row.len().min(TILE - node.x as usize % TILE));
                let (costs, anchors) = reader.run(node, purpose == Purpose::Directions);
                for (lane, (out, &cost)) in run.iter_mut().zip(costs).enumerate() {
                    let way = anchors[lane].node() - node.with_x(node.x + lane as i32);
                    *out = if cost < is_plain {
                        value(cost.into(), way)
                    } else {
                        none
                    };
                }
                if route.solve.has_far_nodes() {
                    for (node, out) in (node.x..)
                        .map(|x| node.with_x(x))
                        .zip(&mut *run)
                        .filter(|(node, _)| reader.cost(*node) == FAR)
                    {
                        let cost = route.solve.route_cost(node).filter(|&cost| cost <= range);
                        *out = cost.map_or(none, |cost| {
                            value(cost, route.solve.after_far_node(task, node) - node)
                        });
                    }
                }
                (node.x, row) = (node.x + run.len() as i32, rest);
            }
        }
    }
}
