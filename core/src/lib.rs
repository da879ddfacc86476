//! The Toyground compiler. It does no I/O and reads no clock, so it runs alike natively and in a browser.
//!
//! Data flows one way: text → IR → passes → views. `docs/architecture.md` has the map.

pub mod driver;
pub mod playground;

mod analysis;
mod backends;
mod course;
mod diagnostic;
mod dialects;
mod formats;
mod interpret;
mod ir;
mod limits;
mod load;
mod passes;
mod rewrite;
mod session;
pub mod sort;
mod source;
mod tablegen;
mod text;
mod toy;
mod views;

#[cfg(test)]
mod tests;
