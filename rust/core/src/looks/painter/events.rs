//! What the painter is told between frames: ticks, and the hits, attacks and deaths in them.

use super::Painter;
use crate::combat::Death;
use crate::looks::moment;
use crate::world::World;

impl Painter {
    /// For a world that was replaced, or that ran on with no calls here.
    pub fn forget(&mut self, world: &World) {
        self.corpses.keep(|_| false);
        self.deaths_taken = world.combat.pending_deaths().len();
        self.is_asleep = false;
        self.discard();
    }

    /// Call it after a kill between ticks, before the next spawn.
    pub fn after_kills(&mut self, world: &World) {
        self.take_deaths(world, world.combat.pending_deaths());
    }

    pub fn before_tick(&mut self, world: &World) {
        (self.revision_before, self.bounds_before) = (world.crowd.revision(), world.crowd.bounds());
    }

    pub fn after_tick(&mut self, world: &mut World) {
        let now = moment(world, 1.0);
        self.is_asleep = world.crowd.revision() == self.revision_before;
        self.corpses.remove_finished(&self.wardrobe, now);
        self.take_deaths(world, &world.combat.report().died);
        self.deaths_taken = 0;

        let World {
            crowd,
            combat,
            looks,
            ..
        } = world;
        for &id in &combat.report().hurt {
            if crowd.slots().is_alive(id) {
                looks.note_hurt(id, now);
            }
        }
        for attack in &combat.report().attacks {
            if crowd.slots().is_alive(attack.id) {
                let style = self.wardrobe.style(attack.kind);
                looks.note_attack(attack.id, attack.towards, style.rule, now);
            }
        }
    }

    fn take_deaths(&mut self, world: &World, deaths: &[Death]) {
        let now = moment(world, 1.0);
        for death in deaths.iter().skip(self.deaths_taken) {
            (self.corpses).add(&world.looks, death, self.wardrobe.style(death.kind), now);
        }
        self.deaths_taken = deaths.len();
    }
}
