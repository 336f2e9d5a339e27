//! The vector code that moves data about, at every width, against plain indexing and sorting.

use fastrand::Rng;
use fearless_simd::{Level, dispatch, prelude::*};
use flowfield_core::lanes::quads::{self, Picks, Quad};
use flowfield_core::lanes::{
    Bits, Floats, MAX_LANES, Mask, gather, gather_near, gather_pairs, shuffle,
};
use flowfield_core::seek::{seek, seek_each};
use flowfield_core::sort::{DEAD_KEY, Sorter, scratch_for};
use flowfield_core::workers::Workers;

/// Runs a function of a vector width and a generator on each width, with many seeds.
macro_rules! at_every_width {
    ($($check:ident),*) => {
        mod at_every_width {
            use super::*;
            $(
                #[test]
                fn $check() {
                    for level in widths() {
                        for seed in 0..200 {
                            dispatch!(level, simd => super::$check(simd, &mut Rng::with_seed(seed)));
                        }
                    }
                }
            )*
        }
    };
}

at_every_width!(
    gathers_read_what_indexing_does,
    gathers_refuse_to_read_past_the_end,
    quads_keep_each_record_in_its_lane,
    searches_find_the_first_key_that_is_not_less,
    the_sort_is_stable_and_drops_the_dead
);

/// The widest, the narrowest, and the one between them that x86 has.
fn widths() -> impl Iterator<Item = Level> {
    let levels = [Level::new(), Level::baseline()].into_iter();
    #[cfg(target_arch = "x86_64")]
    let levels = levels.chain(Level::new().as_avx2().map(Level::Avx2));
    levels
}

fn below<S: Simd>(simd: S, rng: &mut Rng, end: usize) -> Bits<S> {
    Bits::<S>::from_fn(simd, |_| rng.u32(..end as u32))
}

fn gathers_read_what_indexing_does<S: Simd>(simd: S, rng: &mut Rng) {
    let lanes = Bits::<S>::LEN;
    let words: Vec<u32> = (0..rng.usize(2..100)).map(|_| rng.u32(..)).collect();
    let bytes: &[u8] = bytemuck::cast_slice(&words);
    let word_at =
        |offset: u32| u32::from_le_bytes(*bytes[offset as usize..].first_chunk().unwrap());
    let offsets = below(simd, rng, bytes.len() - 7);
    let (single, [first, second]) = (
        gather::<S>(bytes, offsets),
        gather_pairs::<S>(bytes, offsets),
    );

    let spread = rng.usize(1..=words.len());
    let indices = below(simd, rng, spread) + rng.u32(..=(words.len() - spread) as u32);
    let wanted = Mask::<S>::from_bitmask(simd, rng.u64(..1 << lanes));
    let near = gather_near::<S>(
        &words,
        wanted.select(indices, Bits::<S>::splat(simd, 1 << 29)),
        wanted,
    );

    let column: Vec<f32> = (0..3 * lanes).map(|_| rng.f32()).collect();
    let (at, places) = (rng.usize(..=lanes), below(simd, rng, 2 * lanes));
    let shuffled = shuffle::<S>(&column, at, places);
    for lane in 0..lanes {
        let offset = offsets[lane];
        assert_eq!(
            [single[lane], first[lane], second[lane]],
            [offset, offset, offset + 4].map(word_at)
        );
        if wanted.to_bitmask() >> lane & 1 == 1 {
            assert_eq!(near[lane], words[indices[lane] as usize]);
        } else {
            assert_eq!(near[lane], 0);
        }
        assert_eq!(shuffled[lane], column[at + places[lane] as usize]);
    }
}

fn gathers_refuse_to_read_past_the_end<S: Simd>(simd: S, rng: &mut Rng) {
    let lane = rng.usize(..Bits::<S>::LEN);
    let with = |value| Bits::<S>::from_fn(simd, |other| if other == lane { value } else { 0 });
    let refuses =
        |read: &dyn Fn()| std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)).is_err();
    assert!(refuses(&|| _ = gather::<S>(&[0; 16], with(13))));
    assert!(refuses(&|| _ = gather_pairs::<S>(&[0; 16], with(9))));
    assert!(refuses(
        &|| _ = Picks::<S>::new(with(3)).from(&[Quad::default(); 3])
    ));
}

fn quads_keep_each_record_in_its_lane<S: Simd>(simd: S, rng: &mut Rng) {
    let lanes = Floats::<S>::LEN;
    let records: Vec<_> = (0..40).map(|_| Quad([(); 4].map(|()| rng.f32()))).collect();
    let (rows, at) = (
        below(simd, rng, records.len()),
        rng.usize(..=records.len() - lanes),
    );
    let (picked, run) = (
        Picks::<S>::new(rows).from(&records),
        quads::load_run(simd, &records, at),
    );
    let mut stored = vec![Quad::default(); records.len()];
    quads::store_run::<S>(picked, &mut stored, at);
    for lane in 0..lanes {
        assert_eq!(
            picked.map(|vector| vector[lane]),
            records[rows[lane] as usize].0
        );
        assert_eq!(run.map(|vector| vector[lane]), records[at + lane].0);
        assert_eq!(stored[at + lane].0, records[rows[lane] as usize].0);
    }
}

fn searches_find_the_first_key_that_is_not_less<S: Simd>(simd: S, rng: &mut Rng) {
    let (count, range) = (1 << rng.u32(..13), 1 << rng.u32(1..20));
    let mut keys: Vec<_> = (0..rng.usize(..count)).map(|_| rng.i32(0..range)).collect();
    keys.sort_unstable();
    keys.extend([DEAD_KEY; MAX_LANES]);
    let least = rng.i32(-1..range);
    let wanted: Vec<_> = (0..rng.usize(..50))
        .map(|_| rng.i32(least..=range))
        .collect();
    let mut rows = vec![0; wanted.len()];
    seek_each(simd, &keys, &wanted, &mut rows);
    for (&key, row) in wanted.iter().zip(rows) {
        let expected = keys.iter().position(|&other| other >= key).unwrap();
        assert_eq!(
            (row as usize, seek(&keys, rng.usize(..keys.len()), key)),
            (expected, expected)
        );
    }
}

fn the_sort_is_stable_and_drops_the_dead<S: Simd>(simd: S, rng: &mut Rng) {
    let (count, range, dead) = (1 << rng.u32(..15), 1 << rng.u32(..30), rng.u8(..));
    let key = |_| {
        if rng.u8(..) < dead {
            DEAD_KEY
        } else {
            rng.i32(0..range)
        }
    };
    let keys: Vec<_> = (0..count - count / 7).map(key).collect();
    let mut expected: Vec<_> = (keys.iter().copied().zip(0..))
        .filter(|&(key, _)| key != DEAD_KEY)
        .collect();
    expected.sort_unstable();

    let mut sorter = Sorter::default();
    sorter.keys_mut(keys.len()).copy_from_slice(&keys);
    Workers::with_simd(2, simd.level()).run(true, |team| {
        let live = sorter.survey(team, |_, _| {});
        let (mut sorted, mut rows) = (vec![0; live], vec![0; live]);
        let scratch = &mut vec![0; scratch_for(live) * rng.usize(1..=2)];
        sorter.sort(team, &mut sorted, &mut rows, scratch);
        assert_eq!(sorted.into_iter().zip(rows).collect::<Vec<_>>(), expected);
    });
}
