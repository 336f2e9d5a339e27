//! Flow fields: for each goal, the way there from everywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Level;
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};
use crate::terrain::{Ground, GroundId, Terrain, WALL};
use crate::workers::Workers;

pub const MAX_FIELDS: usize = 4096;
/// The group of a row that holds no agent.
pub const NO_GROUP: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FieldId(pub u16);

impl FieldId {
    pub const MAIN: Self = Self(0);
}

/// Agents of one type on one field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    pub field: FieldId,
    pub ground: GroundId,
    pub radius: f32,
    /// 0 marks an unused entry.
    pub count: u32,
}

/// One entry an agent, in global coordinates.
#[derive(Clone, Copy)]
pub struct Followers<'a> {
    pub groups: &'a [Group],
    pub group: &'a [u16],
    pub x: &'a [f32],
    pub y: &'a [f32],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    None,
    /// Anything that sampling returns may differ from last tick.
    Rerouted,
    /// The goals were set to something else, or one has moved over half a cell.
    NewGoal,
}

pub struct Samples<'a> {
    pub dir_x: &'a mut [f32],
    pub dir_y: &'a mut [f32],
    pub rank: &'a mut [f32],
    pub remaining: &'a mut [f32],
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Field {
    goal: Option<Vec2>,
    announced: Option<Vec2>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedFields(Vec<Option<Field>>);

struct Route {
    group: Group,
    goal: Option<Vec2>,
    news: News,
    distances: Vec<f32>,
}

pub struct Fields {
    fields: Vec<Option<Field>>,
    routes: Vec<Route>,
}

impl Default for Fields {
    fn default() -> Self {
        Self::new()
    }
}

impl Fields {
    pub fn new() -> Self {
        Self {
            fields: vec![Some(Field::default())],
            routes: Vec::new(),
        }
    }

    pub fn set_goal_point(&mut self, field: FieldId, position: Vec2) -> Checked {
        check::point("position", position)?;
        if let Some(Some(field)) = self.fields.get_mut(field.0 as usize) {
            field.goal = Some(position);
        }
        Ok(())
    }

    /// The cells that the goals lie on.
    pub fn goal_cells(
        &self,
        field: FieldId,
        grid: &crate::terrain::Grid,
    ) -> Vec<crate::terrain::CellRect> {
        let cells = |goal| crate::terrain::CellRect::new(grid.cell_at(goal), IVec2::ONE);
        self.goal(field).map(cells).into_iter().collect()
    }

    pub fn contains(&self, field: FieldId) -> bool {
        matches!(self.fields.get(field.0 as usize), Some(Some(_)))
    }

    pub fn create(&mut self) -> Checked<FieldId> {
        check::within("fields", self.fields.len() + 1, 1..=MAX_FIELDS)?;
        self.fields.push(Some(Field::default()));
        Ok(FieldId(self.fields.len() as u16 - 1))
    }

    pub fn release(&mut self, _field: FieldId) {}

    fn goal(&self, field: FieldId) -> Option<Vec2> {
        self.fields.get(field.0 as usize)?.as_ref()?.goal
    }

    pub fn advance(
        &mut self,
        terrain: &mut Terrain,
        followers: Followers,
        _tick_rate: u32,
        _workers: &Workers,
    ) -> bool {
        let edited = terrain.take_changes() != Default::default();
        let grid = *terrain.grid();
        let mut moved = Vec::new();
        for field in &mut self.fields {
            moved.push(field.as_mut().is_some_and(|field| {
                let near = matches!((field.goal, field.announced), (Some(a), Some(b)) if a.distance(b) <= grid.cell_size / 2.0);
                !near && std::mem::replace(&mut field.announced, field.goal) != field.goal
            }));
        }
        let mut old = std::mem::take(&mut self.routes).into_iter();
        let mut updated = false;
        for &group in followers.groups {
            let goal = self.goal(group.field);
            let cell = |goal: Option<Vec2>| goal.map(|goal| grid.cell_at(goal));
            let old = old.next().filter(|old| {
                !edited && old.group.ground == group.ground && cell(old.goal) == cell(goal)
            });
            let news = match &old {
                _ if moved.get(group.field.0 as usize) == Some(&true) => News::NewGoal,
                Some(old) if old.goal == goal => News::None,
                _ => News::Rerouted,
            };
            updated |= old.is_none() && goal.is_some();
            let distances = old.map_or_else(
                || integrate(terrain.ground(group.ground), goal),
                |old| old.distances,
            );
            self.routes.push(Route {
                group,
                goal,
                news,
                distances,
            });
        }
        updated
    }

    pub fn news(&self, group: u16) -> News {
        self.routes
            .get(group as usize)
            .map_or(News::None, |route| route.news)
    }

    pub fn update_all(&mut self, _terrain: &mut Terrain, _workers: &Workers) {}

    pub fn sample(
        &self,
        _simd: Level,
        terrain: &Terrain,
        group: &[u16],
        x: &[f32],
        y: &[f32],
        out: Samples,
    ) {
        for (row, &group) in group.iter().enumerate() {
            let route = self.routes.get(group as usize);
            let sample = route.and_then(|route| route.sample(terrain, Vec2::new(x[row], y[row])));
            let (direction, rank, remaining) = sample.unwrap_or((Vec2::ZERO, 0.0, f32::INFINITY));
            (out.dir_x[row], out.dir_y[row]) = direction.into();
            (out.rank[row], out.remaining[row]) = (rank, remaining);
        }
    }

    pub fn distance_for(
        &mut self,
        terrain: &mut Terrain,
        _workers: &Workers,
        field: FieldId,
        ground: GroundId,
        _radius: f32,
        position: Vec2,
    ) -> f32 {
        let grid = terrain.grid();
        let distances = integrate(terrain.ground(ground), self.goal(field));
        grid.index(grid.cell_at(position))
            .map_or(f32::INFINITY, |index| distances[index] * grid.cell_size)
    }

    pub fn save(&self) -> SavedFields {
        SavedFields(self.fields.clone())
    }

    pub fn load(saved: SavedFields, _terrain: &mut Terrain, _workers: &Workers) -> Checked<Self> {
        check::within("fields", saved.0.len(), 1..=MAX_FIELDS)?;
        Ok(Self {
            fields: saved.0,
            routes: Vec::new(),
        })
    }
}

impl Route {
    fn sample(&self, terrain: &Terrain, position: Vec2) -> Option<(Vec2, f32, f32)> {
        let (ground, goal) = (terrain.ground(self.group.ground), self.goal?);
        let grid = ground.grid;
        let at = |cell| {
            grid.index(cell)
                .map_or(f32::INFINITY, |index| self.distances[index])
                * grid.cell_size
        };
        let (cell, offset) = (
            grid.cell_at(position),
            grid.cell_at(goal) - grid.cell_at(position),
        );
        let (long, short) = (
            offset.abs().max_element() as f32,
            offset.abs().min_element() as f32,
        );
        let unhindered = at(cell) <= (long + short * 0.4143 + 0.01) * grid.cell_size;
        if unhindered || at(cell).is_infinite() {
            let length = position.distance(goal);
            return Some(((goal - position).normalize_or_zero(), length, length));
        }
        let rank = |next| at(next) + grid.centre(next).distance(position);
        let next = steps(ground, cell).min_by(|&a, &b| rank(a).total_cmp(&rank(b)))?;
        Some((
            (grid.centre(next) - position).normalize_or_zero(),
            rank(next),
            f32::INFINITY,
        ))
    }
}

fn steps(ground: Ground, cell: IVec2) -> impl Iterator<Item = IVec2> {
    let around = (0..9)
        .filter(|&i| i != 4)
        .map(move |i| cell + IVec2::new(i % 3 - 1, i / 3 - 1));
    around.filter(move |&next| {
        [next, next.with_x(cell.x), next.with_y(cell.y)]
            .iter()
            .all(|&cell| ground.cost(cell) != WALL)
    })
}

fn integrate(ground: Ground, goal: Option<Vec2>) -> Vec<f32> {
    let grid = ground.grid;
    let mut distances = vec![f32::INFINITY; grid.cell_count()];
    let mut queue =
        BinaryHeap::from_iter(goal.map(|goal| Reverse((0u32, grid.cell_at(goal).to_array()))));
    while let Some(Reverse((bits, cell))) = queue.pop() {
        let (distance, cell) = (f32::from_bits(bits), IVec2::from(cell));
        let Some(index) = grid
            .index(cell)
            .filter(|&index| distance < distances[index])
        else {
            continue;
        };
        distances[index] = distance;
        for next in steps(ground, cell) {
            let step = (next - cell).as_vec2().length() * f32::from(ground.cost(next));
            queue.push(Reverse(((distance + step).to_bits(), next.to_array())));
        }
    }
    distances
}
