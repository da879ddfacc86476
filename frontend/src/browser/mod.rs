//! Thin wrappers around the browser's own interfaces.

pub mod address;
pub mod clipboard;
pub mod dom;
pub mod editor;
pub mod shelf;
pub mod worker;
