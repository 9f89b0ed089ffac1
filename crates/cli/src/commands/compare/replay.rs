//! Runs the strategies once more, untimed, to draw where they searched.

use puzzle_io::draw::{Picture, Recording};
use search_core::solver::units::grouped;
use search_core::solver::{Comparison, Plan, Row};
use search_core::{Limits, Reason};

use crate::failure::Failure;
use crate::output::with_progress;
use crate::puzzle::{Answer, Case};

/// One row's search, as it is drawn.
pub(super) struct Replay {
    title: String,
    caption: String,
    answer: Answer,
    recording: Recording,
}

impl Replay {
    /// A run that gave up is repeated for as many expansions, so that the picture shows what the
    /// table counts.
    pub(super) fn new(
        case: &dyn Case,
        comparison: &Comparison,
        row: &Row,
        mut limits: Limits,
    ) -> Result<Self, Failure> {
        let no_grid =
            || Failure::usage("--svg and --animate draw on a grid, and this puzzle has none");
        let mut recording = Recording::new(&case.picture(None).ok_or_else(no_grid)?);
        let expanded = row.answer.stats.expanded;
        if row.answer.gave_up().is_some() {
            limits.expansions = Some(expanded);
        }
        if row.answer.gave_up() != Some(Reason::Time) || expanded > 0 {
            limits.deadline = None;
        }
        let mut record = |cell| recording.expand(cell);
        let mut plan = Plan::from(row.method).limits(limits);
        plan.from_scratch = true;
        plan.on_expansion = Some(&mut record);
        let answer = with_progress(plan, |plan| case.solve(plan))?;

        let lead = if row.answer.cost().is_some() { "cost " } else { "" };
        let (result, states) =
            (comparison.result(row), if expanded == 1 { "state" } else { "states" });
        let space = if answer.searched == "contracted" { " of the contracted maze" } else { "" };
        let caption = format!("{lead}{result}; expanded {} {states}{space}", grouped(expanded));
        Ok(Self { title: row.method.to_string(), caption, answer, recording })
    }

    pub(super) fn picture<'a>(&'a self, case: &'a dyn Case) -> Option<Picture<'a>> {
        let picture = case.picture(self.answer.route.as_deref())?;
        Some(picture.title(&self.title).caption(&self.caption).expansions(&self.recording))
    }
}
