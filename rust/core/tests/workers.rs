//! Shared work is done exactly once, and a panic in it reaches the caller and harms nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use flowfield_core::workers::Workers;

#[test]
fn every_item_is_worked_on_once_also_in_nested_calls() {
    for threads in [1, 2, 8] {
        let workers = Workers::new(threads);
        let mut counts = [0_u32; 37];
        let inner = AtomicU32::new(0);
        for _ in 0..2000 {
            workers.run(true, |team| {
                team.for_each(counts.iter_mut(), |count| {
                    *count += 1;
                    team.for_each(0..3, |_| _ = inner.fetch_add(1, Relaxed));
                });
            });
        }
        assert_eq!((counts, inner.into_inner()), ([2000; 37], 2000 * 37 * 3));
    }
}

#[test]
fn no_item_is_lost_between_batches() {
    let workers = Workers::new(3);
    for length in [0, 1, 2, 511, 512, 513, 1024, 1500] {
        let mut counts = vec![0; length];
        workers.run(true, |team| {
            team.for_each(counts.iter_mut(), |count| *count += 1)
        });
        assert_eq!(counts, vec![1; length]);
    }
}

#[test]
fn a_panic_reaches_the_caller_and_the_threads_work_on() {
    let workers = Workers::new(4);
    for faulty in [0, 500, 999] {
        let work = || {
            workers.run(true, |team| {
                team.for_each(0..1000, |item| assert_ne!(item, faulty))
            })
        };
        assert!(catch_unwind(AssertUnwindSafe(work)).is_err());
        let sum = AtomicU32::new(0);
        workers.run(true, |team| {
            team.for_each(1..=100, |item| _ = sum.fetch_add(item, Relaxed))
        });
        assert_eq!(sum.into_inner(), 5050);
    }
}
