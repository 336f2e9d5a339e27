//! Saving, loading and hashing the simulation.
//!
//! A state is a header (signature, format version, XXH3 checksum of the rest, all little-endian) and
//! then [`Saved`] in postcard's encoding. A change to anything in `Saved` is a new format version.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{World, check_tick_rate};
use crate::check::{self, Refusal};
use crate::combat::{Combat, SavedCombat};
use crate::crowd::{AgentKind, Crowd, KindId, MAX_KINDS, SavedCrowd};
use crate::field::{Fields, SavedFields};
use crate::looks::{Looks, SavedLooks};
use crate::terrain::{SavedTerrain, Terrain};

pub const FORMAT_VERSION: u32 = 1;
const SIGNATURE: [u8; 4] = *b"FLOW";
const HEADER_SIZE: usize = 16;
/// Far beyond any game, and far enough from overflow.
const MAX_TICK: u64 = 1 << 48;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("`state` must be bytes from save_state, but does not begin as they do")]
    NotAState,
    #[error("`state` is in format {0}, but this release reads only format {FORMAT_VERSION}")]
    OtherFormat(u32),
    #[error("`state` must be whole, but is cut short or damaged")]
    Damaged,
    #[error(transparent)]
    Refused(#[from] Refusal),
}

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    tick: u64,
    tick_rate: u32,
    seed: u64,
    terrain: SavedTerrain,
    fields: SavedFields,
    crowd: SavedCrowd<'a>,
    combat: SavedCombat,
    looks: SavedLooks,
}

/// Writes the header into the start of `state`, to suit the rest of it.
pub fn seal(state: &mut [u8]) {
    let (header, body) = state.split_at_mut(HEADER_SIZE);
    header[..4].copy_from_slice(&SIGNATURE);
    header[4..8].copy_from_slice(&FORMAT_VERSION.to_le_bytes());
    header[8..].copy_from_slice(&xxh3_64(body).to_le_bytes());
}

fn unseal(state: &[u8]) -> Result<&[u8], LoadError> {
    let state = state.strip_prefix(&SIGNATURE).ok_or(LoadError::NotAState)?;
    let (version, state) = state.split_first_chunk().ok_or(LoadError::Damaged)?;
    let (checksum, body) = state.split_first_chunk().ok_or(LoadError::Damaged)?;
    match u32::from_le_bytes(*version) {
        FORMAT_VERSION if u64::from_le_bytes(*checksum) == xxh3_64(body) => Ok(body),
        FORMAT_VERSION => Err(LoadError::Damaged),
        other => Err(LoadError::OtherFormat(other)),
    }
}

impl World {
    /// Replaces the contents of `state`. `place` says where each kind that has agents will be in the
    /// list given to [`Self::load`].
    pub fn save(&self, place: impl Fn(KindId) -> KindId, state: &mut Vec<u8>) {
        let saved = Saved {
            tick: self.tick,
            tick_rate: self.tick_rate,
            seed: self.seed,
            terrain: self.terrain.save(),
            fields: self.fields.save(),
            crowd: self.crowd.save(&place),
            combat: self.combat.save(&place),
            looks: self.looks.save(),
        };
        state.clear();
        state.resize(HEADER_SIZE, 0);
        postcard::to_io(&saved, &mut *state).expect("plain data serialises into memory");
        seal(state);
    }

    /// `kinds` may have gaps where the state has no agents. On an error nothing has changed.
    pub fn load(&mut self, state: &[u8], kinds: Vec<Option<AgentKind>>) -> Result<(), LoadError> {
        let saved: Saved = postcard::from_bytes(unseal(state)?).map_err(|_| LoadError::Damaged)?;
        check::within("the number of types", kinds.len(), 0..=MAX_KINDS)?;
        kinds.iter().flatten().try_for_each(AgentKind::check)?;
        let tick = check::within("the saved tick", saved.tick, 0..=MAX_TICK)?;
        let tick_rate = check_tick_rate(saved.tick_rate)?;
        let terrain = Terrain::load(saved.terrain)?;
        let fields = Fields::load(saved.fields)?;
        let mut crowd = Crowd::load(saved.crowd, kinds, |field| fields.contains(field))?;
        let combat = Combat::load(saved.combat, &crowd)?;
        let looks = Looks::load(saved.looks, &crowd)?;

        crowd.succeed(std::mem::take(&mut self.crowd));
        (self.tick, self.tick_rate, self.seed) = (tick, tick_rate, saved.seed);
        (self.terrain, self.fields, self.crowd) = (terrain, fields, crowd);
        self.combat = combat;
        self.looks.succeed(looks);
        Ok(())
    }

    /// Equal for two games that are in step. Looks are left out, as they decide nothing.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(bytemuck::cast_slice(&[self.tick, self.seed]));
        hasher.update(self.terrain.costs());
        // A load drops an array that lifted stamps have left all zero.
        let breakable = self.terrain.breakable_costs();
        if breakable.iter().any(|&cost| cost != 0) {
            hasher.update(breakable);
        }
        self.crowd.hash(&mut hasher);
        self.combat.hash(&mut hasher);
        hasher.digest()
    }
}
