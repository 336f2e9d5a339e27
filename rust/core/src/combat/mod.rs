//! Health, queries and attacks.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::check::Checked;
use crate::crowd::{AgentId, Crowd, PerSlot};
use crate::world::World;

#[derive(Default)]
pub struct Combat {
    wounds: PerSlot<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedCombat {
    wounds: PerSlot<f32>,
}

impl Combat {
    pub(crate) fn on_spawn(&mut self, _crowd: &Crowd, ids: &[AgentId]) {
        for id in ids {
            self.wounds.reset(id.slot());
        }
    }

    pub(crate) fn hash(&self, hasher: &mut Xxh3) {
        hasher.update(bytemuck::cast_slice(self.wounds.stored()));
    }

    pub(crate) fn save(&self) -> SavedCombat {
        let wounds = self.wounds.clone();
        SavedCombat { wounds }
    }

    pub(crate) fn load(saved: SavedCombat, _crowd: &Crowd) -> Checked<Self> {
        let wounds = saved.wounds;
        Ok(Self { wounds })
    }
}

impl World {
    /// Runs once a tick, after the agents have moved.
    pub(crate) fn fight(&mut self) {}
}
