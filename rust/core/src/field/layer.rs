//! The terrain as one body is routed over it. Every field shares these.

use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::lattice::{Lattice, TileId, place_of};
use super::patch::{CLOSED, Patch, Survey};
use crate::terrain::{Body, CellRect, Ground, Terrain};

/// A field that has missed more edited tiles than this starts afresh.
const MAX_LOGGED_EDITS: usize = 4096;

/// Tiles are read from the terrain on first use, so that a short route pays for few of them.
#[derive(Clone)]
pub(super) struct Patches {
    pub lattice: Lattice,
    tiles: Vec<OnceLock<Arc<Patch>>>,
    open: Arc<Patch>,
    closed: Arc<Patch>,
}

/// Patches and the ground to read missing ones from. Off the main thread none is missing.
#[derive(Clone, Copy)]
pub(super) struct Land<'a> {
    pub patches: &'a Patches,
    pub ground: Option<Ground<'a>>,
}

impl<'a> Land<'a> {
    #[inline]
    pub fn lattice(&self) -> &'a Lattice {
        &self.patches.lattice
    }

    #[inline]
    pub fn patch(&self, tile: TileId) -> &'a Patch {
        let read = || {
            self.patches.read(
                self.ground.expect("a snapshot holds what its job needs"),
                tile,
            )
        };
        self.patches.tiles[tile].get_or_init(read)
    }

    pub fn is_open(&self, node: IVec2) -> bool {
        let word = || self.patch(self.lattice().tile_of(node)).words()[place_of(node)];
        self.lattice().contains(node) && word() & CLOSED == 0
    }
}

impl Patches {
    fn read(&self, ground: Ground, tile: TileId) -> Arc<Patch> {
        let survey = Survey::new(ground, &self.lattice, self.lattice.corner(tile));
        if survey == Survey::OPEN {
            self.open.clone()
        } else if survey == Survey::CLOSED {
            self.closed.clone()
        } else {
            Arc::new(Patch::new(&survey))
        }
    }
}

pub(super) struct Layer {
    pub body: Body,
    patches: Arc<Patches>,
    is_whole: bool,
    /// The tiles edited most lately, and how many edits went before them.
    edits: Vec<TileId>,
    forgotten: u64,
}

impl Layer {
    pub fn new(body: Body, terrain: &Terrain) -> Self {
        let lattice = Lattice::new(terrain.grid(), body.width);
        let patches = Patches {
            lattice,
            tiles: vec![OnceLock::new(); lattice.table_length()],
            open: Arc::new(Patch::new(&Survey::OPEN)),
            closed: Arc::new(Patch::new(&Survey::CLOSED)),
        };
        Self {
            body,
            patches: Arc::new(patches),
            is_whole: false,
            edits: Vec::new(),
            forgotten: 0,
        }
    }

    #[inline]
    pub fn land<'a>(&'a self, terrain: &'a Terrain) -> Land<'a> {
        Land {
            patches: &self.patches,
            ground: Some(terrain.ground(self.body.ground)),
        }
    }

    /// The patches as they are now, for another thread that keeps to `nodes`.
    pub fn snapshot(&mut self, terrain: &Terrain, nodes: CellRect) -> Arc<Patches> {
        if !self.is_whole {
            let (land, all) = (self.land(terrain), self.patches.lattice.nodes());
            for tile in land.lattice().tiles_under(nodes) {
                land.patch(tile);
            }
            self.is_whole = nodes.intersection(all) == all;
        }
        self.patches.clone()
    }

    pub fn edit_count(&self) -> u64 {
        self.forgotten + self.edits.len() as u64
    }

    /// The tiles edited since [`Self::edit_count`] was `count`, unless that is too long ago.
    pub fn edits_since(&self, count: u64) -> Option<&[TileId]> {
        Some(&self.edits[count.checked_sub(self.forgotten)? as usize..])
    }

    /// Takes in that the terrain may have changed in `cells`.
    pub fn reread(&mut self, terrain: &Terrain, cells: CellRect) {
        let (lattice, ground) = (self.patches.lattice, terrain.ground(self.body.ground));
        let reach = lattice.width / 2 + 1;
        let nodes = CellRect {
            min: cells.min - lattice.first - reach,
            end: cells.end - lattice.first + reach,
        };
        for tile in lattice.tiles_under(nodes) {
            if let Some(old) = self.patches.tiles[tile].get() {
                let new = self.patches.read(ground, tile);
                if new == *old {
                    continue;
                }
                Arc::make_mut(&mut self.patches).tiles[tile] = new.into();
            }
            if self.edits.len() == 2 * MAX_LOGGED_EDITS {
                self.edits.drain(..MAX_LOGGED_EDITS);
                self.forgotten += MAX_LOGGED_EDITS as u64;
            }
            self.edits.push(tile);
        }
    }
}
