//! Finding or installing each tool. One that the user already has is preferred, if its version fits.

mod browser;
mod cache;
mod node;
mod wasm;

pub use browser::{chromium, firefox};
pub use cache::Cache;
pub use node::Node;
pub use wasm::{rust_for_wasm, trunk, wasm_bindgen, wasm_opt};

use crate::process::{announce, ask, cargo, command, run};
use anyhow::{Context, Result};

pub fn lint_components() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if ask(cargo().args([subcommand, "--version"])).is_none() {
            announce(format!("Installing {component}"));
            run(command("rustup").args(["component", "add", component]))
                .with_context(|| format!("the tests need {component}; install it the way you installed Rust"))?;
        }
    }
    Ok(())
}
