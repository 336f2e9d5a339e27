//! The grid, its walls and its costs, as one texture that is uploaded only when it changes.

use flowfield_core::terrain::{CellRect, Grid, Terrain, WALL};
use glam::IVec2;
use godot::classes::image::Format;
use godot::classes::{RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::item::Item;
use crate::convert::ToEngine;

/// The cells shown are rounded out to multiples of this, so that a moving camera seldom changes them.
const STEP: i32 = 64;

pub struct Costs {
    picture: Item,
    border: Item,
    _material: Gd<ShaderMaterial>,
    shown: Option<(Grid, CellRect, u64)>,
}

impl Costs {
    pub fn new(canvas: Rid) -> Self {
        let mut shader = Shader::new_gd();
        shader.set_code(include_str!("costs.gdshader"));
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);
        let picture = Item::new(canvas, 2);
        RenderingServer::singleton().canvas_item_set_material(picture.rid, material.get_rid());
        Self {
            picture,
            border: Item::new(canvas, 1),
            _material: material,
            shown: None,
        }
    }

    /// For another terrain, whose revisions say nothing about the one shown.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn show(&mut self, terrain: &Terrain, seen: CellRect) {
        let (grid, step) = (terrain.grid(), IVec2::splat(STEP));
        let cells = grid.cells().intersection(CellRect {
            min: seen.min.div_euclid(step) * step,
            end: (seen.end.div_euclid(step) + 1) * step,
        });
        let state = Some((*grid, cells, terrain.revision()));
        if std::mem::replace(&mut self.shown, state) != state {
            self.picture.show(
                grid,
                cells,
                cells.size(),
                Format::L8,
                &texels(terrain, cells),
            );
            self.draw_border(grid);
        }
    }

    fn draw_border(&self, grid: &Grid) {
        let (min, max) = (grid.corner(grid.cells().min), grid.corner(grid.cells().end));
        let points = [min, min.with_x(max.x), max, min.with_y(max.y), min].engine();
        let color = if grid.bounded {
            Color::TOMATO
        } else {
            Color::WHITE
        };
        self.border.clear();
        RenderingServer::singleton().canvas_item_add_polyline(
            self.border.rid,
            &points,
            &[color].into(),
        );
    }
}

fn texels(terrain: &Terrain, cells: CellRect) -> PackedByteArray {
    let mut texels = PackedByteArray::new();
    texels.resize(cells.size().element_product() as usize);
    let rows = texels
        .as_mut_slice()
        .chunks_mut(cells.size().x.max(1) as usize);
    for (texels, row) in rows.zip(terrain.grid().rows(cells)) {
        texels.copy_from_slice(&terrain.costs()[row.clone()]);
        for (texel, &breakable) in texels
            .iter_mut()
            .zip(terrain.breakable_costs().get(row).unwrap_or(&[]))
        {
            *texel *= u8::from(breakable == 0 || *texel == WALL);
        }
    }
    texels
}
