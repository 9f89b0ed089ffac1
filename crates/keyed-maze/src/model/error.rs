//! The ways in which a maze can be ill-formed.

use super::Position;

/// Why a maze cannot be made as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum BuildError {
    #[error("a maze needs at least one row and one column")]
    Empty,
    #[error("a {rows}x{columns} maze is over the limit of 100 million cells")]
    TooLarge { rows: u32, columns: u32 },
    #[error("there is not enough memory to hold the maze")]
    OutOfMemory,
    #[error("cell {position} is off the {rows}x{columns} grid")]
    OffGrid { position: Position, rows: u32, columns: u32 },
    #[error("cells {0} and {1} are not adjacent")]
    NotAdjacent(Position, Position),
    #[error("the edge {0}-{1} is repeated as a different wall or door")]
    ConflictingEdge(Position, Position),
    #[error("cell {0} is repeated as a different wall or door")]
    ConflictingTile(Position),
    #[error("cell {0} is a wall or a door, so it cannot hold a key, a start or an exit")]
    NotFloor(Position),
    #[error("walls and doors stand either between cells or in them, not both")]
    MixedLayout,
    #[error("kind 0 is no kind of key or door: kinds are numbered from 1")]
    KindZero,
    #[error("the maze is over the limit of 64 distinct kinds of door")]
    TooManyDoorKinds,
    #[error("the maze is over the limit of 64 distinct kinds of door and of key to collect")]
    TooManyKeyKinds,
    #[error("the maze has no start")]
    NoStart,
    #[error("the maze is over the limit of four starts")]
    TooManyStarts,
    #[error("the maze has no goal: it has neither an exit nor a key")]
    NoGoal,
    #[error("the goal is an exit, which takes one start, but the maze has several robots")]
    SeveralRobotsToExit,
}
