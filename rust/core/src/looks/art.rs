//! How one kind of agent is drawn.

use glam::{Vec2, Vec4};

use super::actions::{self, Action};
use crate::bounds::Bounds;

pub const MAX_SCALE: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// Where it is drawn, from the agent's position, before the kind's scale and offset.
    pub quad: Bounds,
    /// Its part of the batch's texture, from 0 to 1.
    pub region: Bounds,
    pub seconds: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    pub name: String,
    /// At least one.
    pub frames: Vec<Frame>,
    pub loops: bool,
}

/// The names of the clips that the agent's state chooses among.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roles {
    pub idle: String,
    pub walk: String,
    pub attack: String,
    pub death: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    #[default]
    Flip,
    Rotate,
    FourWay,
    EightWay,
    Fixed,
}

/// Quarter turns clockwise on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quarter {
    #[default]
    Right,
    Down,
    Left,
    Up,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HealthBar {
    #[default]
    Never,
    WhenHurt,
    Always,
}

/// A shadow or a health bar. One of no size is not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Badge {
    pub color: Vec4,
    /// From the agent's position.
    pub centre: Vec2,
    pub size: Vec2,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Art {
    /// At most [`super::MAX_CLIPS`]. With none, the kind is not drawn.
    pub clips: Vec<Clip>,
    pub roles: Roles,
    pub facing: Facing,
    /// The way that the frames face as they are.
    pub faces: Quarter,
    pub offset: Vec2,
    pub scale: Vec2,
    pub tint: Vec4,
    /// Whether each agent has a phase of its own in looping idle and walk clips.
    pub staggered: bool,
    /// The speed at which the walk clip plays at its own rate.
    pub walk_speed: f32,
    pub flash_color: Vec4,
    pub flash_seconds: f32,
    pub shadow: Badge,
    pub bar: Badge,
    pub bar_shows: HealthBar,
    /// Kinds that share a texture and a material share a batch, below [`super::MAX_BATCHES`].
    pub batch: u16,
}

impl Default for Art {
    fn default() -> Self {
        Self {
            clips: Vec::new(),
            roles: Roles::default(),
            facing: Facing::default(),
            faces: Quarter::default(),
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            tint: Vec4::ONE,
            staggered: true,
            walk_speed: 100.0,
            flash_color: Vec4::ONE,
            flash_seconds: 0.0,
            shadow: Badge::default(),
            bar: Badge::default(),
            bar_shows: HealthBar::default(),
            batch: 0,
        }
    }
}

impl Art {
    /// What a script plays by this name: a clip, or the directional clips that share it as a stem.
    pub fn action(&self, name: &str) -> Option<Action> {
        actions::named(self, name)
    }

    /// The corners of `frame` as drawn. A negative scale swaps them.
    pub(super) fn corners(&self, frame: &Frame) -> [Vec2; 2] {
        [frame.quad.min, frame.quad.max].map(|corner| (corner + self.offset) * self.scale)
    }

    /// How far from an agent of scale 1 anything is drawn, across or down.
    pub(super) fn reach(&self) -> f32 {
        let frames = self.clips.iter().flat_map(|clip| &clip.frames);
        let corners = frames.flat_map(|frame| self.corners(frame));
        let extent = corners.fold(Vec2::ZERO, |extent, corner| extent.max(corner.abs()));
        let body = match self.facing {
            Facing::Rotate => extent.length(),
            _ => extent.max_element(),
        };
        let of_badge = |badge: Badge| (badge.centre.abs() + badge.size / 2.0).max_element();
        body.max(of_badge(self.shadow)).max(of_badge(self.bar))
    }
}
