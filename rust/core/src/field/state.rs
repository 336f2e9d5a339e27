//! What one field remembers. [`State`] decides how agents move; the rest can be rebuilt from it.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::News;
use super::congestion::Density;
use super::goal::{Goal, Orders};
use super::rebuild::Rebuild;
use super::route::{Purpose, Route, Workshop};
use crate::terrain::Body;
use crate::workers::Job;

/// Users store this, so no field here may change or move.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// Never comes to mean another field.
    pub serial: u64,
    pub is_released: bool,
    /// The latest.
    pub orders: Orders,
    pub change: Change,
    /// The goals as the last tick found them.
    pub ticked: Vec<Goal>,
    /// The goals when agents were last told of new ones.
    pub announced: Vec<Goal>,
    /// What agents are routed by.
    pub adopted: Orders,
    pub density: Option<Arc<Density>>,
    /// Whether that has changed since agents last moved.
    pub is_rerouted: bool,
    /// What is being built, to be adopted at the tick `due`.
    pub next: Orders,
    pub next_density: Option<Arc<Density>>,
    pub due: Option<u64>,
    /// Whether the latest orders wait for a rebuild of the whole grid to begin.
    pub is_long_order: bool,
    /// The last ticks that found a change of orders, and that began a rebuild.
    pub changed_at: Option<u64>,
    pub rebuilt_at: Option<u64>,
}

/// How the orders have changed since the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Change {
    #[default]
    None,
    /// Goals are on the move, and routes catch up in the background.
    Moved,
    /// Goals were put elsewhere: an order if they had been still, and otherwise a move.
    Set,
    /// Agents are to have their new routes in the next tick.
    Ordered,
}

pub(super) struct Field {
    pub state: State,
    pub routes: Vec<Route>,
    /// The routes for `state.next`, if they were begun.
    pub jobs: Vec<Job<Rebuild>>,
    /// These rise whenever the latest and the adopted orders change.
    pub latest_edition: u64,
    pub adopted_edition: u64,
    /// The adopted goals, each moved to where it now is unless that is far from there.
    pub aimed: Vec<Goal>,
    /// Whether `aimed` is where the goals now are, so that agents may arrive there.
    pub is_on_target: bool,
    /// Whether the last tick left nothing to do until the orders change.
    pub is_at_rest: bool,
    pub news: News,
    pub census: Census,
}

/// A field's agents in this tick.
#[derive(Default)]
pub(super) struct Census {
    pub agents: u64,
    pub bodies: Vec<Body>,
    /// The corners of a box round them, if they are enough to be worth measuring.
    pub extent: Option<[Vec2; 2]>,
}

impl Census {
    pub fn clear(&mut self) {
        (self.agents, self.extent) = (0, None);
        self.bodies.clear();
    }
}

impl Field {
    pub fn new(state: State) -> Self {
        Self {
            state,
            routes: Vec::new(),
            jobs: Vec::new(),
            latest_edition: 1,
            adopted_edition: 1,
            aimed: Vec::new(),
            is_on_target: false,
            is_at_rest: false,
            news: News::None,
            census: Census::default(),
        }
    }

    pub fn orders_for(&self, purpose: Purpose) -> &Orders {
        if purpose == Purpose::Steering {
            &self.state.adopted
        } else {
            &self.state.orders
        }
    }

    pub fn edition(&self, purpose: Purpose) -> u64 {
        if purpose == Purpose::Steering {
            self.adopted_edition
        } else {
            self.latest_edition
        }
    }

    pub fn has_use_for(&self, route: &Route) -> bool {
        let [steering, directions, distances] = route.editions;
        steering == self.adopted_edition
            || directions == self.latest_edition
            || distances == self.latest_edition
    }

    pub fn note(&mut self, change: Change) {
        self.state.change = self.state.change.max(change);
        self.latest_edition += 1;
        self.is_at_rest = false;
    }

    /// Makes agents follow `state.next`.
    pub fn adopt_next(&mut self, workshop: &mut Workshop) {
        let state = &mut self.state;
        std::mem::swap(&mut state.adopted, &mut state.next);
        state.next.goals.clear();
        (state.density, state.due, state.is_rerouted) = (state.next_density.take(), None, true);
        state.is_long_order = false;
        self.adopted_edition += 1;
        self.latest_edition += 1;
        self.is_at_rest = false;
        for mut job in self.jobs.drain(..) {
            let Some(Rebuild { route: built, .. }) = job.finish() else {
                continue;
            };
            workshop.spare_jobs.push(job);
            self.routes
                .extract_if(.., |old| old.body == built.body)
                .for_each(|old| workshop.recycle(old));
            self.routes.push(built);
        }
    }

    /// Makes the latest orders the next, in place of any that were being built.
    pub fn stage_latest(&mut self, density: &Arc<Density>) {
        self.jobs.clear();
        self.state.next.copy_from(&self.state.orders);
        self.state.next_density =
            (self.state.orders.settings.congestion_cost > 0.0).then(|| density.clone());
    }

    /// Whether crowds have shifted enough for the field to be routed anew.
    pub fn is_behind(&self, density: &Density) -> bool {
        self.state
            .density
            .as_ref()
            .is_some_and(|adopted| adopted.revision != density.revision)
    }
}
