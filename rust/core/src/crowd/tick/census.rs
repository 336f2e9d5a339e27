//! Takes stock of the cohorts before a tick: their profiles, their streams and their tiers.

use super::super::index::Layout;
use super::super::{AgentKind, Cohorts, Order, tag};
use super::Clock;
use super::profile::{Profile, Stream};
use crate::field::{Fields, Group};
use crate::terrain::{GroundId, Terrain};

/// Agents look this many average steps ahead.
const STRIDES_AHEAD: f32 = 1.2;

#[derive(Default)]
pub struct Census {
    /// By cohort.
    pub groups: Vec<Group>,
    pub profiles: Vec<Profile>,
    /// How far agents look beyond touching, in radii.
    pub lookahead: f32,
    /// Those that every agent is in, as in a tag.
    pub common_layers: u32,
    /// By kind, for those in use.
    grounds: Vec<Option<GroundId>>,
    distinct_grounds: Vec<GroundId>,
    /// The cohorts with members.
    living: Vec<u16>,
    streams: Vec<Stream>,
}

impl Census {
    /// Describes the cohorts to the fields.
    pub fn count(&mut self, cohorts: &Cohorts, kinds: &[AgentKind], terrain: &mut Terrain) {
        self.grounds.clear();
        self.grounds.resize(kinds.len(), None);
        self.groups.clear();
        self.living.clear();
        for (index, (cohort, &count)) in (0..).zip(cohorts.list().iter().zip(cohorts.counts())) {
            let mut group = Group {
                field: cohort.field,
                ground: GroundId::WALKING,
                radius: 0.0,
                count,
            };
            if count > 0 {
                let (kind, ground) = (
                    &kinds[cohort.kind.0 as usize],
                    &mut self.grounds[cohort.kind.0 as usize],
                );
                group.ground = *ground.get_or_insert_with(|| terrain.ground_for(&kind.costs));
                group.radius = kind.radius;
                self.living.push(index);
            }
            self.groups.push(group);
        }
    }

    pub fn has_one_ground(&self) -> bool {
        self.distinct_grounds.len() == 1
    }

    /// Follows [`Self::count`], once the fields have their news. Some agent is alive.
    pub fn brief(
        &mut self,
        cohorts: &Cohorts,
        kinds: &[AgentKind],
        fields: &Fields,
        layout: &mut Layout,
        clock: Clock,
    ) {
        let list = cohorts.list();
        let kind_of = |index: u16| &kinds[list[index as usize].kind.0 as usize];
        let count_of = |index: u16| cohorts.counts()[index as usize];

        let destination = |&index: &u16| {
            (
                list[index as usize].field.0,
                kind_of(index).stop_distance.to_bits(),
            )
        };
        self.living
            .sort_unstable_by_key(|index| (destination(index), *index));
        self.streams.resize(list.len(), Stream { id: 0, bulk: 0.0 });
        for members in self
            .living
            .chunk_by(|a, b| destination(a) == destination(b))
        {
            let following = members
                .iter()
                .filter(|&&index| list[index as usize].order == Order::Follow);
            let bulk = following
                .map(|&index| {
                    count_of(index) as f32 * kind_of(index).radius * kind_of(index).radius
                })
                .sum();
            for &index in members {
                self.streams[index as usize] = Stream {
                    id: members[0],
                    bulk,
                };
            }
        }

        self.living
            .sort_unstable_by_key(|&index| (kind_of(index).radius.to_bits(), index));
        let of_one_size = self
            .living
            .chunk_by(|&a, &b| kind_of(a).radius == kind_of(b).radius);
        layout.choose_tiers(of_one_size.map(|same| {
            (
                kind_of(same[0]).radius,
                same.iter().copied().map(count_of).sum(),
            )
        }));

        self.distinct_grounds.clear();
        self.common_layers = tag::LAYERS;
        let (mut strides, mut agents) = (0.0, 0.0);
        for &index in &self.living {
            let (at, kind) = (index as usize, kind_of(index));
            let ground = self.groups[at].ground;
            let ground_number = self
                .distinct_grounds
                .iter()
                .position(|&known| known == ground)
                .unwrap_or_else(|| {
                    self.distinct_grounds.push(ground);
                    self.distinct_grounds.len() - 1
                });
            let profile = Profile {
                ground_number: ground_number as u32,
                tier: layout.tier_of(kind.radius) as i32,
                ..Profile::new(
                    list[at],
                    kind,
                    self.streams[at],
                    fields.news(index),
                    ground,
                    clock.seconds,
                )
            };
            self.profiles.resize(list.len(), profile);
            self.profiles[at] = profile;
            self.common_layers &= u32::from(kind.crowd_layers) << tag::LAYERS_SHIFT;
            strides +=
                count_of(index) as f32 * (kind.max_speed * clock.seconds / kind.radius).min(1.0);
            agents += count_of(index) as f32;
        }
        self.lookahead = (strides / agents * STRIDES_AHEAD).clamp(0.25, 1.0);
    }
}
