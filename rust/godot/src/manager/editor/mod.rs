//! The editor's preview and warnings, and the debugger's monitors.
//!
//! Nothing tells of edits to tiles, so the scene is surveyed again and again. The preview has a
//! terrain of its own: it changes no node and no property, and so nothing that is saved.

mod monitors;
mod survey;

use std::time::Instant;

use godot::prelude::*;

use super::FlowFieldManager;
use super::lifecycle::{Event, in_editor};
use super::overlay::{Costs, Pace};
use survey::Survey;

#[derive(Default)]
pub(super) struct Preview {
    survey: Option<Survey>,
    costs: Option<Costs>,
    warnings: Vec<String>,
    pace: Pace,
}

#[godot_api(secondary)]
impl FlowFieldManager {
    /// The configuration warnings that the editor would show for the scene as it is now, for levels that are built in code. It reads the whole level, so do not call it in every frame.
    #[func]
    fn get_setup_warnings(&mut self) -> PackedStringArray {
        let (_, warnings) = self.survey().examine(&self.world.terrain);
        warnings.iter().map(GString::from).collect()
    }
}

impl FlowFieldManager {
    pub(super) fn editor_event(&mut self, event: Event) {
        match event {
            Event::EnteredTree | Event::LeavingTree if !in_editor() => monitors::update(),
            Event::LeavingTree => self.preview = Preview::default(),
            Event::Frame if in_editor() && self.preview.pace.is_due() => self.update_preview(),
            _ => {}
        }
    }

    pub(super) fn configuration_warnings(&self) -> PackedStringArray {
        self.preview.warnings.iter().map(GString::from).collect()
    }

    fn update_preview(&mut self) {
        let start = Instant::now();
        let survey = self.survey();
        self.preview.pace = Pace::after_work_since(start);
        let is_shown = self.editor_preview && self.base().is_visible_in_tree();
        if self.preview.survey.as_ref() == Some(&survey) && is_shown == self.preview.costs.is_some()
        {
            return;
        }
        let (terrain, warnings) = survey.examine(&self.world.terrain);
        let kept = self.preview.costs.take();
        self.preview.costs =
            is_shown.then(|| kept.unwrap_or_else(|| Costs::new(self.base().get_canvas())));
        if let Some(costs) = &mut self.preview.costs {
            costs.forget();
            costs.show(&terrain, terrain.grid().cells());
        }
        (self.preview.survey, self.preview.warnings) = (Some(survey), warnings);
        let spawners = self.spawners();
        let mut this = self.base_mut();
        this.update_configuration_warnings();
        for mut spawner in spawners {
            spawner.update_configuration_warnings();
        }
    }
}
