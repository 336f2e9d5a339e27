//! The main field as a heat map and as arrows. Both read a bounded number of the cells in view.

use flowfield_core::field::{FieldId, Reading, Walker};
use flowfield_core::terrain::CellRect;
use flowfield_core::world::World;
use glam::{IVec2, Vec2, Vec3};
use godot::classes::RenderingServer;
use godot::classes::image::Format;
use godot::prelude::*;

use super::item::Item;
use crate::convert::ToEngine;

/// The most samples along the longer side of the view.
const HEAT_SAMPLES: i32 = 128;
const ARROW_SAMPLES: i32 = 64;

/// From the goal to the farthest ground in view.
const RAMP: [Vec3; 4] = [
    Vec3::new(255.0, 240.0, 60.0),
    Vec3::new(60.0, 200.0, 110.0),
    Vec3::new(40.0, 110.0, 220.0),
    Vec3::new(70.0, 20.0, 130.0),
];
const HEAT_OPACITY: u8 = 150;

/// Squares of cells that cover the view, of which the middle cell is read. They are fixed in the
/// world, so that the picture does not swim as the camera moves.
struct Patches {
    side: i32,
    all: CellRect,
}

impl Patches {
    fn new(seen: CellRect, grid: CellRect, most: i32) -> Self {
        let cells = seen.intersection(grid);
        let side = (cells.size().max_element() as u32)
            .div_ceil(most as u32)
            .next_power_of_two() as i32;
        let all = CellRect {
            min: cells.min.div_euclid(IVec2::splat(side)),
            end: (cells.end + side - 1).div_euclid(IVec2::splat(side)),
        };
        Self {
            side,
            all: if cells.is_empty() {
                CellRect::EMPTY
            } else {
                all
            },
        }
    }

    fn middles(&self) -> impl Iterator<Item = IVec2> {
        self.all
            .iter()
            .map(|patch| patch * self.side + self.side / 2)
    }
}

/// As agents have it, so that a moving goal forces no rebuild.
fn main_field(world: &mut World) -> Reading<'_> {
    world
        .fields
        .read(
            &mut world.terrain,
            &world.workers,
            FieldId::MAIN,
            Walker::POINT,
        )
        .lagging()
}

pub fn show_distances(item: &mut Item, world: &mut World, seen: CellRect) {
    let grid = *world.terrain.grid();
    let patches = Patches::new(seen, grid.cells(), HEAT_SAMPLES);
    let mut field = main_field(world);
    let distances: Vec<_> = patches
        .middles()
        .map(|cell| field.distance(grid.centre(cell)))
        .collect();
    // A few very costly cells must not leave all the others one colour.
    let mut finite: Vec<_> = distances
        .iter()
        .copied()
        .filter(|distance| distance.is_finite())
        .collect();
    finite.push(grid.cell_size);
    let place = finite.len() * 49 / 50;
    let farthest = grid
        .cell_size
        .max(*finite.select_nth_unstable_by(place, f32::total_cmp).1);
    let pixels: Vec<_> = distances
        .iter()
        .map(|distance| heat(distance / farthest))
        .collect();
    let cells = CellRect {
        min: patches.all.min * patches.side,
        end: patches.all.end * patches.side,
    };
    item.show(
        &grid,
        cells,
        patches.all.size(),
        Format::RGBA8,
        &pixels.as_flattened().into(),
    );
}

fn heat(share: f32) -> [u8; 4] {
    if !share.is_finite() {
        return [0; 4];
    }
    let along = share.min(1.0) * (RAMP.len() - 1) as f32;
    let stop = (along as usize).min(RAMP.len() - 2);
    let color = RAMP[stop].lerp(RAMP[stop + 1], along - stop as f32);
    color.as_u8vec3().extend(HEAT_OPACITY).into()
}

pub fn show_arrows(item: &mut Item, world: &mut World, seen: CellRect) {
    let grid = *world.terrain.grid();
    let patches = Patches::new(seen, grid.cells(), ARROW_SAMPLES);
    let length = 0.35 * patches.side as f32 * grid.cell_size;
    let mut field = main_field(world);
    let mut lines = Vec::new();
    for cell in patches.middles() {
        let (centre, half) = (grid.centre(cell), field.cell_direction(cell) * length);
        let (tip, back, aside) = (centre + half, centre + half * 0.3, half.perp() * 0.45);
        if half != Vec2::ZERO {
            lines.extend([centre - half, tip, back + aside, tip, back - aside, tip]);
        }
    }
    item.clear();
    if !lines.is_empty() {
        RenderingServer::singleton().canvas_item_add_multiline(
            item.rid,
            &lines.engine(),
            &[Color::WHITE].into(),
        );
    }
}
