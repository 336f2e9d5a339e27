//! Queries, health, attacks and attachments.

mod attachments;
mod attacks;
mod filter;
mod health;
mod queries;
mod records;

use flowfield_core::combat::Arms;
use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::agent_type::HordeAgentType;
use crate::convert::{ToEngine, packed};
use crate::logged::Logged;

#[derive(Default)]
pub(super) struct Combatants {
    attachments: attachments::Attachments,
    marks: attacks::Marks,
    departed: records::Departed,
}

impl HordeAgentType {
    pub fn arms(&self) -> Arms {
        Arms {
            max_health: self.max_health,
            attack_damage: self.attack_damage,
            attack_cooldown: self.attack_cooldown,
            attack_range: self.attack_range,
            aggro_range: self.aggro_range,
        }
    }
}

impl FlowFieldManager {
    pub(super) fn combat_event(&mut self, event: Event) {
        match event {
            Event::TypeChanged(kind) => {
                let arms = self.types.resource(kind).bind().arms();
                self.world
                    .combat
                    .set_arms(kind, arms)
                    .logged("HordeAgentType");
            }
            Event::BeforeTick => self.place_marks(),
            Event::AfterTick => {
                // A handler that steps again must not take from the handlers after it.
                let is_nested = self.clock.nested_steps > 1;
                self.combat
                    .departed
                    .take_in(self.world.combat.report(), is_nested);
                self.signal_attacks();
                self.signal_deaths();
            }
            Event::Loaded => self.combat.departed = records::Departed::default(),
            Event::Frame => self.move_attachments_soon(),
            _ => {}
        }
    }

    fn signal_deaths(&mut self) {
        let died = &self.world.combat.report().died;
        if !died.is_empty() {
            let ids = packed(died.iter().map(|death| death.id.0));
            let positions = packed(died.iter().map(|death| death.position.engine()));
            self.queue_signal("agents_died", vslice![ids, positions]);
        }
    }
}
