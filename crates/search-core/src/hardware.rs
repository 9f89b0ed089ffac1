//! Hints to the processor and the kernel. They change no result, and are all the `unsafe` here.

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
pub(crate) fn prefer_huge_pages<T>(table: &Vec<T>) {
    const WORTHWHILE: usize = 4 << 20;
    let bytes = table.capacity() * size_of::<T>();
    if bytes >= WORTHWHILE {
        #[cfg(all(target_os = "linux", not(miri)))]
        // SAFETY: this advice changes how pages are backed, never what they hold, so it is sound
        // for any range. The range takes in the allocation's first page, because advice for part
        // of a mapping splits it, and `realloc` would then have to copy.
        unsafe {
            let start = table.as_ptr().cast_mut().cast::<libc::c_void>();
            let offset = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(start.wrapping_byte_sub(offset), bytes + offset, libc::MADV_HUGEPAGE);
        }
    }
}
