//! Checking and solving dungeons, beside the engine on their plain states.

use benches::Race;
use keyed_levels::format::Format;
use keyed_levels::generate::{Dungeon, GRAPH_RULES};
use keyed_levels::{Level, Rules, check, solve};
use search_core::solver::{Plan, Strategy};
use search_core::{Limits, Query};

/// With more locks, the plain states take too long to race.
const MOST_PLAIN_LOCKS: usize = 12;

fn main() {
    let (mut criterion, rules) = (benches::criterion(), Rules::parse(GRAPH_RULES).unwrap());
    for (side, locks, ledges, seed) in
        [(8, 12, 0, 1), (8, 12, 4, 2), (10, 17, 0, 1), (10, 17, 4, 2)]
    {
        let dungeon = Dungeon::new(side, locks, ledges, seed).unwrap();
        let graph = Format::Dot.parse(&dungeon.to_dot(), &rules, "".as_ref()).unwrap().remove(0);
        let map = Level::from_toml(&dungeon.to_toml(), &Rules::default()).unwrap();
        for (kind, level) in [("graph", &graph), ("map", &map)] {
            let name = format!("{side}x{side} {kind}, {locks} locks, {ledges} ledges");
            let races_plain = kind == "graph" && locks <= MOST_PLAIN_LOCKS;

            let mut race = Race::new(&mut criterion, format!("levels/check {name}"));
            race.ours("check", || check(level, &Limits::default()).soundness);
            if races_plain {
                let query = || Query::from_starts(level, level.start()).goal(|s| level.is_goal(s));
                race.peer("plain states", || query().dead_ends().unwrap().soundness);
            }
            drop(race);

            let mut race = Race::new(&mut criterion, format!("levels/solve {name}"));
            race.ours("solve", || solve(level, Plan::default()).unwrap().cost());
            if races_plain {
                let plan = || Plan::default().strategy(Strategy::Bfs);
                race.peer("plain states", || solve(level, plan()).unwrap().cost());
            }
        }
    }
}
