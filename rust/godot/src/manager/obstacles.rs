//! Obstacles that a script stamps and lifts, and breakable walls.

use flowfield_core::check::{self, Checked};
use flowfield_core::terrain::{Effect, GroundId, Keeper, Obstacle, ObstacleId, Shape, WALL};
use godot::prelude::*;

use super::FlowFieldManager;
use super::terrain::checked_cells;
use crate::convert::ToCore;
use crate::logged::attempt;
use crate::nodes::FlowObstacle2D;
use crate::nodes::registry::living;

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Lays an obstacle on every cell that the circle reaches into, and returns its id for [method lift_stamp], or 0 if it was refused. `cost` is from 1 to [constant WALL], and `mode` one of the `STAMP_*` constants. Where stamps overlap, the highest cost holds.
    #[func]
    fn stamp_circle(
        &mut self,
        center: Vector2,
        radius: f32,
        #[opt(default = 255)] cost: i64,
        #[opt(default = 0)] mode: i64,
    ) -> i64 {
        let centre = center.core();
        self.stamp(
            "stamp_circle",
            Ok(Shape::Circle { centre, radius }),
            cost,
            mode,
        )
    }

    /// As [method stamp_circle], for a rectangle in global coordinates.
    #[func]
    fn stamp_rect(
        &mut self,
        rect: Rect2,
        #[opt(default = 255)] cost: i64,
        #[opt(default = 0)] mode: i64,
    ) -> i64 {
        let area = rect.core();
        let checked = check::points("rect", &[area.min, area.max])
            .and(check::length("rect's size", rect.size.core().min_element()));
        self.stamp(
            "stamp_rect",
            checked.map(|_| Shape::rectangle(area.min, area.max)),
            cost,
            mode,
        )
    }

    /// As [method stamp_circle], for a polygon of up to 4,096 points, convex or not. Two points make a line.
    #[func]
    fn stamp_polygon(
        &mut self,
        polygon: PackedVector2Array,
        #[opt(default = 255)] cost: i64,
        #[opt(default = 0)] mode: i64,
    ) -> i64 {
        self.stamp(
            "stamp_polygon",
            Ok(Shape::Polygon(polygon.core().to_vec())),
            cost,
            mode,
        )
    }

    /// Removes a stamp, which uncovers what lies beneath it. Returns `false`, without an error, if there is none with this id.
    #[func]
    fn lift_stamp(&mut self, id: i64) -> bool {
        id > 0 && self.world.terrain.remove_obstacle(ObstacleId(id))
    }

    /// The ids of the stamps that cover a cell, oldest first.
    #[func]
    fn get_stamps_at(&mut self, cell: Vector2i) -> PackedInt64Array {
        self.follow_position();
        let ids = self.world.terrain.obstacles_at(cell.core());
        ids.iter().map(|id| id.0).filter(|&id| id > 0).collect()
    }

    /// The [FlowObstacle2D] nodes that cover a cell, such as the gate that agents are attacking there.
    #[func]
    fn get_obstacles_at(&mut self, cell: Vector2i) -> Array<Gd<FlowObstacle2D>> {
        self.follow_position();
        let ids = self.world.terrain.obstacles_at(cell.core());
        let mut nodes: Vec<_> = ids
            .iter()
            .filter_map(|id| self.obstacle_nodes.stamped_by.get(id).copied())
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        living(nodes).collect()
    }

    /// Builds walls on the cells in `rect` that stop agents, while routes cross them at `cost`, from 1 to 254. Agents that they hold up are reported by [signal walls_attacked]. Flyers ignore them. [method clear_breakable] and [method set_cost] remove them.
    #[func]
    fn fill_breakable(&mut self, rect: Rect2i, cost: i64) {
        attempt("fill_breakable", || {
            self.world
                .terrain
                .fill_breakable(checked_cells("rect's size", rect)?, checked_passable(cost)?)
        });
    }

    /// Removes the walls that [method fill_breakable] built in `rect`, and leaves the costs that lay beneath them.
    #[func]
    fn clear_breakable(&mut self, rect: Rect2i) {
        attempt("clear_breakable", || {
            checked_cells("rect's size", rect)
                .map(|cells| self.world.terrain.clear_breakable(cells))
        });
    }

    /// Whether a breakable wall stands on a cell, built there or stamped.
    #[func]
    fn is_breakable(&mut self, cell: Vector2i) -> bool {
        self.follow_obstacles();
        self.world
            .terrain
            .ground(GroundId::WALKING)
            .is_breakable(cell.core())
    }
}

impl FlowFieldManager {
    fn stamp(&mut self, call: &str, shape: Checked<Shape>, cost: i64, mode: i64) -> i64 {
        self.follow_position();
        attempt(call, || {
            let obstacle = Obstacle {
                shape: shape?,
                effect: checked_effect(cost, mode)?,
            };
            Ok(self.world.terrain.add_obstacle(obstacle, Keeper::Script)?.0)
        })
    }
}

pub fn checked_effect(cost: i64, mode: i64) -> Checked<Effect> {
    match mode {
        FlowFieldManager::STAMP_RAISE => super::terrain::checked_cost(cost).map(Effect::Cost),
        FlowFieldManager::STAMP_BREAKABLE => checked_passable(cost).map(Effect::Breakable),
        FlowFieldManager::STAMP_REPLACE => checked_passable(cost).map(Effect::Floor),
        _ => check::refuse(
            "mode",
            "STAMP_RAISE, STAMP_BREAKABLE or STAMP_REPLACE",
            mode,
        ),
    }
}

fn checked_passable(cost: i64) -> Checked<u8> {
    Ok(check::within("cost", cost, 1..=i64::from(WALL) - 1)? as u8)
}
