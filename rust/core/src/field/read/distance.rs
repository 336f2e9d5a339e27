//! The cost of the route from one position.

use fearless_simd::Level;
use glam::{IVec2, Vec2};

use super::{Reading, in_cells};
use crate::field::escape::for_each_exit;
use crate::field::lattice::{STRAIGHT, plain_cost};
use crate::field::layer::Land;
use crate::field::route::{Purpose, Route};
use crate::field::solve::{FAR, MARGIN};
use crate::terrain::Ground;

/// Measures many distances for the price of finding their route once.
pub struct Gauge<'a> {
    pub ground: Ground<'a>,
    /// `None` if the field has no goal.
    aim: Option<Aim<'a>>,
}

struct Aim<'a> {
    route: &'a mut Route,
    land: Land<'a>,
    simd: Level,
    range: u64,
    limit: u32,
}

impl Reading<'_> {
    /// The cost of the route from the cell at `position`, in world units. It is infinite in walls,
    /// out of range and where the goals are cut off.
    pub fn distance(&mut self, position: Vec2) -> f32 {
        self.gauge().measure(position, false)
    }

    pub fn gauge(&mut self) -> Gauge<'_> {
        let ground = self.terrain.ground(self.walker.ground);
        let aim = self.view(Purpose::Distances).map(|view| {
            let range = self.range(&view);
            let (route, land) = self.fields.route_of(&view, self.terrain);
            // Cut-off nodes need not be led anywhere to be known as such.
            Aim {
                route,
                land,
                simd: self.simd,
                range,
                limit: view.limit.min(FAR + 1),
            }
        });
        Gauge { ground, aim }
    }
}

impl Gauge<'_> {
    /// As [`Reading::distance`], but it varies smoothly within a cell.
    pub fn left_to_go(&mut self, position: Vec2) -> f32 {
        self.measure(position, true)
    }

    /// Whether a route leads from `position`, or the field has no goal.
    pub fn can_reach(&mut self, position: Vec2) -> bool {
        self.aim.is_none() || self.measure(position, false).is_finite()
    }

    fn measure(&mut self, position: Vec2, is_agent: bool) -> f32 {
        let Some(Aim {
            ref mut route,
            land,
            simd,
            range,
            limit,
        }) = self.aim
        else {
            return f32::INFINITY;
        };
        let lattice = land.lattice();
        let wanted = lattice.node_at(position);
        let node = lattice.clamp(wanted);
        let is_open = land.is_open(node) && (node == wanted || !lattice.grid.bounded);
        if is_open || lattice.width > 1 {
            route.cover(land, simd, position, limit);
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
            if lattice.width > 1 && !self.ground.is_solid(lattice.grid.cell_at(position)) {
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
                let step = axis * (1 - 2 * i32::from(along < 0.0));
                slope(step).or_else(|| Some(-slope(-step)?)).unwrap_or(0.0) * along.abs()
            };
            (in_units(cost) + (rise(IVec2::X) + rise(IVec2::Y)) * (cell_size / STRAIGHT as f32))
                .max(0.0)
        } else {
            in_units(cost)
        }
    }
}
