//! The threads and the vector instructions that a simulation runs on.
//!
//! Neither may change a result. Threads start on first use and are joined on drop, so that none
//! outlives the library.

mod background;

use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::Level;

use background::Background;
pub use background::{Job, Work};
use pool::Pool;

pub const MAX_THREADS: usize = 64;

/// Past this, a tick waits on memory, and the game needs cores too.
const MAX_AUTOMATIC_THREADS: usize = 8;

pub struct Workers {
    simd: Level,
    team: Pool,
    background: Background,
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
            team: Pool::new(threads),
            background: Background::default(),
        }
    }

    pub fn simd(&self) -> Level {
        self.simd
    }

    pub fn thread_count(&self) -> usize {
        self.team.size()
    }

    /// Runs `phases` with the team kept awake between them, or on the calling thread alone when
    /// the work is too small to be `worth_sharing`.
    pub fn run<R: Send>(&self, worth_sharing: bool, phases: impl FnOnce(Team) -> R + Send) -> R {
        let alone = Team {
            simd: self.simd,
            size: 1,
        };
        let size = self.team.size();
        if worth_sharing && size > 1 {
            self.team.install(|| phases(Team { size, ..alone }))
        } else {
            phases(alone)
        }
    }

    /// Starts `work` off the calling thread.
    pub fn start<T: Work>(&self, job: &mut Job<T>, work: T) {
        self.background.start(job, work);
    }
}

/// The threads at hand inside [`Workers::run`].
#[derive(Clone, Copy)]
pub struct Team {
    pub simd: Level,
    size: usize,
}

impl Team {
    pub fn size(self) -> usize {
        self.size
    }

    /// Hands each item to whichever thread is free. An item should be worth microseconds.
    pub fn for_each<I: Iterator + Send>(self, items: I, work: impl Fn(I::Item) + Sync) {
        let items = Mutex::new(items);
        let next = || lock(&items).next();
        pool::on_threads(self.size, &|| {
            while let Some(item) = next() {
                work(item);
            }
        });
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(feature = "threads")]
mod pool {
    use std::sync::OnceLock;
    use std::thread::{self, JoinHandle};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    pub struct Pool {
        size: usize,
        running: OnceLock<(ThreadPool, Vec<JoinHandle<()>>)>,
    }

    impl Pool {
        pub fn new(size: usize) -> Self {
            Self {
                size,
                running: OnceLock::new(),
            }
        }

        pub fn size(&self) -> usize {
            self.size
        }

        pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
            self.started().install(work)
        }

        fn started(&self) -> &ThreadPool {
            let start = || {
                let mut threads = Vec::new();
                let pool = ThreadPoolBuilder::new()
                    .num_threads(self.size)
                    .spawn_handler(|worker| {
                        let named = thread::Builder::new().name("flowfield".into());
                        threads.push(named.spawn(|| worker.run())?);
                        Ok(())
                    })
                    .build()
                    .expect("the system refused to start a thread");
                (pool, threads)
            };
            &self.running.get_or_init(start).0
        }
    }

    impl Drop for Pool {
        fn drop(&mut self) {
            if let Some((pool, threads)) = self.running.take() {
                drop(pool);
                for thread in threads {
                    let _ = thread.join();
                }
            }
        }
    }

    pub fn on_threads(count: usize, work: &(dyn Fn() + Sync)) {
        if count == 1 {
            return work();
        }
        let half = count / 2;
        rayon::join(|| on_threads(half, work), || on_threads(count - half, work));
    }
}

#[cfg(not(feature = "threads"))]
mod pool {
    pub struct Pool;

    impl Pool {
        pub fn new(_size: usize) -> Self {
            Self
        }

        pub fn size(&self) -> usize {
            1
        }

        pub fn install<R>(&self, work: impl FnOnce() -> R) -> R {
            work()
        }
    }

    pub fn on_threads(_count: usize, work: &dyn Fn()) {
        work();
    }
}
