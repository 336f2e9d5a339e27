//! The debugger's monitors, which sum over the managers in the tree. Times are in microseconds, as
//! the debugger shows whole numbers.

use flowfield_core::timings::Phase;
use flowfield_core::world::World;
use godot::classes::Performance;
use godot::prelude::*;

use crate::manager::FlowFieldManager;
use crate::nodes::registry::{living, registry};

#[derive(Clone, Copy)]
enum Monitor {
    Agents,
    Tick,
    Phase(Phase),
}

impl Monitor {
    fn name(self) -> String {
        match self {
            Self::Agents => "FlowField/agents".into(),
            Self::Tick => "FlowField/tick_usec".into(),
            Self::Phase(phase) => format!("FlowField/{}_usec", phase.name()),
        }
    }

    fn read(self, world: &World) -> f64 {
        match self {
            Self::Agents => world.crowd.count() as f64,
            Self::Tick => world.timings.tick().as_secs_f64() * 1e6,
            Self::Phase(phase) => world.timings.of(phase).as_secs_f64() * 1e6,
        }
    }

    fn total(self) -> f64 {
        let managers = registry().managers();
        living::<FlowFieldManager>(managers)
            .map(|manager| self.read(&manager.bind().world))
            .sum()
    }
}

/// Has the monitors listed exactly while there is a manager in the tree.
pub fn update() {
    let wanted = !registry().managers().is_empty();
    let mut performance = Performance::singleton();
    for monitor in [Monitor::Agents, Monitor::Tick]
        .into_iter()
        .chain(Phase::ALL.map(Monitor::Phase))
    {
        let name = monitor.name();
        match (wanted, performance.has_custom_monitor(&name)) {
            (true, false) => performance.add_custom_monitor(
                &name,
                &Callable::from_fn("monitor", move |_| monitor.total()),
            ),
            (false, true) => performance.remove_custom_monitor(&name),
            _ => {}
        }
    }
}
