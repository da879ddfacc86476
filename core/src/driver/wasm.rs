//! Compiling to WebAssembly. Running the result takes an engine, which the command brings.

use super::{Module, Report};
use crate::backends::wasm::{self, Compiled, WasmChecks, WasmHost};

/// A WebAssembly module that exports `main`.
pub struct WasmModule {
    compiled: Compiled,
    source: Module,
}

impl Module {
    /// Applies whatever lowerings remain to a copy of the IR, and compiles that.
    pub fn to_wasm(&self, checks: WasmChecks) -> Result<WasmModule, Report> {
        let compiled = wasm::compile(&self.ir, checks).map_err(|error| Report::new(&self.ir, &[error]))?;
        Ok(WasmModule { compiled, source: self.clone() })
    }
}

impl WasmModule {
    pub fn bytes(&self) -> &[u8] {
        &self.compiled.bytes
    }

    /// The same module in the text format.
    pub fn text(&self) -> String {
        self.compiled.text().into_iter().map(|line| line.text + "\n").collect()
    }

    /// What takes the calls of its imports, for one run.
    pub fn host(&self) -> WasmHost {
        self.compiled.host()
    }

    /// What that run printed, and what stopped it early if anything did.
    pub fn outcome(&self, host: WasmHost) -> (String, Option<Report>) {
        let (output, trap) = host.finish();
        (output, trap.map(|trap| Report::new(&self.source.ir, &[trap])))
    }
}
