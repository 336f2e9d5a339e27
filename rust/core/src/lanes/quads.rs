//! Turns records of four numbers, one record to a lane, into four vectors and back.
//!
//! A lane's four numbers are one load, wherever they lie. Gather instructions take longer than that
//! on most CPUs, and Arm has none.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::{Bits, Floats, load, splat, store};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Quad(pub [f32; 4]);

impl Quad {
    /// The same record in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(self, simd: S) -> [Floats<S>; 4] {
        let [a, b, c, d] = self.0;
        [
            splat(simd, a),
            splat(simd, b),
            splat(simd, c),
            splat(simd, d),
        ]
    }
}

/// A row for each lane, kept as a number of bytes.
#[derive(Clone, Copy)]
pub struct Picks<S: Simd>(Bits<S>);

impl<S: Simd> Picks<S> {
    const SHIFT: u32 = size_of::<Quad>().ilog2();

    #[inline(always)]
    pub fn new(rows: Bits<S>) -> Self {
        Self(rows << Self::SHIFT)
    }

    #[inline(always)]
    pub fn rows(self) -> Bits<S> {
        self.0 >> Self::SHIFT
    }

    #[inline(always)]
    pub fn from(&self, quads: &[Quad]) -> [Floats<S>; 4] {
        assert!(self.0.simd_lt(size_of_val(quads) as u32).all_true());
        let offsets = self.0.as_slice();
        transpose(
            self.0.token(),
            #[inline(always)]
            // SAFETY: each offset is that of a whole quad, and has been checked. The read is volatile
            // only to keep it a plain load: picking lanes out of a register takes twice as long.
            |lane| unsafe {
                &*quads
                    .as_ptr()
                    .byte_add(std::ptr::read_volatile(&offsets[lane]) as usize)
            },
        )
    }
}

/// Each lane takes the record that `quad_of` gives for it.
#[inline(always)]
pub fn transpose<'a, S: Simd>(simd: S, quad_of: impl Fn(usize) -> &'a Quad) -> [Floats<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    match simd.level() {
        fearless_simd::Level::Avx512(avx512) => {
            return vectors(simd, &x86::sixteen(avx512, quad_of));
        }
        fearless_simd::Level::Avx2(avx2) => return vectors(simd, &x86::eight(avx2, quad_of)),
        _ => {}
    }
    let quads: [Quad; 4] = std::array::from_fn(|lane| *quad_of(lane));
    load_run(simd, &quads, 0)
}

/// Wide shuffles are cheap only within blocks of four lanes, which the portable ones cannot say.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::convert::identity;

    use bytemuck::cast;
    use fearless_simd::{Avx2, Avx512};

    use super::Quad;

    /// `$row` holds the records of every fourth lane, from the one that it is given.
    macro_rules! transpose_blocks {
        ($shuffle:ident, $row:ident) => {{
            let (a, b, c, d) = ($row(0), $row(1), $row(2), $row(3));
            let front = [$shuffle::<0x44>(a, b), $shuffle::<0x44>(c, d)];
            let back = [$shuffle::<0xee>(a, b), $shuffle::<0xee>(c, d)];
            cast([
                $shuffle::<0x88>(front[0], front[1]),
                $shuffle::<0xdd>(front[0], front[1]),
                $shuffle::<0x88>(back[0], back[1]),
                $shuffle::<0xdd>(back[0], back[1]),
            ])
        }};
    }

    #[inline(always)]
    pub fn eight<'a>(_: Avx2, quad_of: impl Fn(usize) -> &'a Quad) -> [f32; 32] {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let row = identity(
                #[inline(always)]
                |lane| _mm256_setr_m128(cast(*quad_of(lane)), cast(*quad_of(lane + 4))),
            );
            transpose_blocks!(_mm256_shuffle_ps, row)
        }
    }

    #[inline(always)]
    pub fn sixteen<'a>(_: Avx512, quad_of: impl Fn(usize) -> &'a Quad) -> [f32; 64] {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let row = identity(
                #[inline(always)]
                |lane| {
                    let row = _mm512_castps128_ps512(cast(*quad_of(lane)));
                    let row = _mm512_insertf32x4::<1>(row, cast(*quad_of(lane + 4)));
                    let row = _mm512_insertf32x4::<2>(row, cast(*quad_of(lane + 8)));
                    _mm512_insertf32x4::<3>(row, cast(*quad_of(lane + 12)))
                },
            );
            transpose_blocks!(_mm512_shuffle_ps, row)
        }
    }
}

#[inline(always)]
fn vectors<S: Simd>(simd: S, run: &[f32]) -> [Floats<S>; 4] {
    let lanes = Floats::<S>::LEN;
    [
        load(simd, run, 0),
        load(simd, run, lanes),
        load(simd, run, 2 * lanes),
        load(simd, run, 3 * lanes),
    ]
}

/// The records from `at` on.
#[inline(always)]
pub fn load_run<S: Simd>(simd: S, quads: &[Quad], at: usize) -> [Floats<S>; 4] {
    let [a, b, c, d] = vectors(
        simd,
        bytemuck::cast_slice(&quads[at..at + Floats::<S>::LEN]),
    );
    let (front, back) = (a.deinterleave(b), c.deinterleave(d));
    let ((a, c), (b, d)) = (front.0.deinterleave(back.0), front.1.deinterleave(back.1));
    [a, b, c, d]
}

#[inline(always)]
pub fn store_run<S: Simd>([a, b, c, d]: [Floats<S>; 4], quads: &mut [Quad], at: usize) {
    let lanes = Floats::<S>::LEN;
    let run: &mut [f32] = bytemuck::cast_slice_mut(&mut quads[at..at + lanes]);
    let (even, odd) = (a.interleave(c), b.interleave(d));
    let (front, back) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    store(front.0, run, 0);
    store(front.1, run, lanes);
    store(back.0, run, 2 * lanes);
    store(back.1, run, 3 * lanes);
}
