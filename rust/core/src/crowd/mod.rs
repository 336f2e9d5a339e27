//! The agents: who they are, where they are, and how they move among walls and each other.

mod cohort;
mod control;
mod id;
pub mod index;
mod kind;
mod rows;
mod saved;
pub(crate) mod tag;
mod tick;

use glam::Vec2;

pub use cohort::{Cohort, Cohorts, MAX_COHORTS, Order};
pub use control::Command;
pub use id::{AgentId, MAX_AGENTS, PerSlot, Slots};
pub use kind::{AgentKind, KindId, MAX_KINDS, MAX_RADIUS, MAX_SPEED, TEAM_COUNT};
pub use rows::Rows;
pub use saved::SavedCrowd;
pub(crate) use saved::refuse_missing_kind;
pub use tick::{Disc, INNER_SQUARE, MAX_DISCS, Report, Surroundings, cells_under};

use crate::bounds::Bounds;
use crate::check::{self, Checked};
use crate::field::FieldId;
use crate::snug::Snug;
use control::Controls;
use index::Index;
use rows::Row;

#[derive(Default)]
pub struct Crowd {
    kinds: Vec<AgentKind>,
    cohorts: Cohorts,
    slots: Slots,
    controls: Controls,
    /// Those that the last tick sorted, then the newcomers since.
    rows: Rows,
    /// Holds every agent's centre.
    bounds: Bounds,
    index: Index,
    /// By slot. Filled on demand, as a tick that nobody asks about should not pay for it.
    rows_by_slot: Vec<u32>,
    rows_are_mapped: bool,
    tick: tick::Workspace,
    revision: u64,
    newcomer_revision: u64,
}

impl Crowd {
    pub fn kinds(&self) -> &[AgentKind] {
        &self.kinds
    }

    pub fn cohorts(&self) -> &Cohorts {
        &self.cohorts
    }

    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// Finds the rows below [`Index::count`] by place. The rest are newcomers.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Where the indexed rows were before the last tick, as x and y.
    pub fn previous_positions(&self) -> (&[f32], &[f32]) {
        self.tick.previous_positions(self.index.count())
    }

    /// Where the agent in `row` is drawn, `blend` of the way through its last move.
    pub fn position_between(&self, row: usize, blend: f32) -> Vec2 {
        let (now, (x, y)) = (self.rows.position(row), self.previous_positions());
        x.get(row)
            .map_or(now, |&x| Vec2::new(x, y[row]))
            .lerp(now, blend)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn count(&self) -> usize {
        self.slots.taken()
    }

    /// Rises whenever anything about any agent may have changed. It stands while all sleep.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Rises whenever a newcomer's row is moved or removed. Appending one leaves it.
    pub fn newcomer_revision(&self) -> u64 {
        self.newcomer_revision
    }

    #[inline]
    pub fn id_at(&self, row: usize) -> AgentId {
        self.slots.id(self.rows.slot[row])
    }

    #[inline]
    pub fn cohort_at(&self, row: usize) -> Cohort {
        self.cohorts.list()[self.rows.cohort[row] as usize]
    }

    #[inline]
    pub fn kind_at(&self, row: usize) -> &AgentKind {
        &self.kinds[self.cohort_at(row).kind.0 as usize]
    }

    /// `None` for a dead id.
    #[inline]
    pub fn row_of(&mut self, id: AgentId) -> Option<usize> {
        if !self.slots.is_alive(id) {
            return None;
        }
        if !self.rows_are_mapped {
            self.map_rows();
        }
        Some(self.rows_by_slot[id.slot() as usize] as usize)
    }

    fn map_rows(&mut self) {
        self.rows_by_slot.resize_snugly(self.slots.count(), 0);
        for row in self.rows.live() {
            self.rows_by_slot[self.rows.slot[row] as usize] = row as u32;
        }
        self.rows_are_mapped = true;
    }

    pub(crate) fn add_kind(&mut self, kind: AgentKind) -> Checked<KindId> {
        kind.check()?;
        check::within("the number of types", self.kinds.len() + 1, 1..=MAX_KINDS)?;
        self.kinds.push(kind);
        Ok(KindId(self.kinds.len() as u16 - 1))
    }

    /// Living agents take on the change.
    pub(crate) fn set_kind(&mut self, id: KindId, kind: AgentKind) -> Checked {
        kind.check()?;
        let old = std::mem::replace(&mut self.kinds[id.0 as usize], kind);
        let kind = &self.kinds[id.0 as usize];
        self.index.allow_for_growth(kind.radius - old.radius);
        let (variation, team) = (kind.speed_variation, kind.team);
        let mut members = Vec::new();
        if variation != old.speed_variation || team != old.team {
            let rows = self
                .rows
                .live()
                .filter(|&row| self.cohort_at(row).kind == id);
            members.extend(rows.map(|row| self.id_at(row)));
        }
        self.change_pace(&members, |_| ());
        self.stir();
        if team != old.team {
            self.set_team(&members, team)?;
        }
        Ok(())
    }

    /// Refuses a number of new agents that there is no room for.
    pub fn check_room(&self, count: usize) -> Checked {
        let total = self.count().saturating_add(count);
        check::within("the number of agents", total, 0..=MAX_AGENTS).map(drop)
    }

    pub(crate) fn spawn(&mut self, kind: KindId, positions: &[Vec2]) -> Checked<Vec<AgentId>> {
        let cohort = Cohort {
            kind,
            field: FieldId::MAIN,
            order: Order::Follow,
            team: self.kinds[kind.0 as usize].team,
        };
        self.check_room(positions.len())?;
        check::points("positions", positions)?;
        self.cohorts.check_room(std::iter::once(cohort))?;
        if positions.is_empty() {
            return Ok(Vec::new());
        }
        let cohort = self.cohorts.join(cohort, positions.len() as u32);
        self.rows.reserve(positions.len());
        let spawn_one = |&position: &Vec2| {
            let id = self.slots.take();
            self.controls.reset(id.slot());
            let row = Row {
                pace: self.controls.pace(id, &self.kinds[kind.0 as usize]),
                slot: id.slot(),
                cohort,
                ..Row::DEAD
            };
            self.append(row, position);
            id
        };
        Ok(positions.iter().map(spawn_one).collect())
    }

    /// `row` is live.
    pub(crate) fn despawn(&mut self, row: usize) {
        self.cohorts.leave(self.rows.cohort[row]);
        self.slots.release(self.rows.slot[row]);
        self.remove(row);
    }

    fn append(&mut self, values: Row, position: Vec2) {
        let Vec2 { x, y } = position;
        if self.rows_are_mapped {
            self.rows_by_slot.resize_snugly(self.slots.count(), 0);
            self.rows_by_slot[values.slot as usize] = self.rows.len() as u32;
        }
        self.rows.push(Row { x, y, ..values });
        self.bounds = self.bounds.union(Bounds::around(position, 0.0));
        self.stir();
    }

    /// A sorted row stays, dead, so that the index holds. A newcomer's row is filled at once, so
    /// that rows cannot pile up between ticks.
    fn remove(&mut self, row: usize) {
        if row < self.index.sorted_count() {
            self.rows.set(row, Row::DEAD);
        } else {
            let last = self.rows.get(self.rows.len() - 1);
            self.rows.set(row, last);
            if self.rows_are_mapped {
                self.rows_by_slot[last.slot as usize] = row as u32;
            }
            self.rows.resize(self.rows.len() - 1);
            self.newcomer_revision += 1;
            self.index.note_refill(row, self.rows.len());
        }
        self.stir();
    }

    /// Notes a change from outside the tick.
    fn stir(&mut self) {
        self.revision += 1;
        self.tick.stir();
    }
}
