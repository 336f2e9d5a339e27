//! Ties each `FlowField` that scripts hold to its field, also across `load_state`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use flowfield_core::check::{self, Checked};
use flowfield_core::field::{FieldId, Fields, Goal, Settings};
use godot::prelude::*;

use crate::convert::ToCore;
use crate::flow_field::FlowField;
use crate::logged::{Logged, attempt};
use crate::manager::FlowFieldManager;

/// Held by the manager and by one `FlowField`, which is gone once only the manager's is left.
pub(crate) type SharedLink = Rc<RefCell<Link>>;

#[derive(Default)]
pub(crate) struct Link {
    /// `None` after loading a state that lacks the field. It is then made again when next used.
    field: Option<FieldId>,
    pub serial: u64,
    handle: Option<InstanceId>,
    pub goals: Vec<Goal>,
    pub settings: Settings,
    /// The goals that follow nodes, by their place in `goals`, which rises.
    pub nodes: Vec<(usize, InstanceId)>,
}

#[godot_api(secondary)]
impl FlowFieldManager {
    /// A new field with no goal. It is freed once no script holds it and no agent follows it. At most 4,095 can exist at once.
    #[func]
    fn create_field(&mut self) -> Option<Gd<FlowField>> {
        let field = self.new_field().logged("create_field")?;
        Some(self.handle_on(field))
    }

    /// The field with this [method FlowField.get_id], or null if it is gone. Ids hold across [method save_state] and [method load_state], also in another manager.
    #[func]
    fn get_field(&mut self, id: i64) -> Option<Gd<FlowField>> {
        let fields = &self.world.fields;
        let field = fields
            .ids()
            .skip(1)
            .find(|&field| fields.serial(field) == u64::try_from(id).ok())?;
        Some(self.handle_on(field))
    }

    /// Every field but the main one that is held or followed, oldest first. Loaded fields count as held until a script has fetched and dropped them.
    #[func]
    fn get_fields(&mut self) -> Array<Gd<FlowField>> {
        self.free_unused_fields();
        let mut fields: Vec<_> = self.world.fields.ids().skip(1).collect();
        fields.sort_by_key(|&field| self.world.fields.serial(field));
        fields
            .into_iter()
            .map(|field| self.handle_on(field))
            .collect()
    }

    /// The agents follow `field`, or the main field if it is null. This ends any other order.
    #[func]
    fn set_agent_field(&mut self, ids: PackedInt64Array, field: Option<Gd<FlowField>>) {
        attempt("set_agent_field", || {
            let field = match &field {
                None => FieldId::MAIN,
                Some(field) if field.bind().manager == self.base().instance_id() => {
                    self.field_of(&field.bind().link)?
                }
                Some(_) => {
                    return check::refuse(
                        "field",
                        "from this manager's create_field, or null",
                        "another manager's",
                    );
                }
            };
            self.world.crowd.set_field(ids.core(), field)
        });
    }

    /// The field that the agent follows, or null if that is the main field or the agent is dead.
    #[func]
    fn get_agent_field(&mut self, id: i64) -> Option<Gd<FlowField>> {
        let row = self.world.crowd.row_of(bytemuck::cast(id))?;
        let field = self.world.crowd.cohort_at(row).field;
        (field != FieldId::MAIN).then(|| self.handle_on(field))
    }
}

impl FlowFieldManager {
    pub(crate) fn field_of(&mut self, link: &SharedLink) -> Checked<FieldId> {
        if let Some(field) = link.borrow().field {
            return Ok(field);
        }
        let field = self.new_field()?;
        let (link, fields) = (&mut *link.borrow_mut(), &mut self.world.fields);
        (link.field, link.serial) = (Some(field), fields.serial(field).unwrap_or_default());
        fields.set_goals(field, &link.goals)?;
        fields.set_settings(field, link.settings)?;
        Ok(field)
    }

    fn new_field(&mut self) -> Checked<FieldId> {
        self.world.fields.create().or_else(|_| {
            self.free_unused_fields();
            self.world.fields.create()
        })
    }

    fn free_unused_fields(&mut self) {
        self.release_unheld_fields();
        let world = &mut self.world;
        world
            .fields
            .free_released(world.crowd.followers(&mut world.terrain).groups);
    }

    fn handle_on(&mut self, field: FieldId) -> Gd<FlowField> {
        let is_its =
            |link: &&SharedLink| link.borrow().live_field(&self.world.fields) == Some(field);
        let known = self.fields.links.iter().find(is_its).cloned();
        let link = known.unwrap_or_else(|| {
            let link = Rc::new(RefCell::new(Link::default()));
            link.borrow_mut().read(&self.world.fields, field);
            self.fields.links.push(link.clone());
            link
        });
        let held = link
            .borrow()
            .handle
            .and_then(|id| Gd::try_from_instance_id(id).ok());
        held.unwrap_or_else(|| {
            let handle = Gd::from_object(FlowField::new(self.base().instance_id(), link.clone()));
            link.borrow_mut().handle = Some(handle.instance_id());
            self.world.fields.hold(field);
            handle
        })
    }

    /// A link outlives its handle while agents follow the field, as its goals may follow nodes.
    pub(super) fn release_unheld_fields(&mut self) {
        let fields = &mut self.world.fields;
        self.fields.links.retain(|link| {
            if Rc::strong_count(link) > 1 {
                return true;
            }
            let link = link.borrow();
            link.live_field(fields)
                .inspect(|&field| fields.release(field))
                .is_some()
                && !link.nodes.is_empty()
        });
    }

    /// Moves the goals of one field, or of all, to their nodes, and drops those whose node is freed.
    pub(crate) fn follow_goal_nodes(&mut self, only: Option<FieldId>) {
        for link in &self.fields.links {
            let link = &mut *link.borrow_mut();
            let Some(field) = link
                .live_field(&self.world.fields)
                .filter(|&field| !link.nodes.is_empty() && only.is_none_or(|only| only == field))
            else {
                continue;
            };
            let mut dropped = 0;
            link.nodes.retain_mut(|(index, node)| {
                *index -= dropped;
                let position = Gd::<Node2D>::try_from_instance_id(*node)
                    .map(|node| node.get_global_position().core());
                match position.ok().and_then(|position| {
                    check::point("the node's position", position).logged("add_goal_node")
                }) {
                    Some(position) => link.goals[*index].centre = position,
                    None => {
                        link.goals.remove(*index);
                        dropped += 1;
                        return false;
                    }
                }
                true
            });
            self.world
                .fields
                .move_goals(field, &link.goals)
                .logged("add_goal_node");
        }
    }

    pub(super) fn relink_fields(&mut self) {
        let fields = &mut self.world.fields;
        let mut unclaimed: HashMap<_, _> = fields
            .ids()
            .map(|field| (fields.serial(field), field))
            .collect();
        // Two links can share a serial after a load has turned the count back. The one in use wins.
        self.fields
            .links
            .sort_by_key(|link| link.borrow().field.is_none());
        for link in &self.fields.links {
            let link = &mut *link.borrow_mut();
            link.field = None;
            if let Some(field) = unclaimed.remove(&Some(link.serial)) {
                link.read(fields, field);
                fields.hold(field);
            }
        }
    }
}

impl Link {
    /// The id of a field that has been freed may have gone to another.
    fn live_field(&self, fields: &Fields) -> Option<FieldId> {
        self.field
            .filter(|&field| fields.serial(field) == Some(self.serial))
    }

    fn read(&mut self, fields: &Fields, field: FieldId) {
        let goals = fields.goals(field);
        if goals.len() != self.goals.len() {
            self.nodes.clear();
        }
        (self.field, self.serial) = (Some(field), fields.serial(field).unwrap_or_default());
        (self.goals, self.settings) = (goals.to_vec(), fields.settings(field));
    }
}
