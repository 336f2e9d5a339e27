//! Steering for the few who do more than follow their field at full speed.

use std::f32::consts::TAU;

use glam::Vec2;

use super::super::control::Controls;
use super::super::{Order, tag};
use super::Clock;
use super::profile::Profile;

use crate::terrain::{Terrain, WALL};

/// The rank of those whom everybody walks round, and the negative of those who give way to all.
pub const FIRST_RANK: f32 = -f32::MAX;

const WANDER_SPEED_SHARE: f32 = 0.4;
const WANDER_SECONDS: u64 = 3;
/// How much heavier an agent is for standing its ground in a fight.
const BRACED: f32 = 4.0;
/// The share of its speed that an agent keeps while it faces away from where it is going.
const TURNING_SPEED_SHARE: f32 = 0.25;

pub struct Orders<'a> {
    pub controls: &'a Controls,
    pub terrain: &'a Terrain,
    pub clock: Clock,
}

#[derive(Clone, Copy)]
pub struct Course {
    pub direction: Vec2,
    pub speed: f32,
    pub remaining: f32,
    pub rank: f32,
}

/// One agent, with the course that its field gave it.
pub struct Follower {
    pub slot: u32,
    pub position: Vec2,
    pub velocity: Vec2,
    pub mass: f32,
    pub tag: u32,
    pub course: Course,
}

impl Course {
    fn stand(rank: f32, speed: f32) -> Self {
        Self {
            direction: Vec2::ZERO,
            speed,
            remaining: f32::INFINITY,
            rank,
        }
    }

    /// Whoever is farther along goes first.
    fn along(velocity: Vec2, position: Vec2) -> Self {
        let (direction, speed) = velocity.normalize_and_length();
        if speed == 0.0 {
            return Self::stand(-FIRST_RANK, 0.0);
        }
        Self {
            direction,
            ..Self::stand(-position.dot(direction), speed)
        }
    }
}

impl Orders<'_> {
    /// Amends its course, its mass and its tag.
    pub fn apply(&self, profile: &Profile, agent: &mut Follower) {
        let (slot, position, speed) = (agent.slot, agent.position, agent.course.speed);
        let errand = self.controls.errands.get(slot);
        let mut course = match profile.order {
            Order::Hold => Course::stand(FIRST_RANK, speed),
            _ if agent.tag & tag::DIVERTED != 0 => {
                agent.tag |= tag::LOOSE;
                let heading = self.controls.diversions.get(slot).clamp_length_max(1.0);
                if heading == Vec2::ZERO {
                    agent.mass *= BRACED;
                    Course::stand(FIRST_RANK, speed)
                } else {
                    Course::along(heading * speed, position)
                }
            }
            Order::Follow => agent.course,
            Order::Idle => Course::stand(-FIRST_RANK, speed),
            Order::Drive => Course::along(errand.vector * self.controls.freedom(slot), position),
            Order::Wander => {
                let way = errand.vector + self.waypoint(slot) * errand.radius - position;
                let stroll = speed * WANDER_SPEED_SHARE;
                let arrived = way.length()
                    < profile.radius.min(errand.radius / 4.0) + stroll * self.clock.seconds;
                let velocity = if arrived {
                    Vec2::ZERO
                } else {
                    way.normalize() * stroll
                };
                Course::along(velocity, position)
            }
        };

        if profile.terrain_slowdown > 0.0 {
            let ground = self.terrain.ground(profile.ground);
            let cost = ground.cost(ground.grid.cell_at(position)).min(WALL - 1);
            course.speed /= 1.0 + profile.terrain_slowdown * f32::from(cost - 1);
        }
        if let Some(sharpest) = profile.turn {
            limit_turn(&mut course, agent.velocity, sharpest, self.clock.rate);
        }
        agent.course = course;
    }

    /// A point in the unit disc, new every few seconds, at a different moment for each agent.
    fn waypoint(&self, slot: u32) -> Vec2 {
        let period = WANDER_SECONDS * self.clock.rate as u64;
        let phase = fastrand::Rng::with_seed(slot.into()).u64(..period);
        let leg = self.clock.tick.wrapping_add(phase) / period;
        let mut lot = fastrand::Rng::with_seed(leg << 32 | u64::from(slot));
        Vec2::from_angle(lot.f32() * TAU) * lot.f32().sqrt()
    }
}

fn limit_turn(course: &mut Course, velocity: Vec2, sharpest: Vec2, tick_rate: f32) {
    let Some(facing) = velocity.try_normalize() else {
        return;
    };
    let alignment = facing.dot(course.direction);
    if alignment >= sharpest.x || course.direction == Vec2::ZERO {
        return;
    }
    let side = if facing.perp_dot(course.direction) < 0.0 {
        -1.0
    } else {
        1.0
    };
    course.direction = facing.rotate(Vec2::new(sharpest.x, sharpest.y * side));
    // Any faster, and it would circle its goal for ever.
    let circling_speed = (sharpest - Vec2::X).length() * tick_rate * course.remaining.abs() / 4.0;
    course.speed = (course.speed * alignment.max(TURNING_SPEED_SHARE)).min(circling_speed);
}
