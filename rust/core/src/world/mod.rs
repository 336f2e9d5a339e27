//! The whole simulation, advanced in fixed ticks.

mod blocking;
mod distances;
mod placement;
mod state;

use glam::Vec2;

pub use placement::Belt;
pub use state::{FORMAT_VERSION, LoadError, seal};

use crate::check::{self, Checked};
use crate::combat::Combat;
use crate::crowd::{AgentId, AgentKind, Crowd, Disc, KindId, Surroundings};
use crate::field::Fields;
use crate::looks::{Looks, moment};
use crate::terrain::{Grid, Terrain};
use crate::timings::{Phase, Timings};
use crate::workers::Workers;

pub const MAX_TICK_RATE: u32 = 1000;

pub struct World {
    pub terrain: Terrain,
    pub fields: Fields,
    pub crowd: Crowd,
    pub combat: Combat,
    pub looks: Looks,
    /// Input to each tick, like a call: not part of the state. Each has passed [`Disc::check`].
    pub discs: Vec<Disc>,
    pub workers: Workers,
    pub timings: Timings,
    tick: u64,
    tick_rate: u32,
    /// The state of the generator that places agents.
    pub seed: u64,
}

impl Default for World {
    fn default() -> Self {
        Self::new(Terrain::new(Grid::default()).expect("the default grid is valid"))
    }
}

impl World {
    pub fn new(terrain: Terrain) -> Self {
        Self {
            terrain,
            fields: Fields::new(),
            crowd: Crowd::default(),
            combat: Combat::default(),
            looks: Looks::default(),
            discs: Vec::new(),
            workers: Workers::new(0),
            timings: Timings::default(),
            tick: 0,
            tick_rate: 60,
            seed: 0,
        }
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    pub fn set_tick_rate(&mut self, rate: u32) -> Checked {
        let now = moment(self, 1.0);
        self.tick_rate = check_tick_rate(rate)?;
        self.looks.shift_clock(moment(self, 1.0), now);
        Ok(())
    }

    pub fn add_kind(&mut self, kind: AgentKind) -> Checked<KindId> {
        self.crowd.add_kind(kind)
    }

    pub fn set_kind(&mut self, id: KindId, kind: AgentKind) -> Checked {
        self.crowd.set_kind(id, kind)?;
        let used: Vec<_> = self
            .crowd
            .kinds()
            .iter()
            .map(|kind| self.terrain.ground_for(&kind.costs))
            .collect();
        self.terrain.retain_grounds(|ground| used.contains(&ground));
        Ok(())
    }

    pub fn spawn(&mut self, kind: KindId, positions: &[Vec2]) -> Checked<Vec<AgentId>> {
        let ids = self.crowd.spawn(kind, positions)?;
        self.combat.on_spawn(&ids);
        self.looks.on_spawn(&self.crowd, &ids);
        Ok(ids)
    }

    /// Skips dead ids.
    pub fn despawn(&mut self, ids: &[AgentId]) {
        for &id in ids {
            if let Some(row) = self.crowd.row_of(id) {
                self.crowd.despawn(row);
            }
        }
    }

    /// Runs one tick, and returns whether a field was updated. [`Crowd::report`] tells the rest.
    pub fn step(&mut self) -> bool {
        self.timings.begin_tick();
        let field_updated = self.timings.time(Phase::Fields, || {
            let followers = self.crowd.followers(&mut self.terrain);
            (self.fields).advance(&mut self.terrain, followers, self.tick_rate, &self.workers)
        });
        let around = Surroundings {
            terrain: &self.terrain,
            fields: &self.fields,
            discs: &self.discs,
            tick: self.tick,
            tick_rate: self.tick_rate,
        };
        self.crowd
            .advance(&around, &self.workers, &mut self.timings);
        self.despawn_arrivals();

        let start = std::time::Instant::now();
        self.fight();
        self.timings.set(Phase::Combat, start.elapsed());
        self.tick += 1;
        field_updated
    }

    fn despawn_arrivals(&mut self) {
        if !self
            .crowd
            .kinds()
            .iter()
            .any(|kind| kind.despawn_on_arrival)
        {
            return;
        }
        for index in 0..self.crowd.report().arrived.len() {
            let id = self.crowd.report().arrived[index];
            let row = self.crowd.row_of(id);
            if row.is_some_and(|row| self.crowd.kind_at(row).despawn_on_arrival) {
                self.retire(id);
            }
        }
    }
}

fn check_tick_rate(rate: u32) -> Checked<u32> {
    check::within("tick_rate", rate, 1..=MAX_TICK_RATE)
}
