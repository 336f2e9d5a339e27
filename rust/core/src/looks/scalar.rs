//! Plain code on single values, in forms that the compiler turns into vector code in a loop.

/// For values from 0 to 2²². Unlike `as`, it has no saturation to keep it out of vectors.
#[inline(always)]
pub fn rounded(value: f32) -> u32 {
    const UNIT_STEPS: f32 = (1 << 23) as f32;
    (value + UNIT_STEPS).to_bits() & ((1 << 23) - 1)
}

/// Unlike `clamp`, it takes NaN, and is two vector instructions.
#[inline(always)]
pub fn between(value: f32, least: f32, greatest: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < greatest { value } else { greatest }
}

#[inline(always)]
pub fn fill<T>(out: &mut [T], values: impl Iterator<Item = T>) {
    for (place, value) in out.iter_mut().zip(values) {
        *place = value;
    }
}

/// One bit for each of up to 32 flags.
#[inline(always)]
pub fn bits(flags: impl Iterator<Item = bool>) -> u32 {
    (flags.enumerate()).fold(0, |bits, (bit, flag)| bits | u32::from(flag) << bit)
}
