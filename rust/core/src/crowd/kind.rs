//! How one type of agent moves.

use crate::check::{self, Checked};
use crate::terrain::CostTable;

pub const MAX_KINDS: usize = 4096;
pub const MAX_SPEED: f32 = 1_000_000.0;
pub const MIN_RADIUS: f32 = 0.01;
pub const MAX_RADIUS: f32 = 100_000.0;
pub const TEAM_COUNT: u8 = 32;

/// An index into the crowd's list of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct KindId(pub u16);

#[derive(Clone, Debug, PartialEq)]
pub struct AgentKind {
    pub radius: f32,
    /// Units a second.
    pub max_speed: f32,
    pub mass: f32,
    /// Units a second squared. 0 is brisk at any speed.
    pub acceleration: f32,
    /// Radians a second. 0 is no limit.
    pub turn_rate: f32,
    /// Each agent's speed differs by up to this share, either way.
    pub speed_variation: f32,
    /// Agents stop this far from a goal that they head straight for.
    pub stop_distance: f32,
    /// The rate, a second, at which knockback fades.
    pub knockback_damping: f32,
    /// 0: costs only choose the route. 1: speed is divided by the cell's cost.
    pub terrain_slowdown: f32,
    /// Agents push each other if they share a bit.
    pub crowd_layers: u8,
    /// The team that an agent starts in.
    pub team: u8,
    pub despawn_on_arrival: bool,
    pub costs: CostTable,
}

impl Default for AgentKind {
    fn default() -> Self {
        Self {
            radius: 8.0,
            max_speed: 100.0,
            mass: 1.0,
            acceleration: 0.0,
            turn_rate: 0.0,
            speed_variation: 0.0,
            stop_distance: 0.0,
            knockback_damping: 6.0,
            terrain_slowdown: 0.0,
            crowd_layers: 1,
            team: 0,
            despawn_on_arrival: false,
            costs: CostTable::walking(),
        }
    }
}

impl AgentKind {
    pub fn check(&self) -> Checked {
        check_radius(self.radius)?;
        check::within("max_speed", self.max_speed, 0.0..=MAX_SPEED)?;
        check_mass(self.mass)?;
        check::length("acceleration", self.acceleration)?;
        check::length("turn_rate", self.turn_rate)?;
        check::within("speed_variation", self.speed_variation, 0.0..=1.0)?;
        check::length("stop_distance", self.stop_distance)?;
        check::within("knockback_damping", self.knockback_damping, 0.1..=1000.0)?;
        check::within("terrain_slowdown", self.terrain_slowdown, 0.0..=1.0)?;
        check::within("team", self.team, 0..=TEAM_COUNT - 1)?;
        Ok(())
    }
}

pub(super) fn check_radius(radius: f32) -> Checked<f32> {
    check::within("radius", radius, MIN_RADIUS..=MAX_RADIUS)
}

pub(super) fn check_mass(mass: f32) -> Checked<f32> {
    check::within("mass", mass, 0.001..=1_000_000.0)
}
