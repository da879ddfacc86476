//! The IR pane's changes: each old op stands with what it became.

mod page;

use page::{EXACT, Page};
use std::collections::HashSet;
use toyground_core::playground::*;

const SQUARE: &str = "def twice(x) { return x + x; }
def main() { var a = range(2, 3); var b = [[1, 2, 3, 4], [5, 6, 7, 8]]; print(twice(a) * a); print(b); }";
const TO_AFFINE: &str = "inline,canonicalize,toy-shape-inference,canonicalize,cse,toy-to-affine,canonicalize,cse";
const INVARIANT: &str = "func.func @f(%a: f64, %m: memref<4xf64>) {
  affine.for %i = 0 to 4 {
    affine.store %a, %m[%i] : memref<4xf64>
    %square = arith.mulf %a, %a : f64
    affine.store %square, %m[%i] : memref<4xf64>
  }
  return
}";

fn with(lines: &[Line], change: Change) -> impl Iterator<Item = &Line> {
    lines.iter().filter(move |line| line.change == change)
}

/// The names of the ops in the change that starts with the old op of this name.
fn heirs(view: &IrView, name: &str) -> Vec<String> {
    let mut changes = view.changes.rows.iter().map(|rows| &view.lines[rows.clone()]);
    let lines = changes.find(|lines| lines[0].change == Change::Removed && lines[0].op_name.as_deref() == Some(name));
    with(lines.expect(name), Change::Added).filter_map(|line| line.op_name.clone()).collect()
}

#[test]
fn an_old_op_stands_above_what_it_became() {
    let view = Page::open(SQUARE, &format!("{TO_AFFINE},toy-to-llvm")).ir();
    assert_eq!(heirs(&view, "arith.mulf"), ["llvm.fmul"]);
    assert_eq!(heirs(&view, "arith.sitofp"), ["llvm.sitofp"]);
    assert_eq!(heirs(&view, "affine.load").last().unwrap(), "llvm.load");
    assert!(heirs(&view, "affine.for").contains(&"llvm.cond_br".into()));
    assert_eq!(heirs(&view, "memref.dealloc").last().unwrap(), "llvm.call");
}

#[test]
fn it_opens_on_a_computation_and_not_on_what_was_hoisted() {
    let view = Page::open(SQUARE, "inline,canonicalize,toy-shape-inference,toy-to-affine").ir();
    let first = &view.lines[view.changes.rows[view.changes.first].clone()];
    assert_eq!(first[0].op_name.as_deref(), Some("toy.range"));
    assert!(first.iter().any(|line| line.op_name.as_deref() == Some("affine.for")));
}

#[test]
fn side_by_side_is_aligned_with_an_earlier_stage_and_with_a_later_one() {
    let mut page = Page::open(SQUARE, &format!("{TO_AFFINE},toy-to-llvm"));
    let last = page.position.stage;
    let row = |lines: &[Line], name| lines.iter().position(|line| line.op_name.as_deref() == Some(name)).unwrap();
    let view = page.ir_in(IrMode::SideBySide(None));
    assert_eq!(row(&view.other_lines, "arith.mulf"), row(&view.lines, "llvm.fmul"));
    page.position = Position::new(last - 1, None);
    let view = page.ir_in(IrMode::SideBySide(Some(last)));
    assert_eq!(row(&view.other_lines, "llvm.fmul"), row(&view.lines, "arith.mulf"));
}

#[test]
fn a_moved_op_is_shown_once_with_a_note_where_it_was() {
    let mut page = Page::open(INVARIANT, "loop-invariant-code-motion");
    page.position.step = Some(0);
    let lines = page.ir().lines;
    let changed: Vec<_> =
        lines.iter().filter(|it| it.change != Change::Same).map(|it| (it.change, it.text.trim())).collect();
    assert_eq!(
        changed,
        [(Change::Touched, "%square = arith.mulf %a, %a : f64"), (Change::Vacated, "%square moved to line 2")]
    );
    let loops = page.loops();
    assert_eq!(loops.changes.rows.len(), 1, "the loop that it left is worth a look");
}

#[test]
fn what_is_folded_opens_to_the_whole_text() {
    let lines = Page::open(SQUARE, "").ir().lines;
    let constant = lines.iter().find(|line| !line.elisions.is_empty()).unwrap();
    assert!(constant.text.contains("dense<[[1.0, 2.0, 3.0, 4.0], …]>"), "{}", constant.text);
    assert!(constant.toggled().text.contains("dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]> : tensor<2x4xf64>"));
    assert_eq!(&constant.toggled().toggled(), constant);

    let map = "affine_map<(d0, d1) -> (d0 * 1000 + d1 floordiv 7 + d0 mod 13 + d1 ceildiv 11 + 123456)>";
    let source = format!("func.func @f(%i: index) {{\n%x = affine.apply {map}(%i, %i)\nreturn\n}}");
    let folded = Page::open(&source, "").ir().lines.remove(1);
    let opened = folded.toggled();
    assert!(folded.text.contains("…)>(%i, %i)") && opened.text.contains(map), "{}", folded.text);
    let last = opened.values.last().unwrap().range;
    assert_eq!(&opened.text[last.from as usize..last.to as usize], "%i");
}

#[test]
fn at_every_step_the_sides_are_whole_and_no_line_is_removed_and_added_again() {
    let linalg =
        "inline,toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=2,2},linalg-vectorize,convert-linalg-to-loops";
    let loops = format!(
        "{TO_AFFINE},affine-loop-fusion,affine-loop-unroll{{unroll-factor=2}},lower-affine,convert-scf-to-cf,toy-to-llvm"
    );
    for (passes, print_options) in
        [(linalg, PrintOptions::default()), (linalg, EXACT), (&loops, PrintOptions::default())]
    {
        let mut page = Page::open(SQUARE, passes);
        page.print_options = print_options;
        let texts = |lines: &[Line]| -> Vec<String> {
            let whole = |line: &Line| if line.text.contains('…') { line.toggled().text } else { line.text.clone() };
            lines.iter().filter(|line| line.number.is_some()).map(whole).collect()
        };
        for (stage, record) in page.timeline.stages.clone().into_iter().enumerate().skip(2) {
            assert_ne!(record.status, StageStatus::Failed, "{:?}", record.reason);
            page.position = Position::new(stage - 1, None);
            let before = texts(&page.ir_in(IrMode::Plain).lines);
            for step in [None].into_iter().chain((0..record.steps).step_by(3).map(Some)) {
                page.position = Position::new(stage, step);
                let place = format!("{} {step:?}", record.name);
                let [plain, changes, sides] =
                    [IrMode::Plain, IrMode::Changes, IrMode::SideBySide(None)].map(|it| page.ir_in(it));
                assert_eq!(
                    [texts(&changes.lines), texts(&sides.lines)],
                    [(); 2].map(|()| texts(&plain.lines)),
                    "{place}"
                );
                assert!(step.is_some() || texts(&sides.other_lines) == before, "{place}");
                assert!(step.is_none() || !changes.changes.rows.is_empty() && changes.step_source.is_some(), "{place}");

                let added: HashSet<_> = with(&changes.lines, Change::Added).map(|line| line.text.trim()).collect();
                let again = with(&changes.lines, Change::Removed).find(|line| added.contains(line.text.trim()));
                assert_eq!(again.map(|line| &line.text), None, "{place}");
            }
        }
    }
}

#[test]
fn a_fused_op_stands_in_its_new_nest_with_its_old_version() {
    let source = "func.func @f(%a: memref<4xf64>, %b: memref<4xf64>, %x: f64) {
      affine.for %i = 0 to 4 {
        affine.store %x, %a[%i] : memref<4xf64>
      }
      affine.for %j = 0 to 4 {
        %y = affine.load %a[%j] : memref<4xf64>
        %z = arith.negf %y : f64
        affine.store %z, %b[%j] : memref<4xf64>
      }
      return
    }";
    let lines = Page::open(source, "affine-loop-fusion").ir().lines;
    let changes_of = |name| lines.iter().zip(0..).filter(move |(line, _)| line.op_name.as_deref() == Some(name));
    let loads: Vec<_> = changes_of("affine.load").map(|(line, row)| (line.change, row)).collect();
    assert!(matches!(loads[..], [(Change::Removed, old), (Change::Added, new)] if old + 1 == new), "{lines:#?}");
    assert_eq!(with(&lines, Change::Vacated).count(), 1, "the old nest does not look empty");
}

#[test]
fn a_yield_stands_above_its_branch() {
    let source = "func.func @f(%c: i1, %a: f64, %b: f64) -> f64 {
      %r = scf.if %c -> f64 { scf.yield %a : f64 } else { scf.yield %b : f64 }
      return %r : f64
    }";
    let lines = Page::open(source, "convert-scf-to-cf").ir().lines;
    let names: Vec<_> = lines.iter().filter_map(|line| line.op_name.as_deref()).collect();
    assert_eq!(names[1..7], ["scf.if", "cf.cond_br", "scf.yield", "cf.br", "scf.yield", "cf.br"]);
}

#[test]
fn an_erased_block_does_not_share_its_name_with_a_survivor() {
    let source = "func.func @f(%c: i1) {
      cf.cond_br %c, ^loop, ^out
    ^dead:
      cf.br ^out
    ^loop:
      cf.cond_br %c, ^loop, ^out
    ^out:
      return
    }";
    let mut page = Page::open(source, "canonicalize");
    page.position.step = Some(0);
    let view = page.ir();
    let removed: Vec<_> = with(&view.lines, Change::Removed).map(|line| line.text.trim()).collect();
    assert_eq!(removed, ["^dead:  // no predecessors", "cf.br ^out"]);
    assert_eq!(view.step_source.unwrap().from as usize, source.find("cf.br").unwrap());
}

#[test]
fn a_label_that_gains_an_argument_stands_above_what_it_becomes() {
    let source = "func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {
      %x = memref.alloca() : memref<i32>
      memref.store %a, %x[] : memref<i32>
      cf.cond_br %c, ^change, ^join
    ^change:
      memref.store %b, %x[] : memref<i32>
      cf.br ^join
    ^join:
      %r = memref.load %x[] : memref<i32>
      return %r : i32
    }";
    let mut page = Page::open(source, "mem2reg");
    page.position.step = Some(1);
    let lines = page.ir().lines;
    let label = lines.iter().position(|line| line.text.trim().starts_with("^join")).unwrap();
    assert_eq!([lines[label].change, lines[label + 1].change], [Change::Removed, Change::Added]);
    assert!(lines[label + 1].text.trim().starts_with("^join("));
}
