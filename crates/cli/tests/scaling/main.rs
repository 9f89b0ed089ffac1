//! `explore`, `--threads` and clusters, through the binary. Clusters are real processes on loopback.

mod cluster;
mod explore;
mod process;
mod room;
mod threads;
mod tiles;
