//! Leads from a group to its route.

use fearless_simd::Level;

use super::brief::Brief;
use super::source::Source;
use crate::field::solve::Reader;
use crate::field::view::View;
use crate::field::{Fields, NO_GROUP};
use crate::terrain::Terrain;

/// How many routes' sources are kept at hand.
const CACHED: usize = 8;

pub struct Routes<'a> {
    fields: &'a Fields,
    terrain: &'a Terrain,
    simd: Level,
    /// Both by group.
    views: &'a [Option<View>],
    briefs: &'a [Brief],
    leaders: [u16; CACHED],
    sources: [Option<Source<'a>>; CACHED],
}

impl<'a> Routes<'a> {
    pub fn new(
        fields: &'a Fields,
        terrain: &'a Terrain,
        simd: Level,
        views: &'a [Option<View>],
        briefs: &'a [Brief],
    ) -> Self {
        Self {
            fields,
            terrain,
            simd,
            views,
            briefs,
            leaders: [NO_GROUP; CACHED],
            sources: Default::default(),
        }
    }

    #[inline(always)]
    pub fn brief(&self, group: u16) -> &'a Brief {
        self.briefs.get(group as usize).unwrap_or(&Brief::NONE)
    }

    /// The group has a route.
    #[inline(always)]
    pub fn reader(&self, group: u16) -> Reader<'a> {
        let route = || {
            let view = self.views[group as usize].as_ref()?;
            self.fields.fields[view.field]
                .as_ref()?
                .routes
                .get(view.route)
        };
        route().expect("the group has a route").solve.reader()
    }

    pub fn source(&mut self, group: u16) -> Option<&mut Source<'a>> {
        let leader = self.brief(group).leader;
        let place = leader as usize % CACHED;
        if std::mem::replace(&mut self.leaders[place], leader) != leader {
            let view = self.views.get(leader as usize).and_then(Option::as_ref);
            self.sources[place] =
                view.and_then(|view| Source::new(self.fields, view, self.terrain, self.simd));
        }
        self.sources[place].as_mut()
    }
}
