//! Puts a picture on screen: one child item of the manager for each draw, and two for all shadows
//! and all health bars.

use flowfield_core::looks::{Draw, Picture};
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use super::item::{Dress, Heritage, Item, Placement};
use super::materials::{BAR, Paint, SHADOW, Uniforms};
use super::outfit::Outfit;
use super::server::WordTexture;
use crate::convert::ToEngine;

/// Below zero, so that the manager's child nodes are drawn over the agents, as over any sprite.
const FIRST_DRAW_INDEX: i32 = -(1 << 24);

#[derive(Default)]
pub struct Canvas {
    items: Vec<Item>,
    /// How many of the items are shown.
    shown: usize,
    shadows: Option<(Item, Paint)>,
    bars: Option<(Item, Paint)>,
    heritage: Option<Heritage>,
    dresses: Vec<Dress>,
    pub words: WordTexture,
}

impl Canvas {
    /// `is_new` says that the picture or the outfit has changed since the last call.
    pub fn show(
        &mut self,
        node: &Gd<CanvasItem>,
        outfit: &Outfit,
        picture: &Picture,
        draws: &[Draw],
        is_new: bool,
    ) {
        let heritage = Heritage::of(node);
        if self.heritage.replace(heritage) == Some(heritage) && !is_new {
            return;
        }
        self.dresses.clear();
        self.dresses.extend(outfit.batches.iter().map(|batch| {
            Dress {
                texture: batch
                    .texture
                    .as_ref()
                    .map_or(Rid::Invalid, |texture| texture.get_rid()),
                material: outfit.paints[batch.paint].rid(),
                z_index: batch.z_index,
            }
        }));

        let (mut server, parent) = (RenderingServer::singleton(), node.get_canvas_item());
        let new_item = |draw| Item::new(parent, Some(draw), FIRST_DRAW_INDEX + draw as i32);
        self.items
            .extend((self.items.len()..draws.len()).map(new_item));
        let whole = whole_rect(picture);
        let rect = picture.band_reach.map_or(whole, |reach| {
            Rect2::from_components(whole.position.x, -reach, whole.size.x, 2.0 * reach)
        });
        for (
            item,
            &Draw {
                count, batch, y, ..
            },
        ) in self.items.iter_mut().zip(draws)
        {
            item.show(
                &mut server,
                &heritage,
                self.dresses[usize::from(batch)],
                Placement { count, y, rect },
            );
        }
        for item in self.items.iter_mut().take(self.shown).skip(draws.len()) {
            item.hide(&mut server);
        }
        self.shown = draws.len();

        let z_indices = || self.dresses.iter().map(|dress| dress.z_index);
        let under = (draws.first().filter(|_| picture.has_shadows)).zip(z_indices().min());
        let over = (draws.last().filter(|_| picture.has_bars)).zip(z_indices().max());
        let layers = [
            (&mut self.shadows, SHADOW, FIRST_DRAW_INDEX - 1, under, -1.0),
            (&mut self.bars, BAR, -1, over, 1.0),
        ];
        for (layer, code, draw_index, beside, shift) in layers {
            let Some((draw, z_index)) = beside else {
                layer
                    .iter_mut()
                    .for_each(|(item, _)| item.hide(&mut server));
                continue;
            };
            let (item, paint) = layer.get_or_insert_with(|| {
                (Item::new(parent, None, draw_index), Paint::for_badges(code))
            });
            let dress = Dress {
                texture: Rid::Invalid,
                material: paint.rid(),
                z_index,
            };
            let y = draw.y + shift;
            let rect = Rect2::new(whole.position - Vector2::new(0.0, y), whole.size);
            item.show(
                &mut server,
                &heritage,
                dress,
                Placement {
                    count: picture.instances as u32,
                    y,
                    rect,
                },
            );
        }
    }

    pub fn update_badges(&mut self, uniforms: Uniforms) {
        for (_, paint) in self.shadows.iter_mut().chain(&mut self.bars) {
            paint.update(uniforms);
        }
    }
}

/// Rounded outwards, so that it seldom changes.
fn whole_rect(picture: &Picture) -> Rect2 {
    const STEP: f32 = 64.0;
    let (min, max) = (
        (picture.extent.min / STEP).floor(),
        (picture.extent.max / STEP).ceil(),
    );
    Rect2::from_position_end((min * STEP).engine(), (max * STEP).engine())
}
