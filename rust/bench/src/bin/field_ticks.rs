//! What fields cost a tick: sampling, moving goals, many fields and huge maps.

use std::time::Duration;

use fastrand::Rng;
use flowfield_bench::{median, median_ms, report_value, time_ms};
use flowfield_core::field::{FieldId, Samples, Walker};
use flowfield_core::terrain::{CellRect, WALL};
use flowfield_scenarios::maps::{self, Map, Rig};
use glam::{IVec2, Vec2};

const SMALL: Walker = Walker {
    radius: 6.0,
    ..Walker::POINT
};

fn main() {
    let aftershock = maps::published_or_caves("Aftershock", 512);
    sampling(&Map::open(128));
    sampling(&aftershock);
    moving_goal(&maps::published_or_caves("Cauldron", 1024));
    many_fields(&Map::open(512), 50);
    many_fields(&aftershock, 100);
    short_order(&Map::caves(4096, 1));
}

/// In rows, as the crowd keeps them.
fn scatter(map: &Map, count: usize) -> Vec<Vec2> {
    let rng = &mut Rng::with_seed(1);
    let mut positions: Vec<_> = (0..count)
        .map(|_| (map.random_open_cell(rng).as_vec2() + Vec2::new(rng.f32(), rng.f32())) * 32.0)
        .collect();
    positions.sort_by_key(|position| ((position.y / 16.0) as i32, position.x as i32));
    positions
}

fn sampling(map: &Map) {
    const COUNT: usize = 102_400;
    let mut rig = Rig::aimed_at(map, map.goal());
    rig.add(FieldId::MAIN, SMALL, scatter(map, COUNT));
    rig.tick();
    let [mut dir_x, mut dir_y, mut rank, mut remaining] = [[0.0; 512]; 4];
    let mut sample_all = || {
        for rows in (0..COUNT).step_by(512).map(|first| first..first + 512) {
            let out = Samples {
                dir_x: &mut dir_x,
                dir_y: &mut dir_y,
                rank: &mut rank,
                remaining: &mut remaining,
            };
            rig.fields.sample(
                rig.workers.simd(),
                &rig.terrain,
                &rig.group[rows.clone()],
                &rig.x[rows.clone()],
                &rig.y[rows],
                out,
            );
        }
    };
    let warm = median_ms(21, &mut sample_all);
    // The rest of a large tick leaves little of a field in the caches.
    let mut others = vec![0u8; 64 << 20];
    let cold = |turn| {
        std::hint::black_box(&mut others)
            .iter_mut()
            .for_each(|byte| *byte ^= turn);
        time_ms(&mut sample_all)
    };
    for (time, caches, limit) in [
        (warm, "warm", Some(5.0)),
        (median((1..12).map(cold).collect()), "cold", None),
    ] {
        report_value(
            &format!("sampling on {}, {caches}", map.name),
            time * 1e6 / COUNT as f64,
            "ns an agent",
            limit,
        );
    }
}

/// Ticks are 1/60 s apart, as the background has that long in a game.
fn moving_goal(map: &Map) {
    let mut rig = Rig::aimed_at(
        map,
        map.problems
            .last()
            .map_or(map.size / 3, |problem| problem.start),
    );
    rig.read().aim();
    let from = rig.fields.goals(FieldId::MAIN)[0].centre;
    rig.aim_at(rig.centre(map.goal()));
    let whole = time_ms(|| rig.read().aim());
    let path = rig.read().route(from, true);
    rig.add(FieldId::MAIN, SMALL, scatter(map, 10_000));
    let (mut goal, mut next) = (from, 1);
    let tick = |_| {
        goal = goal.move_towards(path[next], 12.0);
        next = (next + usize::from(goal == path[next])).min(path.len() - 1);
        rig.aim_at(goal);
        std::thread::sleep(Duration::from_micros(16_667));
        time_ms(|| rig.tick())
    };
    let times: Vec<_> = (0..130).map(tick).skip(10).collect();
    let worst = times.iter().copied().fold(0.0, f64::max);
    report_value(
        &format!("moving goal on {}, 10,000 agents: worst tick", map.name),
        worst / whole * 100.0,
        "% of a build",
        Some(5.0),
    );
    report_value("the same: median tick", median(times), "ms", None);
}

fn many_fields(map: &Map, count: usize) {
    let (mut rig, rng) = (Rig::new(map), &mut Rng::with_seed(3));
    let fields: Vec<_> = (0..count)
        .map(|_| rig.fields.create().expect("there is room"))
        .collect();
    for &field in &fields {
        rig.fields
            .set_goal_point(field, rig.centre(map.random_open_cell(rng)))
            .expect("it is in the world");
        rig.add(
            field,
            SMALL,
            [(); 20].map(|_| rig.centre(map.random_open_cell(rng))),
        );
    }
    let name = format!("{count} fields on {}", map.name);
    report_value(
        &format!("{name}: building all"),
        time_ms(|| rig.fields.update_all(&mut rig.terrain, &rig.workers)),
        "ms",
        None,
    );
    let bytes: usize = fields.iter().map(|&field| rig.fields.bytes(field)).sum();
    report_value(
        &format!("{name}: memory"),
        bytes as f64 / (count * map.costs.len()) as f64,
        "bytes a cell each",
        Some(8.0),
    );
    report_value(
        &format!("{name}: a quiet tick"),
        median_ms(101, || rig.tick()),
        "ms",
        None,
    );
    let edit = || {
        rig.terrain
            .fill_cost(
                CellRect::new(map.random_open_cell(rng), IVec2::splat(2)),
                WALL,
            )
            .expect("a wall is a cost");
        rig.tick()
    };
    report_value(
        &format!("{name}: a tick with an edit"),
        median_ms(21, edit),
        "ms",
        None,
    );
}

fn short_order(map: &Map) {
    let (mut rig, goal) = (Rig::new(map), map.goal());
    rig.tick();
    let near = CellRect::new(goal + 20, IVec2::splat(60))
        .iter()
        .filter(|&cell| map.cost(cell) != WALL);
    rig.add(
        FieldId::MAIN,
        SMALL,
        near.take(200)
            .map(|cell| rig.centre(cell))
            .collect::<Vec<_>>(),
    );
    rig.aim_at(rig.centre(goal));
    let first_tick = time_ms(|| rig.tick());
    let whole = time_ms(|| rig.read().aim());
    report_value(
        &format!("a short order on {}: first tick", map.name),
        first_tick,
        "ms",
        None,
    );
    report_value(
        "the same",
        first_tick / whole * 100.0,
        "% of a build",
        Some(5.0),
    );
}
