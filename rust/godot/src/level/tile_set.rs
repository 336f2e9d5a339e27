//! What a tile set says about each of its tiles.

use flowfield_core::level::{Lattice, TileKind};
use glam::Vec2;
use godot::classes::{TileSet, TileSetAtlasSource, TileSetScenesCollectionSource};
use godot::prelude::*;

use super::{Sources, bodies};
use crate::convert::ToCore;

/// The bits of an alternative id that turn the tile.
const FLIP_H: i32 = 1 << 12;
const FLIP_V: i32 = 1 << 13;
const TRANSPOSE: i32 = 1 << 14;

#[derive(Clone, Copy)]
pub struct TileId {
    pub source: i32,
    pub atlas: Vector2i,
    pub alternative: i32,
}

pub struct Catalogue<'a> {
    tile_set: Gd<TileSet>,
    lattice: &'a Lattice,
    /// The physics layers that hold walls.
    physics_layers: Vec<i32>,
    /// The collision layers on which the bodies of scene tiles are walls.
    body_mask: u32,
    /// The custom data layer that holds costs.
    pub cost_layer: Option<i32>,
}

impl<'a> Catalogue<'a> {
    pub fn new(
        tile_set: Gd<TileSet>,
        lattice: &'a Lattice,
        sources: &Sources,
        collides: bool,
    ) -> Self {
        let all = 0..tile_set.get_physics_layers_count().min(32);
        let chosen = |layer: &i32| sources.wall_physics_layers >> layer & 1 != 0;
        let collision_layers = |layers: &mut dyn Iterator<Item = i32>| {
            layers.fold(0, |mask, layer| {
                mask | tile_set.get_physics_layer_collision_layer(layer)
            })
        };
        let left_out = collision_layers(&mut all.clone().filter(|layer| !chosen(layer)));
        let taken = collision_layers(&mut all.clone().filter(chosen));
        let cost_layer = Some(tile_set.get_custom_data_layer_by_name(&sources.cost_data_layer))
            .filter(|&layer| {
                layer >= 0
                    && matches!(
                        tile_set.get_custom_data_layer_type(layer),
                        VariantType::INT | VariantType::FLOAT
                    )
            });
        Self {
            lattice,
            physics_layers: all.filter(|layer| collides && chosen(layer)).collect(),
            body_mask: if sources.wall_physics_layers == 0 {
                0
            } else {
                taken | !left_out
            },
            cost_layer,
            tile_set,
        }
    }

    /// `None` for a tile that the set does not have.
    pub fn kind(&self, id: TileId) -> Option<TileKind> {
        let source = self
            .tile_set
            .has_source(id.source)
            .then(|| self.tile_set.get_source(id.source))??;
        let plain = id.alternative & !(FLIP_H | FLIP_V | TRANSPOSE);
        if !source.has_tile(id.atlas) || !source.has_alternative_tile(id.atlas, plain) {
            return None;
        }
        let (mut polygons, cost) = match source.try_cast::<TileSetAtlasSource>() {
            Ok(atlas) => self.atlas_tile(&atlas, id.atlas, plain)?,
            Err(source) => (self.scene_tile(&source.try_cast().ok()?, plain)?, 1.0),
        };
        let has = |bit| id.alternative & bit != 0;
        let mirror = Vec2::from([FLIP_H, FLIP_V].map(|bit| if has(bit) { -1.0 } else { 1.0 }));
        for point in polygons.iter_mut().flatten() {
            *point = mirror
                * if has(TRANSPOSE) {
                    Vec2::new(point.y, point.x)
                } else {
                    *point
                };
        }
        Some(TileKind::new(polygons, cost, self.lattice))
    }

    /// The tiles of every atlas that have collision polygons.
    pub fn palette(&self) -> Vec<TileKind> {
        let mut palette = Vec::new();
        for index in 0..self.tile_set.get_source_count() {
            let source = self.tile_set.get_source(self.tile_set.get_source_id(index));
            let Some(Ok(atlas)) = source.map(Gd::try_cast::<TileSetAtlasSource>) else {
                continue;
            };
            for at in (0..atlas.get_tiles_count()).map(|index| atlas.get_tile_id(index)) {
                let alternatives = 0..atlas.get_alternative_tiles_count(at);
                let tiles = alternatives.filter_map(|index| {
                    self.atlas_tile(&atlas, at, atlas.get_alternative_tile_id(at, index))
                });
                palette.extend(
                    tiles.map(|(polygons, cost)| TileKind::new(polygons, cost, self.lattice)),
                );
            }
        }
        palette.retain(|kind| !kind.polygons.is_empty());
        palette.dedup();
        palette
    }

    fn atlas_tile(
        &self,
        atlas: &Gd<TileSetAtlasSource>,
        at: Vector2i,
        alternative: i32,
    ) -> Option<(Vec<Vec<Vec2>>, f64)> {
        let data = atlas.get_tile_data(at, alternative)?;
        let mut polygons = Vec::new();
        for &layer in &self.physics_layers {
            let indices = 0..data.get_collision_polygons_count(layer);
            polygons.extend(indices.map(|index| {
                data.get_collision_polygon_points(layer, index)
                    .core()
                    .to_vec()
            }));
        }
        let cost = self.cost_layer.and_then(|layer| {
            data.get_custom_data_by_layer_id(layer)
                .try_to_relaxed()
                .ok()
        });
        Some((polygons, cost.unwrap_or(1.0)))
    }

    /// Reads a copy of the scene, since the layer adds the real ones only at the end of the frame.
    fn scene_tile(
        &self,
        scenes: &Gd<TileSetScenesCollectionSource>,
        id: i32,
    ) -> Option<Vec<Vec<Vec2>>> {
        let root = scenes
            .get_scene_tile_scene(id)
            .filter(|scene| scene.can_instantiate())?
            .instantiate()?;
        let polygons = bodies::outlines_under(&root, self.body_mask);
        root.free();
        Some(polygons)
    }
}
