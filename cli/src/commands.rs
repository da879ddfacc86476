//! What each verb does.

use crate::arguments::Entry;
use crate::arguments::{Compile, Emit, Engine, GraphFormat, Input, Invocation, Opt, Printing, Stats, Verb, Wasm};
use crate::dumps::Dumper;
use crate::io::{self, SourceText};
use crate::{engine, grade, lesson, log, opt};
use std::path::Path;
use toyground_core::driver::{Checks, Module, Report, Source, TableGenFile, WasmChecks};
use toyground_core::playground::{
    CacheShape, Language, Link, PassEntry, Playground, Program, Request, Response, Traffic, default_pipeline,
};

type Outcome = Result<(), Report>;

pub fn execute(Invocation { verb, passes }: Invocation) -> Outcome {
    let named = passes.as_deref().unwrap_or_default();
    match verb {
        Verb::Compile(arguments) => compile(&arguments),
        Verb::Opt(Opt { list_passes: true, .. }) => list_passes(),
        Verb::Opt(arguments) => opt::opt(&arguments, named),
        Verb::Graph { input, format, output } => graph(&transform(&input, named)?, format, output.as_deref()),
        Verb::Log(arguments) => log::log(&arguments),
        Verb::Run { input, entry, engine: Engine::Interpreter, stats } => {
            let module = runnable(&input, &entry, named)?;
            match stats {
                Stats { stats: true, .. } => measure(&module, &stats),
                Stats { memory: true, .. } => measure_heap(&module),
                _ => run(&module),
            }
        }
        Verb::Run { stats: Stats { stats: true, .. }, .. } => Err(Report::unlocated(
            "only the interpreter counts accesses, so `--stats` does not go with `--engine=wasm`",
        )),
        Verb::Run { stats: Stats { memory: true, .. }, .. } => Err(Report::unlocated(
            "only the interpreter follows the heap, so `--memory` does not go with `--engine=wasm`",
        )),
        Verb::Run { input, entry, engine: Engine::Wasm, .. } => run_compiled(&runnable(&input, &entry, named)?),
        Verb::Wasm(arguments) => write_wasm(&arguments, named),
        Verb::Trace(input) => trace(&input, passes),
        Verb::Verify { file, td } => verify(&io::read_tablegen(td.iter().chain([&file]))?),
        Verb::Link { input, base } => link(&input, passes, &base),
        Verb::Lesson(arguments) => lesson::lesson(&arguments),
        Verb::Grade(arguments) => grade::grade(&arguments),
        Verb::AnswerRequest => grade::answer_request(),
    }
}

fn compile(arguments: &Compile) -> Outcome {
    let text = SourceText::read(&arguments.input)?;
    let mut source = text.source();
    source.chapter = arguments.chapter;
    source.keeps_unknown = arguments.input.allow_unregistered_dialect;
    let passes = match arguments.emit {
        Emit::Ast if source.language == Language::Mlir => {
            return Err(Report::unlocated("only Toy has an AST, and this input is MLIR"));
        }
        Emit::Ast => return io::print(&source.dump_ast()?),
        Emit::Mlir if arguments.opt => source.optimizing_passes(),
        Emit::Mlir => Vec::new(),
        Emit::MlirLlvm | Emit::Llvm if source.chapter < 6 => {
            return Err(Report::unlocated("the tutorial first lowers to LLVM in chapter 6"));
        }
        _ if source.chapter < 5 => return Err(Report::unlocated("the tutorial first lowers to loops in chapter 5")),
        Emit::MlirAffine | Emit::MlirLlvm | Emit::Llvm | Emit::Jit => source.lowering_passes(),
    };
    let mut dumper = Dumper::new(&arguments.printing);
    let mut module = apply(source.load()?, &passes, &mut dumper)?;
    if arguments.opt && arguments.emit != Emit::Mlir {
        // Nobody named these passes, so nobody wants to hear what they leave alone.
        for pass in source.loop_passes() {
            dumper.apply(&mut module, &pass)?;
        }
    }
    if matches!(arguments.emit, Emit::MlirLlvm | Emit::Llvm) {
        for pass in source.llvm_passes(arguments.opt && arguments.emit == Emit::Llvm) {
            io::complain(&dumper.apply(&mut module, &pass)?);
        }
    }
    match arguments.emit {
        Emit::Jit => run(&module),
        Emit::Llvm => io::print(&module.to_llvm_ir()?),
        _ => io::print(&module.print(arguments.printing.options())),
    }
}

fn transform(input: &Input, passes: &[PassEntry]) -> Result<Module, Report> {
    let module = SourceText::read(input)?.source().load()?;
    apply(module, passes, &mut Dumper::new(&Printing::default()))
}

/// The entry is named first, so that no pass removes it.
fn runnable(input: &Input, entry: &Entry, passes: &[PassEntry]) -> Result<Module, Report> {
    let mut module = SourceText::read(input)?.source().load()?;
    module.set_entry(entry.name.as_deref(), entry.entry_point_result.as_deref())?;
    apply(module, passes, &mut Dumper::new(&Printing::default()))
}

fn apply(mut module: Module, passes: &[PassEntry], dumper: &mut Dumper) -> Result<Module, Report> {
    io::complain(&module.remarks);
    for pass in passes {
        io::complain(&dumper.apply(&mut module, pass)?);
    }
    Ok(module)
}

fn graph(module: &Module, format: GraphFormat, output: Option<&Path>) -> Outcome {
    let text = match format {
        GraphFormat::Json => module.graph_json(),
        GraphFormat::Dot => module.graph_dot(),
        GraphFormat::Svg => {
            let (svg, warnings) = module.graph_svg();
            io::complain(&warnings);
            svg
        }
    };
    io::write(output, &text)
}

fn run(module: &Module) -> Outcome {
    let (output, trap) = module.run();
    io::print(&output)?;
    trap.map_or(Ok(()), Err)
}

fn run_compiled(module: &Module) -> Outcome {
    let module = module.to_wasm(WasmChecks::All)?;
    let (output, trap) = module.outcome(engine::run(module.bytes(), module.host()));
    io::print(&output)?;
    trap.map_or(Ok(()), Err)
}

fn write_wasm(Wasm { input, entry, output, text, all_checks }: &Wasm, passes: &[PassEntry]) -> Outcome {
    let module = runnable(input, entry, passes)?;
    let module = module.to_wasm(if *all_checks { WasmChecks::All } else { WasmChecks::Fast })?;
    if *text { io::write(output.as_deref(), &module.text()) } else { io::write(output.as_deref(), module.bytes()) }
}

fn measure(module: &Module, stats: &Stats) -> Outcome {
    let cache = CacheShape::new(stats.cache_size, stats.cache_line, stats.cache_ways);
    let (output, trap, Traffic { loads, stores, hits, misses, .. }) =
        module.measure(cache.map_err(|why| Report::unlocated(&why))?);
    io::print(&output)?;
    io::complain(&format!("loads: {loads}\nstores: {stores}\nhits: {hits}\nmisses: {misses}\n"));

    trap.map_or(Ok(()), Err)
}

fn measure_heap(module: &Module) -> Outcome {
    let (output, heap, leaks) = module.measure_heap();
    io::print(&output)?;
    io::complain(&format!(
        "allocations: {}\npeak bytes: {}\ncopied bytes: {}\n",
        heap.allocations, heap.peak_bytes, heap.copied_bytes
    ));
    leaks.map(|leaks| io::complain(&leaks))
}

/// With no passes named, it traces those that the page would run.
fn trace(input: &Input, passes: Option<Vec<PassEntry>>) -> Outcome {
    let text = SourceText::read(input)?;
    let mut module = text.source().load()?;
    for pass in passes.unwrap_or_else(|| default_pipeline(text.source().language)) {
        let mut lines = String::new();
        io::complain(&module.trace(&pass, &mut lines)?);
        io::print(&lines)?;
    }
    Ok(())
}

fn verify(files: &[TableGenFile]) -> Outcome {
    let Checks { text, remarks, errors } = io::tablegen(files).check_patterns()?;
    io::complain(&remarks);
    io::print(&text)?;
    errors.map_or(Ok(()), Err)
}

/// The source need not compile: a link to a mistake is worth sharing too.
fn link(input: &Input, passes: Option<Vec<PassEntry>>, base: &str) -> Outcome {
    let text = SourceText::read(input)?;
    let Source { text, language, tablegen, .. } = text.source();
    let passes = passes.unwrap_or_else(|| default_pipeline(language));
    let program =
        Program { td: tablegen.as_one_text()?, has_slots: input.slots, ..Program::new(text, language, passes) };
    let fragment = Link::new(program, Default::default(), Default::default()).to_fragment();
    Link::from_fragment(&fragment).map_err(|error| Report::unlocated(&error.to_string()))?;
    io::print(&format!("{}{fragment}\n", base.split('#').next().unwrap_or(base)))
}

fn list_passes() -> Outcome {
    let Response::Catalog(catalog) = Playground::default().answer(Request::Catalog) else { return Ok(()) };
    let mut text = String::new();
    for pass in catalog.passes {
        text += &format!("--{}\n    {}\n", pass.name, pass.summary);
        for option in pass.options {
            text += &format!("    {}={}  {}\n", option.name, option.default, option.summary);
        }
    }
    io::print(&text)
}
