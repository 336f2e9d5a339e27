//! How far agents have to go.

use super::World;
use crate::field::Walker;

impl World {
    /// The cost of the way that the agent in `row` has to go by its field, in units.
    pub fn distance_to_goal(&mut self, row: usize) -> f32 {
        self.distances_to_goal(&[row as u32])[0]
    }

    /// [`Self::distance_to_goal`] for each of `rows`.
    pub fn distances_to_goal(&mut self, rows: &[u32]) -> Vec<f32> {
        let all = self.crowd.rows();
        let mut by_cohort: Vec<_> = (0_u32..)
            .zip(rows)
            .map(|(index, &row)| (all.cohort[row as usize], index))
            .collect();
        by_cohort.sort_unstable_by_key(|&(cohort, _)| cohort);
        let mut distances = vec![0.0; rows.len()];
        for members in by_cohort.chunk_by(|a, b| a.0 == b.0) {
            let cohort = self.crowd.cohorts().list()[members[0].0 as usize];
            let kind = &self.crowd.kinds()[cohort.kind.0 as usize];
            let walker = Walker {
                ground: self.terrain.ground_for(&kind.costs),
                radius: kind.radius,
            };
            let reading =
                (self.fields).read(&mut self.terrain, &self.workers, cohort.field, walker);
            let mut reading = reading.lagging();
            let mut gauge = reading.gauge();
            for &(_, index) in members {
                let position = all.position(rows[index as usize] as usize);
                distances[index as usize] = gauge.left_to_go(position);
            }
        }
        distances
    }
}
