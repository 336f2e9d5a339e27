//! Damage, healing and death, and the number that a game keeps on each agent. Dead ids are skipped.

use super::{Combat, Death, MAX_HEALTH, check_amount, cover};
use crate::check::{self, Checked};
use crate::crowd::{AgentId, Crowd};
use crate::world::World;

/// Ten blows of 0.1 must end a health of 1, though neither number is exact. So a blow also kills
/// if it leaves less than this share of full health...
const CRUMB_OF_HEALTH: f64 = 2e-7;
/// ...and less than this share of itself.
const CRUMB_OF_BLOW: f64 = 1e-3;

impl Combat {
    /// From 0 to 1.
    #[inline]
    pub fn health_share(&self, crowd: &Crowd, row: usize) -> f32 {
        (1.0 - self.state.wounds.get(crowd.rows().slot[row])).min(1.0) as f32
    }

    #[inline]
    pub fn health(&self, crowd: &Crowd, row: usize) -> f32 {
        let share = 1.0 - self.state.wounds.get(crowd.rows().slot[row]);
        (share * self.full_health(crowd, row)) as f32
    }

    /// The agent in `row` as a death would record it.
    #[inline]
    pub fn record(&self, crowd: &Crowd, row: usize) -> Death {
        let (id, cohort) = (crowd.id_at(row), crowd.cohort_at(row));
        Death {
            id,
            position: crowd.rows().position(row),
            velocity: crowd.rows().velocity(row),
            kind: cohort.kind,
            team: cohort.team,
            user_data: self.state.user_data.get(id.slot()),
        }
    }

    #[inline]
    fn set_wounds(&mut self, crowd: &Crowd, id: AgentId, wounds: f64) {
        *cover(&mut self.state.wounds, crowd, id) = wounds;
        self.revision += 1;
    }

    #[inline]
    fn full_health(&self, crowd: &Crowd, row: usize) -> f64 {
        self.arms(crowd.cohort_at(row).kind).max_health.into()
    }
}

impl World {
    /// An id that is listed twice is hit twice.
    pub fn damage(&mut self, ids: &[AgentId], amount: f64) -> Checked {
        check_amount("amount", amount)?;
        for &id in ids {
            self.wound(id, amount);
        }
        Ok(())
    }

    /// As [`Self::damage`], for those that [`Self::claim_hits`] lets through.
    pub fn damage_from(
        &mut self,
        ids: &[AgentId],
        amount: f64,
        source: i64,
        cooldown: f64,
    ) -> Checked {
        check_amount("amount", amount)?;
        if cooldown == 0.0 {
            return self.damage(ids, amount);
        }
        let claimed = self.claim_hits(ids, source, cooldown)?;
        self.damage(&claimed, amount)
    }

    pub fn damage_each(&mut self, ids: &[AgentId], amounts: &[f32]) -> Checked {
        check::count("amounts", amounts.len(), ids.len())?;
        for &amount in amounts {
            check_amount("amounts", amount.into())?;
        }
        for (&id, &amount) in ids.iter().zip(amounts) {
            self.wound(id, amount.into());
        }
        Ok(())
    }

    /// Up to full health. An agent that has more keeps it.
    pub fn heal(&mut self, ids: &[AgentId], amount: f64) -> Checked {
        check_amount("amount", amount)?;
        for &id in ids {
            let Some(row) = self.crowd.row_of(id) else {
                continue;
            };
            let share = amount / self.combat.full_health(&self.crowd, row);
            let wounds = self.combat.state.wounds.get(id.slot());
            if wounds > 0.0 {
                self.combat
                    .set_wounds(&self.crowd, id, (wounds - share).max(0.0));
            }
        }
        Ok(())
    }

    /// It may be more than full health. 0 kills.
    pub fn set_health(&mut self, ids: &[AgentId], health: f64) -> Checked {
        if check::within("health", health, 0.0..=MAX_HEALTH.into())? == 0.0 {
            return self.damage(ids, f64::INFINITY);
        }
        for &id in ids {
            let Some(row) = self.crowd.row_of(id) else {
                continue;
            };
            let share = health / self.combat.full_health(&self.crowd, row);
            self.combat
                .set_wounds(&self.crowd, id, 1.0 - share.max(f64::EPSILON));
        }
        Ok(())
    }

    pub fn set_user_data(&mut self, ids: &[AgentId], values: &[i64]) -> Checked {
        check::count("values", values.len(), ids.len())?;
        for (&id, &value) in ids.iter().zip(values) {
            if self.crowd.slots().is_alive(id) {
                *cover(&mut self.combat.state.user_data, &self.crowd, id) = value;
            }
        }
        Ok(())
    }

    /// Despawns an agent that has arrived, and reports what it was.
    pub(crate) fn retire(&mut self, id: AgentId) {
        if let Some(row) = self.crowd.row_of(id) {
            let record = self.combat.record(&self.crowd, row);
            self.combat.pending.retired.push(record);
            self.crowd.despawn(row);
        }
    }

    fn wound(&mut self, id: AgentId, amount: f64) {
        if let Some(row) = self.crowd.row_of(id) {
            self.wound_row(row, amount);
        }
    }

    /// `row` is live, and `amount` is not negative.
    pub(super) fn wound_row(&mut self, row: usize, amount: f64) {
        if amount == 0.0 {
            return;
        }
        let id = self.crowd.id_at(row);
        let (combat, crowd) = (&mut self.combat, &self.crowd);
        let blow = amount / combat.full_health(crowd, row);
        let wounds = combat.state.wounds.get(id.slot()) + blow;
        if 1.0 - wounds <= CRUMB_OF_HEALTH.min(CRUMB_OF_BLOW * blow) {
            let death = combat.record(crowd, row);
            combat.pending.died.push(death);
            return self.crowd.despawn(row);
        }
        combat.set_wounds(crowd, id, wounds);
        let hurt = &mut combat.pending.hurt;
        hurt.push(id);
        // A game that deals damage and never steps must not run out of memory.
        if hurt.len() > 2 * crowd.slots().count() + 1024 {
            let mut is_listed = vec![false; crowd.slots().count()];
            hurt.retain(|&id| {
                crowd.slots().is_alive(id)
                    && !std::mem::replace(&mut is_listed[id.slot() as usize], true)
            });
        }
    }
}
