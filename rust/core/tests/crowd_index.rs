//! Ids, rows and neighbours, against a plain model and brute force.

use std::collections::BTreeMap;

use flowfield_core::bounds::Bounds;
use flowfield_core::crowd::{AgentId, AgentKind};
use flowfield_scenarios::crowds::Scene;
use glam::{Vec2, vec2};
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn ids_follow_their_agents_through_any_calls(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut scene = Scene::endless();
        // On no layer and with no goal, only calls move them.
        let kind = scene.kind(AgentKind { crowd_layers: 0, ..AgentKind::default() });
        let mut model = BTreeMap::new();
        let mut ever = vec![AgentId::NONE];
        for _ in 0..400 {
            let place = vec2(rng.f32(), rng.f32()) * 500.0;
            let some = ever[rng.usize(..ever.len())];
            match rng.u8(..8) {
                0..3 => {
                    let id = scene.world.spawn(kind, &[place]).unwrap()[0];
                    prop_assert!(id.0 > 0 && !ever.contains(&id));
                    ever.push(id);
                    model.insert(id, place);
                }
                3..5 => {
                    scene.world.despawn(&[some]);
                    model.remove(&some);
                }
                5..7 => {
                    scene.world.crowd.teleport(&[some], &[place]).unwrap();
                    model.entry(some).and_modify(|position| *position = place);
                }
                _ => scene.run(1),
            }
            prop_assert_eq!(scene.world.crowd.count(), model.len());
            for &id in &ever {
                let found = scene.world.crowd.row_of(id).map(|row| scene.world.crowd.rows().position(row));
                prop_assert_eq!(found, model.get(&id).copied());
            }
        }
    }

    /// With no goal, an agent moves in a tick exactly if it overlaps somebody.
    #[test]
    fn every_overlap_is_found_and_no_other(seed: u64, count in 1_usize..3000, far_away in prop::sample::select(vec![0.0, 3e4, 9e6])) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut scene = Scene::endless();
        let extent = vec2(1.0, rng.f32() + 0.01) * (count as f32).sqrt() * 90.0;
        let mut ids = Vec::new();
        for (radius, share) in [(3.0, 2), (5.0, 2), (16.0, 20), (70.0, 500)] {
            let places: Vec<_> = (0..count / share).map(|_| (vec2(rng.f32(), rng.f32()) - 0.5) * extent).collect();
            ids.extend(scene.spawn(AgentKind { radius, ..AgentKind::default() }, &places));
        }
        let stray = scene.spawn(AgentKind::default(), &[Vec2::splat(far_away - 1e4), Vec2::splat(-far_away - 2e4)]);
        let before = scene.discs();
        scene.run(1);
        for (index, &id) in ids.iter().enumerate() {
            let (centre, radius) = before[index];
            let gaps = before.iter().map(|other| other.0.distance(centre) - other.1 - radius);
            let overlaps: Vec<_> = gaps.enumerate().filter(|&(other, gap)| other != index && gap < 0.001).collect();
            let moved = scene.position(id) != centre;
            match overlaps[..] {
                [] => prop_assert!(!moved),
                [(_, gap)] if gap < -0.5 && far_away < 1e6 => prop_assert!(moved),
                _ => {}
            }
        }

        scene.world.despawn(&stray);
        let area = Bounds::around((vec2(rng.f32(), rng.f32()) - 0.5) * extent, rng.f32() * 300.0);
        let crowd = &scene.world.crowd;
        let mut offered = Vec::new();
        crowd.index().runs_touching(area, |run| offered.extend(run));
        prop_assert!(offered.is_sorted_by(|a, b| a < b));
        for row in crowd.rows().live() {
            let disc = Bounds::around(crowd.rows().position(row), crowd.kind_at(row).radius);
            prop_assert!(!disc.touches(area) || offered.binary_search(&row).is_ok());
        }
    }
}
