//! Goals as one lattice sees them: the nodes where routes end.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::congestion::Density;
use super::goal::{Goal, Orders};
use super::lattice::{Lattice, STRAIGHT, TILE, TileId, place_of, plain_cost, tile_nodes};
use super::layer::Land;
use super::vicinity::{
    gap_to_tile, holds_open_node, lure, nearest_open_nodes, node_beyond, nodes_round,
};
use crate::terrain::CellRect;

/// Leaves routes from any goal room below [`super::solve::FAR`].
const MAX_GOAL_COST: u32 = 1 << 28;

/// All that decides a field, besides the terrain. Equal requests give equal fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Request {
    /// Measured in nodes, with each point moved onto its node.
    pub goals: Vec<Goal>,
    /// For a flee field, the route cost from which agents are safe.
    pub safe_from: Option<u32>,
    /// Crowds, and what full cover costs.
    pub congestion: Option<(Arc<Density>, f32)>,
}

impl Request {
    pub fn set(
        &mut self,
        lattice: &Lattice,
        orders: &Orders,
        density: Option<&Arc<Density>>,
        flee: bool,
    ) {
        let cell_size = lattice.grid.cell_size;
        let in_nodes = |goal: &Goal| Goal {
            centre: if goal.is_point() {
                lattice.node_at(goal.centre).as_vec2()
            } else {
                lattice.in_nodes(goal.centre)
            },
            half_size: goal.half_size / cell_size,
            radius: goal.radius / cell_size,
            cost: goal.cost / cell_size,
        };
        self.goals.clear();
        self.goals.extend(orders.goals.iter().map(in_nodes));
        self.safe_from = flee.then(|| range_of(lattice, orders));
        let full_cost = orders.settings.congestion_cost;
        self.congestion = density
            .filter(|_| full_cost > 0.0)
            .map(|density| (density.clone(), full_cost));
    }
}

/// The greatest route cost that is in range.
pub(super) fn range_of(lattice: &Lattice, orders: &Orders) -> u32 {
    match orders.settings.max_range {
        0.0 => u32::MAX,
        range => lattice.cost_of(range).min(super::solve::FAR / 2),
    }
}

/// A node where routes end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct End {
    pub node: IVec2,
    pub cost: u32,
    pub goal: usize,
    /// Whether it stands in for a goal that has no open node.
    pub is_substitute: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ends {
    /// By tile, place and cost.
    pub points: Vec<(TileId, End)>,
    /// The goals that end routes at every open node inside them.
    pub areas: Vec<usize>,
    /// On the open ground round an unbounded grid.
    pub beyond: Vec<End>,
}

impl Ends {
    pub fn set(&mut self, land: Land, goals: &[Goal]) {
        let lattice = land.lattice();
        self.points.clear();
        self.areas.clear();
        self.beyond.clear();
        for (index, goal) in goals.iter().enumerate() {
            let end = |node, gap, is_substitute| End {
                node,
                cost: cost_of(goal.cost + gap),
                goal: index,
                is_substitute,
            };
            let node = lattice.clamp(goal.centre.as_ivec2());
            if goal.is_point() && node.as_vec2() == goal.centre && land.is_open(node) {
                self.points
                    .push((lattice.tile_of(node), end(node, 0.0, false)));
            } else if !goal.is_point() && holds_open_node(land, goal) {
                self.areas.push(index);
            } else if let Some((outside, gap)) = node_beyond(lattice, goal) {
                self.beyond.push(end(outside, gap, false));
            } else {
                let first = self.points.len();
                let gap =
                    nearest_open_nodes(land, &lure(lattice, goal), &mut self.points, |node| {
                        end(node, 0.0, true)
                    });
                if first == self.points.len() {
                    return;
                }
                for (_, substitute) in &mut self.points[first..] {
                    substitute.cost = cost_of(goal.cost + gap);
                }
            }
        }
        self.points
            .sort_unstable_by_key(|(tile, end)| (*tile, place_of(end.node), end.cost, end.goal));
    }

    /// The only place that routes lead to, if there is just one.
    pub fn sole(&self) -> Option<End> {
        match (&self.points[..], &self.areas[..], &self.beyond[..]) {
            ([(_, end)], [], []) | ([], [], [end]) => Some(*end),
            _ => None,
        }
    }

    /// The cheapest end at `node`.
    pub fn at(&self, lattice: &Lattice, goals: &[Goal], node: IVec2) -> Option<End> {
        if !lattice.contains(node) {
            return self
                .beyond
                .iter()
                .filter(|end| end.node == node)
                .min_by_key(|end| end.cost)
                .copied();
        }
        let key = (lattice.tile_of(node), place_of(node));
        let first = self
            .points
            .partition_point(|(tile, end)| (*tile, place_of(end.node)) < key);
        let point = self
            .points
            .get(first)
            .map(|(_, end)| *end)
            .filter(|end| end.node == node);
        let areas = self
            .areas
            .iter()
            .filter(|&&goal| goals[goal].distance(node.as_vec2()) == 0.0);
        let areas = areas.map(|&goal| End {
            node,
            cost: cost_of(goals[goal].cost),
            goal,
            is_substitute: false,
        });
        point.into_iter().chain(areas).min_by_key(|end| end.cost)
    }

    /// Every tile that may hold an end, some more than once.
    pub fn for_each_tile(&self, lattice: &Lattice, goals: &[Goal], mut visit: impl FnMut(TileId)) {
        self.points
            .chunk_by(|a, b| a.0 == b.0)
            .for_each(|run| visit(run[0].0));
        let edges = [IVec2::ZERO, lattice.size - 1].map(|node| {
            [
                CellRect::new(node.with_x(0), lattice.size.with_y(1)),
                CellRect::new(node.with_y(0), lattice.size.with_x(1)),
            ]
        });
        let edges = edges
            .into_iter()
            .flatten()
            .filter(|_| !self.beyond.is_empty());
        edges
            .flat_map(|nodes| lattice.tiles_under(nodes))
            .for_each(&mut visit);
        for goal in self.areas.iter().map(|&goal| &goals[goal]) {
            let tiles = lattice.tiles_under(nodes_round(goal, 0.0));
            tiles
                .filter(|&tile| gap_to_tile(goal, lattice.corner(tile)) == 0.0)
                .for_each(&mut visit);
        }
    }

    /// Gives the place and cost of each end in `tile`, whether its node is open or not.
    pub fn in_tile(
        &self,
        lattice: &Lattice,
        goals: &[Goal],
        tile: TileId,
        mut found: impl FnMut(usize, u32),
    ) {
        let first = self.points.partition_point(|(other, _)| *other < tile);
        for (_, end) in self.points[first..]
            .iter()
            .take_while(|(other, _)| *other == tile)
        {
            found(place_of(end.node), end.cost);
        }
        let corner = lattice.corner(tile);
        let areas = self
            .areas
            .iter()
            .map(|&goal| &goals[goal])
            .filter(|goal| gap_to_tile(goal, corner) == 0.0);
        // Areas are convex, so one that holds the tile's furthest node holds them all.
        let furthest = |goal: &Goal| {
            corner.as_vec2() + Vec2::from((corner.as_vec2() + 7.5).cmpgt(goal.centre)) * 15.0
        };
        let covering = areas
            .clone()
            .filter(|goal| goal.distance(furthest(goal)) == 0.0);
        let everywhere = covering.map(|goal| cost_of(goal.cost)).min();
        if let Some(cost) = everywhere {
            (0..TILE * TILE).for_each(|place| found(place, cost));
        }
        for goal in areas.filter(|goal| everywhere.is_none_or(|least| cost_of(goal.cost) < least)) {
            for node in tile_nodes(corner).filter(|node| goal.distance(node.as_vec2()) == 0.0) {
                found(place_of(node), cost_of(goal.cost));
            }
        }
        self.exits(lattice, corner, |place, cost, _| found(place, cost));
    }

    /// Gives the nodes of a tile where routes leave the lattice: place, cost and where they go.
    pub fn exits(
        &self,
        lattice: &Lattice,
        corner: IVec2,
        mut found: impl FnMut(usize, u32, IVec2),
    ) {
        let last = lattice.size - 1;
        if self.beyond.is_empty() || (corner.min_element() > 0 && (corner + 15).cmplt(last).all()) {
            return;
        }
        let on_edge = |node: &IVec2| {
            lattice.contains(*node) && (node.min_element() == 0 || node.cmpeq(last).any())
        };
        for node in tile_nodes(corner).filter(on_edge) {
            let faces = |end: &&End| {
                ((node.cmpeq(IVec2::ZERO) & end.node.cmplt(node))
                    | (node.cmpeq(last) & end.node.cmpgt(node)))
                .any()
            };
            let cost = |end: &End| end.cost + plain_cost(end.node - node);
            if let Some(end) = self.beyond.iter().filter(faces).min_by_key(|end| cost(end)) {
                found(place_of(node), cost(end), end.node);
            }
        }
    }
}

fn cost_of(nodes: f32) -> u32 {
    ((nodes * STRAIGHT as f32 + 0.5) as u32).min(MAX_GOAL_COST)
}
