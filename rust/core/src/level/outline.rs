//! Polygons for the collision shapes that have no corners.

use std::f32::consts::PI;

use glam::Vec2;

use crate::check::WORLD_LIMIT;

/// Keeps a round outline within 0.13% of its radius.
const STEPS_IN_A_HALF_TURN: usize = 32;

/// Upright and centred, `height` from tip to tip. A circle is one with no height.
pub fn capsule(radius: f32, height: f32) -> Vec<Vec2> {
    let stretch = Vec2::Y * (height / 2.0 - radius).max(0.0);
    let step = PI / STEPS_IN_A_HALF_TURN as f32;
    let lower =
        (0..=STEPS_IN_A_HALF_TURN).map(|at| Vec2::from_angle(at as f32 * step) * radius + stretch);
    lower.clone().chain(lower.map(|point| -point)).collect()
}

/// All that lies behind the line through `point` that faces `normal`, as far as `f32` keeps the
/// line within a tenth of a unit.
pub fn half_plane(point: Vec2, normal: Vec2) -> Vec<Vec2> {
    let back = -normal.normalize_or(Vec2::NEG_Y) * (WORLD_LIMIT / 10.0);
    let along = back.perp();
    [along, along + back, back - along, -along]
        .map(|corner| point + corner)
        .into()
}
