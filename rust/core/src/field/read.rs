//! Reads of a field. They solve whatever they need, and change nothing that agents will do.
//!
//! Those that take a [`Walker`] describe the latest goals and the terrain as it is now.

use fearless_simd::Level;
use glam::{IVec2, Vec2};

use super::escape::for_each_exit;
use super::goal::alike;
use super::lattice::{Class, STRAIGHT, TILE, plain_cost};
use super::plan::range_of;
use super::route::Purpose;
use super::schedule::MAX_CHASE;
use super::solve::{FAR, MARGIN};
use super::state::{Change, State};
use super::view::View;
use super::{FieldId, Fields};
use crate::terrain::{GroundId, Terrain};
use crate::workers::Workers;

/// The length of the steps that trace a route, in cells. Directions are safe for half a cell.
const ROUTE_STEP: f32 = 0.4;
/// A route has a new point wherever it has turned by a quarter of a degree.
const SAME_WAY: f32 = 0.999_99;

/// Whose routes a read describes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    pub ground: GroundId,
    pub radius: f32,
}

impl Walker {
    pub const POINT: Self = Self {
        ground: GroundId::WALKING,
        radius: 0.0,
    };
}

/// One field, ready to be read for one kind of agent.
pub struct Reading<'a> {
    fields: &'a mut Fields,
    terrain: &'a Terrain,
    simd: Level,
    field: FieldId,
    walker: Walker,
}

impl Fields {
    pub fn read<'a>(
        &'a mut self,
        terrain: &'a mut Terrain,
        workers: &Workers,
        field: FieldId,
        walker: Walker,
    ) -> Reading<'a> {
        self.follow_terrain(terrain);
        Reading {
            fields: self,
            terrain,
            simd: workers.simd(),
            field,
            walker,
        }
    }

    /// The route cost in world units that an agent has left, or infinity if it is cut off. It varies
    /// smoothly within a cell, and lags behind a moving goal as agents do, so it forces no rebuild.
    pub fn distance_for(
        &mut self,
        terrain: &mut Terrain,
        workers: &Workers,
        field: FieldId,
        ground: GroundId,
        radius: f32,
        position: Vec2,
    ) -> f32 {
        let is_near = |a: Vec2, b: Vec2| a.distance(b) <= MAX_CHASE * terrain.grid().cell_size;
        let lags = |state: &State| {
            let is_moving = state.change <= Change::Moved
                || alike(&state.orders.goals, &state.adopted.goals, is_near);
            is_moving && state.change != Change::Ordered && !state.adopted.settings.flee
        };
        let purpose = if self.field(field).is_some_and(|field| lags(&field.state)) {
            Purpose::Steering
        } else {
            Purpose::Distances
        };
        self.read(terrain, workers, field, Walker { ground, radius })
            .distance_at(purpose, position, true)
    }

    /// Whether [`Self::distance_for`] is finite, or the field has no goal.
    pub fn can_reach(
        &mut self,
        terrain: &mut Terrain,
        workers: &Workers,
        field: FieldId,
        ground: GroundId,
        radius: f32,
        position: Vec2,
    ) -> bool {
        self.goals(field).is_empty()
            || self
                .distance_for(terrain, workers, field, ground, radius, position)
                .is_finite()
    }
}

impl Reading<'_> {
    fn view(&mut self, purpose: Purpose) -> Option<View> {
        let class = Class::new(self.walker.ground, self.walker.radius, self.terrain.grid());
        self.fields.view(
            self.field.0 as usize,
            class,
            self.walker.radius,
            purpose,
            self.terrain,
            self.simd,
        )
    }

    fn range(&self, view: &View) -> u64 {
        let orders = self
            .fields
            .field(self.field)
            .map(|field| field.orders_for(view.purpose));
        let lattice = self.fields.workshop.layers[view.layer]
            .land(self.terrain)
            .lattice();
        orders
            .map(|orders| range_of(lattice, orders))
            .filter(|&range| range != u32::MAX)
            .map_or(u64::MAX, u64::from)
    }

    /// The cost of the route from the cell at `position`, in world units. It is infinite in walls,
    /// out of range and where the goals are cut off.
    pub fn distance(&mut self, position: Vec2) -> f32 {
        self.distance_at(Purpose::Distances, position, false)
    }

    fn distance_at(&mut self, purpose: Purpose, position: Vec2, is_agent: bool) -> f32 {
        let Some(view) = self.view(purpose) else {
            return f32::INFINITY;
        };
        let range = self.range(&view);
        let (route, land) = self.fields.route_of(&view, self.terrain);
        let lattice = land.lattice();
        let wanted = lattice.node_at(position);
        let node = lattice.clamp(wanted);
        let is_open = land.is_open(node) && (node == wanted || !lattice.grid.bounded);
        if is_open || is_agent || lattice.width > 1 {
            // Cut-off nodes need not be led anywhere to be known as such.
            route.cover(land, self.simd, position, view.limit.min(FAR + 1));
        }
        let (solve, cell_size) = (&route.solve, lattice.grid.cell_size);
        let in_units = |cost: Option<u64>| {
            cost.filter(|&cost| cost <= range)
                .map_or(f32::INFINITY, |cost| in_cells(cost) * cell_size)
        };
        let cost = solve.route_cost(node);
        if !is_open {
            // A wide agent stands on a node that is too near a corner for routes, now and then.
            let mut least = f32::INFINITY;
            if lattice.width > 1
                && !self
                    .terrain
                    .ground(self.walker.ground)
                    .is_solid(lattice.grid.cell_at(position))
            {
                let via = |exit| {
                    in_units(solve.route_cost(exit)) + lattice.position(exit).distance(position)
                };
                for_each_exit(land, position, |exit, _| least = least.min(via(exit)));
            }
            least
        } else if node != wanted {
            let outside = |offset: IVec2| {
                u64::from(plain_cost(
                    offset.clamp(IVec2::splat(-1 << 22), IVec2::splat(1 << 22)),
                ))
            };
            let direct = route
                .ends
                .beyond
                .iter()
                .map(|end| u64::from(end.cost) + outside(end.node - wanted));
            in_units(
                direct
                    .chain(cost.map(|cost| cost + outside(wanted - node)))
                    .min(),
            )
        } else if let Some(own) = cost.filter(|_| is_agent) {
            let offset = (position - lattice.position(node)) / cell_size;
            let rise = |axis: IVec2| {
                let along = offset.dot(axis.as_vec2());
                let near = |step| {
                    solve
                        .route_cost(node + step)
                        .filter(|&other| other <= own + u64::from(MARGIN))
                };
                let slope = |step| near(step).map(|other| (other as i64 - own as i64) as f32);
                let step = if along < 0.0 { -axis } else { axis };
                slope(step).or_else(|| Some(-slope(-step)?)).unwrap_or(0.0) * along.abs()
            };
            (in_units(cost) + (rise(IVec2::X) + rise(IVec2::Y)) * (cell_size / STRAIGHT as f32))
                .max(0.0)
        } else {
            in_units(cost)
        }
    }

    /// What an agent at `position` steers by: unit length or zero.
    pub fn direction(&mut self, position: Vec2) -> Vec2 {
        self.steer(position).0
    }

    fn steer(&mut self, position: Vec2) -> (Vec2, f32) {
        let Some(view) = self.view(Purpose::Directions) else {
            return (Vec2::ZERO, f32::INFINITY);
        };
        let (route, land) = self.fields.route_of(&view, self.terrain);
        route.cover(land, self.simd, position, view.limit);
        route.finish(land, self.simd, 0);
        self.fields
            .sample_one(view, self.simd, self.terrain, position)
    }

    /// The way from a cell's centre. It is zero wherever [`Self::distance`] is infinite, and in the
    /// cells where routes end.
    pub fn cell_direction(&mut self, cell: IVec2) -> Vec2 {
        let centre = self.terrain.grid().centre(cell);
        if self.distance(centre).is_infinite() {
            return Vec2::ZERO;
        }
        let (direction, remaining) = self.steer(centre);
        let ends_here = remaining.is_finite()
            && self.terrain.grid().cell_at(centre + direction * remaining) == cell;
        if ends_here { Vec2::ZERO } else { direction }
    }

    /// The line that an agent would walk from `from`, which is its first point. If the goals are cut
    /// off it is empty, unless it may be `partial`.
    pub fn route(&mut self, from: Vec2, partial: bool) -> Vec<Vec2> {
        if !partial && self.distance(from).is_infinite() {
            return Vec::new();
        }
        let grid = *self.terrain.grid();
        let margin = (super::MAX_ROUTED_WIDTH as f32)
            .min(self.walker.radius / grid.cell_size + 2.0)
            * grid.cell_size;
        let (low, high) = (
            grid.corner(grid.origin) - margin,
            grid.corner(grid.cells().end) + margin,
        );
        let (mut points, mut position, mut heading) = (Vec::new(), from, Vec2::ZERO);
        let mut steps_left = 4 * grid.cell_count() + 1000;
        // Sliding along a wall, or rounding far from the origin, may bring it no further.
        let mut milestone = from;
        while steps_left > 0 {
            let (direction, remaining) = self.steer(position);
            let step = position
                .distance(position.clamp(low, high))
                .max(ROUTE_STEP * grid.cell_size);
            let next = position + direction * step.min(remaining.abs());
            if next == position || crate::check::point("", next).is_err() {
                break;
            }
            if direction.dot(heading) < SAME_WAY {
                points.push(position);
                heading = direction;
            }
            (position, steps_left) = (next, steps_left - 1);
            if remaining.abs() <= step {
                break;
            }
            if steps_left.is_multiple_of(256)
                && std::mem::replace(&mut milestone, position).distance(position)
                    < grid.cell_size / 2.0
                && points.len() > 200
            {
                break;
            }
        }
        points.push(position);
        points
    }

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

#[inline(always)]
fn in_cells(cost: u64) -> f32 {
    (cost as i64 as f64 * (1.0 / f64::from(STRAIGHT))) as f32
}
