//! Keys, and the gates that they open.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// What the author of a maze calls a kind of key and its doors: a number from 1.
/// The letters of a grid are 1 to 26.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

impl Label {
    /// The lower-case letter that stands for this label in a grid, if there is one.
    pub(crate) fn letter(self) -> Option<char> {
        (1..=26).contains(&self.0).then(|| char::from(b'a' + (self.0 - 1) as u8))
    }
}

impl From<u32> for Label {
    #[inline]
    fn from(number: u32) -> Self {
        Self(number)
    }
}

/// The bit of a [`KeySet`] that one maze gives to a kind of key. Slots are dense from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(u8);

impl Slot {
    /// The most slots that a maze can have.
    pub const LIMIT: usize = 64;

    /// The slot with this index.
    ///
    /// # Panics
    /// If `index` is not below [`Slot::LIMIT`].
    #[inline]
    pub const fn new(index: usize) -> Self {
        assert!(index < Self::LIMIT);
        Self(index as u8)
    }

    /// The index into a table that has one entry a slot.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The kinds of key that are held: bit `i` stands for slot `i`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KeySet(pub u64);

impl KeySet {
    /// No keys.
    pub const EMPTY: Self = Self(0);
    /// Every slot, which opens every door.
    pub const ALL: Self = Self(u64::MAX);

    /// Whether `slot` is in the set.
    #[inline]
    pub const fn contains(self, slot: Slot) -> bool {
        self.0 >> slot.0 & 1 != 0
    }

    /// Whether every key of `other` is in the set.
    #[inline]
    pub const fn contains_all(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// The set with `slot` added.
    #[inline]
    #[must_use]
    pub const fn with(self, slot: Slot) -> Self {
        Self(self.0 | 1 << slot.0)
    }

    /// The set with `slot` taken out.
    #[inline]
    #[must_use]
    pub const fn without(self, slot: Slot) -> Self {
        Self(self.0 & !(1 << slot.0))
    }

    /// Whether someone who holds these keys can pass `gate`.
    #[inline]
    pub const fn opens(self, gate: Gate) -> bool {
        let fits = (gate.0 < Gate::OPEN.0) & (self.0.wrapping_shr(gate.0 as u32) & 1 != 0);
        fits | (gate.0 == Gate::OPEN.0)
    }

    /// A bit for each of a cell's `gates` that someone who holds these keys can pass.
    #[inline(always)]
    pub(crate) fn open_ways(self, gates: [Gate; 4]) -> u8 {
        // The multiplication gathers the four top bits.
        (self.open_bytes(gates).wrapping_mul(0x0020_4081) >> 28) as u8
    }

    /// The same in the top bit of each byte, with the others clear.
    #[inline(always)]
    pub(crate) fn open_bytes(self, gates: [Gate; 4]) -> u32 {
        // Only a wall's byte has its top bit set, and only a door's has the next one clear.
        let bytes = u32::from_le_bytes(gates.map(|gate| gate.0));
        let mut ways = !bytes & 0x8080_8080;
        if !bytes & 0x4040_4040 != 0 {
            let held = gates.map(|gate| self.0.wrapping_shr(gate.0.into()) as u8);
            ways &= u32::from_le_bytes(held) << 7 | bytes << 1;
        }
        ways
    }

    /// The number of keys.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The length of a table by slot that has an entry for each of these keys.
    #[inline]
    pub(crate) const fn span(self) -> usize {
        (u64::BITS - self.0.leading_zeros()) as usize
    }

    /// Whether there are no keys.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The slots, lowest first.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Slot> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| Slot(rest.trailing_zeros() as u8))?;
            rest &= rest - 1;
            Some(lowest)
        })
    }
}

impl From<Slot> for KeySet {
    #[inline]
    fn from(slot: Slot) -> Self {
        Self::EMPTY.with(slot)
    }
}

impl FromIterator<Slot> for KeySet {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        slots.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl BitOr for KeySet {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for KeySet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for KeySet {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for KeySet {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Slot::index)).finish()
    }
}

/// What stands in the way of one step: nothing, a wall or a door. It takes one byte.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Gate(pub(crate) u8);

impl Gate {
    /// Anyone can pass.
    pub const OPEN: Self = Self(Slot::LIMIT as u8);
    /// Nobody can pass.
    pub const WALL: Self = Self(u8::MAX);

    /// A door that the key in `slot` opens.
    #[inline]
    pub const fn door(slot: Slot) -> Self {
        Self(slot.0)
    }

    /// The key that opens this gate, if it is a door.
    #[inline]
    pub const fn slot(self) -> Option<Slot> {
        if self.0 < Self::OPEN.0 { Some(Slot(self.0)) } else { None }
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.slot() {
            Some(slot) => write!(f, "Door({})", slot.0),
            None => f.write_str(if *self == Self::OPEN { "Open" } else { "Wall" }),
        }
    }
}
