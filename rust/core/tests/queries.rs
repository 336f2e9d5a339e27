//! Every query against brute force in `f64`, amid spawns, deaths, teleports, ticks and loads.

use std::f64::consts::TAU;

use fastrand::Rng;
use flowfield_core::bounds::Bounds;
use flowfield_core::combat::{Area, Filter, Priority};
use flowfield_core::crowd::{AgentId, AgentKind, KindId};
use flowfield_core::terrain::{Grid, Terrain};
use flowfield_core::world::World;
use glam::{DVec2, Vec2};

const RADII: [f32; 5] = [6.0, 6.0, 0.5, 11.0, 150.0];

struct Agent {
    id: AgentId,
    centre: DVec2,
    radius: f64,
    health: f32,
}

struct Trial {
    world: World,
    rng: Rng,
    corner: Vec2,
    side: f32,
    /// What rounding may add to or take from a distance.
    tolerance: f64,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let grid = Grid {
            bounded: false,
            ..Grid::default()
        };
        let mut world = World::new(Terrain::new(grid).unwrap());
        for (index, radius) in (0..).zip(RADII) {
            world
                .add_kind(AgentKind {
                    radius,
                    team: index % 3,
                    ..AgentKind::default()
                })
                .unwrap();
        }
        let (corner, side) = [
            (-500.0, 1000.0),
            (90_000.0, 3000.0),
            (0.0, 30.0),
            (-1e6, 2e6),
        ][seed as usize % 4];
        let tolerance = 1e-3 + f64::from(f32::abs(corner) + side) * 1e-6;
        Self {
            world,
            rng: Rng::with_seed(seed),
            corner: Vec2::splat(corner),
            side,
            tolerance,
        }
    }

    /// Often beside an agent, so that a sparse crowd is hit too.
    fn point(&mut self) -> Vec2 {
        let (share, rows) = (
            Vec2::new(self.rng.f32(), self.rng.f32()),
            self.world.crowd.rows(),
        );
        let row = self.rng.usize(..2 * rows.len() + 1);
        if row < rows.len() && rows.is_live(row) {
            return rows.position(row) + (share - 0.5) * 60.0;
        }
        self.corner + share * self.side
    }

    fn length(&mut self) -> f32 {
        [0.0, 10.0, 60.0, self.side][self.rng.usize(..4)] * self.rng.f32()
    }

    fn some_ids(&mut self) -> Vec<AgentId> {
        let count = self.rng.usize(1..20);
        self.rng
            .choose_multiple(self.world.crowd.slots().ids(), count)
    }

    fn meddle(&mut self) {
        match self.rng.u8(..16) {
            0..5 => {
                let kind = self.rng.usize(..RADII.len());
                let count = if kind == 4 {
                    1
                } else {
                    [1, 5, 150][self.rng.usize(..3)]
                };
                let points: Vec<_> = (0..count).map(|_| self.point()).collect();
                self.world.spawn(KindId(kind as u16), &points).unwrap();
            }
            5..9 => {
                let ids = self.some_ids();
                self.world.damage(&ids, self.rng.f64() * 3.0).unwrap();
            }
            9..11 => {
                let ids = self.some_ids();
                let points: Vec<_> = ids.iter().map(|_| self.point()).collect();
                self.world.crowd.teleport(&ids, &points).unwrap();
            }
            11 => {
                let kind = self.rng.usize(..4);
                let radius = RADII[kind] * (0.5 + 4.0 * self.rng.f32());
                let edited = AgentKind {
                    radius,
                    ..self.world.crowd.kinds()[kind].clone()
                };
                self.world.set_kind(KindId(kind as u16), edited).unwrap();
            }
            12 => self.world = self.twin(),
            _ => {
                let ids = self.some_ids();
                self.world
                    .apply_impulse(&ids, Vec2::new(3000.0, -2000.0))
                    .unwrap();
                self.world.step();
            }
        }
    }

    fn twin(&self) -> World {
        let (mut twin, mut state) = (World::default(), Vec::new());
        self.world.save(|kind| kind, &mut state);
        twin.load(
            &state,
            self.world.crowd.kinds().iter().cloned().map(Some).collect(),
        )
        .unwrap();
        twin
    }

    fn agents(&self, filter: Filter) -> Vec<Agent> {
        let crowd = &self.world.crowd;
        let passes = |&row: &usize| {
            let cohort = crowd.cohort_at(row);
            filter.teams & 1 << cohort.team != 0
                && filter
                    .kinds
                    .is_none_or(|kinds| kinds.contains(&cohort.kind))
        };
        let agent = |row| Agent {
            id: crowd.id_at(row),
            centre: crowd.rows().position(row).as_dvec2(),
            radius: crowd.kind_at(row).radius.into(),
            health: self.world.combat.health(crowd, row),
        };
        crowd.rows().live().filter(passes).map(agent).collect()
    }

    /// `distance` is from the shape to a point.
    fn assert_touching(
        &self,
        found: &[AgentId],
        agents: &[Agent],
        distance: impl Fn(DVec2) -> f64,
    ) {
        let mut unclaimed: std::collections::HashSet<_> = found.iter().collect();
        assert_eq!(unclaimed.len(), found.len(), "an agent is listed twice");
        for agent in agents {
            let gap = distance(agent.centre) - agent.radius;
            let is_found = unclaimed.remove(&agent.id);
            assert!(
                is_found == (gap <= 0.0) || gap.abs() < self.tolerance,
                "gap {gap}, found: {is_found}"
            );
        }
        assert!(unclaimed.is_empty(), "an agent is dead or filtered out");
    }
}

fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / (to - from).length_squared().max(1e-30);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// `check` makes one query and returns what it found, which a loaded twin has to find too.
fn run_trials(check: impl Fn(&mut Trial, &[Agent], Filter) -> Vec<AgentId>) {
    let mut found = 0;
    for seed in 0..8 {
        let mut trial = Trial::new(seed);
        for _ in 0..30 {
            trial.meddle();
            let (teams, kinds) = (trial.rng.u32(..8), [KindId(trial.rng.u16(..5)), KindId(4)]);
            let filter = match trial.rng.u8(..4) {
                0 => Filter { teams, kinds: None },
                1 => Filter {
                    kinds: Some(&kinds),
                    ..Filter::ALL
                },
                _ => Filter::ALL,
            };
            let (agents, hash) = (trial.agents(filter), trial.world.state_hash());
            let mut twin = Trial {
                world: trial.twin(),
                rng: trial.rng.clone(),
                ..trial
            };
            for _ in 0..trial.rng.clone().usize(1..11) {
                let ids = check(&mut trial, &agents, filter);
                assert_eq!(ids, check(&mut twin, &agents, filter));
                found += ids.len();
            }
            assert_eq!(trial.world.state_hash(), hash);
        }
    }
    assert!(found > 500, "only {found} agents were found");
}

#[test]
fn circles_and_rectangles_equal_brute_force() {
    run_trials(|trial, agents, filter| {
        let (min, size) = (trial.point(), Vec2::new(trial.length(), trial.length()));
        let mut found = trial
            .world
            .query_area(Area::circle(min, size.x).unwrap(), filter)
            .to_vec();
        trial.assert_touching(&found, agents, |point| {
            point.distance(min.as_dvec2()) - f64::from(size.x)
        });
        let max = min + size;
        let in_rect = trial
            .world
            .query_area(Area::rect(Bounds { min, max }).unwrap(), filter)
            .to_vec();
        trial.assert_touching(&in_rect, agents, |point| {
            point.distance(point.clamp(min.as_dvec2(), max.as_dvec2()))
        });
        found.extend(in_rect);
        found
    });
}

#[test]
fn cones_equal_brute_force() {
    run_trials(|trial, agents, filter| {
        let (origin, radius) = (trial.point(), trial.length());
        let direction = Vec2::from_angle(trial.rng.f32() * 7.0) * 3.0;
        let angle =
            [0.0, 0.5, 1.0, trial.rng.f64(), trial.rng.f64() / 10.0][trial.rng.usize(..5)] * TAU;
        let cone = Area::cone(origin, direction, radius, angle as f32).unwrap();
        let found = trial.world.query_area(cone, filter).to_vec();
        let (origin, direction) = (origin.as_dvec2(), direction.as_dvec2().normalize());
        trial.assert_touching(&found, agents, |point| {
            let offset = point - origin;
            let bearing = direction.perp_dot(offset).atan2(direction.dot(offset));
            let ray = DVec2::from_angle(bearing.clamp(-angle / 2.0, angle / 2.0)).rotate(direction);
            distance_to_segment(point, origin, origin + ray * f64::from(radius))
        });
        found
    });
}

#[test]
fn segments_equal_brute_force_first_hit_first() {
    run_trials(|trial, agents, filter| {
        let (from, radius) = (trial.point(), trial.length().min(40.0));
        let to = if trial.rng.bool() {
            trial.point()
        } else {
            from + trial.length()
        };
        let found = trial
            .world
            .query_segment(from, to, radius, filter)
            .unwrap()
            .to_vec();
        let (start, end, width) = (from.as_dvec2(), to.as_dvec2(), f64::from(radius));
        trial.assert_touching(&found, agents, |point| {
            distance_to_segment(point, start, end) - width
        });

        // By the time that it is clearly inside an agent, it has touched the one listed before.
        let agent = |id| agents.iter().find(|agent| agent.id == id).unwrap();
        for pair in found.windows(2).take(30) {
            let (earlier, later) = (agent(pair[0]), agent(pair[1]));
            let gap = |agent: &Agent, share| {
                distance_to_segment(agent.centre, start, start.lerp(end, share))
                    - width
                    - agent.radius
            };
            let (mut low, mut high) = (0.0, 1.0);
            for _ in 0..40 {
                let middle = (low + high) / 2.0;
                *if gap(later, middle) < -trial.tolerance {
                    &mut high
                } else {
                    &mut low
                } = middle;
            }
            assert!(gap(earlier, high) < trial.tolerance);
        }

        let mut first_three = found.clone();
        first_three.resize(3, AgentId::NONE);
        assert_eq!(
            trial
                .world
                .query_segments(&[from], &[to], radius, 3, filter)
                .unwrap(),
            first_three
        );
        found
    });
}

#[test]
fn a_volley_on_several_threads_equals_its_bullets_one_by_one() {
    let mut trial = Trial::new(0);
    trial.world.workers = flowfield_core::workers::Workers::new(3);
    (0..40).for_each(|_| trial.meddle());
    let from: Vec<_> = (0..3000).map(|_| trial.point()).collect();
    let to: Vec<_> = from.iter().map(|&from| from + trial.length()).collect();
    let volley = trial
        .world
        .query_segments(&from, &to, 2.0, 1, Filter::ALL)
        .unwrap()
        .to_vec();
    let first_hit = |(&from, &to)| {
        let hits = trial
            .world
            .query_segment(from, to, 2.0, Filter::ALL)
            .unwrap();
        hits.first().copied().unwrap_or_default()
    };
    assert_eq!(
        volley,
        from.iter().zip(&to).map(first_hit).collect::<Vec<_>>()
    );
    assert!(volley.iter().filter(|&&id| id != AgentId::NONE).count() > 500);
}

#[test]
fn the_nearest_equal_brute_force() {
    run_trials(|trial, agents, filter| {
        let position = trial.point()
            + if trial.rng.u8(..4) == 0 {
                trial.side
            } else {
                0.0
            };
        let count = [0, 1, 7, 100, usize::MAX][trial.rng.usize(..5)];
        let limit = if trial.rng.bool() {
            f32::INFINITY
        } else {
            trial.length()
        };
        let found = trial
            .world
            .query_nearest(position, count, limit, filter)
            .unwrap()
            .to_vec();
        let distances = agents
            .iter()
            .map(|agent| (agent.id, agent.centre.distance(position.as_dvec2())));
        let mut by_id: std::collections::HashMap<_, _> = distances.collect();
        let mut expected: Vec<_> = by_id.values().copied().collect();
        expected.sort_by(f64::total_cmp);
        let within = |slack| {
            expected
                .partition_point(|&distance| distance <= f64::from(limit) + slack)
                .min(count)
        };
        assert!((within(-trial.tolerance)..=within(trial.tolerance)).contains(&found.len()));
        for (id, expected) in found.iter().zip(&expected) {
            assert!((by_id.remove(id).unwrap() - expected).abs() < trial.tolerance);
        }
        found
    });
}

#[test]
fn the_best_equals_brute_force() {
    run_trials(|trial, agents, filter| {
        let (position, radius) = (trial.point(), trial.length());
        let in_range = trial
            .world
            .query_area(Area::circle(position, radius).unwrap(), filter);
        let in_range: std::collections::HashSet<_> = in_range.iter().copied().collect();
        let priorities = [
            (Priority::Nearest, 0.0),
            (Priority::Weakest, 1.0),
            (Priority::Strongest, -1.0),
        ];
        let best = priorities.map(|(priority, sign)| {
            let best = trial
                .world
                .query_best(position, radius, priority, filter)
                .unwrap();
            assert!(in_range.contains(&best) || (in_range.is_empty() && best == AgentId::NONE));
            let rank = |agent: &Agent, slack| {
                (
                    sign * agent.health,
                    agent.centre.distance(position.as_dvec2()) + slack,
                )
            };
            let chosen = agents.iter().find(|agent| agent.id == best);
            for rival in agents.iter().filter(|agent| in_range.contains(&agent.id)) {
                assert!(rank(chosen.unwrap(), 0.0) <= rank(rival, trial.tolerance));
            }
            best
        });
        best.into_iter().filter(|&id| id != AgentId::NONE).collect()
    });
}

#[test]
fn queries_leave_the_future_as_it_was() {
    let hashes = [0, 10].map(|queries| {
        let mut trial = Trial::new(4);
        for round in 0..50 {
            trial.meddle();
            for query in 0..queries {
                let at = Vec2::new(query as f32, round as f32) * 10.0;
                trial
                    .world
                    .query_best(at, 50.0, Priority::First, Filter::ALL)
                    .unwrap();
                trial
                    .world
                    .query_nearest(at, 3, 100.0, Filter::ALL)
                    .unwrap();
            }
            let goal = trial.point().abs();
            trial
                .world
                .fields
                .set_goal_point(flowfield_core::field::FieldId::MAIN, goal)
                .unwrap();
        }
        trial.world.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
