//! A steady battle allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use flowfield_core::combat::{Arms, Mark};
use flowfield_core::workers::Workers;
use flowfield_scenarios::battles::{SWORD, armies};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only counts, and leaves the rest to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on as they are.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn ticks_of_a_steady_battle_allocate_nothing() {
    let (mut scene, [slowed, _]) = armies(
        1000,
        Arms {
            max_health: 1e6,
            ..SWORD
        },
        None,
    );
    scene.world.workers = Workers::new(1);
    scene.world.combat.marks.push(Mark {
        position: scene.centre(),
        radius: 30.0,
        team: None,
    });
    let mut allocations = 0;
    for tick in 0..400 {
        scene
            .world
            .slow(&slowed[tick..tick + 20], 0.5, 0.1)
            .unwrap();
        let before = ALLOCATIONS.get();
        scene.world.step();
        if tick >= 200 {
            allocations += ALLOCATIONS.get() - before;
            assert!(tick % 30 > 0 || !scene.world.combat.report().attacks.is_empty());
        }
    }
    assert_eq!(allocations, 0);
}
