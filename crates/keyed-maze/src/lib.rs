//! Mazes with walls, doors and keys.
