//! What an agent heads for when it is not simply on its way: near a goal, cut off, or off the field.

use fearless_simd::Level;
use glam::{IVec2, Vec2};

use super::{ARRIVES, BLENDED, CUT_OFF, STRAIGHT_ON};
use crate::field::Fields;
use crate::field::escape::for_each_exit;
use crate::field::goal::Goal;
use crate::field::lattice::{Anchor, Lattice, plain_cost};
use crate::field::plan::{End, range_of};

use crate::field::solve::{FAR, Reader, STRANDED, Solve, Task, UNREACHED};
use crate::field::view::View;
use crate::terrain::Terrain;

/// Where an agent heads when it needs no blending.
#[derive(Clone, Copy)]
pub struct Heading {
    pub flags: u32,
    pub target: Vec2,
    /// The route cost left at the target.
    pub base: u32,
}

impl Heading {
    const NOWHERE: Self = Self {
        flags: 0,
        target: Vec2::ZERO,
        base: 0,
    };
}

/// One group's route, with what most lookups need at hand.
pub struct Source<'a> {
    reader: Reader<'a>,
    pub lattice: &'a Lattice,
    solve: &'a Solve,
    task: Task<'a>,
    goals: &'a [Goal],
    /// The highest cost at which agents move.
    range: u32,
    /// The only end, and where agents that see it head.
    pub sole: Option<(IVec2, Heading)>,
    /// Nodes that cost less are in range, and neither far nor cut off.
    pub ordinary_below: u32,
    /// [`ARRIVES`], unless the goals have moved on.
    arrives: u32,
    /// How far from its node an agent can stand, in world units.
    slack: f32,
    last_end: (Anchor, Option<End>),
}

impl<'a> Source<'a> {
    pub fn new(fields: &'a Fields, view: &View, terrain: &'a Terrain, simd: Level) -> Option<Self> {
        let field = fields.fields.get(view.field)?.as_ref()?;
        let (route, land) = (
            field.routes.get(view.route)?,
            fields.workshop.layers.get(view.layer)?.land(terrain),
        );
        let (lattice, orders) = (land.lattice(), field.orders_for(view.purpose));
        let cell_size = lattice.grid.cell_size;
        let mut source = Self {
            reader: route.solve.reader(),
            lattice,
            solve: &route.solve,
            task: route.task(land, simd),
            goals: if view.chases {
                &field.aimed
            } else {
                &orders.goals
            },
            range: range_of(lattice, orders),
            sole: None,
            ordinary_below: FAR,
            arrives: if field.is_on_target || !view.chases {
                ARRIVES
            } else {
                0
            },
            slack: (lattice.width as f32 / 2.0 * cell_size - view.radius)
                .clamp(0.0, 0.45 * cell_size),
            last_end: (Anchor::NONE, None),
        };
        if let Some(end) = route.ends.sole()
            && !source.flees()
            && source.goals[end.goal].is_point()
        {
            source.sole = Some((end.node, source.toward(end, Vec2::ZERO)));
        }
        if !source.flees() {
            source.ordinary_below = FAR.min(source.range.saturating_add(1));
        }
        Some(source)
    }

    fn flees(&self) -> bool {
        self.task.request.safe_from.is_some()
    }

    /// `cost` and `anchor` are those of `node`, if that is in the lattice.
    #[inline]
    pub fn heading(&mut self, node: IVec2, cost: u32, anchor: Anchor, position: Vec2) -> Heading {
        let (lattice, last) = (self.lattice, anchor.node());
        let is_on_edge = || node.min_element() == 0 || (lattice.size - node).min_element() == 1;
        if !lattice.contains(node) {
            self.outside(node, position)
        } else if cost == UNREACHED && !self.task.land.is_open(node) {
            self.escape(position)
        } else if self.flees() && !lattice.grid.bounded && last == node && is_on_edge() {
            self.outside(node, position)
        } else if cost == UNREACHED || (cost > self.range && !self.flees()) {
            Heading::NOWHERE
        } else if cost == FAR {
            Heading {
                flags: STRAIGHT_ON,
                target: lattice.position(self.solve.after_far_node(self.task, node)),
                base: FAR,
            }
        } else if cost >= STRANDED && self.reader.anchor(last) != anchor {
            Heading {
                flags: BLENDED | CUT_OFF,
                ..Heading::NOWHERE
            }
        } else {
            let heading = self.toward_last_node(anchor, cost, position);
            let is_plain = cost == heading.base + plain_cost(last - node);
            Heading {
                flags: heading.flags | if is_plain { 0 } else { BLENDED },
                ..heading
            }
        }
    }

    /// `anchor` is where the route from a node of this `cost` stops.
    fn toward_last_node(&mut self, anchor: Anchor, cost: u32, position: Vec2) -> Heading {
        let (node, goals) = (anchor.node(), &self.task.request.goals);
        if cost < STRANDED && !self.flees() {
            if self.last_end.0 != anchor {
                self.last_end = (anchor, self.task.ends.at(self.lattice, goals, node));
            }
            return self
                .last_end
                .1
                .map_or(Heading::NOWHERE, |end| self.toward(end, position));
        }
        let (base, centre) = (
            self.reader.cost(self.lattice.clamp(node)),
            self.lattice.position(node),
        );
        let (flags, target) = match self.goals {
            _ if self.flees() => (0, if cost == 0 { position } else { centre }),
            [goal] => (CUT_OFF, self.closest_stand(goal, centre)),
            _ => (CUT_OFF, centre),
        };
        Heading {
            flags: flags | STRAIGHT_ON | self.arrives,
            target,
            base,
        }
    }

    fn toward(&self, end: End, position: Vec2) -> Heading {
        let goal = &self.goals[end.goal];
        let target = if end.is_substitute {
            self.closest_stand(goal, self.lattice.position(end.node))
        } else if goal.is_point() {
            goal.centre
        } else if goal.distance(position) == 0.0 || !self.lattice.contains(end.node) {
            goal.nearest(position)
        } else {
            self.lattice.position(end.node)
        };
        Heading {
            flags: STRAIGHT_ON | self.arrives,
            target,
            base: end.cost,
        }
    }

    fn closest_stand(&self, goal: &Goal, node: Vec2) -> Vec2 {
        goal.nearest(node)
            .clamp(node - self.slack, node + self.slack)
    }

    #[inline]
    fn outside(&self, node: IVec2, position: Vec2) -> Heading {
        let edge = self.lattice.clamp(node);
        if self.lattice.grid.bounded {
            return self.escape(position);
        }
        let Some((goal, mut heading)) = self
            .sole
            .filter(|_| self.range == u32::MAX && self.task.ends.beyond.is_empty())
        else {
            return self.straight_for_nearest_goal(position);
        };
        if self.task.ends.points[0].1.is_substitute {
            heading.flags &= !ARRIVES;
        }
        // Walls in the way add as much to its rank as to the ranks of those just inside.
        let cost = self.reader.cost(edge);
        if cost < FAR {
            heading.base = cost.saturating_sub(plain_cost(goal - edge));
        }
        heading
    }

    fn straight_for_nearest_goal(&self, position: Vec2) -> Heading {
        let way = |goal: &Goal| goal.distance(position) + goal.cost;
        let Some(goal) = self.goals.iter().min_by(|a, b| way(a).total_cmp(&way(b))) else {
            return Heading::NOWHERE;
        };
        let target = goal.nearest(position);
        if self.range != u32::MAX && self.lattice.cost_of(way(goal)) > self.range {
            Heading::NOWHERE
        } else if self.flees() {
            Heading {
                flags: STRAIGHT_ON,
                target: 2.0 * position - target,
                base: 0,
            }
        } else {
            Heading {
                flags: STRAIGHT_ON | self.arrives,
                target,
                base: self.lattice.cost_of(goal.cost).min(FAR),
            }
        }
    }

    #[inline(never)]
    fn escape(&self, position: Vec2) -> Heading {
        let mut best: Option<(u32, Vec2)> = None;
        for_each_exit(self.task.land, position, |node, target| {
            let cost = self.reader.cost(node);
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, target));
            }
        });
        match best {
            None => self.straight_for_nearest_goal(position),
            Some((cost, _)) if cost == UNREACHED || (cost > self.range && !self.flees()) => {
                Heading::NOWHERE
            }
            Some((base, target)) => Heading {
                flags: STRAIGHT_ON | if base >= STRANDED { CUT_OFF } else { 0 },
                target,
                base,
            },
        }
    }
}
