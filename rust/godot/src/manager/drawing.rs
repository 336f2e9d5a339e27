//! Drawing the agents: keeps the art current, and hands each frame's picture to RenderingServer.

mod atlas;
mod calls;
mod canvas;
mod heritage;
mod item;
mod materials;
mod outfit;
mod server;
mod sprites;
mod views;
mod watch;

use std::collections::BTreeSet;
use std::time::Instant;

use flowfield_core::crowd::KindId;
use flowfield_core::looks::{FIRST_MOMENT, Painter, Shot, moment};
use flowfield_core::timings::Phase;
use godot::classes::RenderingServer;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::Event;
use canvas::Canvas;
use heritage::Lineage;
use materials::Uniforms;
use outfit::Outfit;
use server::WordTexture;
use views::Views;

#[derive(Default)]
pub(super) struct Drawing {
    /// Only while there is something to draw.
    canvas: Option<Canvas>,
    /// Only inside the tree.
    place: Option<Place>,
    painter: Painter,
    outfit: Outfit,
    /// The wardrobe's table.
    art: WordTexture,
    /// The kinds that are new or edited since the outfit took them in.
    edited: BTreeSet<u16>,
}

struct Place {
    views: Views,
    lineage: Lineage,
    draw_listener: Callable,
}

impl FlowFieldManager {
    pub(super) fn drawing_event(&mut self, event: Event) {
        match event {
            Event::EnteredTree => self.begin_drawing(),
            Event::LeavingTree => self.end_drawing(),
            Event::TypeChanged(kind) => _ = self.drawing.edited.insert(kind.0),
            Event::Loaded => {
                self.drawing.edited.clear();
                self.drawing.outfit.truncate(self.world.crowd.kinds().len());
                self.drawing.painter.forget(&self.world);
            }
            Event::Frame => {
                let start = Instant::now();
                if let Some(kind) = self.drawing.outfit.poll() {
                    (self.drawing.outfit).take_in(kind, &self.types.resource(kind).bind(), true);
                }
                self.draw();
                self.world.timings.set(Phase::Drawing, start.elapsed());
            }
            Event::BeforeTick => self.drawing.painter.before_tick(&self.world),
            Event::AfterTick if self.follows_the_fight() => {
                self.drawing.painter.after_tick(&mut self.world)
            }
            Event::AgentsChanged
                if !self.world.combat.pending_deaths().is_empty() && self.follows_the_fight() =>
            {
                self.drawing.painter.after_kills(&self.world);
            }
            _ => {}
        }
    }

    fn begin_drawing(&mut self) {
        let Some(views) = Views::new(&self.base()) else {
            return;
        };
        // Timers, tweens and deferred calls may move a camera or an agent after the frame's event.
        let draw_listener = self.callback("draw", |mut this| this.bind_mut().draw());
        RenderingServer::singleton().connect("frame_pre_draw", &draw_listener);
        let lineage = Lineage::new(self.to_gd().upcast());
        self.drawing.place = Some(Place {
            views,
            lineage,
            draw_listener,
        });
    }

    fn end_drawing(&mut self) {
        self.drawing.canvas = None;
        if let Some(place) = self.drawing.place.take() {
            RenderingServer::singleton().disconnect("frame_pre_draw", &place.draw_listener);
        }
    }

    /// Whether hits, attacks and deaths are worth noting. If so, the painter knows the art for them.
    fn follows_the_fight(&mut self) -> bool {
        let drawing = &mut self.drawing;
        let follows = self.draw_agents && drawing.place.is_some();
        if !follows {
            drawing.painter.forget(&self.world);
        } else if !(drawing.edited.is_empty() && drawing.outfit.is_arranged()) {
            self.dress();
        }
        follows
    }

    fn take_in_art(&mut self) {
        let outfit = &mut self.drawing.outfit;
        while let Some(kind) = self.drawing.edited.pop_first().map(KindId) {
            outfit.take_in(kind, &self.types.resource(kind).bind(), false);
        }
        while let Some(kind) = outfit.edited_kind() {
            outfit.take_in(kind, &self.types.resource(kind).bind(), true);
        }
    }

    fn dress(&mut self) {
        self.take_in_art();
        let material = (self.drawing.place.as_ref()).and_then(|place| place.lineage.material());
        let Drawing {
            outfit,
            art,
            painter,
            ..
        } = &mut self.drawing;
        if let Some(wardrobe) = outfit.arrange(material) {
            let table = wardrobe.table();
            art.upload(table.len(), |words| {
                words[..table.len()].copy_from_slice(table)
            });
            painter.set_wardrobe(wardrobe);
        }
    }

    fn draw(&mut self) {
        let has_agents = self.world.crowd.count() > 0 || self.drawing.painter.has_corpses();
        if !(self.draw_agents && (has_agents || self.drawing.canvas.is_some())) {
            self.drawing.canvas = None;
            return;
        }
        let y_sort = {
            let node = self.base();
            if !node.is_visible_in_tree() {
                return;
            }
            node.is_y_sort_enabled().then_some(self.y_sort_precision)
        };
        if self.drawing.canvas.is_none() {
            self.drawing.canvas = Some(Canvas::new(self.base().get_canvas_item()));
            self.drawing.painter.discard();
        }
        self.dress();
        let blend = self.tick_blend();
        let Drawing {
            canvas: Some(canvas),
            place: Some(place),
            painter,
            outfit,
            art,
            ..
        } = &mut self.drawing
        else {
            return;
        };

        let shot = Shot {
            views: place.views.find(),
            blend,
            y_sort,
        };
        let is_new = painter.plan(&self.world, shot);
        if is_new {
            (canvas.words).upload(painter.picture().words, |words| {
                painter.paint(&self.world, words)
            });
        }
        let picture = painter.picture();
        canvas.show(
            place.lineage.heritage(),
            &outfit.batches,
            picture,
            painter.draws(),
            is_new,
        );

        let snaps = place.views.own.is_snap_2d_transforms_to_pixel_enabled();
        let layout = picture.layout;
        let uniforms = Uniforms {
            picture: canvas.words.rid(),
            art: art.rid(),
            layout: Vector4i::new(
                layout.stride as i32,
                layout.ranks() as i32,
                layout.end() as i32,
                snaps.into(),
            ),
            now: if picture.is_animated {
                moment(&self.world, blend) as i32
            } else {
                FIRST_MOMENT as i32
            },
        };
        canvas.update_badges(uniforms);
        for paint in &mut outfit.paints {
            paint.update(uniforms);
        }
    }
}

impl FlowFieldManager {
    /// What the manager's own viewport shows of the world.
    pub(super) fn screen(&self) -> Option<flowfield_core::bounds::Bounds> {
        let base = self.base();
        let viewport = base.get_viewport().filter(|_| base.is_inside_tree())?;
        views::seen(&viewport, base.get_canvas_transform())
    }
}
