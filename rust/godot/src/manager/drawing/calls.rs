//! What a script can set and ask about how agents look.

use std::collections::HashMap;

use flowfield_core::check::{self, Checked};
use flowfield_core::crowd::AgentId;
use flowfield_core::looks::moment;
use flowfield_core::world::World;
use godot::meta::PackedElement;
use godot::prelude::*;

use crate::convert::{ToCore, packed};
use crate::logged::Logged;
use crate::manager::FlowFieldManager;

accessors!(set_y_sort_precision);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Multiplies the agents' colours by `tint`, on top of their type's. Each channel is from 0 to 1, and is kept in 8 bits.
    #[func]
    fn set_agent_tint(&mut self, ids: PackedInt64Array, tint: Color) {
        let World { crowd, looks, .. } = &mut self.world;
        looks
            .set_tint(crowd, ids.core(), tint.core())
            .logged("set_agent_tint");
    }

    /// The agents' own tints in the order asked, with white for a dead id.
    #[func]
    fn get_agent_tints(&self, ids: PackedInt64Array) -> PackedColorArray {
        self.read_looks(&ids, Color::WHITE, |id| {
            let [red, green, blue, alpha] = self.world.looks.tint(id).into();
            Color::from_rgba(red, green, blue, alpha)
        })
    }

    /// Draws the agents at `scale` times their type's size, from 0 to 1,000. Their discs stay as they are.
    #[func]
    fn set_agent_scale(&mut self, ids: PackedInt64Array, scale: f32) {
        let World { crowd, looks, .. } = &mut self.world;
        looks
            .set_scale(crowd, ids.core(), scale)
            .logged("set_agent_scale");
    }

    /// The agents' own scales in the order asked, with 0 for a dead id.
    #[func]
    fn get_agent_scales(&self, ids: PackedInt64Array) -> PackedFloat32Array {
        self.read_looks(&ids, 0.0, |id| self.world.looks.scale(id))
    }

    /// Plays an animation of the agents' [member HordeAgentType.sprite_frames] from its start, in place of idling, walking and attacking. It ends by itself unless it loops. For directional clips such as `cast_left`, pass `cast`.
    #[func]
    fn play_animation(&mut self, ids: PackedInt64Array, animation: StringName) {
        self.play(ids.core(), &animation.to_string())
            .logged("play_animation");
    }

    /// Ends a [method play_animation].
    #[func]
    fn stop_animation(&mut self, ids: PackedInt64Array) {
        self.world.looks.stop(&self.world.crowd, ids.core());
    }

    /// How many agents the last frame drew, the dying included: those in or close to the view of a camera.
    #[func]
    fn get_drawn_count(&self) -> i64 {
        let is_drawing = self.drawing.canvas.is_some() && self.base().is_visible_in_tree();
        if is_drawing {
            self.drawing.painter.picture().instances as i64
        } else {
            0
        }
    }

    #[func]
    pub(crate) fn set_y_sort_precision(&mut self, value: f32) {
        let precision = check::within("y_sort_precision", value, 0.01..=100_000.0);
        self.y_sort_precision = precision
            .logged("y_sort_precision")
            .unwrap_or(self.y_sort_precision);
    }
}

impl FlowFieldManager {
    fn read_looks<T: PackedElement + Copy>(
        &self,
        ids: &PackedInt64Array,
        dead: T,
        read: impl Fn(AgentId) -> T,
    ) -> PackedArray<T> {
        let slots = self.world.crowd.slots();
        packed(
            ids.core()
                .iter()
                .map(|&id| if slots.is_alive(id) { read(id) } else { dead }),
        )
    }

    fn play(&mut self, ids: &[AgentId], animation: &str) -> Checked {
        self.follow_type_edits();
        self.take_in_art();
        let (crowd, outfit) = (&mut self.world.crowd, &self.drawing.outfit);
        let mut actions = HashMap::new();
        let mut plays = Vec::with_capacity(ids.len());
        let mut last = None;
        for &id in ids {
            let Some(row) = crowd.row_of(id) else {
                continue;
            };
            let kind = crowd.cohort_at(row).kind;
            let action = match last {
                Some((known, action)) if known == kind => Some(action),
                _ => *actions
                    .entry(kind)
                    .or_insert_with(|| outfit.art(kind).action(animation)),
            };
            let Some(action) = action else {
                let names: Vec<_> = outfit
                    .art(kind)
                    .clips
                    .iter()
                    .map(|clip| &clip.name)
                    .collect();
                return check::refuse(
                    "animation",
                    format_args!("one of {names:?}"),
                    format_args!("{animation:?}"),
                );
            };
            last = Some((kind, action));
            plays.push((id, action));
        }
        let now = moment(&self.world, 1.0);
        for (id, action) in plays {
            self.world.looks.play(id, action, now);
        }
        Ok(())
    }
}
