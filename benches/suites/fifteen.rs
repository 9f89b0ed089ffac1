//! The fifteen puzzle beside `pathfinding`: millions of hashed states, in time and in memory.

use std::{env, fs, process::Command};

use benches::{Race, scramble};
use pathfinding::prelude::{astar, bfs, idastar};
use search_core::{Query, StateSpace};
use search_puzzles::tiles::{Fifteen, Goal};

/// Makes this program run one contender on a race's first board, and print its peak memory.
const ALONE: &str = "FIFTEEN_ALONE";

/// A search from a board, which tells the number of moves.
type Solver = fn(&Fifteen, u64) -> Option<u32>;

/// The seed and the length of a random walk.
type Shuffle = (u64, u64);

/// An algorithm, its boards, our solver and the peer's.
const RACES: [(&str, &[Shuffle], Solver, Solver); 3] = [
    (
        "bfs",
        &[(1, 21)],
        |tiles, board| Query::new(tiles, board).goal(tiles.is_solved()).bfs().run().ok()?.cost(),
        |tiles, board| {
            let path = bfs(&board, |&board| slides(tiles, board), tiles.is_solved())?;
            Some(path.len() as u32 - 1)
        },
    ),
    (
        "astar",
        &[(1, 200), (4, 200)],
        |tiles, board| {
            let query = Query::new(*tiles, board).goal(tiles.is_solved());
            query.guided_by(tiles.manhattan()).astar().run().ok()?.cost()
        },
        |tiles, board| {
            let (manhattan, next) = (tiles.manhattan(), |&board: &u64| priced(tiles, board));
            Some(astar(&board, next, |&board| manhattan.distance(board), tiles.is_solved())?.1)
        },
    ),
    (
        "idastar",
        &[(1, 200), (2, 200), (4, 200), (9, 200)],
        |tiles, board| {
            let query = Query::new(*tiles, board).goal(tiles.is_solved());
            query.guided_by(tiles.manhattan()).idastar().run().ok()?.cost()
        },
        |tiles, board| {
            let (manhattan, next) = (tiles.manhattan(), |&board: &u64| priced(tiles, board));
            Some(idastar(&board, next, |&board| manhattan.distance(board), tiles.is_solved())?.1)
        },
    ),
];

/// The boards one move away, with no allocation.
#[inline(always)]
fn slides(tiles: &Fifteen, board: u64) -> impl Iterator<Item = u64> + use<> {
    let (mut boards, mut count) = ([0; 4], 0);
    tiles.successors(&board, |_, next, _| {
        boards[count % 4] = next;
        count += 1;
    });
    boards.into_iter().take(count)
}

#[inline(always)]
fn priced(tiles: &Fifteen, board: u64) -> impl Iterator<Item = (u64, u32)> + use<> {
    slides(tiles, board).map(|next| (next, 1))
}

/// The end of a random walk from the solved board that never steps straight back.
fn shuffled(tiles: &Fifteen, (seed, moves): Shuffle) -> u64 {
    let (mut before, mut board) = (tiles.solved(), tiles.solved());
    for step in 0..moves {
        let ahead: Vec<_> = slides(tiles, board).filter(|&next| next != before).collect();
        (before, board) = (board, ahead[scramble(seed << 32 | step) as usize % ahead.len()]);
    }
    board
}

/// The peak resident memory, in MiB, of a process that runs one contender. Only Linux tells.
fn peak_memory(contender: &str) -> Option<f64> {
    let output = Command::new(env::current_exe().ok()?).env(ALONE, contender).output().ok()?;
    let status = String::from_utf8(output.stdout).ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes / 1024.0)
}

fn main() {
    let tiles = Fifteen::new(Goal::BlankFirst);
    let mut criterion = benches::criterion();
    let alone = env::var(ALONE).ok();
    for (work, shuffles, ours, peer) in RACES {
        let solve_all = |solve: Solver| {
            let boards = shuffles.iter().map(|&shuffle| shuffled(&tiles, shuffle));
            boards.map(|board| solve(&tiles, board)).collect::<Vec<_>>()
        };
        let contenders =
            [(format!("{work}/search-core"), ours), (format!("{work}/pathfinding"), peer)];
        if let Some(alone) = &alone {
            if let Some(&(_, solve)) = contenders.iter().find(|(name, _)| name == alone) {
                std::hint::black_box(solve(&tiles, shuffled(&tiles, shuffles[0])));
                print!("{}", fs::read_to_string("/proc/self/status").unwrap_or_default());
            }
            continue;
        }
        let mut race = Race::new(&mut criterion, format!("fifteen/{work}"));
        race.ours("search-core", || solve_all(ours)).peer("pathfinding", || solve_all(peer));
        if race.has_run()
            && let [Some(ours), Some(peer)] = contenders.map(|(name, _)| peak_memory(&name))
        {
            println!("fifteen/{work}: peak memory {ours:.0} MiB, and the peer's {peer:.0} MiB\n");
        }
    }
}
