//! Finding agents by place.

use flowfield_core::check::{self, Checked};
use flowfield_core::combat::{Area, MAX_HITS, Priority};
use godot::prelude::*;

use super::filter::{ALL_TEAMS, TypeChoice};
use crate::convert::{ToCore, ToEngine};
use crate::manager::FlowFieldManager;

/// In the order of their constants.
const PRIORITIES: [Priority; 5] = [
    Priority::First,
    Priority::Last,
    Priority::Nearest,
    Priority::Strongest,
    Priority::Weakest,
];

#[godot_api(secondary)]
impl FlowFieldManager {
    /// The `teams` mask of a query that lets every team through. Team `n` is the bit `1 << n`.
    #[constant]
    const ALL_TEAMS: i64 = ALL_TEAMS;
    /// For [method query_best]: the agent with the least way to go to its goal.
    #[constant]
    const PRIORITY_FIRST: i64 = Priority::First as i64;
    /// For [method query_best]: the agent with the most way to go to its goal.
    #[constant]
    const PRIORITY_LAST: i64 = Priority::Last as i64;
    /// For [method query_best]: the agent whose centre is nearest.
    #[constant]
    const PRIORITY_NEAREST: i64 = Priority::Nearest as i64;
    /// For [method query_best]: the agent with the most health left.
    #[constant]
    const PRIORITY_STRONGEST: i64 = Priority::Strongest as i64;
    /// For [method query_best]: the agent with the least health left.
    #[constant]
    const PRIORITY_WEAKEST: i64 = Priority::Weakest as i64;

    /// The agents whose discs touch a circle. As in every query, `teams` is a mask with the bit `1 << n` for each team `n` to find, and `types` is null for all, one [HordeAgentType] or an array of them.
    #[func]
    fn query_circle(
        &mut self,
        center: Vector2,
        radius: f32,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> PackedInt64Array {
        self.query_area(
            "query_circle",
            Area::circle(center.core(), radius),
            teams,
            &types,
        )
    }

    /// The agents whose discs touch a rectangle. See [method query_circle] for `teams` and `types`.
    #[func]
    fn query_rect(
        &mut self,
        rect: Rect2,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> PackedInt64Array {
        self.query_area("query_rect", Area::rect(rect.core()), teams, &types)
    }

    /// The agents whose discs touch a slice of a circle, which points along `direction` and is `angle` radians from side to side, from 0 to `TAU`. See [method query_circle] for `teams` and `types`.
    #[func]
    fn query_cone(
        &mut self,
        origin: Vector2,
        direction: Vector2,
        radius: f32,
        angle: f32,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> PackedInt64Array {
        let cone = Area::cone(origin.core(), direction.core(), radius, angle);
        self.query_area("query_cone", cone, teams, &types)
    }

    /// The agents that a disc of `radius` touches as it moves along a segment, first hit first. A radius of 0 makes it a ray. Walls do not stop it. See [method query_circle] for `teams` and `types`.
    #[func]
    fn query_segment(
        &mut self,
        from: Vector2,
        to: Vector2,
        radius: f32,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> PackedInt64Array {
        self.filtered("query_segment", teams, &types, |world, filter| {
            Ok(world
                .query_segment(from.core(), to.core(), radius, filter)?
                .engine())
        })
    }

    /// [method query_segment] for thousands of bullets at once. Returns `max_hits` ids for each bullet in turn, first hit first, filled up with 0. The result can go straight to [method damage], which skips 0. It holds at most 16,777,216 ids.
    #[func]
    fn query_segments(
        &mut self,
        from: PackedVector2Array,
        to: PackedVector2Array,
        radius: f32,
        #[opt(default = 1)] max_hits: i64,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> PackedInt64Array {
        self.filtered("query_segments", teams, &types, |world, filter| {
            let max_hits = check::within("max_hits", max_hits, 1..=MAX_HITS as i64)? as usize;
            Ok(world
                .query_segments(from.core(), to.core(), radius, max_hits, filter)?
                .engine())
        })
    }

    /// Up to `count` agents whose centres are within `max_distance`, nearest first. See [method query_circle] for `teams` and `types`.
    #[func]
    fn query_nearest(
        &mut self,
        position: Vector2,
        count: i64,
        #[opt(default = f32::INFINITY)] max_distance: f32,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> PackedInt64Array {
        self.filtered("query_nearest", teams, &types, |world, filter| {
            let count = check::within("count", count, 0..=i64::MAX)?
                .try_into()
                .unwrap_or(usize::MAX);
            Ok(world
                .query_nearest(position.core(), count, max_distance, filter)?
                .engine())
        })
    }

    /// The agent that a tower should shoot, of those whose discs touch a circle, or 0 if there is none. `priority` is [constant PRIORITY_FIRST] or one of its kin, and of equals the nearest wins. See [method query_circle] for `teams` and `types`.
    #[func]
    fn query_best(
        &mut self,
        position: Vector2,
        radius: f32,
        priority: i64,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> i64 {
        self.follow_position();
        self.filtered("query_best", teams, &types, |world, filter| {
            let priority = PRIORITIES
                [check::within("priority", priority, 0..=PRIORITIES.len() as i64 - 1)? as usize];
            Ok(world
                .query_best(position.core(), radius, priority, filter)?
                .0)
        })
    }

    /// Those of `ids` that are of the given teams and types, in the same order. It also knows the agents that the last tick reported dead or removed on arrival. See [method query_circle] for `teams` and `types`.
    #[func]
    fn filter_agents(
        &mut self,
        ids: PackedInt64Array,
        #[opt(default = ALL_TEAMS)] teams: i64,
        #[opt(default = TypeChoice::default())] types: TypeChoice,
    ) -> PackedInt64Array {
        let records: Vec<_> = ids
            .core()
            .iter()
            .filter_map(|&id| self.record_of(id))
            .collect();
        self.filtered("filter_agents", teams, &types, |_, filter| {
            let admitted = records
                .iter()
                .filter(|record| filter.admits(record.team, record.kind));
            Ok(admitted
                .map(|record| record.id)
                .collect::<Vec<_>>()
                .engine())
        })
    }
}

impl FlowFieldManager {
    #[inline]
    fn query_area(
        &mut self,
        call: &str,
        area: Checked<Area>,
        teams: i64,
        types: &TypeChoice,
    ) -> PackedInt64Array {
        self.filtered(call, teams, types, |world, filter| {
            Ok(world.query_area(area?, filter).engine())
        })
    }
}
