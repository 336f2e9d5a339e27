//! Copies pieces of many textures into one, so that their agents can share draws.

use std::collections::HashMap;

use etagere::{AtlasAllocator, size2};
use flowfield_core::bounds::Bounds;
use glam::IVec2;
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Texture2D};
use godot::prelude::*;

use super::sprites::Piece;
use crate::convert::{ToCore, ToEngine};

/// Each piece's edge is repeated this far, so that filtering never reaches its neighbours.
const BORDER: i32 = 4;

/// A source, and the bits of a region of it.
pub type PieceKey = (InstanceId, [u32; 4]);

pub fn key(piece: &Piece) -> PieceKey {
    let Bounds { min, max } = piece.region;
    (
        piece.source.instance_id(),
        [min.x, min.y, max.x, max.y].map(f32::to_bits),
    )
}

/// Whether a copy of the texture would look the same, and go on doing so until it emits `changed`.
pub fn can_copy(source: &Gd<Texture2D>) -> bool {
    let live = [
        "ViewportTexture",
        "AnimatedTexture",
        "CanvasTexture",
        "CameraTexture",
        "ExternalTexture",
        "Texture2DRD",
    ];
    !live.iter().any(|&class| source.is_class(class))
}

pub struct Atlas {
    pub texture: Gd<Texture2D>,
    regions: HashMap<PieceKey, Bounds>,
}

/// A piece in its source's pixels.
struct Cutting {
    key: PieceKey,
    /// `None` if the source has no pixels to give.
    image: Option<Gd<Image>>,
    exact: Bounds,
    corner: IVec2,
    size: IVec2,
}

/// The sources' pixels, kept because fetching them from the GPU would stall each new atlas.
#[derive(Default)]
pub struct Pixels(HashMap<InstanceId, Option<Gd<Image>>>);

impl Pixels {
    pub fn forget<'a>(&mut self, pieces: impl Iterator<Item = &'a Piece>) {
        for piece in pieces {
            self.0.remove(&piece.source.instance_id());
        }
    }

    fn cut(&mut self, piece: &Piece) -> Cutting {
        let fetch = || {
            let mut image = crate::convert::pixels_of(&piece.source)?;
            image.convert(Format::RGBA8);
            Some(image)
        };
        let image = self
            .0
            .entry(piece.source.instance_id())
            .or_insert_with(fetch)
            .clone();
        let whole = image
            .as_ref()
            .map_or(IVec2::ONE, |image| image.get_size().core());
        let [min, max] =
            [piece.region.min, piece.region.max].map(|corner| corner * whole.as_vec2());
        let corner = (min + 0.01).as_ivec2().min(whole - 1);
        Cutting {
            key: key(piece),
            image,
            exact: Bounds { min, max },
            corner,
            size: ((max - 0.01).ceil().as_ivec2() - corner).max(IVec2::ONE),
        }
    }
}

impl Atlas {
    /// `None` if the pieces do not fit into a square of `max_side`.
    pub fn pack<'a>(
        pieces: impl Iterator<Item = &'a Piece>,
        max_side: i32,
        pixels: &mut Pixels,
    ) -> Option<Self> {
        let mut cuttings: Vec<_> = pieces.map(|piece| pixels.cut(piece)).collect();
        cuttings.sort_by_key(|cutting| (-cutting.size.y, cutting.key));
        cuttings.dedup_by_key(|cutting| cutting.key);
        let sides = std::iter::successors(Some(64), |side| Some(side * 2));
        let places = sides
            .take_while(|&side| side <= max_side)
            .find_map(|side| arrange(&cuttings, side))?;

        let ends = cuttings
            .iter()
            .zip(&places)
            .map(|(cutting, place)| place + cutting.size + BORDER);
        // Powers of two, so that every mipmap halves it exactly.
        let size = ends
            .fold(IVec2::ONE, IVec2::max)
            .map(|end| (end as u32).next_power_of_two() as i32);
        let mut page = Image::create_empty(size.x, size.y, false, Format::RGBA8)?;
        let mut regions = HashMap::new();
        for (cutting, &place) in cuttings.iter().zip(&places) {
            paste(&mut page, cutting, place);
            let moved = |point| (point + (place - cutting.corner).as_vec2()) / size.as_vec2();
            let (min, max) = (moved(cutting.exact.min), moved(cutting.exact.max));
            regions.insert(cutting.key, Bounds { min, max });
        }
        if cuttings
            .iter()
            .flat_map(|cutting| &cutting.image)
            .any(|image| image.has_mipmaps())
        {
            page.generate_mipmaps();
        }
        let texture = ImageTexture::create_from_image(&page)?.upcast();
        Some(Self { texture, regions })
    }

    pub fn region(&self, piece: &Piece) -> Option<Bounds> {
        self.regions.get(&key(piece)).copied()
    }
}

/// Where each cutting's own pixels begin.
fn arrange(cuttings: &[Cutting], side: i32) -> Option<Vec<IVec2>> {
    let mut shelves = AtlasAllocator::new(size2(side, side));
    let place = |cutting: &Cutting| {
        let size = cutting.size + 2 * BORDER;
        let corner = shelves.allocate(size2(size.x, size.y))?.rectangle.min;
        Some(IVec2::new(corner.x, corner.y) + BORDER)
    };
    cuttings.iter().map(place).collect()
}

fn paste(page: &mut Gd<Image>, cutting: &Cutting, place: IVec2) {
    let Some(image) = &cutting.image else { return };
    let rect = |corner: IVec2, size: IVec2| Rect2i::new(corner.engine(), size.engine());
    page.blit_rect(image, rect(cutting.corner, cutting.size), place.engine());
    let (mut corner, mut size) = (place, cutting.size);
    for axis in [IVec2::X, IVec2::Y] {
        let line = size * (IVec2::ONE - axis) + axis;
        for (edge, outwards) in [(corner, -axis), (corner + size - line, axis)] {
            for step in 1..=BORDER {
                let pixels = page.clone();
                page.blit_rect(&pixels, rect(edge, line), (edge + outwards * step).engine());
            }
        }
        (corner, size) = (corner - axis * BORDER, size + axis * 2 * BORDER);
    }
}
