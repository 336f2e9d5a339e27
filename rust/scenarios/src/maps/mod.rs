//! Maps: published ones from the folder that `FLOWFIELD_MAPS` names, and generated ones.

mod rig;

use std::path::{Path, PathBuf};

use fastrand::Rng;
use flowfield_core::terrain::{CellRect, Grid, Terrain, WALL};
use glam::IVec2;
use movingai::Map2D;
use movingai::parser::{parse_map_file, parse_scen_file};

pub use rig::{Rig, Sample};

/// A start, a goal and the published cost of the best route between them.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub start: IVec2,
    pub goal: IVec2,
    pub length: f64,
}

#[derive(Clone)]
pub struct Map {
    pub name: String,
    pub size: IVec2,
    pub costs: Vec<u8>,
    /// Shortest first. Generated maps have none.
    pub problems: Vec<Problem>,
}

/// Every map in `FLOWFIELD_MAPS` by name, or none if that is not set.
pub fn published() -> Vec<Map> {
    let Some(folder) = folder() else {
        return Vec::new();
    };
    let entries = folder.read_dir().expect("FLOWFIELD_MAPS names a folder");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "map"));
    paths.sort();
    paths.iter().map(|path| Map::read(path)).collect()
}

/// The published map of that name or, without it, generated caves of `side` by `side` cells.
pub fn published_or_caves(name: &str, side: i32) -> Map {
    let path = folder().map(|folder| folder.join(format!("{name}.map")));
    path.filter(|path| path.exists())
        .map_or_else(|| Map::caves(side, 1), |path| Map::read(&path))
}

/// One generated map of each kind.
pub fn generated(side: i32, seed: u64) -> Vec<Map> {
    vec![
        Map::open(side),
        Map::caves(side, seed),
        Map::scattered(side, 0.2, seed),
        Map::maze(side, 3, seed),
    ]
}

fn folder() -> Option<PathBuf> {
    std::env::var_os("FLOWFIELD_MAPS")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
}

impl Map {
    pub fn from_fn(name: impl Into<String>, size: IVec2, cost: impl FnMut(IVec2) -> u8) -> Self {
        let costs = CellRect::new(IVec2::ZERO, size).iter().map(cost).collect();
        Self {
            name: name.into(),
            size,
            costs,
            problems: Vec::new(),
        }
    }

    /// One text a row: `#` is a wall, a digit is that cost, and anything else costs 1.
    pub fn drawn(rows: &[&str]) -> Self {
        let size = IVec2::new(rows[0].len() as i32, rows.len() as i32);
        Self::from_fn("drawn", size, |cell| {
            match rows[cell.y as usize].as_bytes()[cell.x as usize] {
                b'#' => WALL,
                digit @ b'1'..=b'9' => digit - b'0',
                _ => 1,
            }
        })
    }

    pub fn open(side: i32) -> Self {
        Self::from_fn(format!("open {side}"), IVec2::splat(side), |_| 1)
    }

    /// Single wall cells on `share` of the map.
    pub fn scattered(side: i32, share: f32, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self::from_fn(format!("scattered {side}"), IVec2::splat(side), |_| {
            if rng.f32() < share { WALL } else { 1 }
        })
    }

    /// Round rocks of many sizes on about a third of the map.
    pub fn caves(side: i32, seed: u64) -> Self {
        let mut map = Self::from_fn(format!("caves {side}"), IVec2::splat(side), |_| 1);
        let mut rng = Rng::with_seed(seed);
        let largest = (side / 12).clamp(1, 20);
        for _ in 0..side * side / (3 * largest * largest + 6) {
            map.paint_disc(&mut rng, largest, |_| WALL);
        }
        map
    }

    /// A maze with one route between any two places, and corridors `width` cells wide.
    pub fn maze(side: i32, width: i32, seed: u64) -> Self {
        let mut map = Self::from_fn(format!("maze {side}"), IVec2::splat(side), |_| WALL);
        let mut rng = Rng::with_seed(seed);
        let mut trail = vec![IVec2::ZERO];
        while let Some(&room) = trail.last() {
            let mut ways = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
            rng.shuffle(&mut ways);
            let unvisited = |next: &IVec2| {
                next.min_element() >= 0
                    && next.max_element() + width <= side
                    && map.cost(*next) == WALL
            };
            let Some(next) = ways
                .map(|way| room + way * (width + 1))
                .into_iter()
                .find(unvisited)
            else {
                trail.pop();
                continue;
            };
            for cell in (CellRect {
                min: room.min(next),
                end: room.max(next) + width,
            })
            .iter()
            {
                map.costs[(cell.x + cell.y * side) as usize] = 1;
            }
            trail.push(next);
        }
        map
    }

    /// The same walls, with patches of cost 2 to 9 on about half of the ground.
    pub fn with_mud(mut self, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        for _ in 0..self.costs.len() / 240 {
            let mud = rng.u8(2..=9);
            self.paint_disc(&mut rng, 12, |cost| if cost == WALL { WALL } else { mud });
        }
        Self {
            name: self.name + ", mud",
            problems: Vec::new(),
            ..self
        }
    }

    /// The same walls, with a random cost up to `highest` in every open cell.
    pub fn with_noise(mut self, highest: u8, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        for cost in self.costs.iter_mut().filter(|cost| **cost != WALL) {
            *cost = rng.u8(1..=highest);
        }
        Self {
            name: self.name + ", noise",
            problems: Vec::new(),
            ..self
        }
    }

    /// A bounded terrain at the world's origin, with cells of 32 units.
    pub fn terrain(&self) -> Terrain {
        let mut terrain = Terrain::new(Grid {
            size: self.size,
            ..Grid::default()
        })
        .expect("the map fits a grid");
        terrain.set_costs(&self.costs).expect("the costs are valid");
        terrain
    }

    /// A wall outside the map.
    pub fn cost(&self, cell: IVec2) -> u8 {
        self.index(cell).map_or(WALL, |index| self.costs[index])
    }

    pub fn random_open_cell(&self, rng: &mut Rng) -> IVec2 {
        std::iter::repeat_with(|| self.random_cell(rng))
            .find(|&cell| self.cost(cell) != WALL)
            .expect("the search has no end")
    }

    /// The goal of the last problem or, without one, the open cell nearest the middle.
    pub fn goal(&self) -> IVec2 {
        let open = CellRect::new(IVec2::ZERO, self.size)
            .iter()
            .filter(|&cell| self.cost(cell) != WALL);
        let middle = || open.min_by_key(|cell| cell.distance_squared(self.size / 2));
        self.problems
            .last()
            .map(|problem| problem.goal)
            .or_else(middle)
            .expect("the map has open ground")
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.min_element() >= 0 && cell.cmplt(self.size).all())
            .then(|| (cell.x + cell.y * self.size.x) as usize)
    }

    fn random_cell(&self, rng: &mut Rng) -> IVec2 {
        IVec2::new(rng.i32(0..self.size.x), rng.i32(0..self.size.y))
    }

    fn paint_disc(&mut self, rng: &mut Rng, largest: i32, paint: impl Fn(u8) -> u8) {
        let (centre, radius) = (self.random_cell(rng), rng.i32(1..=largest));
        for cell in CellRect::new(centre - radius, IVec2::splat(2 * radius + 1)).iter() {
            if let Some(index) = self.index(cell)
                && cell.distance_squared(centre) <= radius * radius
            {
                self.costs[index] = paint(self.costs[index]);
            }
        }
    }

    fn read(path: &Path) -> Self {
        let map = parse_map_file(path).expect("the map is readable");
        let records = parse_scen_file(&path.with_extension("map.scen")).unwrap_or_default();
        let cell = |(x, y): (usize, usize)| IVec2::new(x as i32, y as i32);
        let problems = records.iter().map(|record| Problem {
            start: cell(record.start_pos),
            goal: cell(record.goal_pos),
            length: record.optimal_length,
        });
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let cost = |cell: IVec2| {
            if map.is_traversable((cell.x as usize, cell.y as usize)) {
                1
            } else {
                WALL
            }
        };
        Self {
            problems: problems.collect(),
            ..Self::from_fn(name, cell((map.width(), map.height())), cost)
        }
    }
}
