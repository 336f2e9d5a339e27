//! Tile map layers. All of a layer's cells come in one call, and each kind of tile is asked about once.

use flowfield_core::level::{Lattice, Tile, TileKind, TileLayer, TileShape};
use glam::I16Vec2;
use godot::classes::tile_set::{TileOffsetAxis, TileShape as EngineShape};
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::tile_set::{Catalogue, TileId};
use super::{Reading, Sources};
use crate::convert::{ToCore, ToEngine};

/// The version number that `tile_map_data` begins with. Six 16-bit numbers follow for each cell.
const DATA_FORMAT: [u8; 2] = [0, 0];

pub fn read(
    sources: &Sources,
    layers: impl Iterator<Item = Gd<TileMapLayer>>,
    reading: &mut Reading,
) {
    let mut has_costs = false;
    for layer in layers {
        let name = layer.get_name();
        let Some(tile_set) = layer.get_tile_set() else {
            reading.doubts.push(format!("The tile map layer \"{name}\" has no TileSet. Give it one, or remove it from `tile_map_layers`."));
            continue;
        };
        let lattice = lattice(&tile_set, &layer);
        let catalogue = Catalogue::new(tile_set, &lattice, sources, layer.is_collision_enabled());
        has_costs |= catalogue.cost_layer.is_some();
        let data = if layer.is_enabled() {
            layer.get_tile_map_data_as_array()
        } else {
            PackedByteArray::new()
        };
        let (format, cells) = data
            .as_slice()
            .split_first_chunk()
            .unwrap_or((&DATA_FORMAT, &[]));
        if *format != DATA_FORMAT {
            reading.faults.push(format!("This version of Godot stores the tiles of \"{name}\" in an unknown format. Update the addon."));
            continue;
        }
        let (kinds, tiles) = read_cells(cells, &catalogue);
        reading.level.layers.push(TileLayer {
            transform: layer.get_global_transform().core(),
            palette: catalogue.palette(),
            lattice,
            kinds,
            tiles,
        });
    }
    let layers = &reading.level.layers;
    if layers.is_empty() {
        return;
    }
    if !has_costs && !sources.cost_data_layer.is_empty() {
        reading.faults.push(format!(
            "`cost_data_layer` is \"{}\", but no TileSet in `tile_map_layers` has an int or float custom data layer of that name. Add one, or correct the name.",
            sources.cost_data_layer
        ));
    }
    let has_walls = layers
        .iter()
        .flat_map(|layer| &layer.kinds)
        .any(TileKind::has_wall);
    if !has_walls && sources.empty_cells_walkable && sources.wall_physics_layers != 0 {
        reading.doubts.push("No collision polygons were found on the tiles in `tile_map_layers`, so they make no walls. Add a physics layer to the TileSet, paint polygons on the wall tiles, and keep the layer's collision enabled. If that is as meant, clear `wall_physics_layers`.".into());
    }
}

fn lattice(tile_set: &Gd<TileSet>, layer: &Gd<TileMapLayer>) -> Lattice {
    let shape = match tile_set.get_tile_shape() {
        EngineShape::ISOMETRIC => TileShape::Isometric,
        EngineShape::HALF_OFFSET_SQUARE => TileShape::HalfOffsetSquare,
        EngineShape::HEXAGON => TileShape::Hexagon,
        _ => TileShape::Square,
    };
    let columns_are_offset = tile_set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    let size = tile_set.get_tile_size().core().as_vec2();
    Lattice::new(shape, size, columns_are_offset, |tile| {
        layer.map_to_local(tile.engine()).core()
    })
}

fn read_cells(cells: &[u8], catalogue: &Catalogue) -> (Vec<TileKind>, Vec<Tile>) {
    let (cells, _) = cells.as_chunks::<12>();
    let (mut kinds, mut tiles) = (Vec::new(), Vec::with_capacity(cells.len()));
    let mut known = FxHashMap::default();
    for cell in cells {
        let number = |place: usize| u16::from_le_bytes([cell[2 * place], cell[2 * place + 1]]);
        let kind = known
            .entry(bytemuck::pod_read_unaligned::<u64>(&cell[4..]))
            .or_insert_with(|| {
                kinds.push(catalogue.kind(TileId {
                    source: number(2).into(),
                    atlas: Vector2i::new(number(3).into(), number(4).into()),
                    alternative: number(5).into(),
                })?);
                Some(kinds.len() as u32 - 1)
            });
        let at = I16Vec2::new(number(0) as i16, number(1) as i16);
        tiles.extend(kind.map(|kind| Tile { at, kind }));
    }
    (kinds, tiles)
}
