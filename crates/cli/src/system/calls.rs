//! Two calls to the C library that Rust's has no wrapper for. They are the command's only `unsafe`.

#![allow(unsafe_code)]

/// Makes the allocator return every freed block of `bytes` or more to the system.
///
/// By default glibc raises this threshold to as much as 32 MiB, and each thread then keeps the
/// tables that it has freed, which no limit counts.
pub(crate) fn unmap_freed_blocks_from(bytes: u32) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes no pointer, and these two settings change only where later blocks
    // come from. glibc itself changes both while other threads allocate.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, bytes.cast_signed());
        libc::mallopt(libc::M_TRIM_THRESHOLD, bytes.saturating_mul(2).cast_signed());
    }
    let _ = bytes;
}

/// Whether SIGINT is set to be ignored.
pub(crate) fn ignores_ctrl_c() -> bool {
    #[cfg(unix)]
    // SAFETY: all zeros is a valid `sigaction`. With no new action, the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGINT, std::ptr::null(), &raw mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
    #[cfg(not(unix))]
    false
}
