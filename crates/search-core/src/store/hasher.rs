//! foldhash, arranged for states of a fixed size.
//!
//! Its own hasher calls out of line for more than 16 bytes, and its state is too large for the
//! compiler to inline the hash of a nested array. This one uses only its 128-bit step, a single
//! multiplication, so the hash of an array or a struct unrolls into a few of those.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::{FoldHasher, RandomState};

pub(super) struct FixedSizeHasher {
    inner: FoldHasher<'static>,
    /// Small fields that have yet to be mixed in, and how many bits they take.
    packed: u64,
    bits: u32,
}

impl FixedSizeHasher {
    #[inline(always)]
    pub(super) fn new(seed: &RandomState) -> Self {
        Self { inner: seed.build_hasher(), packed: 0, bits: 0 }
    }

    #[inline(always)]
    fn mix(&mut self, low: u64, high: u64) {
        self.inner.write_u128(u128::from(high) << 64 | u128::from(low));
    }

    #[inline(always)]
    fn pack(&mut self, field: u64, bits: u32) {
        if self.bits + bits > u64::BITS {
            self.mix(field, self.packed);
            (self.packed, self.bits) = (0, 0);
        } else {
            (self.packed, self.bits) = (self.packed.unbounded_shl(bits) | field, self.bits + bits);
        }
    }
}

#[inline(always)]
fn read<const N: usize>(bytes: &[u8], at: usize) -> u64 {
    let mut word = [0; 8];
    word[..N].copy_from_slice(&bytes[at..at + N]);
    u64::from_le_bytes(word)
}

impl Hasher for FixedSizeHasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        match bytes.len() {
            0 => {}
            len @ 1..4 => {
                let [first, middle, last] = [0, len / 2, len - 1].map(|at| read::<1>(bytes, at));
                self.mix(first | middle << 8 | last << 16, self.packed);
                (self.packed, self.bits) = (0, 0);
            }
            len @ 4..8 => {
                self.mix(read::<4>(bytes, 0) | read::<4>(bytes, len - 4) << 32, len as u64);
            }
            len @ 8..=16 => self.mix(read::<8>(bytes, 0), read::<8>(bytes, len - 8)),
            len => {
                for at in (0..(len - 1) / 16).map(|chunk| chunk * 16) {
                    self.mix(read::<8>(bytes, at), read::<8>(bytes, at + 8));
                }
                self.mix(read::<8>(bytes, len - 16), read::<8>(bytes, len - 8));
            }
        }
    }

    #[inline(always)]
    fn write_u8(&mut self, field: u8) {
        self.pack(field.into(), u8::BITS);
    }

    #[inline(always)]
    fn write_u16(&mut self, field: u16) {
        self.pack(field.into(), u16::BITS);
    }

    #[inline(always)]
    fn write_u32(&mut self, field: u32) {
        self.pack(field.into(), u32::BITS);
    }

    #[inline(always)]
    fn write_u64(&mut self, field: u64) {
        self.pack(field, u64::BITS);
    }

    #[inline(always)]
    fn write_u128(&mut self, field: u128) {
        self.inner.write_u128(field);
    }

    #[inline(always)]
    fn write_usize(&mut self, field: usize) {
        self.write_u64(field as u64);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        let mut inner = self.inner.clone();
        if self.bits > 0 {
            inner.write_u128(self.packed.into());
        }
        inner.finish()
    }
}
