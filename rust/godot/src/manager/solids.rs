//! Ordinary nodes that the crowd meets as solid discs.

use flowfield_core::check;
use flowfield_core::crowd::{Disc, MAX_DISCS};
use glam::Vec2;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::convert::{ToCore, ToEngine};
use crate::logged::attempt;
use crate::node_argument::NodeArgument;

#[derive(Default)]
pub(super) struct Solids {
    registered: Vec<(Gd<Node2D>, Disc)>,
    /// The node behind each of the world's discs. It may have been freed since the tick.
    pub active: Vec<InstanceId>,
}

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Makes a node, such as the player or a boss, a solid disc that pushes agents on the given crowd layers. Agents never move the node: see [method get_crowd_push], which a greater `mass` weakens. Calling it again changes the disc. It has no effect while the node is outside the tree, and ends when the node is freed. At most 1,024 nodes.
    #[func]
    fn register_body(
        &mut self,
        node: NodeArgument<Node2D>,
        radius: f32,
        #[opt(default = 1.0)] mass: f32,
        #[opt(default = 255)] crowd_layers: i64,
    ) {
        attempt("register_body", || {
            let node = node.present("node")?;
            let disc = Disc {
                position: Vec2::ZERO,
                radius,
                mass,
                crowd_layers: check::within("crowd_layers", crowd_layers, 0..=255)? as u8,
            };
            disc.check()?;
            let registered = &mut self.solids.registered;
            registered.retain(|(known, _)| known.is_instance_valid());
            if let Some((_, known)) = registered.iter_mut().find(|(known, _)| *known == node) {
                *known = disc;
            } else {
                check::within("the number of bodies", registered.len() + 1, 1..=MAX_DISCS)?;
                registered.push((node, disc));
            }
            Ok(())
        });
    }

    /// Undoes [method register_body].
    #[func]
    fn unregister_body(&mut self, node: NodeArgument<Node2D>) {
        attempt("unregister_body", || {
            let id = node.present("node")?.instance_id();
            (self.solids.registered).retain(|(known, _)| known.instance_id_unchecked() != id);
            Ok(())
        });
    }

    /// The velocity with which the crowd pushed a registered node in the last tick. Add it to the node's own to let the horde shove it. Zero for any other node.
    #[func]
    fn get_crowd_push(&self, node: NodeArgument<Node2D>) -> Vector2 {
        attempt("get_crowd_push", || {
            let id = node.present("node")?.instance_id();
            let pushes = self
                .solids
                .active
                .iter()
                .zip(&self.world.crowd.report().disc_pushes);
            let push = pushes
                .into_iter()
                .find_map(|(&active, push)| (active == id).then(|| push.engine()));
            Ok(push.unwrap_or_default())
        })
    }
}

impl FlowFieldManager {
    pub(super) fn solids_event(&mut self, event: Event) {
        if event != Event::BeforeTick {
            return;
        }
        let in_tree = self.base().is_inside_tree();
        let Solids { registered, active } = &mut self.solids;
        registered.retain(|(node, _)| node.is_instance_valid());
        active.clear();
        self.world.discs.clear();
        // A simulation that is stepped outside the tree may well have its nodes there too.
        for (node, disc) in registered
            .iter()
            .filter(|(node, _)| node.is_inside_tree() || !in_tree)
        {
            let position = node.get_global_position().core();
            let disc = Disc { position, ..*disc };
            if disc.check().is_ok() {
                active.push(node.instance_id());
                self.world.discs.push(disc);
            }
        }
    }
}
