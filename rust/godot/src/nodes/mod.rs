//! The nodes that work for a manager.

mod obstacle;
pub mod registry;
mod spawner;

use godot::classes::RenderingServer;
use godot::prelude::*;

pub use obstacle::FlowObstacle2D;
pub use spawner::HordeSpawner2D;

use crate::convert::ToEngine;

/// Shows the ground that a node stands for, in its own coordinates.
fn draw_outline(node: &Node2D, outline: &[glam::Vec2], color: Color) {
    let mut points = outline.engine();
    points.extend(outline.first().map(ToEngine::engine));
    let colors = PackedColorArray::from([color]);
    RenderingServer::singleton().canvas_item_add_polyline(node.get_canvas_item(), &points, &colors);
}
