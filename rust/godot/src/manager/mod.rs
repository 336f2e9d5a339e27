//! `FlowFieldManager`: its properties and signals. Each subject's methods have a file of their own.

mod agents;
mod bodies;
mod combat;
mod drawing;
mod editor;
mod fields;
mod level;
mod lifecycle;
mod obstacle_nodes;
mod obstacles;
mod orders;
mod overlay;
mod reach;
mod sliding;
mod solids;
mod spawners;
mod state;
mod terrain;
mod time;
mod types;

use flowfield_core::world::World;
use godot::classes::{Texture2D, TileMapLayer};
use godot::prelude::*;

pub(crate) use lifecycle::in_editor;
pub(crate) use obstacles::checked_effect;

pub(crate) use self::fields::Link;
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
    /// The most times a second that a field is rebuilt in the background for a moving goal, from 0.01 to 1,000. Agents that see the goal chase its exact position in between.
    #[export(range = (1.0, 60.0, 0.01, or_less, or_greater, suffix = "Hz"))]
    #[var(get, set)]
    update_rate: PhantomVar<f32>,
    /// What ground that is fully covered with agents adds to a cell's cost in the main field, from 0 to 100. Try 4 to spread a horde over parallel routes.
    #[export(range = (0.0, 100.0, 0.1))]
    #[var(get, set)]
    congestion_cost: PhantomVar<f32>,
    /// Each cell's route cost to the goal in cells, laid out as [member cost_field] is. `INF` for walls and cut-off cells.
    #[var(get, no_set)]
    integration_field: PhantomVar<PackedFloat32Array>,
    /// Each cell's direction to the goal, laid out as [member cost_field] is.
    #[var(get, no_set)]
    flow_field: PhantomVar<PackedVector2Array>,
    /// The types in use. Spawning appends a type that is not yet listed, and a saved state knows types by their place here.
    #[export]
    #[var(set)]
    agent_types: Array<Option<Gd<HordeAgentType>>>,

    /// The layers that give the level its walls and costs. They are imported when the manager is ready: the grid fits itself to them, and this node moves to their origin without moving its children. Call [method import_tile_maps] after tiles change.
    #[export_group(name = "Level")]
    #[export]
    #[var(set)]
    tile_map_layers: Array<Option<Gd<TileMapLayer>>>,
    /// Which of a [TileSet]'s physics layers hold walls: bit 0 is its physics layer 0.
    #[export(flags = (Layer0, Layer1, Layer2, Layer3, Layer4, Layer5, Layer6, Layer7))]
    #[init(val = 255)]
    wall_physics_layers: i64,
    /// The name of an int or float custom data layer that holds the tiles' costs. They are rounded into 1 to [constant WALL].
    #[export]
    cost_data_layer: GString,
    /// Whether ground that has no tile in any of the [member tile_map_layers] is open, as it is in physics.
    #[export]
    #[init(val = true)]
    empty_cells_walkable: bool,
    /// The cells along a tile's shorter side, up to 16. At 0 it is 1 for square tiles whose walls fill them, and otherwise enough to keep passages open.
    #[export(range = (0.0, 16.0))]
    #[var(set)]
    cells_per_tile: i64,
    /// Each [StaticBody2D] on one of these physics layers is imported as a wall, where it stands at the import. An [AnimatableBody2D] is not: give what moves a [FlowObstacle2D].
    #[export(flags_2d_physics)]
    static_body_mask: i64,
    /// Costs as a picture: black is a wall, and white or clear is 1. It is stretched over the tiles. With no tiles, each pixel is a cell and the grid takes its size.
    #[export]
    cost_image: Option<Gd<Texture2D>>,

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
    /// Whether the grid slides to keep the [member target] near its middle, for an endless world. It keeps its size, and emits [signal cells_uncovered]. Turn [member bounded] off with it.
    #[export]
    follow_target: bool,
    /// Every cell's cost, from 1 to [constant WALL], at `x + y * grid_width` from [member grid_origin]. Read or assign it whole. It holds what lies beneath obstacles and breakable walls; [method get_costs] includes them.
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
    #[var(set)]
    #[init(val = 4.0)]
    y_sort_precision: f32,

    /// What to draw over the running game: costs, a heat map of the main field's distances, its directions, and the agents' discs.
    #[export_group(name = "Debug")]
    #[export(flags = (Costs, Distances, Arrows, Agents))]
    debug_overlay: i64,
    /// Whether the editor shows the grid, the walls and the costs that the game will start with.
    #[export]
    #[init(val = true)]
    editor_preview: bool,

    /// The radius of the [member target] as agents attack it, unless [method register_body] gave it one.
    #[export_group(name = "Combat")]
    #[export(range = (0.0, 256.0, 0.1, or_greater, suffix = "px"))]
    #[var(get, set)]
    target_radius: PhantomVar<f32>,
    /// If above 0, only agents this near to the [member target] or to a node given to [method add_physics_focus] have a physics body. At 0, every agent whose type has a [member HordeAgentType.collision_layer] has one.
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px"))]
    #[var(get, set)]
    physics_range: PhantomVar<f32>,

    pub(crate) world: World,
    types: types::Types,
    clock: time::Clock,
    signals: lifecycle::SignalQueue,
    solids: solids::Solids,
    save_buffer: Vec<u8>,
    level: level::Level,
    overlay: overlay::Overlay,
    preview: editor::Preview,
    obstacle_nodes: obstacle_nodes::ObstacleNodes,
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

    /// A stamp that raises cheaper cells to its cost: a wall, mud or fire.
    #[constant]
    const STAMP_RAISE: i64 = 0;
    /// A stamp that stops agents, while routes cross it at its cost, of at most 254. See [method fill_breakable].
    #[constant]
    const STAMP_BREAKABLE: i64 = 1;
    /// A stamp whose cost, of at most 254, stands in for the terrain beneath it, walls too: a bridge or a road.
    #[constant]
    const STAMP_REPLACE: i64 = 2;

    /// The [member debug_overlay] bit that shows the grid, walls and costs.
    #[constant]
    const OVERLAY_COSTS: i64 = 1;
    /// The [member debug_overlay] bit that shows a heat map of the main field's distances.
    #[constant]
    const OVERLAY_DISTANCES: i64 = 2;
    /// The [member debug_overlay] bit that shows the main field's directions.
    #[constant]
    const OVERLAY_ARROWS: i64 = 4;
    /// The [member debug_overlay] bit that shows each agent's disc.
    #[constant]
    const OVERLAY_AGENTS: i64 = 8;

    /// With [member follow_target], the grid has come to cover these cells. They hold what the level has there, or else open ground: set their costs now, before any agent meets them. The first tick reports the whole grid.
    #[signal]
    fn cells_uncovered(cells: Rect2i);

    /// A field was rebuilt or repaired. Emitted at most once a tick, after the tick.
    #[signal]
    fn field_updated();

    /// These agents reached their goal, or came to rest in the crowd around it. Each is reported once for each goal. Emitted at most once a tick, after the tick.
    #[signal]
    fn agents_arrived(ids: PackedInt64Array);

    /// These agents died, at these positions. Emitted at most once a tick, after the tick. In a handler, [method get_agent_type_indices], [method get_agent_teams] and [method get_agent_user_data] still answer for them.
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
