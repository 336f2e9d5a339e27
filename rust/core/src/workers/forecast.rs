//! Works out, on one core, how long shared work would take on many.
//!
//! It counts what is not shared, and the wait for the last item of each batch. It knows nothing of
//! memory bandwidth or of the time to wake a thread.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{BATCH, lock};

pub struct Forecast {
    cores: usize,
    saved: Mutex<Duration>,
}

impl Forecast {
    pub fn new(cores: usize) -> Self {
        Self {
            cores,
            saved: Mutex::default(),
        }
    }

    /// The time that the other cores would have saved so far.
    pub fn saved(&self) -> Duration {
        *lock(&self.saved)
    }

    pub(super) fn for_each<I: Iterator>(&self, items: I, work: impl Fn(I::Item)) {
        let time = |item| {
            let start = Instant::now();
            work(item);
            start.elapsed()
        };
        let times: Vec<_> = items.map(time).collect();
        let together: Duration = times
            .chunks(BATCH)
            .map(|batch| span(batch, self.cores))
            .sum();
        *lock(&self.saved) += times.iter().sum::<Duration>() - together;
    }
}

/// Until the last is done, if each item goes to the core that is free first.
fn span(times: &[Duration], cores: usize) -> Duration {
    let mut busy = vec![Duration::ZERO; cores];
    for &time in times {
        busy[0] += time;
        busy.sort_unstable();
    }
    busy[cores - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_lasts_as_long_as_its_busiest_core() {
        for (times, cores, expected) in [
            (&[1, 2, 3][..], 1, 6),
            (&[1; 9], 8, 2),
            (&[7, 1, 1, 1], 2, 7),
            (&[1, 1, 1, 7], 2, 8),
        ] {
            let times: Vec<_> = times.iter().copied().map(Duration::from_secs).collect();
            assert_eq!(span(&times, cores), Duration::from_secs(expected));
        }
    }
}
