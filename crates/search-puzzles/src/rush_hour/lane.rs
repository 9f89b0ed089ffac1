//! One row or column, with the vehicles that drive along it.
//!
//! Its layout is five links, of which link `i` says that cells `i` and `i + 1` are one vehicle.
//! Vehicles never pass each other, so the links are all that a state needs.

use std::sync::LazyLock;

/// The cells of a lane.
pub(super) const SIDE: usize = 6;
/// The bits of a layout. It happens that no layout has more slides than this either.
pub(super) const LINKS: usize = SIDE - 1;
pub(super) const LAYOUTS: usize = 1 << LINKS;

/// The cells that the vehicles of `layout` cover.
#[inline(always)]
pub(super) fn covered(layout: usize) -> usize {
    layout | layout << 1
}

/// The links of each vehicle of `layout`, in order.
pub(super) fn vehicles(mut layout: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        // Adding the lowest bit carries through the lowest run of ones.
        let links = layout & !(layout + (layout & layout.wrapping_neg()));
        layout ^= links;
        (links != 0).then_some(links)
    })
}

/// A slide along a lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    /// The links that it changes.
    pub(super) flips: u8,
    /// Which of the lane's vehicles moves.
    pub(super) vehicle: u8,
    /// How far: right or down if positive.
    pub(super) cells: i8,
}

/// All that can happen in a lane, which is the same on every board.
pub(super) struct Rules {
    /// By layout, its slides where nothing crosses the lane.
    pub(super) shifts: [[Shift; LINKS.next_power_of_two()]; LAYOUTS],
    /// By layout and then by the set of cells that are crossed, the set of slides that are left.
    pub(super) open: [[u8; 1 << SIDE]; LAYOUTS],
    /// By layout, the covered cells, one to each of the crossing lanes' sets of `SIDE` bits.
    pub(super) crossings: [u64; LAYOUTS],
}

pub(super) static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let mut rules = Rules {
        shifts: Default::default(),
        open: [[0; 1 << SIDE]; LAYOUTS],
        crossings: [0; LAYOUTS],
    };
    for layout in 0..LAYOUTS {
        let bit = |cell| (covered(layout) as u64 >> cell & 1) << (cell * SIDE);
        rules.crossings[layout] = (0..SIDE).map(bit).sum();
        for (number, (shift, swept)) in shifts_of(layout).enumerate() {
            rules.shifts[layout][number] = shift;
            for (crossed, open) in rules.open[layout].iter_mut().enumerate() {
                *open |= u8::from(crossed & swept == 0) << number;
            }
        }
    }
    rules
});

/// Each slide of `layout`, with the cells that it sweeps.
fn shifts_of(layout: usize) -> impl Iterator<Item = (Shift, usize)> {
    vehicles(layout).zip(0..).flat_map(move |(links, vehicle)| {
        let others = covered(layout ^ links);
        [-1, 1].into_iter().flat_map(move |sign: i8| {
            let (mut moved, mut swept) = (links, 0);
            (1..).map_while(move |distance| {
                let at_edge = moved & if sign < 0 { 1 } else { LAYOUTS / 2 } != 0;
                moved = if sign < 0 { moved >> 1 } else { moved << 1 };
                swept |= covered(moved);
                let shift = Shift { flips: (links ^ moved) as u8, vehicle, cells: sign * distance };
                (!at_edge && swept & others == 0).then_some((shift, swept))
            })
        })
    })
}
