//! Functions, calls and branches.

use super::attributes::{string, unit, unsupported};
use super::globals::{LINKAGE, LINKAGE_NAME, linkage, parse_linkage};
use super::{FUNCTION_TYPE, VALUE, ellipsis, function_type, only_default, parameters};
use crate::diagnostic::Diagnostic;
use crate::dialects::arith::LLVM_FASTMATH;
use crate::dialects::cf::{self, switch};
use crate::dialects::function::{self, check_fit, verify_return};
use crate::dialects::library;
use crate::interpret::Semantics;
use crate::ir::signature::{
    ARRAY, AttrSpec, BOOL, CASE_SIZES, Constraint, DICTIONARIES, FLAG, I64, STRING, SYMBOL, VISIBILITY, many, maybe,
    one, optional, required,
};
use crate::ir::{Attr, AttrKind, Context, Interfaces, Ir, NewOp, Op, OpDef, SymbolUse, Traits, Type};
use crate::text::{Operand, Parsed, Parser, Printer, RegionParts, Syntax};

const SIGNATURE: Constraint<Attr> = Constraint::new("an `!llvm.func<…>`", |cx, attr| {
    cx.as_type(attr).is_some_and(|ty| cx.dialect_parts(ty, &FUNCTION_TYPE).is_some())
});
const CONVENTION: AttrSpec = only_default("CConv", "#llvm.cconv<ccc>");
/// A call of a variadic function repeats the function's type.
pub(crate) const VARARG: &str = "var_callee_type";

pub(crate) static FUNC: OpDef = OpDef {
    name: "llvm.func",
    summary: "Defines a function with at most one result. With no body, it declares one that a library has, such as `malloc`.",
    example: "llvm.func @printf(!llvm.ptr, ...) -> i32",
    attrs: &[
        required("sym_name", STRING),
        required("function_type", SIGNATURE),
        maybe("sym_visibility", VISIBILITY),
        LINKAGE,
        CONVENTION,
        only_default("unnamed_addr", "0 : i64"),
        only_default("visibility_", "0 : i64"),
        maybe("arg_attrs", DICTIONARIES),
        maybe("res_attrs", DICTIONARIES),
        maybe("passthrough", ARRAY),
        maybe("alignment", I64),
        maybe("function_entry_count", I64),
        unit("dso_local"),
        unit("convergent"),
        unit("no_inline"),
        unit("always_inline"),
        unit("inline_hint"),
        unit("no_unwind"),
        unit("will_return"),
        unit("optimize_none"),
        string("section"),
        string("garbageCollector"),
        string("target_cpu"),
        string("tune_cpu"),
        maybe("no_infs_fp_math", FLAG),
        maybe("no_nans_fp_math", FLAG),
        maybe("no_signed_zeros_fp_math", FLAG),
        unsupported("comdat"),
        unsupported("personality"),
        unsupported("memory_effects"),
    ],
    syntax: Syntax::Custom { parse: parse_function, print: print_function },
    verify: Some(verify_function),
    ..function::FUNCTION
};

pub(crate) static CALL: OpDef = OpDef {
    name: "llvm.call",
    summary: "Calls a function by name. `vararg` gives the type of one that takes any number of arguments, as `printf` does.",
    example: "llvm.call @free(%p) : (!llvm.ptr) -> ()",
    operands: &[
        many("arguments", VALUE),
        many("operand bundles", Constraint::new("absent, being unsupported", |_, _| false)),
    ],
    results: &[optional("result", VALUE)],
    attrs: &[
        required("callee", SYMBOL),
        maybe(VARARG, SIGNATURE),
        LLVM_FASTMATH,
        CONVENTION,
        only_default("TailCallKind", "#llvm.tailcallkind<none>"),
        only_default("op_bundle_sizes", "array<i32>"),
        maybe("arg_attrs", DICTIONARIES),
        maybe("res_attrs", DICTIONARIES),
        unit("convergent"),
        unit("no_inline"),
        unit("always_inline"),
        unit("inline_hint"),
        unit("no_unwind"),
        unit("will_return"),
        unsupported("access_groups"),
        unsupported("alias_scopes"),
        unsupported("noalias_scopes"),
        unsupported("tbaa"),
        unsupported("memory_effects"),
        unsupported("op_bundle_tags"),
    ],
    syntax: Syntax::Custom { parse: parse_call, print: print_call },
    interfaces: Interfaces { symbol_use: Some(SymbolUse { attr: "callee", verify: verify_call }), ..Interfaces::NONE },
    semantics: Semantics::CallOrLibrary(library::call),
    ..function::CALL
};

pub(crate) static RETURN: OpDef = OpDef {
    name: "llvm.return",
    summary: "Ends a function, and hands at most one value to the caller. Several results travel in a struct.",
    example: "llvm.return %x : f64",
    operands: &[optional("operand", VALUE)],
    parents: &["llvm.func", "llvm.mlir.global"],
    verify: Some(|ir, op| match ir.parent(op).is_some_and(|parent| ir.is(parent, &FUNC)) {
        true => verify_return(ir, op, |_, a, b| a == b),
        false => Ok(()),
    }),
    ..function::RETURN
};

pub(crate) static BR: OpDef = OpDef {
    name: "llvm.br",
    summary: "Jumps to a block. In LLVM IR, each argument of that block becomes a `phi`.",
    example: "llvm.br ^next(%x : f64)",
    operands: &[many("arguments", VALUE)],
    attrs: &[unsupported("loop_annotation")],
    patterns: &[],
    ..cf::BR
};

pub(crate) static COND_BR: OpDef = OpDef {
    name: "llvm.cond_br",
    summary: "Jumps to its first block if the condition holds, and else to its second.",
    example: "llvm.cond_br %flag, ^next(%x : f64), ^next(%y : f64)",
    operands: &[
        one("condition", BOOL),
        many("first block's arguments", VALUE),
        many("second block's arguments", VALUE),
    ],
    attrs: &[cf::BRANCH_WEIGHTS, unsupported("loop_annotation")],
    patterns: &[],
    ..cf::COND_BR
};

pub(crate) static SWITCH: OpDef = OpDef {
    name: "llvm.switch",
    summary: "Jumps to the block of the case that equals its operand, or else to the block before the list.",
    example: "llvm.switch %n : i32, ^next(%x : f64) [\n  7: ^next(%y : f64)\n]",
    syntax: Syntax::Custom {
        parse: |p, new| {
            let flag = switch::parse_flag(p)?;
            let default = switch::parse_edge(p)?;
            let (values, ways): (Vec<_>, Vec<_>) = p.bracketed("[]", switch::parse_case)?.into_iter().unzip();
            *new = switch::describe(p.cx, new.kind, flag, &values, &[vec![default], ways].concat());
            p.attrs(new)
        },
        print: |p, op| {
            let values = cf::case_values(p.ir, op);
            switch::print_edge(p.format(op, " {0} : {type 0}, ", &[]), op, 0).text(" [");
            for (case, value) in values.into_iter().enumerate() {
                p.text(if case == 0 { "" } else { "," }).line(op).text("  ").display(value).text(": ");
                switch::print_edge(p, op, case + 1);
            }
            p.line(op).text("]").attrs(op, &[switch::CASE_VALUES, CASE_SIZES]);
        },
    },
    patterns: &[],
    ..cf::SWITCH
};

pub(crate) const UNREACHED: &str = "the run has come to an `llvm.unreachable`";

pub(crate) static UNREACHABLE: OpDef = OpDef {
    name: "llvm.unreachable",
    summary: "Ends a block whose end no run comes to, such as one that calls `abort`.",
    example: "llvm.unreachable",
    traits: Traits::TERMINATOR,
    semantics: Semantics::Execute(|_, _| Err(UNREACHED.into())),
    ..OpDef::DEFAULT
};

pub(crate) fn type_of_function(ir: &Ir, function: Op) -> Type {
    ir.required(function, "function_type", Context::as_type)
}

pub(crate) fn is_variadic(ir: &Ir, function: Op) -> bool {
    ir.dialect_parts(type_of_function(ir, function), &FUNCTION_TYPE).is_some_and(|(_, variadic)| variadic != 0)
}

fn verify_function(ir: &Ir, op: Op) -> Result<(), String> {
    function::verify_signature_attrs(ir, op)?;
    match ["no_inline", "always_inline", "optimize_none"].map(|name| ir.attr(op, name).is_some()) {
        _ if ir.body(op).is_none() => {}
        [true, true, _] => return Err("cannot be both `no_inline` and `always_inline`".into()),
        [false, _, true] => return Err("needs `no_inline` along with `optimize_none`".into()),
        _ => {}
    }
    let Some(entry) = ir.body(op) else {
        return if linkage(ir, op) == "external" {
            Ok(())
        } else {
            Err("has no body, so it must be `external`".into())
        };
    };
    if is_variadic(ir, op) {
        return Err("with both `...` and a body is unsupported".into());
    }
    let arguments = ir.types(&ir.arguments(entry));
    check_fit(ir, &arguments, ir.function_signature(op).0, |_, a, b| a == b, ("has the arguments", "its type says"))
}

fn verify_call(ir: &Ir, call: Op, callee: Op) -> Result<(), String> {
    if !ir.is(callee, &FUNC) {
        return Err(format!("must call an `llvm.func`, not a `{}`", ir.op_name(callee)));
    }
    let vararg = is_variadic(ir, callee).then(|| type_of_function(ir, callee));
    if ir.attr(call, VARARG).and_then(|attr| ir.as_type(attr)) != vararg {
        return Err(vararg.map_or("has `vararg`, but the function has no `...`".into(), |ty| {
            format!("needs `vararg({})`, as the function has `...`", ir.format_type(ty))
        }));
    }
    let (inputs, results) = ir.function_signature(callee);
    let mut given = ir.types(ir.operands(call));
    given.truncate(if vararg.is_some() { inputs.len() } else { usize::MAX });
    check_fit(ir, &given, inputs, |_, a, b| a == b, ("passes", "the function takes"))?;
    check_fit(ir, &ir.types(&ir.results(call)), results, |_, a, b| a == b, ("expects", "the function returns"))
}

/// `internal @name(%a: f32, ...) -> f32 attributes {…} { body }`
fn parse_function(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let cx = p.cx;
    parse_linkage(p, new);
    new.attrs.push(("sym_name", cx.make_attr(AttrKind::String(p.symbol()?))));
    let start = p.here();
    let mut arguments = Vec::new();
    let (inputs, is_variadic) = parameters(p, |p| {
        let argument = p.at_value().then(|| p.typed_argument(false)).transpose()?;
        arguments.extend(argument);
        let ty = argument.map_or_else(|| p.ty(), |argument| Ok(argument.ty))?;
        if p.at("{") { Err(p.unsupported(p.here(), "an attribute on an argument of an `llvm.func`")) } else { Ok(ty) }
    })?;
    let results = p.arrow()?;
    let complain = |why: String| Diagnostic::error(p.since(start), why);
    if results.len() > 1 {
        return Err(complain("an LLVM function has at most one result; several go in a struct".into()));
    }
    if !arguments.is_empty() && arguments.len() != inputs.len() {
        return Err(complain("either all arguments have names, or none".into()));
    }
    if let Some(&ty) = inputs.iter().chain(&results).find(|&&ty| cx.is_opaque_type(ty)) {
        return Err(p.unsupported(p.since(start), &format!("an `llvm.func` with the type `{}`", cx.format_type(ty))));
    }
    (FUNCTION_TYPE.verify)(cx, &[cx.function_type(&inputs, &results)]).map_err(complain)?;
    new.attrs.push(("function_type", cx.type_attr(function_type(cx, &inputs, results.first().copied(), is_variadic))));
    p.attrs_after_keyword(new)?;
    if p.at("{") {
        return p.region(new, &arguments).map(drop);
    }
    new.regions.push(p.ir.create_region());
    Ok(())
}

fn print_function(p: &mut Printer, op: Op) {
    let ir = p.ir;
    if linkage(ir, op) != "external" {
        p.text(" ").text(linkage(ir, op));
    }
    let (inputs, results) = ir.function_signature(op);
    p.text(" ").symbol(ir.required(op, "sym_name", Context::as_name)).text("(");
    match ir.body(op) {
        Some(entry) => {
            p.list(ir.arguments(entry), |p, argument| p.typed_argument(argument).argument_location(argument))
        }
        None => p.types(inputs),
    };
    p.text(ellipsis(inputs, is_variadic(ir, op))).text(")").arrow(results);
    p.attrs_after(" attributes ", op, &["sym_name", "function_type", LINKAGE_NAME]);
    if ir.body(op).is_some() {
        p.text(" ").region(op, 0, RegionParts::OPS);
    }
}

/// `@name(%a) vararg(!llvm.func<…>) {…} : (f32) -> i32`
fn parse_call(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    if p.at_value() {
        return Err(p.unsupported(p.here(), "a call through a pointer"));
    }
    new.attrs.push(("callee", p.cx.make_attr(AttrKind::Symbol(p.symbol()?))));
    let arguments = p.bracketed("()", Parser::operand)?;
    new.push_segment(&Operand::values(&arguments));
    new.push_segment(&[]);
    if p.eat("vararg") {
        p.expect("(")?;
        new.attrs.push((VARARG, p.cx.type_attr(p.ty()?)));
        p.expect(")")?;
    }
    p.attrs(new)?;
    p.expect(":")?;
    p.signature_of(&arguments).map(|results| new.results = results)
}

fn print_call(p: &mut Printer, op: Op) {
    p.format(op, " {attr callee}({0})", &[]);
    if p.ir.attr(op, VARARG).is_some() {
        p.format(op, " vararg({attr var_callee_type})", &[]);
    }
    p.format(op, "{attrs} : {signature}", &["callee", VARARG]);
}
