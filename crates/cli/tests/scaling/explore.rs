use crate::process::{Process, run};
use crate::room::{Room, TINY, VAST, WIDE};

#[test]
fn mazes_are_counted_right_on_any_number_of_threads() {
    let expected = format!("{}\n{}", TINY.answers().0, WIDE.answers().0);
    for threads in 1..=3 {
        let args = format!("explore --threads {threads}");
        assert_eq!(run(&args, &(TINY.grid() + &WIDE.grid())).success(), expected);
    }
}

#[test]
fn a_bit_set_counts_as_hashing_does() {
    let room = Room { side: 7, keys: 9 };
    let layers = room.answers().0;
    for store in ["", "--max-states 1000000"] {
        assert_eq!(run(&format!("explore {store}"), &room.grid()).success(), layers);
        for depth in [0, 1, 5, layers.lines().count() - 1] {
            let first: String = layers.split_inclusive('\n').take(depth + 1).collect();
            let args = format!("explore {store} --max-depth {depth}");
            assert_eq!(run(&args, &room.grid()).success(), first);
        }
    }
}

#[test]
fn reaching_the_depth_asked_for_is_success() {
    assert_eq!(run("explore --max-depth 0", &VAST.grid()).success(), "0 1\n");
    assert_eq!(
        run("explore --max-depth 2 --json", &TINY.grid()).success(),
        "{\"file\":\"-\",\"case\":1,\"status\":\"max-depth\",\"states\":9,\"layers\":[1,2,6]}\n"
    );
    assert_eq!(run("explore --max-depth 99", &TINY.grid()).success(), TINY.answers().0);
}

#[test]
fn a_limit_leaves_whole_layers_and_the_next_case() {
    let (wide, tiny) = (WIDE.answers().0, TINY.answers().0);
    for limit in ["--max-states 60000", "--max-memory 1MiB"] {
        let ended = run(&format!("explore {limit}"), &(WIDE.grid() + &TINY.grid()));
        let output = ended.failure(3, "case 1: gave up");
        let (first, second) = output.split_once("\n\n").unwrap();
        assert!(wide.starts_with(&format!("{first}\n")));
        assert_eq!(second, tiny);
    }
}

#[test]
fn layers_are_printed_while_the_search_goes_on() {
    let mut process = Process::with_input("explore --timeout 60", &[], &VAST.grid());
    assert_eq!([process.line(), process.line()], ["0 1\n", "1 2\n"]);
    assert!(process.child.try_wait().unwrap().is_none());
}
