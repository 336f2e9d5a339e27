//! Puts a picture on screen: one child item of the manager for each draw, and two for all shadows
//! and all health bars.

use flowfield_core::looks::{Draw, Picture};
use godot::classes::RenderingServer;
use godot::prelude::*;

use super::heritage::Heritage;
use super::item::{Dress, Item, Placement};
use super::materials::{BAR, Paint, SHADOW, Uniforms};
use super::server::WordTexture;
use crate::convert::ToEngine;

/// Below zero, so that the manager's child nodes are drawn over the agents, as over any sprite.
const FIRST_DRAW_INDEX: i32 = -(1 << 24);

pub struct Canvas {
    server: Gd<RenderingServer>,
    parent: Rid,
    items: Vec<Item>,
    /// How many of the items are shown.
    shown: usize,
    shadows: Option<(Item, Paint)>,
    bars: Option<(Item, Paint)>,
    heritage: Option<Heritage>,
    pub words: WordTexture,
}

impl Canvas {
    pub fn new(parent: Rid) -> Self {
        Self {
            server: RenderingServer::singleton(),
            parent,
            items: Vec::new(),
            shown: 0,
            shadows: None,
            bars: None,
            heritage: None,
            words: WordTexture::default(),
        }
    }

    /// `is_new` says that the picture, or the batches' `dresses`, have changed since the last call.
    pub fn show(
        &mut self,
        heritage: Heritage,
        dresses: &[Dress],
        picture: &Picture,
        draws: &[Draw],
        is_new: bool,
    ) {
        if self.heritage.replace(heritage) == Some(heritage) && !is_new {
            return;
        }
        let (server, parent) = (&mut self.server, self.parent);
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
                server,
                &heritage,
                dresses[usize::from(batch)],
                Placement { count, y, rect },
            );
        }
        for item in self.items.iter_mut().take(self.shown).skip(draws.len()) {
            item.hide(server);
        }
        self.shown = draws.len();

        let z_indices = || dresses.iter().map(|dress| dress.z_index);
        let under = (draws.first().filter(|_| picture.has_shadows)).zip(z_indices().min());
        let over = (draws.last().filter(|_| picture.has_bars)).zip(z_indices().max());
        let layers = [
            (&mut self.shadows, SHADOW, FIRST_DRAW_INDEX - 1, under, -1.0),
            (&mut self.bars, BAR, -1, over, 1.0),
        ];
        for (layer, code, draw_index, beside, shift) in layers {
            let Some((draw, z_index)) = beside else {
                layer.iter_mut().for_each(|(item, _)| item.hide(server));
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
                server,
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
