//! Whether there is a way, and whether there still would be with more walls.
//!
//! As for the fields, ways cross breakable walls and lead round an unbounded grid.

use glam::{IVec2, Vec2};

use super::bits::distance_squared;
use super::regions::{Regions, frame};
use super::{CellRect, Grid, GroundId, MAX_GRID_SIDE, Terrain};

/// Wider agents are routed as if they were this many cells wide.
pub const MAX_ROUTED_WIDTH: i32 = 64;

const SAMPLED_CELLS: usize = 2048;

/// How many kinds of body keep their regions between calls.
const KEPT_REGIONS: usize = 16;

/// What decides where an agent can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    pub ground: GroundId,
    /// In cells, from 1 to [`MAX_ROUTED_WIDTH`].
    pub width: i32,
}

impl Body {
    pub const SMALL_WALKER: Self = Self {
        ground: GroundId::WALKING,
        width: 1,
    };

    pub fn new(ground: GroundId, radius: f32, grid: &Grid) -> Self {
        // The allowance lets an exact fit survive rounding.
        let whole_cells = (2.0 * radius / grid.cell_size - 1e-4) as i32;
        Self {
            ground,
            width: whole_cells.clamp(0, MAX_ROUTED_WIDTH - 1) + 1,
        }
    }
}

/// Agents alike in body, each of which has to reach one of the goals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Party {
    pub body: Body,
    pub goals: Vec<CellRect>,
}

impl Terrain {
    pub fn is_reachable(&mut self, body: Body, from: Vec2, to: Vec2) -> bool {
        let kept = self.update_regions(&[body])[0];
        let (grid, regions) = (&frame(&self.grid), &self.regions[kept].1);
        let goal = CellRect::new(local_cell(grid, to), IVec2::ONE);
        home(grid, regions, from)
            .is_some_and(|home| regions.touching(goal).any(|(_, region)| region == home))
    }

    /// How much of the largest connected area `body` can get round, against an agent one cell
    /// wide, from 0 to 1. It is estimated from cells spread over the grid.
    pub fn share_wide_enough(&mut self, body: Body) -> f32 {
        let kept = self.update_regions(&[Body { width: 1, ..body }, body]);
        let (grid, frame) = (&self.grid, frame(&self.grid));
        let [slim, wide] = [kept[0], kept[1]].map(|kept| {
            let regions = &self.regions[kept].1;
            let mut counts = vec![0_u32; regions.count];
            let mut rng = fastrand::Rng::with_seed(0);
            for _ in 0..SAMPLED_CELLS {
                let cell =
                    grid.origin + IVec2::new(rng.i32(0..grid.size.x), rng.i32(0..grid.size.y));
                if let Some(region) = home(&frame, regions, grid.centre(cell)) {
                    counts[region as usize] += 1;
                }
            }
            counts.into_iter().max().unwrap_or(0)
        });
        if slim == 0 {
            1.0
        } else {
            wide as f32 / slim as f32
        }
    }

    /// Whether walls on `cells` would cover, or cut off from its goals, any of `members` that can
    /// reach one now. A member is a place in `parties` and a position.
    pub fn would_block(
        &mut self,
        cells: CellRect,
        parties: &[Party],
        members: impl IntoIterator<Item = (usize, Vec2)>,
    ) -> bool {
        let frame = frame(&self.grid);
        let walls = cells.intersection(self.grid.cells()).moved(-frame.origin);
        let stopped = |party: &Party| self.ground(party.body.ground).table().minds_walls();
        let concerned: Vec<_> = (parties.iter().enumerate())
            .filter(|(_, party)| !walls.is_empty() && !party.goals.is_empty() && stopped(party))
            .collect();
        let bodies: Vec<_> = concerned.iter().map(|(_, party)| party.body).collect();
        let kept = self.update_regions(&bodies);

        let mut walled: Vec<Option<Regions>> = vec![None; self.regions.len()];
        for &kept in &kept {
            let (ground, regions) = &self.regions[kept];
            walled[kept].get_or_insert_with(|| {
                let mut walled = regions.clone();
                walled.mark_stale(walls);
                walled.refresh(self.ground(*ground), walls);
                walled
            });
        }
        let mut trials: Vec<_> = parties.iter().map(|_| None).collect();
        for (&(place, party), &kept) in concerned.iter().zip(&kept) {
            let trial = |after| Trial::new(&frame, &self.regions[kept].1, after, &party.goals);
            trials[place] = walled[kept].as_ref().map(trial);
        }
        members.into_iter().any(|(party, position)| {
            matches!(trials.get(party), Some(Some(trial)) if trial.cuts_off(&frame, position))
        })
    }

    /// Returns where the regions of each body are kept.
    fn update_regions(&mut self, bodies: &[Body]) -> Vec<usize> {
        let serves = |(ground, regions): &(GroundId, Regions), body: &Body| {
            *ground == body.ground && regions.width == body.width
        };
        let mut kept = std::mem::take(&mut self.regions);
        if kept.len() > KEPT_REGIONS {
            kept.retain(|entry| bodies.iter().any(|body| serves(entry, body)));
        }
        let places = bodies.iter().map(|body| {
            let place = kept
                .iter()
                .position(|entry| serves(entry, body))
                .unwrap_or_else(|| {
                    kept.push((
                        body.ground,
                        Regions::new(frame(&self.grid).size, body.width),
                    ));
                    kept.len() - 1
                });
            kept[place]
                .1
                .refresh(self.ground(body.ground), CellRect::EMPTY);
            place
        });
        let places = places.collect();
        self.regions = kept;
        places
    }
}

/// One party's ways before and after the walls are built.
struct Trial<'a> {
    stages: [(&'a Regions, Vec<bool>); 2],
    /// The corners of a box in the world, outside which nobody is affected.
    risk: (Vec2, Vec2),
}

impl<'a> Trial<'a> {
    fn new(grid: &Grid, before: &'a Regions, after: &'a Regions, goals: &[CellRect]) -> Self {
        let mut stages = [before, after].map(|regions| (regions, vec![false; regions.count]));
        for goal in goals {
            let last = grid.size - 1;
            let goal = goal.moved(-grid.origin);
            let goal = CellRect {
                min: goal.min.clamp(IVec2::ZERO, last),
                end: goal.end.clamp(IVec2::ONE, grid.size),
            };
            // A goal that nobody can stand on is met from the nearest ground. One that the walls
            // would bury is lost.
            let buried = before.touching(goal).next().is_none();
            for (regions, arrives) in &mut stages {
                let mut arrive = |(_, region)| arrives[region as usize] = true;
                if buried {
                    nearest_ground(regions, goal).for_each(&mut arrive);
                } else {
                    regions.touching(goal).for_each(&mut arrive);
                }
            }
        }
        let lost = |was: u32, is: u32| stages[0].1[was as usize] && !stages[1].1[is as usize];
        let stands = before.stands_where(after, lost);
        let (min, end) = (stands.min - 1, stands.end + before.width + 1);
        let risk = (
            Vec2::select(
                min.cmple(IVec2::ZERO),
                Vec2::MIN,
                grid.corner(grid.origin + min),
            ),
            Vec2::select(
                end.cmpge(grid.size),
                Vec2::MAX,
                grid.corner(grid.origin + end),
            ),
        );
        Self { stages, risk }
    }

    #[inline]
    fn cuts_off(&self, grid: &Grid, position: Vec2) -> bool {
        let arrives = |(regions, arrives): &(&Regions, Vec<bool>)| {
            home(grid, regions, position).is_some_and(|region| arrives[region as usize])
        };
        (position.cmpge(self.risk.0) & position.cmple(self.risk.1)).all()
            && !arrives(&self.stages[1])
            && arrives(&self.stages[0])
    }
}

/// The runs of stands that come nearest to `cells`.
fn nearest_ground(regions: &Regions, cells: CellRect) -> impl Iterator<Item = (CellRect, u32)> {
    let mut margin = 1;
    while margin < MAX_GRID_SIDE && regions.touching(cells.grown(margin)).next().is_none() {
        margin *= 2;
    }
    let wanted = regions.stands_on(cells);
    let gap = move |run: CellRect| {
        let apart = (run.min - wanted.end).max(wanted.min - run.end) + 1;
        distance_squared(apart.max(IVec2::ZERO), IVec2::ZERO)
    };
    // What was found in a corner of the square may be farther than what lies just beyond a side.
    let runs = || regions.touching(cells.grown(margin * 3 / 2));
    let least = runs().map(|(run, _)| gap(run)).min();
    runs().filter(move |(run, _)| Some(gap(*run)) == least)
}

fn local_cell(grid: &Grid, position: Vec2) -> IVec2 {
    let cell = grid.cell_at(position) - grid.origin;
    if grid.bounded {
        cell
    } else {
        cell.clamp(IVec2::ZERO, grid.size - 1)
    }
}

/// The region of the stand that holds `position` nearest to its middle.
fn home(grid: &Grid, regions: &Regions, position: Vec2) -> Option<u32> {
    let stands = regions.stands_on(CellRect::new(local_cell(grid, position), IVec2::ONE));
    if stands.is_empty() {
        return None;
    }
    let corner =
        (position - grid.corner(grid.origin)) / grid.cell_size - regions.width as f32 / 2.0;
    let likeliest = (corner + 0.5).as_ivec2().clamp(stands.min, stands.end - 1);
    regions.at(likeliest).or_else(|| {
        let away = |stand: IVec2| stand.as_vec2().distance_squared(corner);
        let possible = stands
            .iter()
            .filter_map(|stand| Some((away(stand), regions.at(stand)?)));
        possible
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, region)| region)
    })
}
