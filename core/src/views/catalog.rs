//! The ops, passes and ready-made pipelines, as the page lists them.

use super::names::library_names;
use super::{NameDoc, views};
use crate::dialects;
use crate::formats::PassEntry;
use crate::formats::pipeline::{affine_pipeline, entries, loop_pipeline, toy_pipeline};
use crate::ir::OpInfo;
use crate::passes::PASSES;
use crate::rewrite::{OptionKind, Pass, PassOption};
use crate::toy::Chapter;

views! {
    /// All that the compiler can do, whatever the program.
    pub struct Catalog {
        pub ops: Vec<OpDoc>,
        pub passes: Vec<PassDoc>,
        pub presets: Vec<Preset>,
        /// What an `include` can make known to TableGen.
        pub tablegen: Vec<NameDoc>,
    }

    pub struct OpDoc {
        pub name: String,
        pub summary: String,
        pub example: String,
        pub is_own: bool,
    }

    pub struct PassDoc {
        pub name: String,
        pub group: String,
        /// Neither MLIR nor its tutorial has it.
        pub is_ours: bool,
        pub summary: String,
        pub options: Vec<OptionDoc>,
    }

    pub struct OptionDoc {
        pub name: String,
        pub summary: String,
        pub kind: OptionKind,
        /// As it would be written in a pipeline.
        pub default: String,
    }

    pub struct Preset {
        pub name: String,
        pub summary: String,
        pub passes: Vec<PassEntry>,
    }
}

pub(crate) fn catalog() -> Catalog {
    let ops = dialects::registry().ops().map(|(_, info)| op_doc(info)).collect();
    let passes = PASSES.iter().map(|pass| pass_doc(pass)).collect();
    Catalog { ops, passes, presets: presets(), tablegen: library_names() }
}

pub(super) fn op_doc(info: &OpInfo) -> OpDoc {
    OpDoc {
        name: info.name.to_string(),
        summary: info.summary.to_string(),
        example: info.example.to_string(),
        is_own: info.is_own(),
    }
}

fn pass_doc(pass: &Pass) -> PassDoc {
    let option_doc = |option: &PassOption| OptionDoc {
        name: option.name.to_string(),
        summary: option.summary.to_string(),
        kind: option.kind,
        default: option.default.into(),
    };
    let options = pass.options.iter().map(option_doc).collect();
    let is_ours = !pass.is_in_mlir && !matches!(pass.name, "toy-shape-inference" | "toy-to-affine" | "toy-to-llvm");
    PassDoc { name: pass.name.into(), group: pass.group.into(), is_ours, summary: pass.summary.into(), options }
}

fn presets() -> Vec<Preset> {
    let preset = |name: &str, summary: &str, passes: Vec<PassEntry>| Preset {
        name: name.into(),
        summary: summary.into(),
        passes,
    };
    let lowered = |chapter| [toy_pipeline(Chapter(chapter)), affine_pipeline()].concat();
    let tile = PassEntry::new("linalg-tile", "tile-sizes=2,2,2");
    let tiled = [toy_pipeline(Chapter::LAST), entries(&["toy-to-linalg"]), vec![tile]].concat();
    let vectorize = PassEntry::new("linalg-vectorize", "vector-size=2");
    let vectorized = [tiled.clone(), vec![vectorize], entries(&["lower-vector-transfers"])].concat();
    vec![
        preset(
            "Chapters 1 and 2",
            "No passes: just the AST, and the IR that is generated from it.",
            toy_pipeline(Chapter(2)),
        ),
        preset("Chapter 3", "Patterns on transposes and reshapes.", toy_pipeline(Chapter(3))),
        preset("Chapter 4", "Inlining and shape inference.", toy_pipeline(Chapter(4))),
        preset("Chapter 5", "Down to affine loops.", lowered(5)),
        preset(
            "Chapter 6",
            "All the way down, to the LLVM dialect and LLVM IR.",
            [lowered(6), entries(&["toy-to-llvm"])].concat(),
        ),
        preset("Chapter 7", "Down to affine loops, with structs folded away first.", lowered(7)),
        preset(
            "Fusion",
            "Down to affine loops, which are then fused, as `-opt` does.",
            [lowered(7), loop_pipeline()].concat(),
        ),
        preset("Tiling", "To linalg ops, which are then cut into tiles.", tiled),
        preset("Vectors", "To tiles, then to vectors, then back to scalar loops.", vectorized),
        preset(
            "Tensors",
            "To linalg on tensors, which is fused and then bufferized, and on to LLVM.",
            [
                toy_pipeline(Chapter::LAST),
                vec![PassEntry::new("toy-to-linalg", "tensors")],
                entries(&["convert-elementwise-to-linalg", "linalg-fuse-elementwise-ops"]),
                vec![PassEntry::new("one-shot-bufferize", "bufferize-function-boundaries")],
                entries(&["buffer-deallocation-pipeline", "convert-linalg-to-loops", "toy-to-llvm"]),
            ]
            .concat(),
        ),
        preset(
            "Down to LLVM",
            "For MLIR input: to loops, to branches, to the LLVM dialect and LLVM IR.",
            entries(&["convert-linalg-to-loops", "lower-affine", "convert-scf-to-cf", "convert-to-llvm"]),
        ),
        preset(
            "A dialect at a time",
            "For MLIR input: the passes by which MLIR itself gets to the LLVM dialect.",
            entries(&[
                "convert-linalg-to-loops",
                "lower-vector-multi-reduction",
                "convert-vector-to-scf",
                "expand-strided-metadata",
                "lower-affine",
                "convert-scf-to-cf",
                "convert-vector-to-llvm",
                "convert-math-to-llvm",
                "arith-expand",
                "convert-arith-to-llvm",
                "finalize-memref-to-llvm",
                "convert-func-to-llvm",
                "convert-cf-to-llvm",
                "convert-ub-to-llvm",
                "reconcile-unrealized-casts",
            ]),
        ),
        preset(
            "Clean up",
            "For MLIR input: simplify, and drop what is unused.",
            entries(&["canonicalize", "cse", "symbol-dce"]),
        ),
    ]
}
