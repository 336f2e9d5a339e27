//! The threads and the vector instructions that a simulation runs on.
//!
//! Neither may change a result. Threads start on first use and are joined on drop, so that none
//! outlives the library.

mod background;
#[cfg(feature = "threads")]
mod crew;
mod forecast;
mod shares;

use std::sync::{Mutex, MutexGuard, PoisonError};

use arrayvec::ArrayVec;
use fearless_simd::Level;

use background::Background;
pub use background::{Job, Work};
use crew::Crew;
pub use forecast::Forecast;
use shares::Shares;

pub const MAX_THREADS: usize = 64;

/// Past this, a tick waits on memory, and the game needs cores too.
const MAX_AUTOMATIC_THREADS: usize = 8;

/// Items are shared out this many at a time, as they wait on the stack.
const BATCH: usize = 512;

pub struct Workers {
    simd: Level,
    crew: Crew,
    background: Background,
    /// For benchmarks: takes the work that would be shared.
    pub forecast: Option<Forecast>,
}

impl Workers {
    /// `thread_count` 0 chooses from the machine.
    pub fn new(thread_count: usize) -> Self {
        Self::with_simd(thread_count, Level::new())
    }

    pub fn with_simd(thread_count: usize, simd: Level) -> Self {
        let threads = match thread_count {
            0 => std::thread::available_parallelism()
                .map_or(1, |cores| cores.get().min(MAX_AUTOMATIC_THREADS)),
            chosen => chosen.min(MAX_THREADS),
        };
        Self {
            simd,
            crew: Crew::new(threads),
            background: Background::default(),
            forecast: None,
        }
    }

    pub fn simd(&self) -> Level {
        self.simd
    }

    /// Runs `phases` with every thread at hand, or with the calling one alone when the work is too
    /// small to be `worth_sharing`.
    pub fn run<R>(&self, worth_sharing: bool, phases: impl FnOnce(Team) -> R) -> R {
        phases(Team {
            simd: self.simd,
            crew: (worth_sharing && self.crew.size() > 1).then_some(&self.crew),
            forecast: self.forecast.as_ref().filter(|_| worth_sharing),
        })
    }

    /// Starts `work` off the calling thread.
    pub fn start<T: Work>(&self, job: &mut Job<T>, work: T) {
        self.background.start(job, work);
    }
}

/// The threads at hand inside [`Workers::run`].
#[derive(Clone, Copy)]
pub struct Team<'a> {
    pub simd: Level,
    crew: Option<&'a Crew>,
    forecast: Option<&'a Forecast>,
}

impl Team<'_> {
    /// An item should be worth microseconds. Each thread begins with the same part of the items in
    /// every call, so that what it wrote in one phase is still in its cache for the next.
    pub fn for_each<I: Iterator<Item: Send>>(self, items: I, work: impl Fn(I::Item) + Sync) {
        if let Some(forecast) = self.forecast {
            return forecast.for_each(items, work);
        }
        let Some(crew) = self.crew.filter(|_| items.size_hint().1 != Some(1)) else {
            return items.for_each(work);
        };
        share_out(crew, items, work);
    }
}

// Apart, as it takes much of the stack.
#[inline(never)]
fn share_out<I: Iterator<Item: Send>>(crew: &Crew, items: I, work: impl Fn(I::Item) + Sync) {
    let mut items = items.map(|item| Mutex::new(Some(item))).fuse();
    let mut batch = ArrayVec::<_, BATCH>::new();
    loop {
        batch.clear();
        batch.extend(items.by_ref().take(BATCH));
        if batch.is_empty() {
            return;
        }
        let threads = crew.size().min(batch.len());
        let shares = Shares::new(batch.len() as u16, threads);
        crew.share(threads - 1, &|thread| {
            shares.work_through(thread, |index| {
                let item = lock(&batch[index]).take();
                work(item.expect("an item is claimed once"));
            });
        });
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(not(feature = "threads"))]
mod crew {
    pub struct Crew;

    impl Crew {
        pub fn new(_size: usize) -> Self {
            Self
        }

        pub fn size(&self) -> usize {
            1
        }

        pub fn share(&self, _wanted: usize, task: &dyn Fn(usize)) {
            task(0);
        }
    }
}
