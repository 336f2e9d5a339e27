//! Spawning and removing agents, and reading where they are.

use flowfield_core::check::{self, Checked};
use flowfield_core::crowd::{AgentId, Crowd, KindId, MAX_AGENTS};
use flowfield_core::world::{Belt, World};
use godot::meta::PackedElement;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::agent_type::HordeAgentType;
use crate::convert::{ToCore, ToEngine, packed};
use crate::logged::attempt;

accessors!(get_spawn_seed, set_spawn_seed);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Adds one agent, and returns its id, or 0 if it was refused. One that is placed in a wall moves to the nearest open ground at the next tick.
    #[func]
    fn spawn(&mut self, r#type: Option<Gd<HordeAgentType>>, position: Vector2) -> i64 {
        let ids = self.spawn_by("spawn", r#type, |world, kind| {
            world.spawn(kind, &[check::point("position", position.core())?])
        });
        ids.first().map_or(0, |id| id.0)
    }

    /// Adds an agent at each position, and returns their ids in the same order.
    #[func]
    fn spawn_many(
        &mut self,
        r#type: Option<Gd<HordeAgentType>>,
        positions: PackedVector2Array,
    ) -> PackedInt64Array {
        let ids = self.spawn_by("spawn_many", r#type, |world, kind| {
            world.spawn(kind, positions.core())
        });
        ids.engine()
    }

    /// Adds `count` agents at random in a ring, only on ground from which they can reach the main goal. Returns their ids, which are fewer if the ring has next to no such ground.
    #[func]
    fn spawn_around(
        &mut self,
        r#type: Option<Gd<HordeAgentType>>,
        center: Vector2,
        min_radius: f32,
        max_radius: f32,
        count: i64,
    ) -> PackedInt64Array {
        let ring = Belt::Ring {
            centre: center.core(),
            inner: min_radius,
            outer: max_radius,
        };
        self.spawn_in("spawn_around", r#type, Ok(ring), count)
    }

    /// As [method spawn_around], in a rectangle.
    #[func]
    fn spawn_in_rect(
        &mut self,
        r#type: Option<Gd<HordeAgentType>>,
        rect: Rect2,
        count: i64,
    ) -> PackedInt64Array {
        self.spawn_in("spawn_in_rect", r#type, Ok(Belt::Box(rect.core())), count)
    }

    /// As [method spawn_around], in a band of this `width` that begins `margin` beyond what the manager's viewport shows. In a lockstep game use [method spawn_around], as players' screens differ.
    #[func]
    fn spawn_off_screen(
        &mut self,
        r#type: Option<Gd<HordeAgentType>>,
        count: i64,
        #[opt(default = 64.0)] margin: f32,
        #[opt(default = 128.0)] width: f32,
    ) -> PackedInt64Array {
        let frame = check::length("margin", margin).and_then(|margin| {
            let Some(screen) = self.screen() else {
                return check::refuse("the manager", "in a viewport, to have a screen", "in none");
            };
            let inside = screen.grown(margin);
            Ok(Belt::Frame { inside, width })
        });
        self.spawn_in("spawn_off_screen", r#type, frame, count)
    }

    /// Removes agents, with no death signal.
    #[func]
    fn despawn(&mut self, ids: PackedInt64Array) {
        self.world.despawn(ids.core());
        self.announce(Event::AgentsChanged);
    }

    /// Whether the id is that of a living agent. An id never comes to mean another agent.
    #[func]
    fn is_alive(&self, id: i64) -> bool {
        self.world.crowd.slots().is_alive(AgentId(id))
    }

    /// The number of living agents.
    #[func]
    fn get_agent_count(&self) -> i64 {
        self.world.crowd.count() as i64
    }

    /// The ids of all living agents, in an order that moving does not change.
    #[func]
    fn get_agent_ids(&self) -> PackedInt64Array {
        self.world.crowd.slots().ids().collect::<Vec<_>>().engine()
    }

    /// The agent's global position, or zero for a dead id.
    #[func]
    fn get_agent_position(&mut self, id: i64) -> Vector2 {
        let crowd = &mut self.world.crowd;
        let row = crowd.row_of(AgentId(id));
        row.map_or(Vector2::ZERO, |row| crowd.rows().position(row).engine())
    }

    /// The agents' global positions in the order asked, with zero for a dead id.
    #[func]
    fn get_agent_positions(&mut self, ids: PackedInt64Array) -> PackedVector2Array {
        self.read_agents(&ids, Vector2::ZERO, |crowd, row| {
            crowd.rows().position(row).engine()
        })
    }

    /// The agents' own velocities, knockback included, in the order asked, with zero for a dead id.
    #[func]
    fn get_agent_velocities(&mut self, ids: PackedInt64Array) -> PackedVector2Array {
        self.read_agents(&ids, Vector2::ZERO, |crowd, row| {
            crowd.rows().velocity(row).engine()
        })
    }

    #[func]
    pub(super) fn get_spawn_seed(&self) -> i64 {
        self.world.seed as i64
    }

    #[func]
    pub(super) fn set_spawn_seed(&mut self, value: i64) {
        self.world.seed = value as u64;
    }
}

impl FlowFieldManager {
    /// One value for each id, in the same order.
    pub(super) fn read_agents<T: PackedElement + Copy>(
        &mut self,
        ids: &PackedInt64Array,
        dead: T,
        read: impl Fn(&Crowd, usize) -> T,
    ) -> PackedArray<T> {
        let crowd = &mut self.world.crowd;
        packed(
            ids.core()
                .iter()
                .map(|&id| crowd.row_of(id).map_or(dead, |row| read(crowd, row))),
        )
    }

    pub(crate) fn spawn_in(
        &mut self,
        call: &str,
        resource: Option<Gd<HordeAgentType>>,
        belt: Checked<Belt>,
        count: i64,
    ) -> PackedInt64Array {
        self.follow_level_settings();
        self.follow_position();
        self.follow_targets();
        let ids = self.spawn_by(call, resource, |world, kind| {
            let count = check::within("count", count, 0..=MAX_AGENTS as i64)?;
            world.spawn_in(kind, belt?, count as usize)
        });
        ids.engine()
    }

    fn spawn_by(
        &mut self,
        call: &str,
        resource: Option<Gd<HordeAgentType>>,
        spawn: impl FnOnce(&mut World, KindId) -> Checked<Vec<AgentId>>,
    ) -> Vec<AgentId> {
        attempt(call, || {
            let kind = self.kind_for(resource)?;
            let ids = spawn(&mut self.world, kind)?;
            self.list_kind(kind, 0);
            self.announce(Event::AgentsChanged);
            Ok(ids)
        })
    }
}
