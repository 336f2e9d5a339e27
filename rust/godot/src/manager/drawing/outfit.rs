//! Turns the types' art into batches, each one texture and one material, and the core's wardrobe.

use std::rc::Rc;

use flowfield_core::crowd::KindId;
use flowfield_core::looks::{Art, MAX_BATCHES, Wardrobe};
use godot::classes::{CanvasTexture, Material, Texture2D};
use godot::prelude::*;

use super::atlas::{Atlas, Pixels, can_copy};
use super::materials::Paint;
use super::sprites::{Origin, Piece, Sprites};
use crate::agent_type::HordeAgentType;

/// Every GPU takes an atlas of this side...
const SHARED_SIDE: i32 = 4096;
/// ...and one type that needs more may have this much to itself.
const MAX_SIDE: i32 = 16_384;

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

pub struct Batch {
    pub texture: Option<Gd<Texture2D>>,
    /// An index into [`Outfit::paints`].
    pub paint: usize,
    pub z_index: i32,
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
    pub batches: Vec<Batch>,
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

    /// Returns a new wardrobe if anything changed. The batches are then new too.
    pub fn arrange(&mut self, common_material: Option<Gd<Material>>) -> Option<Wardrobe> {
        let is_current =
            common_material == self.common_material && self.paints.iter().all(Paint::is_current);
        if std::mem::replace(&mut self.is_arranged, true) && is_current {
            return None;
        }
        self.common_material = common_material;
        self.paints.retain(Paint::is_current);
        let mut arrangement = Arrangement {
            arts: self
                .costumes
                .iter()
                .map(|costume| costume.art.clone())
                .collect(),
            old_paints: std::mem::take(&mut self.paints),
            outfit: self,
        };
        arrangement.outfit.batches.clear();
        for group in arrangement.outfit.groups() {
            arrangement.add(&group);
        }
        Some(Wardrobe::new(arrangement.arts.iter()))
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

struct Arrangement<'a> {
    outfit: &'a mut Outfit,
    /// By kind, with their batches and regions filled in as they are placed.
    arts: Vec<Art>,
    old_paints: Vec<Paint>,
}

impl Arrangement<'_> {
    /// Gives the kinds one batch, or as many as their pieces take.
    fn add(&mut self, kinds: &[usize]) {
        if self.outfit.batches.len() == MAX_BATCHES {
            let allowed =
                format_args!("need at most {MAX_BATCHES} mixes of material, z_index and texture");
            return self.leave_out(kinds, &format!("the types must {allowed}, but need more"));
        }
        let costumes = &self.outfit.costumes;
        let pieces = || kinds.iter().flat_map(|&kind| costumes[kind].pieces());
        let source = only_source(pieces());
        if source.is_some() || pieces().next().is_none() {
            return self.add_batch(kinds, source, None);
        }
        let old = costumes[kinds[0]].atlas.clone().filter(|atlas| {
            let is_same = |other: &Rc<Atlas>| Rc::ptr_eq(atlas, other);
            kinds
                .iter()
                .all(|&kind| costumes[kind].atlas.as_ref().is_some_and(is_same))
        });
        let side = if kinds.len() == 1 {
            MAX_SIDE
        } else {
            SHARED_SIDE
        };
        match old.or_else(|| Atlas::pack(pieces(), side, &mut self.outfit.pixels).map(Rc::new)) {
            Some(atlas) => self.add_batch(kinds, Some(atlas.texture.clone()), Some(atlas)),
            None if kinds.len() > 1 => {
                let (first, rest) = kinds.split_at(kinds.len() / 2);
                self.add(first);
                self.add(rest);
            }
            None => self.leave_out(
                kinds,
                &format!(
                    "`sprite_frames` must fit into {MAX_SIDE}×{MAX_SIDE} pixels, but does not"
                ),
            ),
        }
    }

    fn leave_out(&mut self, kinds: &[usize], reason: &str) {
        godot_error!("HordeAgentType: {reason}. Some agents are not drawn.");
        for &kind in kinds {
            self.arts[kind].clips.clear();
        }
    }

    fn add_batch(
        &mut self,
        kinds: &[usize],
        texture: Option<Gd<Texture2D>>,
        atlas: Option<Rc<Atlas>>,
    ) {
        for &kind in kinds {
            let (art, costume) = (&mut self.arts[kind], &mut self.outfit.costumes[kind]);
            art.batch = self.outfit.batches.len() as u16;
            let frames = art.clips.iter_mut().flat_map(|clip| &mut clip.frames);
            for (frame, piece) in frames.zip(&costume.sprites.pieces) {
                if let Some(piece) = piece {
                    frame.region = atlas
                        .as_ref()
                        .and_then(|atlas| atlas.region(piece))
                        .unwrap_or(piece.region);
                }
            }
            costume.atlas.clone_from(&atlas);
        }
        let canvas_texture = texture
            .clone()
            .and_then(|texture| texture.try_cast::<CanvasTexture>().ok());
        let has_normal_map =
            canvas_texture.is_some_and(|texture| texture.get_normal_texture().is_some());
        let paint = self.paint(self.outfit.material_of(kinds[0]), has_normal_map);
        let z_index = self.outfit.costumes[kinds[0]].z_index;
        self.outfit.batches.push(Batch {
            texture,
            paint,
            z_index,
        });
    }

    /// Compiling a shader is slow, so one that served before is kept.
    fn paint(&mut self, source: Option<Gd<Material>>, has_normal_map: bool) -> usize {
        let serves =
            |paint: &Paint| paint.source == source && paint.has_normal_map == has_normal_map;
        let paints = &mut self.outfit.paints;
        paints.iter().position(serves).unwrap_or_else(|| {
            paints.push(match self.old_paints.iter().position(serves) {
                Some(old) => self.old_paints.swap_remove(old),
                None => Paint::for_agents(source.clone(), has_normal_map),
            });
            paints.len() - 1
        })
    }
}
