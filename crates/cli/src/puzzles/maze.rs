//! Keyed mazes, in the formats `edges` and `grid`.

use keyed_maze::explain::Explanation;
use keyed_maze::format::{Cause, EdgesReader, GridOptions, GridReader, Legend, ReadError};
use keyed_maze::space::{Floor, Solo, Stance, Team, Terrain, Walkers};
use keyed_maze::{BuildError, Goal, Maze, Solver, Walk, draw};
use search_core::solver::{self, Number, Numeric, Plan};
use search_core::{Meter, Progress, Reason};
use serde::{Serialize, de::DeserializeOwned};

use crate::answer::{Answer, Route, Steps, Verdict};
use crate::breadth::{self, Breadth, Census, Moves};
use crate::failure::Failure;
use crate::picture::{View, grids_as_svg};
use crate::puzzle::{Account, Case, Cases, Keep, Puzzle, Run};
use crate::strategy::{Algorithm, Heuristic, Strategy};

pub(super) static EDGES: Puzzle = Puzzle {
    format: "edges",
    about: "Keyed mazes as numbers: a size, the walls and doors between cells, and the keys",
    extension: None,
    goals: &["exit"],
    has_legend: false,
    algorithms: ALGORITHMS,
    heuristics: HEURISTICS,
    read: |source, _| Ok(cases(EdgesReader::new(source.text))),
};

pub(super) static GRID: Puzzle = Puzzle {
    format: "grid",
    about: "Keyed mazes in ASCII: # wall, . floor, @ start, ^ exit, a-z keys, A-Z doors",
    extension: None,
    goals: &["exit", "keys"],
    has_legend: true,
    algorithms: ALGORITHMS,
    heuristics: HEURISTICS,
    read: |source, args| {
        let mut options = GridOptions::default();
        options.legend = (args.legend.iter().try_fold(Legend::default(), Legend::merge))
            .map_err(|error| Failure::usage(format!("in --legend, {error}")))?;
        options.goal =
            args.goal.as_ref().map(|goal| if goal == "keys" { Goal::Keys } else { Goal::Exit });
        options.split_start = args.split_start;
        (options.start, options.exit) = (args.start, args.exit);
        let (mut reader, note) = (GridReader::new(source.text, options), source.note);
        Ok(cases(std::iter::from_fn(move || {
            let maze = reader.next();
            reader.new_notes().iter().for_each(|new| note(&new.to_string()));
            maze
        })))
    },
};

const ALGORITHMS: &[Algorithm] = {
    use Algorithm::{Astar, Bfs, Dfs, Dijkstra, Greedy, Idastar, ZeroOneBfs};
    &[Astar, Bfs, ZeroOneBfs, Dijkstra, Idastar, Greedy, Dfs]
};
const HEURISTICS: &[Heuristic] = &[Heuristic::Best, Heuristic::Manhattan, Heuristic::None];

fn cases(mazes: impl Iterator<Item = Result<Maze, ReadError>> + Send + 'static) -> Cases {
    Box::new(mazes.map(|maze| Ok(Box::new(maze.map_err(with_help)?) as Box<dyn Case>)))
}

/// Adds the options that may mend a fault.
fn with_help(error: ReadError) -> ReadError {
    let ReadError::Parse(fault) = &error else { return error };
    let has_commas = fault.text().contains([',', ';']);
    let help = match fault.cause {
        Cause::NotANumber { .. } if has_commas => {
            "in the format edges, spaces part the numbers; \
             a matrix of cells takes a legend, as in --legend wall=1,floor=0"
        }
        Cause::UnknownSymbol { symbol: ' ', .. } => {
            "if spaces are floor, add --legend floor=space; a remark after a row starts with //"
        }
        Cause::UnknownSymbol { symbol: '\0' | '\u{fffd}', .. } => {
            "this is not UTF-8 text, nor UTF-16 with a byte-order mark"
        }
        Cause::Maze(BuildError::NoStart) => {
            "if the start is not @, name it as in --legend start=S, or place it as in --start 1,1"
        }
        Cause::UnknownSymbol { .. } | Cause::UnknownCell { .. } => {
            "a grid has # walls, . floor, @ starts, ^ exits, a-z keys and A-Z doors; \
                 name other symbols as in --legend start=S,exit=E"
        }
        Cause::Maze(BuildError::NoGoal) => {
            "if the exit is not ^, name it as in --legend exit=E, or place it with --exit"
        }
        Cause::Maze(BuildError::SeveralRobotsToExit) => "to collect the keys, add --goal keys",
        Cause::TextOrRow => {
            "start a comment with //, or put a size line, ROWS COLS, right above the first row"
        }
        Cause::SeparatorOrSymbol => {
            "if it parts the cells, take it out of --legend; else put a size line, ROWS COLS, above the maze"
        }
        Cause::MarginOrFloor => {
            "write the floor as ., or put a size line, ROWS COLS, above the maze"
        }
        Cause::Maze(BuildError::Empty) => {
            "a matrix of cells takes a legend, as in --legend wall=1,floor=0"
        }
        Cause::CaseCount => "correct it, or take the line out: cases need no count",
        Cause::DoorOrExit => {
            "if E is the exit, add --legend exit=E; if it is a door, add --goal keys"
        }
        Cause::KeysOrWalls => {
            "if x is a wall, add --legend wall=x; if it is a key, give the --goal"
        }
        _ => return error,
    };
    error.help(help)
}

impl Case for Maze {
    fn solve(&self, strategy: Strategy, run: &mut Run) -> Answer {
        let _maze = held_by(self, run);
        if run.peers.is_some() {
            let floor = Floor::new(self);
            return match Walkers::<_, Solo>::new(&floor) {
                Some(walkers) => solve_in_cluster(&walkers, run),
                None => solve_in_cluster(&team(&floor), run),
            };
        }
        erase(self, with_solver(strategy, run, |solver| solver.solve(self)))
    }

    fn goal(&self) -> String {
        Maze::goal(self).to_string()
    }

    fn breadth(&self) -> Option<&dyn Breadth> {
        Some(self)
    }

    fn text(&self, answer: &Answer, screen: draw::Screen) -> String {
        draw::picture(self, walked(answer)).text(screen)
    }

    fn svg(&self, views: &[View]) -> Option<String> {
        Some(grids_as_svg(views, |answer| draw::picture(self, walked(answer))))
    }

    fn explain(&self, strategy: Strategy, run: &mut Run, wants_dot: bool) -> Account {
        let _maze = held_by(self, run);
        let explanation = with_solver(strategy, run, |solver| Explanation::new(self, solver));
        let gave_up = explanation.cut_short().is_some() || explanation.answer().gave_up().is_some();
        Account {
            text: explanation.to_string(),
            dot: wants_dot.then(|| explanation.dot()),
            gave_up,
        }
    }
}

impl Breadth for Maze {
    fn fingerprint(&self) -> u64 {
        breadth::fingerprint(self)
    }

    fn explore(&self, census: Census) -> Result<(), Reason> {
        let mut meter = held_by(self, &census.run);
        meter.probe_allocation(self.cell_count())?;
        let floor = Floor::new(self);
        let Some(walkers) = Walkers::<_, Solo>::new(&floor) else {
            let walkers = team(&floor);
            return census.count(&walkers, walkers.start(), Moves::OneWay);
        };
        match walkers.numbering() {
            Some(numbering) => census.count_numbered(&walkers, walkers.start(), numbering),
            None => census.count(&walkers, walkers.start(), Moves::OneWay),
        }
    }
}

/// Counts a large maze against the memory limit, since it can take many times its text.
fn held_by(maze: &Maze, run: &Run) -> Meter {
    const UNCOUNTED_BYTES: usize = 1 << 20;
    let mut meter = run.limits.meter();
    meter.adopt(maze.heap_bytes().saturating_sub(UNCOUNTED_BYTES));
    meter
}

fn team<'f>(floor: &'f Floor) -> Walkers<'f, Floor<'f>, Team> {
    Walkers::new(floor).expect("a team fits any maze")
}

fn solve_in_cluster<S>(walkers: &Walkers<Floor, S>, run: &mut Run) -> Answer
where
    S: Stance + Serialize + DeserializeOwned,
{
    let floor = walkers.terrain();
    let steps = |path: search_core::Path<S>| {
        steps(floor.maze(), Walk::retrace(floor, &path).expect("cells need no search"))
    };
    Answer::new(run.bfs(walkers.query(), Moves::OneWay), "cells", steps)
}

/// Calls `work` with a solver on the terms of `run`.
fn with_solver<T>(strategy: Strategy, run: &mut Run, work: impl FnOnce(&mut Solver) -> T) -> T {
    let Run { limits, keep, ticker, on_expansion, threads, .. } = run;
    let mut tick = |now: &Progress<Number>| {
        ticker.tick(&now.stats, u32::from_number(now.lower_bound).into());
    };
    let mut heat = on_expansion.as_mut().map(|watcher| |cell: u32| watcher(cell));
    let mut plan = maze_plan(strategy).limits(limits.clone());
    (plan.keep_path, plan.threads) = (*keep >= Keep::Steps, *threads);
    plan.on_progress = Some(&mut tick);
    plan.on_expansion = heat.as_mut().map(|heat| heat as _);
    work(&mut Solver::with_plan(plan).expect("mazes offer the strategy"))
}

fn maze_plan<'a>(strategy: Strategy) -> Plan<'a> {
    use solver::Strategy as Engine;
    let plan = Plan::default().heuristic(match strategy.heuristic {
        Heuristic::Best => "best",
        Heuristic::Manhattan => "manhattan",
        Heuristic::None => "none",
    });
    plan.strategy(match (strategy.algorithm, strategy.weight) {
        (Algorithm::Bfs, _) => Engine::Bfs,
        (Algorithm::ZeroOneBfs, _) => Engine::ZeroOneBfs,
        (Algorithm::Dijkstra, _) => Engine::Dijkstra,
        (Algorithm::Astar, None) => Engine::AStar,
        (Algorithm::Astar, Some(weight)) => Engine::WeightedAStar(weight),
        (Algorithm::Idastar, _) => Engine::IdaStar,
        (Algorithm::Greedy, _) => Engine::Greedy,
        (Algorithm::Dfs, _) => Engine::Dfs,
        (other, _) => unreachable!("mazes do not offer {other:?}"),
    })
}

fn steps(maze: &Maze, walk: Walk) -> Steps {
    Steps::Walk { columns: maze.columns(), starts: maze.starts().to_vec(), walk }
}

fn walked(answer: &Answer) -> Option<&Walk> {
    let Steps::Walk { walk, .. } = answer.steps()? else { return None };
    Some(walk)
}

fn erase(maze: &Maze, answer: keyed_maze::Answer) -> Answer {
    let walk = answer.route.map(|walk| steps(maze, walk));
    let route = |cost: u32| Route { cost: cost.into(), steps: walk };
    let verdict = match answer.verdict {
        search_core::Verdict::Found(found) => {
            Verdict::Found { route: route(found.cost), optimal: found.optimal }
        }
        search_core::Verdict::NoPath => Verdict::NoPath,
        search_core::Verdict::GaveUp(gave_up) => Verdict::GaveUp {
            reason: gave_up.reason,
            lower_bound: gave_up.lower_bound.into(),
            best_known: gave_up.best_known.map(|best| route(best.cost)),
        },
    };
    Answer { verdict, stats: answer.stats, searched: answer.searched }
}
