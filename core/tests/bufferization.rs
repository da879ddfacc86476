//! What the page is told of copies, shared buffers and the heap.

mod page;

use page::Page;
use toyground_core::playground::*;

const CONFLICT: &str = "func.func @main() {
  %i = arith.constant 1 : index
  %x = arith.constant 2 : i32
  %y = arith.constant 9 : i32
  %a = tensor.splat %x : tensor<4xi32>
  %b = tensor.insert %y into %a[%i] : tensor<4xi32>
  %c = tensor.insert %x into %b[%i] : tensor<4xi32>
  %old = tensor.extract %a[%i] : tensor<4xi32>
  %new = tensor.extract %c[%i] : tensor<4xi32>
  vector.print %old : i32
  vector.print %new : i32
  return
}";
const PRODUCT: &str = "def main() { var a = range(4, 6); print(a @ transpose(a)); }";

fn texts(page: &mut Page, ops: &[OpId]) -> Vec<String> {
    let lines = page.ir_in(IrMode::Plain).lines;
    lines
        .into_iter()
        .filter(|line| line.op.is_some_and(|op| ops.contains(&op)))
        .filter_map(|line| line.op_name)
        .collect()
}

fn totals(view: Option<HeapUse>) -> [u64; 3] {
    view.map(|it| [it.allocations, it.peak_bytes, it.copied_bytes]).unwrap()
}

#[test]
fn a_conflict_has_its_three_ops_at_its_step_and_after_the_pass() {
    let mut page = Page::open(CONFLICT, "one-shot-bufferize");
    let [copy] = &page.copies().copies[..] else { panic!() };
    assert_eq!(copy.parts.iter().map(|part| part.line).collect::<Vec<_>>(), [5, 6, 8]);
    assert!(texts(&mut page, &copy.parts[1].ops).contains(&"memref.store".into()));
    assert_eq!(texts(&mut page, &copy.parts[2].ops), ["memref.load"]);
    page.position.step = Some(copy.step);
    assert_eq!(page.steps()[copy.step].name, "DecideOutOfPlace");
    let ops: Vec<_> = page.copies().copies[0].parts.iter().flat_map(|part| part.ops.clone()).collect();
    assert_eq!(texts(&mut page, &ops), ["tensor.splat", "tensor.insert", "tensor.extract"]);
}

#[test]
fn only_tensors_in_one_buffer_are_coloured() {
    let mut page = Page::open(CONFLICT, "one-shot-bufferize");
    let sharing = page.copies().sharing;
    page.position.stage = 0;
    let is_shared = |line: &Line| line.values.first().is_some_and(|first| sharing.contains(&(first.value, 0)));
    let lines = page.ir_in(IrMode::Plain).lines;
    assert_eq!(
        lines.iter().filter(|line| is_shared(line)).map(|line| &line.text.trim()[..2]).collect::<Vec<_>>(),
        ["%b", "%c"]
    );
}

#[test]
fn a_selected_copy_tells_its_reason_at_any_later_stage() {
    let mut page = Page::open(CONFLICT, "one-shot-bufferize,buffer-deallocation-pipeline");
    page.selection = Some(Selection::Op(page.memory().buffers[1].copies[0].1));
    let note = page.inspection().subject.unwrap().copy.unwrap();
    assert!(note.is_conflict && note.decided_at.stage == 1 && note.sentence.contains("line 8 still reads"), "{note:?}");
}

#[test]
fn a_result_names_its_destination() {
    let notes = Page::open(CONFLICT, "").select("tensor.insert %x").inspection().subject.unwrap().notes;
    assert!(notes[0].starts_with("`%c` is tied to the destination `%b`"), "{notes:?}");
}

#[test]
fn buffers_leak_until_they_are_freed_and_every_stage_has_the_same_totals() {
    let mut page =
        Page::open(CONFLICT, "one-shot-bufferize,buffer-deallocation-pipeline,convert-linalg-to-loops,toy-to-llvm");
    for stage in 0..5 {
        page.position.stage = stage;
        let view = page.memory();
        assert_eq!(totals(view.totals), [2, 32, 16], "at {stage}");
        let leaks: Vec<_> = view.leaks.iter().map(|leak| leak.line).collect();
        assert_eq!(leaks, if stage == 1 { &[5, 6][..] } else { &[] });
    }
}

#[test]
fn the_gain_of_fusion_is_a_number() {
    let passes = "toy-shape-inference,toy-to-linalg{tensors},convert-elementwise-to-linalg,linalg-fuse-elementwise-ops";
    let view = Page::open("def main() { print(transpose(range(8, 8) + range(8, 8))); }", passes).memory();
    assert_eq!(totals(view.totals), [1, 512, 0]);
    assert!(totals(view.totals_before)[1] >= 1024);
}

#[test]
fn iterations_and_lanes_on_tensors_are_those_on_memrefs() {
    let [mut tensors, mut memrefs] = ["{tensors}", ""].map(|road| {
        Page::open(PRODUCT, &format!("toy-shape-inference,toy-to-linalg{road},linalg-tile{{tile-sizes=3,3,4}},linalg-vectorize{{vector-size=2}}"))
    });
    let [lanes, expected] = [&mut tensors, &mut memrefs].map(Page::lanes);
    assert_eq!((lanes.transfers.len(), lanes.run_count), (expected.transfers.len(), expected.run_count));
    assert!(texts(&mut tensors, &lanes.picture.unwrap().ops)[0].starts_with("vector.transfer"));
    (tensors.position.stage, memrefs.position.stage) = (4, 4);
    let [view, expected] = [&mut tensors, &mut memrefs].map(|page| page.iterations(usize::MAX, 5));
    assert_eq!((view.iteration_count, view.buffers.len()), (expected.iteration_count, expected.buffers.len()));
    assert!(!texts(&mut tensors, &view.ops).is_empty());
}
