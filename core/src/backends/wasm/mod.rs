//! The WebAssembly back end: from verified IR at any stage to a module that exports `main`.
//!
//! [`compile`] gives a [`Compiled`]. Its `bytes` are the module, and [`Compiled::text`] is the same module in the text
//! format, as [`Line`]s that each know their op. To show code to a learner, compile with [`WasmChecks::Fast`]. Nothing
//! here runs a module: an engine does, and hands the calls of its imports to a [`WasmHost`].
//!
//! `lower` runs the ordinary lowerings on a copy. `emit` walks what is left and drives a `builder`, which hoists and shares
//! pure code as it goes. Indices stay symbolic (`linear`) and vectors stay lists of lanes (`simd`) until an instruction
//! needs them. Each loop, load and store of the IR stays one, so that what a pass gains is the pass's own.

#[macro_use]
mod code;
mod builder;

mod emit;
mod encode;
mod fma;
mod fold;
mod host;
mod layouts;
mod linear;
mod lower;
mod meanings;
mod opcodes;
mod runtime;
mod runtime_checks;
mod schedule;
mod simd;
mod text;
mod tidy;

pub use host::WasmHost;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::interpret::{ScalarOp, Semantics};
use crate::ir::{Ir, Op, OpInfo};
use crate::limits;
use crate::source::Span;
use code::Function;
use host::Import;

/// How much a module checks as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WasmChecks {
    /// All that the interpreter does.
    All,
    /// Bounds, shapes, division and limits. It does not follow uninitialized values, nor check a buffer at each use.
    Fast,
}

pub(crate) struct Compiled {
    pub bytes: Vec<u8>,
    /// The IR after the lowerings that remained.
    ir: Ir,
    /// For each op that those made, the op that was given.
    origins: FxHashMap<Op, Op>,
    main: Span,
    imports: Vec<Import>,
    functions: Vec<Function>,
    data: Vec<u8>,
    /// The place and the message of each trap, with `{}` for the numbers that only a run can tell.
    traps: Vec<(Span, String)>,
}

/// One line of the text format.
pub(crate) struct Line {
    /// With its indentation.
    pub text: String,
    /// The op, in the IR that was compiled, that it stems from. The runtime's lines have none.
    pub op: Option<Op>,
}

pub(crate) fn compile(ir: &Ir, checks: WasmChecks) -> Result<Compiled, Diagnostic> {
    let mut ir = ir.clone();
    let (main, _) = ir.runnable_entry()?;
    let origins = lower::lower(&mut ir, main)?;
    let (main, _) = ir.runnable_entry()?;
    let emit::Parts { imports, functions, data, traps, .. } = emit::emit(&ir, main, checks)?;
    let main = ir.span(main);
    let imports = imports.into_iter().collect();
    let mut compiled = Compiled { bytes: Vec::new(), ir, origins, main, imports, functions, data, traps };
    let (bytes, sizes) = encode::encode(&compiled);
    compiled.functions.iter().zip(sizes).try_for_each(|(function, size)| compiled.check_limits(function, size))?;
    compiled.bytes = bytes;
    Ok(compiled)
}

impl Compiled {
    pub fn text(&self) -> Vec<Line> {
        text::write(self)
    }

    pub fn host(&self) -> WasmHost {
        let math_function = |(_, info): (_, &OpInfo)| match info.semantics {
            Semantics::Scalar(ScalarOp::Math(function)) => Some(function),
            _ => None,
        };
        let functions = self.ir.registry.ops().filter_map(math_function).chain(emit::FLOAT_IMPORTS);
        WasmHost::new(self.traps.clone(), self.main, functions.collect())
    }

    /// `LINE:COL: MESSAGE`, on one line.
    fn describe_trap(&self, site: usize) -> String {
        let (span, message) = &self.traps[site];
        let (line, column) = self.ir.source.line_and_column(span.start);
        format!("{line}:{column}: {}", message.replace(char::is_control, " "))
    }

    /// The memory that the module starts with.
    fn pages(&self) -> u32 {
        (runtime::DATA_START + self.data.len() as u32).div_ceil(runtime::PAGE)
    }

    fn check_limits(&self, function: &Function, size: usize) -> Result<(), Diagnostic> {
        let demands = [
            (size, limits::WASM_FUNCTION_BYTES, "bytes"),
            (function.locals.len(), limits::WASM_LOCALS, "locals"),
            (function.parameters.max(function.results.len()), limits::WASM_PARAMETERS, "parameters or results"),
        ];
        let Some((_, limit, what)) = demands.into_iter().find(|(wanted, limit, _)| wanted > limit) else {
            return Ok(());
        };
        let message = format!("as WebAssembly, this function is past the limit of {limit} {what}");
        Err(Diagnostic::error(function.origin.map_or(self.main, |op| self.ir.span(op)), message))
    }
}
