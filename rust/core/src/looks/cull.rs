//! Finds the rows that lie in what the cameras see.

use std::ops::Range;

use crate::bounds::Bounds;
use crate::crowd::Crowd;

/// Rows that become the picture's entries from `first` on.
#[derive(Clone, Debug)]
pub struct Run {
    pub rows: Range<usize>,
    pub first: usize,
}

#[derive(Default)]
pub struct Visible {
    /// Rising and apart. They hold dead rows too.
    runs: Vec<Run>,
    count: usize,
}

impl Visible {
    pub fn find(&mut self, crowd: &Crowd, areas: &[Bounds]) {
        let (rows, runs) = (crowd.rows(), &mut self.runs);
        runs.clear();
        let mut add = |rows| runs.push(Run { rows, first: 0 });
        if areas.iter().any(|&area| area.union(crowd.bounds()) == area) {
            add(0..rows.len());
        } else {
            for &area in areas {
                crowd.index().runs_touching(area, &mut add);
            }
            for row in crowd.index().count()..rows.len() {
                if is_in(areas, rows.position(row)) {
                    add(row..row + 1);
                }
            }
        }
        if areas.len() > 1 {
            runs.sort_unstable_by_key(|run| run.rows.start);
        }
        runs.dedup_by(|next, run| {
            let joins = next.rows.start <= run.rows.end;
            if joins {
                run.rows.end = run.rows.end.max(next.rows.end);
            }
            joins
        });
        self.count = 0;
        for run in runs {
            run.first = self.count;
            self.count += run.rows.len();
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The runs that make up `entries`, each cut in two where the rows from `split` on begin.
    #[inline]
    pub fn within(&self, entries: Range<usize>, split: usize) -> impl Iterator<Item = Run> {
        let before = |run: &Run| run.first + run.rows.len() <= entries.start;
        let runs = self.runs[self.runs.partition_point(before)..].iter();
        let runs = runs.take_while(move |run| run.first < entries.end);
        let halves = runs.flat_map(move |run| {
            let start = run.rows.start + entries.start.saturating_sub(run.first);
            let end = run.rows.end.min(run.rows.start + (entries.end - run.first));
            let middle = split.clamp(start, end);
            [start..middle, middle..end].map(|rows| Run {
                first: run.first + (rows.start - run.rows.start),
                rows,
            })
        });
        halves.filter(|run| !run.rows.is_empty())
    }
}

pub fn is_in(areas: &[Bounds], position: glam::Vec2) -> bool {
    let point = Bounds::around(position, 0.0);
    areas.iter().any(|area| area.touches(point))
}
