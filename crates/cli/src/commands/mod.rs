//! One module a command. None knows one puzzle from another.

pub(crate) mod solve;
