//! What only the processor or the kernel can do. It changes no result, and is all the `unsafe` here.

#![allow(unsafe_code)]

/// Starts to bring `items[index]` into the cache. Any index will do.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address. Every x86-64
    // processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// Asks for huge pages behind a large table, which spares most page faults and TLB misses.
pub(crate) fn prefer_huge_pages(table: *const u8, bytes: usize) {
    const WORTHWHILE: usize = 4 << 20;
    if bytes >= WORTHWHILE {
        #[cfg(all(target_os = "linux", not(miri)))]
        // SAFETY: this advice changes how pages are backed, never what they hold, so it is sound
        // for any range. The range takes in the allocation's first page, because advice for part
        // of a mapping splits it, and `realloc` would then have to copy.
        unsafe {
            let start = table.cast_mut().cast::<libc::c_void>();
            let offset = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(start.wrapping_byte_sub(offset), bytes + offset, libc::MADV_HUGEPAGE);
        }
        let _ = table;
    }
}

/// The number of words in a [`Group`].
pub(crate) const GROUP: usize = 8;

/// Words that are tested all at once.
#[derive(Clone, Copy)]
pub(crate) struct Group(pub(crate) [u32; GROUP]);

impl Group {
    /// Bit `i` says whether word `i`, masked by `mask`, is `value`.
    #[inline(always)]
    pub(crate) fn equal(&self, mask: u32, value: u32) -> u8 {
        Self(self.0.map(|word| if word & mask == value { u32::MAX } else { 0 })).top_bits()
    }

    /// Bit `i` is the top bit of word `i`.
    #[inline(always)]
    pub(crate) fn top_bits(&self) -> u8 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE2, and any 32 bytes are two vectors.
        unsafe {
            use std::arch::x86_64::{__m128i, _mm_movemask_epi8, _mm_packs_epi16, _mm_packs_epi32};
            let [low, high] = std::mem::transmute::<[u32; GROUP], [__m128i; 2]>(self.0);
            let halves = _mm_packs_epi32(low, high);
            _mm_movemask_epi8(_mm_packs_epi16(halves, halves)) as u8
        }
        #[cfg(not(target_arch = "x86_64"))]
        self.0.iter().rev().fold(0, |bits, word| bits << 1 | (word >> 31) as u8)
    }
}
