//! Argument checks. A call runs all of its checks before it changes anything.

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;

use glam::Vec2;

/// No coordinate or length may exceed this. `f32` resolves whole units up to here.
pub const WORLD_LIMIT: f32 = 10_000_000.0;

/// Why a call was turned down.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{argument}` must be {allowed}, but is {found}")]
pub struct Refusal {
    pub argument: &'static str,
    pub allowed: String,
    pub found: String,
}

pub type Checked<T = ()> = Result<T, Refusal>;

#[cold]
pub fn refuse<T>(argument: &'static str, allowed: impl Display, found: impl Display) -> Checked<T> {
    Err(Refusal {
        argument,
        allowed: allowed.to_string(),
        found: found.to_string(),
    })
}

/// NaN lies in no range.
#[inline]
pub fn within<T: PartialOrd + Debug>(
    argument: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Checked<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    refuse(
        argument,
        format_args!("from {:?} to {:?}", range.start(), range.end()),
        format_args!("{value:?}"),
    )
}

/// A radius, a range or a speed.
#[inline]
pub fn length(argument: &'static str, value: f32) -> Checked<f32> {
    within(argument, value, 0.0..=WORLD_LIMIT)
}

/// A position, an offset or a velocity.
#[inline]
pub fn point(argument: &'static str, value: Vec2) -> Checked<Vec2> {
    if value.abs().cmple(Vec2::splat(WORLD_LIMIT)).all() {
        return Ok(value);
    }
    refuse(
        argument,
        format_args!("finite and within ±{WORLD_LIMIT}"),
        format_args!("({:?}, {:?})", value.x, value.y),
    )
}

pub fn points(argument: &'static str, values: &[Vec2]) -> Checked {
    for (index, &value) in values.iter().enumerate() {
        if let Err(refusal) = point(argument, value) {
            let found = format_args!("{} at index {index}", refusal.found);
            return refuse(argument, refusal.allowed, found);
        }
    }
    Ok(())
}

/// An array that runs parallel to another one, or to the grid.
pub fn count(argument: &'static str, found: usize, expected: usize) -> Checked {
    if found == expected {
        return Ok(());
    }
    refuse(
        argument,
        format_args!("{expected} elements long"),
        format_args!("{found} long"),
    )
}
