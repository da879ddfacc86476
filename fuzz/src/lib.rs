//! What must hold for any input. Each file in `targets/` hands one check to libFuzzer.

mod link;
mod log;
mod mutate;
mod page;
mod program;
mod tablegen;

pub use link::check_link;
pub use log::check_log;
pub use mutate::mutate;
pub use program::check_program;
pub use tablegen::check_tablegen;
