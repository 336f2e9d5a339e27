//! Runs the spawner nodes that work for this manager.

use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::{Event, in_editor};
use crate::agent_type::HordeAgentType;
use crate::convert::ToCore;
use crate::nodes::HordeSpawner2D;
use crate::nodes::registry::{living, registry};

impl FlowFieldManager {
    pub(super) fn spawners_event(&mut self, event: Event) {
        if event == Event::BeforeTick && !in_editor() {
            self.run_spawners();
        }
    }

    pub(super) fn spawners(&self) -> Vec<Gd<HordeSpawner2D>> {
        let all = registry().spawners.clone();
        let own = Some(self.base().instance_id());
        let is_ours = |spawner: &Gd<HordeSpawner2D>| {
            spawner
                .bind()
                .find_manager()
                .map(|manager| manager.instance_id())
                == own
        };
        living(all).filter(is_ours).collect()
    }

    pub(crate) fn first_type(&self) -> Option<Gd<HordeAgentType>> {
        self.agent_types.iter_shared().flatten().next()
    }

    fn run_spawners(&mut self) {
        for mut node in self.spawners() {
            let due = node.bind_mut().due(&self.world);
            let resource = node.bind().agent_type().or_else(|| self.first_type());
            if due == 0 || resource.is_none() {
                continue;
            }
            let belt = node.bind().belt();
            let ids = self.spawn_in("HordeSpawner2D", resource, Ok(belt), due);
            if !ids.is_empty() {
                let finished = node.bind_mut().record(&self.world, ids.core());
                self.queue_signal_of(node.instance_id(), "spawned", vslice![ids]);
                if finished {
                    self.queue_signal_of(node.instance_id(), "finished", &[]);
                }
            }
        }
    }
}
