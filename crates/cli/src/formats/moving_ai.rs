//! Grid maps, in the format `movingai`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzle_io::draw::Picture;
use search_core::solver::Plan;
use search_puzzles::moving_ai::{Leg, Map, Point, Scenario, Solver, read_scenarios};

use crate::{Answer, Case, Cases, Detection, Failure, Format, Route, Source, Status, open_text};

/// Scenarios of the Moving AI benchmarks.
pub static MOVING_AI: Format = Format {
    methods: Solver::METHODS,
    extensions: &["scen"],
    // A map that is given in place of its scenarios gets this reader's message.
    detect: |head, _| if head.starts_with(b"type octile") { Detection::Yes } else { Detection::No },
    ..Format::new("movingai", "Moving AI scenarios, a .scen file that names its maps", read)
};

fn read(source: Source) -> Result<Cases, Failure> {
    let folder = source.path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
    let mut atlas = Atlas { folder, solvers: HashMap::new(), cells: 0 };
    Ok(crate::cases(read_scenarios(source.text).map(move |scenario| {
        let scenario = scenario?;
        let solver = atlas.solver_for(&scenario)?;
        Ok::<_, Failure>(Journey { solver, start: scenario.start, goal: scenario.goal })
    })))
}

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
    fn solve(&self, plan: Plan) -> Result<Answer, Failure> {
        Ok(crate::erase(self.solver.solve(self.start, self.goal, plan)?))
    }

    fn picture<'a>(&'a self, route: Option<&'a dyn Route>) -> Option<Picture<'a>> {
        let legs = route.and_then(<dyn Route>::get::<Vec<Leg>>).map_or(&[][..], Vec::as_slice);
        Some(self.solver.map().picture(self.start, self.goal, legs))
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
