//! A canvas item that draws a run of the picture's instances through a multimesh.
//!
//! The multimesh only counts instances: the shader takes all else from the picture, so no instance
//! buffer is ever uploaded. The server is told only of what has changed.

use godot::classes::RenderingServer;
use godot::classes::rendering_server::{
    ArrayType, CanvasItemTextureFilter, MultimeshTransformFormat, PrimitiveType,
};
use godot::prelude::*;

use super::heritage::Heritage;
use super::server::Owned;

#[derive(Clone, Copy, PartialEq)]
pub struct Dress {
    pub texture: Rid,
    pub material: Rid,
    pub z_index: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub count: u32,
    /// What y-sort goes by.
    pub y: f32,
    /// Holds all that it draws, from (0, `y`). Culling and lights go by it.
    pub rect: Rect2,
}

pub struct Item {
    item: Owned,
    multimesh: Owned,
    _mesh: Owned,
    capacity: u32,
    is_shown: bool,
    heritage: Option<Heritage>,
    dress: Option<Dress>,
    placement: Option<Placement>,
}

impl Item {
    /// It draws the picture's draw number `draw`, or all instances if that is `None`.
    pub fn new(parent: Rid, draw: Option<usize>, draw_index: i32) -> Self {
        let mut server = RenderingServer::singleton();
        let (item, multimesh) = (
            Owned(server.canvas_item_create()),
            Owned(server.multimesh_create()),
        );
        let mesh = quad(draw.map_or(-1.0, |draw| draw as f32));
        server.multimesh_set_mesh(multimesh.0, mesh.0);
        server.canvas_item_set_parent(item.0, parent);
        server.canvas_item_set_draw_index(item.0, draw_index);
        // Positions come interpolated, and an item's band changes from frame to frame.
        server.canvas_item_set_interpolated(item.0, false);
        Self {
            item,
            multimesh,
            _mesh: mesh,
            capacity: 0,
            is_shown: true,
            heritage: None,
            dress: None,
            placement: None,
        }
    }

    pub fn hide(&mut self, server: &mut RenderingServer) {
        if std::mem::take(&mut self.is_shown) {
            server.canvas_item_set_visible(self.item.0, false);
        }
    }

    pub fn show(
        &mut self,
        server: &mut RenderingServer,
        heritage: &Heritage,
        dress: Dress,
        placement: Placement,
    ) {
        let (item, multimesh) = (self.item.0, self.multimesh.0);
        if !std::mem::replace(&mut self.is_shown, true) {
            server.canvas_item_set_visible(item, true);
        }
        if self.heritage.as_ref() != Some(heritage) {
            (self.heritage, self.placement) = (Some(*heritage), None);
            server.canvas_item_set_self_modulate(item, heritage.self_modulate);
            server.canvas_item_set_light_mask(item, heritage.light_mask);
            server.canvas_item_set_visibility_layer(item, heritage.visibility_layer);
            let filter = CanvasItemTextureFilter::from_ord(heritage.filter.ord());
            server.canvas_item_set_default_texture_filter(item, filter);
        }
        if self.dress.replace(dress) != Some(dress) {
            server.canvas_item_clear(item);
            server
                .canvas_item_add_multimesh_ex(item, multimesh)
                .texture(dress.texture)
                .done();
            server.canvas_item_set_material(item, dress.material);
            server.canvas_item_set_z_index(item, dress.z_index);
        }

        let old = self.placement.replace(placement);
        if placement.count > self.capacity {
            self.capacity = placement.count.next_power_of_two().max(64);
            server.multimesh_allocate_data(
                multimesh,
                self.capacity as i32,
                MultimeshTransformFormat::TRANSFORM_2D,
            );
            // Or the server would work one out from the instances.
            server.multimesh_set_custom_aabb(multimesh, Aabb::new(Vector3::ZERO, Vector3::ONE));
        }
        if old.is_none_or(|old| old.count != placement.count) {
            server.multimesh_set_visible_instances(multimesh, placement.count as i32);
        }
        if old.is_none_or(|old| old.y != placement.y) {
            server.canvas_item_set_transform(
                item,
                heritage
                    .to_local
                    .translated_local(Vector2::new(0.0, placement.y)),
            );
        }
        if old.is_none_or(|old| old.rect != placement.rect) {
            server
                .canvas_item_set_custom_rect_ex(item, true)
                .rect(placement.rect)
                .done();
        }
    }
}

/// The shader takes the draw's number from each vertex's position, and its corner from the UV.
fn quad(draw: f32) -> Owned {
    let corners = [Vector2::ZERO, Vector2::RIGHT, Vector2::ONE, Vector2::DOWN];
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let mut set = |kind: ArrayType, values: Variant| arrays.set(kind.ord() as usize, &values);
    set(
        ArrayType::VERTEX,
        PackedVector2Array::from([Vector2::new(draw, 0.0); 4]).to_variant(),
    );
    set(
        ArrayType::TEX_UV,
        PackedVector2Array::from(corners).to_variant(),
    );
    set(
        ArrayType::INDEX,
        PackedInt32Array::from([0, 1, 2, 2, 3, 0]).to_variant(),
    );
    let mut server = RenderingServer::singleton();
    let mesh = Owned(server.mesh_create());
    server.mesh_add_surface_from_arrays(mesh.0, PrimitiveType::TRIANGLES, &arrays);
    mesh
}
