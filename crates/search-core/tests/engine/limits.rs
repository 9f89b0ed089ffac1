//! Limits on searches whose tables are large.

use std::{
    cell::Cell,
    hash::{Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use search_core::{Limits, Query, Verdict};

#[cfg(target_os = "linux")]
#[test]
fn a_search_fills_most_of_its_memory_before_it_gives_up() {
    // A node is the state, its cost and its parent.
    const NODE_BYTES: usize = 40;
    for limit in [9, 12, 16, 23].map(|mebibytes| mebibytes << 20) {
        let line = Query::unweighted([0; 4], |&[n, ..]: &[u64; 4]| [[n + 1; 4]]).keep_path(false);
        let outcome = line.limits(Limits::default().max_memory(limit)).dijkstra().run().unwrap();
        let nodes = outcome.stats.expanded as usize * NODE_BYTES;
        assert!(nodes > limit / 3 * 2 && outcome.stats.peak_bytes <= limit, "{nodes} of {limit}");
    }
}

thread_local! {
    static FLAG: Arc<AtomicBool> = Arc::default();
    /// The greatest state that was hashed, and the number of hashes since the flag was set.
    static HASHED: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

/// A number that sets the flag when it is hashed long after it was found, which a rebuild does.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Alarm(u32);

impl Hash for Alarm {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (greatest, since) = HASHED.get();
        let is_set = FLAG.with(|flag| flag.fetch_or(self.0 == 1 && greatest > 100_000, Relaxed));
        HASHED.set((greatest.max(self.0), since + u32::from(is_set)));
        self.0.hash(hasher);
    }
}

#[test]
fn a_rebuild_stops_at_a_limit_and_loses_nothing() {
    const GOAL: u32 = 200_000;
    let limits = Limits::default().cancel_on(FLAG.with(Arc::clone));
    let line = Query::unweighted(Alarm(0), |&Alarm(n)| [Alarm(n + 1), Alarm(n / 2 * 2)]);
    let mut search = line.goal(|&Alarm(n)| n == GOAL).limits(limits).dijkstra();
    assert!(matches!(search.run().unwrap().verdict, Verdict::GaveUp(_)));
    let (greatest, since) = HASHED.get();
    assert!(since < greatest * 2 / 3, "{since} of {greatest} states were hashed past the limit");

    #[cfg(feature = "petgraph")]
    {
        let graph = search.to_graph(|(), _| ()).unwrap();
        assert_eq!(graph.edge_count(), 2 * graph.node_count() - 1);
    }
    search.set_limits(Limits::default());
    let outcome = search.run().unwrap();
    assert_eq!((outcome.cost(), outcome.stats.expanded), (Some(GOAL), GOAL.into()));
}
