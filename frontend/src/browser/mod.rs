//! Thin wrappers around the browser's own interfaces.

pub mod address;
pub mod clipboard;
pub mod course;
pub mod dom;
pub mod download;
pub mod editor;
pub mod focus;
pub mod offline;
pub mod thread;
pub mod upload;
pub mod web_storage;
pub mod worker;
