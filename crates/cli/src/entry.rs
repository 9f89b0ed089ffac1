//! The entry point on GNU/Linux, in place of Rust's own.
//!
//! That one reads `/proc/self/maps` and sets up a second stack, to be able to name a stack overflow,
//! which takes a twentieth of a short run. Nothing here recurses deeply.

#![allow(unsafe_code)]

use std::ffi::{c_char, c_int};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::Arc;

// SAFETY: under `no_main` no other symbol has this name, and the signature is that of C's `main`.
// glibc hands the arguments to `std::env` by itself.
#[unsafe(no_mangle)]
extern "C" fn main(_: c_int, _: *const *const c_char) -> c_int {
    // A standard stream that was closed must not lend its number to a file or a socket.
    while let Ok(null) = File::options().read(true).write(true).open("/dev/null")
        && null.as_raw_fd() <= 2
    {
        std::mem::forget(null);
    }
    // With a handler, a closed pipe is an error of the write, as it is under Rust's entry point.
    _ = signal_hook::flag::register(signal_hook::consts::SIGPIPE, Arc::default());
    // glibc hands freed memory back to the kernel, so each case would fault the same pages in again.
    // Once it has seen a block freed, it keeps up to twice that size. The block is never touched.
    std::hint::black_box(Vec::<u8>::with_capacity(4 << 20));
    crate::run().into()
}
