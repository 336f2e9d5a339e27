//! What combat tells the game, and the drawing, after a tick.

use glam::{IVec2, Vec2};

use crate::crowd::{AgentId, KindId};

/// An agent as it was when it left the crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Death {
    pub id: AgentId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub kind: KindId,
    pub team: u8,
    pub user_data: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attack {
    pub id: AgentId,
    pub kind: KindId,
    /// The direction from the agent to its victim: unit length, or zero if they coincide.
    pub towards: Vec2,
    pub victim: Victim,
    pub damage: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victim {
    Agent(AgentId),
    /// An index into [`super::Combat::marks`].
    Mark(usize),
    Wall(IVec2),
}

impl Victim {
    pub fn agent(self) -> Option<AgentId> {
        if let Self::Agent(id) = self {
            Some(id)
        } else {
            None
        }
    }

    pub fn cell(self) -> Option<IVec2> {
        if let Self::Wall(cell) = self {
            Some(cell)
        } else {
            None
        }
    }
}

/// What happened from the end of one tick to the end of the next, by calls or by agents.
#[derive(Default)]
pub struct Report {
    pub died: Vec<Death>,
    /// Those that were removed as they arrived.
    pub retired: Vec<Death>,
    /// Those that took damage and lived. An id may be repeated, or dead by now.
    pub hurt: Vec<AgentId>,
    /// Attacks on one mark are next to each other.
    pub attacks: Vec<Attack>,
}
