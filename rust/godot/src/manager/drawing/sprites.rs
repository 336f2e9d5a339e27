//! Reads a type's texture or SpriteFrames as clips of pieces of plain textures.

use flowfield_core::bounds::Bounds;
use flowfield_core::looks::{Clip, Frame, MAX_CLIPS};
use glam::Vec2;
use godot::classes::image::Format;
use godot::classes::{AtlasTexture, Image, ImageTexture, SpriteFrames, Texture2D};
use godot::prelude::*;

use super::watch::Watch;
use crate::agent_type::HordeAgentType;
use crate::convert::ToCore;

/// How many AtlasTextures may lie within each other.
const MAX_NESTING: usize = 16;

#[derive(Clone, PartialEq)]
pub enum Origin {
    Frames(Gd<SpriteFrames>),
    Texture(Gd<Texture2D>),
    Disc { radius: f32 },
}

impl Origin {
    pub fn of(resource: &HordeAgentType) -> Self {
        match (&resource.sprite_frames, &resource.texture) {
            (Some(frames), _) => Self::Frames(frames.clone()),
            (_, Some(texture)) => Self::Texture(texture.clone()),
            _ => Self::Disc {
                radius: resource.radius,
            },
        }
    }
}

/// The part of a texture that a frame shows.
#[derive(Clone)]
pub struct Piece {
    pub source: Gd<Texture2D>,
    /// From 0 to 1.
    pub region: Bounds,
    /// Whether its neighbours in the source must not bleed into it.
    pub is_clipped: bool,
}

pub struct Sprites {
    pub origin: Origin,
    /// Their regions are not yet set.
    pub clips: Vec<Clip>,
    /// One for each frame of each clip, unless it is blank.
    pub pieces: Vec<Option<Piece>>,
    watch: Watch,
    /// Each animation's speed and loop flag, whose setters emit no signal.
    timings: Vec<(StringName, f64, bool)>,
}

impl Sprites {
    pub fn read(origin: Origin) -> Self {
        let mut sprites = Self {
            origin: origin.clone(),
            clips: Vec::new(),
            pieces: Vec::new(),
            watch: Watch::default(),
            timings: Vec::new(),
        };
        let mut still = |texture, quad: Option<Bounds>| {
            let frame = sprites.read_frame(texture, 1.0);
            sprites.clips.push(Clip {
                name: "default".into(),
                frames: vec![Frame {
                    quad: quad.unwrap_or(frame.quad),
                    ..frame
                }],
                loops: true,
            });
        };
        match origin {
            Origin::Frames(frames) => sprites.read_animations(&frames),
            Origin::Texture(texture) => still(Some(texture), None),
            Origin::Disc { radius } => {
                still(disc(radius), Some(Bounds::around(Vec2::ZERO, radius)))
            }
        }
        sprites
    }

    pub fn has_changed(&self) -> bool {
        self.watch.has_changed()
    }

    /// Looks for the edits that emit no signal.
    pub fn has_new_timings(&self) -> bool {
        let Origin::Frames(frames) = &self.origin else {
            return false;
        };
        self.timings.iter().any(|(name, speed, loops)| {
            !frames.has_animation(name)
                || frames.get_animation_speed(name).to_bits() != speed.to_bits()
                || frames.get_animation_loop(name) != *loops
        })
    }

    fn read_animations(&mut self, frames: &Gd<SpriteFrames>) {
        self.watch.add(frames);
        let names = frames.get_animation_names();
        if names.len() > MAX_CLIPS {
            let count = names.len();
            return godot_error!(
                "HordeAgentType: `sprite_frames` must have at most {MAX_CLIPS} animations, but has {count}."
            );
        }
        for text in names.as_slice() {
            let name = StringName::from(text);
            let (speed, loops) = (
                frames.get_animation_speed(&name),
                frames.get_animation_loop(&name),
            );
            let read = |index| {
                let seconds = f64::from(frames.get_frame_duration(&name, index)) / speed;
                self.read_frame(frames.get_frame_texture(&name, index), seconds as f32)
            };
            let frames: Vec<_> = (0..frames.get_frame_count(&name)).map(read).collect();
            if !frames.is_empty() {
                self.clips.push(Clip {
                    name: text.to_string(),
                    frames,
                    loops,
                });
            }
            self.timings.push((name, speed, loops));
        }
    }

    fn read_frame(&mut self, texture: Option<Gd<Texture2D>>, seconds: f32) -> Frame {
        let (piece, quad) = texture
            .and_then(|texture| self.unwrap_atlases(texture))
            .unzip();
        self.pieces.push(piece);
        let nothing = Bounds::around(Vec2::ZERO, 0.0);
        Frame {
            quad: quad.unwrap_or(nothing),
            region: nothing,
            seconds,
        }
    }

    /// Follows regions and margins down to a plain texture. Also returns where the piece is drawn.
    fn unwrap_atlases(&mut self, mut texture: Gd<Texture2D>) -> Option<(Piece, Bounds)> {
        let size = texture.get_size();
        let mut shown = Rect2::new(Vector2::ZERO, size);
        // From the texture's pixels to the agent's position.
        let mut shift = -size / 2.0;
        let mut is_clipped = false;
        for _ in 0..MAX_NESTING {
            self.watch.add(&texture);
            let atlas = match texture.try_cast::<AtlasTexture>() {
                Ok(atlas) => atlas,
                Err(source) => {
                    let size = source.get_size();
                    let Bounds { min, max } =
                        overlap(shown, Rect2::new(Vector2::ZERO, size))?.core();
                    let region = Bounds {
                        min: min / size.core(),
                        max: max / size.core(),
                    };
                    let quad = Bounds {
                        min: min + shift.core(),
                        max: max + shift.core(),
                    };
                    return Some((
                        Piece {
                            source,
                            region,
                            is_clipped,
                        },
                        quad,
                    ));
                }
            };
            texture = atlas.get_atlas()?;
            let mut region = atlas.get_region();
            let or_whole = |part: f32, whole: i32| {
                if part.floor() == 0.0 {
                    whole as f32
                } else {
                    part.floor()
                }
            };
            region.size.x = or_whole(region.size.x, texture.get_width());
            region.size.y = or_whole(region.size.y, texture.get_height());
            let step = region.position - atlas.get_margin().position;
            shown = overlap(Rect2::new(shown.position + step, shown.size), region)?;
            shift -= step;
            is_clipped |= atlas.has_filter_clip();
        }
        None
    }
}

/// `None` unless it is finite and has an area.
fn overlap(a: Rect2, b: Rect2) -> Option<Rect2> {
    let both =
        Rect2::from_position_end(a.position.coord_max(b.position), a.end().coord_min(b.end()));
    (a.is_finite() && b.is_finite() && both.has_area()).then_some(both)
}

/// White with a darker rim, so that the discs of a packed crowd can be told apart.
fn disc(radius: f32) -> Option<Gd<Texture2D>> {
    let side = ((3.0 * radius) as u32).clamp(16, 256).next_power_of_two();
    let half = side as f32 / 2.0;
    let pixel = |index: u32| {
        let distance =
            (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5 - half).length();
        let rim = (distance / half - 0.7).max(0.0);
        let [light, alpha] = [1.0 - rim, half - distance + 0.25].map(|share| (255.0 * share) as u8);
        [light, light, light, alpha]
    };
    let bytes: Vec<u8> = (0..side * side).flat_map(pixel).collect();
    let mut image = Image::create_from_data(
        side as i32,
        side as i32,
        false,
        Format::RGBA8,
        &bytes.into(),
    )?;
    image.generate_mipmaps();
    Some(ImageTexture::create_from_image(&image)?.upcast())
}
