//! Counting the fifteen puzzle's layers on one thread, on two, and in a cluster of two, beside a
//! plain timely program; and solving it by BFS, A* and IDA* on one thread and on two. Given the
//! pattern `bytes`, it prints what a state costs to store and to send instead.

use std::{cell::RefCell, net::TcpListener, ops::ControlFlow, rc::Rc, thread};

use benches::Race;
use foldhash::HashSet;
use search_cluster::{Cluster, Hosts, Settings};
use search_core::{Query, StateSpace, layered::Layered};
use search_puzzles::tiles::{Board, Fifteen, Goal};
use timely::dataflow::{
    channels::pact::Exchange,
    operators::{Concat, ConnectLoop, Feedback, Operator, ToStream},
};

/// 23 million states.
const DEPTH: u32 = 23;

const KORF_2: [u8; 16] = [13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6];
const KORF_7: [u8; 16] = [2, 11, 15, 5, 13, 4, 6, 7, 12, 8, 10, 1, 9, 3, 14, 0];

fn puzzle() -> Fifteen {
    Fifteen::new(Goal::BlankFirst)
}

fn exploration<'a>(threads: usize) -> Layered<'a, Fifteen> {
    let query = Query::new(puzzle(), puzzle().solved()).max_cost(DEPTH);
    query.layered().reversible(true).threads(threads)
}

fn count(search: Layered<Fifteen>) -> Vec<u64> {
    let mut layers = Vec::new();
    let ended = search.count(|_, states| {
        layers.push(states);
        ControlFlow::Continue(())
    });
    ended.expect("there is no limit");
    layers
}

/// The layers, and the bytes sent.
fn count_in_a_cluster() -> (Vec<u64>, u64) {
    let [(layers, sent), (_, also_sent)] = in_a_cluster(|cluster| {
        (count(exploration(1).across(cluster.agree(&DEPTH).unwrap())), cluster.bytes_sent())
    });
    (layers, sent + also_sent)
}

/// What `work` returns in each of two members of a cluster, with a thread each, on loopback.
fn in_a_cluster<T: Send>(work: impl Fn(&mut Cluster) -> T + Sync) -> [T; 2] {
    let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let addresses = free.map(|listener| listener.local_addr().unwrap().to_string());
    let hosts: Hosts = addresses.join("\n").parse().unwrap();
    let member = |process| {
        let mut settings = Settings::default();
        settings.threads = 1;
        work(&mut Cluster::join(&hosts, process, settings).unwrap())
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| member(1));
        [member(0), other.join().unwrap()]
    })
}

/// Breadth-first search as timely's users write it: a loop, an exchange and a hash set.
fn count_on_timely() -> Vec<u64> {
    timely::execute_directly(|worker| {
        let layers = Rc::new(RefCell::new(Vec::new()));
        let counts = Rc::clone(&layers);
        worker.dataflow::<u32, _, _>(|scope| {
            let (puzzle, mut seen) = (puzzle(), HashSet::default());
            let (next_layer, successors) = scope.feedback(1);
            let states =
                [puzzle.solved()].to_stream(scope).container::<Vec<_>>().concat(successors);
            let by_hash = Exchange::new(|&state: &u64| benches::scramble(state));
            // With one worker the layers arrive in order, so no state needs to be held back.
            let expanded = states.unary(by_hash, "Expand", |_, _| {
                move |input, output| {
                    input.for_each_stamp(|time, batches| {
                        let depth = *time.least().expect("a message has a time");
                        let mut counts = counts.borrow_mut();
                        counts.resize(depth as usize + 1, 0);
                        let mut session = output.session(&time);
                        for state in batches.flat_map(|batch| batch.drain(..)) {
                            if seen.insert(state) {
                                counts[depth as usize] += 1;
                                if depth < DEPTH {
                                    puzzle.successors(&state, |_, next, _| session.give(next));
                                }
                            }
                        }
                    });
                }
            });
            expanded.container::<Vec<u64>>().connect_loop(next_layer);
        });
        while worker.step() {}
        layers.take()
    })
}

/// A board that is 22 moves from the goal.
fn far_board() -> u64 {
    let mut last = 0;
    let mut search = Query::new(puzzle(), puzzle().solved()).max_cost(22).bfs();
    search.run_observed(&mut |&state: &u64, _| last = state).unwrap();
    last
}

fn main() {
    let mut criterion = benches::criterion();

    Race::new(&mut criterion, "scaling/explore the fifteen puzzle")
        .ours("1 thread", || count(exploration(1)))
        .ours("2 threads", || count(exploration(2)))
        .ours("2 processes", || count_in_a_cluster().0)
        .peer("plain timely", count_on_timely);

    let start = std::cell::LazyCell::new(far_board);
    let query = || Query::new(puzzle(), *start).goal(puzzle().is_solved());
    Race::new(&mut criterion, "scaling/solve the fifteen puzzle")
        .ours("1 thread", || query().layered().run().cost())
        .ours("2 threads", || query().layered().threads(2).run().cost())
        .peer("Query::bfs", || query().bfs().run().unwrap().cost());

    let guided = |tiles: [u8; 16]| {
        let start = puzzle().state(&Board::new(&tiles).expect("it is a board"));
        Query::new(puzzle(), start).goal(puzzle().is_solved()).guided_by(puzzle().manhattan())
    };
    let astar_across = |cluster: &mut Cluster| {
        guided(KORF_2).layered_astar().across(cluster.agree(&KORF_2).unwrap()).run().unwrap().cost()
    };
    Race::new(&mut criterion, "scaling/A* on Korf's board 2")
        .ours("2 threads", || guided(KORF_2).layered_astar().threads(2).run().unwrap().cost())
        .ours("2 processes", || in_a_cluster(astar_across)[0])
        .peer("Query::astar", || guided(KORF_2).astar().run().unwrap().cost());
    Race::new(&mut criterion, "scaling/IDA* on Korf's board 7")
        .ours("2 threads", || guided(KORF_7).idastar().threads(2).run().unwrap().cost())
        .peer("Query::idastar", || guided(KORF_7).idastar().run().unwrap().cost());

    if std::env::args().any(|argument| argument == "bytes") {
        let (layers, sent) = count_in_a_cluster();
        let stats = exploration(1).count(|_, _| ControlFlow::Continue(())).unwrap();
        let each = |bytes: u64| bytes as f64 / layers.iter().sum::<u64>() as f64;
        println!("successors a state: {:.2}", each(stats.generated));
        println!("bytes stored a state: {:.2}", each(stats.peak_bytes as u64));
        println!("bytes sent a state, by two processes: {:.2}", each(sent));
    }
}
