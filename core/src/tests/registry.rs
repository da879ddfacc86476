//! An op, a type and a pattern that are made from strings at run time are as good as built-in ones.

use crate::formats::{IrMode, PrintOptions, Program, parse_pipeline};
use crate::ir::signature::{ANY, Constraint, I64, Slot, one, required};
use crate::ir::{Context, Ir, Op, OpDef, OpInfo, OpKind, Registry, TypeDef};
use crate::load;
use crate::rewrite::{Match, Pattern, Rewriter, require};
use crate::session::scene::Scene;
use crate::session::{Position, Problem, Session};
use crate::source::Language;
use crate::text::{Assembly, Format};
use crate::views::{Change, Inspection, graph, listing, timeline};

const SOURCE: &str = "func.func @f(%a: !calc.box<f32>) -> !calc.box<f32> {
  %b = calc.rotate %a by 1 : !calc.box<f32>
  %c = calc.rotate %b by 3 : !calc.box<f32>
  %d = calc.rotate %c by 2 : !calc.box<f32>
  %e = calc.rotate %c by 2 : !calc.box<f32>
  %f = calc.rotate %e by 1 : !calc.box<f32>
  func.call @use(%d) : (!calc.box<f32>) -> ()
  return %f : !calc.box<f32>
}
func.func private @use(!calc.box<f32>)";

fn define_op(registry: &Registry, name: String, format: String, type_name: String) -> Result<OpKind, String> {
    let wanted = format!("a `!{type_name}`");
    let accepts =
        Constraint::with_data(wanted, move |cx: &Context, ty| cx.format_type(ty)[1..].starts_with(&type_name));
    registry.add_op(OpInfo {
        summary: format!("`{name}` is made at run time.").into(),
        name: name.into(),
        operands: vec![Slot { accepts, ..one("input", ANY) }].into(),
        results: vec![one("result", ANY)].into(),
        attrs: vec![required("amount", I64)].into(),
        assembly: Assembly::Format { format: Format::new(format), result_type: Some(|_, operands| operands[0]) },
        ..OpInfo::like(&OpDef::DEFAULT)
    })
}

/// Two in a row cancel if their amounts add up to the period.
fn cancel(rw: &mut Rewriter, outer: Op, period: i64, sentence: &str) -> Match {
    let amount = |ir: &Ir, op| ir.required(op, "amount", Context::as_integer);
    let inner = rw.producer(rw.operand(outer, 0)).filter(|&inner| rw.kind(inner) == rw.kind(outer));
    let inner = inner.ok_or("its input comes from another kind of op")?;
    require(amount(rw, inner) + amount(rw, outer) == period, "they make no whole circle")?;
    let input = rw.operand(inner, 0);
    rw.explain(sentence.to_owned(), &[outer.into(), input.into()]);
    rw.replace_op(outer, &[input]);
    Ok(())
}

fn compile(source: &str, passes: &str) -> Result<Session, Vec<Problem>> {
    let (context, opened) = load::open("test.mlir", source);
    let registry = &context.registry;
    let [ty, op, format, name, period, sentence] =
        ["calc.box", "calc.rotate", " {0} by {attr amount}{attrs} : {type 0}", "Cancel", "4", "This {} is back at {}."]
            .map(String::from);
    registry.add_type(TypeDef { name: ty.clone().into(), verify: |_, _| Ok(()), syntax: None }).unwrap();
    let kind = define_op(registry, op, format, ty).unwrap();
    let rewrite = move |rw: &mut Rewriter, op| cancel(rw, op, period.parse().unwrap(), &sentence);
    registry.add_pattern(kind, Pattern::with_data(name, "Drops a whole circle.".into(), rewrite));
    let program = Program::new(source, Language::Mlir, parse_pipeline(passes).unwrap());
    Session::compile_in(&context, opened, &program, crate::text::Leniency::Opaque)
}

fn lines(session: &Session, position: Position, mode: IrMode, print_options: PrintOptions) -> Vec<(Change, String)> {
    let other = |stage| listing::other_stage(session, stage);
    let view = listing::ir_view(session, &Scene::new(session, position), mode, other, print_options);
    view.lines.into_iter().map(|line| (line.change, line.text)).collect()
}

fn text(session: &Session, stage: usize, print_options: PrintOptions) -> String {
    lines(session, Position::new(stage, None), IrMode::Plain, print_options)
        .into_iter()
        .map(|(_, text)| text + "\n")
        .collect()
}

#[test]
fn it_parses_and_prints_in_both_forms() {
    let session = compile(SOURCE, "").unwrap();
    assert!(text(&session, 0, PrintOptions::default()).contains("%c = calc.rotate %b by 3 : !calc.box<…>\n"));
    let generic = text(&session, 0, PrintOptions { exact: true, generic: true, locations: false });
    assert!(generic.contains(r#""calc.rotate"(%0) <{amount = 3 : i64}> : (!calc.box<f32>) -> !calc.box<f32>"#));
    let exact = PrintOptions { exact: true, ..PrintOptions::default() };
    assert_eq!(text(&compile(&generic, "").unwrap(), 0, exact), text(&session, 0, exact));
}

#[test]
fn it_is_verified_by_its_constraints() {
    let problems = compile(&SOURCE.replace("!calc.box<f32>", "f32"), "").err().unwrap();
    assert_eq!(problems[0].message, "`calc.rotate` needs its input to be a `!calc.box`, not `f32`");
    assert_eq!(problems[0].line, 2);
}

#[test]
fn it_is_rewritten_merged_stepped_and_drawn() {
    let session = compile(SOURCE, "canonicalize,cse").unwrap();
    let result = text(&session, 2, PrintOptions::default());
    assert_eq!(result.matches("calc.rotate").count(), 2, "{result}");
    assert!(result.contains("%d = calc.rotate %a by 2") && result.contains("%f = calc.rotate %d by 1"), "{result}");

    let first = Position::new(1, Some(0));
    let scene = Scene::new(&session, first.clone());
    let steps = timeline::steps(&session, &scene, PrintOptions::default()).steps;
    assert_eq!((&*steps[0].name, &*steps[0].sentence), ("Cancel", "This `calc.rotate` is back at `%a`."));
    let changes = lines(&session, first, IrMode::Changes, PrintOptions::default());
    assert!(changes.contains(&(Change::Removed, "  %c = calc.rotate %b by 3 : !calc.box<…>".into())));

    let graph =
        graph::graph_view(&session, &scene, None, &Inspection::default(), &Default::default(), PrintOptions::default());
    assert_eq!(
        graph.nodes.iter().filter(|node| node.op_name.as_deref() == Some("calc.rotate")).count(),
        5,
        "one of them erased"
    );
}

#[test]
fn another_context_does_not_know_it() {
    compile(SOURCE, "").unwrap();
    let other = Session::compile(&Program::new(SOURCE, Language::Mlir, vec![])).ok().unwrap();
    let ir = other.last();
    let mut rotations = ir.preorder(ir.module(), |_| true).filter(|&op| ir.op_name(op) == "calc.rotate").peekable();
    assert!(rotations.peek().is_some() && rotations.all(|op| ir.is_opaque(op)));
}

#[test]
fn registration_refuses_a_taken_name_and_a_wrong_format() {
    let registry = crate::dialects::registry();
    for (name, format, complaint) in [
        ("arith.addi", " {0}", "the op `arith.addi` is already defined"),
        ("calc.op", " {1}", "names the operand slot 1, which the op lacks"),
        ("calc.op", " {successor 0}", "names the successor 0"),
        ("calc.op", " {attr size}", "names the attribute `size`"),
        ("calc.op", " {0} {é}", "has the unknown directive `é`"),
        ("calc.op", " {0", "has the unknown directive `0`"),
    ] {
        let error = define_op(&registry, name.into(), format.into(), "calc.box".into()).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
    assert!(registry.find("calc.op").is_none());
}
