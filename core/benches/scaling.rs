//! How time and memory grow when the input grows tenfold. `docs/speed.md` has the figures and the method.
//!
//! An argument keeps only the rows whose names contain it.

mod graphs;
mod measure;

use graphs::{GRAPHS, Graph};
use measure::{HEAP, REPEATS, median, timed};
use std::time::Duration;
use toyground_core::driver::{Module, Source, WasmChecks};
use toyground_core::playground::{
    Language, PassEntry, Playground, Position, Program, Request, Response, parse_pipeline,
};
use toyground_workloads as workloads;
use toyground_workloads::strained::Shape;

const INLINED: &str = "inline";
const SHAPED: &str = "inline,toy-shape-inference,canonicalize";
const AFFINE: &str = "inline,toy-shape-inference,canonicalize,toy-to-affine,canonicalize";
const FUSED: &str = "inline,toy-shape-inference,canonicalize,toy-to-affine,canonicalize,affine-loop-fusion";
const SCF: &str = "inline,toy-shape-inference,canonicalize,toy-to-affine,lower-affine";
const LLVM: &str = "inline,toy-shape-inference,canonicalize,toy-to-affine,toy-to-llvm";
const LINALG: &str = "inline,toy-shape-inference,canonicalize,toy-to-linalg";
const VECTORS: &str = "inline,toy-shape-inference,canonicalize,toy-to-linalg,linalg-vectorize{vector-size=2}";
const BRANCHES: &str = "inline,toy-shape-inference,canonicalize,toy-to-affine,lower-affine,convert-scf-to-cf";

/// Each pass, after the passes that give it work to do.
const PASSES: &[(Input, &str)] = &[
    (Input::Toy(""), "inline"),
    (Input::Functions, "canonicalize"),
    (Input::Flat, "canonicalize"),
    (Input::Toy(BRANCHES), "canonicalize"),
    (Input::Functions, "cse"),
    (Input::Flat, "cse"),
    (Input::Toy(LLVM), "cse"),
    (Input::Functions, "sccp"),
    (Input::Toy(BRANCHES), "sccp"),
    (Input::Toy(LLVM), "mem2reg"),
    (Input::Unused, "symbol-dce"),
    (Input::Toy(SCF), "loop-invariant-code-motion"),
    (Input::Toy(INLINED), "toy-shape-inference"),
    (Input::Toy(SHAPED), "toy-to-affine"),
    (Input::Toy(SHAPED), "toy-to-linalg"),
    (Input::Toy(AFFINE), "toy-to-llvm"),
    (Input::Toy(LINALG), "linalg-tile{tile-sizes=2,2}"),
    (Input::Toy(LINALG), "linalg-vectorize{vector-size=2}"),
    (Input::Toy(LINALG), "linalg-generalize-named-ops"),
    (Input::Toy(LINALG), "convert-linalg-to-loops"),
    (Input::Toy(LINALG), "convert-linalg-to-affine-loops"),
    (Input::Toy(AFFINE), "affine-loop-fusion"),
    (Input::Toy(FUSED), "affine-scalrep"),
    (Input::Toy(AFFINE), "affine-loop-tile{tile-size=2}"),
    (Input::Toy(AFFINE), "affine-loop-interchange{permutation=1,0}"),
    (Input::Toy(AFFINE), "affine-loop-unroll{unroll-factor=2}"),
    (Input::Toy(AFFINE), "affine-super-vectorize{virtual-vector-size=2}"),
    (Input::Toy(VECTORS), "lower-vector-transfers"),
    (Input::Toy(VECTORS), "convert-vector-to-scf"),
    (Input::Toy(AFFINE), "lower-affine"),
    (Input::Toy(SCF), "convert-scf-to-cf"),
    (Input::Flat, "convert-to-llvm"),
    (Input::Toy(LLVM), "llvm-optimize"),
];

/// These have no row yet. Any other pass must have one.
const UNTIMED: &str = "apply-patterns liveness convert-elementwise-to-linalg linalg-fuse-elementwise-ops \
    one-shot-bufferize buffer-deallocation-pipeline convert-bufferization-to-memref \
    scf-forall-to-for transform-interpreter test-transform-dialect-erase-schedule \
    affine-loop-invariant-code-motion lower-vector-multi-reduction expand-strided-metadata \
    arith-expand convert-math-to-libm convert-math-to-funcs convert-vector-to-llvm \
    convert-math-to-llvm convert-arith-to-llvm convert-index-to-llvm finalize-memref-to-llvm \
    convert-func-to-llvm convert-cf-to-llvm convert-ub-to-llvm reconcile-unrealized-casts";

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!(
        "{:<62} {:>9} {:>9} {:>7} {:>9}",
        "Ten times the input (at most 15)", "small, ms", "large, ms", "time ×", "memory ×"
    );
    let row = |name: &str, input: Input, prepare: &dyn Fn(&Program) -> Work| {
        let name = format!("{name}, {}", input.name());
        if name.contains(&wanted) {
            compare(&name, input, prepare);
        }
    };
    row("-emit=mlir-affine -opt", Input::Toy(""), &lowering);
    for &(input, pass) in PASSES {
        let pass = &parse_pipeline(pass).unwrap()[0];
        row(&pass.name, input, &|program| applying(program, pass));
    }
    for graph in &GRAPHS {
        for (earlier, pass) in [("", "mem2reg"), ("mem2reg", "sccp")] {
            row(pass, Input::Graph(graph, earlier), &|program| applying(program, &PassEntry::new(pass, "")));
        }
    }
    for input in [SHAPED, AFFINE, VECTORS, LLVM].map(Input::Toy) {
        row("interpreter", input, &|program| using(program, |module| assert!(module.run().1.is_none())));
    }
    for input in [AFFINE, LLVM].map(Input::Toy) {
        row("WebAssembly", input, &|program| using(program, |module| _ = module.to_wasm(WasmChecks::All).unwrap()));
    }
    for input in [Input::Functions, Input::Flat, Input::Toy(SHAPED), Input::Toy(AFFINE), Input::Toy(LLVM)] {
        row("graph", input, &drawing);
    }
    for shape in
        workloads::strained::SHAPES.iter().filter(|shape| format!("strained: {}", shape.name).contains(&wanted))
    {
        let name = format!("strained: {} of {}, {}", shape.name, shape.size, shape.pass);
        compare(&name, Input::Strained(shape), &from_text_to_text);
    }
    let Response::Catalog(catalog) = Playground::default().answer(Request::Catalog) else { unreachable!() };
    for pass in catalog.passes.into_iter().filter(|pass| !UNTIMED.split_whitespace().any(|name| name == pass.name)) {
        assert!(PASSES.iter().any(|(_, row)| row.starts_with(&pass.name)), "`{}` has no row", pass.name);
    }
}

#[derive(Clone, Copy)]
enum Input {
    /// 100 and 1,000 statements, after these passes.
    Toy(&'static str),
    /// 10,000 and 100,000 ops.
    Functions,
    /// The same, all private.
    Unused,
    Flat,
    /// A tenth of its size, and all of it.
    Strained(&'static Shape),
    /// 1,000 and 10,000 links, after these passes.
    Graph(&'static Graph, &'static str),
}

impl Input {
    fn name(self) -> String {
        match self {
            Input::Toy("") => "Toy".into(),
            Input::Toy(SHAPED) => "shaped Toy".into(),
            Input::Toy(AFFINE) => "affine loops".into(),
            Input::Toy(passes) => format!("after {}", parse_pipeline(passes).unwrap().pop().unwrap().name),
            Input::Functions => "many functions".into(),
            Input::Unused => "unused functions".into(),
            Input::Flat => "one function".into(),
            Input::Strained(shape) => shape.name.into(),
            Input::Graph(graph, _) => graph.name.into(),
        }
    }

    fn program(self, scale: usize) -> Program {
        let (source, language, passes) = match self {
            Input::Toy(passes) => (workloads::toy(100 * scale), Language::Toy, passes),
            Input::Functions => (workloads::functions(10_000 * scale), Language::Mlir, ""),
            Input::Unused => {
                (workloads::functions(10_000 * scale).replace("func @", "func private @"), Language::Mlir, "")
            }
            Input::Flat => (workloads::flat(10_000 * scale), Language::Mlir, ""),
            Input::Strained(shape) => ((shape.text)(shape.size / 10 * scale), Language::Mlir, shape.pass),
            Input::Graph(graph, passes) => ((graph.text)(1_000 * scale), Language::Mlir, passes),
        };
        Program::new(source, language, parse_pipeline(passes).unwrap())
    }
}

/// Does the work once, and returns the time of the part that counts.
type Work = Box<dyn FnMut() -> Duration>;

/// The two sizes take turns. Memory is the most that one run holds beyond what was there.
fn compare(name: &str, input: Input, prepare: &dyn Fn(&Program) -> Work) {
    let mut sizes = [1, 10].map(|scale| prepare(&input.program(scale)));
    let [small_peak, large_peak] = sizes.each_mut().map(|work| {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        work();
        (HEAP.peak_usage() - before) as f64
    });
    let times: Vec<_> = (0..REPEATS).map(|_| sizes.each_mut().map(|work| work())).collect();
    let [small, large] = [0, 1].map(|size| median(times.iter().map(|pair| pair[size])) * 1e3);
    println!("{name:<62} {small:>9.2} {large:>9.2} {:>7.1} {:>9.1}", large / small, large_peak / small_peak);
}

fn source(program: &Program) -> Source<'_> {
    Source::new("bench", &program.source, program.language)
}

fn compiled(program: &Program, passes: &[PassEntry]) -> Module {
    let mut module = source(program).load().unwrap();
    passes.iter().for_each(|pass| _ = module.apply(pass).unwrap());
    module
}

fn lowering(program: &Program) -> Work {
    let passes = [source(program).lowering_passes(), source(program).loop_passes()].concat();
    from_text_to_text(&Program { passes, ..program.clone() })
}

fn from_text_to_text(program: &Program) -> Work {
    let program = program.clone();
    Box::new(move || timed(|| compiled(&program, &program.passes).print(Default::default())))
}

fn applying(program: &Program, pass: &PassEntry) -> Work {
    let (module, pass) = (compiled(program, &program.passes), pass.clone());
    Box::new(move || {
        let mut module = module.clone();
        timed(|| module.apply(&pass).unwrap())
    })
}

fn using(program: &Program, work: fn(&Module)) -> Work {
    let module = compiled(program, &program.passes);
    Box::new(move || timed(|| work(&module)))
}

fn drawing(program: &Program) -> Work {
    let mut playground = Playground::default();
    let compile = Request::Compile { program: program.clone(), bookmark: Default::default() };
    let Response::Compiled(compiled) = playground.answer(compile) else { unreachable!() };
    let position = Position::new(compiled.timeline.unwrap().stages.len() - 1, None);
    let graph =
        Request::Graph { position, selection: None, options: Default::default(), print_options: Default::default() };
    Box::new(move || timed(|| playground.answer(graph.clone())))
}
