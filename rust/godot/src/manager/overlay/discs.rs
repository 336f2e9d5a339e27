//! The outline of each agent's disc, as one multimesh.

use flowfield_core::bounds::Bounds;
use flowfield_core::crowd::Crowd;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, MultiMesh, RenderingServer};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::item::Item;
use crate::convert::{ToEngine, packed};

const SIDES: i32 = 16;
/// The floats of a 2D transform in a multimesh.
const STRIDE: usize = 8;

pub struct Discs {
    item: Item,
    instances: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
}

impl Discs {
    pub fn new(canvas: Rid) -> Self {
        let corner =
            |index| Vector2::from_angle(index as f32 * std::f32::consts::TAU / SIDES as f32);
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        arrays.set(
            ArrayType::VERTEX.to_index(),
            &packed((0..SIDES + 1).map(corner)).to_variant(),
        );
        let mut ring = ArrayMesh::new_gd();
        ring.add_surface_from_arrays(PrimitiveType::LINE_STRIP, &arrays);
        let mut instances = MultiMesh::new_gd();
        instances.set_mesh(&ring);
        // Any box spares the engine working one out. The canvas item's own rectangle does the culling.
        instances.set_custom_aabb(Aabb::new(Vector3::ZERO, Vector3::ONE));

        let item = Item::new(canvas, 0);
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_self_modulate(item.rid, Color::CYAN);
        server.canvas_item_add_multimesh(item.rid, instances.get_rid());
        Self {
            item,
            instances,
            buffer: PackedFloat32Array::new(),
        }
    }

    /// `blend` is how far agents are drawn from their last positions to their present ones.
    pub fn show(&mut self, crowd: &Crowd, blend: f32, seen: Bounds) {
        let capacity = crowd.count().next_power_of_two();
        if !(capacity..=4 * capacity).contains(&(self.buffer.len() / STRIDE)) {
            self.buffer.resize(capacity * STRIDE);
            self.instances.set_instance_count(capacity as i32);
        }
        let discs = crowd.rows().live().map(|row| {
            (
                crowd.position_between(row, blend),
                crowd.kind_at(row).radius,
            )
        });
        let discs = discs.filter(|&(centre, radius)| Bounds::around(centre, radius).touches(seen));
        let mut count = 0;
        for (slot, (at, radius)) in self
            .buffer
            .as_mut_slice()
            .as_chunks_mut::<STRIDE>()
            .0
            .iter_mut()
            .zip(discs)
        {
            *slot = [radius, 0.0, 0.0, at.x, 0.0, radius, 0.0, at.y];
            count += 1;
        }
        self.instances.set_buffer(&self.buffer);
        self.instances.set_visible_instance_count(count);
        let area = Rect2::from_position_end(seen.min.engine(), seen.max.engine());
        RenderingServer::singleton()
            .canvas_item_set_custom_rect_ex(self.item.rid, true)
            .rect(area)
            .done();
    }
}
