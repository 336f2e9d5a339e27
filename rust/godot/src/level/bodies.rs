//! The static bodies of a scene.

use glam::Vec2;
use godot::classes::{AnimatableBody2D, StaticBody2D, Viewport};
use godot::prelude::*;

use super::shapes::{outlines, placed};

/// The shapes, in global coordinates, of the bodies on any of the layers in `mask`.
pub fn outlines_under(root: &Gd<Node>, mask: u32) -> Vec<Vec<Vec2>> {
    let mut found = Vec::new();
    let mut waiting = vec![root.clone()];
    while let Some(node) = waiting.pop() {
        // Another viewport holds another world.
        if node.is_queued_for_deletion()
            || (node != *root && node.clone().try_cast::<Viewport>().is_ok())
        {
            continue;
        }
        waiting.extend(node.get_children().iter_shared());
        if let Ok(body) = node.try_cast::<StaticBody2D>()
            && body.get_collision_layer() & mask != 0
            && body.clone().try_cast::<AnimatableBody2D>().is_err()
        {
            add_shapes(&body, &mut found);
        }
    }
    found
}

fn add_shapes(body: &Gd<StaticBody2D>, found: &mut Vec<Vec<Vec2>>) {
    let owners = body.get_shape_owners();
    let owners = owners.as_slice().iter().map(|&owner| owner as u32);
    for owner in owners.filter(|&owner| !body.is_shape_owner_disabled(owner)) {
        let transform = body.get_global_transform() * body.shape_owner_get_transform(owner);
        let shapes = (0..body.shape_owner_get_shape_count(owner))
            .filter_map(|index| body.shape_owner_get_shape(owner, index));
        found.extend(shapes.flat_map(|shape| placed(outlines(&shape), transform)));
    }
}
