//! Which way an agent faces and how fast its legs move, in one word that seldom changes.
//!
//! From the top bit down: 8 of heading in 256ths of a turn, 4 of pace, 1 set once it was seen, and
//! 19 of offset. The agent's own clock reads `offset + now * pace / FULL_PACE`, so the shader
//! animates with no help. At pace 0 the agent idles, and its clock runs at the full rate.
//!
//! These functions have no branches, so that loops over them compile to vector code.

use glam::Vec2;

use super::Moment;
use super::art::{Facing, Quarter};
use super::scalar::{between, rounded};
use crate::crowd::{AgentKind, Order};

pub const UNSEEN: u32 = 0;
pub const FULL_PACE: u32 = 8;
const MAX_PACE: f32 = 15.0;
const SEEN: u32 = 1 << 19;
const CLOCK: u32 = SEEN - 1;

/// The gaps between these keep a jostled agent from changing its mind. All are in paces.
const STARTS_WALKING: f32 = 1.5;
const STOPS_WALKING: f32 = 0.15;
const CHANGES_PACE: f32 = 0.8;
const TURNS: f32 = 2.0;
/// No slowness lowers those thresholds by more, or the faintest nudge would pass them.
const LEAST_VIGOUR: f32 = 0.05;

/// From the low byte up: the step between headings, how far off its heading an agent may move, the
/// heading that it starts with, and whether it has a walk clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Rule(u32);

impl Rule {
    const NEVER_TURNS: u32 = 0xff << 8;
    const WALKS: u32 = 1 << 24;

    pub fn new(facing: Facing, faces: Quarter, walks: bool) -> Self {
        let drawn = 64 * faces as u32;
        let (step, tolerance, first) = match facing {
            Facing::Flip => (128, 76, if faces == Quarter::Left { drawn } else { 0 }),
            Facing::Rotate => (1, 0, drawn),
            Facing::FourWay => (64, 39, 64),
            Facing::EightWay => (32, 21, 64),
            Facing::Fixed => (1, 255, drawn),
        };
        Self(step | tolerance << 8 | first << 16 | if walks { Self::WALKS } else { 0 })
    }

    /// The same, for an agent that is not moving of its own will.
    #[inline(always)]
    pub fn unless(self, is_thrown: bool) -> Self {
        Self(self.0 | if is_thrown { Self::NEVER_TURNS } else { 0 })
    }

    #[inline(always)]
    fn byte(self, index: u32) -> u32 {
        self.0 >> (8 * index) & 0xff
    }
}

/// The share of their kind's speed at which agents with this order may be going on purpose.
pub fn vigour(order: Order, kind: &AgentKind) -> f32 {
    match order {
        Order::Drive => LEAST_VIGOUR,
        Order::Wander => 0.25,
        _ => 1.0 - 0.75 * kind.terrain_slowdown,
    }
}

/// The gait of an agent that makes good `x` and `y`, in paces. The less its `vigour`, the slower a
/// movement counts as its own, and not as jostling.
#[inline(always)]
pub fn moving(gait: u32, x: f32, y: f32, vigour: f32, rule: Rule, now: Moment) -> u32 {
    let is_seen = gait & SEEN != 0;
    let speed = (x * x + y * y).sqrt();
    let zeal = speed / between(vigour, LEAST_VIGOUR, 1.0);
    let old_pace = gait >> 20 & 0xf;

    let wanted = between(speed, 1.0, MAX_PACE);
    let is_off = (wanted - old_pace as i32 as f32).abs() > CHANGES_PACE;
    let pace = if is_off { rounded(wanted) } else { old_pace };
    let threshold = if old_pace == 0 {
        STARTS_WALKING
    } else {
        STOPS_WALKING
    };
    let walks = (zeal > threshold) & (rule.0 & Rule::WALKS != 0);
    let pace = if walks { pace } else { 0 };

    let goes_on = is_seen & ((pace == 0) == (old_pace == 0));
    let clock = if goes_on {
        gait.wrapping_add(run(old_pace, now))
    } else {
        0
    };
    let offset = clock.wrapping_sub(run(pace, now)) & CLOCK;

    let heading = if is_seen { gait >> 24 } else { rule.byte(2) };
    let heading = if zeal > TURNS {
        turned(heading, x, y, rule)
    } else {
        heading
    };
    heading << 24 | pace << 20 | SEEN | offset
}

/// The gait of an agent that looks `towards` something, at the pace that it had.
pub fn facing(gait: u32, towards: Vec2, rule: Rule, now: Moment) -> u32 {
    let gait = if gait == UNSEEN {
        moving(gait, 0.0, 0.0, 1.0, rule, now)
    } else {
        gait
    };
    match towards.try_normalize() {
        Some(way) => turned(gait >> 24, way.x, way.y, rule) << 24 | gait & 0xff_ffff,
        None => gait,
    }
}

#[inline(always)]
fn run(pace: u32, now: Moment) -> u32 {
    now.wrapping_mul(if pace == 0 { FULL_PACE } else { pace }) / FULL_PACE
}

#[inline(always)]
fn turned(heading: u32, x: f32, y: f32, rule: Rule) -> u32 {
    let (angle, step) = (angle(x, y), rule.byte(0));
    let off = ((angle.wrapping_sub(heading) << 24) as i32 >> 24).abs();
    let nearest = (angle + step / 2) & step.wrapping_neg() & 0xff;
    if off > rule.byte(1) as i32 {
        nearest
    } else {
        heading
    }
}

/// In 256ths of a turn, to within one.
#[inline(always)]
fn angle(x: f32, y: f32) -> u32 {
    let (across, down) = (x.abs(), y.abs());
    let is_steep = down > across;
    let (short, long) = if is_steep {
        (across, down)
    } else {
        (down, across)
    };
    let slope = short / (long + f32::MIN_POSITIVE);
    let angle = slope * (32.0 + 11.1 * (1.0 - slope));
    let angle = if is_steep { 64.0 - angle } else { angle };
    let angle = if x < 0.0 { 128.0 - angle } else { angle };
    rounded(if y < 0.0 { 256.0 - angle } else { angle }) & 0xff
}
