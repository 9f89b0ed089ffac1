//! Keyed mazes, in the formats `edges` and `grid`.

use std::iter;

use keyed_maze::explain::{Explanation, Role};
use keyed_maze::format::{
    Cause, EdgesReader, GridOptions, GridReader, Legend, ReadError, looks_like_grid,
};
use keyed_maze::space::{CellGraph, Manhattan, MazeGraph, MazeState, Solo, Team, Walkers};
use keyed_maze::{BuildError, Cell, Goal, Maze, Position, Solver, Walk, draw};
use puzzle_io::draw::{Picture, Screen};
use search_cluster::Agreed;
use search_core::solver::Plan;
use search_core::{Limits, Meter, Reason, Verdict};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use super::level::{Shading, check_maze};
use crate::{
    Account, Answer, Case, Cases, Cells, Census, Detection, Failure, Finding, Format, FormatOption,
    Moves, Route, Size, Source, Steps,
};

/// Keyed mazes as the judges write them.
pub static EDGES: Format = Format {
    methods: keyed_maze::METHODS,
    options: &[FormatOption {
        check: |goal| (goal == "exit").then_some(()).ok_or("edges takes --goal exit".to_owned()),
        ..FormatOption::new("goal", Some("GOAL"), "What counts as solved: exit for edges")
    }],
    ..Format::new(
        "edges",
        "Keyed mazes as numbers: a size, the walls and doors between cells, and the keys",
        |source| Ok(cases(EdgesReader::new(source.text))),
    )
};

/// Keyed mazes as maps.
pub static GRID: Format = Format {
    methods: keyed_maze::METHODS,
    options: &[
        FormatOption {
            check: |text| goal(text).map(drop),
            ..FormatOption::new("goal", Some("GOAL"), "exit or keys for a grid")
        },
        FormatOption {
            check: |text| legend(text).map(drop),
            implies_format: true,
            ..FormatOption::new(
                "legend",
                Some("ROLE=SYMBOL,..."),
                "Other symbols for a grid's start, exit, wall and floor, as in start=A,exit=B,floor=space",
            )
        },
        position_option(START),
        position_option(EXIT),
        FormatOption::new(
            "split-start",
            None,
            "Turn a grid's start and the eight cells round it into four walled-off starts",
        ),
    ],
    detect: |head, is_last| {
        let whole_lines = || looks_like_grid(&[head, b"\n"].concat()).filter(|_| is_last);
        match looks_like_grid(head).or_else(whole_lines) {
            Some(true) => Detection::Yes,
            Some(false) => Detection::No,
            None => Detection::Undecided,
        }
    },
    ..Format::new(
        "grid",
        "Keyed mazes in ASCII: # wall, . floor, @ start, ^ exit, a-z keys, A-Z doors",
        read_grids,
    )
};

pub(super) const START: [&str; 2] =
    ["start", "The start of a grid that marks none, counted from 1"];
pub(super) const EXIT: [&str; 2] = ["exit", "The exit of a grid that marks none, counted from 1"];

pub(super) const fn position_option([name, help]: [&'static str; 2]) -> FormatOption {
    FormatOption {
        check: |text| position(text).map(drop),
        implies_format: true,
        ..FormatOption::new(name, Some("ROW,COLUMN"), help)
    }
}

fn goal(text: &str) -> Result<Goal, String> {
    match text {
        "exit" => Ok(Goal::Exit),
        "keys" => Ok(Goal::Keys),
        _ => Err("grid takes --goal exit or keys".to_owned()),
    }
}

fn legend(text: &str) -> Result<Legend, String> {
    text.parse::<Legend>().map_err(|error| error.to_string())
}

pub(super) fn position(text: &str) -> Result<Position, String> {
    let index = |number: &str| number.trim().parse::<u32>().ok()?.checked_sub(1);
    let position = text.split_once(',').and_then(|(row, column)| index(row).zip(index(column)));
    position.map(Position::from).ok_or("a position is a row and a column from 1, as in 3,4".into())
}

fn read_grids(Source { text, options: given, note, .. }: Source) -> Result<Cases, Failure> {
    let mut options = GridOptions::default();
    for part in given.all("legend").flat_map(legend) {
        let merged = options.legend.merge(&part);
        options.legend = merged.map_err(|error| Failure::usage(format!("in --legend, {error}")))?;
    }
    options.goal = given.all("goal").flat_map(goal).last();
    [options.start, options.exit] =
        ["start", "exit"].map(|end| given.all(end).flat_map(position).last());
    options.split_start = given.get("split-start").is_some();
    let mut reader = GridReader::new(text, options);
    Ok(cases(iter::from_fn(move || {
        let maze = reader.next();
        reader.new_notes().iter().for_each(|new| note(&new.to_string()));
        maze
    })))
}

fn cases(mazes: impl Iterator<Item = Result<Maze, ReadError>> + Send + 'static) -> Cases {
    crate::cases(mazes.map(|maze| maze.map_err(with_help)))
}

/// Adds the options that may mend a fault.
fn with_help(error: ReadError) -> ReadError {
    let ReadError::Parse(fault) = &error else { return error };
    let has_commas = fault.text().contains([',', ';']);
    let is_matrix = fault.excerpt.contains(['0', '1'])
        && fault.excerpt.chars().all(|c| c.is_ascii_digit() || " \t,;[]{}-".contains(c));
    let help = match fault.cause {
        Cause::NoCase
        | Cause::UnknownSymbol { .. }
        | Cause::UnknownCell { .. }
        | Cause::WrongColumns { .. }
        | Cause::Maze(BuildError::Empty)
            if is_matrix =>
        {
            "a matrix takes a legend that says what each number is, as in --legend wall=1,floor=0"
        }
        Cause::NotANumber { .. } if has_commas => {
            "in the format edges, numbers are separated by spaces; \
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
            "if it separates the cells, take it out of --legend; else put a size line, ROWS COLS, above the maze"
        }
        Cause::MarginOrFloor => {
            "write the floor as ., or put a size line, ROWS COLS, above the maze"
        }
        Cause::CaseCount => "correct it, or take the line out: cases need no count",
        Cause::DoorOrExit => {
            "if E is the exit, add --legend exit=E; if it is a door, add --goal keys"
        }
        Cause::KeysOrWalls(key) => {
            &format!("if {key} is a wall, add --legend wall={key}; if it is a key, give the --goal")
        }
        _ => return error,
    };
    error.help(help)
}

impl Case for Maze {
    fn solve(&self, plan: Plan) -> Result<Answer, Failure> {
        let _maze = held_by(self, &plan.limits);
        Ok(erase(self, Solver::with_plan(plan)?.solve(self)))
    }

    fn goal(&self) -> String {
        Maze::goal(self).to_string()
    }

    fn check(&self, limits: Limits) -> Result<Finding, Failure> {
        let _maze = held_by(self, &limits);
        Ok(check_maze(self, &limits))
    }

    fn flaw(&self, answer: &Answer, limits: Limits) -> Option<Finding> {
        matches!(answer.verdict, Verdict::NoPath).then(|| self.check(limits).ok())?
    }

    fn explore(&self, census: Census) -> Option<Result<(), Reason>> {
        let mut meter = held_by(self, census.limits());
        Some(meter.probe_allocation(self.cell_count()).and_then(|()| {
            let floor = CellGraph::new(self);
            let Some(walkers) = Walkers::<_, Solo>::new(&floor) else {
                let walkers = team(&floor);
                return census.count(&walkers, walkers.start(), Moves::OneWay);
            };
            match walkers.numbering() {
                Some(numbering) => census.count_numbered(&walkers, walkers.start(), numbering),
                None => census.count(&walkers, walkers.start(), Moves::OneWay),
            }
        }))
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(crate::fingerprint(self))
    }

    fn solve_in_cluster(&self, plan: Plan, peers: Agreed) -> Result<Answer, Failure> {
        let (_maze, floor) = (held_by(self, &plan.limits), CellGraph::new(self));
        Ok(match Walkers::<_, Solo>::new(&floor) {
            Some(walkers) => across(&walkers, plan, peers),
            None => across(&team(&floor), plan, peers),
        })
    }

    fn picture<'a>(&'a self, route: Option<&'a dyn Route>) -> Option<Picture<'a>> {
        let walk = route.and_then(<dyn Route>::get::<MazeRoute>).map(|route| &route.walk);
        let shading = route.and_then(<dyn Route>::get::<Shading>);
        Some(shading.into_iter().fold(draw::picture(self, walk), |it, shading| shading.onto(it)))
    }

    fn size(&self) -> Size {
        Size { keys: Some(self.key_kinds() as u32), ..Size::of_grid([self.rows(), self.columns()]) }
    }

    fn explain(&self, plan: Plan, _: Screen, wants_dot: bool) -> Result<Account, Failure> {
        let _maze = held_by(self, &plan.limits);
        let explanation = Explanation::new(self, &mut Solver::with_plan(plan)?);
        let keys = explanation.roles().iter().map(|&(label, role)| match role {
            Role::Shortens { without } => {
                json!({ "key": self.key_name(label), "role": role.name(), "cost_without": without })
            }
            _ => json!({ "key": self.key_name(label), "role": role.name() }),
        });
        let answer = erase(self, explanation.answer().clone());
        let mut account =
            Account::new(explanation.to_string(), answer).with("keys", keys.collect());
        account.gave_up |= explanation.cut_short().is_some();
        account.dot = wants_dot.then(|| explanation.dot());
        Ok(account)
    }
}

/// Counts a large maze against the memory limit, since it can take many times its text.
fn held_by(maze: &Maze, limits: &Limits) -> Meter {
    const UNCOUNTED_BYTES: usize = 1 << 20;
    let mut meter = limits.meter();
    meter.adopt(maze.heap_bytes().saturating_sub(UNCOUNTED_BYTES));
    meter
}

fn team<'f>(floor: &'f CellGraph) -> Walkers<'f, CellGraph<'f>, Team> {
    Walkers::new(floor).expect("a team fits any maze")
}

fn across<S>(walkers: &Walkers<CellGraph, S>, plan: Plan, peers: Agreed) -> Answer
where
    S: MazeState + Serialize + DeserializeOwned,
{
    let floor = walkers.graph();
    let manhattan = (plan.heuristic == Some("manhattan")).then(|| Manhattan::new(floor.maze()));
    let query = walkers.query().guided_by(manhattan);
    let answer = crate::across(plan, peers, query, ("cells", Moves::OneWay));
    let walk =
        |path: search_core::Path<S>| Walk::retrace(floor, &path).expect("cells need no search");
    erase(floor.maze(), answer.map_route(walk))
}

/// A walk, with what it takes to name its cells.
struct MazeRoute {
    walk: Walk,
    starts: Vec<Cell>,
    columns: u32,
}

impl Route for MazeRoute {
    fn steps(&self) -> Steps<'_> {
        let path = |(walker, &start): (usize, &Cell)| -> Cells {
            let own = self.walk.steps().filter(move |&(who, _)| who == walker);
            let cells = iter::once(start).chain(own.map(|(_, cell)| cell));
            Box::new(cells.map(|Cell(at)| [at / self.columns + 1, at % self.columns + 1]))
        };
        Steps::Paths(self.starts.iter().enumerate().map(path).collect())
    }
}

fn erase(maze: &Maze, answer: keyed_maze::Answer) -> Answer {
    let route = |walk| MazeRoute { walk, starts: maze.starts().to_vec(), columns: maze.columns() };
    crate::erase(answer.map_route(route))
}
