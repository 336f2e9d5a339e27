//! Lets the threads of a private rayon pool join in with the calling thread.
//!
//! A frame is many phases of tens of microseconds. `ThreadPool::install` would put the caller to
//! sleep and wake the pool for each, and would move the data from core to core as work is stolen.
//! Here the caller works too, never waits for a helper to wake, and helpers stay awake for a moment.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Spans the gaps between the phases of a frame, and costs little between frames.
const STAY_AWAKE: Duration = Duration::from_micros(200);
const SPINS_A_YIELD: u32 = 32;

/// Takes the thread's number, which is 0 for the caller.
type Task<'a> = &'a (dyn Fn(usize) + Sync);

pub struct Crew {
    helpers: usize,
    board: Arc<Board>,

    running: OnceLock<(Option<ThreadPool>, Vec<JoinHandle<()>>)>,
}

#[derive(Default)]
struct Board {
    /// Points to a [`Task`] on the caller's stack, or is null.
    task: AtomicPtr<()>,
    /// Set from posting a task until the last helper has left it.
    is_taken: AtomicBool,
    /// Rises with each task.
    postings: AtomicU64,
    /// The helpers that may be using the task.
    working: AtomicUsize,
    has_panicked: AtomicBool,
    is_dismissed: AtomicBool,
}

impl Crew {
    /// `size` counts the calling thread.
    pub fn new(size: usize) -> Self {
        Self {
            helpers: size - 1,
            board: Arc::default(),

            running: OnceLock::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.helpers + 1
    }

    /// Runs `task` here, and on each of up to `wanted` helpers that gets to it before that is over.
    pub fn share(&self, wanted: usize, task: Task) {
        let (_, threads) = self.running.get_or_init(|| self.hire());
        let Some(posted) = Posted::new(&self.board, &task) else {
            return task(0);
        };
        for helper in threads.iter().take(wanted) {
            helper.thread().unpark();
        }
        task(0);
        drop(posted);
        assert!(
            !self.board.has_panicked.swap(false, SeqCst),
            "a worker thread panicked"
        );
    }

    /// If the system refuses a thread, the caller does all the work.
    fn hire(&self) -> (Option<ThreadPool>, Vec<JoinHandle<()>>) {
        let mut threads = Vec::new();
        let pool = ThreadPoolBuilder::new()
            .num_threads(self.helpers)
            .spawn_handler(|worker| {
                let named = thread::Builder::new().name("flowfield".into());
                threads.push(named.spawn(|| worker.run())?);
                Ok(())
            })
            .build();
        let board = self.board.clone();
        let pool = pool
            .inspect(|pool| pool.spawn_broadcast(move |helper| board.serve(helper.index() + 1)));
        (pool.ok(), threads)
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.board.is_dismissed.store(true, SeqCst);
        if let Some((pool, threads)) = self.running.take() {
            drop(pool);
            // No thread of the pool ends before all of them have left the board.
            threads.iter().for_each(|helper| helper.thread().unpark());
            for helper in threads {
                let _ = helper.join();
            }
        }
    }
}

impl Board {
    fn serve(&self, number: usize) {
        let mut seen = 0;
        let mut idle_since = Instant::now();
        while !self.is_dismissed.load(SeqCst) {
            if wait_briefly(|| self.postings.load(SeqCst) != seen) {
                seen = self.postings.load(SeqCst);
                self.help(number);
                idle_since = Instant::now();
            } else if idle_since.elapsed() > STAY_AWAKE {
                thread::park();
                idle_since = Instant::now();
            }
        }
    }

    fn help(&self, number: usize) {
        self.working.fetch_add(1, SeqCst);
        // SAFETY: the pointer was read after `working` rose. `Posted` clears it before it waits for
        // `working` to be zero, so if it is not null, the task outlives this use of it.
        if let Some(task) = unsafe { self.task.load(SeqCst).cast::<Task>().as_ref() }
            && catch_unwind(AssertUnwindSafe(|| task(number))).is_err()
        {
            self.has_panicked.store(true, SeqCst);
        }
        self.working.fetch_sub(1, SeqCst);
    }
}

/// Keeps a task on the board. Dropping it, in a panic too, waits until no helper is using the task.
struct Posted<'a>(&'a Board);

impl<'a> Posted<'a> {
    /// `None` if the board is taken, as when a task shares work in its turn.
    fn new(board: &'a Board, task: &'a Task) -> Option<Self> {
        if board.is_taken.swap(true, SeqCst) {
            return None;
        }
        board
            .task
            .store(std::ptr::from_ref(task).cast_mut().cast(), SeqCst);
        board.postings.fetch_add(1, SeqCst);
        Some(Self(board))
    }
}

impl Drop for Posted<'_> {
    fn drop(&mut self) {
        self.0.task.store(std::ptr::null_mut(), SeqCst);
        while !wait_briefly(|| self.0.working.load(SeqCst) == 0) {}
        self.0.is_taken.store(false, SeqCst);
    }
}

/// Whether `is_ready` came true. If not, another thread has been offered this core.
fn wait_briefly(is_ready: impl Fn() -> bool) -> bool {
    for _ in 0..SPINS_A_YIELD {
        if is_ready() {
            return true;
        }
        std::hint::spin_loop();
    }
    thread::yield_now();
    false
}
