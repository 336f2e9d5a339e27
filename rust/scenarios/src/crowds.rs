//! Crowds that serve as both tests and benchmarks, and the measures of how they look.

use std::collections::HashMap;

use flowfield_core::crowd::{AgentId, AgentKind, KindId};
use flowfield_core::field::{FieldId, Walker};
use flowfield_core::terrain::{CellRect, Grid, GroundId, Terrain, WALL};
use flowfield_core::world::World;
use glam::{IVec2, Vec2};

use crate::maps::Map;

pub const RADIUS: f32 = 6.0;
pub const SPEED: f32 = 90.0;
const SPACING: f32 = 2.1 * RADIUS;
const ORBIT: f32 = 150.0;
/// Radians a second.
const ORBIT_RATE: f32 = 0.5;

pub fn walker() -> AgentKind {
    AgentKind {
        radius: RADIUS,
        max_speed: SPEED,
        ..AgentKind::default()
    }
}

/// `count` points in rows of `columns`, `spacing` apart, around `centre`.
pub fn block(centre: Vec2, count: usize, columns: usize, spacing: f32) -> Vec<Vec2> {
    let size = Vec2::new(columns as f32, count.div_ceil(columns) as f32) - 1.0;
    let place = |index| Vec2::new((index % columns) as f32, (index / columns) as f32);
    (0..count)
        .map(|index| centre + (place(index) - size / 2.0) * spacing)
        .collect()
}

/// A world with the calls that scenarios make, which all succeed.
pub struct Scene {
    pub world: World,
    /// Every arrival so far.
    pub arrivals: Vec<AgentId>,
}

impl Scene {
    pub fn on(map: &Map) -> Self {
        Self {
            world: World::new(map.terrain()),
            arrivals: Vec::new(),
        }
    }

    /// A small grid with open ground beyond it.
    pub fn endless() -> Self {
        let grid = Grid {
            bounded: false,
            ..Grid::default()
        };
        Self {
            world: World::new(Terrain::new(grid).expect("a valid grid")),
            arrivals: Vec::new(),
        }
    }

    /// Walkers packed in a square around their goal, in an arena with room for them.
    pub fn packed(count: usize) -> Self {
        let columns = count.isqrt();
        let side = (columns as f32 * SPACING * 1.2 + 4.0 * ORBIT) / 32.0;
        let mut scene = Self::on(&Map::open(side as i32));
        scene.spawn(walker(), &block(scene.centre(), count, columns, SPACING));
        scene.aim(scene.centre());
        scene
    }

    pub fn centre(&self) -> Vec2 {
        let grid = self.world.terrain.grid();
        grid.size.as_vec2() * grid.cell_size / 2.0
    }

    pub fn kind(&mut self, kind: AgentKind) -> KindId {
        self.world.add_kind(kind).expect("a valid kind")
    }

    pub fn spawn(&mut self, kind: AgentKind, positions: &[Vec2]) -> Vec<AgentId> {
        let kind = self.kind(kind);
        self.world.spawn(kind, positions).expect("valid positions")
    }

    pub fn wall(&mut self, first: [i32; 2], size: [i32; 2]) {
        let cells = CellRect::new(first.into(), size.into());
        self.world
            .terrain
            .fill_cost(cells, WALL)
            .expect("a valid cost");
    }

    pub fn aim(&mut self, goal: Vec2) {
        self.world
            .fields
            .set_goal_point(FieldId::MAIN, goal)
            .expect("a valid goal");
    }

    /// Gives the agents a field of their own.
    pub fn send(&mut self, ids: &[AgentId], goal: Vec2) -> FieldId {
        let field = self.world.fields.create().expect("room for a field");
        self.world
            .fields
            .set_goal_point(field, goal)
            .expect("a valid goal");
        self.world
            .crowd
            .set_field(ids, field)
            .expect("room for a cohort");
        field
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.world.step();
            self.arrivals.extend(&self.world.crowd.report().arrived);
        }
    }

    /// As [`Self::run`], without noting arrivals.
    pub fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.world.step();
        }
    }

    /// Runs with the goal circling the centre.
    pub fn chase(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let seconds = self.world.tick() as f32 / self.world.tick_rate() as f32;
            self.aim(self.centre() + Vec2::from_angle(seconds * ORBIT_RATE) * ORBIT);
            self.world.step();
        }
    }

    /// The ticks until `done`, which is asked every ten, or `None` if `limit` comes first.
    pub fn run_until(
        &mut self,
        limit: u32,
        mut done: impl FnMut(&mut Self) -> bool,
    ) -> Option<u32> {
        (10..=limit).step_by(10).find(|_| {
            self.run(10);
            done(self)
        })
    }

    pub fn position(&mut self, id: AgentId) -> Vec2 {
        let row = self.world.crowd.row_of(id).expect("a living agent");
        self.world.crowd.rows().position(row)
    }

    pub fn positions(&mut self, ids: &[AgentId]) -> Vec<Vec2> {
        ids.iter().map(|&id| self.position(id)).collect()
    }

    /// The cost of the route to the main goal.
    pub fn distance(&mut self, ground: GroundId, radius: f32, from: Vec2) -> f32 {
        let World {
            terrain,
            fields,
            workers,
            ..
        } = &mut self.world;
        let reading = fields.read(terrain, workers, FieldId::MAIN, Walker { ground, radius });
        reading.lagging().gauge().left_to_go(from)
    }

    /// Each agent's centre and radius.
    pub fn discs(&self) -> Vec<(Vec2, f32)> {
        let crowd = &self.world.crowd;
        let disc = |row| (crowd.rows().position(row), crowd.kind_at(row).radius);
        crowd.rows().live().map(disc).collect()
    }

    /// How deep each agent is in another, as a share of the smaller one's diameter.
    pub fn overlap(&self) -> Spread {
        let discs = self.discs();
        let reach = 2.0 * discs.iter().map(|disc| disc.1).fold(0.0, f32::max);
        let cell = |centre: Vec2| (centre / reach).floor().as_ivec2();
        let mut cells = HashMap::<IVec2, Vec<usize>>::new();
        for (index, disc) in discs.iter().enumerate() {
            cells.entry(cell(disc.0)).or_default().push(index);
        }
        Spread::of(discs.iter().enumerate().map(|(index, &(centre, radius))| {
            let around = CellRect::new(cell(centre) - 1, IVec2::splat(3));
            let others = around.iter().filter_map(|cell| cells.get(&cell)).flatten();
            let depths = others.filter(|&&other| other != index).map(|&other| {
                let (other_centre, other_radius) = discs[other];
                (radius + other_radius - centre.distance(other_centre))
                    / (2.0 * radius.min(other_radius))
            });
            depths.fold(0.0, f32::max)
        }))
    }

    /// Runs a tick, and gives each agent's move as a share of a full step.
    pub fn motion(&mut self) -> Spread {
        let ids: Vec<_> = self.world.crowd.slots().ids().collect();
        let before = self.positions(&ids);
        self.run(1);
        let rate = self.world.tick_rate() as f32;
        Spread::of(ids.iter().zip(before).map(|(&id, before)| {
            let row = self.world.crowd.row_of(id).expect("a living agent");
            let crowd = &self.world.crowd;
            crowd.rows().position(row).distance(before) * rate / crowd.kind_at(row).max_speed
        }))
    }

    /// The share of the circle holding the innermost 90% of agents that their discs cover.
    pub fn density(&self, centre: Vec2) -> f32 {
        let mut discs = self.discs();
        discs.sort_by(|a, b| a.0.distance(centre).total_cmp(&b.0.distance(centre)));
        discs.truncate(discs.len() * 9 / 10);
        let covered: f32 = discs.iter().map(|disc| disc.1 * disc.1).sum();
        covered / discs[discs.len() - 1].0.distance_squared(centre)
    }

    /// How far the deepest disc is in a wall, in its own radii: 1 or more if its centre is in one.
    pub fn wall_depth(&self) -> f32 {
        let terrain = &self.world.terrain;
        let grid = terrain.grid();
        let is_wall = |cell| {
            grid.index(cell)
                .map_or(grid.bounded, |index| terrain.costs()[index] == WALL)
        };
        let depth = |(centre, radius): (Vec2, f32)| {
            let (min, max) = (grid.cell_at(centre - radius), grid.cell_at(centre + radius));
            let walls = CellRect { min, end: max + 1 }
                .iter()
                .filter(|&cell| is_wall(cell));
            let distances = walls.map(|cell| {
                centre.distance(centre.clamp(grid.corner(cell), grid.corner(cell + 1)))
            });
            1.0 - distances.fold(radius, f32::min) / radius
        };
        self.discs().into_iter().map(depth).fold(0.0, f32::max)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub mean: f32,
    pub percentile_99: f32,
    pub max: f32,
}

impl Spread {
    fn of(values: impl Iterator<Item = f32>) -> Self {
        let mut values: Vec<f32> = values.collect();
        values.sort_by(f32::total_cmp);
        Self {
            mean: values.iter().sum::<f32>() / values.len() as f32,
            percentile_99: values[values.len() * 99 / 100],
            max: values[values.len() - 1],
        }
    }
}

/// 1,000 agents, three of whom just fit side by side in the door between them and their goal.
/// Returns the x beyond which they are through.
pub fn door(cell_widths: i32) -> (Scene, f32) {
    let radius = cell_widths as f32 * 32.0 / 6.0;
    let side = 48 * cell_widths;
    let mut scene = Scene::on(&Map::open(side));
    scene.wall([side / 2, 0], [1, side / 2]);
    scene.wall([side / 2, side / 2 + cell_widths], [1, side]);
    let centre = scene.centre();
    let kind = AgentKind {
        radius,
        ..AgentKind::default()
    };
    scene.spawn(
        kind,
        &block(centre * Vec2::new(0.5, 1.0), 1000, 25, radius * 2.2),
    );
    scene.aim(centre * Vec2::new(1.7, 1.0));
    (scene, centre.x + 32.0)
}

/// Two groups of `count`, bound for each other's end of a corridor `width` agents wide.
pub fn crossing(count: usize, width: usize) -> (Scene, [Vec<AgentId>; 2]) {
    let kind = AgentKind::default();
    let size = IVec2::new(120, width as i32 / 2);
    let mut scene = Scene::on(&Map::from_fn("corridor", size, |_| 1));
    let centre = scene.centre();
    let groups = [-1.0, 1.0].map(|side| {
        let abreast = (width - 1).min(count);
        let start = centre + Vec2::X * side * 600.0;
        let ids = scene.spawn(
            kind.clone(),
            &block(start, count, count.div_ceil(abreast), 2.1 * kind.radius),
        );
        scene.send(&ids, centre - Vec2::X * side * 1700.0);
        ids
    });
    (scene, groups)
}

/// Agents of five sizes, strewn over the map and bound for its goal.
pub fn mixed_march(map: &Map, count: usize) -> Scene {
    let mut scene = Scene::on(map);
    let grid = *scene.world.terrain.grid();
    let mut rng = fastrand::Rng::with_seed(1);
    scene.aim(grid.centre(map.goal()));
    for (radius, percent) in [(4.0, 30), (6.0, 40), (8.0, 20), (12.0, 9), (24.0, 1)] {
        let place = |_| {
            grid.corner(map.random_open_cell(&mut rng))
                + Vec2::new(rng.f32(), rng.f32()) * grid.cell_size
        };
        let places: Vec<_> = (0..count * percent / 100).map(place).collect();
        let mass = (radius / RADIUS) * (radius / RADIUS);
        scene.spawn(
            AgentKind {
                radius,
                mass,
                ..walker()
            },
            &places,
        );
    }
    scene
}
