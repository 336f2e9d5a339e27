//! Keeps the stamps of the obstacle nodes on this manager's terrain.

use std::collections::BTreeMap;

use flowfield_core::terrain::{Keeper, Obstacle, ObstacleId};
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::{Event, in_editor};
use crate::logged::Logged;
use crate::nodes::FlowObstacle2D;
use crate::nodes::registry::{notice_count, registry};

#[derive(Default)]
pub(super) struct ObstacleNodes {
    /// What each obstacle node has on the terrain.
    stamps: BTreeMap<InstanceId, Vec<ObstacleId>>,
    pub stamped_by: BTreeMap<ObstacleId, InstanceId>,
    /// What nodes had stamped in a state that was loaded. It stays until they have stamped again.
    orphans: Vec<ObstacleId>,
    notices_seen: u64,
}

impl FlowFieldManager {
    pub(super) fn obstacle_nodes_event(&mut self, event: Event) {
        match event {
            Event::EnteredTree => self.register(),
            Event::LeavingTree => registry().remove_manager(self.base().instance_id()),
            Event::Loaded => {
                self.obstacle_nodes.stamps.clear();
                self.obstacle_nodes.stamped_by.clear();
                self.obstacle_nodes.orphans = self
                    .world
                    .terrain
                    .scene_obstacles()
                    .map(|(id, _)| id)
                    .collect();
                if self.base().is_inside_tree() {
                    self.register();
                }
            }
            _ => {}
        }
    }

    fn register(&self) {
        registry().add_manager(
            self.base().instance_id(),
            self.obstacle_nodes.stamps.keys().copied(),
        );
    }

    /// Stamps and lifts the obstacle nodes that have changed.
    #[inline]
    pub(super) fn follow_obstacles(&mut self) {
        if self.obstacle_nodes.notices_seen != notice_count() {
            self.take_obstacle_notices();
        }
    }

    fn take_obstacle_notices(&mut self) {
        self.obstacle_nodes.notices_seen = notice_count();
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
        for orphan in std::mem::take(&mut self.obstacle_nodes.orphans) {
            self.world.terrain.remove_obstacle(orphan);
        }
    }

    fn restamp(&mut self, node: InstanceId, obstacles: Vec<Obstacle>) {
        let terrain = &mut self.world.terrain;
        let mut old = self
            .obstacle_nodes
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
            self.obstacle_nodes.stamped_by.remove(&id);
        }
        if !new.is_empty() {
            self.obstacle_nodes
                .stamped_by
                .extend(new.iter().map(|&id| (id, node)));
            self.obstacle_nodes.stamps.insert(node, new);
        }
    }
}
