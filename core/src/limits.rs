//! The sizes past which input is refused, so that none can exhaust the stack, the memory or the user's patience.
//!
//! `docs/limits.md` states them. Under a fuzzer those on work are lower, so that it meets them and tries more inputs.

pub(crate) const SOURCE_BYTES: usize = 64 << 20;
pub(crate) const LOG_BYTES: usize = 512 << 20;
pub(crate) const LOG_DUMPS: usize = 2_000_000;
pub(crate) const LOG_STAGES: usize = 20_000;
/// The lines of the stages that are parsed, in each direction, for the history of an op in a log.
pub(crate) const FOLLOWED_LINES: usize = 20_000;
/// And to keep a selection on the way to another stage.
pub(crate) const CARRIED_LINES: usize = 300_000;
/// Brackets, calls and regions inside one another. Parsers and printers recurse this deep, and no deeper.
pub(crate) const NESTING: usize = 300;
/// Toy's branches and loops inside one another. It leaves room for the loops that a lowering adds.
pub(crate) const TOY_BODIES: usize = 250;
pub(crate) const TOY_TOKENS: usize = 10_000_000;
/// The ops of MLIR source, or the expressions of Toy source.
pub(crate) const SOURCE_OPS: usize = 2_000_000;
pub(crate) const SOURCE_VALUES: usize = if cfg!(fuzzing) { 100_000 } else { 8_000_000 };
/// The operators of an affine expression, through which everything recurses; and the inputs of a map.
pub(crate) const AFFINE_SIZE: usize = 1_000;
/// Of one op or dictionary.
pub(crate) const ATTRIBUTES: usize = 1_000;
pub(crate) const AST_DUMP_BYTES: usize = 256 << 20;
pub(crate) const RANK: usize = 32;
pub(crate) const TENSOR_ELEMENTS: i64 = 1 << 22;
/// Of a buffer whose layout has no strides. Each is tried, to see that no two share a place.
pub(crate) const MAPPED_ELEMENTS: i64 = 1 << 16;
/// The fields of a Toy struct and of the structs in it. It bounds their nesting too.
pub(crate) const STRUCT_FIELDS: usize = 280;
/// Ops that passes may add to a program.
pub(crate) const ADDED_OPS: usize = if cfg!(fuzzing) { 10_000 } else { 1_000_000 };
/// Ops looked at while checking shapes: a function counts once for each combination of argument shapes.
pub(crate) const SHAPE_CHECKS: usize = 5_000_000;
/// Pairs of accesses that the dependence analysis compares for one nest, or for two that might fuse.
pub(crate) const ACCESS_PAIRS: usize = 20_000;
/// The tensors of one buffer and their reads that bufferization shows to be safe from one write, and the slices of slices
/// that it looks through. Past that it copies.
pub(crate) const SHARED_READS: usize = 256;
pub(crate) const SLICE_DEPTH: usize = 16;

/// Loops of a perfect nest that a pass reorders at once.
pub(crate) const BAND_DEPTH: usize = 16;
/// LLVM IR writes out each number of a constant, even if all are the same.
pub(crate) const LLVM_IR_NUMBERS: i64 = 1 << 23;
/// What inlining may add to the stack of one function.
pub(crate) const INLINED_STACK_BYTES: i64 = 1 << 20;
/// The lines that one run of a transform script carries out, and the ops that all its handles hold.
pub(crate) const SCRIPT_LINES: usize = if cfg!(fuzzing) { 1_000 } else { 100_000 };
pub(crate) const HELD_OPS: usize = if cfg!(fuzzing) { 100_000 } else { 5_000_000 };
/// Anchors inside one another.
pub(crate) const PIPELINE_NESTING: usize = 16;
pub(crate) const VECTOR_LANES: i64 = 1024;
/// The page keeps a snapshot for each.
pub(crate) const PAGE_PASSES: usize = 200;
/// A link's JSON, inflated.
pub(crate) const LINK_BYTES: usize = 4 << 20;
/// Chromium opens no longer address.
pub(crate) const LINK_CHARACTERS: usize = 2_000_000;
/// With those that are switched off.
pub(crate) const LINK_PASSES: usize = 1_000;
pub(crate) const REPORTED_ERRORS: usize = 50;

/// An op that works on a whole tensor, vector or buffer takes one step an element.
pub(crate) const RUN_STEPS: u64 = if cfg!(fuzzing) { 20_000 } else { 200_000_000 };
/// The page runs every stage after every edit, so it gives up sooner.
pub(crate) const PAGE_RUN_STEPS: u64 = if cfg!(fuzzing) { 20_000 } else { 10_000_000 };
/// Measure simulates a cache only when it is asked to, and can be stopped.
pub(crate) const MEASURED_RUN_STEPS: u64 = 30_000_000;
pub(crate) const CALL_DEPTH: usize = 10_000;
pub(crate) const LIVE_ELEMENTS: usize = 1 << 24;
pub(crate) const PRINTED_BYTES: usize = 16 << 20;

pub(crate) const WASM_MEMORY_BYTES: usize = 1 << 30;
/// Compiled code holds a vector in locals, and writes out what happens to each.
pub(crate) const WASM_LANES: i64 = 1 << 14;
pub(crate) const WASM_STATEMENTS: usize = 2_000_000;
/// What engines allow one function.
pub(crate) const WASM_LOCALS: usize = 30_000;
pub(crate) const WASM_FUNCTION_BYTES: usize = 7_654_321;
pub(crate) const WASM_PARAMETERS: usize = 1_000;

/// Of all the TableGen that comes with a program, with each file counted as often as it is included.
pub(crate) const TABLEGEN_BYTES: usize = 1 << 20;
pub(crate) const TABLEGEN_INCLUDES: usize = 200;
/// Includes, classes, lists and dags inside one another.
pub(crate) const TABLEGEN_NESTING: usize = 60;
/// Expressions evaluated, over all records.
pub(crate) const TABLEGEN_STEPS: usize = if cfg!(fuzzing) { 50_000 } else { 500_000 };
/// The parts of one list, dag or constraint, with those of its parts.
pub(crate) const TABLEGEN_PARTS: usize = 2_000;
pub(crate) const TABLEGEN_STRING_BYTES: usize = 1 << 16;
/// Of one piece of C++. Its parser and its evaluator recurse no deeper.
pub(crate) const CPP_TOKENS: usize = 200;
/// Own ops whose meanings use one another.
pub(crate) const MEANING_NESTING: usize = 16;
/// The ops of a meaning, with those of the meanings that it uses.
pub(crate) const MEANING_OPS: usize = 5_000;
/// How often `apply-patterns` may rewrite what it has made, on top of once for each op of the program.
pub(crate) const PATTERN_GENERATIONS: usize = 300;
/// The ops that it may make: so many, and so many more for each op of the program.
pub(crate) const PATTERN_OPS: usize = 10_000;
pub(crate) const PATTERN_OPS_EACH: usize = 50;

/// The Memory view draws a run up to this many buffers, or allocations, copies and frees.
pub const DRAWN_BUFFERS: usize = 60;
pub const DRAWN_HEAP_EVENTS: usize = 400;

/// Of one bufferization's copies, the page can go to this many.
pub const SHOWN_COPIES: usize = 200;

pub(crate) const LESSON_BYTES: usize = 1 << 20;
/// Of each: goals, listings, programs, and links into the playground.
pub(crate) const LESSON_PARTS: usize = 200;
pub(crate) const COURSE_FILES: usize = 200;
pub(crate) const ANSWERS: usize = 10_000;
