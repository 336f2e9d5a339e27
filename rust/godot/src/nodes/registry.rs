//! The managers, obstacles and spawners that are in the tree.
//!
//! A node never calls a manager, which may be in the middle of a call that moved it. It leaves word
//! here, and each manager looks before it next uses its terrain. Ids sort in order of creation.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

type Ids = BTreeSet<InstanceId>;

pub struct Registry {
    /// Each with the obstacles that have changed since it last looked.
    managers: BTreeMap<InstanceId, Ids>,
    obstacles: Ids,
    pub spawners: Ids,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    managers: BTreeMap::new(),
    obstacles: Ids::new(),
    spawners: Ids::new(),
});
static NOTICES: AtomicU64 = AtomicU64::new(0);

/// Do not hold it over a call into the engine.
pub fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Rises whenever [`Registry::take_notices`] may have something new.
#[inline]
pub fn notice_count() -> u64 {
    NOTICES.load(Ordering::Relaxed)
}

impl Registry {
    /// Gives the manager notice of every obstacle, and of those that it `knew` before.
    pub fn add_manager(&mut self, manager: InstanceId, knew: impl Iterator<Item = InstanceId>) {
        self.managers.insert(
            manager,
            self.obstacles.iter().copied().chain(knew).collect(),
        );
        NOTICES.fetch_add(1, Ordering::Relaxed);
    }

    pub fn remove_manager(&mut self, manager: InstanceId) {
        self.managers.remove(&manager);
    }

    pub fn managers(&self) -> Vec<InstanceId> {
        self.managers.keys().copied().collect()
    }

    pub fn obstacles(&self) -> Vec<InstanceId> {
        self.obstacles.iter().copied().collect()
    }

    pub fn has_obstacle(&self, obstacle: InstanceId) -> bool {
        self.obstacles.contains(&obstacle)
    }

    pub fn set_obstacle_present(&mut self, obstacle: InstanceId, present: bool) {
        if present {
            self.obstacles.insert(obstacle);
        }
        self.obstacle_changed(obstacle);
        if !present {
            self.obstacles.remove(&obstacle);
        }
    }

    pub fn obstacle_changed(&mut self, obstacle: InstanceId) {
        if self.has_obstacle(obstacle) {
            for notices in self.managers.values_mut() {
                notices.insert(obstacle);
            }
            NOTICES.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// `None` for a manager outside the tree.
    pub fn take_notices(&mut self, manager: InstanceId) -> Option<Ids> {
        self.managers.get_mut(&manager).map(std::mem::take)
    }
}

/// The nodes behind `ids` that have not been freed.
pub fn living<T: GodotClass>(
    ids: impl IntoIterator<Item = InstanceId>,
) -> impl Iterator<Item = Gd<T>> {
    ids.into_iter()
        .filter_map(|id| Gd::try_from_instance_id(id).ok())
}
