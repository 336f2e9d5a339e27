//! Gives every kind a batch, packing atlases where kinds have several textures between them.

use std::rc::Rc;

use flowfield_core::looks::{Art, MAX_BATCHES, Wardrobe};
use godot::classes::{CanvasTexture, Material, Texture2D};
use godot::prelude::*;

use super::{Atlas, Dress, Outfit, Paint, only_source};

/// Every GPU takes an atlas of this side...
const SHARED_SIDE: i32 = 4096;
/// ...and one type that needs more may have this much to itself.
const MAX_SIDE: i32 = 16_384;

/// Replaces the outfit's batches and paints.
pub fn arrange(outfit: &mut Outfit) -> Wardrobe {
    outfit.batches.clear();
    let mut arrangement = Arrangement {
        arts: outfit
            .costumes
            .iter()
            .map(|costume| costume.art.clone())
            .collect(),
        old_paints: std::mem::take(&mut outfit.paints),
        outfit,
    };
    for group in arrangement.outfit.groups() {
        arrangement.add(&group);
    }
    Wardrobe::new(arrangement.arts.iter())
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
        self.outfit.batches.push(Dress {
            texture: texture.map_or(Rid::Invalid, |texture| texture.get_rid()),
            material: self.outfit.paints[paint].rid(),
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
