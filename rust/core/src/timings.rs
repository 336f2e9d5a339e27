//! How long each phase of the last tick took. Nothing in the simulation reads these.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Fields,
    Sorting,
    Steering,
    Moving,
    Combat,
    Bodies,
    Drawing,
}

impl Phase {
    pub const ALL: [Self; 7] = [
        Self::Fields,
        Self::Sorting,
        Self::Steering,
        Self::Moving,
        Self::Combat,
        Self::Bodies,
        Self::Drawing,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fields => "fields",
            Self::Sorting => "sorting",
            Self::Steering => "steering",
            Self::Moving => "moving",
            Self::Combat => "combat",
            Self::Bodies => "bodies",
            Self::Drawing => "drawing",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Timings([Duration; Phase::ALL.len()]);

impl Timings {
    pub fn of(&self, phase: Phase) -> Duration {
        self.0[phase as usize]
    }

    /// Every phase but drawing, which goes by frames.
    pub fn tick(&self) -> Duration {
        self.0[..Phase::Drawing as usize].iter().sum()
    }

    pub fn time<R>(&mut self, phase: Phase, work: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = work();
        self.set(phase, start.elapsed());
        result
    }

    pub fn set(&mut self, phase: Phase, time: Duration) {
        self.0[phase as usize] = time;
    }

    pub(crate) fn begin_tick(&mut self) {
        self.0[..Phase::Drawing as usize].fill(Duration::ZERO);
    }
}
