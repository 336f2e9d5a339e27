//! Queries, health and attacks.
//!
//! A call takes effect at once: a killed agent leaves the crowd before the call returns. What
//! happened is gathered in a [`Report`] at the end of the next tick. A feature that no agent uses
//! takes no memory and no time.

mod area;
mod battle;
mod contact;
mod council;
mod effects;
mod foes;
mod health;
mod query;
mod report;
mod saved;
mod search;
mod side_map;
mod sweep;
mod timers;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use area::Area;
pub use contact::Mark;
pub use query::Priority;
pub use report::{Attack, Death, Report, Victim};
pub use saved::SavedCombat;
pub use search::Filter;
pub use sweep::MAX_HITS;
pub use timers::MAX_TIMERS;

use crate::check::{self, Checked};
use crate::crowd::{AgentId, Cohort, Crowd, KindId, PerSlot};
use crate::world::World;
use timers::Timers;

pub const MAX_HEALTH: f32 = 1e30;

/// A wait this many seconds from its end is over, so that rounding never costs it a whole tick.
const TIME_ROUNDING: f64 = 1e-4;
/// Every attack reaches at least this share of the radius, as agents stop just short of touching.
const LEAST_REACH: f32 = 0.1;

/// How one type of agent fights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arms {
    pub max_health: f32,
    /// At 0 the agent does not fight other teams.
    pub attack_damage: f32,
    /// Seconds.
    pub attack_cooldown: f32,
    /// From the edge of its disc to the edge of the other.
    pub attack_range: f32,
    /// Likewise. It closes in on a foe this near.
    pub aggro_range: f32,
}

impl Arms {
    pub const DEFAULT: Self = Self {
        max_health: 1.0,
        attack_damage: 0.0,
        attack_cooldown: 1.0,
        attack_range: 4.0,
        aggro_range: 0.0,
    };

    pub fn check(&self) -> Checked {
        check::within("max_health", self.max_health, 1e-6..=MAX_HEALTH)?;
        check::within("attack_damage", self.attack_damage, 0.0..=MAX_HEALTH)?;
        check::length("attack_cooldown", self.attack_cooldown)?;
        check::length("attack_range", self.attack_range)?;
        check::length("aggro_range", self.aggro_range).map(drop)
    }

    /// The widest gap that the attack of an agent of this radius crosses.
    fn reach(&self, radius: f32) -> f32 {
        self.attack_range.max(LEAST_REACH * radius)
    }
}

/// What decides the future, beside the deaths that are yet to be reported.
#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    /// Seconds of simulation, so that a change of tick rate leaves every wait as long as it was.
    clock: f64,
    /// The share of its kind's health that each agent has lost, which an edit of the kind leaves.
    wounds: PerSlot<f64>,
    user_data: PerSlot<i64>,
    /// When each agent may attack again.
    ready_at: PerSlot<f64>,
    stances: PerSlot<u8>,
    /// Tagged with the source of the hit.
    hit_cooldowns: Timers,
    /// Tagged with the bits of the strength.
    slows: Timers,
}

#[derive(Default)]
pub struct Combat {
    /// Input to each tick, like a call: not part of the state. Each has passed [`Mark::check`].
    pub marks: Vec<Mark>,
    /// By kind. Like the kinds, the game supplies them again after a load.
    arms: Vec<Arms>,
    state: State,
    revision: u64,
    pending: Report,
    report: Report,
    results: search::Results,
    lapsed: effects::Lapsed,
    battle: battle::Battle,
}

impl Combat {
    #[inline]
    pub fn arms(&self, kind: KindId) -> &Arms {
        self.arms.get(kind.0 as usize).unwrap_or(&Arms::DEFAULT)
    }

    /// Living agents keep their share of health.
    pub fn set_arms(&mut self, kind: KindId, arms: Arms) -> Checked {
        arms.check()?;
        let index = kind.0 as usize;
        self.arms
            .resize(self.arms.len().max(index + 1), Arms::DEFAULT);
        self.arms[index] = arms;
        Ok(())
    }

    /// Rises whenever the health of a living agent changes. A load starts it afresh.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What the last tick has to tell.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Those killed since the last tick, which the next one will report.
    pub fn pending_deaths(&self) -> &[Death] {
        &self.pending.died
    }

    pub(crate) fn on_spawn(&mut self, ids: &[AgentId]) {
        for id in ids {
            self.state.wounds.reset(id.slot());
            self.state.user_data.reset(id.slot());
            self.state.ready_at.reset(id.slot());
            self.state.stances.reset(id.slot());
        }
    }

    /// Waits that end by this time are over.
    #[inline]
    fn now(&self) -> f64 {
        self.state.clock + TIME_ROUNDING
    }

    /// Whether the agent in `row` has cooled down and is not stunned.
    #[inline]
    fn may_attack(&self, crowd: &Crowd, row: usize) -> bool {
        self.state.ready_at.get(crowd.rows().slot[row]) <= self.now()
            && crowd.hindrance_at(row) < 1.0
    }

    /// Reports an attack on the victim `at` a position, and starts the attacker's cooldown.
    fn attack(&mut self, crowd: &Crowd, row: usize, victim: Victim, at: Vec2) {
        let (id, kind) = (crowd.id_at(row), crowd.cohort_at(row).kind);
        let arms = *self.arms(kind);
        // With no cooldown at all, an agent still attacks only once a tick.
        let wait = f64::from(arms.attack_cooldown).max(2.0 * TIME_ROUNDING);
        *cover(&mut self.state.ready_at, crowd, id) = self.state.clock + wait;
        self.pending.attacks.push(Attack {
            id,
            kind,
            towards: (at - crowd.rows().position(row)).normalize_or_zero(),
            victim,
            damage: arms.attack_damage,
        });
    }
}

/// The cohorts that have members, each with its index.
fn living_cohorts(crowd: &Crowd) -> impl Iterator<Item = (usize, Cohort)> {
    let cohorts = crowd.cohorts().list().iter().copied().enumerate();
    cohorts.filter(|&(index, _)| crowd.cohorts().counts()[index] > 0)
}

/// An amount of health or a time, either of which may be infinite.
fn check_amount(argument: &'static str, amount: f64) -> Checked<f64> {
    check::within(argument, amount, 0.0..=f64::INFINITY)
}

/// The agent's value. Room is made for every agent at once, so that later ticks allocate nothing.
#[inline]
fn cover<'a, T: bytemuck::Pod>(
    values: &'a mut PerSlot<T>,
    crowd: &Crowd,
    id: AgentId,
) -> &'a mut T {
    values.get_mut(crowd.slots().count() as u32 - 1);
    values.get_mut(id.slot())
}

impl World {
    /// Runs once a tick, after the agents have moved.
    pub(crate) fn fight(&mut self) {
        self.combat.state.clock += 1.0 / f64::from(self.tick_rate());
        self.end_effects();
        self.fight_teams();
        self.attack_marks();
        self.attack_walls();

        let Combat {
            pending, report, ..
        } = &mut self.combat;
        std::mem::swap(pending, report);
        pending.died.clear();
        pending.retired.clear();
        pending.hurt.clear();
        pending.attacks.clear();
    }
}
