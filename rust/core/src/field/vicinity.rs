//! Finds the nodes in and near a goal, which is measured in nodes.

use glam::{IVec2, Vec2};

use super::goal::Goal;
use super::lattice::{Anchor, Lattice, TILE, TileId, tile_nodes};
use super::layer::Land;
use super::patch::CLOSED;
use super::plan::End;
use crate::terrain::CellRect;

/// A goal further outside the lattice than this many nodes draws agents to the same ground.
const FURTHEST_LURE: f32 = 256.0;

/// For a goal outside an unbounded grid: the node nearest to it that an anchor can name, and the
/// way left from there.
pub(super) fn node_beyond(lattice: &Lattice, goal: &Goal) -> Option<(IVec2, f32)> {
    let edge = goal
        .centre
        .clamp(Vec2::ZERO, (lattice.size - 1).as_vec2())
        .round();
    let offset = goal.nearest(edge) - edge;
    let within_reach = offset.clamp_length_max((Anchor::REACH - 2) as f32).round();
    let node = (edge + within_reach).as_ivec2();
    let gap = (offset.length() - within_reach.length()).max(0.0);
    (!lattice.grid.bounded && !lattice.contains(node)).then_some((node, gap))
}

/// `goal`, or a stand-in on the way to it if it is very far outside the lattice.
pub(super) fn lure(lattice: &Lattice, goal: &Goal) -> Goal {
    let inside = goal.centre.clamp(Vec2::ZERO, (lattice.size - 1).as_vec2());
    let offset = goal.nearest(inside) - inside;
    if offset.length() <= FURTHEST_LURE {
        *goal
    } else {
        Goal::point(inside + offset.clamp_length_max(FURTHEST_LURE))
    }
}

/// No node of the tile at `corner` is nearer to `goal` than this.
pub(super) fn gap_to_tile(goal: &Goal, corner: IVec2) -> f32 {
    goal.distance(goal.centre.clamp(corner.as_vec2(), (corner + 15).as_vec2()))
}

pub(super) fn nodes_round(goal: &Goal, gap: f32) -> CellRect {
    let reach = goal.half_size + goal.radius + gap + 1.0;
    let node = |place: Vec2| place.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2();
    CellRect {
        min: node(goal.centre - reach),
        end: node(goal.centre + reach) + 1,
    }
}

/// The open nodes of `tile`, or none if the whole tile is more than `gap` from `goal`.
fn open_nodes_near<'a>(
    land: Land<'a>,
    tile: TileId,
    goal: &Goal,
    gap: f32,
) -> impl Iterator<Item = IVec2> + use<'a> {
    let corner = land.lattice().corner(tile);
    let words = if gap_to_tile(goal, corner) <= gap && land.patch(tile).any_open {
        land.patch(tile).words()
    } else {
        &[]
    };
    words
        .iter()
        .zip(tile_nodes(corner))
        .filter(|(word, _)| *word & CLOSED == 0)
        .map(|(_, node)| node)
}

pub(super) fn holds_open_node(land: Land, goal: &Goal) -> bool {
    let mut tiles = land.lattice().tiles_under(nodes_round(goal, 0.0));
    tiles.any(|tile| {
        open_nodes_near(land, tile, goal, 0.0).any(|node| goal.distance(node.as_vec2()) == 0.0)
    })
}

/// Appends an end for each of the open nodes nearest to `goal`, and returns how near they are.
pub(super) fn nearest_open_nodes(
    land: Land,
    goal: &Goal,
    ends: &mut Vec<(TileId, End)>,
    end: impl Fn(IVec2) -> End,
) -> f32 {
    const TIE: f32 = 1e-3;
    let (lattice, first) = (land.lattice(), ends.len());
    let (mut reach, mut best) = (TILE as f32 / 4.0, f32::INFINITY);
    while ends.len() == first && reach < 4.0 * (lattice.size.element_sum() as f32 + FURTHEST_LURE) {
        for tile in lattice.tiles_under(nodes_round(goal, reach)) {
            for node in open_nodes_near(land, tile, goal, reach.min(best + TIE)) {
                let gap = goal.distance(node.as_vec2());
                if gap <= reach.min(best + TIE) {
                    if gap < best - TIE {
                        ends.truncate(first);
                        best = gap;
                    }
                    ends.push((tile, end(node)));
                }
            }
        }
        reach *= 2.0;
    }
    best
}
