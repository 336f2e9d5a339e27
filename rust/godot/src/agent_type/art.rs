//! A type's art properties, checked and as the core's [`Art`].

use flowfield_core::check::{self, Checked};
use flowfield_core::looks::{Art, Badge, Clip, Facing, HealthBar, MAX_SCALE, Quarter, Roles};
use glam::Vec4;
use godot::prelude::*;

use super::HordeAgentType;
use crate::convert::ToCore;

/// Scenes store these places, which the constants below name.
const FACINGS: [Facing; 5] = [
    Facing::Flip,
    Facing::Rotate,
    Facing::FourWay,
    Facing::EightWay,
    Facing::Fixed,
];
const QUARTERS: [Quarter; 4] = [Quarter::Right, Quarter::Down, Quarter::Left, Quarter::Up];
const HEALTH_BARS: [HealthBar; 3] = [HealthBar::Never, HealthBar::WhenHurt, HealthBar::Always];

#[godot_api(secondary)]
impl HordeAgentType {
    /// The art is mirrored while the agent heads away from the side that it faces.
    #[constant]
    const FACING_FLIP: i64 = 0;
    /// The art turns to the agent's heading.
    #[constant]
    const FACING_ROTATE: i64 = 1;
    /// Animations are chosen by the endings `_right`, `_down`, `_left` and `_up`. A missing side is the other one mirrored.
    #[constant]
    const FACING_FOUR_WAY: i64 = 2;
    /// As [constant FACING_FOUR_WAY], with `_down_right`, `_down_left`, `_up_left` and `_up_right` too.
    #[constant]
    const FACING_EIGHT_WAY: i64 = 3;
    /// The art is always drawn as it is.
    #[constant]
    const FACING_FIXED: i64 = 4;

    /// The art faces right.
    #[constant]
    const ART_FACES_RIGHT: i64 = 0;
    /// The art faces down the screen.
    #[constant]
    const ART_FACES_DOWN: i64 = 1;
    /// The art faces left.
    #[constant]
    const ART_FACES_LEFT: i64 = 2;
    /// The art faces up the screen.
    #[constant]
    const ART_FACES_UP: i64 = 3;

    /// No health bar.
    #[constant]
    const HEALTH_BAR_NEVER: i64 = 0;
    /// A health bar once the agent has lost health.
    #[constant]
    const HEALTH_BAR_WHEN_HURT: i64 = 1;
    /// A health bar at all times.
    #[constant]
    const HEALTH_BAR_ALWAYS: i64 = 2;
}

impl ToCore for Color {
    type Core<'a> = Vec4;
    fn core(&self) -> Vec4 {
        Vec4::new(self.r, self.g, self.b, self.a)
    }
}

impl HordeAgentType {
    /// `clips` are those of its texture or frames.
    pub fn art(&self, mut clips: Vec<Clip>) -> Art {
        for frame in clips.iter_mut().flat_map(|clip| &mut clip.frames) {
            frame.seconds /= self.animation_speed;
        }
        let badge = |color: Color, centre: Vector2, size: Vector2| Badge {
            color: color.core(),
            centre: centre.core(),
            size: size.core(),
        };
        let bar_shows = HEALTH_BARS[self.health_bar as usize];
        Art {
            clips,
            roles: Roles {
                idle: self.idle_animation.to_string(),
                walk: self.walk_animation.to_string(),
                attack: self.attack_animation.to_string(),
                death: self.death_animation.to_string(),
            },
            facing: FACINGS[self.facing as usize],
            faces: QUARTERS[self.art_faces as usize],
            offset: self.offset.core(),
            scale: self.scale.core(),
            tint: self.tint.core(),
            staggered: self.stagger_animations,
            walk_speed: self.max_speed,
            flash_color: self.flash_color.core(),
            flash_seconds: self.flash_duration,
            shadow: badge(self.shadow_color, self.shadow_offset, self.shadow_size),
            bar: match bar_shows {
                HealthBar::Never => Badge::default(),
                _ => badge(
                    self.health_bar_color,
                    self.health_bar_offset,
                    self.health_bar_size,
                ),
            },
            bar_shows,
            batch: 0,
        }
    }

    pub(super) fn check_art(&self) -> Checked {
        let choice =
            |name, value: i64, count: usize| check::within(name, value, 0..=count as i64 - 1);
        choice("facing", self.facing, FACINGS.len())?;
        choice("art_faces", self.art_faces, QUARTERS.len())?;
        choice("health_bar", self.health_bar, HEALTH_BARS.len())?;
        check::within("z_index", self.z_index, -4096..=4096)?;
        check::within("animation_speed", self.animation_speed, 0.0..=1000.0)?;
        check::within("flash_duration", self.flash_duration, 0.0..=60.0)?;
        check::point("offset", self.offset.core())?;
        check::point("shadow_offset", self.shadow_offset.core())?;
        check::point("health_bar_offset", self.health_bar_offset.core())?;
        for axis in 0..2 {
            check::within("scale", self.scale.core()[axis], -MAX_SCALE..=MAX_SCALE)?;
            check::length("shadow_size", self.shadow_size.core()[axis])?;
            check::length("health_bar_size", self.health_bar_size.core()[axis])?;
        }
        let colors = [
            ("tint", self.tint),
            ("flash_color", self.flash_color),
            ("shadow_color", self.shadow_color),
            ("health_bar_color", self.health_bar_color),
        ];
        match colors
            .into_iter()
            .find(|(_, color)| !color.core().is_finite())
        {
            Some((name, color)) => check::refuse(name, "finite", color),
            None => Ok(()),
        }
    }
}
