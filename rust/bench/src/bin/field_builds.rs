//! Whole fields beside the `eikonal` crate, and repairs beside whole fields.

use eikonal::CostField;
use fastrand::Rng;
use flowfield_bench::{geometric_mean, median, median_ms, report, time_ms};
use flowfield_core::terrain::{CellRect, WALL};
use flowfield_scenarios::maps::{self, Map, Rig};
use glam::IVec2;

fn main() {
    let mut plain = maps::published();
    if plain.is_empty() {
        plain = maps::generated(512, 1);
    }
    plain.push(Map::open(128));
    let muddy: Vec<_> = plain.iter().map(|map| map.clone().with_mud(1)).collect();
    let noisy: Vec<_> = plain
        .iter()
        .map(|map| map.clone().with_noise(9, 1))
        .collect();
    for (kind, maps) in [("plain", plain), ("mud", muddy), ("noise", noisy)] {
        builds(kind, &maps);
    }
    repairs(&maps::published_or_caves("Aftershock", 512));
}

fn builds(kind: &str, maps: &[Map]) {
    let mut times = [const { Vec::new() }; 4];
    for map in maps {
        let (costs, goal) = (
            peer_costs(map),
            (map.goal().y as usize, map.goal().x as usize),
        );
        let runs = (300_000 / map.costs.len()).clamp(1, 5);
        let peer_graph = median_ms(runs, || {
            eikonal::graph::solve(&costs, goal).expect("the goal is open")
        });
        let peer_any_angle = median_ms(runs, || {
            eikonal::solve(&costs, goal).expect("the goal is open")
        });
        let (integration, directions) = (build_ms(map, false), build_ms(map, true));
        report(
            &format!("integration: {}", map.name),
            integration,
            peer_graph,
            Some(4.0),
        );
        report(
            &format!("with directions: {}", map.name),
            directions,
            peer_any_angle,
            None,
        );
        for (list, time) in
            times
                .iter_mut()
                .zip([integration, peer_graph, directions, peer_any_angle])
        {
            list.push(time);
        }
    }
    let [integration, peer_graph, directions, peer_any_angle] =
        times.map(|times| geometric_mean(&times));
    report(
        &format!("integration, {kind}: geometric mean"),
        integration,
        peer_graph,
        Some(10.0),
    );
    report(
        &format!("with directions, {kind}: geometric mean"),
        directions,
        peer_any_angle,
        Some(7.0),
    );
}

fn peer_costs(map: &Map) -> CostField {
    let mut costs = CostField::uniform(map.size.y as usize, map.size.x as usize)
        .as_array()
        .clone();
    for (peer, &cost) in costs.iter_mut().zip(&map.costs) {
        *peer = if cost == WALL { 0.0 } else { cost.into() };
    }
    CostField::from_array(costs).expect("the costs are valid")
}

fn finish(rig: &mut Rig, with_directions: bool) {
    if with_directions {
        rig.read().aim()
    } else {
        rig.read().integrate()
    }
}

/// Each timed build follows one for another goal, so that nothing is left to reuse.
fn build_ms(map: &Map, with_directions: bool) -> f64 {
    let (mut rig, rng) = (Rig::new(map), &mut Rng::with_seed(1));
    let run = |_| {
        rig.aim_at(rig.centre(map.random_open_cell(rng)));
        finish(&mut rig, with_directions);
        rig.aim_at(rig.centre(map.goal()));
        time_ms(|| finish(&mut rig, with_directions))
    };
    median((0..7).map(run).collect())
}

fn repairs(map: &Map) {
    for (with_directions, name) in [(false, "costs"), (true, "costs and directions")] {
        let (mut rig, rng) = (Rig::aimed_at(map, map.goal()), &mut Rng::with_seed(2));
        finish(&mut rig, with_directions);
        let edit = |_| {
            let cells = CellRect::new(map.random_open_cell(rng), IVec2::splat(2));
            rig.terrain
                .fill_cost(cells, WALL)
                .expect("a wall is a cost");
            time_ms(|| finish(&mut rig, with_directions))
        };
        let name = format!(
            "repair of {name} after a 2×2 edit on {}, beside a whole build",
            map.name
        );
        report(
            &name,
            median((0..301).map(edit).collect()),
            build_ms(map, with_directions),
            Some(20.0),
        );
    }
}
