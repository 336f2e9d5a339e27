//! What ordinary lookups need of a group's route, as plain numbers, so that the lanes of one vector
//! can be on different routes.

use fearless_simd::prelude::*;
use glam::{IVec2, Vec2};

use super::SOLE_GOAL;
use super::source::Source;
use crate::field::NO_GROUP;
use crate::field::lattice::Anchor;
use crate::lanes::quads::{self, Quad};
use crate::lanes::{Bits, Floats, Ints, Vectors};

#[derive(Clone, Copy)]
pub struct Brief {
    /// The first group on the same route, or [`NO_GROUP`] if there is no route.
    pub leader: u16,
    quads: [Quad; 3],
}

/// The [`Brief`] of each lane.
#[derive(Clone, Copy)]
pub struct Briefs<S: Simd> {
    /// These three are the lattice's. Its size is zero if there is no route.
    pub first_half: [Ints<S>; 2],
    pub size: [Bits<S>; 2],
    pub stride: Ints<S>,
    pub ordinary_below: Bits<S>,
    /// The rest is zero unless `flags` has [`SOLE_GOAL`]: that goal, and how to head for it.
    pub goal: Bits<S>,
    pub flags: Bits<S>,
    pub target: Vectors<S>,
    pub base: Bits<S>,
}

impl Brief {
    pub const NONE: Self = Self {
        leader: NO_GROUP,
        quads: [Quad([0.0; 4]); 3],
    };

    pub fn new(leader: u16, source: &Source) -> Self {
        let lattice = source.lattice;
        let (goal, flags, target, base) =
            source
                .sole
                .map_or((0, 0, Vec2::ZERO, 0), |(goal, heading)| {
                    (
                        Anchor::new(goal).0,
                        heading.flags | SOLE_GOAL,
                        heading.target,
                        heading.base,
                    )
                });
        let frame: [IVec2; 2] = [lattice.first_half, lattice.size];
        Self {
            leader,
            quads: [
                bytemuck::cast(frame),
                bytemuck::cast([lattice.stride as u32, source.ordinary_below, goal, flags]),
                Quad([target.x, target.y, f32::from_bits(base), 0.0]),
            ],
        }
    }

    #[inline(always)]
    pub fn for_all<S: Simd>(&self, simd: S) -> Briefs<S> {
        let [a, b, c] = self.quads;
        Briefs::new(a.splat(simd), b.splat(simd), c.splat(simd))
    }
}

impl<S: Simd> Briefs<S> {
    #[inline(always)]
    pub fn of_each<'a>(simd: S, brief_of: impl Fn(usize) -> &'a Brief) -> Self {
        Self::new(
            quads::transpose(
                simd,
                #[inline(always)]
                |lane| &brief_of(lane).quads[0],
            ),
            quads::transpose(
                simd,
                #[inline(always)]
                |lane| &brief_of(lane).quads[1],
            ),
            quads::transpose(
                simd,
                #[inline(always)]
                |lane| &brief_of(lane).quads[2],
            ),
        )
    }

    #[inline(always)]
    fn new(
        [first_x, first_y, width, height]: [Floats<S>; 4],
        [stride, ordinary_below, goal, flags]: [Floats<S>; 4],
        [x, y, base, _]: [Floats<S>; 4],
    ) -> Self {
        Self {
            first_half: [first_x.bitcast(), first_y.bitcast()],
            size: [width.bitcast(), height.bitcast()],
            stride: stride.bitcast(),
            ordinary_below: ordinary_below.bitcast(),
            goal: goal.bitcast(),
            flags: flags.bitcast(),
            target: Vectors { x, y },
            base: base.bitcast(),
        }
    }
}
