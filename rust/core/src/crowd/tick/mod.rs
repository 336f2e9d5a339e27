//! One tick of movement: sort, steer, link, advance.
//!
//! Each phase reads what the last one wrote and writes only its own rows, so threads may take the
//! chunks in any order. A steady tick allocates nothing.

mod advance;
mod census;
mod contacts;
mod current;
mod discs;
mod jam;
mod links;
mod meeting;
mod near_walls;
mod neighbours;
mod orders;
mod profile;
mod reorder;
mod resolve;
mod rest;
mod search;
mod snapshot;
mod steer;
mod walls;
mod windows;

use fearless_simd::dispatch;
use glam::{IVec2, Vec2};

pub use discs::{Disc, MAX_DISCS};
pub(super) use snapshot::PAD;
pub use walls::{INNER_SQUARE, cells_under};

use super::{AgentId, Crowd, Order, tag};
use crate::bounds::Bounds;
use crate::field::{Fields, Followers, NO_GROUP, News};
use crate::lanes::{MAX_LANES, set_bits};
use crate::terrain::Terrain;
use crate::timings::{Phase, Timings};
use crate::workers::{Team, Workers};
use advance::{Advance, Outcome};
use census::Census;
use links::Links;
use orders::Orders;
use search::Search;
use snapshot::Snapshot;
use steer::Steering;

pub(super) const CHUNK: usize = 512;
/// Waking other threads costs more than they save on fewer agents.
const WORTH_SHARING: usize = 800;
/// After this many beats in which nothing changed, nothing will until something is done.
const STILL_BEATS: u32 = 2;

#[derive(Clone, Copy)]
struct Clock {
    tick: u64,
    rate: f32,
    seconds: f32,
    /// How often the tags' timers count in this tick.
    beats: u32,
    /// Two beats a second count even for those who still stir, so that every pile sleeps in the end.
    is_curfew: bool,
}

impl Clock {
    fn new(tick: u64, rate: u32) -> Self {
        let beats_before = |tick: u64| tick * tag::BEATS_A_SECOND / u64::from(rate);
        let in_second = tick % u64::from(rate);
        Self {
            tick,
            rate: rate as f32,
            seconds: 1.0 / rate as f32,
            is_curfew: beats_before(in_second) % (tag::BEATS_A_SECOND / 2) == 0,
            beats: (beats_before(in_second + 1) - beats_before(in_second)) as u32,
        }
    }
}

pub struct Surroundings<'a> {
    pub terrain: &'a Terrain,
    pub fields: &'a Fields,
    pub discs: &'a [Disc],
    pub tick: u64,
    pub tick_rate: u32,
}

/// What the last tick has to tell.
#[derive(Default)]
pub struct Report {
    pub arrived: Vec<AgentId>,
    /// Who walked into which breakable wall.
    pub held: Vec<(AgentId, IVec2)>,
    /// The velocity that the crowd would give each disc.
    pub disc_pushes: Vec<Vec2>,
}

#[derive(Default)]
pub(super) struct Workspace {
    census: Census,
    snapshot: Snapshot,
    links: Links,
    outcomes: Vec<Outcome>,
    report: Report,
    still_beats: u32,
    /// The discs, terrain revision and tick rate under which the crowd has been still.
    still_under: (Vec<Disc>, u64, u32),
}

impl Workspace {
    pub fn stir(&mut self) {
        self.still_beats = 0;
    }

    /// Keeps only the buffers.
    pub fn forget(&mut self) {
        self.report = Report::default();
        self.stir();
    }

    pub fn previous_positions(&self, count: usize) -> (&[f32], &[f32]) {
        if count == 0 {
            return (&[], &[]);
        }
        let view = self.snapshot.view();
        (&view.x[PAD..][..count], &view.y[PAD..][..count])
    }
}

impl Crowd {
    pub fn report(&self) -> &Report {
        &self.tick.report
    }

    /// The agents as the fields see them.
    pub fn followers(&mut self, terrain: &mut Terrain) -> Followers<'_> {
        self.tick.census.count(&self.cohorts, &self.kinds, terrain);
        Followers {
            groups: &self.tick.census.groups,
            group: &self.rows.cohort,
            x: &self.rows.x,
            y: &self.rows.y,
        }
    }

    /// The fields have been advanced with [`Self::followers`].
    pub(crate) fn advance(
        &mut self,
        around: &Surroundings,
        workers: &Workers,
        timings: &mut Timings,
    ) {
        self.tick.report.arrived.clear();
        self.tick.report.held.clear();
        if self.stays_still(around) {
            return;
        }
        self.tick.report.disc_pushes.clear();
        (self.tick.report.disc_pushes).resize(around.discs.len(), Vec2::ZERO);
        self.revision += 1;
        self.newcomer_revision += 1;
        self.rows_are_mapped = false;
        if self.count() == 0 {
            self.rows.resize(0);
            self.index.clear();
            self.bounds = Bounds::EMPTY;
            self.tick.still_beats = STILL_BEATS;
            return;
        }

        let clock = Clock::new(around.tick, around.tick_rate);
        let layout = &mut self.index.layout;
        (self.tick.census).brief(&self.cohorts, &self.kinds, around.fields, layout, clock);
        layout.cover(self.bounds, 2.0 + self.tick.census.lookahead);
        let count = self.count();
        self.tick.snapshot.prepare(count, around.discs.len());
        workers.run(count >= WORTH_SHARING, |team| {
            timings.time(Phase::Sorting, || self.sort(team));
            timings.time(Phase::Steering, || self.steer(team, around, clock));
            timings.time(Phase::Moving, || {
                self.link(team, around.discs);
                self.move_agents(team, around.terrain, clock);
            });
        });
        self.gather_outcomes(clock);
    }

    /// Whether the tick would change nothing, so that skipping it cannot be told from running it.
    fn stays_still(&mut self, around: &Surroundings) -> bool {
        let mut living = (0..).zip(self.cohorts.list().iter().zip(self.cohorts.counts()));
        let restless = living.any(|(index, (cohort, &count))| {
            count > 0 && (cohort.order == Order::Wander || around.fields.news(index) != News::None)
        });
        let (discs, terrain, rate) = &mut self.tick.still_under;
        if restless
            || discs != around.discs
            || (*terrain, *rate) != (around.terrain.revision(), around.tick_rate)
        {
            around.discs.clone_into(discs);
            (*terrain, *rate) = (around.terrain.revision(), around.tick_rate);
            self.tick.still_beats = 0;
        }
        self.tick.still_beats >= STILL_BEATS
    }

    fn sort(&mut self, team: Team) {
        let padded = self.rows.len().next_multiple_of(MAX_LANES);
        self.rows.resize(padded.max(reorder::FEWEST_ROWS));
        let profiles = &self.tick.census.profiles;
        let tier_of = |cohort| {
            if cohort == NO_GROUP {
                0
            } else {
                profiles[cohort as usize].tier
            }
        };
        (self.index).sort(
            team,
            &self.rows,
            self.bounds,
            tier_of,
            self.tick.snapshot.scratch(),
        );
    }

    fn steer(&mut self, team: Team, around: &Surroundings, clock: Clock) {
        let steering = Steering {
            rows: &self.rows,
            profiles: &self.tick.census.profiles,
            orders: Orders {
                controls: &self.controls,
                terrain: around.terrain,
                clock,
            },
            fields: around.fields,
            terrain: around.terrain,
            clock,
        };
        let snapshot = &mut self.tick.snapshot;
        let chunks = self.index.origins().chunks(CHUNK).zip(snapshot.chunks());
        team.for_each(chunks.enumerate(), |(chunk, (origins, (part, carried)))| {
            dispatch!(team.simd, simd => steering.fill(simd, chunk * CHUNK, origins, part, carried));
        });
        snapshot.hand_over(&mut self.rows);
    }

    fn link(&mut self, team: Team, discs: &[Disc]) {
        let Workspace {
            snapshot,
            links,
            report,
            census,
            ..
        } = &mut self.tick;
        dispatch!(team.simd, simd => discs::write(simd, discs, snapshot.extras()));
        let search = Search {
            index: &self.index,
            view: snapshot.view(),
            lookahead: census.lookahead,
            common_layers: census.common_layers,
        };
        let first = snapshot.first_extra();
        links.find(team, &search, first..first + discs.len());
        discs::feel(
            discs,
            first,
            links.disc_pairs(),
            &search.view,
            &mut report.disc_pushes,
        );
    }

    fn move_agents(&mut self, team: Team, terrain: &Terrain, clock: Clock) {
        let count = self.index.count();
        let advance = Advance {
            snapshot: &self.tick.snapshot,
            index: &self.index,
            links: &self.tick.links,
            profiles: &self.tick.census.profiles,
            terrain,
            lookahead: self.tick.census.lookahead,
            has_one_ground: self.tick.census.has_one_ground(),
            clock,
        };

        (self.tick.outcomes).resize_with(count.div_ceil(CHUNK), Outcome::default);
        let chunks = self.rows.chunks_mut(CHUNK).zip(&mut self.tick.outcomes);
        team.for_each(chunks.enumerate(), |(chunk, (output, outcome))| {
            dispatch!(team.simd, simd => advance.run(simd, chunk * CHUNK, output, outcome));
        });
        self.rows.resize(count);
    }

    fn gather_outcomes(&mut self, clock: Clock) {
        let Workspace {
            outcomes,
            report,
            still_beats,
            ..
        } = &mut self.tick;
        let id_at = |row: u32| self.slots.id(self.rows.slot[row as usize]);
        let mut drift = 0.0_f32;
        self.bounds = Bounds::EMPTY;
        // Arrivals come in waves, of which this holds the usual one.
        report.arrived.reserve(self.rows.len() / 16);
        for (chunk, outcome) in outcomes.iter().enumerate() {
            self.bounds = self.bounds.union(outcome.bounds);
            drift = drift.max(outcome.drift);
            for (first, &word) in (chunk * CHUNK..).step_by(64).zip(&outcome.arrived) {
                report
                    .arrived
                    .extend(set_bits(word).map(|bit| id_at((first + bit) as u32)));
            }
            (report.held).extend(outcome.held.iter().map(|&(row, cell)| (id_at(row), cell)));
        }
        self.index.allow_for_drift(drift);
        let lively = outcomes.iter().any(|outcome| outcome.is_lively);
        *still_beats = if lively {
            0
        } else {
            *still_beats + clock.beats.min(1)
        };
    }
}
