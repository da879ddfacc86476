//! The ops that give a script its structure: sequences, calls and loops.

use super::*;
use crate::dialects::function;
use crate::ir::symbols::{HOLDS_SCRIPTS, SymbolTable};
use crate::text::RegionParts;
use std::cell::LazyCell;

const CONSUMED: &str = "transform.consumed";
const READ_ONLY: &str = "transform.readonly";

pub(crate) static NAMED_SEQUENCE: OpDef = OpDef {
    name: "transform.named_sequence",
    summary: "A function of a transform script. `transform-interpreter` starts at `@__transform_main`, with a handle to the whole module.",
    example: "transform.named_sequence @tidy(%target: !transform.any_op {transform.readonly}) {\n  transform.yield\n}",
    terminators: &[&YIELD],
    traits: Traits::SCRIPT.union(Traits::SYMBOL).union(Traits::ISOLATED),
    verify: Some(verify_sequence),
    ..function::FUNCTION
};

pub(crate) static YIELD: OpDef = OpDef {
    name: "transform.yield",
    summary: "Ends a sequence or an iteration of a script, and hands on its handles.",
    example: "transform.yield",
    syntax: Syntax::Custom {
        parse: |p, new| {
            let operands = p.operands()?;
            new.operands = Operand::values(&operands);
            p.attrs(new)?;
            if operands.is_empty() { Ok(()) } else { p.expect(":").and_then(|()| p.types_of(&operands)) }
        },
        print: |p, op| {
            _ = p.format(op, if p.ir.operands(op).is_empty() { " {attrs}" } else { " {0}{attrs} : {type 0}" }, &[])
        },
    },
    ..function::YIELD
};

const FAILURES: Enum = Enum { attr: "failure_propagation_mode", first: 1, words: &["propagate", "suppress"] };

pub(crate) static INCLUDE: OpDef = OpDef {
    name: "transform.include",
    summary: "Calls a named sequence. With `failures(suppress)`, a line of it that cannot be carried out is skipped.",
    example: "transform.include @tidy failures(propagate) (%function) : (!transform.any_op) -> ()",
    operands: &[many("arguments", ANY)],
    results: &[many("results", ANY)],
    attrs: &[
        required("target", SYMBOL),
        required(FAILURES.attr, I32),
        maybe("arg_attrs", DICTIONARIES),
        maybe("res_attrs", DICTIONARIES),
    ],
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.format(new, "{attr target} failures")?;
            FAILURES.parse(p, new, "()")?;
            p.format(new, "({0}){attrs} : {signature}")
        },
        print: |p, op| {
            let mode = FAILURES.word(p.ir, op).unwrap_or_default();
            p.format(op, " {attr target} failures(", &[]).text(mode).format(op, ") ({0})", &[]);
            print_end(p, op, &["target", FAILURES.attr]);
        },
    },
    verify: Some(|ir, op| FAILURES.verify(ir, op)),
    interfaces: Interfaces {
        symbol_use: Some(SymbolUse { attr: "target", verify: verify_include }),
        ..Interfaces::NONE
    },
    ..QUERY
};

pub(crate) const ZIP_SHORTEST: &str = "with_zip_shortest";

pub(crate) static FOREACH: OpDef = OpDef {
    name: "transform.foreach",
    summary: "Runs its body once for each op of a handle, with a handle to just that op.",
    example: "transform.foreach %loops : !transform.any_op {\n^bb0(%one: !transform.any_op):\n  transform.apply_licm to %one : !transform.any_op\n}",
    operands: &[many("targets", HANDLE)],
    results: &[many("results", HANDLE)],
    attrs: &[maybe(ZIP_SHORTEST, UNIT)],
    regions: Some(1),
    terminators: &[&YIELD],
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.format(new, FOREACH_FORMAT)?;
            if p.eat("->") {
                new.results = p.types()?;
            }
            p.region_with_implied_end(new, &[])?;
            p.attrs(new)
        },
        print: |p, op| {
            let terminator = !p.ir.results(op).is_empty();
            p.format(op, FOREACH_FORMAT, &[]).format(op, if terminator { " -> {result} " } else { " " }, &[]);
            p.region(op, 0, RegionParts { entry_arguments: true, terminator }).attrs(op, &[ZIP_SHORTEST]);
        },
    },
    verify: Some(|ir, op| {
        let body = ir.body(op).ok_or("needs a body")?;
        let is_same = |_: &Context, a, b| a == b;
        let arguments = ir.types(&ir.arguments(body));
        function::check_fit(
            ir,
            &arguments,
            &ir.types(ir.operands(op)),
            is_same,
            ("has the arguments", "its targets are"),
        )?;
        function::check_fit(
            ir,
            &yielded_types(ir, body),
            &ir.types(&ir.results(op)),
            is_same,
            ("yields", "its results are"),
        )
    }),
    ..QUERY
};

const FOREACH_FORMAT: &str = " {0}{unit with_zip_shortest} : {type 0}";

pub(crate) fn suppresses_failures(ir: &Ir, include: Op) -> bool {
    FAILURES.word(ir, include) == Some("suppress")
}

fn yielded_types(ir: &Ir, block: Block) -> List<Type> {
    ir.last_op(block).map(|end| ir.types(ir.operands(end))).unwrap_or_default()
}

fn is_marked(ir: &Ir, sequence: Op, argument: usize, mark: &str) -> bool {
    let attrs = ir.attr(sequence, "arg_attrs").and_then(|all| ir.as_dictionary(*ir.as_array(all)?.get(argument)?));
    attrs.is_some_and(|attrs| attrs.iter().any(|&(name, _)| ir.text(name) == mark))
}

type CalleeOf<'a> = &'a dyn Fn(Op) -> Option<Op>;

/// Whether this operand of a script's op may not be used after it.
pub(crate) fn consumes(ir: &Ir, callee_of: CalleeOf, op: Op, operand: usize) -> bool {
    if ir.is(op, &INCLUDE) {
        return callee_of(op).is_some_and(|callee| is_marked(ir, callee, operand, CONSUMED));
    }
    if ir.is(op, &FOREACH) {
        let argument = ir.body(op).and_then(|body| ir.arguments(body).get(operand).copied());
        return argument.is_some_and(|argument| is_consumed(ir, callee_of, argument));
    }
    operand == 0 && ir.has(op, Traits::CONSUMES)
}

fn is_consumed(ir: &Ir, callee_of: CalleeOf, handle: Value) -> bool {
    let consumes_it =
        |user| ir.operands(user).iter().enumerate().any(|(at, &it)| it == handle && consumes(ir, callee_of, user, at));
    ir.users(handle).any(consumes_it)
}

fn verify_sequence(ir: &Ir, op: Op) -> Result<(), String> {
    function::verify_signature_attrs(ir, op)?;
    if ir.parent(op).is_some_and(|module| !ir.is_opaque(module) && ir.attr(module, HOLDS_SCRIPTS).is_none()) {
        return Err(format!("must stand in a `module attributes {{{HOLDS_SCRIPTS}}}`"));
    }
    let (inputs, results) = ir.function_signature(op);
    if (0..inputs.len()).any(|at| is_marked(ir, op, at, CONSUMED) && is_marked(ir, op, at, READ_ONLY)) {
        return Err("has an argument that is marked both consumed and readonly".into());
    }
    let Some(body) = ir.body(op) else { return verify_marks(ir, op) };
    let arguments = ir.arguments(body);
    function::check_fit(ir, &ir.types(&arguments), inputs, |_, a, b| a == b, ("has the arguments", "its type says"))?;
    function::check_fit(ir, &yielded_types(ir, body), results, |_, a, b| a == b, ("yields", "is declared to yield"))?;
    let symbols = LazyCell::new(|| SymbolTable::of_module(ir, ir.parent(op).unwrap_or(op)));
    let callee_of = |include| symbols.target(ir, include);
    // An unmarked argument promises nothing; only a sequence that is included needs its marks.
    match (0..inputs.len()).find(|&at| is_marked(ir, op, at, READ_ONLY) && is_consumed(ir, &callee_of, arguments[at])) {
        Some(at) => Err(format!("consumes its argument {}, so that must be marked `{{{CONSUMED}}}`", at + 1)),
        None => Ok(()),
    }
}

/// A caller cannot see what happens to its handles, so the sequence must say.
fn verify_marks(ir: &Ir, sequence: Op) -> Result<(), String> {
    let is_unmarked = |&at: &usize| !is_marked(ir, sequence, at, CONSUMED) && !is_marked(ir, sequence, at, READ_ONLY);
    match (0..ir.function_signature(sequence).0.len()).find(is_unmarked) {
        Some(at) => Err(format!(
            "needs argument {} of `@{}` to be marked `{{{CONSUMED}}}` or `{{{READ_ONLY}}}`",
            at + 1,
            ir.symbol_text(sequence)
        )),
        None => Ok(()),
    }
}

fn verify_include(ir: &Ir, op: Op, callee: Op) -> Result<(), String> {
    function::verify_call(ir, op, callee, &NAMED_SEQUENCE, |cx, a, b| a == b || is_handle(cx, a) && is_handle(cx, b))?;
    function::check_fit(
        ir,
        &ir.types(ir.operands(op)),
        ir.function_signature(callee).0,
        |_, a, b| a == b,
        ("passes", "the sequence takes"),
    )?;
    if ir.ancestors(op).any(|around| around == callee) {
        return Err("calls the sequence that it stands in, and a script may not be recursive".into());
    }
    verify_marks(ir, callee)
}
