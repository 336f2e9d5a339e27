//! Paints whole scenes, as the engine would have them painted.

use flowfield_core::bounds::Bounds;
use flowfield_core::looks::{Art, Painter, Shot, Wardrobe};

use crate::crowds::Scene;

/// Sees the whole grid.
pub struct Camera {
    painter: Painter,
    y_sort: Option<f32>,
    /// What the engine is handed.
    pub words: Vec<u32>,
}

impl Camera {
    pub fn new(scene: &Scene, y_sort: Option<f32>) -> Self {
        let mut painter = Painter::default();
        let arts = vec![Art::default(); scene.world.crowd.kinds().len()];
        painter.set_wardrobe(Wardrobe::new(arts.iter()));
        Self {
            painter,
            y_sort,
            words: Vec::new(),
        }
    }

    pub fn shoot(&mut self, scene: &Scene) {
        let shot = Shot {
            views: &[Bounds::around(scene.centre(), scene.centre().max_element())],
            blend: 0.5,
            y_sort: self.y_sort,
        };
        if self.painter.plan(&scene.world, shot) {
            self.words.resize(self.painter.picture().words, 0);
            self.painter.paint(&scene.world, &mut self.words);
        }
    }
}
