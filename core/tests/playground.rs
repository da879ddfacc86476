//! The facade, used as the page uses it.

use toyground_core::playground::*;

const SOURCE: &str = "# é
def twice_flipped(x) { return transpose(transpose(x)); }
def square(x) { return x * x; }
def main() {
  var a<2, 2> = [1, 2, 3, 4];
  var b = twice_flipped(a);
  print(transpose(a * b));
  print(square([2, 3]));
  print(square(a));
}
";
const INLINE: usize = 2;
const LOWERED: usize = 9;

macro_rules! ask {
    ($playground:expr, $request:expr => $variant:ident) => {
        match $playground.answer($request) {
            Response::$variant(view) => view,
            other => panic!("{other:?}"),
        }
    };
}

struct Page(Playground);

impl Page {
    fn open(source: &str, passes: &str, bookmark: Bookmark) -> (Page, Compiled) {
        let passes = if passes.is_empty() { default_pipeline(Language::Toy) } else { parse_pipeline(passes).unwrap() };
        let program = Program::new(source, Language::Toy, passes);
        let mut playground = Playground::default();
        let compiled = ask!(playground, Request::Compile { program, bookmark } => Compiled);
        (Page(playground), compiled)
    }

    fn new() -> Page {
        Page::open(SOURCE, "", Bookmark::default()).0
    }

    fn inspect(&mut self, position: &Position, selection: Selection) -> Inspection {
        let (position, selection) = (position.clone(), Some(selection));
        ask!(self.0, Request::Inspect { position, selection, print_options: PrintOptions::default() } => Inspection)
    }

    fn lines(&mut self, position: &Position, print_options: PrintOptions) -> Vec<Line> {
        ask!(self.0, Request::Ir { position: position.clone(), mode: IrMode::Changes, print_options } => Ir).lines
    }

    fn changes(&mut self, position: &Position, print_options: PrintOptions) -> Vec<String> {
        let lines = self.lines(position, print_options).into_iter().filter(|line| line.change != Change::Same);
        lines
            .map(|line| format!("{} {}", if line.change == Change::Added { '+' } else { '-' }, line.text.trim()))
            .collect()
    }
}

fn at(stage: usize) -> Position {
    Position::new(stage, None)
}

fn source(text: &str) -> Selection {
    let from = SOURCE[..SOURCE.find(text).unwrap()].encode_utf16().count() as u32;
    Selection::Source(TextRange { from, to: from + text.len() as u32 })
}

#[test]
fn a_step_shows_just_its_change_however_values_are_renumbered() {
    let mut page = Page::new();
    let expected = [
        "- %1 = toy.transpose(%0 : tensor<*xf64>) to tensor<*xf64>",
        "- toy.return %1 : tensor<*xf64>",
        "+ toy.return %x : tensor<*xf64>",
    ];
    assert_eq!(page.changes(&Position::new(INLINE, Some(0)), PrintOptions::default()), expected);
    let dead_constant =
        page.changes(&Position::new(INLINE, Some(4)), PrintOptions { exact: true, ..PrintOptions::default() });
    assert_eq!(dead_constant.len(), 1, "{dead_constant:?}");
}

#[test]
fn a_product_is_followed_to_its_mulf_and_back() {
    let mut page = Page::new();
    let inspection = page.inspect(&at(1), source("a * b"));
    let loops = ask!(page.0, Request::Loops { position: at(1), print_options: PrintOptions::default() } => Loops).lines;
    let is_lit =
        |line: &&Line| inspection.ops_elsewhere.contains(&line.op.unwrap()) && line.text.contains("arith.mulf");
    let [mulf] = loops.iter().filter(is_lit).collect::<Vec<_>>()[..] else { panic!("one of the three must be lit") };
    assert!(
        inspection.history.iter().any(|entry| entry.pass == "toy-to-affine" && entry.text.contains("`arith.mulf`"))
    );
    let back = page.inspect(&at(1), Selection::Op(mulf.op.unwrap()));
    assert_eq!(Selection::Source(back.source[0]), source("a * b"));
    assert_eq!(back.subject.unwrap().op_name, "toy.mul");
}

#[test]
fn what_is_gone_names_the_step_that_removed_it() {
    let removed = Page::new().inspect(&at(LOWERED), source("transpose(transpose(x))"));
    assert_eq!(removed.subject, None);
    assert_eq!(removed.removed_by.unwrap().step_name, "SimplifyRedundantTranspose");
}

#[test]
fn contents_come_for_each_call_at_every_stage() {
    let mut page = Page::new();
    for stage in [1, INLINE, LOWERED] {
        let grids =
            ask!(page.0, Request::Contents { position: at(stage), selection: source("x * x") } => Contents).grids;
        let mut shown: Vec<_> =
            grids.iter().map(|grid| format!("{}: {}", grid.label, grid.rows.concat().join(" "))).collect();
        shown.sort();
        assert_eq!(shown, ["call on line 8: 4 9", "call on line 9: 1 4 9 16"], "at stage {stage}");
    }
}

#[test]
fn a_rule_declines_with_its_reason_or_applies_by_hand() {
    let mut page = Page::new();
    let declined = page.inspect(&at(1), source("transpose(a * b)")).subject.unwrap().rules.remove(0).declined;
    assert_eq!(declined.as_deref(), Some("its `input` comes from `toy.mul`, where the pattern has `toy.transpose`"));
    let subject = page.inspect(&at(1), source("transpose(transpose(x))")).subject.unwrap();
    assert_eq!(subject.rules[0].declined, None);
    let trial = Trial { op: subject.definition.op.unwrap(), rule: subject.rules[0].name.clone() };
    let by_hand = page.changes(&Position { trials: vec![trial], ..at(1) }, PrintOptions::default());
    assert_eq!(by_hand, page.changes(&Position::new(INLINE, Some(0)), PrintOptions::default()));
}

#[test]
fn every_rule_that_is_offered_leaves_a_program_that_prints_the_same() {
    let mut page = Page::new();
    let printed = |text: &str| {
        let source = toyground_core::driver::Source::new("edited.mlir", text, Language::Mlir);
        source.load().unwrap_or_else(|report| panic!("{report}")).run()
    };
    let export = |page: &mut Page, position| {
        ask!(page.0, Request::Export { position, format: ExportFormat::Editable } => Exported).text
    };
    let (expected, mut applied) = (printed(&export(&mut page, at(1))), 0);
    for position in [at(1), at(INLINE), at(4), Position::new(7, Some(2))] {
        for op in page
            .lines(&position, PrintOptions::default())
            .into_iter()
            .filter(|line| line.change != Change::Removed)
            .filter_map(|line| line.op)
        {
            let rules = page.inspect(&position, Selection::Op(op)).subject.unwrap().rules;
            for rule in rules.into_iter().filter(|rule| rule.declined.is_none()) {
                let tried = Position { trials: vec![Trial { op, rule: rule.name }], ..position.clone() };
                assert!(!page.inspect(&tried, Selection::Op(op)).history.is_empty());
                assert_eq!(printed(&export(&mut page, tried)), expected);
                applied += 1;
            }
        }
    }
    assert!(applied > 20);
}

#[test]
fn a_bookmark_restores_step_and_op_or_the_nearest() {
    let mut page = Page::new();
    let position = Position::new(7, Some(3));
    let op = page
        .lines(&position, PrintOptions::default())
        .iter()
        .rfind(|line| line.text.contains("affine.store"))
        .unwrap()
        .op
        .unwrap();
    let bookmark = page.inspect(&position, Selection::Op(op)).bookmark;
    let timeline = Page::open(SOURCE, "", bookmark.clone()).1.timeline.unwrap();
    assert_eq!((timeline.position, timeline.selection), (position, Some(Selection::Op(op))));
    let timeline = Page::open(SOURCE, "inline", bookmark).1.timeline.unwrap();
    assert_eq!(timeline.position, at(INLINE));
    assert!(matches!(timeline.selection, Some(Selection::Source(_))));
}

#[test]
fn stages_say_why_they_did_nothing_or_failed() {
    let stages = Page::open(SOURCE, "symbol-dce,toy-to-affine,cse", Bookmark::default()).1.timeline.unwrap().stages;
    let statuses: Vec<_> = stages[2..].iter().map(|stage| stage.status).collect();
    assert_eq!(statuses, [StageStatus::Unchanged, StageStatus::Failed, StageStatus::NotReached]);
    assert!(stages[2].reason.as_ref().unwrap().contains("public"));
    assert!(stages[3].reason.as_ref().unwrap().contains("`inline`"));
}

#[test]
fn views_outlast_a_mistake_and_any_stale_handle() {
    let mut page = Page::new();
    let program = Program { source: "def main( {".into(), ..Program::default() };
    let compiled = ask!(page.0, Request::Compile { program, bookmark: Bookmark::default() } => Compiled);
    assert_eq!((compiled.timeline, compiled.problems.len()), (None, 1));
    let nowhere =
        Position { stage: 99, step: Some(usize::MAX), trials: vec![Trial { op: OpId(u32::MAX), rule: "Fold".into() }] };
    assert!(!page.lines(&nowhere, PrintOptions::default()).is_empty());
    for id in (0..400).chain([u32::MAX]) {
        for selection in
            [Selection::Op(OpId(id)), Selection::Value(ValueId(id)), Selection::Source(TextRange { from: id, to: 0 })]
        {
            for position in [at(0), at(LOWERED)] {
                let inspection = page.inspect(&position, selection);
                assert_eq!(inspection.title.is_empty(), inspection.history.is_empty());
            }
        }
    }
}

#[test]
fn in_mlir_source_a_value_is_picked_by_its_name() {
    let source = "func.func @f(%m: memref<2xindex>) { affine.for %i = 0 to 2 { affine.store %i, %m[%i] : memref<2xindex> } return }";
    let program = Program::new(source, Language::Mlir, Vec::new());
    let mut page = Page(Playground::default());
    page.0.answer(Request::Compile { program, bookmark: Bookmark::default() });
    let from = source.find("%i").unwrap() as u32 + 1;
    let subject = page.inspect(&at(0), Selection::Source(TextRange { from, to: from })).subject.unwrap();
    assert_eq!((&subject.value_name[..], subject.use_count, subject.user_count), ("%i", 2, 1));
}

#[test]
fn slices_lead_into_and_out_of_a_branch() {
    let source = "func.func @f(%flag: i1, %x: f64) -> f64 {
        %early = arith.negf %x : f64
        %chosen = scf.if %flag -> f64 { scf.yield %early : f64 } else { scf.yield %x : f64 }
        %late = math.sqrt %chosen : f64
        return %late : f64
    }";
    let program = Program::new(source, Language::Mlir, Vec::new());
    let mut page = Page(Playground::default());
    page.0.answer(Request::Compile { program, bookmark: Bookmark::default() });
    let [early, late] = ["%early", "%late"].map(|name| {
        let from = source.find(name).unwrap() as u32 + 1;
        page.inspect(&at(0), Selection::Source(TextRange { from, to: from })).subject.unwrap()
    });
    assert!(early.forward_slice.contains(&late.definition.op.unwrap()));
    assert!(late.backward_slice.contains(&early.definition.op.unwrap()));
}

#[test]
fn a_run_is_cut_short_only_if_its_loops_are_sure_to_pass_the_limit() {
    let run = |between: &str| {
        let source = format!(
            "func.func @main() {{
               %one = arith.constant 1 : index
               vector.print %one : index
               affine.for %i = 0 to 100000 {{ }}
               vector.print %one : index
               {between}
               return
             }}"
        );
        let program = Program::new(source, Language::Mlir, Vec::new());
        let mut playground = Playground::default();
        ask!(playground, Request::Compile { program, bookmark: Bookmark::default() } => Compiled).timeline.unwrap();
        let run = ask!(playground, Request::Run { stage: 0 } => Ran);
        (run.output, run.is_too_large)
    };
    let endless = "affine.for %i = 0 to 100000 { affine.for %j = 0 to 100000 { } }";
    assert_eq!(run(endless), ("1\n".into(), true));
    assert_eq!(run(&format!("%no = arith.constant false scf.if %no {{ {endless} }}")), ("1\n1\n".into(), false));
    assert_eq!(run(&format!("affine.for %k = 5 to 5 {{ {endless} }}")), ("1\n1\n".into(), false));
}
