//! A generic state-space search engine.
