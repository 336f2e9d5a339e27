//! Work on a thread apart from the team, so that a long rebuild never holds up a tick.
//!
//! A [`Job`] can be used again and again, and then starting work allocates nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread::{self, JoinHandle};

use super::lock;

/// Work beyond this is done by whoever finishes it.
const MAX_WAITING: usize = 1024;

pub trait Work: Send + 'static {
    fn run(&mut self);
}

/// Dropping it cancels work that has not begun.
pub struct Job<T>(Arc<Mutex<Progress<T>>>);

struct Progress<T> {
    work: Option<T>,
    is_done: bool,
}

impl<T: Work> Work for Progress<T> {
    fn run(&mut self) {
        if let Some(work) = self.work.as_mut().filter(|_| !self.is_done) {
            work.run();
            self.is_done = true;
        }
    }
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Progress {
            work: None,
            is_done: false,
        })))
    }
}

impl<T: Work> Job<T> {
    /// Waits for the work that was started, or does it here if the background has not begun it.
    pub fn finish(&mut self) -> Option<T> {
        let mut progress = lock(&self.0);
        progress.run();
        progress.work.take()
    }
}

type Waiting = Weak<Mutex<dyn Work>>;

/// `None` where there are no threads.
#[derive(Default)]
pub(super) struct Background(OnceLock<Option<(SyncSender<Waiting>, JoinHandle<()>)>>);

impl Background {
    pub fn start<T: Work>(&self, job: &mut Job<T>, work: T) {
        *lock(&job.0) = Progress {
            work: Some(work),
            is_done: false,
        };
        if let Some((queue, _)) = self.0.get_or_init(spawn) {
            let _ = queue.try_send(Arc::downgrade(&job.0) as Waiting);
        }
    }
}

fn spawn() -> Option<(SyncSender<Waiting>, JoinHandle<()>)> {
    let (queue, waiting) =
        cfg!(feature = "threads").then(|| sync_channel::<Waiting>(MAX_WAITING))?;
    let serve = move || {
        for job in waiting.iter().filter_map(|job| job.upgrade()) {
            // Work that panics is not done, so it panics again for whoever finishes it.
            let _ = catch_unwind(AssertUnwindSafe(|| {
                job.lock().map(|mut work| work.run()).is_ok()
            }));
        }
    };
    Some((
        queue,
        thread::Builder::new()
            .name("flowfield".into())
            .spawn(serve)
            .ok()?,
    ))
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.0.take().flatten() {
            drop(queue);
            let _ = thread.join();
        }
    }
}
