//! `FlowField`: a script's handle on one field of a manager. Its read calls are the manager's.

use std::cell::RefCell;
use std::rc::Rc;

use flowfield_core::check::{self, Checked};
use flowfield_core::field::{FieldId, Goal, MAX_GOALS, Settings};
use godot::prelude::*;

use crate::convert::{ToCore, ToEngine, packed};
use crate::logged::attempt;
use crate::manager::{FlowFieldManager, Link};
use crate::node_argument::NodeArgument;

/// The way to a set of goals from everywhere on a manager's terrain.
///
/// Make one with [method FlowFieldManager.create_field], give it goals, and send agents along it with [method FlowFieldManager.set_agent_field]. Each agent takes the goal that is cheapest for it. Reads always describe the latest goals and terrain. The field is freed once no script holds it and no agent follows it.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct FlowField {
    /// Whether the goals are threats. Agents then run until their route to every threat costs [member max_range], or as far as they can if that is 0.
    #[var(get, set)]
    flee: PhantomVar<bool>,
    /// Agents whose route costs more than this many world units stand still, and the field is solved no further. 0 is no limit.
    #[var(get, set)]
    max_range: PhantomVar<f32>,
    /// What ground that is fully covered with agents adds to a cell's cost, from 0 to 100. Try 4 to spread a horde over parallel routes.
    #[var(get, set)]
    congestion_cost: PhantomVar<f32>,
    /// Each cell's route cost in cells, laid out as [member FlowFieldManager.cost_field] is. `INF` for walls and cut-off cells.
    #[var(get, no_set)]
    integration_field: PhantomVar<PackedFloat32Array>,
    /// Each cell's direction, laid out as [member FlowFieldManager.cost_field] is.
    #[var(get, no_set)]
    flow_field: PhantomVar<PackedVector2Array>,

    pub(crate) manager: InstanceId,
    pub(crate) link: Rc<RefCell<Link>>,
}

accessors!(__godot_FlowField_Funcs: get_integration_field, get_flow_field);

#[godot_api]
impl FlowField {
    /// Replaces the goals with up to 4,096 points. `costs` is empty, or gives each a head-start cost in world units that is added to every route ending there.
    #[func]
    fn set_goals(
        &mut self,
        positions: PackedVector2Array,
        #[opt(default = &PackedFloat32Array::new())] costs: PackedFloat32Array,
    ) {
        self.with_field("set_goals", |manager, field| {
            check::within("the number of goals", positions.len(), 0..=MAX_GOALS)?;
            check::points("positions", positions.core())?;
            if !costs.is_empty() {
                check::count("costs", costs.len(), positions.len())?;
            }
            let costs = costs
                .as_slice()
                .iter()
                .copied()
                .chain(std::iter::repeat(0.0));
            let goals: Vec<_> = positions
                .core()
                .iter()
                .zip(costs)
                .map(|(&position, cost)| Goal::point(position).with_cost(cost))
                .collect();
            manager.world.fields.set_goals(field, &goals)?;
            let mut link = self.link.borrow_mut();
            (link.goals, link.nodes) = (goals, Vec::new());
            Ok(())
        });
    }

    /// Adds a point or, with a `radius`, a disc that agents stop in. `cost` is a head start as in [method set_goals].
    #[func]
    fn add_goal(
        &mut self,
        position: Vector2,
        #[opt(default = 0.0)] radius: f32,
        #[opt(default = 0.0)] cost: f32,
    ) {
        self.add("add_goal", || {
            Ok((Goal::circle(position.core(), radius).with_cost(cost), None))
        });
    }

    /// Adds a rectangle that agents stop in. If it is all wall, as a building is, they gather along its sides.
    #[func]
    fn add_goal_rect(&mut self, rect: Rect2, #[opt(default = 0.0)] cost: f32) {
        self.add("add_goal_rect", || {
            Ok((
                Goal::rectangle(rect.position.core(), rect.size.core()).with_cost(cost),
                None,
            ))
        });
    }

    /// Adds a goal that follows `node`, as [method add_goal] would at its position. It is removed when the node is freed.
    #[func]
    fn add_goal_node(
        &mut self,
        node: NodeArgument<Node2D>,
        #[opt(default = 0.0)] radius: f32,
        #[opt(default = 0.0)] cost: f32,
    ) {
        self.add("add_goal_node", || {
            let node = node.present("node")?;
            Ok((
                Goal::circle(node.get_global_position().core(), radius).with_cost(cost),
                Some(node.instance_id()),
            ))
        });
    }

    /// Removes every goal. The field's agents then stand still.
    #[func]
    fn clear_goals(&mut self) {
        self.set_goals(PackedVector2Array::new(), PackedFloat32Array::new());
    }

    /// The centre of each goal, in the order given.
    #[func]
    fn get_goals(&mut self) -> PackedVector2Array {
        self.with_field("get_goals", |manager, field| {
            manager.follow_goal_nodes(Some(field));
            Ok(packed(
                manager
                    .world
                    .fields
                    .goals(field)
                    .iter()
                    .map(|goal| goal.centre.engine()),
            ))
        })
    }

    /// A positive number for [method FlowFieldManager.get_field]. Store it beside a saved state.
    #[func]
    fn get_id(&mut self) -> i64 {
        self.with_field("get_id", |_, _| Ok(self.link.borrow().serial as i64))
    }

    #[func]
    fn get_flee(&self) -> bool {
        self.link.borrow().settings.flee
    }

    #[func]
    fn set_flee(&mut self, value: bool) {
        self.change("flee", |settings| settings.flee = value);
    }

    #[func]
    fn get_max_range(&self) -> f32 {
        self.link.borrow().settings.max_range
    }

    #[func]
    fn set_max_range(&mut self, value: f32) {
        self.change("max_range", |settings| settings.max_range = value);
    }

    #[func]
    fn get_congestion_cost(&self) -> f32 {
        self.link.borrow().settings.congestion_cost
    }

    #[func]
    fn set_congestion_cost(&mut self, value: f32) {
        self.change("congestion_cost", |settings| {
            settings.congestion_cost = value
        });
    }
}

impl FlowField {
    pub(crate) fn new(manager: InstanceId, link: Rc<RefCell<Link>>) -> Self {
        Self {
            flee: PhantomVar::default(),
            max_range: PhantomVar::default(),
            congestion_cost: PhantomVar::default(),
            integration_field: PhantomVar::default(),
            flow_field: PhantomVar::default(),
            manager,
            link,
        }
    }

    /// Runs a call on the manager. If it is refused, that is logged and the result is the default.
    pub(crate) fn with_field<T: Default>(
        &self,
        call: &str,
        body: impl FnOnce(&mut FlowFieldManager, FieldId) -> Checked<T>,
    ) -> T {
        attempt(call, || {
            let Ok(mut manager) = Gd::<FlowFieldManager>::try_from_instance_id(self.manager) else {
                return check::refuse("the field's manager", "alive", "freed");
            };
            let mut manager = manager.bind_mut();
            let field = manager.field_of(&self.link)?;
            body(&mut manager, field)
        })
    }

    fn add(&self, call: &str, goal: impl FnOnce() -> Checked<(Goal, Option<InstanceId>)>) {
        self.with_field(call, |manager, field| {
            let (goal, node) = goal()?;
            manager.world.fields.add_goal(field, goal)?;
            let link = &mut *self.link.borrow_mut();
            link.nodes.extend(node.map(|node| (link.goals.len(), node)));
            link.goals.push(goal);
            Ok(())
        });
    }

    fn change(&self, call: &str, edit: impl FnOnce(&mut Settings)) {
        self.with_field(call, |manager, field| {
            let mut settings = manager.world.fields.settings(field);
            edit(&mut settings);
            manager.world.fields.set_settings(field, settings)?;
            self.link.borrow_mut().settings = settings;
            Ok(())
        });
    }
}
