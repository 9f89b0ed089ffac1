//! Counting the fifteen puzzle's layers on one thread, on two, and in a cluster of two, beside a
//! plain timely program; and solving it with a path on one thread and on two. Given the pattern
//! `bytes`, it prints what a state costs to store and to send instead.

use std::{cell::RefCell, net::TcpListener, ops::ControlFlow, rc::Rc, thread};

use benches::Race;
use foldhash::HashSet;
use search_cluster::{Cluster, Hosts, Settings};
use search_core::{Query, StateSpace, layered::Layered};
use search_puzzles::tiles::{Fifteen, Goal};
use timely::dataflow::{
    channels::pact::Exchange,
    operators::{Concat, ConnectLoop, Feedback, Operator, ToStream},
};

/// 23 million states.
const DEPTH: u32 = 23;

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

/// Two members of a cluster with a thread each, on loopback. Returns the bytes sent too.
fn count_in_a_cluster() -> (Vec<u64>, u64) {
    let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let addresses = free.map(|listener| listener.local_addr().unwrap().to_string());
    let hosts: Hosts = addresses.join("\n").parse().unwrap();
    let member = |process| {
        let mut settings = Settings::default();
        settings.threads = 1;
        let mut cluster = Cluster::join(&hosts, process, settings).unwrap();
        (count(exploration(1).across(cluster.agree(&DEPTH).unwrap())), cluster.bytes_sent())
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| member(1));
        let (layers, sent) = member(0);
        (layers, sent + other.join().unwrap().1)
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

    if std::env::args().any(|argument| argument == "bytes") {
        let (layers, sent) = count_in_a_cluster();
        let stats = exploration(1).count(|_, _| ControlFlow::Continue(())).unwrap();
        let each = |bytes: u64| bytes as f64 / layers.iter().sum::<u64>() as f64;
        println!("successors a state: {:.2}", each(stats.generated));
        println!("bytes stored a state: {:.2}", each(stats.peak_bytes as u64));
        println!("bytes sent a state, by two processes: {:.2}", each(sent));
    }
}
