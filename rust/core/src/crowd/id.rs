//! Generational ids, and the data that is kept by slot because it is seldom read.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::snug::Snug;

const SLOT_BITS: u32 = 21;
pub const MAX_AGENTS: usize = 2_000_000;

/// A slot and how often it has been used. 0 is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct AgentId(pub i64);

impl AgentId {
    pub const NONE: Self = Self(0);

    /// An index below [`Slots::count`] that stays the agent's for life, and is then reused.
    #[inline]
    pub fn slot(self) -> u32 {
        self.0 as u32 & ((1 << SLOT_BITS) - 1)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Slots {
    /// Odd while the slot is taken.
    #[serde(with = "crate::packed")]
    generations: Vec<u32>,
    #[serde(with = "crate::packed")]
    free: Vec<u32>,
    #[serde(skip)]
    pub(super) changes: u64,
}

impl Slots {
    /// Taken or not.
    pub fn count(&self) -> usize {
        self.generations.len()
    }

    pub fn taken(&self) -> usize {
        self.generations.len() - self.free.len()
    }

    /// Rises with every spawn, removal and load.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    #[inline]
    pub fn id(&self, slot: u32) -> AgentId {
        AgentId(i64::from(self.generations[slot as usize]) << SLOT_BITS | i64::from(slot))
    }

    #[inline]
    pub fn is_alive(&self, id: AgentId) -> bool {
        let generation = self.generations.get(id.slot() as usize);
        generation.is_some_and(|&current| current % 2 == 1 && self.id(id.slot()) == id)
    }

    /// In slot order, which no tick changes.
    pub fn ids(&self) -> impl Iterator<Item = AgentId> {
        let slots = (0..).zip(&self.generations);
        slots
            .filter(|(_, generation)| *generation % 2 == 1)
            .map(|(slot, _)| self.id(slot))
    }

    pub(super) fn take(&mut self) -> AgentId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.generations.reserve_snugly(1);
            self.generations.push(0);
            self.generations.len() as u32 - 1
        });
        self.advance(slot);
        self.id(slot)
    }

    pub(super) fn release(&mut self, slot: u32) {
        self.advance(slot);
        self.free.push(slot);
    }

    /// Wraps after two billion lives in one slot: a year of dying on every tick.
    fn advance(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
        self.changes += 1;
    }

    pub(super) fn hash(&self, hasher: &mut Xxh3) {
        hasher.update(bytemuck::cast_slice(&self.generations));
    }

    /// Whether `used` and the free list together name each slot once, and rightly.
    pub(super) fn agree_with(&self, used: impl Iterator<Item = u32>) -> bool {
        let mut expected: Vec<u8> = self.generations.iter().map(|g| *g as u8 % 2).collect();
        let mut named = 0;
        let mut name = |slot: u32, parity| {
            named += 1;
            let entry = expected.get_mut(slot as usize);
            entry.is_some_and(|entry| std::mem::replace(entry, u8::MAX) == parity)
        };
        self.count() <= MAX_AGENTS
            && self.free.iter().all(|&slot| name(slot, 0))
            && used.into_iter().all(|slot| name(slot, 1))
            && named == self.count()
    }
}

/// A value for each slot, which takes no memory until one differs from zero.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(bound = "T: Pod")]
pub struct PerSlot<T>(#[serde(with = "crate::packed")] Vec<T>);

impl<T: Pod> PerSlot<T> {
    #[inline]
    pub fn get(&self, slot: u32) -> T {
        self.0.get(slot as usize).copied().unwrap_or_else(T::zeroed)
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> &mut T {
        if self.0.len() <= slot as usize {
            self.0.resize_snugly(slot as usize + 1, T::zeroed());
        }
        &mut self.0[slot as usize]
    }

    #[inline]
    pub fn reset(&mut self, slot: u32) {
        if let Some(value) = self.0.get_mut(slot as usize) {
            *value = T::zeroed();
        }
    }

    /// Slots past the end hold zero.
    pub fn stored(&self) -> &[T] {
        &self.0
    }
}
