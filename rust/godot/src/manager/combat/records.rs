//! What agents are, which handlers can still ask of those that have just gone.

use flowfield_core::combat::{Death, Report};
use flowfield_core::crowd::AgentId;
use flowfield_core::world::World;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::agent_type::HordeAgentType;
use crate::convert::{ToCore, packed};
use crate::logged::Logged;
use crate::manager::FlowFieldManager;

/// Those that the last tick reported dead or retired, and those killed since.
#[derive(Default)]
pub(super) struct Departed {
    reported: Vec<Death>,
    /// Filled on demand, as most games never ask.
    by_id: FxHashMap<AgentId, Death>,
    /// How many of the reported, and of those killed since, are in the map.
    mapped: (usize, usize),
}

impl Departed {
    pub fn take_in(&mut self, report: &Report, keep_earlier: bool) {
        if !keep_earlier {
            self.reported.clear();
        }
        self.reported.extend(&report.died);
        self.reported.extend(&report.retired);
        self.by_id.clear();
        self.mapped = (0, 0);
    }

    fn find(&mut self, id: AgentId, pending: &[Death]) -> Option<Death> {
        let fresh = self.reported[self.mapped.0..]
            .iter()
            .chain(pending.iter().skip(self.mapped.1));
        self.by_id.extend(fresh.map(|&death| (death.id, death)));
        self.mapped = (self.reported.len(), pending.len());
        self.by_id.get(&id).copied()
    }
}

#[godot_api(secondary)]
impl FlowFieldManager {
    /// The agent's type, or null for a dead id. Like [method get_agent_user_data], it still answers for an agent that has just gone.
    #[func]
    fn get_agent_type(&mut self, id: i64) -> Option<Gd<HordeAgentType>> {
        let record = self.record_of(AgentId(id))?;
        Some(self.types.resource(record.kind).clone())
    }

    /// The place of each agent's type in [member agent_types], with -1 for a dead id or a type that was taken off the list. Like [method get_agent_user_data], it still answers for agents that have just gone.
    #[func]
    fn get_agent_type_indices(&mut self, ids: PackedInt64Array) -> PackedInt32Array {
        let mut places = vec![None; self.world.crowd.kinds().len()];
        packed(ids.core().iter().map(|&id| {
            self.record_of(id).map_or(-1, |Death { kind, .. }| {
                *places[kind.0 as usize].get_or_insert_with(|| {
                    let place = self.agent_types.find(self.types.resource(kind), None);
                    place.map_or(-1, |place| place as i32)
                })
            })
        }))
    }

    /// Each agent's team, with -1 for a dead id. Like [method get_agent_user_data], it still answers for agents that have just gone.
    #[func]
    fn get_agent_teams(&mut self, ids: PackedInt64Array) -> PackedInt32Array {
        let team = |&id| self.record_of(id).map_or(-1, |record| record.team.into());
        packed(ids.core().iter().map(team))
    }

    /// Keeps a number of the game's own on each agent: the one in the same place of `values`. It is 0 at first, and is part of the saved state.
    #[func]
    fn set_agent_user_data(&mut self, ids: PackedInt64Array, values: PackedInt64Array) {
        self.world
            .set_user_data(ids.core(), values.as_slice())
            .logged("set_agent_user_data");
    }

    /// Each agent's number from [method set_agent_user_data], with 0 for a dead id. For an agent that was killed, or removed on arrival, it still answers until the tick after the one that reports it, so handlers of [signal agents_died] and [signal agents_arrived] can ask.
    #[func]
    fn get_agent_user_data(&mut self, ids: PackedInt64Array) -> PackedInt64Array {
        let user_data = |&id| self.record_of(id).map_or(0, |record| record.user_data);
        packed(ids.core().iter().map(user_data))
    }

    /// How far each agent has to go to the goal of its own field, as [method get_distance] measures it but by the ways that its type can take. `INF` for a dead id, or where the goal is cut off.
    #[func]
    fn get_agent_distances(&mut self, ids: PackedInt64Array) -> PackedFloat32Array {
        self.follow_position();
        let ids = ids.core();
        let rows: Vec<_> = ids
            .iter()
            .filter_map(|&id| Some(self.world.crowd.row_of(id)? as u32))
            .collect();
        let mut distances = self.world.distances_to_goal(&rows).into_iter();
        packed(ids.iter().map(|&id| {
            let is_alive = self.world.crowd.slots().is_alive(id);
            is_alive
                .then(|| distances.next())
                .flatten()
                .unwrap_or(f32::INFINITY)
        }))
    }
}

impl FlowFieldManager {
    /// Of an agent that lives, or has just gone.
    #[inline]
    pub(super) fn record_of(&mut self, id: AgentId) -> Option<Death> {
        let World { crowd, combat, .. } = &mut self.world;
        match crowd.row_of(id) {
            Some(row) => Some(combat.record(crowd, row)),
            None => self.combat.departed.find(id, combat.pending_deaths()),
        }
    }
}
