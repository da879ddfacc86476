//! What must hold for any input. Each file in `targets/` hands one check to libFuzzer.

mod link;
mod mutate;
mod page;
mod program;
mod tablegen;

pub use link::check_link;
pub use mutate::mutate;
pub use program::check_program;
pub use tablegen::check_tablegen;
