//! Turns the types' art into batches, each one texture and one material, and the core's wardrobe.

mod arrangement;

use std::rc::Rc;

use flowfield_core::crowd::KindId;
use flowfield_core::looks::{Art, Wardrobe};
use godot::classes::{Material, Texture2D};
use godot::prelude::*;

use super::atlas::{Atlas, Pixels, can_copy};
use super::item::Dress;
use super::materials::Paint;
use super::sprites::{Origin, Piece, Sprites};
use crate::agent_type::HordeAgentType;

struct Costume {
    sprites: Sprites,
    art: Art,
    material: Option<Gd<Material>>,
    z_index: i32,
    /// The atlas that last held its pieces, while they are unchanged.
    atlas: Option<Rc<Atlas>>,
}

impl Costume {
    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.sprites.pieces.iter().flatten()
    }
}

#[derive(Default)]
pub struct Outfit {
    /// By kind.
    costumes: Vec<Costume>,
    /// The manager's material, which dresses the types that have none.
    common_material: Option<Gd<Material>>,
    is_arranged: bool,
    /// The kind whose silent edits are looked for next.
    next_polled: usize,
    pixels: Pixels,
    /// Their textures are kept alive by the costumes.
    pub batches: Vec<Dress>,
    pub paints: Vec<Paint>,
}

impl Outfit {
    pub fn art(&self, kind: KindId) -> &Art {
        &self.costumes[kind.0 as usize].art
    }

    /// Drops the kinds from `count` on.
    pub fn truncate(&mut self, count: usize) {
        self.is_arranged &= count >= self.costumes.len();
        for old in self.costumes.drain(count.min(self.costumes.len())..) {
            self.pixels.forget(old.pieces());
        }
    }

    /// `kind` is known, or is the next one. `force` reads the frames again even if they seem the same.
    pub fn take_in(&mut self, kind: KindId, resource: &HordeAgentType, force: bool) {
        let (index, origin) = (kind.0 as usize, Origin::of(resource));
        let (material, z_index) = (resource.material.clone(), resource.z_index as i32);
        let known = self.costumes.get_mut(index);
        if let Some(known) = known.filter(|known| known.sprites.origin == origin && !force) {
            let art = resource.art(known.sprites.clips.clone());
            self.is_arranged &=
                (&art, &material, z_index) == (&known.art, &known.material, known.z_index);
            (known.art, known.material, known.z_index) = (art, material, z_index);
            return;
        }
        let sprites = Sprites::read(origin);
        let art = resource.art(sprites.clips.clone());
        let costume = Costume {
            sprites,
            art,
            material,
            z_index,
            atlas: None,
        };
        let place = index..self.costumes.len().min(index + 1);
        for old in self.costumes.splice(place, [costume]) {
            self.pixels.forget(old.pieces());
        }
        self.is_arranged = false;
    }

    /// A kind whose textures or frames were edited since it was taken in.
    pub fn edited_kind(&self) -> Option<KindId> {
        let index = self
            .costumes
            .iter()
            .position(|costume| costume.sprites.has_changed())?;
        Some(KindId(index as u16))
    }

    /// The same for the edits that emit no signal. It looks at one kind on each call.
    pub fn poll(&mut self) -> Option<KindId> {
        self.next_polled = (self.next_polled + 1).checked_rem(self.costumes.len())?;
        let sprites = &self.costumes[self.next_polled].sprites;
        sprites
            .has_new_timings()
            .then_some(KindId(self.next_polled as u16))
    }

    pub fn is_arranged(&self) -> bool {
        self.is_arranged
    }

    /// Returns a new wardrobe if anything changed. The batches are then new too.
    pub fn arrange(&mut self, common_material: Option<Gd<Material>>) -> Option<Wardrobe> {
        let is_current =
            common_material == self.common_material && self.paints.iter().all(Paint::is_current);
        if std::mem::replace(&mut self.is_arranged, true) && is_current {
            return None;
        }
        self.common_material = common_material;
        self.paints.retain(Paint::is_current);
        Some(arrangement::arrange(self))
    }

    fn material_of(&self, kind: usize) -> Option<Gd<Material>> {
        (self.costumes[kind]
            .material
            .as_ref()
            .or(self.common_material.as_ref()))
        .cloned()
    }

    /// The kinds that could share a batch.
    fn groups(&self) -> Vec<Vec<usize>> {
        let mut keys = std::collections::HashMap::new();
        let mut groups = Vec::<Vec<usize>>::new();
        for (kind, costume) in self.costumes.iter().enumerate() {
            let live = only_source(costume.pieces()).filter(|source| !can_copy(source));
            let material = self
                .material_of(kind)
                .map(|material| material.instance_id());
            let key = (
                material,
                costume.z_index,
                live.map(|source| source.instance_id()),
            );
            let group = *keys.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(kind);
        }
        groups
    }
}

/// The one texture that all the pieces can be drawn from as it is.
fn only_source<'a>(mut pieces: impl Iterator<Item = &'a Piece>) -> Option<Gd<Texture2D>> {
    let first = pieces.next()?;
    let serves = |piece: &Piece| {
        piece.source == first.source && !(piece.is_clipped && can_copy(&piece.source))
    };
    (serves(first) && pieces.all(serves)).then(|| first.source.clone())
}
