//! An empty library, through which the worker's package depends on the page's.
//!
//! Trunk builds the two one after the other. Unless their dependencies have the same features, the core is compiled twice.
