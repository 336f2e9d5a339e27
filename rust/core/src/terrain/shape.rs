//! Shapes in the world, and the cells that they cover.
//!
//! A shape covers every cell that it reaches into, so that no wall is too thin to count. Touching
//! a cell's edge from outside is not reaching into it.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{CellRect, Grid};
use crate::check::{self, Checked};

pub const MAX_POLYGON_POINTS: usize = 4096;
/// Stamping takes time for each edge in each row, so a scribble over a large grid would stall the game.
const MAX_POLYGON_CROSSINGS: usize = 256;

/// How far, in cells, a shape may reach into a cell without covering it. Absorbs rounding.
const SLACK: f64 = 1.0 / 128.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Circle {
        centre: Vec2,
        radius: f32,
    },
    /// Convex or not, in either winding. Two points make a line.
    Polygon(Vec<Vec2>),
}

impl Shape {
    pub fn rectangle(min: Vec2, max: Vec2) -> Self {
        Self::Polygon(Self::corners(min, max).into())
    }

    pub fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
        [min, min.with_x(max.x), max, min.with_y(max.y)]
    }

    pub fn check(&self) -> Checked {
        match self {
            Self::Circle { centre, radius } => {
                check::point("center", *centre)?;
                check::length("radius", *radius).map(drop)
            }
            Self::Polygon(points) if (2..=MAX_POLYGON_POINTS).contains(&points.len()) => {
                check::points("polygon", points)?;
                if points.len() <= MAX_POLYGON_CROSSINGS {
                    return Ok(());
                }
                match most_crossings(points) {
                    ..=MAX_POLYGON_CROSSINGS => Ok(()),
                    found => check::refuse(
                        "polygon",
                        format_args!(
                            "crossed at most {MAX_POLYGON_CROSSINGS} times by any level line"
                        ),
                        format_args!("crossed {found} times"),
                    ),
                }
            }
            Self::Polygon(points) => check::refuse(
                "polygon",
                format_args!("2 to {MAX_POLYGON_POINTS} points long"),
                format_args!("{} long", points.len()),
            ),
        }
    }

    /// The top-left and bottom-right corners of the box round the shape.
    pub fn extent(&self) -> (DVec2, DVec2) {
        match self {
            Self::Circle { centre, radius } => {
                let (centre, radius) = (centre.as_dvec2(), f64::from(*radius));
                (centre - radius, centre + radius)
            }
            Self::Polygon(points) => (points.iter().map(|point| point.as_dvec2()))
                .fold((DVec2::MAX, DVec2::MIN), |(min, max), point| {
                    (min.min(point), max.max(point))
                }),
        }
    }

    /// Holds every covered cell, inside the grid or not.
    pub fn bounds(&self, grid: &Grid) -> CellRect {
        let (min, max) = self.extent();
        let min = floor(in_cells(grid, min) + SLACK);
        let last = floor(in_cells(grid, max) - SLACK).max(min);
        CellRect { min, end: last + 1 }
    }

    /// Calls `cover` with a row and columns until it has had every covered cell of `within`, some
    /// of them more than once.
    pub fn rasterise(&self, grid: &Grid, within: CellRect, mut cover: impl FnMut(i32, Range<i32>)) {
        let within = within.intersection(self.bounds(grid));
        if within.is_empty() {
            return;
        }
        let rows = within.min.y..within.end.y;
        let cover = |y, left: f64, right: f64| {
            let ends = floor(DVec2::new(left, right));
            let columns = ends.x.max(within.min.x)..(ends.y + 1).min(within.end.x);
            if !columns.is_empty() {
                cover(y, columns);
            }
        };
        match self {
            Self::Circle { centre, radius } => {
                let radius = f64::from(*radius) / f64::from(grid.cell_size);
                cover_circle(in_cells(grid, centre.as_dvec2()), radius, rows, cover);
            }
            Self::Polygon(points) => {
                let points = points.iter().map(|point| in_cells(grid, point.as_dvec2()));
                cover_polygon(&points.collect::<Vec<_>>(), rows, cover);
            }
        }
    }
}

/// The most edges that one horizontal line passes through.
fn most_crossings(points: &[Vec2]) -> usize {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let mut ends: Vec<(f32, isize)> = edges
        .flat_map(|(a, b)| [(a.y.min(b.y) + 0.0, 1), (a.y.max(b.y) + 0.0, -1)])
        .collect();
    ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let open = ends.iter().scan(0, |open, end| {
        *open += end.1;
        Some(*open)
    });
    open.max().unwrap_or(0) as usize
}

pub(crate) fn in_cells(grid: &Grid, position: DVec2) -> DVec2 {
    (position - grid.anchor.as_dvec2()) / f64::from(grid.cell_size)
}

pub(crate) fn floor(cells: DVec2) -> IVec2 {
    let limit = DVec2::splat(f64::from(1 << 28));
    let cells = cells.clamp(-limit, limit);
    let truncated = cells.as_ivec2();
    truncated - IVec2::from(truncated.as_dvec2().cmpgt(cells))
}

fn cover_circle(
    centre: DVec2,
    radius: f64,
    rows: Range<i32>,
    mut cover: impl FnMut(i32, f64, f64),
) {
    // A dot is drawn where its bounds are.
    let centre = if radius < SLACK {
        centre - radius + SLACK
    } else {
        centre
    };
    let radius = (radius - SLACK).max(0.0);
    for y in rows {
        let rise = centre.y.clamp(f64::from(y), f64::from(y + 1)) - centre.y;
        let half = (radius * radius - rise * rise).max(0.0).sqrt();
        cover(y, centre.x - half, centre.x + half);
    }
}

/// Covers the cells that the outline passes through, and then those whose centres lie inside it.
fn cover_polygon(points: &[DVec2], rows: Range<i32>, mut cover: impl FnMut(i32, f64, f64)) {
    let edges = || points.iter().zip(points.iter().cycle().skip(1));
    let area: f64 = edges()
        .map(|(a, b)| (a - points[0]).perp_dot(b - points[0]))
        .sum();
    let mut crossings = Vec::new();
    for (&a, &b) in edges() {
        let ends = floor(DVec2::new(a.y.min(b.y) - SLACK, a.y.max(b.y) + SLACK));
        let near = ends.x.max(rows.start)..(ends.y + 1).min(rows.end);
        if near.is_empty() {
            continue;
        }
        // Drawn a little inside the polygon, and short enough not to leave it at a sharp corner.
        let along = (b - a).normalize_or_zero();
        let inward = along.perp() * SLACK.copysign(area);
        let trim = along * (a.distance(b) / 2.0).min(4.0 * SLACK);
        let (from, to) = (a + inward + trim, b + inward - trim);
        for y in near {
            if let Some((left, right)) = part_in_row(from, to, f64::from(y)) {
                cover(y, left, right);
            }
            let middle = f64::from(y) + 0.5;
            if (a.y <= middle) != (b.y <= middle) {
                crossings.push((y, x_at(a, b, middle)));
            }
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for [(y, left), (_, right)] in crossings.as_chunks().0 {
        cover(*y, left + 0.5, right - 0.5);
    }
}

pub(super) fn x_at(a: DVec2, b: DVec2, y: f64) -> f64 {
    a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y))
}

/// How far left and right the line from `a` to `b` goes in the row that starts at `top`.
pub(crate) fn part_in_row(a: DVec2, b: DVec2, top: f64) -> Option<(f64, f64)> {
    let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
    if b.y < top || a.y >= top + 1.0 {
        return None;
    }
    let enters = if a.y < top { x_at(a, b, top) } else { a.x };
    let leaves = if b.y > top + 1.0 {
        x_at(a, b, top + 1.0)
    } else {
        b.x
    };
    Some((enters.min(leaves), enters.max(leaves)))
}
