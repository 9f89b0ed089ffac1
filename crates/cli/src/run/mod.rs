//! How the cases are worked through: under limits, on threads, or in step with a cluster.

pub(crate) mod batch;
pub(crate) mod cluster;
mod limits;

pub(crate) use limits::Allowance;
