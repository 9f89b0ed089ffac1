//! The order in which a pattern's tiles are met row by row, as a number that changes by table.

/// The most tiles of a pattern.
pub(super) const TILES: usize = 6;
/// More than the number of orders, and a power of two, so that a mask is the bounds check.
pub(super) const ORDERS: usize = 1024;
/// Likewise for the ways in which a move can change an order.
pub(super) const CHANGES: usize = 32;

/// How many orders so many `tiles` have.
pub(super) fn count(tiles: usize) -> usize {
    (1..=tiles).product()
}

/// The number of an order of tiles `0..tiles.len()`. Rising order is 0.
pub(super) fn number(tiles: &[usize]) -> usize {
    let inversions = |place: usize| tiles[..place].iter().filter(|&&t| t > tiles[place]).count();
    (0..tiles.len()).rev().fold(0, |number, place| number * (place + 1) + inversions(place))
}

/// The order that has `number`.
fn tiles(mut number: usize) -> [usize; TILES] {
    let mut tiles = [0; TILES];
    for place in 0..TILES {
        let tile = place - number % (place + 1);
        number /= place + 1;
        tiles[..place].iter_mut().for_each(|other| *other += usize::from(*other >= tile));
        tiles[place] = tile;
    }
    tiles
}

/// The number of the change in which a tile goes from one place in the order to another.
pub(super) fn change([from, to]: [usize; 2]) -> usize {
    if from == to { 0 } else { 1 + from * (TILES - 1) + to - usize::from(to > from) }
}

/// What becomes of each order of some number of tiles, and of fewer: their numbers come first.
pub(super) struct Orders {
    /// By order and then by tile, how many tiles come before it.
    pub(super) places: [[u8; TILES.next_power_of_two()]; ORDERS],
    /// By order and then by change, the next order.
    pub(super) changed: [[u16; CHANGES]; ORDERS],
}

impl Orders {
    pub(super) fn new(count: usize) -> Box<Self> {
        let mut orders = Box::new(Self { places: [[0; _]; _], changed: [[0; _]; _] });
        for order in 0..self::count(count) {
            let before = tiles(order);
            for from in 0..count {
                orders.places[order][before[from]] = from as u8;
                for to in 0..count {
                    let mut after = before;
                    if from < to {
                        after[from..=to].rotate_left(1);
                    } else {
                        after[to..=from].rotate_right(1);
                    }
                    orders.changed[order][change([from, to])] = number(&after) as u16;
                }
            }
        }
        orders
    }
}
