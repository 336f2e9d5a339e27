//! How each agent looks, and the instances that draw it.

use serde::{Deserialize, Serialize};

use crate::check::Checked;
use crate::crowd::{AgentId, Crowd, PerSlot};

#[derive(Default)]
pub struct Looks {
    scales: PerSlot<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedLooks {
    scales: PerSlot<f32>,
}

impl Looks {
    pub(crate) fn on_spawn(&mut self, _crowd: &Crowd, ids: &[AgentId]) {
        for id in ids {
            self.scales.reset(id.slot());
        }
    }

    pub(crate) fn save(&self) -> SavedLooks {
        let scales = self.scales.clone();
        SavedLooks { scales }
    }

    pub(crate) fn load(saved: SavedLooks, _crowd: &Crowd) -> Checked<Self> {
        let scales = saved.scales;
        Ok(Self { scales })
    }
}
