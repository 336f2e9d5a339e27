//! Which agents have a body in the physics server.
//!
//! Bodies follow the crowd once a frame, after the scripts and so never inside a physics callback.
//! Only a death acts at once, and by a change that the server allows there.

mod pool;

use flowfield_core::check;
use flowfield_core::combat::{Area, Filter};
use flowfield_core::crowd::{Crowd, KindId, MAX_DISCS};
use flowfield_core::timings::Phase;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::{Event, in_editor};
use crate::convert::ToCore;
use crate::logged::{Logged, attempt};
use crate::node_argument::NodeArgument;
use pool::{Pool, Wanted};

#[derive(Default)]
pub(super) struct Bodies {
    /// Made when the first body is wanted, and dropped with every RID on leaving the tree.
    pool: Option<Pool>,
    /// By kind.
    layers: Vec<u32>,
    /// Whether any kind's layers are not 0.
    are_wanted: bool,
    range: f32,
    foci: Vec<Gd<Node2D>>,
    /// The crowd's revision and the foci's positions that the bodies were placed for.
    placed: Option<(u64, Vec<Vector2>)>,
    /// How many of the pending deaths have had their bodies switched off.
    deaths_seen: usize,
}

accessors!(get_physics_range, set_physics_range);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// The living agent that has this physics body, or 0. The RID comes from [signal Area2D.body_shape_entered], [method RayCast2D.get_collider_rid] and their kin. Bodies are reused, so keep the id and not the RID.
    #[func]
    fn agent_from_rid(&self, rid: Rid) -> i64 {
        let id = self
            .bodies
            .pool
            .as_ref()
            .and_then(|pool| pool.agent_of(rid));
        let living = id.filter(|&id| self.world.crowd.slots().is_alive(id));
        living.unwrap_or_default().0
    }

    /// The number of agents that have a physics body.
    #[func]
    fn get_physics_body_count(&self) -> i64 {
        self.bodies.pool.as_ref().map_or(0, Pool::count) as i64
    }

    /// Gives bodies to the agents within [member physics_range] of this node, as well as to those near the [member target]. It ends when the node is freed. At most 1,024 nodes.
    #[func]
    fn add_physics_focus(&mut self, node: NodeArgument<Node2D>) {
        attempt("add_physics_focus", || {
            let (node, foci) = (node.present("node")?, &mut self.bodies.foci);
            foci.retain(Gd::is_instance_valid);
            if !foci.contains(&node) {
                check::within("the number of foci", foci.len() + 1, 1..=MAX_DISCS)?;
                foci.push(node);
            }
            Ok(())
        });
    }

    /// Undoes [method add_physics_focus].
    #[func]
    fn remove_physics_focus(&mut self, node: NodeArgument<Node2D>) {
        attempt("remove_physics_focus", || {
            let id = node.present("node")?.instance_id();
            self.bodies
                .foci
                .retain(|known| known.instance_id_unchecked() != id);
            Ok(())
        });
    }

    #[func]
    pub(super) fn get_physics_range(&self) -> f32 {
        self.bodies.range
    }

    #[func]
    pub(super) fn set_physics_range(&mut self, value: f32) {
        if let Some(range) = check::length("physics_range", value).logged("physics_range") {
            (self.bodies.range, self.bodies.placed) = (range, None);
        }
    }
}

impl FlowFieldManager {
    pub(super) fn bodies_event(&mut self, event: Event) {
        let bodies = &mut self.bodies;
        match event {
            Event::TypeChanged(kind) => {
                let layers = self.types.resource(kind).bind().collision_layer;
                bodies.set_layers(kind, layers as u32);
            }
            Event::Loaded => {
                bodies.layers.clear();
                bodies.are_wanted = false;
                bodies.deaths_seen = 0;
            }
            Event::AgentsChanged => {
                let deaths = self.world.combat.pending_deaths();
                if let Some(pool) = &mut bodies.pool {
                    for death in deaths.iter().skip(bodies.deaths_seen) {
                        pool.switch_off(death.id);
                    }
                }
                bodies.deaths_seen = deaths.len();
            }
            Event::AfterTick => bodies.deaths_seen = 0,
            Event::PhysicsFrame => {
                if let Some(pool) = &mut bodies.pool {
                    pool.note_physics_step();
                }
                self.place_bodies();
            }
            Event::Frame => self.place_bodies(),
            Event::LeavingTree => (bodies.pool, bodies.placed) = (None, None),
            _ => {}
        }
    }

    fn place_bodies(&mut self) {
        if self.bodies.pool.is_none() && (!self.bodies.are_wanted || in_editor()) {
            return;
        }
        let placing = (self.world.crowd.revision(), self.focus_positions());
        if self.bodies.placed.as_ref() == Some(&placing) {
            return;
        }
        let Some(space) = self.base().get_world_2d().map(|world| world.get_space()) else {
            return;
        };
        let (start, owner) = (std::time::Instant::now(), self.base().instance_id());
        let Bodies {
            pool,
            layers,
            are_wanted,
            range,
            ..
        } = &mut self.bodies;
        // A viewport can be given another world while the manager is in it.
        pool.take_if(|pool| pool.space() != space);
        let pool = pool.get_or_insert_with(|| Pool::new(space, owner));
        let mut place = |crowd: &Crowd, row: usize| {
            let kind = crowd.cohort_at(row).kind;
            let layers = layers.get(kind.0 as usize).copied().unwrap_or(0);
            if layers != 0 {
                let (position, radius) = (crowd.rows().position(row), crowd.kind_at(row).radius);
                pool.place(Wanted {
                    id: crowd.id_at(row),
                    kind,
                    position,
                    radius,
                    layers,
                });
            }
        };
        if *range > 0.0 {
            let areas = placing
                .1
                .iter()
                .filter_map(|focus| Area::circle(focus.core(), *range).ok());
            for area in areas {
                let (crowd, rows) = self.world.rows_in(area, Filter::ALL);
                rows.iter().for_each(|&row| place(crowd, row as usize));
            }
        } else if *are_wanted {
            let crowd = &self.world.crowd;
            crowd.rows().live().for_each(|row| place(crowd, row));
        }
        pool.release_the_rest();
        self.bodies.placed = Some(placing);
        self.world.timings.set(Phase::Bodies, start.elapsed());
    }

    /// Empty while the range is not limited.
    fn focus_positions(&mut self) -> Vec<Vector2> {
        if self.bodies.range == 0.0 {
            return Vec::new();
        }
        self.bodies.foci.retain(Gd::is_instance_valid);
        let target = self.get_target();
        let foci = self
            .bodies
            .foci
            .iter()
            .chain(&target)
            .filter(|node| node.is_inside_tree());
        foci.map(|node| node.get_global_position()).collect()
    }
}

impl Bodies {
    fn set_layers(&mut self, kind: KindId, layers: u32) {
        let index = kind.0 as usize;
        self.layers.resize(self.layers.len().max(index + 1), 0);
        self.layers[index] = layers;
        self.are_wanted = self.layers.iter().any(|&layers| layers != 0);
        self.placed = None;
    }
}
