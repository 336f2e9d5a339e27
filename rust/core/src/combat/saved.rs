//! Combat as it is saved and hashed.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::effects::strength_of;
use super::{Combat, Death, State, council};
use crate::check::{self, Checked};
use crate::crowd::{AgentId, Crowd, KindId, TEAM_COUNT, refuse_missing_kind};

/// Far beyond any game, and still fine enough to count ticks.
const MAX_CLOCK: f64 = 1e11;
/// The most health over the least full health, with room to spare.
const LEAST_WOUNDS: f64 = -1e37;

#[derive(Serialize, Deserialize)]
pub struct SavedCombat {
    state: State,
    #[serde(with = "crate::packed")]
    unreported: Vec<SavedDeath>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SavedDeath {
    id: AgentId,
    user_data: i64,
    position: Vec2,
    velocity: Vec2,
    /// The kind's place in the list given to a load.
    kind: u32,
    team: u32,
}

impl SavedDeath {
    fn new(death: &Death, kind: KindId) -> Self {
        Self {
            id: death.id,
            user_data: death.user_data,
            position: death.position,
            velocity: death.velocity,
            kind: kind.0.into(),
            team: death.team.into(),
        }
    }

    fn load(&self, crowd: &Crowd) -> Checked<Death> {
        if self.kind as usize >= crowd.kinds().len() {
            return refuse_missing_kind(self.kind as usize);
        }
        require(
            self.id.0 > 0 && !crowd.slots().is_alive(self.id),
            "dead where it reports a death",
        )?;
        require(self.velocity.is_finite(), "finite")?;
        Ok(Death {
            id: self.id,
            position: check::point("a saved death's position", self.position)?,
            velocity: self.velocity,
            kind: KindId(self.kind as u16),
            team: check::within(
                "a saved death's team",
                self.team,
                0..=u32::from(TEAM_COUNT) - 1,
            )? as u8,
            user_data: self.user_data,
        })
    }
}

impl Combat {
    pub(crate) fn hash(&self, hasher: &mut Xxh3) {
        let state = &self.state;
        hasher.update(&state.clock.to_le_bytes());
        hasher.update(bytemuck::cast_slice(state.wounds.stored()));
        hasher.update(bytemuck::cast_slice(state.user_data.stored()));
        hasher.update(bytemuck::cast_slice(state.ready_at.stored()));
        hasher.update(state.stances.stored());
        hasher.update(bytemuck::cast_slice(state.hit_cooldowns.list()));
        hasher.update(bytemuck::cast_slice(state.slows.list()));
        // Without their kinds, which a load renumbers.
        for death in &self.pending.died {
            hasher.update(bytemuck::bytes_of(&SavedDeath::new(death, KindId(0))));
        }
    }

    /// `place` also has to know the kinds of [`Self::pending_deaths`].
    pub(crate) fn save(&self, place: impl Fn(KindId) -> KindId) -> SavedCombat {
        let deaths = self.pending.died.iter();
        SavedCombat {
            state: self.state.clone(),
            unreported: deaths
                .map(|death| SavedDeath::new(death, place(death.kind)))
                .collect(),
        }
    }

    pub(crate) fn load(saved: SavedCombat, crowd: &Crowd) -> Checked<Self> {
        saved.state.check()?;
        let mut combat = Self {
            state: saved.state,
            ..Self::default()
        };
        let deaths = saved.unreported.iter().map(|death| death.load(crowd));
        combat.pending.died = deaths.collect::<Checked<_>>()?;
        Ok(combat)
    }
}

impl State {
    fn check(&self) -> Checked {
        // Folding with `&` lets the compiler vectorise what `all` would branch on.
        let within = |values: &[f64], low: f64, high: f64| {
            (values.iter()).fold(true, |sound, &value| {
                sound & (value >= low) & (value < high)
            })
        };
        let mut timers = self.hit_cooldowns.list().iter().chain(self.slows.list());
        let mut strengths = self.slows.list().iter().map(strength_of);
        let last_stance = self.stances.stored().iter().copied().max();
        require(within(&[self.clock], 0.0, MAX_CLOCK), "at a sound time")?;
        require(
            within(self.wounds.stored(), LEAST_WOUNDS, 1.0),
            "of agents with health",
        )?;
        require(
            within(self.ready_at.stored(), 0.0, 2.0 * MAX_CLOCK),
            "of sound cooldowns",
        )?;
        require(timers.all(|timer| timer.until >= 0.0), "of timers that end")?;
        require(
            strengths.all(|strength| (0.0..=1.0).contains(&strength)),
            "of slows from 0 to 1",
        )?;
        require(last_stance <= Some(council::STANDING), "of known stances")
    }
}

fn require(holds: bool, allowed: &str) -> Checked {
    if holds {
        Ok(())
    } else {
        check::refuse("the saved combat", allowed, "not")
    }
}
