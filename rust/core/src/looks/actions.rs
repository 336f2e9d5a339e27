//! Finds the clip for each thing that an agent does, in each of eight directions, by clips' names.
//!
//! A name is a stem with an optional direction, as in `walk_down_left` or `Walk-SW`. A missing
//! direction takes its mirror image, or else the nearest one that there is.

use std::collections::BTreeMap;

use super::art::{Art, Facing, Quarter};

pub const MAX_CLIPS: usize = 4096;
/// Eighths of a turn, clockwise on screen from the right.
pub const DIRECTIONS: usize = 8;

/// An index into [`repertoire`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action(pub(super) u32);

pub const IDLE: usize = 0;
pub const WALK: usize = 1;
pub const ATTACK: usize = 2;
pub const DEATH: usize = 3;
const FIRST_NAMED: usize = 4;

/// Diagonals come first, as their names end in those of the others.
const SUFFIXES: [(usize, &[&str]); DIRECTIONS] = [
    (
        1,
        &[
            "down_right",
            "downright",
            "right_down",
            "south_east",
            "southeast",
            "se",
        ],
    ),
    (
        3,
        &[
            "down_left",
            "downleft",
            "left_down",
            "south_west",
            "southwest",
            "sw",
        ],
    ),
    (
        5,
        &[
            "up_left",
            "upleft",
            "left_up",
            "north_west",
            "northwest",
            "nw",
        ],
    ),
    (
        7,
        &[
            "up_right",
            "upright",
            "right_up",
            "north_east",
            "northeast",
            "ne",
        ],
    ),
    (0, &["right", "east", "e"]),
    (2, &["down", "front", "south", "s"]),
    (4, &["left", "west", "w"]),
    (6, &["up", "back", "north", "n"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Playback {
    Loop,
    Once,
    FirstFrame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub clip: usize,
    pub mirrored: bool,
    pub playback: Playback,
}

pub type Poses = [Pose; DIRECTIONS];

/// The clips that go by one name.
#[derive(Clone, Copy, Default)]
struct Family {
    plain: Option<usize>,
    directed: [Option<usize>; DIRECTIONS],
}

/// The four roles, and then every name that a script may play. Empty if there are no clips.
pub fn repertoire(art: &Art) -> Vec<Option<Poses>> {
    let Some(first) = art.clips.first() else {
        return Vec::new();
    };
    let families = families(art);
    let role = |name: &str| families.get(&plain(name)).map(|family| poses(art, family));
    let playing = |playback, poses: Poses| poses.map(|pose| Pose { playback, ..pose });

    let walk = role(&art.roles.walk);
    let idle = (role(&art.roles.idle).or_else(|| role("default")))
        .or(walk.map(|walk| playing(Playback::FirstFrame, walk)))
        .or_else(|| role(split(art, &plain(&first.name)).0));
    let once = |name| role(name).map(|poses| playing(Playback::Once, poses));
    let roles = [idle, walk, once(&art.roles.attack), once(&art.roles.death)];
    let named = families.values().map(|family| Some(poses(art, family)));
    roles.into_iter().chain(named).collect()
}

pub fn named(art: &Art, name: &str) -> Option<Action> {
    let name = plain(name);
    let place = families(art).keys().position(|known| *known == name)?;
    Some(Action((FIRST_NAMED + place) as u32))
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

fn split<'a>(art: &Art, name: &'a str) -> (&'a str, Option<usize>) {
    let side = (
        if art.faces == Quarter::Left { 4 } else { 0 },
        &["side"][..],
    );
    for (direction, suffixes) in SUFFIXES.into_iter().chain([side]) {
        let stem = |suffix: &&str| match name.strip_suffix(suffix)? {
            "" => Some(""),
            rest => rest.strip_suffix('_'),
        };
        if let Some(stem) = suffixes.iter().find_map(stem) {
            return (stem, Some(direction));
        }
    }
    (name, None)
}

fn families(art: &Art) -> BTreeMap<String, Family> {
    let mut families = BTreeMap::<String, Family>::new();
    for (index, clip) in art.clips.iter().enumerate() {
        let name = plain(&clip.name);
        if let (stem, Some(direction)) = split(art, &name) {
            families.entry(stem.into()).or_default().directed[direction] = Some(index);
        }
        families.entry(name).or_default().plain = Some(index);
    }
    families
}

fn poses(art: &Art, family: &Family) -> Poses {
    let by_direction = matches!(art.facing, Facing::FourWay | Facing::EightWay);
    let may_mirror = by_direction || art.facing == Facing::Flip;
    let has_directions = family.directed.iter().any(Option::is_some);
    std::array::from_fn(|direction| {
        let wanted = if may_mirror {
            direction
        } else {
            2 * art.faces as usize
        };
        let (clip, mirrored) = match family.plain {
            Some(clip) if !(by_direction && has_directions) => {
                let away = if art.faces == Quarter::Left {
                    [7, 0, 1]
                } else {
                    [3, 4, 5]
                };
                (clip, may_mirror && away.contains(&direction))
            }
            _ => nearest(family, wanted, may_mirror),
        };
        // A clip that names its own direction is drawn as it is.
        let is_directed = || split(art, &plain(&art.clips[clip].name)).1.is_some();
        Pose {
            clip,
            mirrored: mirrored && !(family.plain == Some(clip) && is_directed()),
            playback: if art.clips[clip].loops {
                Playback::Loop
            } else {
                Playback::Once
            },
        }
    })
}

/// The family has a directed clip. Its plain one, if any, stands for the side view.
fn nearest(family: &Family, wanted: usize, may_mirror: bool) -> (usize, bool) {
    let mut clips = family.directed;
    if clips[0].is_none() && clips[4].is_none() {
        clips[0] = family.plain;
    }
    let own = (0..DIRECTIONS).map(|shown| (shown, shown, false));
    let mirrors = (0..DIRECTIONS).map(|drawn| (drawn, (12 - drawn) % DIRECTIONS, true));
    let choices = own.chain(mirrors.filter(|_| may_mirror));
    let choices = choices.filter_map(|(drawn, shown, mirrored)| {
        let turn = shown.abs_diff(wanted);
        let is_side_view = shown % 4 == 0;
        let misfit = (turn.min(DIRECTIONS - turn), !is_side_view, mirrored);
        Some((misfit, (clips[drawn]?, mirrored)))
    });
    choices.min().expect("a family has a clip").1
}
