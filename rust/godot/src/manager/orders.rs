//! Telling agents how to move.

use flowfield_core::check;
use flowfield_core::crowd::{Command, TEAM_COUNT};
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::convert::ToCore;
use crate::logged::{Logged, attempt};

#[godot_api(secondary)]
impl FlowFieldManager {
    /// The agents follow their field again, as they do when spawned.
    #[func]
    fn order_follow(&mut self, ids: PackedInt64Array) {
        self.command("order_follow", &ids, Command::Follow);
    }

    /// The agents stand where they are, and others can push them aside.
    #[func]
    fn order_idle(&mut self, ids: PackedInt64Array) {
        self.command("order_idle", &ids, Command::Idle);
    }

    /// The agents hold their position: the crowd cannot push them, and goes round. Knockback still moves them.
    #[func]
    fn order_hold(&mut self, ids: PackedInt64Array) {
        self.command("order_hold", &ids, Command::Hold);
    }

    /// Each agent strolls about within `radius` of where it is now.
    #[func]
    fn order_wander(&mut self, ids: PackedInt64Array, radius: f32) {
        self.command("order_wander", &ids, Command::Wander { radius });
    }

    /// The agents move at this velocity, in units a second, until given another order. Walls, the crowd and their acceleration still apply.
    #[func]
    fn order_velocity(&mut self, ids: PackedInt64Array, velocity: Vector2) {
        let velocity = velocity.core();
        self.command("order_velocity", &ids, Command::Drive { velocity });
    }

    /// Multiplies the speed that the agents have from their type by `scale`, from 0 to 1,000. It replaces an earlier scale.
    #[func]
    fn set_agent_speed_scale(&mut self, ids: PackedInt64Array, scale: f32) {
        self.world
            .crowd
            .set_speed_scale(ids.core(), scale)
            .logged("set_agent_speed_scale");
    }

    /// Moves the agents to a team, from 0 to 31.
    #[func]
    fn set_agent_team(&mut self, ids: PackedInt64Array, team: i64) {
        attempt("set_agent_team", || {
            let team = check::within("team", team, 0..=i64::from(TEAM_COUNT) - 1)?;
            self.world.crowd.set_team(ids.core(), team as u8)
        });
    }

    /// Puts each agent at the position in the same place of `positions`, at rest.
    #[func]
    fn teleport(&mut self, ids: PackedInt64Array, positions: PackedVector2Array) {
        if self
            .world
            .crowd
            .teleport(ids.core(), positions.core())
            .logged("teleport")
            .is_some()
        {
            self.announce(Event::AgentsChanged);
        }
    }
}

impl FlowFieldManager {
    fn command(&mut self, call: &str, ids: &PackedInt64Array, command: Command) {
        self.world.crowd.command(ids.core(), command).logged(call);
    }
}
