//! Pictures of grids.

use puzzle_io::draw::{Area, Colour, Marker, Picture, Recording, Screen, Shape, Step, animation};

fn walk(cells: &[u32]) -> impl Iterator<Item = Step> {
    cells.windows(2).map(|pair| Step::new(pair[0], pair[1]))
}

#[test]
fn a_diagonal_is_one_line() {
    let picture = Picture::new(3, 3, |_| false).route(|| walk(&[0, 4, 8]));
    assert_eq!(picture.text(Screen::plain(80)), "╲\n  ╲\n    ╲\n");
    assert!(picture.svg().contains("d=\"M18.0 18.0 90.0 90.0M"), "{}", picture.svg());
}

#[test]
fn there_and_back_are_two_lines_only_where_the_cells_have_room() {
    let line = |columns| {
        let svg = Picture::new(1, columns, |_| false).route(|| walk(&[0, 1, 0])).svg();
        svg.split("class=\"plain\" d=\"M").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    assert_eq!(line(2), "18.0 22.7 54.0 22.7 54.0 13.3 18.0 13.3");
    assert_eq!(line(81), "6.0 6.0 18.0 6.0");
}

#[test]
fn labels_and_meanings_stay_text() {
    let area = Area { meaning: "<lava>\x1b", character: '%', colour: Colour::RED };
    let sign = Marker::new(Shape::Sign, 0).labelled("&", Colour::GREEN);
    let picture =
        Picture::new(1, 2, |_| false).area(area, |cell| cell == 1).markers("<b>", [sign], []);
    assert_eq!(picture.text(Screen::plain(80)), "& %%\n& <b>   % <lava>\\u{1b}\n");
    let svg = picture.svg();
    assert!([">&amp;<", "&lt;b&gt;", "&lt;lava&gt;\u{fffd}"].iter().all(|text| svg.contains(text)));
}

#[test]
fn a_long_recording_keeps_its_order() {
    let picture = Picture::new(1, 3, |_| false);
    let mut recording = Recording::new(&picture);
    [2, 0, 1].iter().flat_map(|&cell| [cell; 1024]).for_each(|cell| recording.expand(cell));
    let svg = animation("", &[picture.expansions(&recording)]);
    let frames = svg.lines().filter(|line| line.contains("\"fill-opacity\""));
    let cells = frames.map(|line| &line.rsplit(" d=\"M").next().unwrap()[..1]);
    assert_eq!(cells.collect::<String>(), ["2", "0", "1"].map(|cell| cell.repeat(16)).concat());
}

#[test]
fn the_busiest_animation_is_bounded() {
    let scatter = |n: u32| (n.wrapping_mul(2_654_435_761) >> 8) % (120 * 120);
    let zigzag = || (0..500_000).map(|n| Step::new(14_000 + n % 2, 14_001 - n % 2));
    let picture = Picture::new(120, 120, |cell| (cell + cell / 120) % 2 == 0).route(zigzag);
    let mut recording = Recording::new(&picture);
    (0..400_000).for_each(|n| recording.expand(scatter(n)));
    let bytes = animation("", &[picture.expansions(&recording)]).len();
    assert!((250_000..1_000_000).contains(&bytes), "{bytes}");
}
