//! Makes the picture of each frame: culls, writes the planes, and orders the instances.
//!
//! A frame is [`Painter::plan`] and, unless the last picture still serves, [`Painter::paint`].
//! Neither allocates once the buffers have grown.

mod events;

use bytemuck::cast_slice_mut;
use fearless_simd::dispatch;

use super::bands::Bands;
use super::corpses::{Corpse, Corpses};
use super::cull::{self, Visible};
use super::order::{Draw, Sorter};
use super::planes::{CHUNK, Layout, Member, PLANES, Plane, Scene};
use super::traces::Traces;
use super::wardrobe::{Needs, Wardrobe};
use super::{Moment, gait, moment};
use crate::bounds::Bounds;
use crate::world::World;

/// A picture covers this share more than each view, so that a camera may move a little in it.
const OVERSCAN: f32 = 0.02;
/// Waking other threads costs more than they save on fewer words, as [`Painter::effort`] counts them.
const WORTH_SHARING: usize = 200_000;

/// What one frame asks for.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    /// What each camera sees. They are finite.
    pub views: &'a [Bounds],
    /// How far to draw agents from their positions before the last tick (0) to those after it (1).
    pub blend: f32,
    /// The height of a band, to sort by y.
    pub y_sort: Option<f32>,
}

/// What a renderer needs besides the words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Picture {
    pub layout: Layout,
    pub words: usize,
    /// The agents and corpses in it.
    pub instances: usize,
    /// Holds all that is drawn.
    pub extent: Bounds,
    /// How far above and below its `y` a draw reaches, if it is a band.
    pub band_reach: Option<f32>,
    pub has_shadows: bool,
    pub has_bars: bool,
    /// Whether it looks different as time passes.
    pub is_animated: bool,
}

/// All that a picture follows from, but the views.
#[derive(Clone, Copy, PartialEq)]
struct Sources {
    revisions: [u64; 4],
    blend: f32,
    y_sort: Option<f32>,
}

enum Task<'a> {
    Sort(&'a mut Sorter, &'a mut [u32]),
    Write(usize, [&'a mut [u32]; PLANES]),
}

#[derive(Default)]
pub struct Painter {
    wardrobe: Wardrobe,
    corpses: Corpses,
    /// The deaths since the last tick that already have their corpses.
    deaths_taken: usize,
    /// The crowd's revision before the last tick, and whether that tick left it.
    revision_before: u64,
    is_asleep: bool,
    bounds_before: Bounds,
    sources: Option<Sources>,
    /// The views that the picture serves.
    covered: Vec<Bounds>,
    /// The same, grown to hold the position of everyone who reaches into them.
    areas: Vec<Bounds>,
    members: Vec<Member>,
    visible: Visible,
    visible_corpses: Vec<Corpse>,
    bands: Bands,
    /// For y-sort.
    depths: Traces,
    sorter: Sorter,
    picture: Picture,
}

impl Painter {
    pub fn set_wardrobe(&mut self, wardrobe: Wardrobe) {
        self.wardrobe = wardrobe;
        self.discard();
    }

    /// Makes the next plan a new picture.
    pub fn discard(&mut self) {
        self.sources = None;
    }

    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    pub fn draws(&self) -> &[Draw] {
        &self.sorter.draws
    }

    pub fn has_corpses(&self) -> bool {
        !self.corpses.list().is_empty()
    }

    /// Returns whether a new picture is due. If so, [`Self::picture`] tells how many words it takes.
    pub fn plan(&mut self, world: &World, shot: Shot) -> bool {
        let sources = Sources {
            revisions: [
                world.crowd.revision(),
                world.looks.revision,
                self.corpses.revision(),
                if self.picture.has_bars {
                    world.combat.revision()
                } else {
                    0
                },
            ],
            blend: if self.is_asleep { 1.0 } else { shot.blend },
            y_sort: shot.y_sort,
        };
        let is_covered = |view: &Bounds| self.covered.iter().any(|&area| area.union(*view) == area);
        if self.sources == Some(sources) && shot.views.iter().all(is_covered) {
            return false;
        }
        self.sources = Some(sources);

        let (mut needs, mut batches) = self.list_members(world);
        let mut extent = world.crowd.bounds().union(self.bounds_before);
        for corpse in self.corpses.list() {
            let style = self.wardrobe.style(corpse.kind);
            (needs, batches) = (needs.and(style.needs), batches.max(style.batch + 1));
            extent = extent.union(Bounds::around(corpse.position, 0.0));
        }
        let reach = needs.reach * world.looks.largest_scale.max(1.0);
        self.cull(world, shot.views, reach);
        let seen = self
            .areas
            .iter()
            .fold(Bounds::EMPTY, |all, &area| all.union(area));
        let extent = Bounds {
            min: extent.min.max(seen.min),
            max: extent.max.min(seen.max),
        };
        self.bands = Bands::new(shot.y_sort, &self.areas, extent, batches.into());

        let entries = self.visible.count() + self.visible_corpses.len();
        let layout = self.lay_out(world, needs, entries, moment(world, shot.blend));
        let may_change = [Plane::StruckAt, Plane::HurtAt, Plane::Played];
        self.picture = Picture {
            layout,
            words: layout.end() + entries.min(self.bands.buckets()),
            instances: 0,
            extent: extent.grown(reach),
            band_reach: shot.y_sort.map(|_| reach + self.bands.height),
            has_shadows: needs.shadow,
            has_bars: needs.bar,
            is_animated: needs.time
                || may_change
                    .iter()
                    .any(|&plane| layout.start(plane).is_some()),
        };
        true
    }

    /// Returns what the living kinds need, and a number above all of their batches.
    fn list_members(&mut self, world: &World) -> (Needs, u16) {
        let (mut needs, mut batches) = (Needs::default(), 1);
        let cohorts = world.crowd.cohorts();
        self.members.clear();
        for (cohort, &count) in cohorts.list().iter().zip(cohorts.counts()) {
            let style = self.wardrobe.style(cohort.kind);
            let kind = world.crowd.kinds().get(usize::from(cohort.kind.0));
            if count > 0 {
                (needs, batches) = (needs.and(style.needs), batches.max(style.batch + 1));
            }
            self.members.push(Member {
                kind: cohort.kind.0,
                batch: style.batch,
                rule: style.rule,
                paces_a_unit: style.paces_a_unit,
                vigour: kind.map_or(1.0, |kind| gait::vigour(cohort.order, kind)),
            });
        }
        self.members.push(Member::default());
        (needs, batches)
    }

    fn cull(&mut self, world: &World, views: &[Bounds], reach: f32) {
        let overscan = |view: &Bounds| view.grown(OVERSCAN * (view.max - view.min).min_element());
        self.covered.clear();
        self.covered.extend(views.iter().map(overscan));
        self.areas.clear();
        (self.areas).extend(self.covered.iter().map(|view| view.grown(reach)));
        self.visible.find(&world.crowd, &self.areas);

        let corpses = self.corpses.list().iter();
        let corpses = corpses.filter(|corpse| cull::is_in(&self.areas, corpse.position));
        self.visible_corpses.clear();
        self.visible_corpses.extend(corpses.map(|&corpse| Corpse {
            batch: self.wardrobe.style(corpse.kind).batch,
            ..corpse
        }));
    }

    fn lay_out(&self, world: &World, needs: Needs, entries: usize, now: Moment) -> Layout {
        let (looks, has_corpses) = (&world.looks, !self.visible_corpses.is_empty());
        let plays = !looks.set.played.stored().is_empty();
        let optional = [
            (Plane::Gait, needs.gait),
            (
                Plane::StruckAt,
                has_corpses || looks.attacks.any_within(needs.attack, now),
            ),
            (
                Plane::HurtAt,
                has_corpses || looks.hurts.any_within(needs.flash, now),
            ),
            (Plane::Played, plays),
            (Plane::PlayedAt, plays),
            (Plane::Tint, !looks.set.tints.stored().is_empty()),
            (Plane::Scale, !looks.set.scales.stored().is_empty()),
            (Plane::Health, needs.bar),
        ];
        let always = (1 << Plane::Gait as u32) - 1;
        let bits = optional.map(|(plane, is_present)| u32::from(is_present) << plane as u32);
        Layout {
            // Whole cache lines, and an odd number, so that planes do not share cache sets.
            stride: entries.next_multiple_of(16) | 16,
            present: always + bits.iter().sum::<u32>(),
        }
    }

    /// Writes the picture that was planned for this same `world` into the start of `words`.
    pub fn paint(&mut self, world: &World, words: &mut [u32]) {
        let (layout, bands) = (self.picture.layout, self.bands);
        let is_worth_sharing = self.effort() >= WORTH_SHARING;
        let (agents, corpses) = (self.visible.count(), self.visible_corpses.len());
        if bands.is_y_sort() {
            self.depths.resize(world.crowd.slots().count());
        }
        let blend = self.sources.map_or(1.0, |sources| sources.blend);
        let scene = Scene {
            world,
            visible: &self.visible,
            corpses: &self.visible_corpses,
            members: &self.members,
            bands,
            depths: &self.depths,
            blend,
            now: moment(world, blend),
        };
        let (planes, firsts) = words.split_at_mut(layout.end());
        world.workers.run(is_worth_sharing, |team| {
            let (order, rest) = planes.split_at_mut(layout.stride);
            let (keys, sort) = if bands.is_y_sort() {
                (
                    cast_slice_mut(self.sorter.by_key.keys_mut(agents + corpses)),
                    None,
                )
            } else {
                (&mut [][..], Some(Task::Sort(&mut self.sorter, order)))
            };
            let mut planes = layout.split(keys, rest);
            scene.write_corpses(&mut planes);
            let mut chunks = planes.map(|plane| {
                plane
                    .get_mut(..agents)
                    .unwrap_or_default()
                    .chunks_mut(CHUNK)
            });
            let writes = (0..agents).step_by(CHUNK).map(move |first| {
                Task::Write(
                    first,
                    chunks
                        .each_mut()
                        .map(|plane| plane.next().unwrap_or_default()),
                )
            });

            team.for_each(sort.into_iter().chain(writes), |task| match task {
                Task::Sort(sorter, order) => {
                    dispatch!(team.simd, simd => sorter.sort_by_slot(simd, &scene, order))
                }
                Task::Write(first, planes) => {
                    dispatch!(team.simd, _simd => scene.write_agents(first, planes))
                }
            });
            if bands.is_y_sort() {
                self.sorter.sort_by_key(team, bands, order);
            }
        });
        for (word, draw) in firsts.iter_mut().zip(&self.sorter.draws) {
            *word = draw.first;
            self.picture.instances += draw.count as usize;
        }
    }

    /// The words to write, with those that take more work counted several times.
    fn effort(&self) -> usize {
        let layout = self.picture.layout;
        let gaits = layout.start(Plane::Gait).map_or(0, |_| 5);
        let y_sort = if self.bands.is_y_sort() { 10 } else { 0 };
        layout.end() + (gaits + y_sort) * layout.stride
    }
}
