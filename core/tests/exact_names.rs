//! With exact names, every text of the page speaks of the values in the listing on show.

mod page;

use page::{EXACT, Page};
use toyground_core::playground::*;

const TWO_NESTS: &str = include_str!("programs/two-nests.mlir");
const PRODUCT: &str = "def main() {
  var a = range(4, 2);
  var t = transpose(transpose(a));
  print(t @ transpose(a * a));
}";

const SUM: &str = "func.func @sum(%m: memref<2xindex>, %start: index) -> index {
  %total = affine.for %i = 0 to 2 iter_args(%so_far = %start) -> index {
    %x = affine.load %m[%i] : memref<2xindex>
    %next = arith.addi %so_far, %x : index
    affine.yield %next : index
  }
  return %total : index
}";

fn exact(source: &str, passes: &str) -> Page {
    let mut page = Page::open(source, passes);
    page.print_options = EXACT;
    page
}

fn names(text: &str) -> Vec<&str> {
    let end = |name: &str| name[1..].find(|c: char| !c.is_alphanumeric() && c != '_').map_or(name.len(), |at| at + 1);
    text.match_indices('%').map(|(at, _)| &text[at..at + end(&text[at..])]).collect()
}

/// All that the page may say about values at its position.
fn texts(page: &mut Page) -> Vec<String> {
    let ir = page.ir();
    let inspection = page.inspection();
    let mut texts = Vec::new();
    texts.extend(ir.wording.hazards.concat().into_iter().flat_map(|hazard| [hazard.remark, hazard.sentence]));
    texts.extend(ir.step.into_iter().chain(page.steps()).map(|step| step.sentence));
    // The first entry quotes the source.
    texts.extend(inspection.history.into_iter().skip(1).chain(inspection.removed_by).map(|entry| entry.text));
    texts.extend(inspection.subject.into_iter().flat_map(|subject| subject.rules).filter_map(|rule| rule.declined));
    let view = page.dependences(None);
    if view.stage == page.position.stage {
        texts.extend(view.dependences.into_iter().flat_map(|dependence| [dependence.source, dependence.sink]));
        texts.extend([view.space.rows, view.space.columns, vec![view.space.caption]].concat());
    }
    texts
}

#[test]
fn no_text_has_a_name_that_the_listing_lacks() {
    let cases = [
        (PRODUCT, "toy-shape-inference,canonicalize,toy-to-affine,affine-loop-fusion,affine-scalrep", "a * a"),
        (TWO_NESTS, "affine-loop-interchange,affine-loop-tile{tile-size=2 force},lower-affine", "affine.for %t"),
        (SUM, "lower-affine,convert-scf-to-cf,canonicalize,convert-to-llvm,llvm-optimize", "%i ="),
    ];
    let mut checked = 0;
    for (source, passes, selected) in cases {
        let mut page = exact(source, passes);
        page.select(selected);
        for (stage, Stage { steps, .. }) in page.timeline.stages.clone().into_iter().enumerate() {
            for step in (0..steps).map(Some).chain([None]) {
                page.position = Position::new(stage, step);
                let listing: String =
                    page.ir_in(IrMode::Plain).lines.into_iter().map(|line| line.text + "\n").collect();
                let on_show = names(&listing);
                for text in texts(&mut page) {
                    assert!(names(&text).iter().all(|name| on_show.contains(name)), "{text}\n{listing}");
                    checked += names(&text).len();
                }
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn a_refusal_and_its_controls_follow_the_numbers_that_tiling_shifts() {
    let mut page = exact(TWO_NESTS, "affine-loop-tile{tile-size=2 force}");
    let wording = page.ir().wording;
    assert_eq!(wording.loop_names, ["arg2", "arg3"]);
    let remark = &wording.hazards[1][page.problems[0].hazard.unwrap()].remark;
    let quoted = "the load of `%alloc[%arg2 - 1, %arg3 + 1]` reads what the store to `%alloc[%arg2, %arg3]` wrote";
    assert!(remark.contains(quoted), "{remark}");
    let view = page.dependences(None);
    assert_eq!([&view.space.rows[0], &view.space.columns[0]], ["%arg2", "%arg3"]);
    assert_eq!(view.dependences[0].source, "%alloc[%arg2, %arg3]");
}

#[test]
fn a_rule_declines_in_exact_names() {
    let rules = exact(TWO_NESTS, "").select("affine.for %t").inspection().subject.unwrap().rules;
    let why = rules.into_iter().find(|rule| rule.name == "InterchangeLoops").unwrap().declined.unwrap();
    assert!(why.contains("`%alloc[%arg0 - 1, %arg1 + 1]`"), "{why}");
}

#[test]
fn the_list_of_rewrites_says_what_the_step_on_show_says() {
    let mut page = exact(PRODUCT, "toy-shape-inference,canonicalize");
    for step in 0..page.steps().len() {
        page.position.step = Some(step);
        assert_eq!(page.ir().step.unwrap(), page.steps()[step]);
    }
}

#[test]
fn the_loops_of_a_linalg_op_go_by_its_maps_or_by_the_loops_over_their_tiles() {
    let source = "def main() { print(range(4, 4) @ range(4, 4)); }";
    let mut page = Page::open(source, "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=0,2,2}");
    let product = page.iterations(0, 0).nests.iter().position(|nest| nest.label.contains("matmul")).unwrap();
    assert_eq!(page.iterations(product, 1).ivs, ["d0 = 0", "j = 0 + 0", "k = 0 + 1"]);
    page.print_options = EXACT;
    assert_eq!(page.iterations(product, 1).ivs, ["d0 = 0", "arg0 = 0 + 0", "arg1 = 0 + 1"]);
    assert_eq!(page.ir().wording.loop_names, ["d0", "arg0", "arg1"]);
    page.position.stage -= 1;
    assert_eq!(page.iterations(product, 1).ivs, ["d0 = 0", "d1 = 0", "d2 = 1"]);
}

#[test]
fn an_erased_value_does_not_go_by_a_number_that_another_has_taken() {
    let steps = exact(PRODUCT, "canonicalize").steps();
    assert!(steps.iter().any(|step| step.sentence.contains("Nothing uses `‹toy.transpose, line 3›`")), "{steps:?}");
}
