//! Clusters on loopback, with a thread for each process. The command line's tests start real ones.

use std::{
    net::{TcpListener, TcpStream},
    ops::ControlFlow,
    thread,
    time::Duration,
};

use search_cluster::{Cluster, Error, Hosts, Settings};
use search_core::{
    Heuristic, Limits, Query, Reason, Search, StateSpace, Unit, Verdict, algorithm::Algorithm,
};

const SWITCHES: u32 = 17;

/// A move turns one switch on, so layer `k` has "17 choose `k`" states.
struct Switches;

impl StateSpace for Switches {
    type State = u32;
    type Move = u32;
    type Cost = Unit;

    fn successors(&self, on: &u32, mut emit: impl FnMut(u32, u32, Unit)) {
        (0..SWITCHES).for_each(|switch| emit(switch, on | 1 << switch, Unit));
    }
}

fn binomials() -> Vec<u64> {
    let n = u64::from(SWITCHES);
    (0..=n).map(|k| (0..k).fold(1, |product, i| product * (n - i) / (i + 1))).collect()
}

fn free_addresses(count: usize) -> Vec<String> {
    let held: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    held.iter().map(|listener| listener.local_addr().unwrap().to_string()).collect()
}

fn hosts(addresses: &[String]) -> Hosts {
    addresses.join("\n").parse().unwrap()
}

fn settings(threads: usize, patience: u64) -> Settings {
    let mut settings = Settings::default();
    (settings.threads, settings.patience) = (threads, Duration::from_secs(patience));
    settings
}

fn in_parallel<T: Send>(processes: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..processes).map(|p| scope.spawn(move || work(p))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// What `work` returns in each process of a new cluster. Process `i` offers `i + 2` threads.
fn on_cluster<T: Send>(processes: usize, work: impl Fn(usize, &mut Cluster) -> T + Sync) -> Vec<T> {
    let hosts = hosts(&free_addresses(processes));
    in_parallel(processes, |process| {
        work(process, &mut Cluster::join(&hosts, process, settings(process + 2, 60)).unwrap())
    })
}

fn count(cluster: &mut Cluster, limits: Limits) -> (Vec<u64>, Option<Reason>) {
    let search = Query::new(Switches, 0).limits(limits).layered().threads(0);
    let mut layers = Vec::new();
    let ended = search.across(cluster.agree(&"count").unwrap()).count(|_, states| {
        layers.push(states);
        ControlFlow::Continue(())
    });
    (layers, ended.err())
}

#[test]
fn counts_and_paths_are_right_for_any_number_of_processes() {
    for processes in 1..=3 {
        on_cluster(processes, |_, cluster| {
            assert_eq!(cluster.seat().threads, 2);
            assert_eq!(count(cluster, Limits::default()), (binomials(), None));
            for goal in [0_u32, 0b101, 0x1_7f7e, 1 << SWITCHES] {
                let query = Query::new(Switches, 0).goal(|&on| on == goal);
                let outcome = query.layered().across(cluster.agree(&goal).unwrap()).run();
                if goal >> SWITCHES != 0 {
                    assert_eq!(outcome.verdict, Verdict::NoPath);
                    continue;
                }
                let moves = outcome.path().unwrap().moves(&Switches);
                assert_eq!(outcome.cost(), Some(goal.count_ones()));
                assert_eq!(moves.iter().map(|switch| 1 << switch).sum::<u32>(), goal);
            }
            assert_eq!(cluster.bytes_sent() > 100_000, processes > 1);
        });
    }
}

#[test]
fn one_limit_of_memory_stops_all_and_the_next_search_runs() {
    on_cluster(2, |process, cluster| {
        // Before the states are dealt out, while they are, and after.
        for bytes in (0..12).map(|step| step * 80_000) {
            let limits = Limits::default().max_memory(if process == 1 { bytes } else { 1 << 30 });
            let (layers, reason) = count(cluster, limits);
            assert_eq!(reason, Some(Reason::Memory));
            assert!(binomials().starts_with(&layers));
        }
        assert_eq!(count(cluster, Limits::default()), (binomials(), None));
    });
}

#[test]
fn a_limit_on_expansions_counts_those_of_all() {
    on_cluster(3, |_, cluster| {
        let query = Query::new(Switches, 0).limits(Limits::default().max_expansions(60_001));
        let outcome = query.layered().across(cluster.agree(&()).unwrap()).run();
        assert!(
            matches!(outcome.verdict, Verdict::GaveUp(end) if end.reason == Reason::Expansions)
        );
        assert_eq!(outcome.stats.expanded, 60_001);
    });
}

#[test]
fn all_refuse_when_one_has_another_search() {
    for error in on_cluster(3, |process, cluster| cluster.agree(&(process == 2)).err()) {
        assert!(matches!(error, Some(Error::Disagreement(_))), "{error:?}");
    }
}

#[test]
fn a_peer_that_leaves_is_lost() {
    on_cluster(2, |process, cluster| {
        if process == 1 {
            cluster.agree(&"count").unwrap();
        } else {
            assert_eq!(count(cluster, Limits::default()).1, Some(Reason::Cancelled));
            assert!(matches!(cluster.check(), Err(Error::Lost(peer, _)) if peer.process == 1));
        }
    });
}

#[test]
fn a_peer_that_never_comes_is_named() {
    let errors = in_parallel(2, |process| {
        Cluster::join(&hosts(&free_addresses(2)), process, settings(1, 1)).err()
    });
    for (process, error) in errors.into_iter().enumerate() {
        assert!(matches!(error, Some(Error::Absent(peer, _)) if peer.process == 1 - process));
    }
}

#[test]
fn another_list_of_hosts_is_refused() {
    let addresses = free_addresses(3);
    let join = |p| Cluster::join(&hosts(&addresses[..2 + p]), p, settings(1, 60)).err();
    assert_eq!(in_parallel(2, join), [Some(Error::Stranger), Some(Error::Stranger)]);
}

#[test]
fn a_silent_caller_and_a_busy_peer_do_no_harm() {
    let addresses = free_addresses(2);
    in_parallel(2, |process| {
        let _caller = (process == 1).then(|| {
            loop {
                match TcpStream::connect(&addresses[0]) {
                    Ok(caller) => break caller,
                    Err(_) => thread::sleep(Duration::from_millis(5)),
                }
            }
        });
        let mut cluster = Cluster::join(&hosts(&addresses), process, settings(1, 3)).unwrap();
        thread::sleep(Duration::from_millis(3500 * process as u64));
        assert_eq!(count(&mut cluster, Limits::default()), (binomials(), None));
    });
}

/// Each state has two children, so layers soon grow wide enough for a process to run ahead.
#[test]
fn a_process_that_runs_ahead_loses_nothing() {
    const LAST: u32 = (1 << 20) - 1;
    let tree = || {
        Query::unweighted(1, |&n: &u32| {
            [n / 2, 2 * n, 2 * n + 1].into_iter().filter(|n| (1..=LAST).contains(n))
        })
    };
    on_cluster(2, |process, cluster| {
        let mut count = |limits| {
            let search = tree().limits(limits).layered().reversible(true);
            search.across(cluster.agree(&()).unwrap()).count(|depth, states| {
                assert_eq!(states, 1 << depth);
                ControlFlow::Continue(())
            })
        };
        let memory = Limits::default().max_memory(if process == 0 { 6 << 20 } else { 1 << 30 });
        assert_eq!(count(memory), Err(Reason::Memory));
        assert_eq!(count(Limits::default()).unwrap().expanded, LAST.into());

        let search = tree().limits(Limits::default().max_expansions(400_000)).layered();
        assert_eq!(search.across(cluster.agree(&()).unwrap()).run().stats.expanded, 400_000);
        let search = tree().goal(|&n| n == 777_777).layered();
        let outcome = search.across(cluster.agree(&()).unwrap()).run();
        let path: Vec<u32> = (0..20).rev().map(|up| 777_777 >> up).collect();
        assert_eq!(**outcome.path().unwrap(), path);
    });
}

/// Linux alone answers on all of 127.0.0.0/8.
#[cfg(target_os = "linux")]
#[test]
fn a_peer_dials_from_its_listed_address_and_is_accepted_from_no_other() {
    let listed = |ips: [&str; 2]| {
        let free = ips.map(|ip| TcpListener::bind((ip, 0)).unwrap().local_addr().unwrap());
        free.map(|address| address.to_string())
    };
    let both = hosts(&listed(["127.0.0.2", "127.0.0.3"]));
    assert_eq!(in_parallel(2, |p| Cluster::join(&both, p, settings(1, 60)).is_ok()), [true; 2]);

    let [first, second] = listed(["127.0.0.2", "127.0.0.3"]);
    let elsewhere = second.replace("127.0.0.3", "127.0.0.4");
    let lists = [hosts(&[first.clone(), second]), hosts(&[first, elsewhere])];
    let errors = in_parallel(2, |p| Cluster::join(&lists[p], p, settings(1, 1)).err());
    let [Some(Error::Unlisted(_, _, caller)), Some(Error::Absent(..))] = errors[..] else {
        panic!("{errors:?}")
    };
    assert_eq!(caller.to_string(), "127.0.0.4");
}

/// Switch `i` costs `i % 3 + 1` to turn on.
struct Priced;

impl StateSpace for Priced {
    type State = u32;
    type Move = u32;
    type Cost = u32;

    fn successors(&self, on: &u32, mut emit: impl FnMut(u32, u32, u32)) {
        (0..SWITCHES).for_each(|switch| emit(switch, on | 1 << switch, switch % 3 + 1));
    }
}

const ALL_ON: u32 = (1 << SWITCHES) - 1;

fn priced() -> Query<Priced, impl FnMut(&u32) -> bool + Clone, impl Heuristic<Priced> + Clone> {
    Query::new(Priced, 0).goal(|&on| on == ALL_ON).heuristic(|on| (ALL_ON ^ on).count_ones())
}

#[test]
fn astar_has_the_same_cost_and_shares_its_memory() {
    let cost: u32 = (0..SWITCHES).map(|switch| switch % 3 + 1).sum();
    let peaks = [1, 2, 3].map(|processes| {
        let peaks = on_cluster(processes, |_, cluster| {
            let outcome =
                priced().layered_astar().across(cluster.agree(&()).unwrap()).run().unwrap();
            let moves = outcome.path().unwrap().moves(&Priced);
            assert_eq!(outcome.cost(), Some(cost));
            assert_eq!(moves.iter().map(|switch| 1 << switch).sum::<u32>(), ALL_ON);
            assert_eq!(cluster.bytes_sent() > 100_000, processes > 1);
            outcome.stats.peak_bytes
        });
        peaks.into_iter().max().unwrap()
    });
    assert!(peaks[1] < peaks[0] * 3 / 4, "{peaks:?}");
}

#[test]
fn all_resume_after_one_ran_out_of_memory() {
    fn finish<A: Algorithm<Cost = u32>>(
        mut search: Search<A>,
        is_short: bool,
    ) -> (Option<u32>, usize) {
        for refusals in 0.. {
            let bytes = if is_short { refusals * 60_000 } else { usize::MAX };
            search.set_limits(Limits::default().max_memory(bytes));
            match search.run().unwrap().verdict {
                Verdict::GaveUp(end) => assert_eq!(end.reason, Reason::Memory),
                verdict => return (verdict.solution().map(|found| found.cost), refusals),
            }
        }
        unreachable!()
    }
    let cost = priced().astar().run().unwrap().cost();
    let ends = on_cluster(2, |process, cluster| {
        let astar = priced().layered_astar().across(cluster.agree(&()).unwrap());
        let astar = finish(astar.search(), process == 1);
        let bfs = Query::new(Switches, 0).goal(|&on| on == ALL_ON).layered();
        [astar, finish(bfs.across(cluster.agree(&()).unwrap()).search(), process == 0)]
    });
    assert_eq!(ends[0], ends[1]);
    assert_eq!(ends[0].map(|(cost, _)| cost), [cost, Some(SWITCHES)]);
    assert!(ends[0].iter().all(|&(_, refusals)| refusals > 10));
}
