//! Moves one disc among solid cells. Its centre never enters one, whatever the step.

use glam::{IVec2, Vec2};

use crate::bounds::Bounds;
use crate::terrain::{CellRect, Grid, Ground};

/// In cells. Short enough that no stride jumps a cell.
const STRIDE: f32 = 0.45;
/// Bounds the work for one agent. A longer step among walls is cut short.
const MAX_STRIDES: f32 = 128.0;
/// In cells. Walls meet a larger disc as if it were this size, which bounds the work too.
const MAX_RADIUS: f32 = 16.0;
/// A disc may be this share of its radius into a wall, so that it fits a gap of exactly its width.
const TOLERANCE: f32 = 0.04;

/// Half the side of the square inside a disc, in radii. Walls ease out what sticks beyond it.
pub const INNER_SQUARE: f32 = 0.7;

pub struct Slide {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The solid cell that it ran into last.
    pub hit: Option<IVec2>,
    /// Away from that cell, or zero.
    pub normal: Vec2,
}

#[derive(Clone, Copy)]
struct Touch {
    cell: IVec2,
    normal: Vec2,
    depth: f32,
}

#[inline]
pub fn cells_under(grid: &Grid, area: Bounds) -> CellRect {
    CellRect {
        min: grid.cell_at(area.min),
        end: grid.cell_at(area.max) + 1,
    }
}

pub fn slide(ground: &Ground, radius: f32, from: Vec2, step: Vec2, velocity: Vec2) -> Slide {
    let cell_size = ground.grid.cell_size;
    let mover = Mover {
        ground,
        radius: radius.min(MAX_RADIUS * cell_size),
    };
    let mut slide = Slide {
        position: from,
        velocity,
        hit: None,
        normal: Vec2::ZERO,
    };
    if mover.is_in_wall(from) {
        slide.position = mover.nearest_open_ground(from);
        return slide;
    }
    let longest = step.abs().max_element() / (STRIDE * cell_size);
    let strides = (longest as u32).saturating_add(1) as f32;
    let mut stride = step / strides;
    for _ in 0..strides.min(MAX_STRIDES) as u32 {
        if !mover.take_stride(&mut slide, &mut stride) {
            break;
        }
    }
    slide
}

struct Mover<'a> {
    ground: &'a Ground<'a>,
    radius: f32,
}

impl Mover<'_> {
    /// Returns whether there is any point in taking another.
    fn take_stride(&self, slide: &mut Slide, stride: &mut Vec2) -> bool {
        let from = slide.position;
        let mut position = self.move_centre(from, *stride);
        let tolerance = TOLERANCE * self.radius;
        // The half pushes centre a disc between two walls that are too close for it.
        for share in [1.0, 1.0, 0.5, 0.5] {
            let touch = self.deepest_touch(position);
            let Some(touch) = touch.filter(|touch| touch.depth > self.radius / 1024.0) else {
                slide.position = position;
                return true;
            };
            let longest = STRIDE * self.ground.grid.cell_size;
            position =
                self.move_centre(position, touch.normal * (touch.depth * share).min(longest));
            slide.velocity -= touch.normal * slide.velocity.dot(touch.normal).min(0.0);
            *stride -= touch.normal * stride.dot(touch.normal).min(0.0);
            (slide.hit, slide.normal) = (Some(touch.cell), touch.normal);
        }
        // Going no deeper than before keeps any pressure from forcing it through a narrow gap.
        let depth_at = |position| {
            self.deepest_touch(position)
                .map_or(0.0, |touch| touch.depth)
        };
        let depth = depth_at(position);
        if depth > tolerance {
            let before = depth_at(from);
            if before <= tolerance || depth > before * 1.001 {
                slide.velocity = Vec2::ZERO;
                return false;
            }
        }
        slide.position = position;
        true
    }

    /// One axis at a time, so that it cannot slip between cells that meet at a corner.
    fn move_centre(&self, from: Vec2, stride: Vec2) -> Vec2 {
        let grid = self.ground.grid;
        let mut position = from;
        let mut cell = grid.cell_at(from);
        if grid.cell_at(from + stride) == cell {
            return from + stride;
        }
        for axis in 0..2 {
            let mut next = position;
            next[axis] += stride[axis];
            if self.is_in_wall(next) {
                // Short of the wall by less than the radius, so that the disc feels it.
                next[axis] = self.pulled_into(cell, next, self.radius / 2.0)[axis];
            }
            if !self.is_in_wall(next) {
                (position, cell) = (next, grid.cell_at(next));
            }
        }
        position
    }

    fn deepest_touch(&self, centre: Vec2) -> Option<Touch> {
        let grid = self.ground.grid;
        let cells = cells_under(grid, Bounds::around(centre, self.radius));
        let mut nearest = (self.radius * self.radius, None);
        for y in cells.min.y..cells.end.y {
            for x in cells.min.x..cells.end.x {
                let cell = IVec2::new(x, y);
                if self.ground.is_solid(cell) {
                    let corner = grid.corner(cell);
                    let away = centre - centre.max(corner).min(corner + grid.cell_size);
                    if away.length_squared() < nearest.0 {
                        nearest = (away.length_squared(), Some((cell, away)));
                    }
                }
            }
        }
        let (cell, away) = nearest.1?;
        let on_the_edge = || (centre - grid.centre(cell)).normalize_or_zero();
        Some(Touch {
            cell,
            normal: away.try_normalize().unwrap_or_else(on_the_edge),
            depth: self.radius - nearest.0.sqrt(),
        })
    }

    fn is_in_wall(&self, position: Vec2) -> bool {
        self.ground.is_solid(self.ground.grid.cell_at(position))
    }

    /// Stays put if there is none.
    fn nearest_open_ground(&self, position: Vec2) -> Vec2 {
        let open = self.ground.nearest_open(self.ground.grid.cell_at(position));
        open.map_or(position, |cell| {
            // Never less than a hundredth of a cell, which rounding could undo.
            let inset = self.radius.max(self.ground.grid.cell_size / 100.0);
            self.pulled_into(cell, position, inset)
        })
    }

    /// The point nearest to `position` that is `inset` inside `cell`, or at its centre.
    fn pulled_into(&self, cell: IVec2, position: Vec2, inset: f32) -> Vec2 {
        let centre = self.ground.grid.centre(cell);
        let leeway = (self.ground.grid.cell_size / 2.0 - inset).max(0.0);
        position.max(centre - leeway).min(centre + leeway)
    }
}
