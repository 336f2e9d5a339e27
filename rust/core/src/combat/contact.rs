//! Attacks on what the game owns: its marks and its breakable walls. They are only reported.

use glam::Vec2;

use super::area::Circle;
use super::search::{Filter, find_touching};
use super::{Victim, living_cohorts};
use crate::check::{self, Checked};
use crate::crowd::{Cohort, TEAM_COUNT};
use crate::world::World;

/// A disc that agents attack when it is within their range, such as the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub position: Vec2,
    pub radius: f32,
    /// The team that leaves it alone.
    pub team: Option<u8>,
}

impl Mark {
    pub fn check(&self) -> Checked {
        Circle::new("position", self.position, self.radius)?;
        check::within("team", self.team.unwrap_or(0), 0..=TEAM_COUNT - 1).map(drop)
    }
}

impl World {
    /// An agent that has several marks in range attacks the first.
    pub(super) fn attack_marks(&mut self) {
        let (combat, crowd) = (&mut self.combat, &mut self.crowd);
        if combat.marks.is_empty() {
            return;
        }
        let reaches = living_cohorts(crowd).map(|(_, Cohort { kind, .. })| {
            let radius = crowd.kinds()[kind.0 as usize].radius;
            combat.arms(kind).reach(radius)
        });
        let longest_reach = reaches.fold(0.0, f32::max);

        let mut rows = std::mem::take(&mut combat.results.rows);
        for index in 0..combat.marks.len() {
            let Mark {
                position,
                radius,
                team,
            } = combat.marks[index];
            let filter = Filter {
                teams: !team.map_or(0, |team| 1 << team),
                kinds: None,
            };
            let near = Circle {
                centre: position,
                radius: radius + longest_reach,
            };
            find_touching(crowd, near, filter, &mut rows);
            for row in rows.iter().map(|&row| row as usize) {
                let own_radius = crowd.kind_at(row).radius;
                let reach = combat.arms(crowd.cohort_at(row).kind).reach(own_radius);
                let gap = crowd.rows().position(row).distance(position) - own_radius - radius;
                if gap <= reach && combat.may_attack(crowd, row) {
                    combat.attack(crowd, row, Victim::Mark(index), position);
                }
            }
        }
        combat.results.rows = rows;
    }

    pub(super) fn attack_walls(&mut self) {
        for index in 0..self.crowd.report().held.len() {
            let (id, cell) = self.crowd.report().held[index];
            if let Some(row) = self.crowd.row_of(id)
                && self.combat.may_attack(&self.crowd, row)
            {
                let centre = self.terrain.grid().centre(cell);
                self.combat
                    .attack(&self.crowd, row, Victim::Wall(cell), centre);
            }
        }
    }
}
