//! Questions about ways and lines of sight, which need no field.

use flowfield_core::check::{self, Checked};
use flowfield_core::terrain::{Body, GroundId};
use godot::prelude::*;

use super::FlowFieldManager;
use super::terrain::checked_cells;
use crate::agent_type::HordeAgentType;
use crate::convert::ToCore;
use crate::logged::attempt;

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Whether walls on `cells` would cover or cut off any of the points `from`, or any living agent. The points are judged for a small walker on the main field, and each agent by its own size, terrain costs and field. What is cut off already does not count. It changes nothing, and is cheap enough for every mouse move.
    #[func]
    fn would_block(&mut self, cells: Rect2i, from: PackedVector2Array) -> bool {
        self.prepare();
        self.blocks("would_block", cells, &from, Ok(Body::SMALL_WALKER))
    }

    /// As [method would_block], with the points judged for an agent of `type`, such as a boss that is yet to come.
    #[func]
    fn would_block_type(
        &mut self,
        cells: Rect2i,
        from: PackedVector2Array,
        r#type: Option<Gd<HordeAgentType>>,
    ) -> bool {
        self.prepare();
        let body = self.body_of(r#type);
        self.blocks("would_block_type", cells, &from, body)
    }

    /// Whether a small walker can get from one point to the other. Breakable walls are no hindrance. No point in a wall is reachable.
    #[func]
    fn is_reachable(&mut self, from: Vector2, to: Vector2) -> bool {
        self.follow_position();
        self.reaches("is_reachable", from, to, Ok(Body::SMALL_WALKER))
    }

    /// As [method is_reachable], for an agent of `type`, with its size and terrain costs.
    #[func]
    fn is_reachable_by(
        &mut self,
        from: Vector2,
        to: Vector2,
        r#type: Option<Gd<HordeAgentType>>,
    ) -> bool {
        self.prepare();
        let body = self.body_of(r#type);
        self.reaches("is_reachable_by", from, to, body)
    }

    /// Whether the straight line between two points meets no wall, breakable or not, not even at a corner.
    #[func]
    fn has_line_of_sight(&mut self, from: Vector2, to: Vector2) -> bool {
        self.follow_position();
        attempt("has_line_of_sight", || {
            let (from, to) = (
                check::point("from", from.core())?,
                check::point("to", to.core())?,
            );
            Ok(self
                .world
                .terrain
                .ground(GroundId::WALKING)
                .has_line_of_sight(from, to))
        })
    }
}

impl FlowFieldManager {
    fn body_of(&mut self, resource: Option<Gd<HordeAgentType>>) -> Checked<Body> {
        let kind = self.kind_for(resource)?;
        let kind = &self.world.crowd.kinds()[kind.0 as usize];
        let ground = self.world.terrain.ground_for(&kind.costs);
        Ok(Body::new(ground, kind.radius, self.world.terrain.grid()))
    }

    fn blocks(
        &mut self,
        call: &str,
        cells: Rect2i,
        from: &PackedVector2Array,
        body: Checked<Body>,
    ) -> bool {
        self.follow_targets();
        attempt(call, || {
            self.world.would_block(
                checked_cells("the size of cells", cells)?,
                body?,
                from.core(),
            )
        })
    }

    fn reaches(&mut self, call: &str, from: Vector2, to: Vector2, body: Checked<Body>) -> bool {
        attempt(call, || {
            let (from, to) = (
                check::point("from", from.core())?,
                check::point("to", to.core())?,
            );
            Ok(self.world.terrain.is_reachable(body?, from, to))
        })
    }
}
