//! Saving, loading and comparing the simulation.

use flowfield_core::check::{self, Checked};
use flowfield_core::crowd::{KindId, MAX_KINDS};
use flowfield_core::world::LoadError;
use godot::global::Error;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::FlowFieldManager;
use super::lifecycle::Event;
use super::types::Types;
use crate::agent_type::HordeAgentType;
use crate::convert::ToEngine;
use crate::logged::{Logged, attempt};

#[godot_api(secondary)]
impl FlowFieldManager {
    /// The whole simulation as bytes: terrain, fields, goals and agents. Types are stored by their place in [member agent_types]. Nodes, such as the [member target], are not stored.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        attempt("save_state", || {
            self.prepare();
            let places = self.places_of_living_kinds()?;
            self.world
                .save(|kind| places[kind.0 as usize], &mut self.save_buffer);
            Ok(PackedByteArray::from(self.save_buffer.as_slice()))
        })
    }

    /// Continues exactly from a [method save_state], in this manager or another that has the same [member agent_types]. On an error nothing changes: `ERR_FILE_UNRECOGNIZED` for other bytes or a newer format, `ERR_FILE_CORRUPT` for cut or damaged ones, and `ERR_INVALID_DATA` if they do not fit, as when a type is missing.
    #[func]
    fn load_state(&mut self, state: PackedByteArray) -> Error {
        let Err(error) = self.load(state.as_slice()) else {
            return Error::OK;
        };
        Err::<(), _>(&error).logged("load_state");
        match error {
            LoadError::NotAState | LoadError::OtherFormat(_) => Error::ERR_FILE_UNRECOGNIZED,
            LoadError::Damaged => Error::ERR_FILE_CORRUPT,
            LoadError::Refused(_) => Error::ERR_INVALID_DATA,
        }
    }

    /// A hash of the terrain and of every agent. Two games that have made the same calls have the same hash on any machine, so lockstep peers can compare it.
    #[func]
    fn get_state_hash(&self) -> i64 {
        self.world.state_hash() as i64
    }
}

impl FlowFieldManager {
    /// By kind.
    fn places_of_living_kinds(&mut self) -> Checked<Vec<KindId>> {
        let cohorts = self.world.crowd.cohorts();
        let mut is_living = vec![false; self.world.crowd.kinds().len()];
        for (cohort, _) in cohorts
            .list()
            .iter()
            .zip(cohorts.counts())
            .filter(|(_, count)| **count > 0)
        {
            is_living[cohort.kind.0 as usize] = true;
        }
        // The next tick reports these, with their types.
        for death in self.world.combat.pending_deaths() {
            is_living[death.kind.0 as usize] = true;
        }
        // Two kinds of one type need a place each.
        let mut searched = FxHashMap::default();
        let place = |(kind, is_living): (KindId, bool)| {
            if !is_living {
                return Ok(KindId(0));
            }
            let from = searched
                .entry(self.types.resource(kind).instance_id())
                .or_default();
            let place = self.list_kind(kind, *from);
            *from = place + 1;
            check::within("a type's place in agent_types", place, 0..=MAX_KINDS - 1)?;
            Ok(KindId(place as u16))
        };
        (0..).map(KindId).zip(is_living).map(place).collect()
    }

    fn load(&mut self, state: &[u8]) -> Result<(), LoadError> {
        let listed: Vec<_> = self.agent_types.iter_shared().take(MAX_KINDS).collect();
        let kinds = listed.iter().map(|resource| {
            resource
                .as_ref()
                .map(|resource| resource.bind().kind())
                .transpose()
        });
        self.world.load(state, kinds.collect::<Checked<_>>()?)?;
        self.types = Types::default();
        for resource in listed {
            self.types
                .push(resource.unwrap_or_else(HordeAgentType::new_gd));
        }
        let anchor = self.world.terrain.grid().anchor;
        if self.base().get_global_position() != anchor.engine() {
            self.move_alone_to(anchor);
        }
        self.announce(Event::Loaded);
        for kind in self.types.all_kinds() {
            self.announce(Event::TypeChanged(kind));
        }
        Ok(())
    }
}
