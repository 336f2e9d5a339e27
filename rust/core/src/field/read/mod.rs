//! Reads of a field. They solve whatever they need, and change nothing that agents will do.

mod distance;
mod way;
mod whole;

use fearless_simd::Level;

pub use distance::Gauge;

use super::goal::alike;
use super::lattice::STRAIGHT;
use super::plan::range_of;
use super::route::Purpose;
use super::schedule::MAX_CHASE;
use super::state::Change;
use super::view::View;
use super::{FieldId, Fields};
use crate::terrain::{Body, GroundId, Terrain};
use crate::workers::Workers;

/// Whose routes a read describes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    pub ground: GroundId,
    pub radius: f32,
}

impl Walker {
    pub const POINT: Self = Self {
        ground: GroundId::WALKING,
        radius: 0.0,
    };
}

/// One field with its latest goals, on the terrain as it is now, for one kind of agent.
pub struct Reading<'a> {
    fields: &'a mut Fields,
    terrain: &'a Terrain,
    simd: Level,
    field: FieldId,
    walker: Walker,
    lags: bool,
}

impl Fields {
    pub fn read<'a>(
        &'a mut self,
        terrain: &'a mut Terrain,
        workers: &Workers,
        field: FieldId,
        walker: Walker,
    ) -> Reading<'a> {
        self.follow_terrain(terrain);
        self.keep_within_budget(terrain);
        Reading {
            fields: self,
            terrain,
            simd: workers.simd(),
            field,
            walker,
            lags: false,
        }
    }
}

impl Reading<'_> {
    /// Lags behind moving goals as agents do, and so forces no rebuild as they move.
    pub fn lagging(self) -> Self {
        let chase = MAX_CHASE * self.terrain.grid().cell_size;
        let lags = self
            .fields
            .field(self.field)
            .is_some_and(|field| match field.state.change {
                Change::None | Change::Moved => !field.state.is_long_order,
                Change::Set => alike(&field.state.orders.goals, &field.state.ticked, |a, b| {
                    a.distance(b) <= chase
                }),
                Change::Ordered => false,
            });
        Self { lags, ..self }
    }

    /// Differs whenever the field, its orders or the terrain do.
    pub fn revision(&self) -> [u64; 3] {
        let field = self.fields.field(self.field);
        let (serial, edition) =
            field.map_or((0, 0), |field| (field.state.serial, field.latest_edition));
        [serial, edition, self.terrain.revision()]
    }

    fn view(&mut self, purpose: Purpose) -> Option<View> {
        let is_flight = purpose == Purpose::Distances
            && self.fields.field(self.field)?.state.adopted.settings.flee;
        let purpose = if self.lags && !is_flight {
            Purpose::Steering
        } else {
            purpose
        };
        let body = Body::new(self.walker.ground, self.walker.radius, self.terrain.grid());
        self.fields.view(
            self.field.0 as usize,
            body,
            self.walker.radius,
            purpose,
            self.terrain,
            self.simd,
        )
    }

    fn range(&self, view: &View) -> u64 {
        let orders = self
            .fields
            .field(self.field)
            .map(|field| field.orders_for(view.purpose));
        let lattice = self.fields.workshop.layers[view.layer]
            .land(self.terrain)
            .lattice();
        orders
            .map(|orders| range_of(lattice, orders))
            .filter(|&range| range != u32::MAX)
            .map_or(u64::MAX, u64::from)
    }
}

#[inline(always)]
fn in_cells(cost: u64) -> f32 {
    (cost as i64 as f64 * (1.0 / f64::from(STRAIGHT))) as f32
}
