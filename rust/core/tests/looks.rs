//! Pictures, read back as the shader reads them, against the crowd that they were made from.

use std::collections::HashMap;

use flowfield_core::bounds::Bounds;
use flowfield_core::crowd::{AgentId, AgentKind, Command};
use flowfield_core::looks::{
    Art, Clip, ENTRY_BITS, Facing, Frame, Painter, Plane, Roles, Shot, Wardrobe, moment,
};
use flowfield_core::workers::Workers;
use flowfield_core::world::World;
use flowfield_scenarios::crowds::{Scene, walker};
use flowfield_scenarios::game;
use glam::{Vec2, Vec4};

const HALF_SIZE: f32 = 10.0;
const BAND: f32 = 4.0;
const EVERYWHERE: Bounds = Bounds {
    min: Vec2::splat(-1e5),
    max: Vec2::splat(1e5),
};

fn art(batch: u16) -> Art {
    let frame = Frame {
        quad: Bounds::around(Vec2::ZERO, HALF_SIZE),
        seconds: 0.1,
        ..Frame::default()
    };
    let clip = |name: &str| Clip {
        name: name.into(),
        frames: vec![frame; 2],
        loops: true,
    };
    Art {
        clips: vec![clip("idle"), clip("walk"), clip("death")],
        roles: Roles {
            idle: "idle".into(),
            walk: "walk".into(),
            death: "death".into(),
            ..Roles::default()
        },
        walk_speed: walker().max_speed,
        batch,
        ..Art::default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Instance {
    slot: u32,
    position: Vec2,
    heading: u32,
    pace: u32,
    batch: u16,
    band: f32,
}

#[derive(Default)]
struct Studio {
    painter: Painter,
    words: Vec<u32>,
}

impl Studio {
    /// Tints each agent with its slot, by which it is known again in a picture.
    fn new(world: &mut World, arts: &[Art]) -> Self {
        for id in world.crowd.slots().ids() {
            let tint = Vec4::from((!id.slot()).to_le_bytes().map(f32::from)) / 255.0;
            world.looks.set_tint(&world.crowd, &[id], tint).unwrap();
        }
        let mut studio = Self::default();
        studio.painter.set_wardrobe(Wardrobe::new(arts.iter()));
        studio
    }

    fn tick(&mut self, scene: &mut Scene, run: fn(&mut Scene, u32)) {
        self.painter.before_tick(&scene.world);
        run(scene, 1);
        self.painter.after_tick(&mut scene.world);
    }

    fn paint(&mut self, world: &World, shot: Shot) -> bool {
        let is_new = self.painter.plan(world, shot);
        if is_new {
            self.words.resize(self.painter.picture().words, 0);
            self.painter.paint(world, &mut self.words);
        }
        is_new
    }

    /// In drawing order.
    fn shoot(
        &mut self,
        world: &World,
        views: &[Bounds],
        blend: f32,
        y_sort: Option<f32>,
    ) -> Vec<Instance> {
        self.paint(
            world,
            Shot {
                views,
                blend,
                y_sort,
            },
        );
        let layout = self.painter.picture().layout;
        let word = |plane, at: u32| self.words[layout.start(plane).unwrap() + at as usize];
        let mut instances = Vec::new();
        for (draw, &first) in self.painter.draws().iter().zip(&self.words[layout.end()..]) {
            for entry in (first..first + draw.count)
                .map(|instance| word(Plane::Order, instance) % (1 << ENTRY_BITS))
            {
                instances.push(Instance {
                    slot: word(Plane::Tint, entry),
                    position: [Plane::X, Plane::Y]
                        .map(|plane| f32::from_bits(word(plane, entry)))
                        .into(),
                    heading: word(Plane::Gait, entry) >> 24,
                    pace: word(Plane::Gait, entry) >> 20 & 15,
                    batch: draw.batch,
                    band: draw.y,
                });
            }
        }
        assert_eq!(instances.len(), self.painter.picture().instances);
        instances
    }
}

fn positions(world: &World) -> HashMap<u32, Vec2> {
    let rows = world.crowd.rows();
    rows.live()
        .map(|row| (rows.slot[row], rows.position(row)))
        .collect()
}

fn ids(world: &World) -> Vec<AgentId> {
    world.crowd.slots().ids().collect()
}

#[test]
fn each_agent_in_view_is_drawn_once_between_its_last_two_positions() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut scene = Scene::packed(3000);
    let centre = scene.centre();
    let mut point = move || centre + (Vec2::new(random.f32(), random.f32()) - 0.5) * 900.0;
    let giants: Vec<_> = (0..40).map(|_| point()).collect();
    scene.spawn(
        AgentKind {
            radius: 20.0,
            ..walker()
        },
        &giants,
    );
    let mut studio = Studio::new(&mut scene.world, &[art(0), art(1)]);
    for round in 0..60 {
        let mut before = positions(&scene.world);
        studio.tick(&mut scene, Scene::chase);
        let world = &mut scene.world;
        for &id in ids(world).iter().skip(round).step_by(97) {
            if id.slot() % 2 == 0 {
                world.despawn(&[id]);
            } else {
                before.insert(id.slot(), point());
                world.crowd.teleport(&[id], &[before[&id.slot()]]).unwrap();
            }
        }
        let views: Vec<_> = (0..round % 4)
            .map(|_| Bounds::around(point(), 150.0))
            .collect();
        let (blend, y_sort) = (round as f32 / 59.0, (round % 3 == 0).then_some(BAND));
        let instances = studio.shoot(world, &views, blend, y_sort);
        let drawn: HashMap<_, _> = instances.iter().map(|it| (it.slot, it.position)).collect();
        assert_eq!(drawn.len(), instances.len(), "somebody is drawn twice");

        let after = positions(world);
        assert!(
            drawn.keys().all(|slot| after.contains_key(slot)),
            "the dead are drawn"
        );
        for (slot, after) in after {
            let expected = before[&slot].lerp(after, blend);
            let is_within = |margin| {
                views
                    .iter()
                    .any(|view| view.touches(Bounds::around(expected, margin)))
            };
            match drawn.get(&slot) {
                Some(at) => assert!(
                    at.distance(expected) < 0.01 && is_within(150.0),
                    "{at} for {expected}"
                ),
                None => assert!(
                    !is_within(HALF_SIZE),
                    "{expected} is missing from {views:?}"
                ),
            }
            let extent = studio.painter.picture().extent.grown(0.01);
            assert!(!is_within(0.0) || extent.union(Bounds::around(expected, HALF_SIZE)) == extent);
        }
    }
}

#[test]
fn without_y_sort_moving_never_changes_the_order() {
    let mut scene = Scene::packed(1000);
    let mut studio = Studio::new(&mut scene.world, &[art(0)]);
    for _ in 0..20 {
        scene.chase(5);
        let instances = studio.shoot(&scene.world, &[EVERYWHERE], 1.0, None);
        assert!(instances.iter().map(|it| it.slot).eq(0..1000));
    }
}

#[test]
fn y_sort_is_right_within_its_precision() {
    let mut scene = Scene::packed(2000);
    let strangers = [scene.centre() + 3.0; 100];
    scene.spawn(walker(), &strangers);
    for batches in [[0, 0], [1, 0]] {
        let mut studio = Studio::new(&mut scene.world, &batches.map(art));
        for _ in 0..30 {
            studio.tick(&mut scene, Scene::chase);
            let instances = studio.shoot(&scene.world, &[EVERYWHERE], 0.5, Some(BAND));
            let mut lowest = f32::MIN;
            assert!(instances.is_sorted_by_key(|it| it.band));
            for it in instances {
                assert_eq!(it.batch, batches[usize::from(it.slot >= 2000)]);
                assert!((it.position.y - it.band).abs() < BAND, "{it:?}");
                assert!(
                    it.position.y > lowest - BAND,
                    "{it:?} is over one at {lowest}"
                );
                lowest = lowest.max(it.position.y);
            }
        }
    }
}

#[test]
fn trembling_neighbours_keep_their_y_sort_order() {
    let mut scene = Scene::packed(400);
    let mut studio = Studio::new(&mut scene.world, &[art(0)]);
    let (world, mut random) = (&mut scene.world, fastrand::Rng::with_seed(2));
    let (ids, homes) = (ids(world), positions(world));
    let mut orders = Vec::new();
    for _ in 0..30 {
        let mut tremble = |id: &AgentId| homes[&id.slot()] + Vec2::Y * f32::from(random.bool());
        let places: Vec<_> = ids.iter().map(&mut tremble).collect();
        world.crowd.teleport(&ids, &places).unwrap();
        let instances = studio.shoot(world, &[EVERYWHERE], 1.0, Some(BAND));
        orders.push(instances.iter().map(|it| it.slot).collect::<Vec<_>>());
    }
    assert!(orders[20..].iter().all(|order| *order == orders[20]));
}

#[test]
fn headings_and_paces_follow_the_velocity() {
    for (facing, step) in [
        (Facing::Rotate, 1.0),
        (Facing::EightWay, 32.0),
        (Facing::FourWay, 64.0),
        (Facing::Flip, 128.0),
    ] {
        let mut scene = Scene::packed(1);
        let mut studio = Studio::new(&mut scene.world, &[Art { facing, ..art(0) }]);
        let ids = ids(&scene.world);
        for round in 0..50 {
            let (turns, paces) = (round as f32 * 0.382 % 1.0, 2.0 + (round % 7) as f32);
            let velocity =
                Vec2::from_angle(turns * std::f32::consts::TAU) * paces / 8.0 * walker().max_speed;
            scene
                .world
                .crowd
                .command(&ids, Command::Drive { velocity })
                .unwrap();
            scene.run(10);
            let drawn = studio.shoot(&scene.world, &[EVERYWHERE], 1.0, None)[0];
            let off = (drawn.heading as f32 - turns * 256.0 + 128.0).rem_euclid(256.0) - 128.0;
            assert!(
                off.abs() <= 0.67 * step + 0.5,
                "{facing:?}: {drawn:?} for {turns}"
            );
            assert_eq!(
                (drawn.heading as f32 % step, drawn.pace as f32),
                (0.0, paces)
            );
        }
    }
}

#[test]
fn a_slowed_agent_still_walks_and_turns() {
    let mut scene = Scene::packed(1);
    let mut studio = Studio::new(&mut scene.world, &[art(0)]);
    let ids = ids(&scene.world);
    scene.world.crowd.set_speed_scale(&ids, 0.1).unwrap();
    scene.aim(scene.centre() - Vec2::X * 250.0);
    scene.run(20);
    let drawn = studio.shoot(&scene.world, &[EVERYWHERE], 1.0, None)[0];
    assert_eq!((drawn.heading, drawn.pace), (128, 1));
}

#[test]
fn knockback_turns_nobody_round() {
    let mut scene = Scene::packed(1);
    let mut studio = Studio::new(&mut scene.world, &[art(0)]);
    scene.aim(scene.centre() + Vec2::X * 250.0);
    scene.run(10);
    scene.world.crowd.knock(0, Vec2::X * -600.0);
    for _ in 0..60 {
        scene.run(1);
        assert_eq!(
            studio.shoot(&scene.world, &[EVERYWHERE], 1.0, None)[0].heading,
            0
        );
    }
}

#[test]
fn threads_paint_the_same_picture() {
    let pictures = [1, 4].map(|threads| {
        let mut scene = Scene::packed(40_000);
        scene.world.workers = Workers::new(threads);
        let mut studio = Studio::new(&mut scene.world, &[art(0)]);
        let shoot = |_| {
            studio.tick(&mut scene, Scene::chase);
            studio.shoot(&scene.world, &[EVERYWHERE], 0.3, Some(BAND))
        };
        (0..5).map(shoot).collect::<Vec<_>>()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn a_sleeping_horde_is_painted_again_only_for_a_change() {
    let mut scene = Scene::packed(50);
    let mut studio = Studio::new(&mut scene.world, &[art(0)]);
    (0..600).for_each(|_| studio.tick(&mut scene, Scene::run));
    let view = Bounds::around(scene.centre(), 200.0);
    let paints = |studio: &mut Studio, world: &World, view, blend| {
        studio.paint(
            world,
            Shot {
                views: &[view],
                blend,
                y_sort: None,
            },
        )
    };
    assert!(paints(&mut studio, &scene.world, view, 0.0));
    studio.tick(&mut scene, Scene::run);
    assert!(!paints(&mut studio, &scene.world, view.grown(1.0), 0.5));
    assert!(paints(&mut studio, &scene.world, view.grown(50.0), 0.5));
    let (ids, world) = (ids(&scene.world), &mut scene.world);
    world.looks.set_scale(&world.crowd, &ids, 2.0).unwrap();
    assert!(paints(&mut studio, world, view, 0.5));
}

#[test]
fn each_death_leaves_one_corpse_for_the_length_of_its_clip() {
    let mut scene = Scene::packed(10);
    let mut studio = Studio::new(&mut scene.world, &[art(0)]);
    let ids = ids(&scene.world);
    scene.world.damage(&ids[..3], 1.0).unwrap();
    studio.painter.after_kills(&scene.world);
    scene.world.damage(&ids[3..5], 1.0).unwrap();
    for tick in 1..20 {
        studio.tick(&mut scene, Scene::run);
        let drawn = studio
            .shoot(&scene.world, &[EVERYWHERE], 1.0, Some(BAND))
            .len();
        match tick {
            ..=12 => assert_eq!(drawn, 10),
            15.. => assert_eq!(drawn, 5),
            _ => {}
        }
    }
}

#[test]
fn a_played_clip_keeps_its_age_through_a_new_tick_rate_and_a_load() {
    for rate in [7, 30, 240] {
        let mut scene = Scene::packed(1);
        let mut studio = Studio::new(&mut scene.world, &[art(0)]);
        scene.step(600);
        let (id, now) = (ids(&scene.world)[0], moment(&scene.world, 1.0));
        scene
            .world
            .looks
            .play(id, art(0).action("walk").unwrap(), now);
        scene.world.set_tick_rate(rate).unwrap();
        scene.step(rate);
        let mut age = |world: &World| {
            studio.shoot(world, &[EVERYWHERE], 1.0, None);
            let start = studio
                .painter
                .picture()
                .layout
                .start(Plane::PlayedAt)
                .unwrap();
            moment(world, 1.0).wrapping_sub(studio.words[start])
        };
        assert_eq!(age(&scene.world), 256);
        let state = game::save(&scene.world);
        scene.world.load(&state, vec![Some(walker())]).unwrap();
        assert_eq!(age(&scene.world), 256);
    }
}

#[test]
fn clips_are_found_by_name_and_by_stem() {
    let mut art = art(0);
    art.clips[0].name = "Cast-Down Left".into();
    for (name, is_found) in [
        ("cast", true),
        ("cast_down_left", true),
        ("WALK", true),
        ("cast_down", false),
        ("", false),
    ] {
        assert_eq!(art.action(name).is_some(), is_found, "{name}");
    }
}
