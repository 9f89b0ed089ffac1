//! Finds and converts the usual numbers of a text, 64 bytes at a time and with no branch a number.
//!
//! Usual means up to eight digits, with ASCII white space round them. Scanning stops short of
//! anything else, which is left to the reader's plain path.

use std::ops::RangeInclusive;

use wide::{bytemuck::cast, u8x16, u16x8};

const BLOCK: usize = 64;
const MOST_BYTES: usize = 32 * BLOCK;
/// The digits that are converted together, and so how far the scan looks back. A long number is
/// two such groups.
const DIGITS: usize = 4;

pub(super) struct Scan {
    /// For each byte, the last group of the number that it would end if it were a blank after a digit.
    values: [u16; MOST_BYTES],
    /// The bytes that do end one.
    ends: [u16; MOST_BYTES / 2],
    count: usize,
    /// For each block, a bit for each byte that follows more digits than one group has.
    long: [u64; MOST_BYTES / BLOCK],
    has_long: bool,
}

impl Scan {
    pub(super) fn new() -> Self {
        Self { values: [0; _], ends: [0; _], count: 0, long: [0; _], has_long: false }
    }

    /// Scans `text` from `at`, which must follow a number, until about `wanted` numbers are found.
    pub(super) fn run(&mut self, text: &[u8], at: usize, wanted: usize) {
        let (mut count, mut digits_before, mut any_long) = (0, 0u64, 0);
        let text = at.checked_sub(DIGITS).map_or(&[][..], |from| &text[from..]);
        for (index, values) in self.values.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let start = index * BLOCK;
            let Some(block) = text.get(start..).and_then(<[u8]>::first_chunk) else { break };
            let Some(digits) = digit_mask(block) else { break };
            let back = |places: u32| digits << places | digits_before >> (u64::BITS - places);
            let all_back = |places: RangeInclusive<u32>| places.fold(!0, |all, by| all & back(by));
            let long = all_back(1..=5);
            if count >= wanted || long != 0 && long & all_back(6..=9) != 0 {
                break;
            }
            (self.long[index], any_long) = (long, any_long | long);
            convert(block, values);

            // Writing the most ends that a block can have is quicker than a loop that stops in time.
            let mut ends = !digits & back(1);
            let slots = &mut self.ends[count..][..BLOCK / 2];
            count += ends.count_ones() as usize;
            for slot in slots {
                *slot = (start + ends.trailing_zeros() as usize) as u16;
                ends &= ends.wrapping_sub(1);
            }
            digits_before = digits;
        }
        (self.count, self.has_long) = (count, any_long != 0);
    }

    /// The numbers found, `N` at a time, each group with the bytes from `at` to its end.
    #[inline]
    pub(super) fn records<const N: usize>(&self) -> impl Iterator<Item = ([u32; N], usize)> {
        self.ends[..self.count].as_chunks::<N>().0.iter().map(|ends| {
            let value = |index: usize| self.values[usize::from(ends[index])].into();
            let mut record = std::array::from_fn(value);
            if self.has_long {
                std::hint::cold_path();
                record.iter_mut().zip(ends).for_each(|(low, &end)| *low += self.high(end.into()));
            }
            (record, ends[N - 1].into())
        })
    }

    /// What the digits before its last group add to the number that `end` ends.
    #[inline]
    fn high(&self, end: usize) -> u32 {
        let is_long = (self.long[end / BLOCK] >> (end % BLOCK) & 1) as u32;
        is_long * 10_000 * u32::from(self.values[end.saturating_sub(DIGITS)])
    }
}

/// A bit for each digit of the block, or `None` if it has more than digits and white space.
#[inline]
fn digit_mask(block: &[u8; DIGITS + BLOCK]) -> Option<u64> {
    let (mut digits, mut usual) = (0, u8x16::splat(u8::MAX));
    for (index, &bytes) in block[DIGITS..].as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from(bytes);
        let within = |low: u8, high: u8| {
            let offset = bytes - u8x16::splat(low);
            offset.min(u8x16::splat(high - low)).simd_eq(offset)
        };
        let is_digit = within(b'0', b'9');
        usual &= is_digit | within(b'\t', b'\r') | bytes.simd_eq(u8x16::splat(b' '));
        digits |= u64::from(is_digit.to_bitmask()) << (16 * index);
    }
    usual.all().then_some(digits)
}

/// Works out [`Scan::values`] for a block of digits and white space.
#[inline]
fn convert(block: &[u8; DIGITS + BLOCK], values: &mut [u16; BLOCK]) {
    for (index, values) in values.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let place = |place: usize| u8x16::from(&block[16 * index + place..][..16]);
        let [thousands, hundreds, tens, ones] = [place(0), place(1), place(2), place(3)];
        // White space is below '0', so it counts as that digit. No product carries out of its byte.
        let zero = u8x16::splat(b'0');
        let pair = |high: u8x16, low: u8x16| {
            let times_ten: u8x16 = cast(cast::<_, u16x8>(high.saturating_sub(zero)) * 10);
            times_ten + low.saturating_sub(zero)
        };
        let unbroken = hundreds.min(tens).min(zero).simd_eq(zero);
        let (upper, lower) = (pair(thousands, hundreds) & unbroken, pair(tens, ones));
        *values = cast([
            u16x8::from_u8x16_low(upper) * 100 + u16x8::from_u8x16_low(lower),
            u16x8::from_u8x16_high(upper) * 100 + u16x8::from_u8x16_high(lower),
        ]);
    }
}
