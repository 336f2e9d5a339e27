//! Owns the bodies and their shapes, and frees them all when dropped.
//!
//! Bodies are rigid ones that no force acts on. A static body is hidden from areas that are not
//! monitorable, and a kinematic one moves a step late, sweeps on the way and carries characters
//! along. Their mask is 0, so they never pair with each other.

use std::collections::VecDeque;

use flowfield_core::crowd::{AgentId, KindId, PerSlot};
use glam::Vec2;
use godot::classes::PhysicsServer2D;
use godot::classes::physics_server_2d::{BodyMode, BodyState};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::convert::ToEngine;

/// A released body waits this many physics steps. Reused sooner inside one area, it would neither
/// leave for the old agent nor enter for the new one.
const RESTING_STEPS: u64 = 2;
/// Spare bodies beyond this number, or beyond the number in use, are freed.
const LEAST_SPARES: usize = 256;
/// Moving a body costs far more than moving an agent, and those in a jam only creep. So the body
/// of a moving agent may lag along each axis by less than the engine lets bodies overlap...
const MAX_LAG: f32 = 0.25;
/// ...and by no more than this, for games at a small scale.
const MAX_LAG_IN_RADII: f32 = 0.05;

/// An agent that is to have a body.
pub struct Wanted {
    pub id: AgentId,
    pub kind: KindId,
    pub position: Vec2,
    pub radius: f32,
    pub layers: u32,
}

struct Body {
    rid: Rid,
    id: AgentId,
    position: Vec2,
    /// Where its agent was when it was last placed.
    agent_position: Vec2,
    shape: Rid,
    layers: u32,
    /// Whether it has been placed since the last release.
    is_placed: bool,
}

pub struct Pool {
    server: Gd<PhysicsServer2D>,
    space: Rid,
    owner: InstanceId,
    used: Vec<Body>,
    /// One more than the place in `used` of the body in each slot.
    places: PerSlot<u32>,
    /// Out of the space, oldest first, each with the step from which it may be reused.
    spare: VecDeque<(u64, Body)>,
    /// A spare body keeps its agent, for the event that tells of its leaving.
    agents: FxHashMap<Rid, AgentId>,
    /// By kind, with their radii.
    shapes: Vec<(Rid, f32)>,
    steps: u64,
}

impl Pool {
    pub fn new(space: Rid, owner: InstanceId) -> Self {
        Self {
            server: PhysicsServer2D::singleton(),
            space,
            owner,
            used: Vec::new(),
            places: PerSlot::default(),
            spare: VecDeque::new(),
            agents: FxHashMap::default(),
            shapes: Vec::new(),
            steps: 0,
        }
    }

    pub fn space(&self) -> Rid {
        self.space
    }

    pub fn count(&self) -> usize {
        self.used.len()
    }

    pub fn agent_of(&self, rid: Rid) -> Option<AgentId> {
        self.agents.get(&rid).copied()
    }

    pub fn note_physics_step(&mut self) {
        self.steps += 1;
    }

    /// Lets rays pass through a dead agent until its body can be released.
    pub fn switch_off(&mut self, id: AgentId) {
        if let Some(place) = self.place_of(id) {
            let body = &mut self.used[place];
            body.layers = 0;
            self.server.body_set_collision_layer(body.rid, 0);
        }
    }

    /// Gives the agent a body, or brings the one that it has up to date.
    pub fn place(&mut self, wanted: Wanted) {
        let shape = self.shape_for(wanted.kind, wanted.radius);
        let known = self.place_of(wanted.id);
        let place = known.unwrap_or_else(|| self.take_body(wanted.id, shape));
        let (server, body) = (&mut self.server, &mut self.used[place]);
        body.is_placed = true;
        let has_stopped =
            std::mem::replace(&mut body.agent_position, wanted.position) == wanted.position;
        let may_lag = known.is_some() && !has_stopped;
        let lag = if may_lag {
            MAX_LAG.min(MAX_LAG_IN_RADII * wanted.radius)
        } else {
            0.0
        };
        if !body.position.abs_diff_eq(wanted.position, lag) {
            body.position = wanted.position;
            let transform = Transform2D::IDENTITY.translated(wanted.position.engine());
            server.body_set_state(body.rid, BodyState::TRANSFORM, &transform.to_variant());
        }
        if std::mem::replace(&mut body.shape, shape) != shape {
            server.body_set_shape(body.rid, 0, shape);
        }
        if std::mem::replace(&mut body.layers, wanted.layers) != wanted.layers {
            server.body_set_collision_layer(body.rid, wanted.layers);
        }
        if known.is_none() {
            server.body_set_space(body.rid, self.space);
            // One that fell asleep in its last life would be overlooked by areas that stand still.
            server.body_set_state(body.rid, BodyState::SLEEPING, &false.to_variant());
        }
    }

    /// Takes out of the space every body that has not been placed since the last call.
    pub fn release_the_rest(&mut self) {
        for place in (0..self.used.len()).rev() {
            if std::mem::take(&mut self.used[place].is_placed) {
                continue;
            }
            let body = self.used.swap_remove(place);
            self.server.body_set_space(body.rid, Rid::Invalid);
            self.spare.push_back((self.steps + RESTING_STEPS, body));
            if let Some(moved) = self.used.get(place) {
                *self.places.get_mut(moved.id.slot()) = place as u32 + 1;
            }
        }
        let excess = self
            .spare
            .len()
            .saturating_sub(self.used.len().max(LEAST_SPARES));
        for (_, body) in self.spare.drain(..excess) {
            self.agents.remove(&body.rid);
            self.server.free_rid(body.rid);
        }
    }

    fn place_of(&self, id: AgentId) -> Option<usize> {
        let place = (self.places.get(id.slot()) as usize).checked_sub(1)?;
        (self.used.get(place)?.id == id).then_some(place)
    }

    /// Returns its place in `used`. It is not in the space yet.
    fn take_body(&mut self, id: AgentId, shape: Rid) -> usize {
        let rested = self.spare.pop_front_if(|(from, _)| *from <= self.steps);
        let body = rested.map_or_else(|| self.make_body(shape), |(_, body)| body);
        self.agents.insert(body.rid, id);
        self.used.push(Body { id, ..body });
        *self.places.get_mut(id.slot()) = self.used.len() as u32;
        self.used.len() - 1
    }

    fn make_body(&mut self, shape: Rid) -> Body {
        let server = &mut self.server;
        let rid = server.body_create();
        server.body_set_mode(rid, BodyMode::RIGID_LINEAR);
        server.body_set_omit_force_integration(rid, true);
        server.body_set_collision_mask(rid, 0);
        server.body_attach_object_instance_id(rid, self.owner.to_i64() as u64);
        server.body_add_shape(rid, shape);
        Body {
            rid,
            id: AgentId::NONE,
            position: Vec2::NAN,
            agent_position: Vec2::NAN,
            shape,
            layers: 0,
            is_placed: false,
        }
    }

    fn shape_for(&mut self, kind: KindId, radius: f32) -> Rid {
        let index = kind.0 as usize;
        if self.shapes.len() <= index {
            self.shapes.resize(index + 1, (Rid::Invalid, 0.0));
        }
        let (shape, known_radius) = &mut self.shapes[index];
        if *known_radius != radius {
            if shape.is_invalid() {
                *shape = self.server.circle_shape_create();
            }
            self.server.shape_set_data(*shape, &radius.to_variant());
            *known_radius = radius;
        }
        *shape
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let spare = self.spare.iter().map(|(_, body)| body);
        let bodies = self.used.iter().chain(spare).map(|body| body.rid);
        let shapes = self.shapes.iter().map(|&(shape, _)| shape);
        for rid in bodies.chain(shapes).filter(Rid::is_valid) {
            self.server.free_rid(rid);
        }
    }
}
