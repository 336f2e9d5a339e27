//! Asks the terrain whether new walls would strand anybody.

use glam::Vec2;

use super::World;
use crate::check::{self, Checked};
use crate::field::FieldId;
use crate::terrain::{Body, CellRect, Party};

impl World {
    /// Whether walls on `cells` would cut off a living agent from the goals of its field, or a
    /// `body` at one of the points `from` from those of the main field.
    pub fn would_block(&mut self, cells: CellRect, body: Body, from: &[Vec2]) -> Checked<bool> {
        check::points("from", from)?;
        let grid = *self.terrain.grid();
        let agents = self.crowd.followers(&mut self.terrain);
        let mut kinds = Vec::new();
        let mut party_of = |field: FieldId, body| {
            kinds
                .iter()
                .position(|&kind| kind == (field, body))
                .unwrap_or_else(|| {
                    kinds.push((field, body));
                    kinds.len() - 1
                })
        };
        let newcomers = from.first().map(|_| party_of(FieldId::MAIN, body));
        let groups: Vec<_> = (agents.groups.iter())
            .map(|group| {
                let body = Body::new(group.ground, group.radius, &grid);
                (group.count > 0).then(|| party_of(group.field, body))
            })
            .collect();
        let parties: Vec<_> = (kinds.iter())
            .map(|&(field, body)| Party {
                body,
                goals: self.fields.goal_cells(field, &grid),
            })
            .collect();

        let points = from.iter().filter_map(|&point| Some((newcomers?, point)));
        let rows = agents.group.iter().zip(agents.x.iter().zip(agents.y));
        let living = rows.filter_map(|(&group, (&x, &y))| {
            Some(((*groups.get(group as usize)?)?, Vec2::new(x, y)))
        });
        Ok(self
            .terrain
            .would_block(cells, &parties, points.chain(living)))
    }
}
