//! Agents of different teams close in on each other and trade blows.
//!
//! Agents take turns to look round, and keep their course in between. All decide from the same
//! state, and only then act, so threads may share the deciding and no team strikes first.

use glam::Vec2;

use super::foes::{Extent, Foe, Foes};
use super::{Combat, Victim, cover};
use crate::bounds::Bounds;
use crate::crowd::{Crowd, Order, PerSlot, cells_under};
use crate::terrain::{Ground, GroundId, Terrain};
use crate::world::World;

/// An agent's stance is one of these. It follows its order...
const FREE: u8 = 0;
/// ...closes in on a foe that it may soon reach...
const CLOSING: u8 = 1;
/// ...or on one that is farther off...
const APPROACHING: u8 = 2;
/// ...or has one in range.
pub const STANDING: u8 = 3;

/// Agents look round at least this often...
const LOOKS_A_SECOND: u32 = 15;
/// ...or this many times less often, while they approach or wait out their cooldown.
const PATIENCE: u32 = 4;
const ROWS_A_TASK: usize = 1024;
/// Waking other threads costs more than they save on fewer agents.
const WORTH_SHARING: usize = 4000;
/// Bounds the work of testing one way for walls.
const MAX_PROBES: f32 = 256.0;

/// What a fight needs to know of a cohort.
#[derive(Clone, Copy)]
pub struct Fighter {
    /// Its team's place among the living teams.
    pub side: usize,
    pub radius: f32,
    /// The widest gap across which it minds a foe.
    pub sight: f32,
    reach: f32,
    /// The gap that it and a foe as fast could close between two patient looks.
    lunge: f32,
    is_armed: bool,
    /// Whether its order lets a fight choose where it goes.
    roams: bool,
    ground: GroundId,
}

#[derive(Clone, Copy)]
struct Decision {
    row: u32,
    foe: u32,
    stance: u8,
}

#[derive(Default)]
pub struct Battle {
    /// By cohort.
    fighters: Vec<Fighter>,
    foes: Foes,
    /// By task.
    decisions: Vec<Vec<Decision>>,
}

impl World {
    pub(super) fn fight_teams(&mut self) {
        let living = self
            .crowd
            .cohorts()
            .list()
            .iter()
            .zip(self.crowd.cohorts().counts());
        let (mut teams, mut any_armed) = (0u32, false);
        for (cohort, _) in living.filter(|(_, members)| **members > 0) {
            teams |= 1 << cohort.team;
            any_armed |= self.combat.arms(cohort.kind).attack_damage > 0.0;
        }
        if teams.count_ones() < 2 || !any_armed {
            return self.make_peace();
        }
        let mut battle = std::mem::take(&mut self.combat.battle);
        self.decide(&mut battle, teams);
        self.act(&battle);
        self.combat.battle = battle;
    }

    fn make_peace(&mut self) {
        let stances = std::mem::take(&mut self.combat.state.stances);
        if !stances.stored().is_empty() {
            (0..self.crowd.rows().len()).for_each(|row| self.crowd.divert(row, None));
        }
    }

    fn decide(&mut self, battle: &mut Battle, teams: u32) {
        let period = 1 << (self.tick_rate() / LOOKS_A_SECOND).max(1).ilog2();
        let patient_seconds = (period * PATIENCE) as f32 / self.tick_rate() as f32;
        let extent = self.muster(&mut battle.fighters, teams, patient_seconds);
        let count = self.crowd.rows().len();
        self.crowd.expect_searches(count);
        let Battle {
            fighters,
            foes,
            decisions,
        } = battle;
        decisions.resize_with(count.div_ceil(ROWS_A_TASK), || {
            Vec::with_capacity(ROWS_A_TASK / 2)
        });
        let (crowd, combat, terrain, tick) =
            (&self.crowd, &self.combat, &self.terrain, self.tick() as u32);
        self.workers.run(count >= WORTH_SHARING, |team| {
            foes.survey(team, crowd, fighters, &extent);
            let council = Council {
                crowd,
                combat,
                terrain,
                fighters,
                foes,
                tick,
                period,
            };
            team.for_each(decisions.iter_mut().enumerate(), |(task, decisions)| {
                council.decide(task * ROWS_A_TASK, decisions);
            });
        });
    }

    fn muster(&mut self, fighters: &mut Vec<Fighter>, teams: u32, patient_seconds: f32) -> Extent {
        let mut extent = Extent {
            sides: teams.count_ones() as usize,
            least_radius: f32::MAX,
            greatest_radius: 0.0,
            least_sight: f32::MAX,
            greatest_sight: 0.0,
        };
        let cohorts = self.crowd.cohorts();
        fighters.clear();
        let living = cohorts
            .list()
            .iter()
            .enumerate()
            .filter(|(index, _)| cohorts.counts()[*index] > 0);
        for (index, cohort) in living {
            let (kind, arms) = (
                &self.crowd.kinds()[cohort.kind.0 as usize],
                self.combat.arms(cohort.kind),
            );
            let (reach, roams) = (
                arms.reach(kind.radius),
                !matches!(cohort.order, Order::Hold | Order::Drive),
            );
            let fighter = Fighter {
                side: (teams & !(u32::MAX << cohort.team)).count_ones() as usize,
                radius: kind.radius,
                sight: if roams {
                    reach.max(arms.aggro_range)
                } else {
                    reach
                },
                reach,
                lunge: 2.0 * kind.max_speed * patient_seconds,
                is_armed: arms.attack_damage > 0.0,
                roams,
                ground: self.terrain.ground_for(&kind.costs),
            };
            // No row reads the entries of empty cohorts.
            fighters.resize(index + 1, fighter);
            extent.least_radius = extent.least_radius.min(kind.radius);
            extent.greatest_radius = extent.greatest_radius.max(kind.radius);
            if fighter.is_armed {
                extent.least_sight = extent.least_sight.min(kind.radius + fighter.sight);
                extent.greatest_sight = extent.greatest_sight.max(kind.radius + fighter.sight);
            }
        }
        extent
    }

    fn act(&mut self, battle: &Battle) {
        let (combat, crowd) = (&mut self.combat, &mut self.crowd);
        for &Decision { row, foe, stance } in battle.decisions.iter().flatten() {
            let (row, foe) = (row as usize, foe as usize);
            let at = crowd.rows().position(foe);
            let heading = match stance {
                _ if !battle.fighters[crowd.rows().cohort[row] as usize].roams => None,
                FREE => None,
                STANDING => Some(Vec2::ZERO),
                _ => Some((at - crowd.rows().position(row)).normalize_or_zero()),
            };
            crowd.divert(row, heading);
            *cover(&mut combat.state.stances, crowd, crowd.id_at(row)) = stance;
            if stance == STANDING && combat.may_attack(crowd, row) {
                combat.attack(crowd, row, Victim::Agent(crowd.id_at(foe)), at);
            }
        }
        for index in 0..self.combat.pending.attacks.len() {
            let attack = self.combat.pending.attacks[index];
            if let Some(victim) = attack.victim.agent() {
                self.wound(victim, attack.damage.into());
            }
        }
    }
}

/// All that agents decide by.
struct Council<'a> {
    crowd: &'a Crowd,
    combat: &'a Combat,
    terrain: &'a Terrain,
    fighters: &'a [Fighter],
    foes: &'a Foes,
    tick: u32,
    /// Ticks between two looks: a power of two.
    period: u32,
}

impl Council<'_> {
    /// Decides for the rows of one task. Those that stay free are left out.
    fn decide(&self, first: usize, decisions: &mut Vec<Decision>) {
        let (rows, stances) = (self.crowd.rows(), &self.combat.state.stances);
        let (mut due, mut count) = ([0; ROWS_A_TASK], 0);
        for row in first..rows.len().min(first + ROWS_A_TASK) {
            due[count] = row as u32;
            count += usize::from(self.is_due(rows.slot[row], stances));
        }
        decisions.clear();
        for &row in &due[..count] {
            let Some(own) = self.fighters.get(rows.cohort[row as usize] as usize) else {
                continue;
            };
            let position = rows.position(row as usize);
            let look = || self.foes.nearest(self.crowd, self.fighters, own, position);
            let foe = own.is_armed.then(look).flatten();
            let stance = foe.map_or(FREE, |foe| self.stance_towards(own, position, foe));
            if stance != FREE || stances.get(rows.slot[row as usize]) != FREE {
                let foe = foe.map_or(row, |foe| foe.row as u32);
                decisions.push(Decision { row, foe, stance });
            }
        }
    }

    #[inline]
    fn is_due(&self, slot: u32, stances: &PerSlot<u8>) -> bool {
        let stance = stances.get(slot);
        let period = if stance >= APPROACHING {
            self.period * PATIENCE
        } else {
            self.period
        };
        let is_ready =
            stance == STANDING && self.combat.state.ready_at.get(slot) <= self.combat.now();
        is_ready | (slot.wrapping_add(self.tick) & (period - 1) == 0)
    }

    fn stance_towards(&self, own: &Fighter, position: Vec2, foe: Foe) -> u8 {
        let walk = foe.gap - own.reach;
        if walk <= 0.0 {
            return STANDING;
        }
        let direction = (self.crowd.rows().position(foe.row) - position).normalize_or_zero();
        if !is_clear(
            &self.terrain.ground(own.ground),
            own.radius,
            position,
            direction * walk,
        ) {
            FREE
        } else if walk < own.lunge {
            CLOSING
        } else {
            APPROACHING
        }
    }
}

/// Whether a disc can walk `way` from `start` with no wall to stop it.
fn is_clear(ground: &Ground, radius: f32, start: Vec2, way: Vec2) -> bool {
    // The square inside the disc: the walls ease past what little sticks beyond it.
    let is_blocked = |a: Vec2, b: Vec2| {
        let swept = Bounds {
            min: a.min(b),
            max: a.max(b),
        }
        .grown(0.7 * radius);
        ground.any_solid(cells_under(ground.grid, swept))
    };
    if !is_blocked(start, start + way) {
        return true;
    }
    let probes = (2.0 * way.length() / ground.grid.cell_size)
        .ceil()
        .clamp(1.0, MAX_PROBES);
    let after = |probe: u32| start + way * (probe as f32 / probes);
    !(0..probes as u32).any(|probe| is_blocked(after(probe), after(probe + 1)))
}
