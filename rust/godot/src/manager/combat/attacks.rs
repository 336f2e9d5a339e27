//! Tells the core which nodes agents attack, and the game what they attacked.

use flowfield_core::check;
use flowfield_core::combat::{Attack, Mark, Victim};
use flowfield_core::crowd::TEAM_COUNT;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::convert::{ToCore, ToEngine, packed};
use crate::logged::{Logged, attempt};
use crate::manager::FlowFieldManager;
use crate::node_argument::NodeArgument;

const DEFAULT_TARGET_RADIUS: f32 = 8.0;

pub(super) struct Marks {
    target_radius: f32,
    teams: FxHashMap<InstanceId, u8>,
    /// The node behind each of the core's marks.
    nodes: Vec<InstanceId>,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            target_radius: DEFAULT_TARGET_RADIUS,
            teams: FxHashMap::default(),
            nodes: Vec::new(),
        }
    }
}

accessors!(get_target_radius, set_target_radius);

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Puts the [member target], or a node given to [method register_body], on a team from 0 to 31, whose agents then do not attack it. At -1, as at first, all agents do.
    #[func]
    fn set_node_team(&mut self, node: NodeArgument<Node2D>, team: i64) {
        attempt("set_node_team", || {
            let id = node.present("node")?.instance_id();
            let team = check::within("team", team, -1..=i64::from(TEAM_COUNT) - 1)?;
            let teams = &mut self.combat.marks.teams;
            // Only when the map would grow, so that each call pays for one node.
            if teams.len() == teams.capacity() {
                teams.retain(|known, _| known.lookup_validity());
            }
            match u8::try_from(team) {
                Ok(team) => teams.insert(id, team),
                Err(_) => teams.remove(&id),
            };
            Ok(())
        });
    }

    #[func]
    pub(crate) fn get_target_radius(&self) -> f32 {
        self.combat.marks.target_radius
    }

    #[func]
    pub(crate) fn set_target_radius(&mut self, value: f32) {
        if let Some(radius) = check::length("target_radius", value).logged("target_radius") {
            self.combat.marks.target_radius = radius;
        }
    }
}

impl FlowFieldManager {
    /// The registered bodies have been placed for this tick.
    pub(super) fn place_marks(&mut self) {
        let target = self.get_target().filter(|target| {
            let is_present = target.is_inside_tree() || !self.base().is_inside_tree();
            is_present && !self.solids.active.contains(&target.instance_id())
        });
        let Marks {
            target_radius,
            teams,
            nodes,
        } = &mut self.combat.marks;
        let target = target.map(|node| {
            (
                node.instance_id(),
                node.get_global_position().core(),
                *target_radius,
            )
        });
        let solids = self.solids.active.iter().zip(&self.world.discs);
        let solids = solids.map(|(&node, disc)| (node, disc.position, disc.radius));
        nodes.clear();
        self.world.combat.marks.clear();
        for (node, position, radius) in target.into_iter().chain(solids) {
            let team = teams.get(&node).copied();
            let mark = Mark {
                position,
                radius,
                team,
            };
            if mark.check().is_ok() {
                nodes.push(node);
                self.world.combat.marks.push(mark);
            }
        }
    }

    pub(super) fn signal_attacks(&mut self) {
        let alike = |a: &Attack, b: &Attack| match (a.victim, b.victim) {
            (Victim::Agent(_), Victim::Agent(_)) | (Victim::Wall(_), Victim::Wall(_)) => true,
            (a, b) => a == b,
        };
        let batches = self.world.combat.report().attacks.chunk_by(alike);
        let signals: Vec<_> = batches.filter_map(|batch| self.signal_for(batch)).collect();
        for (name, arguments) in signals {
            self.queue_signal(name, &arguments);
        }
    }

    /// `batch` holds the attacks on agents, on walls, or on one mark.
    fn signal_for(&self, batch: &[Attack]) -> Option<(&'static str, Vec<Variant>)> {
        let ids = packed(batch.iter().map(|attack| attack.id.0)).to_variant();
        let damages = batch.iter().map(|attack| attack.damage);
        let victims = batch.iter().map(|attack| attack.victim);
        Some(match batch[0].victim {
            Victim::Mark(mark) => {
                let node =
                    Gd::<Node2D>::try_from_instance_id(self.combat.marks.nodes[mark]).ok()?;
                let damage: f64 = damages.map(f64::from).sum();
                (
                    "node_attacked",
                    vec![node.to_variant(), ids, damage.to_variant()],
                )
            }
            Victim::Wall(_) => {
                let cells = victims.filter_map(|victim| Some(victim.cell()?.engine()));
                let cells: Array<Vector2i> = cells.collect();
                (
                    "walls_attacked",
                    vec![ids, cells.to_variant(), packed(damages).to_variant()],
                )
            }
            Victim::Agent(_) => {
                let victims = packed(victims.map(|victim| victim.agent().unwrap_or_default().0));
                ("agents_attacked", vec![ids, victims.to_variant()])
            }
        })
    }
}
