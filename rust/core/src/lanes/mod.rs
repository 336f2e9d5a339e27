//! 2D vectors across the lanes of whatever vector width the CPU has.
//!
//! Only correctly rounded operations appear here, and no sum runs across lanes, so every width
//! gives the same bits.

mod gather;
pub mod quads;
mod shuffle;

use std::ops::{Add, AddAssign, Div, Mul, Range, Sub};

use fearless_simd::prelude::*;

pub use gather::{gather, gather_near, gather_pairs};
pub use shuffle::shuffle;

/// The widest vector of `f32` on any CPU. Columns are padded to a multiple of it.
pub const MAX_LANES: usize = 16;

pub type Floats<S> = <S as Simd>::f32s;
pub type Ints<S> = <S as Simd>::i32s;
pub type Bits<S> = <S as Simd>::u32s;
pub type Mask<S> = <S as Simd>::mask32s;

/// Keeps divisors off zero, and is too small to show in any length.
pub const TINY: f32 = 1e-12;

#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, column: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &column[at..at + V::LEN])
}

#[inline(always)]
pub fn store<S: Simd, V: SimdBase<S>>(values: V, column: &mut [V::Element], at: usize) {
    values.store_slice(&mut column[at..at + V::LEN]);
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::<S>::splat(simd, value)
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Bits<S> {
    Bits::<S>::from_fn(simd, |lane| lane as u32)
}

/// `values` where `mask` is set, and zero elsewhere.
#[inline(always)]
pub fn only<S: Simd>(mask: Mask<S>, values: Floats<S>) -> Floats<S> {
    mask.select(values, splat(values.token(), 0.0))
}

#[inline(always)]
pub fn unit_clamp<S: Simd>(values: Floats<S>) -> Floats<S> {
    values.max(0.0).min(1.0)
}

/// 0 at the start of `range`, 1 at its end, and level beyond both. The range may fall.
#[inline(always)]
pub fn ramp<S: Simd>(values: Floats<S>, range: Range<f32>) -> Floats<S> {
    unit_clamp::<S>((values - range.start) * (1.0 / (range.end - range.start)))
}

/// The lanes that have any of `flags`.
#[inline(always)]
pub fn has<S: Simd>(bits: Bits<S>, flags: u32) -> Mask<S> {
    !(bits & flags).simd_eq(0)
}

/// `flags` where `mask` is set, and none elsewhere.
#[inline(always)]
pub fn flag<S: Simd>(mask: Mask<S>, flags: u32) -> Bits<S> {
    mask.to_vector().bitcast::<Bits<S>>() & flags
}

/// Unlike `all`, it has no early exit to keep it out of vectors.
#[inline(always)]
pub fn all_equal(values: &[u16]) -> bool {
    values
        .iter()
        .fold(0, |unlike, value| unlike | (value ^ values[0]))
        == 0
}

/// The indices of the set lanes, rising.
#[inline(always)]
pub fn set_lanes<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    set_bits(mask.to_bitmask())
}

#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        let x = splat(simd, value);
        Self { x, y: x }
    }

    #[inline(always)]
    pub fn all(simd: S, vector: glam::Vec2) -> Self {
        Self {
            x: splat(simd, vector.x),
            y: splat(simd, vector.y),
        }
    }

    #[inline(always)]
    pub fn load(simd: S, x: &[f32], y: &[f32], at: usize) -> Self {
        Self {
            x: load(simd, x, at),
            y: load(simd, y, at),
        }
    }

    #[inline(always)]
    pub fn from_quad([a, b, c, d]: [Floats<S>; 4]) -> [Self; 2] {
        [Self { x: a, y: b }, Self { x: c, y: d }]
    }

    /// CPUs differ in which of 0 and -0 their `min` and `max` return.
    #[inline(always)]
    pub fn without_negative_zero(self) -> Self {
        self + Self::splat(self.x.token(), 0.0)
    }

    #[inline(always)]
    pub fn store(self, x: &mut [f32], y: &mut [f32], at: usize) {
        let stored = self.without_negative_zero();
        store(stored.x, x, at);
        store(stored.y, y, at);
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> glam::Vec2 {
        glam::Vec2::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: glam::Vec2) {
        (self.x[lane], self.y[lane]) = value.into();
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.length_squared().sqrt()
    }

    /// A quarter turn clockwise on screen.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self {
            x: -self.y,
            y: self.x,
        }
    }

    #[inline(always)]
    pub fn at_most(self, length: Floats<S>) -> Self {
        self * (length / self.length().max(TINY)).min(1.0)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self {
            x: self.x.min(other.x),
            y: self.y.min(other.y),
        }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self {
            x: self.x.max(other.x),
            y: self.y.max(other.y),
        }
    }

    /// As [`Self::at_most`], and quicker if it is seldom longer.
    #[inline(always)]
    pub fn usually_at_most(self, length: Floats<S>) -> Self {
        // The margin is far more than rounding, so both ways give the same bits.
        let is_short = self.length_squared().simd_lt(length * length * 0.99);
        if is_short.all_true() {
            self
        } else {
            self.at_most(length)
        }
    }

    /// Zero if it is no longer than `length`.
    #[inline(always)]
    pub fn unless_below(self, length: Floats<S>) -> Self {
        self.only(self.length_squared().simd_gt(length * length))
    }

    /// Each coordinate clamped to plus or minus `limit`.
    #[inline(always)]
    pub fn within(self, limit: f32) -> Self {
        let simd = self.x.token();
        self.max(Self::splat(simd, -limit))
            .min(Self::splat(simd, limit))
    }

    #[inline(always)]
    pub fn least(self) -> glam::Vec2 {
        glam::Vec2::new(self.x.reduce_min(), self.y.reduce_min())
    }

    #[inline(always)]
    pub fn greatest(self) -> glam::Vec2 {
        glam::Vec2::new(self.x.reduce_max(), self.y.reduce_max())
    }

    /// `self` where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    pub fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            x: mask.select(self.x, other.x),
            y: mask.select(self.y, other.y),
        }
    }

    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        self.or(mask, Self::splat(self.x.token(), 0.0))
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl<S: Simd> AddAssign for Vectors<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
        }
    }
}

impl<S: Simd> Div<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: Floats<S>) -> Self {
        Self {
            x: self.x / divisor,
            y: self.y / divisor,
        }
    }
}
