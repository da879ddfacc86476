//! Generic passes know an op only by its answers, so they work on ops that they have never heard of.

use crate::dialects::{memref, scf};
use crate::ir::print::Style;
use crate::ir::signature::{ANY, one};
use crate::ir::{Effect, Effects, Ir, OpDef, OpInfo, Traits};
use crate::session::focus::backward_slice;
use crate::source::Language;
use crate::text::{Names, Syntax, print};
use crate::{load, passes};

const READER: OpDef = OpDef {
    operands: &[one("source", ANY)],
    results: &[one("result", ANY)],
    effects: Effects::These(&[Effect::Read(0)]),
    syntax: Syntax::Format(" {0} : {result}"),
    ..OpDef::DEFAULT
};

fn loaded(body: &str) -> Ir {
    let arguments = "%m: memref<8xf32>, %t: tensor<8xf32>, %x: f32, %i: index, %n: index";
    let source = format!("func.func private @use(f32)\nfunc.func @f({arguments}) {{\n{body}\nreturn\n}}");
    let (context, _) = load::open("test.mlir", &source);
    let total = OpDef { traits: Traits::SPECULATABLE, ..READER };
    let likes = [
        ("read", &READER),
        ("total", &total),
        ("load", &memref::LOAD),
        ("store", &memref::STORE),
        ("view", &memref::SUBVIEW),
    ];
    for (name, like) in likes {
        context.registry.add_op(OpInfo { name: format!("my.{name}").into(), ..OpInfo::like(like) }).unwrap();
    }
    let end = OpInfo { name: "my.end".into(), parents: &[], ..OpInfo::like(&scf::YIELD) };
    let repeat = OpInfo { name: "my.repeat".into(), terminators: &[], ..OpInfo::like(&scf::FOR) };
    [end, repeat].into_iter().for_each(|info| _ = context.registry.add_op(info).unwrap());
    load::load(&context, load::Reading::strict(Language::Mlir)).unwrap().0.ir
}

fn after(pass: &str, body: &str) -> String {
    let mut ir = loaded(body);
    passes::configure(pass, &[]).unwrap().run(&mut ir, None).unwrap();
    print(&ir, &Names::readable(&ir), Style::default()).text
}

#[test]
fn an_effect_is_only_on_operands_that_are_memory() {
    let twice = |source| {
        let read = |name| format!("{name} = my.read {source} : f32\nfunc.call @use({name}) : (f32) -> ()\n");
        after("cse", &(read("%a") + &read("%b"))).matches("my.read").count()
    };
    assert_eq!((twice("%t"), twice("%m")), (1, 2));
}

#[test]
fn only_a_speculatable_op_leaves_a_loop_that_may_not_run() {
    let is_hoisted = |op: &str| {
        let body = format!(
            "my.repeat %k = %i to %n step %n {{\n%a = {op} %t : f32\nfunc.call @use(%a) : (f32) -> ()\nmy.end\n}}"
        );
        let text = after("loop-invariant-code-motion", &body);
        text.find(op) < text.find("my.repeat")
    };
    assert_eq!((is_hoisted("my.total"), is_hoisted("my.read")), (true, false));
}

#[test]
fn what_may_trap_leaves_only_a_loop_that_is_sure_to_run() {
    let is_hoisted = |end| {
        let bounds = format!("%from = arith.constant 2 : index\n%to = arith.constant {end} : index");
        let body = "%q = arith.divsi %i, %n : index\nmemref.store %x, %m[%q] : memref<8xf32>\nmy.end";
        let text = after(
            "loop-invariant-code-motion",
            &format!("{bounds}\nmy.repeat %k = %from to %to step %n {{\n{body}\n}}"),
        );
        text.find("divsi") < text.find("my.repeat")
    };
    assert_eq!([1, 2, 3].map(is_hoisted), [false, false, true]);
}

#[test]
fn a_carried_value_depends_on_what_is_yielded() {
    let ir = loaded(
        "%r = affine.for %k = 0 to 2 iter_args(%a = %x) -> f32 {\n%b = arith.negf %a : f32\naffine.yield %b : f32\n}",
    );
    let carried = ir.arguments(ir.body(ir.affine_loops()[0]).unwrap())[1];
    let mut slice: Vec<_> = backward_slice(&ir, &[carried]).into_iter().map(|op| ir.op_name(op)).collect();
    slice.sort_unstable();
    assert_eq!(slice, ["affine.for", "affine.yield", "arith.negf"]);
}

#[test]
fn a_store_is_forwarded_through_any_view() {
    let load_at = |offset| {
        let view = format!("memref<2xf32, strided<[1], offset: {offset}>>");
        let body = format!(
            "%c0 = arith.constant 0 : index\n%c3 = arith.constant 3 : index\nmy.store %x, %m[%c3] : memref<8xf32>
            %v = my.view %m[{offset}] [2] [1] : memref<8xf32> to {view}\n%a = my.load %v[%c0] : {view}
            func.call @use(%a) : (f32) -> ()"
        );
        after("affine-scalrep", &body)
    };
    assert!(load_at(3).contains("call @use(%x)"));
    assert!(load_at(4).contains("call @use(%a)"));
}

#[test]
fn region_edges_pair_values_of_one_type() {
    let ir = loaded(
        "%r:2 = scf.while (%a = %x) : (f32) -> (index, f32) {
          %go = arith.cmpf olt, %a, %x : f32\nscf.condition(%go) %i, %a : index, f32
        } do { ^bb0(%k: index, %b: f32):
          %s = affine.for %j = 0 to 2 iter_args(%c = %b) -> f32 {
            %yes = arith.constant true
            %d = scf.if %yes -> f32 { scf.yield %c : f32 } else { scf.yield %x : f32 }
            affine.yield %d : f32
          }
          scf.yield %s : f32
        }",
    );
    let names = Names::readable(&ir);
    let edges = ir.all_ops().into_iter().flat_map(|op| ir.region_edges(op));
    let pairs = edges.flat_map(|edge| edge.passed.into_iter().zip(edge.receivers));
    let pairs: Vec<_> =
        pairs.map(|(from, to)| format!("{}>{}", names.format(&ir, from), names.format(&ir, to))).collect();
    assert_eq!(pairs.join(" "), "%x>%a %i>%k %a>%b %i>%r#0 %a>%r#1 %s>%a %b>%c %b>%s %d>%c %d>%s %c>%d %x>%d");
}
