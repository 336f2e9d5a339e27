//! Fights that serve as both tests and benchmarks.

use flowfield_core::combat::Arms;
use flowfield_core::crowd::{AgentId, AgentKind};
use glam::Vec2;

use crate::crowds::{RADIUS, Scene, block, walker};
use crate::maps::Map;

const SPACING: f32 = 2.4 * RADIUS;

/// Dies of five blows, and strikes twice a second.
pub const SWORD: Arms = Arms {
    max_health: 5.0,
    attack_damage: 1.0,
    attack_cooldown: 0.5,
    attack_range: 4.0,
    aggro_range: 100.0,
};

impl Scene {
    /// Spawns agents of a new kind.
    pub fn spawn_armed(&mut self, kind: AgentKind, arms: Arms, positions: &[Vec2]) -> Vec<AgentId> {
        let kind = self.kind(kind);
        self.world.combat.set_arms(kind, arms).expect("valid arms");
        self.world.spawn(kind, positions).expect("valid positions")
    }

    /// Spawns walkers of a team.
    pub fn enlist(&mut self, team: u8, arms: Arms, positions: &[Vec2]) -> Vec<AgentId> {
        self.spawn_armed(AgentKind { team, ..walker() }, arms, positions)
    }
}

/// Two squares of `count` with a `gap` between them, each marching on the other's rear. With a gap
/// of `None` they stand among each other.
pub fn armies(count: usize, arms: Arms, gap: Option<f32>) -> (Scene, [Vec<AgentId>; 2]) {
    let columns = count.isqrt();
    let width = columns as f32 * SPACING;
    let mut scene = Scene::on(&Map::open(
        (3.0 * width + gap.unwrap_or(0.0)) as i32 / 32 + 4,
    ));
    let centre = scene.centre();
    let teams = [0, 1].map(|team| {
        let side = f32::from(team) * 2.0 - 1.0;
        let (offset, spacing) = match gap {
            Some(gap) => (Vec2::X * (width + gap) / 2.0, SPACING),
            None => (Vec2::splat(SPACING * 0.375), SPACING * 1.5),
        };
        let ids = scene.enlist(
            team,
            arms,
            &block(centre + offset * side, count, columns, spacing),
        );
        scene.send(&ids, centre - Vec2::X * side * width * 1.2);
        ids
    });
    (scene, teams)
}
