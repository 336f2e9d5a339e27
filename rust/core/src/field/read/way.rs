//! Directions at one position, and the route that following them makes.

use glam::{IVec2, Vec2};

use super::Reading;
use crate::check;
use crate::field::route::Purpose;

/// The length of the steps that trace a route, in cells. Directions are safe for half a cell.
const ROUTE_STEP: f32 = 0.4;
/// A route has a new point wherever it has turned by a quarter of a degree.
const SAME_WAY: f32 = 0.999_99;

impl Reading<'_> {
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
        let margin = (crate::terrain::MAX_ROUTED_WIDTH as f32)
            .min(self.walker.radius / grid.cell_size + 2.0)
            * grid.cell_size;
        let (low, high) = (
            grid.corner(grid.origin) - margin,
            grid.corner(grid.cells().end) + margin,
        );
        let (mut points, mut position, mut heading) = (Vec::new(), from, Vec2::ZERO);
        let mut steps_left = 4 * grid.cell_count() + 1000;
        // Far from the origin, rounding can keep it from getting on.
        let mut milestone = from;
        while steps_left > 0 {
            let (direction, remaining) = self.steer(position);
            let step = position
                .distance(position.clamp(low, high))
                .max(ROUTE_STEP * grid.cell_size);
            let next = position + direction * step.min(remaining.abs());
            if next == position || check::point("", next).is_err() {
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
            {
                break;
            }
        }
        points.push(position);
        points
    }
}
