//! Agents of different teams close in on each other and trade blows.
//!
//! Agents take turns to look round, and keep their course in between. All decide from the same
//! state, and only then act, so threads may share the deciding and no team strikes first.

use glam::Vec2;

use super::council::{
    Council, Decision, FREE, Fighter, LOOKS_A_SECOND, PATIENCE, ROWS_A_TASK, STANDING,
};
use super::foes::{Extent, Foes};
use super::{Victim, cover, living_cohorts};
use crate::crowd::Order;
use crate::world::World;

/// Waking other threads costs more than they save on fewer agents.
const WORTH_SHARING: usize = 4000;

#[derive(Default)]
pub struct Battle {
    /// By cohort.
    fighters: Vec<Fighter>,
    foes: Foes,
    /// By task.
    decisions: Vec<Vec<Decision>>,
    /// The row that each attack of this tick strikes.
    victims: Vec<u32>,
}

impl World {
    pub(super) fn fight_teams(&mut self) {
        let (mut teams, mut any_armed) = (0u32, false);
        for (_, cohort) in living_cohorts(&self.crowd) {
            teams |= 1 << cohort.team;
            any_armed |= self.combat.arms(cohort.kind).attack_damage > 0.0;
        }
        if teams.count_ones() < 2 || !any_armed {
            return self.make_peace();
        }
        let mut battle = std::mem::take(&mut self.combat.battle);
        self.decide(&mut battle, teams);
        self.act(&mut battle);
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
            ..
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
        fighters.clear();
        for (index, cohort) in living_cohorts(&self.crowd) {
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

    fn act(&mut self, battle: &mut Battle) {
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
                battle.victims.push(foe as u32);
            }
        }
        // No agent is a newcomer, so a death moves no row.
        for (index, row) in battle.victims.drain(..).enumerate() {
            if self.crowd.rows().is_live(row as usize) {
                self.wound_row(
                    row as usize,
                    self.combat.pending.attacks[index].damage.into(),
                );
            }
        }
    }
}
