//! Nodes that follow agents.

use flowfield_core::check::{self, Checked};
use flowfield_core::crowd::AgentId;
use glam::Vec2;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{CanvasItem, Control};
use godot::prelude::*;

use crate::convert::{ToCore, ToEngine};
use crate::logged::{Logged, attempt};
use crate::manager::FlowFieldManager;
use crate::node_argument::NodeArgument;

/// By node, so that nodes move in an order that does not vary.
pub(super) type Attachments = std::collections::BTreeMap<InstanceId, Attachment>;

pub(super) struct Attachment {
    node: Gd<CanvasItem>,
    id: AgentId,
    offset: Vec2,
    free_on_death: bool,
    /// What the node had before. Its positions are blended already, and the engine's own
    /// interpolation would make it trail the agent.
    interpolation: PhysicsInterpolationMode,
}

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Makes a [Node2D] or a [Control], such as a light or a boss's health bar, follow an agent: in each frame its global position becomes where the agent is drawn, plus `offset`. The node keeps its parent. When the agent is gone the node stays where it was, or is freed if `free_on_death`. Attaching a node again moves it to the new agent.
    #[func(gd_self)]
    fn attach_node(
        mut this: Gd<Self>,
        id: i64,
        node: NodeArgument<CanvasItem>,
        #[opt(default = Vector2::ZERO)] offset: Vector2,
        #[opt(default = false)] free_on_death: bool,
    ) {
        let checked = this
            .bind()
            .attachable(node)
            .and_then(|node| Ok((node, check::point("offset", offset.core())?)));
        let Some((mut node, offset)) = checked.logged("attach_node") else {
            return;
        };
        let key = node.instance_id();
        let earlier = this.bind_mut().combat.attachments.remove(&key);
        let interpolation = earlier.map_or(node.get_physics_interpolation_mode(), |earlier| {
            earlier.interpolation
        });
        let attachment = Attachment {
            node: node.clone(),
            id: AgentId(id),
            offset,
            free_on_death,
            interpolation,
        };
        this.bind_mut().combat.attachments.insert(key, attachment);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        Self::move_attachments(this, [key]);
    }

    /// Undoes [method attach_node], and leaves the node where it is.
    #[func(gd_self)]
    fn detach_node(mut this: Gd<Self>, node: NodeArgument<CanvasItem>) {
        attempt("detach_node", || {
            let key = node.present("node")?.instance_id();
            let attachment = this.bind_mut().combat.attachments.remove(&key);
            if let Some(attachment) = attachment {
                attachment.release();
            }
            Ok(())
        });
    }
}

impl Attachment {
    fn release(mut self) {
        self.node.set_physics_interpolation_mode(self.interpolation);
    }
}

impl FlowFieldManager {
    fn attachable(&self, node: NodeArgument<CanvasItem>) -> Checked<Gd<CanvasItem>> {
        let node = node.present("node")?;
        // Moving the manager moves the grid, and with it whatever the agent is walking to.
        if node.instance_id() == self.base().instance_id() || node.is_ancestor_of(&*self.base()) {
            return check::refuse("node", "neither the manager nor above it", node.get_name());
        }
        Ok(node)
    }

    pub(super) fn move_attachments_soon(&self) {
        if !self.combat.attachments.is_empty() {
            self.defer("move_attachments", |this| {
                let keys: Vec<_> = this.bind().combat.attachments.keys().copied().collect();
                Self::move_attachments(this, keys);
            });
        }
    }

    /// The manager is not borrowed while a node moves, as the node's script may call or free it.
    fn move_attachments(mut this: Gd<Self>, keys: impl IntoIterator<Item = InstanceId>) {
        for key in keys {
            if !this.is_instance_valid() {
                return;
            }
            let followed = this.bind_mut().follow(key);
            match followed {
                Ok((node, position)) => place(node, position.engine()),
                Err(Some(mut ended)) if ended.free_on_death => ended.node.queue_free(),
                Err(Some(ended)) => ended.release(),
                Err(None) => {}
            }
        }
    }

    /// The node and where it belongs, or else the attachment if it has just ended and has a node.
    fn follow(&mut self, key: InstanceId) -> Result<(Gd<CanvasItem>, Vec2), Option<Attachment>> {
        let blend = self.tick_blend();
        let (attachments, crowd) = (&mut self.combat.attachments, &mut self.world.crowd);
        let attachment = attachments.get(&key).ok_or(None)?;
        let has_node = attachment.node.is_instance_valid();
        let Some(row) = crowd.row_of(attachment.id).filter(|_| has_node) else {
            return Err(attachments.remove(&key).filter(|_| has_node));
        };
        Ok((
            attachment.node.clone(),
            crowd.position_between(row, blend) + attachment.offset,
        ))
    }
}

fn place(node: Gd<CanvasItem>, position: Vector2) {
    match node.try_cast::<Node2D>().map_err(Gd::try_cast::<Control>) {
        Ok(mut node) => node.set_global_position(position),
        Err(Ok(mut control)) => control.set_global_position(position),
        Err(Err(_)) => {}
    }
}
