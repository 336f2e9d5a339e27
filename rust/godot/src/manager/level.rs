//! Importing the level.

use flowfield_core::check::{self, Checked};
use flowfield_core::level::{self as core, Fit, MAX_CELLS_PER_TILE};
use glam::Vec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::{Event, in_editor};
use crate::convert::{ToCore, ToEngine};
use crate::level::{Reading, Sources};
use crate::logged::{Logged, attempt, typed_list};

pub(super) const TOO_COARSE: &str = "The level is too large for cells that keep every passage of one tile open. Turn on `follow_target`, or set `cells_per_tile` to accept coarser cells.";

#[derive(Default)]
pub(super) struct Level {
    /// The properties as they were at the last import, with `follow_target`.
    imported_with: Option<(Sources, bool)>,
    /// Kept for the cells that a sliding grid uncovers.
    pub kept: Option<core::Level>,
    /// Where things stood at the first import, so that the grid does not change as they move.
    landmarks: Option<Vec<Vec2>>,
    /// Whether the game has been asked for the cells that the sliding grid began with.
    pub has_asked: bool,
    is_importing: bool,
}

accessors!(set_cells_per_tile, set_tile_map_layers);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Imports the level again, after tiles, static bodies or the [member cost_image] changed. Obstacles stay, and so do higher costs and breakable walls that a script has set where the level is unchanged. Fields are repaired only where costs differ.
    #[func]
    fn import_tile_maps(&mut self) {
        // A scene tile's script may call this while the scene is read.
        if !std::mem::replace(&mut self.level.is_importing, true) {
            self.import().logged("import_tile_maps");
            self.level.is_importing = false;
        }
    }

    #[func(rename = set_tile_map_layers)]
    fn assign_tile_map_layers(&mut self, value: AnyArray) {
        attempt("tile_map_layers", || {
            typed_list("tile_map_layers", &value).map(|layers| self.set_tile_map_layers(layers))
        });
    }

    #[func]
    pub(super) fn set_cells_per_tile(&mut self, value: i64) {
        let checked = check::within("cells_per_tile", value, 0..=MAX_CELLS_PER_TILE.into());
        self.cells_per_tile = checked
            .logged("cells_per_tile")
            .unwrap_or(self.cells_per_tile);
    }
}

impl FlowFieldManager {
    pub(super) fn set_tile_map_layers(&mut self, value: Array<Option<Gd<TileMapLayer>>>) {
        self.tile_map_layers = value;
    }

    pub(super) fn level_event(&mut self, event: Event) {
        match event {
            Event::Ready if !in_editor() => self.import_tile_maps(),
            Event::Frame | Event::BeforeTick => self.follow_level_settings(),
            Event::Loaded => self.level.has_asked = self.world.tick() > 0,
            _ => {}
        }
    }

    /// Imports again if the properties that name the level have changed since the last import.
    pub(super) fn follow_level_settings(&mut self) {
        let imported = self.level.imported_with.as_ref();
        if imported.is_some_and(|with| *with != (self.sources(), self.follow_target))
            && !in_editor()
        {
            self.import_tile_maps();
        }
    }

    pub(super) fn sources(&self) -> Sources {
        // As variants, since a layer may have been freed.
        let layers = self.tile_map_layers.clone().upcast_any_array();
        Sources {
            layers: layers
                .iter_shared()
                .filter(Variant::booleanize)
                .filter_map(|layer| layer.object_id())
                .collect(),
            wall_physics_layers: self.wall_physics_layers as u32,
            cost_data_layer: self.cost_data_layer.clone(),
            empty_cells_walkable: self.empty_cells_walkable,
            cells_per_tile: self.cells_per_tile as i32,
            static_body_mask: self.static_body_mask as u32,
            cost_image: self.cost_image.clone(),
        }
    }

    pub(super) fn read_level(&mut self, sources: &Sources) -> Reading {
        let this = self.base_mut();
        let line = std::iter::successors(Some(this.clone().upcast::<Node>()), |node| {
            node.get_parent()
        });
        let scene = match this.is_inside_tree() {
            true if in_editor() => this.get_tree().get_edited_scene_root(),
            true => this.get_viewport().map(Gd::upcast),
            false => line.last(),
        };
        let mut reading = scene.map_or_else(Reading::default, |scene| sources.read(&scene));
        drop(this);
        reading.level.landmarks = self
            .level
            .landmarks
            .clone()
            .unwrap_or_else(|| self.landmarks());
        reading
    }

    fn landmarks(&self) -> Vec<Vec2> {
        let areas = self
            .spawners()
            .into_iter()
            .map(|spawner| spawner.bind().bounds());
        let target = self
            .get_target()
            .map(|target| target.get_global_position().core());
        let points = areas.flat_map(|area| [area.min, area.max]).chain(target);
        points
            .filter(|&point| check::point("", point).is_ok())
            .collect()
    }

    pub(super) fn fit(&self, level: &core::Level) -> Checked<Fit> {
        level.fit(
            *self.world.terrain.grid(),
            self.cells_per_tile as i32,
            self.follow_target,
        )
    }

    fn import(&mut self) -> Checked {
        let sources = self.sources();
        self.level.imported_with = Some((sources.clone(), self.follow_target));
        if sources.is_empty() && !self.world.terrain.has_level() {
            return Ok(());
        }
        let Reading { level, faults, .. } = self.read_level(&sources);
        self.follow_position();
        let Fit {
            mut grid,
            too_coarse,
        } = self.fit(&level)?;
        for fault in faults
            .iter()
            .map(String::as_str)
            .chain(too_coarse.then_some(TOO_COARSE))
        {
            godot_warn!("import_tile_maps: {fault}");
        }
        // Under a turned or scaled parent, rounding may keep the node a hair off its place.
        let position = |this: &Self| this.base().get_global_position().core();
        if !position(self).abs_diff_eq(grid.anchor, grid.cell_size / 1000.0) {
            self.move_alone_to(grid.anchor);
        }
        grid.anchor = position(self);
        self.world.terrain.set_grid(grid)?;
        self.world
            .terrain
            .import(grid.cells(), &level.costs(&grid, grid.cells()))?;
        self.level.landmarks = Some(level.landmarks.clone());
        self.level.kept = self.follow_target.then_some(level);
        Ok(())
    }

    /// The children stay where they are, as they may be the level itself.
    pub(super) fn move_alone_to(&mut self, position: Vec2) {
        let mut this = self.base_mut();
        let children = this.get_children();
        let children = children
            .iter_shared()
            .filter_map(|child| child.try_cast::<Node2D>().ok());
        let places: Vec<_> = children
            .map(|child| (child.get_global_position(), child))
            .collect();
        this.set_global_position(position.engine());
        for (place, mut child) in places
            .into_iter()
            .filter(|(_, child)| child.is_instance_valid())
        {
            child.set_global_position(place);
        }
    }
}
