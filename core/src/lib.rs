//! The Toyground compiler. It does no I/O and reads no clock, so it runs alike natively and in a browser.

pub mod playground;
mod source;
mod text;
mod toy;
