//! `FlowObstacle2D`: a wall or a cost that comes and goes with a node.

use flowfield_core::check;
use flowfield_core::terrain::{Effect, Obstacle, Shape, WALL};
use glam::Vec2;
use godot::classes::Shape2D;
use godot::classes::node::ProcessMode;
use godot::classes::notify::CanvasItemNotification as Notice;
use godot::prelude::*;

use super::draw_outline;
use super::registry::registry;
use crate::convert::ToCore;
use crate::level::{outlines, placed};
use crate::logged::Logged;
use crate::manager::{FlowFieldManager, checked_effect, in_editor};
use crate::node_argument::NodeArgument;

/// Stamps a wall or a cost on the terrain: a door, a building, a fire.
///
/// It covers every cell that its [member shape] or [member polygon] reaches into, and follows its global transform. It is lifted, leaving the terrain as it was, when it is disabled, leaves the tree or is freed. Where obstacles overlap, the highest cost holds.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct FlowObstacle2D {
    /// Whether the obstacle is in place. A [member Node.process_mode] of disabled lifts it too.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// The ground that it covers. It may be shared with a [CollisionShape2D].
    #[export]
    #[var(set)]
    shape: Option<Gd<Shape2D>>,
    /// More ground that it covers, convex or not, in local coordinates. Up to 4,096 points.
    #[export]
    #[var(set)]
    polygon: PackedVector2Array,
    /// The cost of its cells, from 1 to [constant FlowFieldManager.WALL].
    #[export(range = (1.0, 255.0))]
    #[var(set)]
    #[init(val = WALL.into())]
    cost: i64,
    /// How [member cost] applies: [constant FlowFieldManager.STAMP_RAISE], [constant FlowFieldManager.STAMP_BREAKABLE] or [constant FlowFieldManager.STAMP_REPLACE]. For the last two, a cost of 255 counts as 254.
    #[export(enum = (Raise, Breakable, Replace))]
    #[var(set)]
    mode: i64,
    /// The only manager that it affects. With none, it affects every manager in its viewport.
    #[export]
    #[var(get, set)]
    manager: PhantomVar<Option<Gd<FlowFieldManager>>>,
    manager_id: Option<InstanceId>,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for FlowObstacle2D {
    fn on_notification(&mut self, notice: Notice) {
        let id = self.base().instance_id();
        match notice {
            Notice::ENTER_TREE => {
                self.base_mut().set_notify_transform(true);
                self.base_mut().set_notify_local_transform(true);
                // The engine reports a parent's move only once the global transform has been read.
                self.base().get_global_transform();
                registry().set_obstacle_present(id, true);
            }
            Notice::EXIT_TREE => registry().set_obstacle_present(id, false),
            Notice::TRANSFORM_CHANGED
            | Notice::LOCAL_TRANSFORM_CHANGED
            | Notice::DISABLED
            | Notice::ENABLED => {
                registry().obstacle_changed(id);
            }
            Notice::DRAW if in_editor() => {
                for outline in placed(self.outlines(), Transform2D::IDENTITY) {
                    draw_outline(&self.base(), &outline, Color::WHITE);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let covers_nothing = self.shape.is_none() && self.polygon.len() < 2;
        let warning = "The obstacle covers nothing. Give it a `shape` or a `polygon`.";
        covers_nothing.then(|| warning.into()).into_iter().collect()
    }
}

accessors!(__godot_FlowObstacle2D_Funcs: set_manager);

#[godot_api]
impl FlowObstacle2D {
    #[func]
    fn set_enabled(&mut self, value: bool) {
        self.enabled = value;
        self.changed();
    }

    #[func]
    fn set_shape(&mut self, value: Option<Gd<Shape2D>>) {
        let listener = self.base().callable("_shape_changed");
        if let Some(mut old) = std::mem::replace(&mut self.shape, value) {
            old.disconnect("changed", &listener);
        }
        if let Some(new) = &mut self.shape {
            new.connect("changed", &listener);
        }
        self.changed();
    }

    #[func]
    fn set_polygon(&mut self, value: PackedVector2Array) {
        let checked = match value.core() {
            begun @ ([] | [_]) => check::points("polygon", begun),
            points => Shape::Polygon(points.to_vec()).check(),
        };
        if checked.logged("polygon").is_some() {
            self.polygon = value;
            self.changed();
        }
    }

    #[func]
    fn set_cost(&mut self, value: i64) {
        if check::within("cost", value, 1..=WALL.into())
            .logged("cost")
            .is_some()
        {
            self.cost = value;
            self.changed();
        }
    }

    #[func]
    fn set_mode(&mut self, value: i64) {
        if checked_effect(1, value).logged("mode").is_some() {
            self.mode = value;
            self.changed();
        }
    }

    #[func]
    fn get_manager(&self) -> Option<Gd<FlowFieldManager>> {
        Gd::try_from_instance_id(self.manager_id?).ok()
    }

    #[func(rename = set_manager)]
    fn assign_manager(&mut self, value: NodeArgument<FlowFieldManager>) {
        if let Some(value) = value.optional("manager").logged("manager") {
            self.set_manager(value);
        }
    }

    fn set_manager(&mut self, value: Option<Gd<FlowFieldManager>>) {
        self.manager_id = value.map(|manager| manager.instance_id_unchecked());
        self.changed();
    }

    #[func]
    fn _shape_changed(&mut self) {
        self.changed();
    }
}

impl FlowObstacle2D {
    /// What it lays on the terrain of `manager` now.
    pub fn stamps(&self, manager: &Gd<Node2D>) -> Vec<Obstacle> {
        let node = self.base();
        let transform = node.get_global_transform();
        let applies = match self.manager_id {
            Some(id) => id == manager.instance_id(),
            None => node.get_viewport() == manager.get_viewport(),
        };
        let present = registry().has_obstacle(node.instance_id());
        let Some(effect) = self
            .effect()
            .filter(|_| applies && present && self.enabled && !self.is_disabled())
        else {
            return Vec::new();
        };
        let shapes = placed(self.outlines(), transform)
            .into_iter()
            .map(Shape::Polygon);
        shapes.map(|shape| Obstacle { shape, effect }).collect()
    }

    /// The inspector sets the cost and the mode one at a time, so any pair has to mean something.
    fn effect(&self) -> Option<Effect> {
        checked_effect(self.cost, self.mode)
            .or_else(|_| checked_effect(self.cost - 1, self.mode))
            .ok()
    }

    fn is_disabled(&self) -> bool {
        let line = std::iter::successors(Some(self.to_gd().upcast::<Node>()), |node| {
            node.get_parent()
        });
        let mut modes = line.map(|node| node.get_process_mode());
        modes.find(|&mode| mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
    }

    fn outlines(&self) -> Vec<Vec<Vec2>> {
        let mut all = self.shape.as_ref().map_or_else(Vec::new, outlines);
        all.push(self.polygon.core().to_vec());
        all
    }

    fn changed(&mut self) {
        registry().obstacle_changed(self.base().instance_id());
        if in_editor() {
            self.base_mut().queue_redraw();
            self.base_mut().update_configuration_warnings();
        }
    }
}
