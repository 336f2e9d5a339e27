//! A canvas item that lies over everything, in global coordinates, and is no node.

use flowfield_core::terrain::{CellRect, Grid};
use glam::IVec2;
use godot::classes::image::Format;
use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{Image, ImageTexture, RenderingServer};
use godot::prelude::*;

use crate::convert::ToEngine;

pub struct Item {
    pub rid: Rid,
    texture: Option<Gd<ImageTexture>>,
}

impl Item {
    /// A lower `depth` is drawn on top.
    pub fn new(canvas: Rid, depth: i32) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = server.canvas_item_create();
        server.canvas_item_set_parent(rid, canvas);
        server.canvas_item_set_z_index(rid, RenderingServer::CANVAS_ITEM_Z_MAX - depth);
        server.canvas_item_set_light_mask(rid, 0);
        server.canvas_item_set_default_texture_filter(rid, CanvasItemTextureFilter::NEAREST);
        Self { rid, texture: None }
    }

    pub fn clear(&self) {
        RenderingServer::singleton().canvas_item_clear(self.rid);
    }

    /// Shows nothing but a picture of `size` pixels, stretched over `cells`.
    pub fn show(
        &mut self,
        grid: &Grid,
        cells: CellRect,
        size: IVec2,
        format: Format,
        pixels: &PackedByteArray,
    ) {
        self.clear();
        let image = (!cells.is_empty())
            .then(|| Image::create_from_data(size.x, size.y, false, format, pixels));
        let Some(image) = image.flatten() else { return };
        match &mut self.texture {
            Some(texture) if texture.get_size() == size.as_vec2().engine() => {
                texture.update(&image)
            }
            other => *other = ImageTexture::create_from_image(&image),
        }
        if let Some(texture) = &self.texture {
            let area = Rect2::from_position_end(
                grid.corner(cells.min).engine(),
                grid.corner(cells.end).engine(),
            );
            RenderingServer::singleton().canvas_item_add_texture_rect(
                self.rid,
                area,
                texture.get_rid(),
            );
        }
    }
}

impl Drop for Item {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}
