//! Works out what a level costs in each cell.
//!
//! Tiles of one kind that lie alike on the grid cover the same pattern of cells, so each pattern is
//! rasterised once and then stamped.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2};

use super::{CostImage, Level, TileKind, TileLayer};
use crate::terrain::shape::{floor, in_cells, part_in_row};
use crate::terrain::{CellRect, Grid, Shape, WALL};

/// A tile's place within a cell is rounded to one of this many a side.
const PHASES: i32 = 64;
/// A cell that no tile has covered yet.
const EMPTY: u8 = 0;
/// Tiles that reach farther than this many cells are not worth a stamp, and are drawn directly.
const MAX_STAMP_REACH: i32 = 256;

const GAP: TileKind = TileKind {
    polygons: Vec::new(),
    cost: WALL,
};

impl Level {
    /// Row by row. `cells` lie in `grid`, which [`Self::fit`] gave.
    pub fn costs(&self, grid: &Grid, cells: CellRect) -> Vec<u8> {
        let main = self.main_layer().filter(|_| !self.empty_is_walkable);
        let askew = main.filter(|layer| !layer.is_aligned(grid));
        // A gap is known by its centre, which may lie outside the cells that it reaches into.
        let margin = askew.map_or(0, |layer| reach(grid, layer, &GAP).min(MAX_STAMP_REACH));
        let mut canvas = Canvas::new(cells.grown(margin));
        for layer in &self.layers {
            let tiles = layer
                .tiles
                .iter()
                .map(|tile| (tile.at.as_ivec2(), tile.kind as usize));
            canvas.stamp_tiles(grid, layer, &layer.kinds, tiles);
        }
        if let Some(layer) = askew {
            canvas.wall_up_gaps(grid, layer);
            canvas.crop(grid, cells);
        }
        let unpaved = if main.is_some() { WALL } else { 1 };
        for cost in &mut canvas.costs {
            *cost = if *cost == EMPTY { unpaved } else { *cost };
        }
        for wall in &self.walls {
            wall.rasterise(grid, cells, |y, columns| canvas.raise(y, columns, WALL));
        }
        if let Some(image) = &self.image {
            let area = match self.tile_extent() {
                Some((min, max)) => Shape::rectangle(min, max).bounds(grid),
                None => CellRect::new(IVec2::ZERO, image.size),
            };
            canvas.stretch(image, area);
        }
        canvas.costs
    }
}

struct Canvas {
    cells: CellRect,
    costs: Vec<u8>,
}

/// A row, its columns and their cost, counted from the cell that holds the tile's centre.
type Span = (i32, Range<i32>, u8);

impl Canvas {
    fn new(cells: CellRect) -> Self {
        let costs = vec![EMPTY; cells.size().element_product() as usize];
        Self { cells, costs }
    }

    fn crop(&mut self, grid: &Grid, cells: CellRect) {
        let rows: Vec<_> = grid
            .around(self.cells)
            .rows(cells)
            .map(|row| &self.costs[row])
            .collect();
        (self.costs, self.cells) = (rows.concat(), cells);
    }

    #[inline]
    fn raise(&mut self, y: i32, columns: Range<i32>, least: u8) {
        let CellRect { min, end } = self.cells;
        let (left, right) = (columns.start.max(min.x), columns.end.min(end.x));
        if (min.y..end.y).contains(&y) && left < right {
            let start = ((y - min.y) * (end.x - min.x) + left - min.x) as usize;
            for cost in &mut self.costs[start..][..(right - left) as usize] {
                *cost = least.max(*cost);
            }
        }
    }

    fn stamp_tiles(
        &mut self,
        grid: &Grid,
        layer: &TileLayer,
        kinds: &[TileKind],
        tiles: impl Iterator<Item = (IVec2, usize)>,
    ) {
        let centres = layer.centres(grid.anchor, grid.cell_size);
        let reaches: Vec<_> = kinds.iter().map(|kind| reach(grid, layer, kind)).collect();
        // For each kind and phase, its place in `stamps`, or 0.
        let mut known = vec![0_u32; kinds.len() * (PHASES * PHASES) as usize];
        let mut stamps = vec![Vec::new()];
        for (tile, kind) in tiles {
            let centre = centres.of(tile) + 0.5 / f64::from(PHASES);
            let cell = floor(centre);
            if !self.cells.grown(reaches[kind]).contains(cell) {
                continue;
            }
            let phase = ((centre - cell.as_dvec2()) * f64::from(PHASES)).as_ivec2() & (PHASES - 1);
            let draw = |within| draw_tile(grid, layer, &kinds[kind], phase, within);
            let place = &mut known
                [kind * (PHASES * PHASES) as usize + (phase.x + phase.y * PHASES) as usize];
            if reaches[kind] > MAX_STAMP_REACH {
                stamps[0] = draw(self.cells.moved(-cell));
            } else if *place == 0 {
                *place = stamps.len() as u32;
                stamps.push(draw(CellRect::EMPTY.grown(MAX_STAMP_REACH + 1)));
            }
            for (y, columns, cost) in &stamps[*place as usize] {
                self.raise(
                    cell.y + y,
                    cell.x + columns.start..cell.x + columns.end,
                    *cost,
                );
            }
        }
    }

    /// Makes wall tiles of the places with no tile, so that floors which touch only at a corner
    /// stay apart.
    fn wall_up_gaps(&mut self, grid: &Grid, layer: &TileLayer) {
        let centres = layer.centres(grid.anchor, grid.cell_size);
        let CellRect { min, end } = self.cells;
        let to_tiles = centres.period.inverse() * 2.0;
        let corners = [min, end, min.with_x(end.x), min.with_y(end.y)]
            .map(|corner| floor(to_tiles * (corner.as_dvec2() - centres.first[0])));
        let tiles = (corners.iter()).fold(CellRect::EMPTY, |all, &tile| {
            all.union(CellRect::new(tile, IVec2::ONE))
        });
        // Tiles far smaller than cells have no corners to speak of.
        if tiles.size().as_i64vec2().element_product() > 4 * self.costs.len() as i64 {
            return;
        }
        let is_gap = |&tile: &IVec2| {
            let cell = floor(centres.of(tile));
            let local = cell - min;
            self.cells.contains(cell)
                && self.costs[(local.x + local.y * (end.x - min.x)) as usize] == EMPTY
        };
        let gaps: Vec<_> = tiles.grown(2).iter().filter(is_gap).collect();
        self.stamp_tiles(grid, layer, &[GAP], gaps.into_iter().map(|tile| (tile, 0)));
    }

    /// A cell takes the highest cost of the pixels that it covers.
    fn stretch(&mut self, image: &CostImage, area: CellRect) {
        let pixels = |cell: i32, axis: usize| {
            let (from, side, length) = (cell - area.min[axis], image.size[axis], area.size()[axis]);
            let (from, side, length) = (from as u64, side as u64, length as u64);
            (from * side / length) as usize..((from + 1) * side).div_ceil(length) as usize
        };
        let cells = area.intersection(self.cells);
        let columns: Vec<_> = (cells.min.x..cells.end.x).map(|x| pixels(x, 0)).collect();
        for y in cells.min.y..cells.end.y {
            for row in pixels(y, 1) {
                let row = &image.costs[row * image.size.x as usize..];
                for (x, pixels) in (cells.min.x..).zip(&columns) {
                    self.raise(
                        y,
                        x..x + 1,
                        row[pixels.clone()]
                            .iter()
                            .fold(1, |most, &cost| cost.max(most)),
                    );
                }
            }
        }
    }
}

/// How many cells from its centre a tile may cover.
fn reach(grid: &Grid, layer: &TileLayer, kind: &TileKind) -> i32 {
    let points = kind
        .polygons
        .iter()
        .chain([&layer.lattice.outline])
        .flat_map(|points| layer.oriented(points));
    let farthest = points.fold(0.0, |farthest, point| {
        point.abs().max_element().max(farthest)
    });
    ((farthest / grid.cell_size) as i32).saturating_add(2)
}

/// The spans, sorted and merged, that a tile covers `within` some cells round its own.
fn draw_tile(
    grid: &Grid,
    layer: &TileLayer,
    kind: &TileKind,
    phase: IVec2,
    within: CellRect,
) -> Vec<Span> {
    let grid = Grid {
        anchor: phase.as_vec2() * (-grid.cell_size / PHASES as f32),
        ..*grid
    };
    let outline = layer.oriented(&layer.lattice.outline);
    let mut spans = Vec::new();
    let whole = (kind.cost == WALL).then_some(&layer.lattice.outline);
    for polygon in kind.polygons.iter().chain(whole) {
        Shape::Polygon(layer.oriented(polygon))
            .rasterise(&grid, within, |y, columns| spans.push((y, columns, WALL)));
    }
    spans.sort_unstable_by_key(|(y, columns, _)| (*y, columns.start));
    spans.dedup_by(|next, kept| {
        let joins = next.0 == kept.0 && next.1.start <= kept.1.end;
        if joins {
            kept.1.end = kept.1.end.max(next.1.end);
        }
        joins
    });
    let walls = spans.len();
    for (y, columns) in centres_inside(&grid, outline, within) {
        let hides =
            |wall: &Span| wall.0 == y && wall.1.start <= columns.start && columns.end <= wall.1.end;
        if !spans[..walls].iter().any(hides) {
            spans.push((y, columns, kind.cost));
        }
    }
    spans
}

/// The cells whose centres lie in a convex outline, or so near it that rounding may have moved them.
fn centres_inside(
    grid: &Grid,
    outline: Vec<Vec2>,
    within: CellRect,
) -> impl Iterator<Item = (i32, Range<i32>)> {
    const NEAR: f64 = 1.0 / PHASES as f64;
    let points: Vec<_> = outline
        .iter()
        .map(|point| in_cells(grid, point.as_dvec2()))
        .collect();
    let bounds = Shape::Polygon(outline).bounds(grid).intersection(within);
    (bounds.min.y..bounds.end.y).filter_map(move |y| {
        // Magnified, so that the thin strip through the centres is one row high.
        let magnified =
            |point: &DVec2| point.with_y((point.y - f64::from(y) - 0.5 + NEAR) / (2.0 * NEAR));
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let parts = edges.filter_map(|(a, b)| part_in_row(magnified(a), magnified(b), 0.0));
        let (left, right) = parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let ends = floor(DVec2::new(left + 0.5 - NEAR, right + 0.5 + NEAR));
        Some((y, ends.x..ends.y))
    })
}
