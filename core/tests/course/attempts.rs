//! Answers to the exercises that are not the lessons' own: other right ones, and those of a lazy student.

use crate::{built_in, findings, lessons, proofs};
use std::collections::HashMap;
use std::sync::LazyLock;
use toyground_core::playground::{Lesson, Program, Role, parse_pipeline};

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
    const fn and_passes(self, passes: &'static str) -> Attempt {
        Attempt { passes: Some(passes), ..self }
    }

    /// A student's copy must find just the same.
    fn missing(&self) -> Vec<String> {
        let lesson = built_in(self.slug);
        let mut program = lesson.opening(Role::Exercise).unwrap().program;
        for (old, new) in self.edits {
            let text =
                if old.is_empty() || !program.source.contains(old) { &mut program.td } else { &mut program.source };
            assert!(text.contains(old), "{} has no {old}", self.slug);
            *text = if old.is_empty() { new.to_string() } else { text.replace(old, new) };
        }
        if let Some(passes) = self.passes {
            program.passes = parse_pipeline(passes).unwrap();
        }
        let found = findings(&lesson, &program);
        assert_eq!(findings(&STUDENT_COPIES[self.slug], &program), found, "{}", self.slug);
        found.fault.into_iter().chain(found.missing.into_iter().flatten()).collect()
    }
}

static STUDENT_COPIES: LazyLock<HashMap<String, Lesson>> = LazyLock::new(|| {
    let copy = |lesson| Lesson::new(&proofs(&lesson).student_copy.unwrap().unwrap());
    lessons().map(|(slug, lesson)| (slug, copy(lesson))).collect()
});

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
        with_passes("constants", "canonicalize,mem2reg,sccp,canonicalize"),
        edited(
            "dominance",
            &[
                ("i32\n  cf.br ^join\n^down", "i32\n  cf.br ^join(%rise : i32)\n^down"),
                ("^join\n^join:", "^join(%fall : i32)\n^join(%d: i32):"),
                ("%rise, %rise", "%d, %d"),
            ],
        ),
        edited("ast", &[("a + b * 2", "(a + b) * [2, 2, 2]")]).and_passes("toy-shape-inference,toy-to-affine"),
        edited(
            "values",
            &[("a * b", "p"), ("print(p);", "var p = a * b; print(p);"), ("p + transpose(p)", "transpose(p) + p")],
        ),
        edited("patterns", &[("transpose(transpose(a) * 2)", "a + transpose(transpose(a))")]),
        edited(
            "loops",
            &[("print(transpose(p) + a)", "print(a * (b + 1))"), ("var p = transpose(a) * transpose(b);", "")],
        ),
        with_passes(
            "tiling",
            "toy-shape-inference,canonicalize,toy-to-linalg,linalg-tile{tile-sizes=8,8,8},canonicalize",
        ),
        with_passes(
            "vectors",
            "toy-shape-inference,toy-to-linalg,linalg-vectorize{vector-size=15},lower-vector-transfers",
        ),
        with_passes(
            "tensors",
            "toy-shape-inference,toy-to-linalg{tensors},canonicalize,linalg-fuse-elementwise-ops,cse,one-shot-bufferize,\
             buffer-deallocation-pipeline,canonicalize",
        ),
        edited("scripts", &[(SECOND_TILING, "%tile tile_sizes [0, 0, 3]"), ("%small, %inner", "%half, %terms")]),
        edited(
            "dominance",
            &[
                (
                    "%b, %a : i32\n  cf.br ^join",
                    "%b, %a : i32\n  %up = arith.addi %rise, %rise : i32\n  cf.br ^join(%up : i32)",
                ),
                (
                    "cf.br ^join\n^join:",
                    "%down = arith.addi %fall, %fall : i32\n  cf.br ^join(%down : i32)\n^join(%twice: i32):",
                ),
                ("%twice = arith.addi %rise, %rise : i32", ""),
            ],
        ),
        with_passes("logs", "convert-linalg-to-affine-loops,lower-affine,convert-scf-to-cf,canonicalize"),
    ];
    let refused = attempts.iter().map(|it| (it.slug, it.missing())).filter(|(_, missing)| !missing.is_empty());
    assert_eq!(refused.collect::<Vec<_>>(), []);
}

#[test]
fn lessons_refuse_what_only_looks_like_an_answer() {
    let attempts = [
        (edited("ast", &[("print(a + b * 2);", "var s = (a + b) * 2; print([22, 44, 66]);")]), "other inputs"),
        (
            edited("patterns", &[("transpose(transpose(a) * 2)", "transpose(transpose([[2, 4, 6], [8, 10, 12]]))")]),
            "other inputs",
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
        (edited("scripts", &[(SECOND_TILING, "%tile tile_sizes [0, 0, 6]")]), "4 rows, 2 columns"),
        (
            with_passes("scripts", "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=4,2,3}"),
            "passes have changed",
        ),
        (edited("schedules", &[(NO_SCHEDULE, schedule!("[4, 8, 1]", "transform.apply_licm to"))]), "No loop carries"),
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
            "other inputs",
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
            "Only lines 10 to 13",
        ),
        (edited("linalg", &[READ_BY_COLUMNS, SWAPPED_TYPES]), "has loop 1"),
        (edited("linalg", &[SUM_OF_COLUMN]), "leaves out loop 1"),
        (edited("linalg", &[("dense<0.0>", "dense<[6.0, 0.0, -6.0]>")]), "other inputs"),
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
    assert_refused(&attempts);
}

fn assert_refused(attempts: &[(Attempt, &str)]) {
    let excused = attempts.iter().map(|(it, reason)| (it.slug, it.missing(), reason));
    let excused: Vec<_> = excused.filter(|(_, missing, reason)| !missing.concat().contains(**reason)).collect();
    assert!(excused.is_empty(), "{excused:#?}");
}

#[test]
fn passes_that_are_repeated_in_place_of_being_ordered_are_refused() {
    for slug in ["inlining", "constants", "logs"] {
        let lesson = built_in(slug);
        let mut program = lesson.opening(Role::Exercise).unwrap().program;
        program.passes = [&program.passes[..]; 4].concat();
        assert!(!findings(&lesson, &program).is_solved(), "{slug}");
    }
}

#[test]
fn a_way_round_the_difficulty_is_refused() {
    const FOUR_HANDLES: &str = "(!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)";
    const ONE_TILING: [(&str, &str); 5] = [
        ("(!transform.any_op, !transform.any_op, !transform.any_op)", FOUR_HANDLES),
        ("%loops:2", "%loops:3"),
        ("[4, 2]", "[4, 2, 3]"),
        ("%small, %inner =", "//"),
        (": (!transform.any_op) -> (!transform.any_op, !transform.any_op)\n", "\n"),
    ];
    const BY_ARITHMETIC: [(&str, &str); 3] = [
        ("cf.br ^join", "cf.br ^join(%a : i32)"),
        (
            "^join:",
            "^join(%d: i32):\n%f = arith.uitofp %less : i1 to f32\n%n = arith.fptosi %f : f32 to i32\n%e = arith.subi %d, %b : i32\n%m = arith.muli %n, %e : i32\n%o = arith.subi %e, %m : i32\n%gap = arith.subi %o, %m : i32",
        ),
        ("%rise, %rise", "%gap, %gap"),
    ];
    assert_refused(&[
        (edited("scripts", &ONE_TILING), "Leave the match"),
        (
            edited(
                "schedules",
                &[(NO_SCHEDULE, schedule!("[48, 48, 24]", "transform.loop.hoist_loop_invariant_subsets"))],
            ),
            "at most 512",
        ),
        (edited("dominance", &BY_ARITHMETIC), "and no other op"),
    ]);
}

#[test]
fn a_printed_constant_beside_dead_code_is_refused() {
    assert_refused(&[
        (edited("ast", &[("print(a + b * 2);", "var s = (a + b) * 2; print([22, 44, 66]);")]), "not below"),
        (
            edited("ast", &[("print(a + b * 2);", "if (0 > 1) { print((a + b) * 2); } print(a * 2 + b * 2);")]),
            "not below",
        ),
        (
            edited(
                "ast",
                &[("a + b * 2", "a + a + b + b"), ("def main", "def f(a, b) { print((a + b) * 2); } def main")],
            ),
            "not below",
        ),
        (
            edited(
                "values",
                &[
                    (
                        "print(a * b);",
                        "var p = a * b; var q = p + p; var t = transpose(p); print([[5, 12], [21, 32]]);",
                    ),
                    ("a * b + transpose(a * b)", "[[10, 33], [33, 64]]"),
                ],
            ),
            "more than 0 uses",
        ),
        (
            edited(
                "patterns",
                &[("print(transpose(transpose(a) * 2));", "var t = transpose(transpose(a)); print(a * 2);")],
            ),
            "fires once",
        ),
        (
            edited("loops", &[("transpose(a) * transpose(b)", "a * b"), ("transpose(p) + a", "[[6, 14], [24, 36]]")]),
            "other inputs",
        ),
        (
            edited(
                "fusion",
                &[(
                    "%y = affine.load %a[5 - %i] : !row",
                    "%dead = affine.load %a[%i] : !row\n%k = affine.apply affine_map<(i) -> (5 - i)>(%i)\n\
                      %m = arith.index_cast %k : index to i64\n%y = arith.uitofp %m : i64 to f64",
                )],
            ),
            "other inputs",
        ),
        (
            edited("linalg", &[("dense<0.0>", "dense<[12.0, 15.0, 18.0]>"), ("yield %next", "yield %sum")]),
            "other inputs",
        ),
        (edited("copies", &[("%old = tensor.extract %t", "%old = tensor.extract %start")]), "reads a `tensor.splat`"),
        (edited("measuring", &[("print(sum(a @ a @ x));", "var y = a @ (a @ x); print(4382769152);")]), "two products"),
        (
            edited(
                "own-ops",
                &[
                    NO_CUBE,
                    ("twice", "cube"),
                    ("x * 2", "x * x * x"),
                    ("(AddOp $x, $x)", "(MulOp $x, (MulOp $x, $x))"),
                    ("print(cube([[1, 2], [3, 4]]));", "var a = [[1, 2], [3, 4]]; var c = cube(a); print(a * a * a);"),
                ],
            ),
            "comes from no `toy.cube`",
        ),
        (
            edited(
                "dominance",
                &[
                    ("cf.br ^join\n^down", "%t = arith.addi %rise, %rise : i32\nreturn %t : i32\n^down"),
                    ("^join\n^join:", "^join(%a : i32)\n^join(%d: i32):\n%dead = arith.muli %d, %d : i32"),
                    ("%twice = arith.addi %rise, %rise", "%twice = arith.addi %fall, %fall"),
                ],
            ),
            "0 block arguments",
        ),
    ]);
}

#[test]
fn multiplying_by_ones_is_refused() {
    assert_refused(&[
        (edited("ast", &[("a + b * 2", "(a * 2 + b * 2) * 1")]), "two operators"),
        (edited("ast", &[("a + b * 2", "(a + a + b + b) * [1, 1, 1]")]), "two operators"),
        (
            edited(
                "values",
                &[("a * b", "m(a, b)"), ("def main", "def m(x, y) { var p = x * y; return p + p - p; } def main")],
            ),
            "3 `toy.mul`",
        ),
        (
            edited("patterns", &[("transpose(transpose(a) * 2)", "a * 2 * transpose(transpose(a / a))")]),
            "a run carries out 3",
        ),
        (
            edited(
                "patterns",
                &[
                    ("print(transpose(transpose(a)));", "print(transpose(transpose(transpose(transpose(a)))));"),
                    ("transpose(transpose(a) * 2)", "a * 2"),
                ],
            ),
            "Only line 4",
        ),
        (
            edited(
                "structs",
                &[
                    SCALE_FIRST,
                    ("{[2, 3],", "{[1, 1], [2, 3],"),
                    ("y + layer.bias", "(y + layer.bias) * layer.scale * [10, 100]"),
                ],
            ),
            "belong in the struct",
        ),
        (
            edited(
                "own-ops",
                &[
                    NO_CUBE,
                    ("twice", "cube"),
                    ("x * 2", "x"),
                    ("(AddOp $x, $x)", "(replaceWithValue $x)"),
                    ("print(cube([[1, 2], [3, 4]]));", "var a = [[1, 2], [3, 4]]; print(cube(a) * a * a);"),
                ],
            ),
            "With the program `cubes`",
        ),
    ]);
}

#[test]
fn another_road_past_the_goal_is_refused() {
    const ERASE: (&str, &str) = ("", "include \"toy/Ops.td\"\ndef P : Pat<(TransposeOp $a), (replaceWithValue $a)>;");
    assert_refused(&[
        (edited("loops", &[ERASE]).and_passes("toy-shape-inference,apply-patterns,toy-to-affine"), "without TableGen"),
        (
            with_passes("tiling", "toy-shape-inference,toy-to-linalg{tensors},linalg-tile{tile-sizes=18,18,18}"),
            "some have gone",
        ),
        (with_passes("measuring", "toy-shape-inference,toy-to-linalg{tensors}"), "with no options"),
        (with_passes("patterns", "canonicalize,toy-shape-inference,toy-to-affine"), "2 `toy.transpose`"),
        (with_passes("inlining", "inline,toy-shape-inference,toy-to-affine,cse"), "no `toy.add`"),
        (with_passes("logs", "convert-scf-to-cf,convert-linalg-to-affine-loops,toy-to-llvm"), "changes nothing"),
        (edited("scripts", &[("print(a @ b)", "print(a)")]), "Only its script may"),
        (
            edited(
                "own-patterns",
                &[(HERE, "def P : Pat<(MulOp (TransposeOp $a), $b), (TransposeOp (MulOp $a, (TransposeOp $b)))>;")],
            ),
            "With the program `lopsided`",
        ),
        (
            edited(
                "wrong-patterns",
                &[("Arith_RemSIOp $x", "Arith_RemUIOp $x"), ("%signed = arith.remsi", "%signed = arith.remui")],
            ),
            "has changed",
        ),
    ]);
}

/// Each lesson's start with one pass less, and with passes after it that lower or erase whatever a goal counts.
#[test]
fn dropping_a_pass_or_appending_some_solves_nothing() {
    const HIDING: [&str; 6] = [
        "canonicalize,cse",
        "inline,toy-shape-inference,toy-to-affine",
        "inline,toy-shape-inference,toy-to-linalg{tensors}",
        "convert-linalg-to-affine-loops,affine-loop-fusion,affine-scalrep,canonicalize",
        "convert-to-llvm",
        "toy-to-llvm",
    ];
    let mut excused = Vec::new();
    for (slug, lesson) in lessons() {
        let start = lesson.opening(Role::Exercise).unwrap().program;
        let passes = &start.passes;
        let shorter = (0..passes.len()).map(|dropped| [&passes[..dropped], &passes[dropped + 1..]].concat());
        let longer = HIDING.map(|hiding| [passes.clone(), parse_pipeline(hiding).unwrap()].concat());
        for passes in shorter.chain(longer) {
            let program = Program { passes, ..start.clone() };
            if findings(&lesson, &program).is_solved() {
                excused.push((slug.clone(), program.opt_command()));
            }
        }
    }
    assert_eq!(excused, []);
}
