//! A scripted game that uses every part of the simulation, for the tests of replaying and saving.

use fastrand::Rng;
use flowfield_core::bounds::Bounds;
use flowfield_core::check::Checked;
use flowfield_core::combat::Arms;
use flowfield_core::crowd::{AgentId, AgentKind, Command, Disc, KindId};
use flowfield_core::field::{FieldId, Goal, Settings};
use flowfield_core::terrain::{CellRect, CostTable, Effect, Keeper, Obstacle, Shape, WALL};
use flowfield_core::world::{Belt, LoadError, World};
use glam::{IVec2, Vec2, vec2};

use crate::crowds::walker;
use crate::maps::Map;

const CROWDED: FieldId = FieldId(1);
const FLEEING: FieldId = FieldId(2);

fn kinds() -> Vec<AgentKind> {
    let mut kinds = vec![walker(); 5];
    kinds[0].speed_variation = 0.2;
    (
        kinds[1].radius,
        kinds[1].turn_rate,
        kinds[1].terrain_slowdown,
    ) = (4.0, 3.0, 0.5);
    (
        kinds[2].costs,
        kinds[2].crowd_layers,
        kinds[2].despawn_on_arrival,
    ) = (CostTable::FLYING, 2, true);
    (kinds[3].team, kinds[3].stop_distance, kinds[3].acceleration) = (1, 100.0, 300.0);
    (kinds[4].radius, kinds[4].mass) = (26.0, 30.0);
    kinds
}

fn arm(world: &mut World) {
    for kind in 0..kinds().len() as u16 {
        let arms = Arms {
            max_health: 10.0,
            attack_damage: f32::from(kind),
            aggro_range: 20.0,
            ..Arms::DEFAULT
        };
        world
            .combat
            .set_arms(KindId(kind), arms)
            .expect("valid arms");
    }
}

/// About `count` agents on a map of `side` cells.
pub fn begin(side: i32, count: usize) -> Checked<World> {
    let mut world = World::new(Map::scattered(side, 0.04, 7).with_mud(8).terrain());
    let extent = Vec2::splat(side as f32 * 32.0);
    let all = Belt::Box(Bounds {
        min: Vec2::ZERO,
        max: extent,
    });
    let behaviours = [
        (
            CROWDED,
            Settings {
                congestion_cost: 4.0,
                ..Settings::default()
            },
        ),
        (
            FLEEING,
            Settings {
                flee: true,
                max_range: 600.0,
                ..Settings::default()
            },
        ),
    ];
    for (field, settings) in behaviours {
        assert_eq!(world.fields.create()?, field);
        world.fields.set_settings(field, settings)?;
        let goals = [
            Goal::circle(extent * 0.2, 50.0),
            Goal::point(extent * 0.8).with_cost(99.0),
        ];
        world.fields.set_goals(field, &goals)?;
    }
    for (kind, share) in kinds().into_iter().zip([2, 5, 10, 6, 100]) {
        let kind = world.add_kind(kind)?;
        let ids = world.spawn_in(kind, all, count / share)?;
        world.crowd.set_field(&ids[..ids.len() / 4], CROWDED)?;
        world.crowd.set_field(&ids[..ids.len() / 16], FLEEING)?;
    }
    arm(&mut world);
    Ok(world)
}

pub fn save(world: &World) -> Vec<u8> {
    let mut state = Vec::new();
    world.save(|kind| kind, &mut state);
    state
}

pub fn load(world: &mut World, state: &[u8]) -> Result<(), LoadError> {
    world.load(state, kinds().into_iter().map(Some).collect())?;
    arm(world);
    Ok(())
}

/// Makes the calls that belong to the world's tick, and nothing else decides, and then runs it.
pub fn play(world: &mut World) -> Checked {
    let mut rng = Rng::with_seed(world.tick());
    let grid = *world.terrain.grid();
    let extent = grid.size.as_vec2() * grid.cell_size;
    let player = extent / 2.0 + Vec2::from_angle(world.tick() as f32 / 50.0) * extent / 4.0;
    world.fields.set_goal_point(FieldId::MAIN, player)?;
    world.discs = vec![Disc {
        position: player,
        radius: 18.0,
        mass: 1.0,
        crowd_layers: 1,
    }];

    let place = vec2(rng.f32(), rng.f32()) * extent;
    let cells = CellRect::new(grid.cell_at(place), IVec2::splat(2));
    let everyone = world.crowd.slots().ids();
    let some: Vec<AgentId> = everyone
        .skip(rng.u32(..200) as usize)
        .step_by(97)
        .take(8)
        .collect();
    match rng.u8(..18) {
        0 => world.terrain.fill_cost(cells, WALL)?,
        1 => world.terrain.fill_cost(cells, rng.u8(1..9))?,
        14 | 15 => {
            world.terrain.clear_breakable(cells);
            world.terrain.fill_cost(cells, 1)?;
        }
        2 => world.terrain.fill_breakable(cells, 3)?,
        3 => {
            let shape = Shape::Circle {
                centre: place,
                radius: 40.0,
            };
            let effect = Effect::Cost(7);
            let stamped = world.terrain.obstacles_at(grid.cell_at(place));
            if let Some(&old) = stamped.first() {
                world.terrain.remove_obstacle(old);
            } else {
                world
                    .terrain
                    .add_obstacle(Obstacle { shape, effect }, Keeper::Script)?;
            }
        }
        4 => world.apply_impulse(&some, vec2(900.0, -400.0))?,
        5 => world.damage(&some, 6.0)?,
        6 => world.slow(&some, 0.5, 0.4)?,
        7 => world.despawn(&some),
        8 => world.crowd.teleport(&some, &vec![place; some.len()])?,
        9 => world
            .crowd
            .command(&some, Command::Wander { radius: 80.0 })?,
        10 => world.crowd.command(&some, Command::Hold)?,
        11 => world.crowd.command(
            &some,
            Command::Drive {
                velocity: vec2(70.0, 20.0),
            },
        )?,
        12 => world.crowd.set_speed_scale(&some, 1.5)?,
        13 => world.crowd.set_field(&some, FieldId::MAIN)?,
        _ => {
            let ring = Belt::Ring {
                centre: place,
                inner: 0.0,
                outer: 200.0,
            };
            let missing = (grid.cell_count() / 2).saturating_sub(world.crowd.count());
            world.spawn_in(KindId(rng.u16(..4)), ring, missing.min(12))?;
        }
    }
    world.step();
    Ok(())
}

/// The hash after `ticks` more.
pub fn play_on(world: &mut World, ticks: u32) -> u64 {
    for _ in 0..ticks {
        play(world).expect("the script's calls are valid");
    }
    world.state_hash()
}
