//! The ops that find payload ops and look at them. None changes the payload.

use super::*;

const INTERFACE: Enum =
    Enum { attr: "interface", first: 0, words: &["LinalgOp", "TilingInterface", "LoopLikeInterface"] };
pub(crate) const RESULT_TYPE: &str = "filter_result_type";
pub(crate) const OPERAND_TYPES: &str = "filter_operand_types";

pub(crate) static MATCH: OpDef = OpDef {
    name: "transform.structured.match",
    summary: "Finds the ops inside its target that have one of these names, this interface or these attributes. Inner ops come first. To find none is no error.",
    example: "%found = transform.structured.match ops{[\"linalg.matmul\"]} in %root : (!transform.any_op) -> !transform.any_op",
    attrs: &[
        maybe(
            "ops",
            Constraint::new("an array of strings", |cx, attr| is_array_of(cx, attr, |it| STRING.holds(cx, it))),
        ),
        maybe(INTERFACE.attr, I32),
        maybe("op_attrs", DICTIONARY),
        maybe(RESULT_TYPE, Constraint::new("a type", |cx, attr| cx.as_type(attr).is_some())),
        maybe(
            OPERAND_TYPES,
            Constraint::new("an array of types", |cx, attr| is_array_of(cx, attr, |it| cx.as_type(it).is_some())),
        ),
    ],
    syntax: Syntax::Custom { parse: parse_match, print: print_match },
    verify: Some(|ir, op| INTERFACE.verify(ir, op)),
    ..QUERY
};

pub(super) const DICTIONARY: Constraint<Attr> =
    Constraint::new("a dictionary", |cx, attr| cx.as_dictionary(attr).is_some());

fn is_array_of(cx: &Context, attr: Attr, test: impl Fn(Attr) -> bool) -> bool {
    cx.as_array(attr).is_some_and(|elements| elements.iter().copied().all(test))
}

pub(crate) fn wanted_interface(ir: &Ir, op: Op) -> Option<&'static str> {
    INTERFACE.word(ir, op)
}

fn parse_match(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    if p.eat("ops") {
        p.expect("{")?;
        new.attrs.push(("ops", p.attr()?));
        p.expect("}")?;
    }
    if p.eat("interface") {
        INTERFACE.parse(p, new, "{}")?;
    }
    if p.eat("attributes") {
        new.attrs.push(("op_attrs", p.attr()?));
    }
    for filter in [RESULT_TYPE, OPERAND_TYPES] {
        if p.eat(filter) {
            p.expect("=")?;
            new.attrs.push((filter, p.attr()?));
        }
    }
    p.format(new, "in {0}{attrs} : {signature}")
}

fn print_match(p: &mut Printer, op: Op) {
    let ir = p.ir;
    if let Some(names) = ir.attr(op, "ops") {
        p.text(" ops{").attr(names).text("}");
    }
    if let Some(interface) = wanted_interface(ir, op) {
        p.text(" interface{").text(interface).text("}");
    }
    if let Some(attrs) = ir.attr(op, "op_attrs") {
        p.text(" attributes ").attr(attrs);
    }
    for filter in [RESULT_TYPE, OPERAND_TYPES] {
        if let Some(types) = ir.attr(op, filter) {
            p.text(" ").text(filter).text(" = ").attr(types);
        }
    }
    print_end(p.format(op, " in {0}", &[]), op, &["ops", INTERFACE.attr, "op_attrs", RESULT_TYPE, OPERAND_TYPES]);
}

pub(crate) static CAST: OpDef = OpDef {
    name: "transform.cast",
    summary: "The same ops under another type of handle. It fails if they are not what that type promises.",
    example: "%typed = transform.cast %loop : !transform.any_op to !transform.op<\"scf.for\">",
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    ..QUERY
};

pub(crate) static SPLIT_HANDLE: OpDef = OpDef {
    name: "transform.split_handle",
    summary: "One handle for each op of its operand, which must hold as many ops as there are results.",
    example: "%inner, %outer = transform.split_handle %loops : (!transform.any_op) -> (!transform.any_op, !transform.any_op)",
    results: &[many("results", HANDLE)],
    attrs: &[
        defaulted("pass_through_empty_handle", FLAG, "true"),
        defaulted("fail_on_payload_too_small", FLAG, "true"),
        maybe("overflow_result", I64),
    ],
    verify: Some(|ir, op| match number(ir, op, "overflow_result") {
        Some(result) if !(0..ir.results(op).len() as i64).contains(&result) => {
            Err("needs `overflow_result` to be the number of a result".into())
        }
        _ => Ok(()),
    }),
    ..QUERY
};

pub(crate) static MERGE_HANDLES: OpDef = OpDef {
    name: "transform.merge_handles",
    summary: "One handle to the ops of all its operands, in order. With `deduplicate`, each op comes once.",
    example: "%both = transform.merge_handles %matmul, %fill : !transform.any_op",
    operands: &[many("handles", HANDLE)],
    attrs: &[maybe("deduplicate", UNIT)],
    traits: Traits::SAME_TYPES,
    syntax: Syntax::Format("{unit deduplicate} {0}{attrs} : {result}"),
    verify: Some(|ir, op| if ir.operands(op).is_empty() { Err("needs at least 1 operand".into()) } else { Ok(()) }),
    ..QUERY
};

pub(crate) static GET_PARENT_OP: OpDef = OpDef {
    name: "transform.get_parent_op",
    summary: "For each op of its target, the nearest op around it that fits. `isolated_from_above` finds its function.",
    example: "%around = transform.get_parent_op %matmul {isolated_from_above} : (!transform.any_op) -> !transform.any_op",
    attrs: &[
        maybe("isolated_from_above", UNIT),
        maybe("allow_empty_results", UNIT),
        maybe("op_name", STRING),
        maybe("deduplicate", UNIT),
        defaulted("nth_parent", POSITIVE, "1 : i64"),
    ],
    ..QUERY
};

pub(crate) static GET_PRODUCER_OF_OPERAND: OpDef = OpDef {
    name: "transform.get_producer_of_operand",
    summary: "For each op of its target, the op that defines this operand of it. Operands count from 0.",
    example: "%producer = transform.get_producer_of_operand %matmul[2] : (!transform.any_op) -> !transform.any_op",
    attrs: &[required("operand_number", I64)],
    syntax: Syntax::Format(" {0}[{attr operand_number}]{attrs} : {signature}"),
    ..QUERY
};

pub(crate) static PRINT: OpDef = OpDef {
    name: "transform.print",
    summary: "Shows the ops of a handle as they are now, or else the whole payload. Here that is a remark.",
    example: "transform.print %matmul {name = \"before tiling\"} : !transform.any_op",
    operands: &[optional("target", HANDLE)],
    attrs: &[
        maybe("name", STRING),
        maybe("assume_verified", UNIT),
        maybe("use_local_scope", UNIT),
        maybe("skip_regions", UNIT),
    ],
    syntax: Syntax::Custom {
        parse: |p, new| p.format(new, if p.at_value() && !p.at_next_op() { TARGET_AND_TYPE } else { "{attrs}" }),
        print: |p, op| _ = p.format(op, if p.ir.operands(op).is_empty() { " {attrs}" } else { TARGET_AND_TYPE }, &[]),
    },
    ..IN_PLACE
};

pub(super) const TARGET_AND_TYPE: &str = " {0}{attrs} : {type 0}";

pub(crate) static EMIT_REMARK_AT: OpDef = OpDef {
    name: "transform.debug.emit_remark_at",
    summary: "Makes a remark at each op of a handle, which shows what a match has found.",
    example: "transform.debug.emit_remark_at %matmul, \"found\" : !transform.any_op",
    attrs: &[required("message", STRING)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let target = p.operand()?;
            p.expect(",")?;
            new.operands.push(target.value);
            new.attrs.push(("message", p.cx.string_attr(&p.string()?)));
            p.attrs(new)?;
            p.expect(":")?;
            p.types_of(&[target])
        },
        print: |p, op| _ = p.format(op, " {0}, {attr message}{attrs} : {type 0}", &[]),
    },
    ..IN_PLACE
};
