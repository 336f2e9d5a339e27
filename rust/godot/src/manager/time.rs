//! Fixed ticks: when they run, and how long they took.

use std::time::{Duration, Instant};

use flowfield_core::check;
use flowfield_core::timings::Phase;
use flowfield_core::workers::{MAX_THREADS, Workers};
use flowfield_core::world::MAX_TICK_RATE;
use godot::classes::Engine;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::convert::ToEngine;
use crate::logged::{Logged, attempt};

/// Once ticks have taken this long in one drawn frame, the rest that are due are dropped. The
/// simulation then slows down, instead of each slow frame owing the next more ticks.
const TICK_BUDGET: Duration = Duration::from_millis(25);
/// How deep signal handlers may nest `step`.
const MAX_NESTED_STEPS: u32 = 8;
/// Forgives rounding, so that equal rates give exactly one tick in each physics frame.
const ROUNDING: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Clock {
    /// The part of a tick that has passed since the last one.
    owed: f64,
    /// The length of the last physics frame, in ticks.
    frame_length: f64,
    /// A drawn frame's number, and the time that its ticks have taken.
    spent: (u64, Duration),
    pub nested_steps: u32,
    pub frame_listener: Option<Callable>,
}

accessors!(get_tick_rate, set_tick_rate, set_thread_count);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Runs exactly one tick, and then emits its signals. It works with [member auto_step] on or off, and outside the tree.
    #[func(gd_self)]
    fn step(mut this: Gd<Self>) {
        let depth = this.bind().clock.nested_steps + 1;
        let nesting = "the nesting of steps in signal handlers";
        if check::within(nesting, depth, 1..=MAX_NESTED_STEPS)
            .logged("step")
            .is_some()
        {
            this.bind_mut().clock.nested_steps += 1;
            if this.bind_mut().slide_grid() && !Self::emit_queued(&mut this) {
                return;
            }
            this.bind_mut().tick();
            if Self::emit_queued(&mut this) {
                this.bind_mut().clock.nested_steps -= 1;
            }
        }
    }

    /// The number of ticks that have run. It is part of the saved state.
    #[func]
    fn get_tick(&self) -> i64 {
        self.world.tick() as i64
    }

    /// How long the last tick took, in milliseconds.
    #[func]
    fn get_tick_time(&self) -> f64 {
        self.world.timings.tick().as_secs_f64() * 1e3
    }

    /// The milliseconds that each phase last took: `fields`, `sorting`, `steering`, `moving`, `combat` and `bodies` in the last tick, and `drawing` in the last frame.
    #[func]
    fn get_phase_times(&self) -> VarDictionary {
        let mut times = VarDictionary::new();
        for phase in Phase::ALL {
            times.set(
                phase.name(),
                self.world.timings.of(phase).as_secs_f64() * 1e3,
            );
        }
        times
    }

    #[func]
    pub(super) fn get_tick_rate(&self) -> i64 {
        self.world.tick_rate().into()
    }

    #[func]
    pub(super) fn set_tick_rate(&mut self, value: i64) {
        attempt("tick_rate", || {
            let rate = check::within("tick_rate", value, 1..=MAX_TICK_RATE.into())?;
            self.world.set_tick_rate(rate as u32)
        });
    }

    #[func]
    pub(super) fn set_thread_count(&mut self, value: i64) {
        let count = check::within("thread_count", value, 0..=MAX_THREADS as i64);
        if let Some(count) = count
            .logged("thread_count")
            .filter(|&count| count != self.thread_count)
        {
            self.thread_count = count;
            self.world.workers = Workers::new(count as usize);
        }
    }
}

impl FlowFieldManager {
    pub(super) fn run_physics_frame(mut this: Gd<Self>, seconds: f64) {
        let due = this.bind_mut().ticks_due(seconds);
        let frame = Engine::singleton().get_process_frames();
        for _ in 0..due {
            if !this.bind_mut().may_tick(frame) {
                break;
            }
            let start = Instant::now();
            Self::step(this.clone());
            if !this.is_instance_valid() {
                return;
            }
            this.bind_mut().clock.spent.1 += start.elapsed();
        }
        if this.is_inside_tree() {
            this.bind_mut().announce(Event::PhysicsFrame);
        }
    }

    /// How far drawing is from the positions before the last tick (0) to those after it (1).
    pub(super) fn tick_blend(&self) -> f32 {
        if !self.is_running() {
            return 1.0;
        }
        let into_frame = Engine::singleton().get_physics_interpolation_fraction();
        (self.clock.owed + into_frame * self.clock.frame_length).clamp(0.0, 1.0) as f32
    }

    fn ticks_due(&mut self, seconds: f64) -> u32 {
        if !self.auto_step {
            return 0;
        }
        let clock = &mut self.clock;
        clock.frame_length = seconds * f64::from(self.world.tick_rate());
        let owed = clock.owed + clock.frame_length;
        let due = (owed + ROUNDING) as u32;
        let rest = owed - f64::from(due);
        clock.owed = if (ROUNDING..1.0).contains(&rest) {
            rest
        } else {
            0.0
        };
        due
    }

    /// A handler may have paused the game, or taken the manager out of it.
    fn may_tick(&mut self, frame: u64) -> bool {
        if self.clock.spent.0 != frame {
            self.clock.spent = (frame, Duration::ZERO);
        }
        self.is_running() && self.clock.spent.1 < TICK_BUDGET
    }

    fn is_running(&self) -> bool {
        self.auto_step && self.base().is_inside_tree() && self.base().can_process()
    }

    fn tick(&mut self) {
        self.prepare();
        self.announce(Event::BeforeTick);
        if self.world.step() {
            self.queue_signal("field_updated", &[]);
        }
        let arrived = &self.world.crowd.report().arrived;
        if !arrived.is_empty() {
            self.queue_signal("agents_arrived", vslice![arrived.engine()]);
        }
        self.announce(Event::AfterTick);
    }
}
