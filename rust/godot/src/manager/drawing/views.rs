//! Finds what the cameras see of the manager's canvas.

use flowfield_core::bounds::Bounds;
use flowfield_core::check::WORLD_LIMIT;
use godot::classes::{CanvasLayer, Viewport};
use godot::prelude::*;

use crate::convert::ToCore;

/// Lasts while the manager stays in one place in the tree.
pub struct Views {
    pub own: Gd<Viewport>,
    tree: Gd<SceneTree>,
    layer: Option<Gd<CanvasLayer>>,
    /// The group in which the engine keeps every viewport of the tree.
    group: StringName,
    others: Vec<Gd<Viewport>>,
    found: Vec<Bounds>,
}

impl Views {
    pub fn new(node: &Node2D) -> Option<Self> {
        Some(Self {
            own: node.get_viewport()?,
            tree: node.get_tree(),
            layer: node.get_canvas_layer_node(),
            group: "_viewports".into(),
            others: Vec::new(),
            found: Vec::new(),
        })
    }

    pub fn find(&mut self) -> &[Bounds] {
        self.found.clear();
        if let Some(layer) = &self.layer {
            let custom = layer
                .get_custom_viewport()
                .and_then(|node| node.try_cast().ok());
            let viewport = custom.as_ref().unwrap_or(&self.own);
            self.found
                .extend(seen(viewport, layer.get_final_transform()));
            return &self.found;
        }

        let has_left =
            |viewport: &Gd<Viewport>| !viewport.is_instance_valid() || !viewport.is_inside_tree();
        if self.tree.get_node_count_in_group(&self.group) as usize != self.others.len() + 1
            || self.others.iter().any(has_left)
        {
            let nodes = self.tree.get_nodes_in_group(&self.group);
            self.others = nodes
                .iter_shared()
                .filter_map(|node| node.try_cast().ok())
                .filter(|other| *other != self.own)
                .collect();
        }
        self.found
            .extend(seen(&self.own, self.own.get_canvas_transform()));
        for other in &self.others {
            if other.find_world_2d() == self.own.find_world_2d() {
                self.found.extend(seen(other, other.get_canvas_transform()));
            }
        }
        &self.found
    }
}

pub fn seen(viewport: &Gd<Viewport>, canvas: Transform2D) -> Option<Bounds> {
    let to_canvas = inverse(viewport.get_global_canvas_transform() * canvas)?;
    let screen = Rect2::new(Vector2::ZERO, viewport.get_visible_rect().size);
    let Bounds { min, max } = (to_canvas * screen).core();
    let limit = glam::Vec2::splat(4.0 * WORLD_LIMIT);
    (min.is_finite() && max.is_finite()).then(|| Bounds {
        min: min.clamp(-limit, limit),
        max: max.clamp(-limit, limit),
    })
}

pub fn inverse(transform: Transform2D) -> Option<Transform2D> {
    let is_invertible = transform.is_finite() && transform.determinant().is_normal();
    is_invertible
        .then(|| transform.affine_inverse())
        .filter(Transform2D::is_finite)
}
