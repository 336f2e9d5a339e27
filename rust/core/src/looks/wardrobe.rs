//! Every kind's art: as a table of words for the shader, and as the little that painting needs.
//!
//! Word `k` of the table is where kind `k` has its [`Record`]. After a record come its actions,
//! eight words each, one for each direction: zero, or a clip's place above three flags. A clip is
//! its number of frames, the time at which each ends, and then eight words for each: left, right,
//! top and bottom of the quad, and the same of the region.

use bytemuck::{Pod, Zeroable};

use super::actions::{self, ATTACK, DEATH, DIRECTIONS, IDLE, Playback, Pose, Poses, WALK};
use super::art::{Art, Badge, Clip, Facing, HealthBar};
use super::gait::{FULL_PACE, Rule};
use super::{MOMENTS_A_SECOND, Moment};

/// Clips that never end, as at a speed of zero, count as this long: over an hour.
const LONGEST: f32 = (1 << 20) as f32;

const MIRRORED: u32 = 1;
const LOOPS: u32 = 2;
const FIRST_FRAME: u32 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    /// From the low byte up: flags, the heading of the frames as they are, and the actions' count.
    traits: u32,
    flash_length: f32,
    tint: [f32; 4],
    flash_color: [f32; 4],
    /// Each a colour, and then left, right, top and bottom.
    shadow: [f32; 8],
    bar: [f32; 8],
}

/// What some kinds need and others do not. For several kinds it is the most that any needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Needs {
    pub reach: f32,
    pub attack: Moment,
    pub flash: Moment,
    pub gait: bool,
    pub shadow: bool,
    pub bar: bool,
    /// Some clip has more than one frame.
    pub time: bool,
}

impl Needs {
    pub fn and(self, other: Self) -> Self {
        Self {
            reach: self.reach.max(other.reach),
            attack: self.attack.max(other.attack),
            flash: self.flash.max(other.flash),
            gait: self.gait | other.gait,
            shadow: self.shadow | other.shadow,
            bar: self.bar | other.bar,
            time: self.time | other.time,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    pub needs: Needs,
    pub rule: Rule,
    pub paces_a_unit: f32,
    /// How long its corpse stays.
    pub death: Moment,
    pub batch: u16,
}

#[derive(Default)]
pub struct Wardrobe {
    table: Vec<u32>,
    styles: Vec<Style>,
}

impl Wardrobe {
    /// `arts` are by kind.
    pub fn new<'a>(arts: impl ExactSizeIterator<Item = &'a Art>) -> Self {
        let mut wardrobe = Self {
            table: vec![0; arts.len()],
            styles: Vec::new(),
        };
        for (kind, art) in arts.enumerate() {
            let repertoire = actions::repertoire(art);
            let places: Vec<_> = art
                .clips
                .iter()
                .map(|clip| wardrobe.add_clip(art, clip))
                .collect();
            wardrobe.table[kind] = wardrobe.table.len() as u32;
            wardrobe.add(&[record(art, repertoire.len())]);
            for poses in &repertoire {
                let words = poses.map(|poses| poses.map(|pose| pose_word(pose, &places)));
                wardrobe.add(&words.unwrap_or([0; DIRECTIONS]));
            }
            wardrobe.styles.push(style(art, &repertoire));
        }
        wardrobe
    }

    pub fn table(&self) -> &[u32] {
        &self.table
    }

    pub(super) fn style(&self, kind: crate::crowd::KindId) -> Style {
        self.styles
            .get(kind.0 as usize)
            .copied()
            .unwrap_or_default()
    }

    fn add<T: Pod>(&mut self, values: &[T]) {
        self.table.extend_from_slice(bytemuck::cast_slice(values));
    }

    fn add_clip(&mut self, art: &Art, clip: &Clip) -> u32 {
        let place = self.table.len() as u32;
        self.add(&[clip.frames.len() as u32]);
        self.table.extend(ends(clip).map(f32::to_bits));
        for frame in &clip.frames {
            let ([first, last], region) = (art.corners(frame), frame.region);
            self.add(&[first.x, last.x, first.y, last.y]);
            self.add(&[region.min.x, region.max.x, region.min.y, region.max.y]);
        }
        place
    }
}

/// Rising, and above zero.
fn ends(clip: &Clip) -> impl Iterator<Item = f32> {
    clip.frames.iter().scan(0.0, |end: &mut f32, frame| {
        *end = (*end + (frame.seconds * MOMENTS_A_SECOND).max(0.001)).min(LONGEST);
        Some(*end)
    })
}

fn pose_word(pose: Pose, places: &[u32]) -> u32 {
    let playback = match pose.playback {
        Playback::Loop => LOOPS,
        Playback::Once => 0,
        Playback::FirstFrame => FIRST_FRAME,
    };
    places[pose.clip] << 3 | playback | if pose.mirrored { MIRRORED } else { 0 }
}

fn record(art: &Art, actions: usize) -> Record {
    let badge = |Badge {
                     color,
                     centre,
                     size,
                 }| {
        let (min, max) = (centre - size / 2.0, centre + size / 2.0);
        bytemuck::cast([color.to_array(), [min.x, max.x, min.y, max.y]])
    };
    let flags = u32::from(art.facing == Facing::Rotate)
        | u32::from(art.staggered) << 1
        | (art.bar_shows as u32) << 2;
    Record {
        traits: flags | (64 * art.faces as u32) << 8 | (actions as u32) << 16,
        flash_length: flash_length(art),
        tint: art.tint.into(),
        flash_color: art.flash_color.into(),
        shadow: badge(art.shadow),
        bar: badge(art.bar),
    }
}

fn flash_length(art: &Art) -> f32 {
    (art.flash_seconds * MOMENTS_A_SECOND).min(LONGEST)
}

fn style(art: &Art, repertoire: &[Option<Poses>]) -> Style {
    let poses = |action: usize| repertoire.get(action).into_iter().flatten().flatten();
    let length = |action| {
        let ends = poses(action).flat_map(|pose| ends(&art.clips[pose.clip]));
        ends.fold(0.0, f32::max).ceil() as Moment
    };
    let walks = poses(WALK).next().is_some();
    let time = art.clips.iter().any(|clip| clip.frames.len() > 1);
    Style {
        needs: Needs {
            reach: art.reach(),
            attack: length(ATTACK),
            flash: flash_length(art).ceil() as Moment,
            gait: poses(IDLE).next().is_some() && (art.facing != Facing::Fixed || walks || time),
            shadow: art.shadow.size.min_element() > 0.0,
            bar: art.bar_shows != HealthBar::Never,
            time,
        },
        rule: Rule::new(art.facing, art.faces, walks),
        paces_a_unit: FULL_PACE as f32 / art.walk_speed.max(0.01),
        death: length(DEATH),
        batch: art.batch,
    }
}
