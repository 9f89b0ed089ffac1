//! What the commands need from the operating system: free memory, the allocator and Ctrl-C.

mod calls;
pub(crate) mod interrupt;
#[cfg(target_os = "linux")]
mod linux;

pub(crate) use calls::unmap_freed_blocks_from;

/// The bytes that this process can still take, from the machine and from its container.
#[cfg(target_os = "linux")]
pub(crate) fn free_memory() -> Option<u64> {
    linux::free_memory("/".as_ref())
}

/// The bytes that this process can still take.
#[cfg(not(target_os = "linux"))]
pub(crate) fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // Not `available_memory`, which on macOS includes the active pages of other programs.
    system.total_memory().checked_sub(system.used_memory()).filter(|&bytes| bytes > 0)
}
