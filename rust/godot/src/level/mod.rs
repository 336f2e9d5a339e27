//! Reads a level out of the scene, as the core describes one.

mod bodies;
mod shapes;
mod tile_set;
mod tiles;

use flowfield_core::level::{CostImage, Level};
use flowfield_core::terrain::Shape;
use godot::classes::image::Format;
use godot::classes::{Texture2D, TileMapLayer};
use godot::prelude::*;

pub use shapes::{outlines, placed};

/// The manager's properties that say what the level is.
#[derive(Clone, PartialEq)]
pub struct Sources {
    pub layers: Vec<InstanceId>,
    pub wall_physics_layers: u32,
    pub cost_data_layer: GString,
    pub empty_cells_walkable: bool,
    pub cells_per_tile: i32,
    pub static_body_mask: u32,
    pub cost_image: Option<Gd<Texture2D>>,
}

/// A level, and what its author should know about it.
#[derive(Default, PartialEq)]
pub struct Reading {
    pub level: Level,
    /// Settings that cannot be followed.
    pub faults: Vec<String>,
    /// What is likely, but not certain, to be a mistake.
    pub doubts: Vec<String>,
}

impl Sources {
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty() && self.static_body_mask == 0 && self.cost_image.is_none()
    }

    /// Looks for static bodies under `scene`. May run scripts, as it instantiates scene tiles.
    pub fn read(&self, scene: &Gd<Node>) -> Reading {
        let mut reading = Reading::default();
        reading.level.empty_is_walkable = self.empty_cells_walkable;
        let layers = self
            .layers
            .iter()
            .filter_map(|&id| Gd::<TileMapLayer>::try_from_instance_id(id).ok());
        tiles::read(self, layers, &mut reading);
        if self.static_body_mask != 0 {
            let outlines = bodies::outlines_under(scene, self.static_body_mask);
            reading
                .level
                .walls
                .extend(outlines.into_iter().map(Shape::Polygon));
            if reading.level.walls.is_empty() {
                reading.doubts.push("No StaticBody2D with a shape is on the layers of `static_body_mask`. Choose the layers that your walls are on.".into());
            }
        }
        if let Some(texture) = &self.cost_image {
            reading.level.image = read_image(texture);
            if reading.level.image.is_none() {
                reading.faults.push("`cost_image` has no pixels that can be read. Import it with the Lossless mode, or, if it is generated, call `import_tile_maps()` after its `changed` signal.".into());
            }
        }
        reading
    }
}

fn read_image(texture: &Gd<Texture2D>) -> Option<CostImage> {
    let mut image = crate::convert::pixels_of(texture)?;
    image.clear_mipmaps();
    image.convert(Format::LA8);
    CostImage::new(image.get_width() as usize, image.get_data().as_slice())
}
