//! The programs in the menu. Their text is in `frontend/examples/`.

use crate::state::WatchMemory;
use crate::state::{Action, Document, Edit, Execute, Origin, Watch, WatchDependences, WatchLanes};
use toyground_core::playground::{Bookmark, Language, Program, default_pipeline, parse_pipeline};

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    file: &'static str,
    source: &'static str,
    /// With `None`, the language's default pipeline.
    passes: Option<&'static str>,
    has_slots: bool,
    tab: Tab,
}

/// The view of the Loops pane that an example opens in. For any but the first, it opens at its last stage.
#[derive(Clone, Copy)]
enum Tab {
    Code,
    Iterations,
    Dependences,
    Memory,
    /// Of the Output pane.
    Measure,
    Lanes {
        transfer: usize,
        run: usize,
    },
}

macro_rules! example {
    ($file:literal, $title:literal, $summary:literal, $passes:expr) => {
        Example {
            title: $title,
            summary: $summary,
            file: $file,
            source: include_str!(concat!("../examples/", $file)),
            passes: $passes,
            has_slots: false,
            tab: Tab::Code,
        }
    };
}

/// A Toy program, taken to linalg and tiled by these sizes.
macro_rules! tiled {
    ($file:literal, $title:literal, $summary:literal, $sizes:literal) => {
        example!(
            $file,
            $title,
            $summary,
            Some(concat!("toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=", $sizes, "}"))
        )
        .in_iterations()
    };
}

const TO_LANES: &str = "inline,canonicalize,toy-shape-inference,canonicalize,cse,toy-to-linalg,\
                        linalg-tile{tile-sizes=3,5,2},linalg-vectorize{vector-size=4},lower-vector-transfers";

const FUSED: &str = "toy-shape-inference,toy-to-affine,canonicalize,cse,affine-loop-fusion,affine-scalrep";
const TO_LLVM: &str = "toy-shape-inference,toy-to-affine,lower-affine,canonicalize,cse,convert-scf-to-cf,toy-to-llvm";
/// From Toy with slots to blocks, and then to SSA form.
pub const TO_SSA: &str = "inline,toy-shape-inference,canonicalize,toy-to-affine,lower-affine,convert-scf-to-cf,mem2reg";
const BY_DIALECT: &str = "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-math-to-llvm,\
    convert-arith-to-llvm,finalize-memref-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts";
const BY_TENSORS: &str = "toy-shape-inference,toy-to-linalg{tensors},\
    linalg-fuse-elementwise-ops,one-shot-bufferize,buffer-deallocation-pipeline";
const BUFFERIZED: &str = "one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline";
const TILED_TENSORS: &str = "linalg-tile{tile-sizes=2,4},one-shot-bufferize,buffer-deallocation-pipeline";
const SCHEDULED: &str = "transform-interpreter,one-shot-bufferize{bufferize-function-boundaries},canonicalize";
const TO_SIMD: &str =
    "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=32,32,32},linalg-vectorize{vector-size=2}";

pub const EXAMPLES: &[Example] = &[
    example!("transposes.toy", "Two transposes cancel", "A pattern fires, and dead code goes", None),
    example!("first-loops.toy", "From a sum to loops", "The shortest way down the whole pipeline", None),
    example!("reshapes.toy", "Reshapes fold away", "One pattern, three times", Some("canonicalize,toy-to-affine")),
    example!("shapes.toy", "One function, two shapes", "Inlining, casts and shape inference", None),
    example!("duplicates.toy", "The same work twice", "CSE merges what inlining brings together", None),
    example!("dead-code.toy", "Work that nobody needs", "A chain of dead ops falls, last one first", None),
    example!("why-not.toy", "A pattern that cannot fire", "Ask why not, then mend the program", None),
    example!("structs.toy", "Structs leave no trace", "Accesses fold into constants", None),
    example!("control-flow.toy", "Branches and a loop", "A variable becomes many values", None),
    Example {
        has_slots: true,
        ..example!("slots.toy", "From slots to SSA", "Variables in memory, until mem2reg", Some(TO_SSA))
    },
    example!("cube.toy", "Three dimensions", "A deeper loop nest, and indices reversed", None),
    example!("fusion.toy", "Fuse five nests into one", "Through a transpose, and the buffers go", Some(FUSED)),
    example!("all-the-way.toy", "All the way down", "Branches, pointers, and at last LLVM IR", Some(TO_LLVM)),
    tiled!("partial-tiles.toy", "Partial tiles", "Subviews, and the formula for their size", "2,4,3"),
    tiled!("tiled-product.toy", "Tile a matrix product", "The same loads, with far fewer cache misses", "8,8,8"),
    tiled!("tiled-transpose.toy", "Tile a transpose", "Rows on one side, columns on the other", "4,4"),
    // It opens on the first read of `b` that has padded lanes.
    example!("vectorized-product.toy", "From tiles to lanes", "Tile, vectorize, and lower again", Some(TO_LANES))
        .in_lanes(4, 1),
    Example {
        tab: Tab::Measure,
        ..example!("timed-product.toy", "Time a schedule", "Tiles and vectors, as compiled code", Some(TO_SIMD))
    },
    Example {
        tab: Tab::Memory,
        ..example!("by-tensors.toy", "By way of tensors", "Fuse first, and then give out buffers", Some(BY_TENSORS))
    },
    example!("folding.mlir", "Folding arithmetic", "Constants, identities and a call", Some("inline,canonicalize,cse")),
    example!(
        "optimist.mlir",
        "A constant round a loop",
        "sccp finds what canonicalize misses",
        Some("canonicalize,sccp,canonicalize")
    ),
    example!("doubling.mlir", "Loops by hand", "Buffers, loads and block arguments", Some("canonicalize,cse")),
    example!(
        "stencil.mlir",
        "A stencil says no",
        "An illegal interchange, refused and forced",
        Some("affine-loop-interchange")
    )
    .in_dependences(),
    example!("convolution.mlir", "Tile a convolution", "Subviews that overlap", Some("linalg-tile{tile-sizes=4,4}"))
        .in_iterations(),
    example!(
        "transposing-read.mlir",
        "A transposing read",
        "Columns become a vector's rows",
        Some("lower-vector-transfers")
    )
    .in_lanes(0, 0),
    example!(
        "padded-read.mlir",
        "A padded read",
        "Lanes out of bounds, and one masked",
        Some("lower-vector-transfers")
    )
    .in_lanes(0, 0),
    example!("copies.mlir", "Why is there a copy?", "A conflict, a constant, and a write in place", Some(BUFFERIZED)),
    example!("tiled-tensors.mlir", "Tiles of a tensor", "Slices that bufferize to no copy", Some(TILED_TENSORS)),
    example!("scheduled-product.mlir", "A scheduled product", "A script tiles, vectorizes and hoists", Some(SCHEDULED)),
    example!("fused-layer.mlir", "A layer, tiled and fused", "Product, bias and ReLU in one loop", Some(SCHEDULED)),
    example!(
        "fused-convolution.mlir",
        "Fusion that computes twice",
        "The tiles of a convolution overlap",
        Some("transform-interpreter")
    )
    .in_iterations(),
    example!("by-dialect.mlir", "A dialect at a time", "MLIR's own way down, and its casts", Some(BY_DIALECT)),
    example!(
        "foreign.mlir",
        "Another compiler's IR",
        "StableHLO, read with no grammar for it",
        Some("canonicalize,cse")
    ),
    example!("failed-run.log", "A log of passes", "What another compiler did, and where it failed", None),
];

pub fn first(language: Language) -> Document {
    EXAMPLES.iter().find(|example| example.language() == language).map(Example::open).unwrap_or_default()
}

impl Example {
    const fn in_iterations(self) -> Example {
        Example { tab: Tab::Iterations, ..self }
    }

    const fn in_dependences(self) -> Example {
        Example { tab: Tab::Dependences, ..self }
    }

    const fn in_lanes(self, transfer: usize, run: usize) -> Example {
        Example { tab: Tab::Lanes { transfer, run }, ..self }
    }

    pub fn action(&self) -> Action {
        match self.tab {
            Tab::Iterations => Action::Watch(Watch::Open(self.open())),
            Tab::Dependences => Action::WatchDependences(WatchDependences::Open(self.open())),
            Tab::Lanes { transfer, run } => {
                Action::WatchLanes(WatchLanes::Open { document: self.open(), transfer, run })
            }
            Tab::Memory => Action::WatchMemory(WatchMemory::Open(self.open())),
            Tab::Measure => Action::Execute(Execute::Open(self.open())),
            Tab::Code => Action::Edit(Edit::Open(self.open(), Bookmark::default())),
        }
    }

    pub fn language(&self) -> Language {
        if self.file.ends_with(".toy") { Language::Toy } else { Language::Mlir }
    }

    pub fn open(&self) -> Document {
        let language = self.language();
        let passes =
            self.passes.map_or_else(|| default_pipeline(language), |text| parse_pipeline(text).unwrap_or_default());
        Document::new(
            self.title,
            Program { has_slots: self.has_slots, ..Program::new(self.source, language, passes) },
            Origin::Provided,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use toyground_core::playground::{Playground, Position, Request, Response, StageStatus};

    #[test]
    fn every_example_compiles_cleanly_and_prints_the_same_at_every_stage() {
        for example in EXAMPLES {
            let (file, mut playground) = (example.file, Playground::default());
            let request =
                Request::Compile { program: (*example.open().program).clone(), bookmark: Bookmark::default() };
            let Response::Compiled(compiled) = playground.answer(request) else { panic!("{file} got no answer") };
            let stages = compiled.timeline.unwrap().stages;
            if example.open().is_log {
                let statuses: Vec<_> = stages.iter().map(|stage| stage.status).collect();
                assert!(
                    [StageStatus::Changed, StageStatus::Unchanged, StageStatus::Failed]
                        .iter()
                        .all(|it| statuses.contains(it))
                );
                continue;
            }
            if matches!(example.tab, Tab::Dependences) {
                assert_eq!((compiled.problems.len(), stages.last().unwrap().hazards.len()), (1, 1), "{file}");
            } else if file == "copies.mlir" {
                assert_eq!(compiled.problems.len(), 2);
            } else {
                assert_eq!(compiled.problems, [], "{file}");
                assert!(stages.iter().any(|stage| stage.steps > 0), "{file} has no rewrite to watch");
            }
            // One is too large for the interpreter, so a browser test runs it. The other has no `main`.
            if matches!(example.tab, Tab::Measure) || file == "foreign.mlir" {
                continue;
            }

            let mut outputs = Vec::new();
            for stage in (0..stages.len()).filter(|&stage| stages[stage].status != StageStatus::Ast) {
                let Response::Ran(run) = playground.answer(Request::Run { stage }) else {
                    panic!("{file} did not run")
                };
                assert_eq!(run.trap, None, "{file}");
                outputs.push(run.output);
            }
            outputs.dedup();
            assert!(outputs.len() == 1 && !outputs[0].is_empty(), "{file} prints {outputs:?}");
        }
    }

    #[test]
    fn tiling_spares_the_default_cache() {
        for (file, least_gain) in [("tiled-product.toy", 6.0), ("tiled-transpose.toy", 1.5)] {
            let example = EXAMPLES.iter().find(|example| example.file == file).unwrap();
            let (program, mut playground) = ((*example.open().program).clone(), Playground::default());
            playground.answer(Request::Compile { program, bookmark: Bookmark::default() });
            let (position, playhead, print_options) =
                (Position::new(usize::MAX, None), Default::default(), Default::default());
            let request = Request::Iterations { position, selection: None, playhead, print_options };
            let Response::Iterations(view) = playground.answer(request) else { panic!("{file} got no answer") };
            let [untiled, tiled] = [0, 1].map(|stage| view.traffic[stage].traffic);
            assert_eq!((untiled.loads, untiled.stores), (tiled.loads, tiled.stores), "{file}");
            assert!(untiled.misses as f64 >= least_gain * tiled.misses as f64, "{file}: {untiled:?} {tiled:?}");
        }
    }
}
