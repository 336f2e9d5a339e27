//! Tells each subject what happens to the node, and emits the signals that they queue.

use std::collections::VecDeque;

use flowfield_core::crowd::KindId;
use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification as Notice;
use godot::prelude::*;

use super::FlowFieldManager;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Event {
    EnteredTree,
    /// Before the parent's `_ready`. If the manager has a script, both before and after its `_ready`.
    Ready,
    LeavingTree,
    /// Each drawn frame, after the scripts' `_process`, and also while paused.
    Frame,
    /// Each physics frame that is not paused, after the scripts' `_physics_process` and any ticks.
    PhysicsFrame,
    BeforeTick,
    AfterTick,
    /// Agents were spawned, despawned or teleported by a call, perhaps inside a physics callback.
    AgentsChanged,
    /// A type is new or was edited.
    TypeChanged(KindId),
    /// The whole world was replaced, and kinds renumbered. Each kind's `TypeChanged` follows.
    Loaded,
}

/// Signals wait here until the manager is no longer borrowed, as a handler may call or free it.
#[derive(Default)]
pub(super) struct SignalQueue(VecDeque<(InstanceId, &'static str, Vec<Variant>)>);

#[godot_api]
impl INode2D for FlowFieldManager {
    // Notifications, unlike `ready` and `process`, still arrive if a script extends the manager.
    fn on_notification(&mut self, notice: Notice) {
        match notice {
            Notice::ENTER_TREE => {
                self.base_mut().set_physics_process_internal(!in_editor());
                self.base_mut().set_process_internal(true);
                self.follow_paused_frames(!in_editor());
                self.announce(Event::EnteredTree);
            }
            // The `_ready` of a script on the manager runs before this node hears of being ready.
            Notice::POST_ENTER_TREE
                if !self.base().is_node_ready() && self.base().get_script().is_some() =>
            {
                self.announce(Event::Ready)
            }
            Notice::READY => self.announce(Event::Ready),
            Notice::EXIT_TREE => {
                self.follow_paused_frames(false);
                self.announce(Event::LeavingTree);
            }
            Notice::INTERNAL_PHYSICS_PROCESS => {
                let seconds = self.base().get_physics_process_delta_time();
                self.defer("physics_frame", move |this| {
                    Self::run_physics_frame(this, seconds)
                });
            }
            Notice::INTERNAL_PROCESS => self.defer("frame", Self::run_frame),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.configuration_warnings()
    }
}

impl FlowFieldManager {
    pub(super) fn announce(&mut self, event: Event) {
        self.level_event(event);
        self.obstacle_nodes_event(event);
        self.spawners_event(event);
        self.fields_event(event);
        self.solids_event(event);
        self.combat_event(event);
        self.bodies_event(event);
        self.drawing_event(event);
        self.overlay_event(event);
        self.editor_event(event);
    }

    /// The signal is emitted after the tick, or at the end of the frame if none is running.
    pub(super) fn queue_signal(&mut self, name: &'static str, arguments: &[Variant]) {
        self.queue_signal_of(self.base().instance_id(), name, arguments);
    }

    /// As [`Self::queue_signal`], for a signal of a node that works for the manager.
    pub(super) fn queue_signal_of(
        &mut self,
        node: InstanceId,
        name: &'static str,
        arguments: &[Variant],
    ) {
        self.signals.0.push_back((node, name, arguments.to_vec()));
    }

    /// Returns whether the manager outlived the handlers.
    pub(super) fn emit_queued(this: &mut Gd<Self>) -> bool {
        while this.is_instance_valid() {
            let Some((node, name, arguments)) = this.bind_mut().signals.0.pop_front() else {
                return true;
            };
            // An earlier handler may have freed a node that this signal is about.
            let is_freed =
                |value: &Variant| value.get_type() == VariantType::OBJECT && !value.booleanize();
            if !arguments.iter().any(is_freed)
                && let Ok(mut node) = Gd::<Object>::try_from_instance_id(node)
            {
                node.emit_signal(name, &arguments);
            }
        }
        false
    }

    /// Runs `work` once the scripts have had this frame, unless the manager is gone by then.
    pub(super) fn defer(&self, name: &'static str, work: impl Fn(Gd<Self>) + 'static) {
        self.callback(name, work).call_deferred(&[]);
    }

    /// A callable that does not borrow the manager, and is void once the manager is freed.
    pub(super) fn callback(
        &self,
        name: &'static str,
        work: impl Fn(Gd<Self>) + 'static,
    ) -> Callable {
        let id = self.base().instance_id();
        Callable::from_fn(name, move |_| {
            if let Ok(this) = Gd::try_from_instance_id(id) {
                work(this);
            }
        })
    }

    /// A paused node is not notified of frames, but the game's camera may still move.
    fn follow_paused_frames(&mut self, follow: bool) {
        let mut tree = self.base().get_tree();
        if let Some(listener) = self.clock.frame_listener.take() {
            tree.disconnect("process_frame", &listener);
        }
        if follow {
            let listener = self.callback("paused_frame", |this| {
                if this.is_inside_tree() && !this.can_process() {
                    Self::run_frame(this);
                }
            });
            tree.connect("process_frame", &listener);
            self.clock.frame_listener = Some(listener);
        }
    }

    fn run_frame(mut this: Gd<Self>) {
        if this.is_inside_tree() {
            this.bind_mut().prepare();
            this.bind_mut().announce(Event::Frame);
            Self::emit_queued(&mut this);
        }
    }

    /// Takes in what can change with no call to the manager: its position, and its types.
    pub(super) fn prepare(&mut self) {
        self.follow_position();
        self.follow_type_edits();
    }
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}
