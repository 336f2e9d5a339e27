//! Notices edits to resources.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

pub struct Watch {
    has_changed: Rc<Cell<bool>>,
    listener: Callable,
    resources: HashMap<InstanceId, Gd<Resource>>,
}

impl Default for Watch {
    fn default() -> Self {
        let has_changed = Rc::new(Cell::new(false));
        let flag = has_changed.clone();
        Self {
            has_changed,
            listener: Callable::from_fn("art_changed", move |_| flag.set(true)),
            resources: HashMap::new(),
        }
    }
}

impl Watch {
    pub fn add<T: Inherits<Resource>>(&mut self, resource: &Gd<T>) {
        self.resources
            .entry(resource.instance_id())
            .or_insert_with(|| {
                let mut resource = resource.clone().upcast::<Resource>();
                // Deferred, as a resource may be edited on any thread.
                resource.connect_flags("changed", &self.listener, ConnectFlags::DEFERRED);
                resource
            });
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed.get()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        for resource in self.resources.values_mut() {
            if resource.is_connected("changed", &self.listener) {
                resource.disconnect("changed", &self.listener);
            }
        }
    }
}
