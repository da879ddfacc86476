//! The compiler as the `toyground` command uses it: text in, text out, and nothing recorded unless it is asked for.

mod graph;
mod log;
mod report;
mod tablegen;
mod trace;
mod wasm;

pub use crate::backends::wasm::{WasmChecks, WasmHost};
pub use crate::interpret::Compute;
pub use crate::tablegen::{Includer, TableGenFile};
pub use log::PassLog;
pub use report::{Message, Report};
pub use tablegen::{Checks, TableGen};
pub use wasm::WasmModule;

use crate::interpret::{HeapMeter, HeapUse, Leak};
use std::ops::Range;

use crate::backends::llvm;
use crate::diagnostic::{Diagnostic, Severity};
use crate::formats::PassEntry;
use crate::formats::pipeline::{affine_pipeline, loop_pipeline, toy_pipeline};
use crate::interpret::{self, CacheShape, Meter, Traffic, Watcher};
use crate::ir::Ir;
use crate::ir::print::{Generic, Style};
use crate::limits;
use crate::load::{self, Reading};
use crate::rewrite::{Anchor, Observer, StepLog};
use crate::source::Language;
use crate::text::{self, Leniency, Names};
use crate::toy::{self, Chapter};

/// A source file, and the chapter of the tutorial, from 1 to 7, whose compiler should be matched.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub language: Language,
    pub chapter: u8,
    pub tablegen: TableGen<'a>,
    /// What Toyground does not know is opaque, and no error.
    pub keeps_unknown: bool,
    /// MLIRGen puts Toy's scalar variables in slots.
    pub has_slots: bool,
    /// The line of its file that the text starts on.
    first_line: u32,
}

impl<'a> Source<'a> {
    pub const MOST_BYTES: usize = limits::SOURCE_BYTES;

    pub fn new(name: &'a str, text: &'a str, language: Language) -> Self {
        Source {
            name,
            text,
            language,
            chapter: Chapter::LAST.0,
            tablegen: TableGen::NONE,
            keeps_unknown: false,
            has_slots: false,
            first_line: 1,
        }
    }

    /// Some of its lines, as a program of their own.
    pub fn part(self, range: Range<usize>, first_line: u32) -> Self {
        Source { text: &self.text[range], first_line, ..self }
    }

    /// Only parses the source, as Toy.
    pub fn dump_ast(&self) -> Result<String, Report> {
        let (context, opened) = load::open(self.name, self.text);
        let tree = opened.and_then(|()| load::parse_toy(&context, Chapter(self.chapter)));
        let text = tree.and_then(|tree| toy::dump(&tree, &context.source).map_err(|error| vec![error]));
        text.map_err(|errors| Report::new(&context, &errors))
    }

    pub fn load(&self) -> Result<Module, Report> {
        let (context, opened) = load::open_part(self.name, self.text, self.first_line);
        let remarks = self.tablegen.load(&context)?.diagnostics;
        let loaded = opened.and_then(|()| load::load(&context, self.reading()));
        let (generated, _) = loaded.map_err(|errors| Report::new(&context, &errors))?;
        Ok(Module { ir: generated.ir, remarks: Report::new(&context, &remarks) })
    }

    fn reading(&self) -> Reading {
        let leniency = if self.keeps_unknown { Leniency::Opaque } else { Leniency::None };

        Reading {
            language: self.language,
            chapter: Chapter(self.chapter),
            leniency,
            has_slots: self.has_slots,
            chunk: None,
        }
    }

    /// The passes that the chapter runs under `-opt`.
    pub fn optimizing_passes(&self) -> Vec<PassEntry> {
        toy_pipeline(Chapter(self.chapter))
    }

    /// The passes that the chapter runs for `-emit=mlir-affine`.
    pub fn lowering_passes(&self) -> Vec<PassEntry> {
        [toy_pipeline(Chapter(self.chapter)), affine_pipeline()].concat()
    }

    /// The passes that `-opt` adds to those.
    pub fn loop_passes(&self) -> Vec<PassEntry> {
        loop_pipeline()
    }

    /// The passes that lead on from there to the LLVM dialect. Where the tutorial's `-opt` calls LLVM's optimizer,
    /// `optimize` adds Toyground's stand-in.
    pub fn llvm_passes(&self, optimize: bool) -> Vec<PassEntry> {
        let names = ["toy-to-llvm", "llvm-optimize", "cse"];
        names[..if optimize { 3 } else { 1 }].iter().map(|name| PassEntry::new(name, "")).collect()
    }
}

/// Checks a pass's name and options.
pub fn check_pass(pass: &PassEntry) -> Result<(), String> {
    pass.configure().map(drop)
}

/// What MLIR's C++ calls a pass, as the header of a dump does.
pub fn pass_class(flag: &str) -> String {
    let unlike_their_flags = [
        ("inline", "Inliner"),
        ("one-shot-bufferize", "OneShotBufferizePass"),
        ("convert-elementwise-to-linalg", "ConvertElementwiseToLinalgPass"),
        ("linalg-fuse-elementwise-ops", "LinalgElementwiseOpFusionPass"),
        ("scf-forall-to-for", "SCFForallToForLoop"),
        ("convert-bufferization-to-memref", "ConvertBufferizationToMemRefPass"),
        ("canonicalize", "Canonicalizer"),
        ("cse", "CSE"),
        ("symbol-dce", "SymbolDCE"),
        ("linalg-generalize-named-ops", "LinalgGeneralizeNamedOpsPass"),
        ("convert-linalg-to-loops", "ConvertLinalgToLoopsPass"),
        ("convert-linalg-to-affine-loops", "ConvertLinalgToAffineLoopsPass"),
        ("affine-scalrep", "AffineScalarReplacement"),
        ("affine-loop-tile", "AffineLoopTiling"),
        ("affine-super-vectorize", "AffineVectorize"),
        ("convert-vector-to-scf", "ConvertVectorToSCF"),
        ("lower-affine", "LowerAffinePass"),
        ("convert-scf-to-cf", "SCFToControlFlowPass"),
        ("convert-to-llvm", "ConvertToLLVMPass"),
        ("affine-loop-invariant-code-motion", "AffineLoopInvariantCodeMotion"),
        ("arith-expand", "ArithExpandOpsPass"),
        ("expand-strided-metadata", "ExpandStridedMetadataPass"),
        ("convert-arith-to-llvm", "ArithToLLVMConversionPass"),
        ("convert-cf-to-llvm", "ConvertControlFlowToLLVMPass"),
        ("convert-func-to-llvm", "ConvertFuncToLLVMPass"),
        ("convert-index-to-llvm", "ConvertIndexToLLVMPass"),
        ("convert-math-to-llvm", "ConvertMathToLLVMPass"),
        ("convert-ub-to-llvm", "UBToLLVMConversionPass"),
        ("convert-vector-to-llvm", "ConvertVectorToLLVMPass"),
        ("finalize-memref-to-llvm", "FinalizeMemRefToLLVMConversionPass"),
        ("reconcile-unrealized-casts", "ReconcileUnrealizedCastsPass"),
    ];
    let capitalized = |word: &str| word.get(..1).map(|first| first.to_ascii_uppercase() + &word[1..]);
    let listed = unlike_their_flags.iter().find(|(own, _)| *own == flag).map(|(_, class)| (*class).into());
    listed.unwrap_or_else(|| flag.split('-').filter_map(capitalized).collect())
}

/// Verified IR.
#[derive(Clone)]
pub struct Module {
    ir: Ir,
    /// On what of the TableGen is ignored.
    pub remarks: Report,
}

#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct PrintOptions {
    pub generic: bool,
    pub locations: bool,
    /// Maps and locations stand in place, and get no aliases.
    pub local_scope: bool,
}

/// An op that a pass runs on, as a log shows it.
pub struct Anchored {
    /// `'func.func' operation: @main`
    pub title: String,
    pub text: String,
}

impl PrintOptions {
    fn style(self) -> Style {
        let generic = if self.generic { Generic::All } else { Generic::None };
        Style { generic, locations: self.locations, local_scope: self.local_scope, ..Style::default() }
    }
}

impl Module {
    /// Says which function a run starts at, and which type `mlir-runner` would be told that it returns.
    pub fn set_entry(&mut self, name: Option<&str>, result: Option<&str>) -> Result<(), Report> {
        let ir = &mut self.ir;
        ir.entry_point = name.map(|name| ir.name(name)).or(ir.entry_point);
        let (Some(wanted), Some(function)) = (result, ir.entry_function()) else { return Ok(()) };
        let results = ir.function_signature(function).1;
        // `void` ignores whatever is returned.
        if wanted == "void" || matches!(results, &[only] if ir.format_type(only) == wanted) {
            return Ok(());
        }
        let returned = if results.is_empty() { "nothing".into() } else { format!("`{}`", ir.format_types(results)) };
        let message =
            format!("`{}` returns {returned}, and not the `{wanted}` of `-entry-point-result`", ir.entry_name());
        Err(Report::new(ir, &[Diagnostic::error(ir.span(function), message)]))
    }

    /// Runs a pass, and returns its remarks. After an error the module is of no further use.
    pub fn apply(&mut self, pass: &PassEntry) -> Result<Report, Report> {
        self.apply_observed(pass, None)
    }

    /// As [`Module::apply`], and adds one line of JSON for each rewrite to `trace`.
    pub fn trace(&mut self, pass: &PassEntry, trace: &mut String) -> Result<Report, Report> {
        let mut log = StepLog::default();
        let remarks = self.apply_observed(pass, Some(&mut log))?;
        trace::write(&self.ir, &pass.name, &log.steps, trace);
        Ok(remarks)
    }

    fn apply_observed(&mut self, pass: &PassEntry, observer: Option<&mut dyn Observer>) -> Result<Report, Report> {
        let pass = pass.configure().map_err(|why| Report::unlocated(&why))?;
        match pass.run(&mut self.ir, observer) {
            Ok(remarks) => Ok(Report::new(&self.ir, &remarks)),
            Err(error) => Err(Report::new(&self.ir, &[error])),
        }
    }

    pub fn print(&self, options: PrintOptions) -> String {
        text::print(&self.ir, &Names::exact(&self.ir, options.generic), options.style()).text
    }

    /// Each op that the pass is anchored on, printed alone. With no anchor, that is the module.
    pub fn print_anchored(&self, pass: &PassEntry, options: PrintOptions) -> Vec<Anchored> {
        let ir = &self.ir;
        let names = Names::exact(ir, options.generic);
        let anchored = |root| {
            let symbol = ir.attr(root, "sym_name").and_then(|attr| ir.as_name(attr));
            let symbol = symbol.map(|name| format!(": @{}", ir.text(name).escape_debug())).unwrap_or_default();
            let text = match root == ir.module() {
                true => text::print(ir, &names, options.style()).text,
                false => text::print_apart(ir, root, &names, options.style()),
            };
            Anchored { title: format!("'{}' operation{symbol}", ir.op_name(root)), text }
        };
        Anchor(pass.anchor.clone()).roots(ir).into_iter().map(anchored).collect()
    }

    /// The module as LLVM IR. All of it must be in the LLVM dialect.
    pub fn to_llvm_ir(&self) -> Result<String, Report> {
        let lines = llvm::export(&self.ir).map_err(|error| Report::new(&self.ir, &[error]))?;
        Ok(lines.into_iter().map(|line| line.text + "\n").collect())
    }

    /// Interprets `main`. Returns what it printed, and what stopped it early if anything did.
    pub fn run(&self) -> (String, Option<Report>) {
        self.run_watched(None)
    }

    /// As [`Module::run`], and counts the program's accesses to memory through this cache.
    pub fn measure(&self, cache: CacheShape) -> (String, Option<Report>, Traffic) {
        let mut meter = Meter::new(&self.ir, cache);
        let (output, trap) = self.run_watched(Some(&mut meter));
        (output, trap, meter.traffic)
    }

    /// As [`Module::run`], and follows the heap. A run that ends gives a warning at each allocation that leaks.
    pub fn measure_heap(&self) -> (String, HeapUse, Result<Report, Report>) {
        let mut meter = HeapMeter::default();
        let (output, trap) = self.run_watched(Some(&mut meter));
        let warn = |leak: &Leak| Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::remark(self.ir.span(leak.op), leak.message())
        };
        let leaks: Vec<_> = meter.leaks().iter().take(limits::REPORTED_ERRORS).map(warn).collect();
        (output, meter.totals, trap.map_or_else(|| Ok(Report::new(&self.ir, &leaks)), Err))
    }

    fn run_watched(&self, watcher: Option<&mut dyn Watcher>) -> (String, Option<Report>) {
        let run = interpret::run(&self.ir, limits::RUN_STEPS, watcher);
        (run.output, run.trap.map(|trap| Report::new(&self.ir, &[trap])))
    }
}
