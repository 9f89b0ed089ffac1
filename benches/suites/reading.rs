//! Reading mazes, beside the least that a typical program does with the same text.

use benches::Race;
use keyed_maze::Layout;
use keyed_maze::format::{EdgesReader, GridOptions, GridReader, write_edges, write_grid};
use keyed_maze::generate::{Family, Generator};

fn main() {
    let mut criterion = benches::criterion();
    for (family, side, kinds, count) in [
        (Family::Open, 50, 10, 20),
        (Family::Doors, 50, 10, 20),
        (Family::Dungeon, 50, 10, 20),
        (Family::Dungeon, 1000, 26, 1),
        (Family::Quadrants, 81, 26, 20),
        (Family::Rooms, 1000, 26, 1),
    ] {
        let mut generator = Generator::new(family, side, side).kinds(kinds);
        let mut text = Vec::new();
        for _ in 0..count {
            let maze = generator.generate().unwrap();
            match family.layout() {
                Layout::Edges => write_edges(&maze, &mut text).unwrap(),
                Layout::Tiles => write_grid(&maze, &mut text).unwrap(),
            }
            text.push(b'\n');
        }
        let (text, size) = (text.as_slice(), text.len() / 1000);
        let name = format!("reading/{count} {family} {side}x{side}, {size} kB");
        let mut race = Race::new(&mut criterion, name);
        if family.layout() == Layout::Edges {
            race.ours("EdgesReader", || EdgesReader::new(text).map(Result::unwrap).count());
            race.peer("split and parse", || count_cases(str::from_utf8(text).unwrap()));
        } else {
            let read = || GridReader::new(text, GridOptions::default()).map(Result::unwrap).count();
            race.ours("GridReader", read);
        }
    }
}

/// Parses every number, and neither checks nor keeps any.
fn count_cases(text: &str) -> usize {
    let mut numbers = text.split_ascii_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut cases = 0;
    while let Some(edges) = numbers.nth(3) {
        std::hint::black_box(numbers.by_ref().take(5 * edges).sum::<usize>());
        let keys = numbers.next().unwrap();
        std::hint::black_box(numbers.by_ref().take(3 * keys).sum::<usize>());
        cases += 1;
    }
    cases
}
