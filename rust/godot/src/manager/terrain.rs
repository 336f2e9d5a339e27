//! The grid and its costs.

use flowfield_core::check::{self, Checked};
use flowfield_core::terrain::{CellRect, Grid, GroundId, MAX_GRID_SIDE, WALL};
use godot::prelude::*;

use super::FlowFieldManager;
use crate::convert::{ToCore, ToEngine};
use crate::logged::{Logged, attempt};

accessors!(
    get_grid_width,
    set_grid_width,
    get_grid_height,
    set_grid_height,
    get_cell_size,
    set_cell_size
);
accessors!(
    get_grid_origin,
    set_grid_origin,
    get_bounded,
    set_bounded,
    get_cost_field,
    set_cost_field
);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Sets a cell's cost, from 1 to [constant WALL]. It replaces a wall from [method fill_breakable], and lies beneath any obstacle.
    #[func]
    fn set_cost(&mut self, cell: Vector2i, cost: i64) {
        attempt("set_cost", || {
            self.world
                .terrain
                .set_cost(cell.core(), checked_cost(cost)?)
        });
    }

    /// A cell's cost, with any obstacle or breakable wall on it. Outside the grid it is [constant WALL] if [member bounded], and 1 if not.
    #[func]
    fn get_cost(&mut self, cell: Vector2i) -> i64 {
        self.follow_obstacles();
        self.world
            .terrain
            .ground(GroundId::WALKING)
            .cost(cell.core())
            .into()
    }

    /// [method get_cost] of every cell, in the order of [member cost_field].
    #[func]
    fn get_costs(&mut self) -> PackedByteArray {
        self.follow_position();
        let (grid, mut costs) = (self.grid(), PackedByteArray::new());
        costs.resize(grid.cell_count());
        let ground = self.world.terrain.ground(GroundId::WALKING);
        for (y, row) in (grid.origin.y..).zip(costs.as_mut_slice().chunks_mut(grid.size.x as usize))
        {
            ground.read_costs(grid.origin.with_y(y), row);
        }
        costs
    }

    /// Sets the cost of every cell in `rect` that is inside the grid.
    #[func]
    fn fill_cost(&mut self, rect: Rect2i, cost: i64) {
        attempt("fill_cost", || {
            let cells = checked_cells("rect's size", rect)?;
            self.world.terrain.fill_cost(cells, checked_cost(cost)?)
        });
    }

    /// The cell that holds a global position, inside the grid or not.
    #[func]
    fn world_to_cell(&mut self, position: Vector2) -> Vector2i {
        self.follow_position();
        attempt("world_to_cell", || {
            Ok(self
                .grid()
                .cell_at(check::point("position", position.core())?)
                .engine())
        })
    }

    /// The global position of a cell's centre.
    #[func]
    fn cell_to_world(&mut self, cell: Vector2i) -> Vector2 {
        self.follow_position();
        self.grid().centre(cell.core()).engine()
    }

    #[func]
    pub(super) fn get_grid_width(&self) -> i64 {
        self.grid().size.x.into()
    }

    #[func]
    pub(super) fn set_grid_width(&mut self, value: i64) {
        self.change_grid("grid_width", |grid| {
            checked_side("grid_width", value).map(|side| grid.size.x = side)
        });
    }

    #[func]
    pub(super) fn get_grid_height(&self) -> i64 {
        self.grid().size.y.into()
    }

    #[func]
    pub(super) fn set_grid_height(&mut self, value: i64) {
        self.change_grid("grid_height", |grid| {
            checked_side("grid_height", value).map(|side| grid.size.y = side)
        });
    }

    #[func]
    pub(super) fn get_cell_size(&self) -> f32 {
        self.grid().cell_size
    }

    #[func]
    pub(super) fn set_cell_size(&mut self, cell_size: f32) {
        self.world
            .terrain
            .set_grid(Grid {
                cell_size,
                ..self.grid()
            })
            .logged("cell_size");
    }

    #[func]
    pub(super) fn get_grid_origin(&self) -> Vector2i {
        self.grid().origin.engine()
    }

    #[func]
    pub(super) fn set_grid_origin(&mut self, value: Vector2i) {
        let origin = value.core();
        self.world
            .terrain
            .set_grid(Grid {
                origin,
                ..self.grid()
            })
            .logged("grid_origin");
    }

    #[func]
    pub(super) fn get_bounded(&self) -> bool {
        self.grid().bounded
    }

    #[func]
    pub(super) fn set_bounded(&mut self, bounded: bool) {
        self.world
            .terrain
            .set_grid(Grid {
                bounded,
                ..self.grid()
            })
            .logged("bounded");
    }

    #[func]
    pub(super) fn get_cost_field(&self) -> PackedByteArray {
        self.world.terrain.painted_costs().into()
    }

    #[func]
    pub(super) fn set_cost_field(&mut self, value: PackedByteArray) {
        self.world
            .terrain
            .set_costs(value.as_slice())
            .logged("cost_field");
    }
}

impl FlowFieldManager {
    /// Takes in where this node and the obstacle nodes are. Every call that takes or gives a position
    /// on the grid begins with this, as Godot reports a move only at the end of the frame.
    pub(crate) fn follow_position(&mut self) {
        self.follow_anchor();
        self.follow_obstacles();
    }

    pub(super) fn follow_anchor(&mut self) {
        let anchor = self.base().get_global_position().core();
        if anchor != self.grid().anchor && check::point("position", anchor).is_ok() {
            self.world
                .terrain
                .set_grid(Grid {
                    anchor,
                    ..self.grid()
                })
                .logged("position");
        }
    }

    fn grid(&self) -> Grid {
        *self.world.terrain.grid()
    }

    fn change_grid(&mut self, call: &str, change: impl FnOnce(&mut Grid) -> Checked) {
        let mut grid = self.grid();
        change(&mut grid)
            .and_then(|()| self.world.terrain.set_grid(grid))
            .logged(call);
    }
}

pub(super) fn checked_cells(argument: &'static str, rect: Rect2i) -> Checked<CellRect> {
    check::within(argument, rect.size.core().min_element(), 0..=i32::MAX)?;
    Ok(CellRect::new(rect.position.core(), rect.size.core()))
}

pub(super) fn checked_cost(cost: i64) -> Checked<u8> {
    Ok(check::within("cost", cost, 1..=WALL.into())? as u8)
}

fn checked_side(argument: &'static str, side: i64) -> Checked<i32> {
    Ok(check::within(argument, side, 1..=MAX_GRID_SIDE.into())? as i32)
}
