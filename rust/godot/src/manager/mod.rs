//! `FlowFieldManager`: its properties and signals. Each subject's methods have a file of their own.

/// Lets `#[var(get, set)]` name accessors in a secondary block, which gdext registers but does not
/// list where the property looks for them.
macro_rules! accessors {
    ($($name:ident),* $(,)?) => {
        #[allow(non_upper_case_globals)]
        impl crate::manager::__godot_FlowFieldManager_Funcs {
            $(pub const $name: &str = stringify!($name);)*
        }
    };
}

mod agents;
mod bodies;
mod combat;
mod drawing;
mod editor;
mod fields;
mod level;
mod lifecycle;
mod orders;
mod overlay;
mod solids;
mod state;
mod terrain;
mod time;
mod types;

use flowfield_core::world::World;
use godot::prelude::*;

use crate::agent_type::HordeAgentType;

/// Runs a horde: terrain, flow fields and up to two million agents, with no node for any of them.
///
/// Set [member target], call [method spawn_many], and the agents pour round the walls towards it. Positions are global, and cell (0, 0) has its top-left corner at this node's position. Calls that take ids skip dead ones without an error.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct FlowFieldManager {
    /// The node that agents chase as it moves.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node2D>>>,
    /// The goal while there is no [member target]. Until one of the two is set, agents stand still.
    #[var(get, set)]
    target_position: PhantomVar<Vector2>,
    /// The types in use. Spawning appends a type that is not yet listed, and a saved state knows types by their place here.
    #[export]
    agent_types: Array<Option<Gd<HordeAgentType>>>,

    /// The number of cells across, from 1 to 4,096. Resizing keeps the terrain that still fits.
    #[export_group(name = "Grid")]
    #[export(range = (1.0, 4096.0, suffix = "cells"))]
    #[var(get, set)]
    grid_width: PhantomVar<i64>,
    /// The number of cells down, from 1 to 4,096.
    #[export(range = (1.0, 4096.0, suffix = "cells"))]
    #[var(get, set)]
    grid_height: PhantomVar<i64>,
    /// The side of a cell in world units, from 0.01 to 100,000.
    #[export(range = (0.01, 256.0, 0.01, or_greater, suffix = "px"))]
    #[var(get, set)]
    cell_size: PhantomVar<f32>,
    /// The first cell of the grid.
    #[export]
    #[var(get, set)]
    grid_origin: PhantomVar<Vector2i>,
    /// Whether the grid's edge is a wall. If not, open ground lies beyond it.
    #[export]
    #[var(get, set)]
    bounded: PhantomVar<bool>,
    /// Every cell's cost, from 1 to [constant WALL], at `x + y * grid_width` from [member grid_origin]. Read or assign it whole.
    #[var(get, set)]
    cost_field: PhantomVar<PackedByteArray>,

    /// Ticks a second, from 1 to 1,000. Drawing is interpolated between them.
    #[export_group(name = "Simulation")]
    #[export(range = (1.0, 240.0, or_greater, suffix = "Hz"))]
    #[var(get, set)]
    tick_rate: PhantomVar<i64>,
    /// Whether ticks run by themselves, in physics frames. If not, only [method step] advances the simulation.
    #[export]
    #[init(val = true)]
    auto_step: bool,
    /// The threads that share a tick, up to 64. 0 chooses from the machine. Results do not depend on it.
    #[export(range = (0.0, 64.0))]
    #[var(set)]
    thread_count: i64,
    /// The state of the generator behind [method spawn_around] and its kin. Assign `randi()` for a different game each time.
    #[var(get, set)]
    spawn_seed: PhantomVar<i64>,

    /// Whether agents are drawn. Turn it off for a dedicated server, or to draw them yourself: it then costs nothing.
    #[export_group(name = "Drawing")]
    #[export]
    #[init(val = true)]
    draw_agents: bool,
    /// With [member CanvasItem.y_sort_enabled], how closely agents sort against other nodes, from 0.01 to 100,000 units. Each band of this height that holds a visible agent costs a draw call.
    #[export(range = (0.5, 64.0, 0.5, or_greater, suffix = "px"))]
    #[init(val = 4.0)]
    y_sort_precision: f32,

    pub(crate) world: World,
    types: types::Types,
    clock: time::Clock,
    signals: lifecycle::SignalQueue,
    solids: solids::Solids,
    save_buffer: Vec<u8>,
    level: level::Level,
    overlay: overlay::Overlay,
    fields: fields::Handles,
    combat: combat::Combatants,
    bodies: bodies::Bodies,
    drawing: drawing::Drawing,
    base: Base<Node2D>,
}

#[godot_api(no_typed_signals)]
impl FlowFieldManager {
    /// The cost of a cell that nothing can walk on.
    #[constant]
    const WALL: i64 = flowfield_core::terrain::WALL as i64;

    /// A field was rebuilt or repaired. Emitted at most once a tick, after the tick.
    #[signal]
    fn field_updated();

    /// These agents reached their goal, or came to rest in the crowd around it. Each is reported once for each goal. Emitted at most once a tick, after the tick.
    #[signal]
    fn agents_arrived(ids: PackedInt64Array);

    /// These agents died, at these positions. Emitted at most once a tick, after the tick. In a handler, [method get_agent_types_of], [method get_agent_teams] and [method get_agent_user_data] still answer for them.
    #[signal]
    fn agents_died(ids: PackedInt64Array, positions: PackedVector2Array);

    /// These agents attacked the [member target] or a node given to [method register_body], for this much `damage` in all. Emitted at most once a tick for each node, after the tick.
    #[signal]
    fn node_attacked(node: Gd<Node2D>, ids: PackedInt64Array, damage: f64);

    /// These agents are held up by breakable walls, and each attacked the cell in the same place of `cells`, for the damage in the same place of `damages`. Emitted at most once a tick, after the tick.
    #[signal]
    fn walls_attacked(ids: PackedInt64Array, cells: Array<Vector2i>, damages: PackedFloat32Array);

    /// Each of these agents attacked the agent of another team in the same place of `victims`. The damage is already dealt. Emitted at most once a tick, after the tick.
    #[signal]
    fn agents_attacked(ids: PackedInt64Array, victims: PackedInt64Array);
}
