//! Answers to the exercises that are not the lessons' own.

use super::missing;
use crate::tutorial::{LESSONS, Lesson, Role};
use toyground_core::playground::parse_pipeline;

/// An exercise's starting point, with edits to its source or its TableGen, or with other passes.
struct Attempt {
    slug: &'static str,
    edits: &'static [(&'static str, &'static str)],
    passes: Option<&'static str>,
}

const fn edited(slug: &'static str, edits: &'static [(&'static str, &'static str)]) -> Attempt {
    Attempt { slug, edits, passes: None }
}

const fn with_passes(slug: &'static str, passes: &'static str) -> Attempt {
    Attempt { slug, edits: &[], passes: Some(passes) }
}

impl Attempt {
    fn missing(&self) -> Vec<String> {
        let lesson = Lesson::new(*LESSONS.iter().find(|file| file.slug == self.slug).unwrap());
        let mut program = (*lesson.opening(Role::Exercise).unwrap().document.program).clone();
        for (old, new) in self.edits {
            let text = if program.source.contains(old) { &mut program.source } else { &mut program.td };
            assert!(text.contains(old), "{} has no {old}", self.slug);
            *text = text.replace(old, new);
        }
        if let Some(passes) = self.passes {
            program.passes = parse_pipeline(passes).unwrap();
        }
        missing(&program, lesson.findings_request().unwrap())
    }
}

const READ_BY_COLUMNS: (&str, &str) = ("-> (i, j)", "-> (j, i)");
const SUM_OF_COLUMN: (&str, &str) = ("-> (i)", "-> (j)");
const SWAPPED_TYPES: (&str, &str) = (r#""parallel", "reduction""#, r#""reduction", "parallel""#);
const SCALE_FIRST: (&str, &str) = ("var weight;", "var scale; var weight;");
const NO_SCHEDULE: &str = "// Write your schedule here.";
const SECOND_TILING: &str = "%matmul tile_sizes [0, 0, 3]";

/// Tiles the product by these sizes, vectorizes it, and ends with that line.
macro_rules! schedule {
    ($sizes:literal, $last:literal) => {
        concat!(
            "%m = transform.structured.match ops{[\"linalg.matmul\"]} in %root : (!transform.any_op) -> !transform.any_op\n",
            "%t:4 = transform.structured.tile_using_for %m tile_sizes ", $sizes,
            " : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)\n",
            "%f = transform.get_parent_op %t#0 {isolated_from_above} : (!transform.any_op) -> !transform.any_op\n",
            "%v = transform.structured.vectorize_children_and_apply_patterns %f : (!transform.any_op) -> !transform.any_op\n",
            "%loops = transform.structured.match ops{[\"scf.for\"]} in %v : (!transform.any_op) -> !transform.any_op\n",
            $last, " %loops : !transform.any_op"
        )
    };
}
const HERE: &str = "// Write your pattern here.";
const LATE_READ: &str = "%old = tensor.extract %t[%i] : tensor<6xi64>";
const NO_CUBE: (&str, &str) = ("def cube(x) {\n  return x * x * x;\n}", "");
const ITS_VALUE: (&str, &str) = ("{[2, 3],", "{[10.0, 100.0], [2, 3],");

#[test]
fn lessons_accept_other_right_answers() {
    let attempts = [
        edited("ast", &[("print(a + b * 2);", "var s = b + a; print(2 * s);")]),
        edited("values", &[("a * b", "p"), ("print(p);", "var p = b * a; print(p);")]),
        edited("patterns", &[("transpose(a) * 2", "transpose(a * 2)")]),
        edited("schedules", &[(NO_SCHEDULE, schedule!("[6, 16, 2]", "transform.loop.hoist_loop_invariant_subsets"))]),
        with_passes("inlining", "inline,cse,toy-shape-inference,canonicalize,cse"),
        edited("structs", &[SCALE_FIRST, ITS_VALUE, ("y + layer.bias", "y * layer.scale + layer.scale * layer.bias")]),
        edited("loops", &[("transpose(a) * transpose(b)", "b * a"), ("transpose(p)", "p")]),
        edited("fusion", &[("%a[5 - %i]", "%a[%i] // forwards\n"), ("%b[%i]", "%b[-%i + 5]")]),
        edited("linalg", &[READ_BY_COLUMNS]),
        edited("linalg", &[SUM_OF_COLUMN, SWAPPED_TYPES, ("%sum, %x", "%x, %sum")]),
        with_passes("tiling", "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=0,8,4}"),
        with_passes(
            "llvm",
            "toy-shape-inference,toy-to-affine,canonicalize,lower-affine,convert-scf-to-cf,toy-to-llvm,llvm-optimize",
        ),
        edited(
            "copies",
            &[(LATE_READ, ""), ("%before = ", "%old = tensor.extract %t[%i] : tensor<6xi64>\n%before = ")],
        ),
        with_passes(
            "lowering",
            "expand-strided-metadata,lower-affine,convert-scf-to-cf,finalize-memref-to-llvm,convert-func-to-llvm,\
             convert-cf-to-llvm,convert-arith-to-llvm,reconcile-unrealized-casts",
        ),
        edited("measuring", &[("print(sum(a @ a @ x));", "var y = a @ x; print(sum(a @ y));")]),
        edited(
            "own-patterns",
            &[(HERE, "def P : Pat<(MulOp (TransposeOp $p), (TransposeOp $q)), (TransposeOp (MulOp $q, $p))>;")],
        ),
        edited(
            "own-ops",
            &[NO_CUBE, ("twice", "cube"), ("x * 2", "x * (x * x)"), ("(AddOp $x, $x)", "(MulOp $x, (MulOp $x, $x))")],
        ),
        edited("wrong-patterns", &[("Arith_RemSIOp $x", "Arith_RemUIOp I32:$x")]),
        with_passes("slots", "convert-scf-to-cf,inline,mem2reg,canonicalize"),
        with_passes("constants", "canonicalize,mem2reg,sccp,cse,canonicalize"),
        edited(
            "dominance",
            &[
                ("i32\n  cf.br ^join\n^down", "i32\n  cf.br ^join(%rise : i32)\n^down"),
                ("^join\n^join:", "^join(%fall : i32)\n^join(%d: i32):"),
                ("%rise, %rise", "%d, %d"),
            ],
        ),
        with_passes("logs", "lower-affine,convert-linalg-to-affine-loops,lower-affine,convert-scf-to-cf,canonicalize"),
    ];
    let refused = attempts.iter().map(|it| (it.slug, it.missing())).filter(|(_, missing)| !missing.is_empty());
    assert_eq!(refused.collect::<Vec<_>>(), []);
}

#[test]
fn lessons_refuse_what_only_looks_like_an_answer() {
    let attempts = [
        (edited("ast", &[("print(a + b * 2);", "var s = (a + b) * 2; print([22, 44, 66]);")]), "only for these"),
        (
            edited("patterns", &[("transpose(transpose(a) * 2)", "transpose(transpose([[2, 4, 6], [8, 10, 12]]))")]),
            "only for these",
        ),
        (
            edited("structs", &[("y + layer.bias", "(layer.weight * x + layer.bias) * [10, 100]")]),
            "2 different members",
        ),
        (
            edited(
                "structs",
                &[
                    SCALE_FIRST,
                    ITS_VALUE,
                    ("return y + layer.bias", "var s = layer.scale * x; return (y + layer.bias) * [10, 100]"),
                ],
            ),
            "2 different members",
        ),
        (
            edited(
                "structs",
                &[
                    SCALE_FIRST,
                    ("{[2, 3], [10, 20]}", "{[1, 1], [20, 300], [100, 2000]}"),
                    ("y + layer.bias", "(y + layer.bias) * layer.scale"),
                ],
            ),
            "lacks `[2, 3]`",
        ),
        (edited("own-patterns", &[("transpose(a) * transpose(b)", "transpose(a * b)")]), "no pattern yet"),
        (
            edited(
                "own-patterns",
                &[(HERE, "def P : Pat<(MulOp (TransposeOp $a), $b), (TransposeOp (MulOp $a, $a))>;")],
            ),
            "counterexample",
        ),
        (
            edited("own-ops", &[NO_CUBE, ("twice", "cube"), ("(AddOp $x, $x)", "(MulOp $x, (MulOp $x, $x))")]),
            "counterexample",
        ),
        (edited("own-ops", &[NO_CUBE, ("twice", "cube")]), "of the output"),
        (edited("copies", &[("%old = tensor.extract %t", "%old = tensor.extract %next")]), "of the output"),
        (edited("copies", &[(LATE_READ, ""), ("print %old", "print %three")]), "reads a `tensor.extract`"),
        (with_passes("copies", "one-shot-bufferize{force}"), "of the output"),
        (edited("scripts", &[(SECOND_TILING, "%tile tile_sizes [0, 0, 6]")]), "0 values of type"),
        (
            with_passes("scripts", "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=4,2,3}"),
            "passes have changed",
        ),
        (edited("schedules", &[(NO_SCHEDULE, schedule!("[4, 8, 1]", "transform.apply_licm to"))]), "no `scf.yield`"),
        (edited("schedules", &[("48x48", "16x16")]), "Only its script may"),
        (with_passes("tensors", "toy-shape-inference,toy-to-linalg{tensors}"), "not among the passes"),
        (with_passes("lowering", "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm"), "without"),
        (with_passes("lowering", "canonicalize"), "there is still"),
        (edited("wrong-patterns", &[("arith.remsi", "arith.remui")]), "counterexample"),
        (with_passes("slots", "convert-scf-to-cf,mem2reg,convert-to-llvm"), "changes nothing"),
        (with_passes("constants", "mem2reg,canonicalize,convert-to-llvm"), "`llvm.*`"),
        (
            edited(
                "dominance",
                &[
                    ("cf.br ^join", "cf.br ^join(%a : i32)"),
                    ("^join:", "^join(%d: i32):\n%ten = arith.constant 5 : i32\n%e = arith.muli %d, %d : i32"),
                    ("%rise, %rise", "%ten, %ten"),
                ],
            ),
            "only for these",
        ),
        (with_passes("loops", "toy-shape-inference,toy-to-affine,lower-affine"), "10 `affine.for`"),
        (with_passes("loops", "toy-shape-inference,toy-to-affine,affine-loop-fusion"), "10 `affine.for`"),
        (
            edited(
                "fusion",
                &[
                    (
                        "%n = arith.index_cast %i",
                        "%r = affine.apply affine_map<(i) -> (5 - i)>(%i)\n%n = arith.index_cast %r",
                    ),
                    ("5 - %i", "%i"),
                ],
            ),
            "lacks",
        ),
        (edited("linalg", &[READ_BY_COLUMNS, SWAPPED_TYPES]), "must be `\"parallel\"`"),
        (edited("linalg", &[SUM_OF_COLUMN]), "must be `\"reduction\"`"),
        (edited("linalg", &[("dense<0.0>", "dense<[6.0, 0.0, -6.0]>")]), "only for these"),
        (
            with_passes("tiling", "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=18,18,18},toy-to-llvm"),
            "count of misses",
        ),
        (
            with_passes(
                "vectors",
                "toy-shape-inference,toy-to-linalg,linalg-vectorize,lower-vector-transfers,convert-scf-to-cf",
            ),
            "`scf.if`",
        ),
        (
            with_passes("measuring", "toy-shape-inference,toy-to-linalg,linalg-vectorize{vector-size=32}"),
            "count of loads",
        ),
        (with_passes("logs", "convert-linalg-to-affine-loops,convert-scf-to-cf,lower-affine"), "`scf."),
    ];
    let excused = attempts.iter().map(|(it, reason)| (it.slug, it.missing(), reason));
    let excused = excused.filter(|(_, missing, reason)| !missing.concat().contains(**reason));
    assert_eq!(excused.collect::<Vec<_>>(), []);
}
