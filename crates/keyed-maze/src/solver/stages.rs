//! The default strategy: A*, with as much preprocessing as the maze turns out to need.
//!
//! Nothing tells beforehand how hard a maze is. So before each costly preprocessing, A* runs on a
//! budget that is a part of that cost, and starts again afterwards if the budget was too small.
//! An easy maze never pays for the preprocessing, and a hard one loses little to the early runs.

use search_core::Reason;

use super::{
    astar::Mode, follow::follow, job::Attempt, no_detour::without_detour, pipeline::Pipeline,
    regression::regress,
};
use crate::{
    Goal, Maze,
    heuristics::{Arrivals, Builder, MazeHeuristic},
    model::Property::{self, MonotoneKeys, Reversible, UnitGrid},
    preprocess::{
        CELLS_AN_EXPANSION, OnWork, contraction::Draft, door_count, reachability::Solvable,
    },
    resources::Resources,
    space::{MazeState, Solo},
};

/// A* may spend 1/`BUDGET_SHARE` of a preprocessing's price on doing without it.
const BUDGET_SHARE: usize = 3;
/// With more keys than this, measuring from each costs more than a look for a walk with no detour.
const MANY_KEYS: usize = 64;
/// A maze with fewer cells is preprocessed so soon that a near goal is not worth its own search.
const LARGE_MAZE: usize = 1 << 14;
/// The most cells for a table of arrivals. In a larger maze it takes too many passes.
const MOST_ARRIVALS: usize = 1 << 14;
/// A round's pattern databases may take this many times the price of its A*.
const PATTERN_SHARE: usize = 2;

/// One step of the default strategy.
pub(crate) struct Stage {
    /// Its name in [`Answer::stages`](super::Answer).
    pub(crate) name: &'static str,
    /// What makes it exact.
    pub(super) relies_on: &'static [Property],
    /// Its condition.
    pub(super) applies: fn(&Pipeline) -> bool,
    /// The price of its preprocessing, of which [BFS](super::race) first gets its share.
    pub(super) price: fn(&Pipeline) -> usize,
    /// The most expansions for its search.
    pub(super) budget: fn(&Pipeline) -> usize,
    /// Runs it on that budget.
    pub(super) run: fn(&mut Pipeline, usize) -> Attempt,
}

/// A plain A*, and the defaults of every other stage.
const ASTAR: Stage = Stage {
    name: "astar",
    relies_on: &[Reversible, MonotoneKeys, UnitGrid],
    applies: |_| true,
    price: |_| 0,
    budget: |_| usize::MAX,
    run: |p, budget| p.astar(budget, Mode::Plain),
};

pub(crate) const STAGES: &[Stage] = &[
    Stage {
        name: "near-goal",
        relies_on: &[MonotoneKeys, UnitGrid],
        applies: |p| looks_near(p.maze),
        ..MANHATTAN
    },
    Stage {
        name: "dead-ends",
        relies_on: &[Reversible, MonotoneKeys],
        price: |p| p.maze.cell_count() / CELLS_AN_EXPANSION / 2,
        run: |p, _| {
            p.doors = door_count(p.maze);
            p.may_have_rooms = p.draft.insert(Draft::new(p.maze)).may_have_rooms(p.doors);
            Ok(None)
        },
        ..ASTAR
    },
    Stage { name: "corridors", applies: |p| !p.may_have_rooms && shrinks(p), ..CONTRACTION },
    Stage {
        name: "reachability",
        relies_on: &[Reversible, MonotoneKeys],
        price: |p| flood_price(p) + p.doors,
        run: |p, _| {
            p.solvable = Solvable::new(p.graph(), &mut p.job.resources)?;
            Ok(p.solvable.is_none().then(|| p.job.plan.no_path()))
        },
        ..ASTAR
    },
    MANHATTAN,
    Stage {
        name: "no-detour",
        relies_on: &[Reversible, UnitGrid],
        applies: |p| !is_contracted(p) && needs_keys_to_exit(p) && p.maze.keys().len() > MANY_KEYS,
        price: flood_price,
        budget: |p| 2 * p.maze.cell_count(),
        run: |p, budget| {
            (EXIT_DISTANCE.run)(p, 0)?;
            without_detour(p.graphs.cells(), p.heuristic.borrow().to_exit(), budget as u64, p.job)
        },
    },
    Stage {
        name: "rooms",
        relies_on: &[Reversible, MonotoneKeys, UnitGrid],
        applies: |p| p.may_have_rooms,
        price: |p| 3 * flood_price(p),
        run: |p, _| {
            p.draft = p.draft.take().map(|draft| draft.with_rooms(&p.job.resources.limits));
            Ok(None)
        },
        ..ASTAR
    },
    Stage {
        name: "regression",
        applies: suits_regression,
        price: |p| arrivals_price(p) + regression_budget(p) / 4,
        budget: regression_budget,
        run: |p, budget| {
            let cells = p.graphs.cells();
            let build = |builder: Option<Builder>, with: &mut Resources, on_work: OnWork| {
                Arrivals::new(cells, builder?.obtainable, &with.limits, on_work)
            };
            p.racing(arrivals_price(p), build, |p, arrivals| {
                arrivals.map_or(Ok(None), |arrivals| regress(cells, arrivals, budget as u64, p.job))
            })
        },
        ..ASTAR
    },
    // Rooms with many doors can take more floods than the keys do.
    Stage {
        name: "astar-cells",
        applies: |p| {
            // Many keys are measured at once, in about a quarter of their price.
            let key_bound = (key_bound_price(p) / 4).max(3 * flood_price(p));
            let least = if needs_keys(p) { key_bound } else { straight_budget(p) };
            shrinks(p) && contraction_price(p) / 2 > least
        },
        price: |p| if needs_keys(p) { key_bound_price(p) } else { flood_price(p) },
        // After a contraction, the key bound would be built again.
        budget: |p| {
            contraction_price(p) / 2 + if needs_keys(p) { key_bound_price(p) / 4 } else { 0 }
        },
        run: |p, budget| {
            p.run(&[EXIT_DISTANCE, Stage { price: |_| 0, ..KEY_BOUND }])?
                .map_or_else(|| p.astar(budget, Mode::Plain), |answer| Ok(Some(answer)))
        },
        ..ASTAR
    },
    CONTRACTION,
    EXIT_DISTANCE,
    Stage {
        name: "astar-exit",
        applies: needs_keys_to_exit,
        budget: |p| match p.builder().filter(|_| p.may_have_rooms && is_contracted(p)) {
            // Rooms make an expansion costly, and the key bound is cheap unless doors are many.
            Some(builder) => builder.doors_price() / 2,
            None => key_bound_price(p) / BUDGET_SHARE,
        },
        ..ASTAR
    },
    KEY_BOUND,
    Stage {
        name: "astar-keys",
        applies: |p| perfect_price(p).is_some(),
        budget: |p| perfect_price(p).unwrap_or(0) / BUDGET_SHARE,
        ..ASTAR
    },
    Stage {
        name: "perfect-heuristic",
        relies_on: &[Reversible, MonotoneKeys],
        applies: |p| perfect_price(p).is_some(),
        price: |p| perfect_price(p).unwrap_or(0),
        run: |p, _| {
            let heuristic = p.heuristic;
            let build = |builder: Option<Builder>, with: &mut Resources, on_work: OnWork| {
                builder.map_or(Ok(()), |it| {
                    it.make_perfect(&mut heuristic.borrow_mut(), with, on_work)
                })
            };
            p.racing(perfect_price(p).unwrap_or(0), build, |p, built| {
                p.build_heuristic(|_, _, _| built)
            })
        },
        ..ASTAR
    },
    Stage { run: |p, budget| p.astar(budget, Mode::Rounds(ROUND)), ..ASTAR },
    // With a bit for each state, BFS may fit where A* ran out of memory.
    Stage {
        name: "finish-bfs",
        relies_on: &[],
        applies: |p| p.setback.is_none_or(|reason| reason == Reason::Memory),
        run: |p, _| p.race.finish(p.graphs, p.job),
        ..ASTAR
    },
];

/// What is done each time that the last A* has spent a round's price.
pub(crate) const ROUND: &[Stage] = &[
    Stage {
        name: "optional-keys",
        applies: |p| p.maze.goal() == Goal::Exit && p.round == 0,
        price: key_bound_price,
        run: |p, _| p.build_heuristic(|with, h, job| with.branch_on_keys(h, &mut job.resources)),
        ..ASTAR
    },
    Stage {
        name: "local-search",
        applies: |p| !p.heuristic.borrow().required().is_empty(),
        price: |p| p.round_price() / 2,
        run: |p, _| {
            let (graph, price) = (p.graph(), p.round_price() / 2);
            p.build_heuristic(|with, h, job| {
                let routes = with.short_routes(h, price, &mut job.resources)?;
                routes.map_or(Ok(()), |routes| follow(graph, routes, job))
            })
        },
        ..ASTAR
    },
    Stage {
        name: "pattern-databases",
        applies: |p| {
            // Optional keys that were just found out get a round without.
            let heuristic = p.heuristic.borrow();
            p.round >= heuristic.revision().min(1)
                && p.builder().is_some_and(|with| with.suits_patterns(&heuristic))
        },
        price: |p| PATTERN_SHARE * p.round_price(),
        run: |p, _| {
            let price = PATTERN_SHARE * p.round_price();
            p.build_heuristic(|with, h, job| {
                with.add_patterns(h, price, job.plan.lower_bound(), &mut job.resources)
            })
        },
        ..ASTAR
    },
    GREEDY_WALK,
    Stage {
        name: "beam",
        price: |p| p.round_price() / beam_share(p),
        budget: |p| p.round_budget / 2,
        run: |p, budget| {
            let width = p.round_budget / beam_share(p) / (p.maze.slot_count() + 1);
            p.astar(budget, Mode::Beam(width))
        },
        ..ASTAR
    },
];

/// Some walk, for want of a shortest one. It takes at most about a flood for each kind of key.
pub(super) const GREEDY_WALK: Stage = Stage {
    name: "greedy-walk",
    applies: |p| p.solvable.is_some() && p.job.incumbent.is_none(),
    budget: |p| p.round_budget / beam_share(p),
    run: |p, budget| p.astar(budget, Mode::Beam(1)),
    ..ASTAR
};

const MANHATTAN: Stage = Stage {
    name: "astar-manhattan",
    applies: |p| {
        let is_keyless = p.solvable.as_ref().is_some_and(|solvable| solvable.is_keyless);
        p.may_have_rooms && is_keyless && !looks_near(p.maze)
    },
    budget: straight_budget,
    run: |p, budget| {
        p.heuristic.replace(MazeHeuristic::manhattan(p.maze));
        let attempt = p.astar(budget, Mode::Plain);
        p.heuristic.take();
        attempt
    },
    ..ASTAR
};

const CONTRACTION: Stage = Stage {
    name: "contraction",
    relies_on: &[Reversible, MonotoneKeys],
    applies: shrinks,
    // Following the corridors of a node takes about as long as an expansion.
    price: |p| contraction_price(p) + p.draft.as_ref().map_or(0, Draft::node_count),
    run: |p, _| {
        let (price, Some(draft)) = (contraction_price(p), p.draft.take()) else { return Ok(None) };
        let build = |_: Option<Builder>, with: &mut Resources, on_work: OnWork| {
            draft.build_reporting(&with.limits, on_work)
        };
        p.racing(price, build, |p, contraction| {
            let contraction = contraction?;
            p.job.resources.meter.charge(contraction.bytes(p.job.plan.keep_path))?;
            p.graphs.contraction.get_or_init(|| contraction);
            p.heuristic.take();
            Ok(None)
        })
    },
    ..ASTAR
};

const EXIT_DISTANCE: Stage = Stage {
    name: "exit-distance",
    applies: |p| p.maze.goal() == Goal::Exit && p.heuristic.borrow().to_exit().is_empty(),
    price: flood_price,
    run: |p, _| {
        p.build_heuristic(|with, h, job| with.exit_distance(&mut job.resources).map(|new| *h = new))
    },
    ..ASTAR
};

const KEY_BOUND: Stage = Stage {
    name: "key-bound",
    applies: needs_keys,
    price: key_bound_price,
    run: |p, _| p.build_heuristic(|with, h, job| with.add_key_bound(h, &mut job.resources)),
    ..ASTAR
};

/// Whether the goal may lie within a small part of a large maze.
fn looks_near(maze: &Maze) -> bool {
    let cells = maze.cell_count();
    cells >= LARGE_MAZE && (MazeHeuristic::manhattan_at_start(maze) as usize) < (cells / 32).isqrt()
}

fn shrinks(p: &Pipeline) -> bool {
    p.draft.as_ref().is_some_and(Draft::shrinks)
}

fn is_contracted(p: &Pipeline) -> bool {
    p.graphs.contraction.get().is_some()
}

fn needs_keys(p: &Pipeline) -> bool {
    p.solvable.as_ref().is_some_and(|solvable| !solvable.is_keyless)
}

fn needs_keys_to_exit(p: &Pipeline) -> bool {
    needs_keys(p) && p.maze.goal() == Goal::Exit
}

/// The expansions in which a way that is about as straight as it looks can be found.
fn straight_budget(p: &Pipeline) -> usize {
    (4 * (p.maze.rows() + p.maze.columns()) as usize).max(p.maze.cell_count() / 16)
}

/// Whether doors stand about, and a regression search may save more than its table costs.
fn suits_regression(p: &Pipeline) -> bool {
    let is_fit = p.maze.goal() == Goal::Exit && Solo::fits(p.maze) && !is_contracted(p);
    // Each door counts from both sides. With a door at every turn, the table takes many passes.
    let has_stray_doors = (4 * p.maze.slot_count()..p.maze.cell_count() / 2).contains(&p.doors);
    is_fit
        && has_stray_doors
        && p.maze.cell_count() <= MOST_ARRIVALS
        && regression_budget(p) > arrivals_price(p)
}

/// The preprocessing that it would save. Its bound does not add up the detours to several keys, so
/// each mandatory kind makes it less likely to succeed.
fn regression_budget(p: &Pipeline) -> usize {
    let cells = p.maze.cell_count();
    let contraction = if shrinks(p) { contraction_price(p).min(4 * cells) } else { cells };
    match p.solvable.as_ref().filter(|_| needs_keys(p)) {
        Some(solvable) => {
            let key_bound = key_bound_price(p);
            contraction
                .min((key_bound + contraction.min(key_bound)) / (1 + solvable.mandatory().len()))
        }
        None => contraction,
    }
}

fn arrivals_price(p: &Pipeline) -> usize {
    Arrivals::price(p.maze.cell_count(), p.doors)
}

/// The inexact searches of a round are meant to take its budget divided by this. Their walks matter
/// most if the run may have to give up.
fn beam_share(p: &Pipeline) -> usize {
    let limits = &p.job.plan.limits;
    if limits.deadline.is_some() || limits.expansions.is_some() { 4 } else { 16 }
}

fn flood_price(p: &Pipeline) -> usize {
    p.graph().flood_price()
}

fn contraction_price(p: &Pipeline) -> usize {
    p.draft.as_ref().map_or(0, Draft::price) / CELLS_AN_EXPANSION
}

fn key_bound_price(p: &Pipeline) -> usize {
    p.builder().as_ref().map_or(0, Builder::key_bound_price)
}

fn perfect_price(p: &Pipeline) -> Option<usize> {
    p.builder()?.perfect_price()
}
