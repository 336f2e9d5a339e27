//! Pairs each `HordeAgentType` in use with a kind in the core.
//!
//! Kinds keep their numbers however a script rearranges `agent_types`. Only a saved state goes by
//! the places in that list.

use flowfield_core::check::Checked;
use flowfield_core::crowd::KindId;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::FlowFieldManager;
use super::lifecycle::Event;
use crate::agent_type::HordeAgentType;
use crate::logged::{Logged, attempt, present, typed_list};

#[derive(Default)]
pub(super) struct Types {
    /// By kind.
    entries: Vec<Entry>,
    /// A type has several if it was listed more than once when a state was loaded.
    kinds: FxHashMap<InstanceId, Vec<KindId>>,
}

struct Entry {
    resource: Gd<HordeAgentType>,
    /// As it was when the core last took the type in.
    fingerprint: (u64, u32),
}

impl Types {
    pub fn resource(&self, kind: KindId) -> &Gd<HordeAgentType> {
        &self.entries[kind.0 as usize].resource
    }

    /// Empty if no agent of the type was ever spawned here.
    pub fn kinds_of(&self, resource: &Gd<HordeAgentType>) -> &[KindId] {
        self.kinds
            .get(&resource.instance_id())
            .map_or(&[], Vec::as_slice)
    }

    pub fn all_kinds(&self) -> impl Iterator<Item = KindId> + use<> {
        (0..self.entries.len() as u16).map(KindId)
    }

    /// Gives `resource` the next kind.
    pub fn push(&mut self, resource: Gd<HordeAgentType>) {
        let kind = KindId(self.entries.len() as u16);
        let fingerprint = resource.bind().fingerprint();
        self.kinds
            .entry(resource.instance_id())
            .or_default()
            .push(kind);
        self.entries.push(Entry {
            resource,
            fingerprint,
        });
    }
}

accessors!(set_agent_types);

#[godot_api(secondary)]
impl FlowFieldManager {
    #[func(rename = set_agent_types)]
    fn assign_agent_types(&mut self, value: AnyArray) {
        attempt("agent_types", || {
            typed_list("agent_types", &value).map(|types| self.set_agent_types(types))
        });
    }
}

impl FlowFieldManager {
    pub(super) fn set_agent_types(&mut self, value: Array<Option<Gd<HordeAgentType>>>) {
        self.agent_types = value;
    }

    /// Takes the type into use, but does not list it: the call may yet be refused.
    pub(super) fn kind_for(&mut self, resource: Option<Gd<HordeAgentType>>) -> Checked<KindId> {
        let resource = present("type", resource)?;
        if let Some(&kind) = self.types.kinds_of(&resource).first() {
            self.follow_edits_of(kind);
            return Ok(kind);
        }
        let kind = self.world.add_kind(resource.bind().kind()?)?;
        self.types.push(resource);
        self.announce(Event::TypeChanged(kind));
        Ok(kind)
    }

    /// The kind's first place in `agent_types` that is not before `from`. It is appended if need be.
    pub(super) fn list_kind(&mut self, kind: KindId, from: usize) -> usize {
        let resource = self.types.resource(kind);
        self.agent_types
            .find(resource, Some(from))
            .unwrap_or_else(|| {
                if self.agent_types.is_read_only() {
                    self.agent_types = self.agent_types.duplicate_shallow();
                }
                self.agent_types.push(resource);
                self.agent_types.len() - 1
            })
    }

    pub(super) fn follow_type_edits(&mut self) {
        for kind in self.types.all_kinds() {
            self.follow_edits_of(kind);
        }
    }

    fn follow_edits_of(&mut self, kind: KindId) {
        let entry = &mut self.types.entries[kind.0 as usize];
        let fingerprint = entry.resource.bind().fingerprint();
        if std::mem::replace(&mut entry.fingerprint, fingerprint) != fingerprint {
            let edited = entry.resource.bind().kind();
            edited
                .and_then(|edited| self.world.set_kind(kind, edited))
                .logged("HordeAgentType");
            self.announce(Event::TypeChanged(kind));
        }
    }
}
