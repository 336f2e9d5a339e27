//! The obstacle and spawner nodes that work for this manager.

use std::collections::BTreeMap;

use flowfield_core::terrain::{Keeper, Obstacle, ObstacleId};
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::{Event, in_editor};
use crate::agent_type::HordeAgentType;
use crate::convert::ToCore;
use crate::logged::Logged;
use crate::nodes::registry::{living, notice_count, registry};
use crate::nodes::{FlowObstacle2D, HordeSpawner2D};

#[derive(Default)]
pub(super) struct SceneNodes {
    /// What each obstacle node has on the terrain.
    stamps: BTreeMap<InstanceId, Vec<ObstacleId>>,
    pub stamped_by: BTreeMap<ObstacleId, InstanceId>,
    /// What nodes had stamped in a state that was loaded. It stays until they have stamped again.
    orphans: Vec<ObstacleId>,
    notices_seen: u64,
}

impl FlowFieldManager {
    pub(super) fn scene_nodes_event(&mut self, event: Event) {
        match event {
            Event::EnteredTree => self.register(),
            Event::LeavingTree => registry().remove_manager(self.base().instance_id()),
            Event::Loaded => {
                self.scene_nodes.stamps.clear();
                self.scene_nodes.stamped_by.clear();
                self.scene_nodes.orphans = self
                    .world
                    .terrain
                    .scene_obstacles()
                    .map(|(id, _)| id)
                    .collect();
                if self.base().is_inside_tree() {
                    self.register();
                }
            }
            Event::BeforeTick if !in_editor() => self.run_spawners(),
            _ => {}
        }
    }

    fn register(&self) {
        registry().add_manager(
            self.base().instance_id(),
            self.scene_nodes.stamps.keys().copied(),
        );
    }

    /// Stamps and lifts the obstacle nodes that have changed.
    #[inline]
    pub(super) fn follow_obstacles(&mut self) {
        if self.scene_nodes.notices_seen != notice_count() {
            self.take_obstacle_notices();
        }
    }

    fn take_obstacle_notices(&mut self) {
        self.scene_nodes.notices_seen = notice_count();
        self.follow_anchor();
        let Some(notices) = registry()
            .take_notices(self.base().instance_id())
            .filter(|_| !in_editor())
        else {
            return;
        };
        for id in notices {
            let node = Gd::<FlowObstacle2D>::try_from_instance_id(id);
            let obstacles =
                node.map_or_else(|_| Vec::new(), |node| node.bind().stamps(&self.base()));
            self.restamp(id, obstacles);
        }
        for orphan in std::mem::take(&mut self.scene_nodes.orphans) {
            self.world.terrain.remove_obstacle(orphan);
        }
    }

    fn restamp(&mut self, node: InstanceId, obstacles: Vec<Obstacle>) {
        let terrain = &mut self.world.terrain;
        let mut old = self
            .scene_nodes
            .stamps
            .remove(&node)
            .unwrap_or_default()
            .into_iter();
        let mut new = Vec::new();
        if obstacles
            .iter()
            .try_for_each(Obstacle::check)
            .logged("FlowObstacle2D")
            .is_some()
        {
            new.extend(obstacles.into_iter().map_while(|obstacle| {
                let stamped = match old.next() {
                    Some(id) => terrain.set_obstacle(id, obstacle).map(|()| id),
                    None => terrain.add_obstacle(obstacle, Keeper::Scene),
                };
                stamped.logged("FlowObstacle2D")
            }));
        }
        for id in old {
            terrain.remove_obstacle(id);
            self.scene_nodes.stamped_by.remove(&id);
        }
        if !new.is_empty() {
            self.scene_nodes
                .stamped_by
                .extend(new.iter().map(|&id| (id, node)));
            self.scene_nodes.stamps.insert(node, new);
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
