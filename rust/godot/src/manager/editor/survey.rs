//! The terrain that a scene would start with, and what is wrong with the scene.

use flowfield_core::bounds::Bounds;
use flowfield_core::check::Checked;
use flowfield_core::crowd::cells_under;
use flowfield_core::level::Fit;
use flowfield_core::terrain::{Body, CostTable, Keeper, Obstacle, Terrain};
use glam::Vec2;
use godot::prelude::*;

use crate::agent_type::HordeAgentType;
use crate::convert::ToCore;
use crate::level::Reading;
use crate::manager::FlowFieldManager;
use crate::manager::level::TOO_COARSE;
use crate::nodes::FlowObstacle2D;
use crate::nodes::registry::{living, registry};

/// A type that is kept out of more of the level than this, by its size alone, gets a warning.
const TOLERATED_LOSS: f32 = 0.25;

/// All that the preview and the warnings depend on.
#[derive(PartialEq)]
pub struct Survey {
    reading: Reading,
    fit: Checked<Fit>,
    painted_revision: u64,
    obstacles: Vec<Obstacle>,
    /// Names, radii and costs.
    types: Vec<(String, f32, CostTable)>,
    spawners: Vec<(StringName, Bounds)>,
    target: Option<Vec2>,
    slides: bool,
}

impl FlowFieldManager {
    pub(super) fn survey(&mut self) -> Survey {
        self.follow_position();
        let reading = self.read_level(&self.sources());
        let nodes = registry().obstacles();
        let obstacles =
            living::<FlowObstacle2D>(nodes).flat_map(|node| node.bind().stamps(&self.base()));
        let spawners = self.spawners();
        let mut types: Vec<_> = self.agent_types.iter_shared().flatten().collect();
        for resource in spawners
            .iter()
            .filter_map(|spawner| spawner.bind().agent_type())
        {
            if !types.contains(&resource) {
                types.push(resource);
            }
        }
        Survey {
            fit: self.fit(&reading.level),
            reading,
            painted_revision: self.world.terrain.revision(),
            obstacles: obstacles.collect(),
            types: types.iter().filter_map(describe).collect(),
            spawners: spawners
                .iter()
                .map(|spawner| (spawner.get_name(), spawner.bind().bounds()))
                .collect(),
            target: self
                .get_target()
                .map(|target| target.get_global_position().core()),
            slides: self.follow_target,
        }
    }
}

fn describe(resource: &Gd<HordeAgentType>) -> Option<(String, f32, CostTable)> {
    let kind = resource.bind().kind().ok()?;
    // A resource inside a scene has a path like "level.tscn::Resource_4x", which tells nobody anything.
    let file = Some(resource.get_path()).filter(|path| !path.contains("::"));
    let name = [resource.get_name(), file.unwrap_or_default()]
        .into_iter()
        .find(|name| !name.is_empty());
    let name = name.map_or_else(
        || "An agent type".into(),
        |name| format!("The agent type \"{name}\""),
    );
    Some((name, kind.radius, kind.costs))
}

impl Survey {
    /// A copy of `present` with the level and the obstacles on it, and the warnings.
    pub fn examine(&self, present: &Terrain) -> (Terrain, Vec<String>) {
        let mut terrain = present.clone();
        let mut warnings = [&self.reading.faults[..], &self.reading.doubts].concat();
        match self.build(&mut terrain) {
            Ok(()) => warnings.extend(self.judge(&mut terrain)),
            Err(refusal) => warnings.push(format!("The level cannot be imported: {refusal}.")),
        }
        (terrain, warnings)
    }

    fn build(&self, terrain: &mut Terrain) -> Checked {
        terrain.set_grid(self.fit.clone()?.grid)?;
        if let Some(target) = self.target.filter(|_| self.slides) {
            terrain.follow(target);
        }
        let grid = *terrain.grid();
        terrain.import(grid.cells(), &self.reading.level.costs(&grid, grid.cells()))?;
        (self.obstacles.iter()).try_for_each(|obstacle| {
            terrain
                .add_obstacle(obstacle.clone(), Keeper::Scene)
                .map(drop)
        })
    }

    fn judge(&self, terrain: &mut Terrain) -> Vec<String> {
        let (grid, mut warnings) = (*terrain.grid(), Vec::new());
        if self.fit.as_ref().is_ok_and(|fit| fit.too_coarse) {
            warnings.push(TOO_COARSE.into());
        }
        if self.slides && grid.bounded {
            warnings.push("With `follow_target`, the edge of a bounded grid sweeps agents along. Turn `bounded` off.".into());
        }
        if self.target.is_none() && !self.spawners.is_empty() {
            warnings.push("There is no `target`, so spawned agents stand still until a script gives them a goal. Pick the node that they are to chase.".into());
        }
        for (name, area) in &self.spawners {
            if grid.bounded
                && cells_under(&grid, *area)
                    .intersection(grid.cells())
                    .is_empty()
            {
                warnings.push(format!("The spawner \"{name}\" lies outside the grid, so it spawns nothing. Move it, enlarge the level, or turn `bounded` off."));
            }
        }
        for (name, radius, costs) in &self.types {
            let body = Body::new(terrain.ground_for(costs), *radius, &grid);
            let share = terrain.share_wide_enough(body);
            if share < 1.0 - TOLERATED_LOSS {
                warnings.push(format!(
                    "{name}, with a radius of {radius}, needs passages {} cells wide, and can reach only {:.0}% of the level. Lower its `radius`, or widen the passages.",
                    body.width,
                    share * 100.0
                ));
            }
        }
        warnings
    }
}
