//! How much faster a frame could be on eight cores than on one, given the work that is not shared.

use flowfield_bench::{median, report, time_ms};
use flowfield_core::workers::{Forecast, Workers};
use flowfield_scenarios::battles::{SWORD, armies};
use flowfield_scenarios::camera::Camera;
use flowfield_scenarios::crowds::{self, Scene};
use flowfield_scenarios::maps;

const COUNT: usize = 100_000;

fn main() {
    let map = maps::published_or_caves("Aftershock", 512);
    forecast("chase", Scene::packed(COUNT), Scene::chase, None);
    forecast(
        "chase, y-sorted",
        Scene::packed(COUNT),
        Scene::chase,
        Some(8.0),
    );
    forecast(
        "five sizes",
        crowds::mixed_march(&map, COUNT),
        Scene::step,
        None,
    );
    forecast(
        "two armies",
        armies(COUNT / 2, SWORD, Some(20.0)).0,
        Scene::step,
        None,
    );
}

/// A frame is a tick, and the drawing data of every agent.
fn forecast(name: &str, mut scene: Scene, tick: fn(&mut Scene, u32), y_sort: Option<f32>) {
    tick(&mut scene, 60);
    let mut camera = Camera::new(&scene, y_sort);
    scene.world.workers = Workers::new(1);
    let frame = |_| {
        scene.world.workers.forecast = Some(Forecast::new(8));
        let alone = time_ms(|| {
            tick(&mut scene, 1);
            camera.shoot(&scene);
        });
        let forecast = scene.world.workers.forecast.take().expect("it was set");
        (alone - forecast.saved().as_secs_f64() * 1e3, alone)
    };
    let (together, alone) = (0..120).map(frame).unzip();
    let name = format!("{name}, {COUNT} agents, bound on 8 cores to 1");
    report(&name, median(together), median(alone), Some(5.0));
}
