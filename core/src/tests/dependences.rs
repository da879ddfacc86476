//! The dependence analysis against brute force: a run lists every access, and each pair in conflict must be foreseen.

use super::loop_programs::loop_program;
use super::{load, seeded};
use crate::analysis::dependence::{Analysis, Dependence, Range};
use crate::dialects::affine;
use crate::interpret::{self, Access, Datum, Machine, Watcher};
use crate::ir::{Ir, List, Op, Scalar, Value};
use crate::limits;
use crate::source::Language;
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
struct Touch {
    op: Op,
    is_write: bool,
    /// Outermost first.
    ivs: Vec<(Op, i64)>,
}

struct Enumeration<'a> {
    ir: &'a Ir,
    indices: BTreeMap<Value, i64>,
    call: Option<Op>,
    /// For each nest and element, in order of time.
    touches: BTreeMap<(Op, usize, usize), Vec<Touch>>,
}

impl Watcher for Enumeration<'_> {
    fn on_value(&mut self, value: Value, datum: &Datum, call: Option<Op>) {
        self.call = call;
        if let Datum::Scalar(Scalar::Int(index)) = datum {
            self.indices.insert(value, *index);
        }
    }

    fn on_access(&mut self, _: &Machine, access: &Access) {
        let ir = self.ir;
        let is_in_tally = ir.parent(access.op).is_some_and(|function| ir.symbol_text(function) == "tally");
        let op = if is_in_tally { self.call.unwrap() } else { access.op };
        let loops = ir.ancestors(op).filter(|&outer| ir.is(outer, &affine::FOR));
        let mut ivs: Vec<_> =
            loops.map(|outer| (outer, self.indices[&affine::induction_variable(ir, outer)])).collect();
        ivs.reverse();
        if let Some(&(nest, _)) = ivs.first() {
            let touch = Touch { op, is_write: access.is_write, ivs };
            self.touches.entry((nest, access.view.buffer.number, access.positions[0])).or_default().push(touch);
        }
    }
}

/// Each nest, source, sink and distance that really occurs.
fn real_dependences(ir: &Ir) -> BTreeSet<(Op, Op, Op, Vec<i64>)> {
    let mut enumeration = Enumeration { ir, indices: BTreeMap::new(), call: None, touches: BTreeMap::new() };
    assert_eq!(interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut enumeration)).trap, None);
    let mut found = BTreeSet::new();
    for (&(nest, ..), touches) in &enumeration.touches {
        for (at, sink) in touches.iter().enumerate() {
            for source in touches[..at].iter().filter(|source| source.is_write || sink.is_write) {
                let common = source.ivs.iter().zip(&sink.ivs).take_while(|(a, b)| a.0 == b.0);
                let distance: Vec<_> = common.map(|(a, b)| b.1 - a.1).collect();
                // One run of a call does not depend on itself.
                if source.op != sink.op || distance.iter().any(|&gap| gap != 0) {
                    found.insert((nest, source.op, sink.op, distance));
                }
            }
        }
    }
    found
}

fn foreseen(ir: &Ir, nest: Op) -> Vec<Dependence> {
    Analysis::new(ir).within(ir, nest).unwrap()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn no_dependence_is_missed(source in loop_program()) {
        let ir = load(&source, Language::Mlir);
        let mut nests = BTreeMap::new();
        for (nest, from, to, distance) in real_dependences(&ir) {
            let describe = |it: Dependence| (it.source.op, it.sink.op, it.distance());
            let known: &Vec<_> = nests.entry(nest).or_insert_with(|| foreseen(&ir, nest).into_iter().map(describe).collect());
            let holds = |(range, &gap): (&Range, &i64)| range.least.is_none_or(|it| it <= gap) && range.most.is_none_or(|it| gap <= it);
            let covers = |(source, sink, ranges): &(Op, Op, List<Range>)| {
                (*source, *sink, ranges.len()) == (from, to, distance.len()) && ranges.iter().zip(&distance).all(holds)
            };
            let lines = [from, to].map(|op| ir.source.line(ir.span(op).start));
            prop_assert!(known.iter().any(covers), "{distance:?} from line {} to {} in\n{source}", lines[0], lines[1]);
        }
    }
}

/// The distances in a nest over `%i` and `%j` that stores to one element and then loads another.
fn distances(loops: [&str; 2], stored: &str, loaded: &str) -> Vec<String> {
    let [i, j] = loops;
    let source = format!(
        "func.func @f(%A: memref<?x?xf64>, %x: f64, %n: index) {{
           affine.for %i = {i} {{ affine.for %j = {j} {{
             affine.store %x, %A[{stored}] : memref<?x?xf64>
             %y = affine.load %A[{loaded}] : memref<?x?xf64>
           }} }}
           return
         }}"
    );
    let ir = load(&source, Language::Mlir);
    let kind = |it: &Dependence| [&it.source, &it.sink].map(|access| if access.is_write { "W" } else { "R" }).concat();
    foreseen(&ir, ir.affine_loops()[0]).iter().map(|it| format!("{} {}", kind(it), it.format_distance())).collect()
}

#[test]
fn distances_are_exact_where_one_can_tell_by_hand() {
    let (fixed, symbolic) = (["0 to 8"; 2], ["0 to %n"; 2]);
    assert_eq!(distances(symbolic, "%i, %j", "%i - 1, %j + 1"), ["WR (1, -1)"]);
    assert_eq!(distances(symbolic, "%i, %j", "%i, %j + 2"), ["RW (0, 2)"]);
    assert_eq!(distances(symbolic, "%i, 0", "%i + 1, 1"), ["WW (0, 1 or more)"]);
    assert_eq!(distances(fixed, "%i, %j", "%j, %i"), ["WR (1 to 7, -7 to -1)", "WR (0, 0)", "RW (1 to 7, -7 to -1)"]);
    // Even and odd, apart by the bounds, by the step, by a symbol, and either side of the diagonal.
    assert_eq!(distances(symbolic, "%i * 2, %j", "%i * 2 + 1, %j"), [""; 0]);
    assert_eq!(distances(fixed, "%i, %j", "%i + 8, %j"), [""; 0]);
    assert_eq!(distances(["0 to %n step 3", "0 to %n"], "%i, %j", "%i + 2, %j"), [""; 0]);
    assert_eq!(distances(symbolic, "%i, %j", "%i + symbol(%n), %j"), [""; 0]);
    assert_eq!(distances(["0 to %n", "0 to affine_map<(d0) -> (d0)>(%i)"], "%i, %j", "%j, %i"), [""; 0]);
}

#[test]
fn a_buffer_that_the_loop_chooses_may_meet_itself_at_other_subscripts() {
    const VIEW: &str = "memref<2xf64, strided<[1], offset: ?>>";
    let source = format!(
        "func.func @f(%a: {VIEW}, %b: {VIEW}, %x: f64, %n: index) {{
           affine.for %i = 0 to 4 {{
             %first = arith.cmpi eq, %i, %n : index\n%m = arith.select %first, %a, %b : {VIEW}
             affine.store %x, %m[0] : {VIEW}\n%y = affine.load %m[1] : {VIEW}
           }}
           return
         }}"
    );
    let ir = load(&source, Language::Mlir);
    assert!(foreseen(&ir, ir.affine_loops()[0]).iter().any(|it| it.source.is_write && !it.sink.is_write));
}

#[test]
fn views_compose_and_follow_a_replaced_offset() {
    const EVEN: &str = "memref<8xf64, strided<[2], offset: ?>>";
    const SIXTH: &str = "memref<2xf64, strided<[6], offset: ?>>";
    let source = format!(
        "func.func @f(%m: memref<32xf64>, %i: index, %j: index) {{
           %even = memref.subview %m[%i] [8] [2] : memref<32xf64> to {EVEN}
           %sixth = memref.subview %even[1] [2] [3] : {EVEN} to {SIXTH}
           %a = affine.load %sixth[1] : {SIXTH}
           %b = affine.load %m[%i + 8] : memref<32xf64>\n%c = affine.load %m[%j + 8] : memref<32xf64>
           return
         }}"
    );
    let mut ir = load(&source, Language::Mlir);
    let analysis = Analysis::new(&ir);
    let same_as_first = |ir: &Ir| {
        let accesses = analysis.accesses(ir, ir.children(ir.module()).next().unwrap());
        [1, 2].map(|other| accesses[other].target == accesses[0].target)
    };
    assert_eq!(same_as_first(&ir), [true, false]);
    let arguments = ir.arguments(ir.body(ir.children(ir.module()).next().unwrap()).unwrap());
    ir.replace_all_uses(arguments[1], arguments[2], |_| {});
    assert_eq!(same_as_first(&ir), [true, true]);
}
