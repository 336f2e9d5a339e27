//! Overlays of the grid, the main field and the agents. Each exists only while it is shown.

mod costs;
mod discs;
mod flow;
mod item;

use std::time::{Duration, Instant};

use flowfield_core::bounds::Bounds;
use flowfield_core::crowd::cells_under;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::{Event, in_editor};
pub(super) use costs::Costs;
use discs::Discs;
use item::Item;

/// Spaces out work that may be slow, so that it takes a small share of the time.
#[derive(Default)]
pub(super) struct Pace(Option<Instant>);

impl Pace {
    const LEAST_PAUSE: Duration = Duration::from_millis(100);
    const PAUSE_PER_WORK: u32 = 20;

    pub fn is_due(&self) -> bool {
        self.0.is_none_or(|next| Instant::now() >= next)
    }

    pub fn after_work_since(start: Instant) -> Self {
        Self(Some(
            Instant::now() + Self::LEAST_PAUSE.max(start.elapsed() * Self::PAUSE_PER_WORK),
        ))
    }
}

#[derive(Default)]
pub(super) struct Overlay {
    /// The bits of `debug_overlay` that the rest was made for.
    shown: i64,
    costs: Option<Costs>,
    distances: Option<Item>,
    arrows: Option<Item>,
    discs: Option<Discs>,
    flow_pace: Pace,
}

impl FlowFieldManager {
    pub(super) fn overlay_event(&mut self, event: Event) {
        match event {
            Event::Frame if self.debug_overlay | self.overlay.shown != 0 && !in_editor() => {
                self.show_overlays()
            }
            Event::Loaded => self.overlay.costs.iter_mut().for_each(Costs::forget),
            Event::LeavingTree => self.overlay = Overlay::default(),
            _ => {}
        }
    }

    fn show_overlays(&mut self) {
        let seen = self.seen();
        let wanted = if seen.is_some() {
            self.debug_overlay
        } else {
            0
        };
        if wanted != self.overlay.shown {
            let (canvas, wants) = (self.base().get_canvas(), |bit| wanted & bit != 0);
            self.overlay = Overlay {
                shown: wanted,
                costs: wants(Self::OVERLAY_COSTS).then(|| Costs::new(canvas)),
                distances: wants(Self::OVERLAY_DISTANCES).then(|| Item::new(canvas, 3)),
                arrows: wants(Self::OVERLAY_ARROWS).then(|| Item::new(canvas, 1)),
                discs: wants(Self::OVERLAY_AGENTS).then(|| Discs::new(canvas)),
                flow_pace: Pace::default(),
            };
        }
        let Some(seen) = seen else { return };
        let (cells, blend) = (
            cells_under(self.world.terrain.grid(), seen),
            self.tick_blend(),
        );
        if let Some(costs) = &mut self.overlay.costs {
            costs.show(&self.world.terrain, cells);
        }
        if let Some(discs) = &mut self.overlay.discs {
            discs.show(&self.world.crowd, blend, seen);
        }
        if self.overlay.flow_pace.is_due() {
            let start = Instant::now();
            if let Some(item) = &mut self.overlay.distances {
                flow::show_distances(item, &mut self.world, cells);
            }
            if let Some(item) = &mut self.overlay.arrows {
                flow::show_arrows(item, &mut self.world, cells);
            }
            self.overlay.flow_pace = Pace::after_work_since(start);
        }
    }

    /// What the viewport shows, with room for the camera to move before the next update.
    fn seen(&self) -> Option<Bounds> {
        let screen = self.screen().filter(|_| self.base().is_visible_in_tree())?;
        Some(screen.grown((screen.max - screen.min).max_element() / 16.0))
    }
}
