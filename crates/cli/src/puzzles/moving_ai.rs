//! Grid maps, in the format `movingai`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzle_io::draw::{Screen, moves_as_text};
use search_puzzles::moving_ai::{Map, Point, Scenario, Solver, read_scenarios};

use super::classic;
use crate::answer::{Answer, Cost, Steps, Verdict};
use crate::failure::{Failure, Status};
use crate::picture::{View, grids_as_svg};
use crate::puzzle::{Case, Keep, Puzzle, Run};
use crate::source::open_text;
use crate::strategy::{Algorithm, Heuristic, Strategy};

pub(super) static MOVING_AI: Puzzle = Puzzle {
    format: "movingai",
    about: "Moving AI scenarios, a .scen file that names its maps",
    extension: Some("scen"),
    goals: &[],
    has_legend: false,
    algorithms: {
        use Algorithm::{Astar, Bidirectional, Dfs, Dijkstra, Greedy};
        &[Astar, Dijkstra, Bidirectional, Greedy, Dfs]
    },
    heuristics: &[Heuristic::Best, Heuristic::Manhattan, Heuristic::None],
    read: |source, _| {
        let folder = source.path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let mut atlas = Atlas { folder, solvers: HashMap::new(), cells: 0 };
        Ok(Box::new(read_scenarios(source.text).map(move |scenario| {
            let scenario = scenario?;
            let solver = atlas.solver_for(&scenario)?;
            Ok(Box::new(Journey { solver, start: scenario.start, goal: scenario.goal }) as _)
        })))
    },
};

/// Once its maps have this many cells, an atlas drops them before it takes another.
const KEPT_CELLS: usize = 1 << 22;

/// The maps that one file of scenarios has named.
struct Atlas {
    folder: PathBuf,
    solvers: HashMap<String, Arc<Solver>>,
    cells: usize,
}

impl Atlas {
    fn solver_for(&mut self, scenario: &Scenario) -> Result<Arc<Solver>, Failure> {
        let Scenario { line, map: name, width, height, .. } = scenario;
        if !self.solvers.contains_key(name) {
            let map = self.find_map(name, *line)?;
            if self.cells > KEPT_CELLS {
                (self.solvers, self.cells) = Default::default();
            }
            self.cells += usize::from(map.width()) * usize::from(map.height());
            self.solvers.insert(name.clone(), Arc::new(Solver::new(map)));
        }
        let solver = &self.solvers[name];
        let (columns, rows) = (solver.map().width(), solver.map().height());
        if (columns, rows) != (*width, *height) {
            let cause =
                format!("{name} is {columns} wide and {rows} high, not {width} and {height}");
            return Err(Failure::at_line(*line as u64, cause));
        }
        Ok(Arc::clone(solver))
    }

    /// Scenarios name their map with the folders that their author had, which may not be here. So
    /// the whole path is tried before the bare name.
    fn find_map(&self, name: &str, line: usize) -> Result<Map, Failure> {
        let named = PathBuf::from(name.replace('\\', "/"));
        let bare = named.file_name().unwrap_or_default();
        let beside = self.folder.join(bare);
        let mut places = vec![self.folder.join(&named)];
        // The benchmark has `scenarios/SET/` and `maps/SET/`, and its paths start above the two.
        let folder = self.folder.join(".").canonicalize().unwrap_or_default();
        let scenarios = folder.ancestors().take(2).find(|folder| folder.ends_with("scenarios"));
        let mut twin = None;
        if let Some(scenarios) = scenarios {
            let maps = scenarios.with_file_name("maps");
            if named != bare {
                places.extend([scenarios.with_file_name(&named), maps.join(&named)]);
            }
            twin = folder.strip_prefix(scenarios).ok().map(|set| maps.join(set).join(bare));
        }
        places.extend([beside.clone()].into_iter().chain(twin));
        let Some(path) = places.iter().find(|path| path.is_file()) else {
            let cause = format!("the map is missing: there is no {}", beside.display());
            return Err(Failure::new(Status::Io, cause)
                .on_line(line as u64)
                .help("put the map beside the .scen file or, for scenarios/SET/, in maps/SET/"));
        };
        read_map(path).map_err(|failure| failure.in_file(path.display()))
    }
}

fn read_map(path: &Path) -> Result<Map, Failure> {
    Ok(Map::read(open_text(Some(path))?)?)
}

struct Journey {
    solver: Arc<Solver>,
    start: Point,
    goal: Point,
}

impl Case for Journey {
    fn solve(&self, strategy: Strategy, run: &mut Run) -> Answer {
        let Self { solver, start, goal } = self;
        let fresh = run.from_scratch.then(|| Solver::new(solver.map().clone()));
        let solver = fresh.as_ref().unwrap_or(solver);
        let answer = classic::with_plan(strategy, run, Cost::Length, |plan| {
            solver.solve(*start, *goal, plan)
        });
        let answer = answer.expect("only algorithms that fit are offered");
        let kept = match &answer.verdict {
            search_puzzles::Verdict::Found { moves, .. } if run.keep == Keep::Boards => {
                moves.clone()
            }
            _ => Vec::new(),
        };
        let mut answer = classic::erase(answer, run.keep, |_| None);
        if let Verdict::Found { route, .. } = &mut answer.verdict
            && let Some(Steps::Moves { legs, .. }) = &mut route.steps
        {
            *legs = kept;
        }
        answer
    }

    fn text(&self, answer: &Answer, screen: Screen) -> String {
        let (names, _, legs) = answer.moves();
        self.solver.map().picture(self.start, self.goal, legs).text(screen)
            + &moves_as_text(names, screen)
    }

    fn svg(&self, views: &[View]) -> Option<String> {
        let map = self.solver.map();
        Some(grids_as_svg(views, |answer| map.picture(self.start, self.goal, answer.moves().2)))
    }

    fn is_companion(&self, file: &Path) -> bool {
        read_map(file).is_ok()
    }

    fn goal(&self) -> String {
        let Self { solver, start, goal } = self;
        let obstacle = match [start, goal].map(|&end| solver.map().is_blocked(end)) {
            [true, true] => ", but the start is blocked, and so is the goal",
            [true, false] => ", but the start is blocked",
            [false, true] => ", but the goal is blocked",
            [false, false] => "",
        };
        format!("go from x {}, y {} to x {}, y {}{obstacle}", start.x, start.y, goal.x, goal.y)
    }
}
