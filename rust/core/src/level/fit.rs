//! Chooses a grid for a level.
//!
//! A cell is a whole fraction of a tile: the tile itself if that is exact, and otherwise small
//! enough that a passage one tile wide stays open.

use glam::{DVec2, IVec2, Vec2};

use super::{Level, TileKind, TileLayer};
use crate::check::{self, Checked};
use crate::terrain::{CellRect, Grid, MAX_GRID_SIDE, Shape};

pub const MAX_CELLS_PER_TILE: i32 = 16;

/// Cells that lie wholly in a band form a chain, at any angle, if it is 2√2 cells wide.
const CELLS_ACROSS_A_PASSAGE: f32 = 3.0;
/// Cells are split for the sake of partly covered tiles only while there are no more than this.
const MAX_CELLS_FOR_DETAIL: i64 = 1 << 20;
/// The share of a tile that its walls may cover beyond their polygons.
const TOLERATED_EXCESS: f32 = 0.25;
/// In tiles: room to walk round walls at the edge of a level that goes on beyond them.
const OPEN_MARGIN: i32 = 8;
/// In cells. Rounding moves a tile's edge by less.
const ALIGNED_WITHIN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub grid: Grid,
    /// The level is too large for cells that keep every passage open.
    pub too_coarse: bool,
}

impl Level {
    /// `current`, changed as far as the level has a say. `cells_per_tile` 0 chooses. A grid that
    /// `slides` keeps its size.
    pub fn fit(&self, current: Grid, cells_per_tile: i32, slides: bool) -> Checked<Fit> {
        let (mut grid, mut too_coarse) = (current, false);
        for layer in &self.layers {
            check::point("a tile layer's position", layer.transform.translation)?;
            check::within("a tile's side", layer.tile_side(), 0.01..=100_000.0)?;
            check::within(
                "a tile layer's area scale",
                layer.transform.matrix2.determinant().abs(),
                1e-8..=1e8,
            )?;
        }
        let deciding = self.deciding_layers();
        if let Some(main) = self.main_layer() {
            let extent = self.extent(main).filter(|_| !slides);
            let grid_at = |split: i32| {
                let grid = Grid {
                    anchor: main.transform.translation,
                    cell_size: main.tile_side() / split as f32,
                    ..current
                };
                extent
                    .as_ref()
                    .map_or(grid, |extent| grid.around(extent.bounds(&grid)))
            };
            let mut split = cells_per_tile;
            if split == 0 {
                let wanted = choose_split(&deciding, grid_at);
                let fits = |&split: &i32| grid_at(split).size.max_element() <= MAX_GRID_SIDE;
                split = (1..=wanted).rfind(fits).unwrap_or(1);
                too_coarse = !deciding.iter().all(|layer| layer.suits(&grid_at(split)));
            }
            grid = grid_at(split);
        } else if let Some(image) = self.image.as_ref().filter(|_| !slides) {
            grid = grid.around(CellRect::new(IVec2::ZERO, image.size));
        }
        if grid.size.max_element() > MAX_GRID_SIDE {
            let allowed =
                format_args!("at most {MAX_GRID_SIDE} cells a side, unless `follow_target` is on");
            return check::refuse(
                "the level",
                allowed,
                format_args!("{} by {}", grid.size.x, grid.size.y),
            );
        }
        grid.check()?;
        Ok(Fit { grid, too_coarse })
    }

    /// The layers whose tiles' edges matter to who gets through.
    fn deciding_layers(&self) -> Vec<&TileLayer> {
        let decides = |layer: &&TileLayer| {
            layer
                .kinds
                .iter()
                .any(|kind| kind.has_wall() || !self.empty_is_walkable)
        };
        let deciding: Vec<_> = self.layers.iter().filter(decides).collect();
        if deciding.is_empty() {
            self.layers.iter().take(1).collect()
        } else {
            deciding
        }
    }

    /// The layer that the grid lines up with.
    pub(super) fn main_layer(&self) -> Option<&TileLayer> {
        self.deciding_layers()
            .into_iter()
            .min_by(|a, b| a.tile_side().total_cmp(&b.tile_side()))
    }

    /// The global corners of the box round all tiles.
    pub(super) fn tile_extent(&self) -> Option<(Vec2, Vec2)> {
        let boxes = self
            .layers
            .iter()
            .filter(|layer| !layer.tiles.is_empty())
            .map(|layer| {
                let centres = layer.centres(Vec2::ZERO, 1.0);
                let (min, max) =
                    layer
                        .tiles
                        .iter()
                        .fold((DVec2::MAX, DVec2::MIN), |(min, max), tile| {
                            let centre = centres.of(tile.at.as_ivec2());
                            (min.min(centre), max.max(centre))
                        });
                let (before, after) =
                    Shape::Polygon(layer.oriented(&layer.lattice.outline)).extent();
                ((min + before).as_vec2(), (max + after).as_vec2())
            });
        boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// What the grid has to cover.
    fn extent(&self, main: &TileLayer) -> Option<Shape> {
        let (mut min, mut max) = self.tile_extent()?;
        let mut goes_on = false;
        if self
            .layers
            .iter()
            .flat_map(|layer| &layer.kinds)
            .all(TileKind::has_wall)
            && self.empty_is_walkable
        {
            for &point in &self.landmarks {
                goes_on |= point.clamp(min, max) != point;
                (min, max) = (min.min(point), max.max(point));
            }
        }
        let margin = if goes_on {
            OPEN_MARGIN as f32 * main.tile_side()
        } else {
            0.0
        };
        Some(Shape::rectangle(min - margin, max + margin))
    }
}

fn choose_split(layers: &[&TileLayer], grid_at: impl Fn(i32) -> Grid) -> i32 {
    let all = |split, test: fn(&TileLayer, &Grid) -> bool| {
        layers.iter().all(|layer| test(layer, &grid_at(split)))
    };
    let Some(mut split) = (1..=8).find(|&split| all(split, TileLayer::is_aligned)) else {
        return [4, 8]
            .into_iter()
            .find(|&split| all(split, TileLayer::suits))
            .unwrap_or(MAX_CELLS_PER_TILE);
    };
    let affordable =
        |split| grid_at(split).size.as_i64vec2().element_product() <= MAX_CELLS_FOR_DETAIL;
    while split < 4 && affordable(split * 2) && !all(split, TileLayer::shows_detail) {
        split *= 2;
    }
    split
}

impl TileLayer {
    /// Whether every tile's edges lie on the lines of `grid`.
    pub(super) fn is_aligned(&self, grid: &Grid) -> bool {
        let centres = self.centres(grid.anchor, grid.cell_size);
        let in_cells = |point: &Vec2| point.as_dvec2() / f64::from(grid.cell_size);
        let outline: Vec<_> = self
            .oriented(&self.lattice.outline)
            .iter()
            .map(in_cells)
            .collect();
        let whole = |point: DVec2| point.abs_diff_eq(point.round(), ALIGNED_WITHIN);
        outline
            .array_windows()
            .all(|[a, b]| (b - a).abs().min_element() < ALIGNED_WITHIN)
            && whole(centres.period.x_axis)
            && whole(centres.period.y_axis)
            && centres
                .first
                .iter()
                .all(|centre| outline.iter().all(|corner| whole(centre + corner)))
    }

    fn suits(&self, grid: &Grid) -> bool {
        self.is_aligned(grid) || grid.cell_size * CELLS_ACROSS_A_PASSAGE <= self.passage_width()
    }

    /// How wide a row of open tiles is at its narrowest.
    fn passage_width(&self) -> f32 {
        let outline = self.oriented(&self.lattice.outline);
        let [a, b, c] = [1, 2, 3].map(|corner| outline[corner] - outline[corner - 1]);
        if outline.len() > 4 {
            return a.length().min(b.length()).min(c.length());
        }
        let narrower = a.perp_dot(b).abs() / a.length().max(b.length());
        let steps = (self.lattice.centres.iter())
            .map(|centre| (centre - self.lattice.centres[0]) / self.lattice.size);
        let like_bricks = self.lattice.outline[0].abs() == self.lattice.size / 2.0
            && steps.into_iter().any(|step| step != step.round());
        if like_bricks {
            narrower / 2.0
        } else {
            narrower
        }
    }

    /// Whether no kind of tile blocks much more of `grid` than its polygons do.
    fn shows_detail(&self, grid: &Grid) -> bool {
        let tile = self.oriented(&self.lattice.outline);
        let corner = Shape::Polygon(tile.clone()).extent().0.as_vec2();
        let tolerated = TOLERATED_EXCESS * 4.0 * corner.element_product();
        let covered_area = |kind: &TileKind, cell_size: f32| {
            let grid = Grid {
                anchor: corner,
                cell_size,
                ..*grid
            };
            let near = Shape::rectangle(corner * 3.0, corner * -3.0).bounds(&grid);
            let mut cells = Vec::new();
            for polygon in &kind.polygons {
                let cover =
                    |y, columns: std::ops::Range<i32>| cells.extend(columns.map(|x| (y, x)));
                Shape::Polygon(self.oriented(polygon)).rasterise(&grid, near, cover);
            }
            cells.sort_unstable();
            cells.dedup();
            cells.len() as f32 * cell_size * cell_size
        };
        let finest = self.tile_side() / MAX_CELLS_PER_TILE as f32;
        self.palette.iter().all(|kind| {
            covered_area(kind, grid.cell_size) - covered_area(kind, finest) <= tolerated
        })
    }
}
