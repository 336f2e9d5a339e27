//! A loaded state goes on exactly as the saved one, and no bytes can harm a running game.

use flowfield_core::world::{FORMAT_VERSION, LoadError, World, seal};
use flowfield_scenarios::game;

#[test]
fn a_state_saved_at_any_tick_goes_on_exactly_in_the_same_world_or_a_new_one() {
    let mut world = game::begin(200, 1500).unwrap();
    let (mut states, mut hashes) = (Vec::new(), Vec::new());
    for _ in 0..90 {
        states.push(game::save(&world));
        hashes.push(game::play_on(&mut world, 1));
    }
    for (tick, state) in states.iter().enumerate().take(60).step_by(3) {
        let mut new = World::default();
        let world = if tick % 2 == 0 { &mut world } else { &mut new };
        game::load(world, state).unwrap();
        assert!(game::save(world) == *state, "saved again at tick {tick}");
        assert_eq!(
            game::play_on(world, 30),
            hashes[tick + 29],
            "from tick {tick}"
        );
    }
}

#[test]
fn cut_damaged_and_newer_states_are_refused_and_change_nothing() {
    let mut world = game::begin(24, 100).unwrap();
    let state = game::save(&world);
    game::play_on(&mut world, 10);
    let running = game::save(&world);
    for at in 0..state.len() {
        assert!(game::load(&mut world, &state[..at]).is_err());
        let mut damaged = state.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(game::load(&mut world, &damaged).is_err());
    }
    let mut newer = state.clone();
    newer[4] += 1;
    assert_eq!(
        game::load(&mut world, &newer),
        Err(LoadError::OtherFormat(FORMAT_VERSION + 1))
    );
    assert!(game::save(&world) == running);
}

/// `FLOWFIELD_FUZZ` sets the number of rounds.
#[test]
fn a_state_that_was_altered_and_sealed_again_is_refused_or_runs() {
    const NASTY: [u32; 8] = [
        0,
        1,
        u32::MAX,
        0x7f80_0000,
        0x7fc0_0000,
        0x7f7f_ffff,
        0xcb18_0000,
        0x8000_0000,
    ];
    let rounds = std::env::var("FLOWFIELD_FUZZ").map_or(4000, |rounds| rounds.parse().unwrap());
    let mut world = game::begin(12, 24).unwrap();
    game::play_on(&mut world, 70);
    let state = game::save(&world);
    let mut accepted = 0;
    for round in 0..rounds {
        let mut rng = fastrand::Rng::with_seed(round);
        let mut altered = state.clone();
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(16..altered.len() - 4);
            match rng.u8(..8) {
                0 => drop(altered.remove(at)),
                1 => altered.insert(at, rng.u8(..)),
                2..5 => altered[at..at + 4].copy_from_slice(&NASTY[rng.usize(..8)].to_le_bytes()),
                _ => altered[at] = rng.u8(..),
            }
        }
        seal(&mut altered);
        let before = world.state_hash();
        if game::load(&mut world, &altered).is_err() {
            assert_eq!(world.state_hash(), before, "round {round}");
            continue;
        }
        accepted += 1;
        for _ in 0..4 {
            // The script may now name what the altered state lacks.
            if game::play(&mut world).is_err() {
                world.step();
            }
        }
        let rows = world.crowd.rows();
        assert!(
            rows.live().all(|row| rows.position(row).is_finite()),
            "round {round}"
        );
        let again = game::save(&world);
        assert_eq!(game::load(&mut world, &again), Ok(()), "round {round}");
    }
    assert!(
        accepted > rounds / 20,
        "the alterations get past the checks: {accepted}"
    );
}
