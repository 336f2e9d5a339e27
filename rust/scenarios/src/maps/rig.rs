//! Fields on a map, followed by agents that go only where they are put.

use flowfield_core::field::{
    FieldId, Fields, Followers, Group, NO_GROUP, Reading, Samples, Walker,
};
use flowfield_core::terrain::Terrain;
use flowfield_core::workers::Workers;
use glam::{IVec2, Vec2};

use super::Map;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub direction: Vec2,
    pub rank: f32,
    pub remaining: f32,
}

pub struct Rig {
    pub terrain: Terrain,
    pub fields: Fields,
    pub workers: Workers,
    pub groups: Vec<Group>,
    pub group: Vec<u16>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}

impl Rig {
    pub fn new(map: &Map) -> Self {
        Self {
            terrain: map.terrain(),
            fields: Fields::new(),
            workers: Workers::new(1),
            groups: Vec::new(),
            group: Vec::new(),
            x: Vec::new(),
            y: Vec::new(),
        }
    }

    /// With the main field's goal in the middle of `cell`.
    pub fn aimed_at(map: &Map, cell: IVec2) -> Self {
        let mut rig = Self::new(map);
        rig.aim_at(rig.centre(cell));
        rig
    }

    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.terrain.grid().centre(cell)
    }

    pub fn aim_at(&mut self, goal: Vec2) {
        self.fields
            .set_goal_point(FieldId::MAIN, goal)
            .expect("the goal is in the world");
    }

    pub fn read(&mut self) -> Reading<'_> {
        self.read_as(FieldId::MAIN, Walker::POINT)
    }

    pub fn read_as(&mut self, field: FieldId, walker: Walker) -> Reading<'_> {
        self.fields
            .read(&mut self.terrain, &self.workers, field, walker)
    }

    /// Adds a group of agents.
    pub fn add(
        &mut self,
        field: FieldId,
        walker: Walker,
        positions: impl IntoIterator<Item = Vec2>,
    ) {
        let before = self.x.len();
        for position in positions {
            self.group.push(self.groups.len() as u16);
            self.x.push(position.x);
            self.y.push(position.y);
        }
        let (Walker { ground, radius }, count) = (walker, (self.x.len() - before) as u32);
        self.groups.push(Group {
            field,
            ground,
            radius,
            count,
        });
    }

    /// Returns whether a field was updated. There are 60 ticks a second.
    pub fn tick(&mut self) -> bool {
        let followers = Followers {
            groups: &self.groups,
            group: &self.group,
            x: &self.x,
            y: &self.y,
        };
        self.fields
            .advance(&mut self.terrain, followers, 60, &self.workers)
    }

    /// What each agent steers by after a tick.
    pub fn samples(&self) -> Vec<Sample> {
        let padded = self.x.len().next_multiple_of(16);
        let (mut group, mut x, mut y) = (self.group.clone(), self.x.clone(), self.y.clone());
        group.resize(padded, NO_GROUP);
        x.resize(padded, f32::NAN);
        y.resize(padded, f32::NAN);
        let [mut dir_x, mut dir_y, mut rank, mut remaining] = [(); 4].map(|_| vec![0.0; padded]);
        let out = Samples {
            dir_x: &mut dir_x,
            dir_y: &mut dir_y,
            rank: &mut rank,
            remaining: &mut remaining,
        };
        self.fields
            .sample(self.workers.simd(), &self.terrain, &group, &x, &y, out);
        let sample = |row| Sample {
            direction: Vec2::new(dir_x[row], dir_y[row]),
            rank: rank[row],
            remaining: remaining[row],
        };
        (0..self.x.len()).map(sample).collect()
    }
}
