//! What the manager has as a CanvasItem, and the server does not pass on to its child items.
//!
//! No signal tells of a change, so all of it is read on every frame, in as few calls as can be.

use godot::classes::canvas_item::TextureFilter;
use godot::classes::{CanvasItem, Material};
use godot::prelude::*;

use super::views::inverse;

#[derive(Clone, Copy, PartialEq)]
pub struct Heritage {
    /// Undoes the manager's transform, as agents' positions are global.
    pub to_local: Transform2D,
    pub self_modulate: Color,
    pub light_mask: i32,
    pub visibility_layer: u32,
    pub filter: TextureFilter,
}

/// The manager and the canvas items above it. It lasts while the manager stays in one place.
pub struct Lineage(Vec<Gd<CanvasItem>>);

impl Lineage {
    pub fn new(node: Gd<CanvasItem>) -> Self {
        let parent = |node: &Gd<CanvasItem>| node.get_parent()?.try_cast().ok();
        Self(std::iter::successors(Some(node), parent).collect())
    }

    pub fn heritage(&self) -> Heritage {
        let node = &self.0[0];
        let filter = self.inherited(|node| {
            Some(node.get_texture_filter()).filter(|&filter| filter != TextureFilter::PARENT_NODE)
        });
        Heritage {
            to_local: inverse(node.get_global_transform()).unwrap_or_default(),
            self_modulate: node.get_self_modulate(),
            light_mask: node.get_light_mask(),
            visibility_layer: node.get_visibility_layer(),
            filter: filter.unwrap_or(TextureFilter::PARENT_NODE),
        }
    }

    pub fn material(&self) -> Option<Gd<Material>> {
        self.inherited(|node| (!node.get_use_parent_material()).then(|| node.get_material()))?
    }

    /// The nearest own value, unless a top-level node lies below it.
    fn inherited<T>(&self, own: impl Fn(&CanvasItem) -> Option<T>) -> Option<T> {
        let mut nodes = self.0.iter().enumerate();
        let (height, value) = nodes.find_map(|(height, node)| Some((height, own(node)?)))?;
        let is_cut_off = self.0[..height]
            .iter()
            .any(|node| node.is_set_as_top_level());
        (!is_cut_off).then_some(value)
    }
}
