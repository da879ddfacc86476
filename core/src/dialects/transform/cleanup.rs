//! The ops that run a whole pass on their target.

use super::*;
use crate::text::RegionParts;

pub(crate) static APPLY_CSE: OpDef = OpDef {
    name: "transform.apply_cse",
    summary: "Runs common subexpression elimination inside each op.",
    example: "transform.apply_cse to %function : !transform.any_op",
    ..IN_PLACE
};

pub(crate) static APPLY_DCE: OpDef = OpDef {
    name: "transform.apply_dce",
    summary: "Removes the dead ops inside each op.",
    example: "transform.apply_dce to %function : !transform.any_op",
    ..IN_PLACE
};

pub(crate) static APPLY_PATTERNS: OpDef = OpDef {
    name: "transform.apply_patterns",
    summary: "Runs the greedy driver inside each op, with the patterns that its region lists. It folds and removes dead ops in any case.",
    example: "transform.apply_patterns to %function {\n  transform.apply_patterns.canonicalization\n} : !transform.any_op",
    attrs: &[
        maybe("apply_cse", UNIT),
        defaulted("max_iterations", I64, "-1 : i64"),
        defaulted("max_num_rewrites", I64, "-1 : i64"),
    ],
    regions: Some(1),
    traits: Traits::COLLECTS,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.expect("to")?;
            let target = p.operand()?;
            new.operands.push(target.value);
            p.region(new, &[])?;
            p.attrs(new)?;
            p.expect(":")?;
            p.types_of(&[target])
        },
        print: |p, op| {
            _ = p.format(op, " to {0} ", &[]).region(op, 0, RegionParts::OPS).format(op, "{attrs} : {type 0}", &[])
        },
    },
    verify: Some(|ir, op| {
        match ir.children(op).find(|&inner| !ir.is(inner, &CANONICALIZATION) && !ir.is_opaque(inner)) {
            Some(inner) => Err(format!("may only list patterns, and `{}` is none", ir.op_name(inner))),
            None => Ok(()),
        }
    }),
    ..IN_PLACE
};

pub(crate) static CANONICALIZATION: OpDef = OpDef {
    name: "transform.apply_patterns.canonicalization",
    summary: "Stands for all the patterns that `canonicalize` tries.",
    example: "transform.apply_patterns.canonicalization",
    effects: Effects::Unknown,
    ..OpDef::DEFAULT
};

pub(crate) static APPLY_REGISTERED_PASS: OpDef = OpDef {
    name: "transform.apply_registered_pass",
    summary: "Runs the pass of this name on each op.",
    example: "%tidied = transform.apply_registered_pass \"canonicalize\" to %function\n  : (!transform.any_op) -> !transform.any_op",
    attrs: &[required("pass_name", STRING), defaulted("options", DICTIONARY, "{}")],
    syntax: Syntax::Custom {
        parse: |p, new| {
            new.attrs.push(("pass_name", p.cx.string_attr(&p.string()?)));
            if p.eat("with") {
                p.literal("options =")?;
                new.attrs.push(("options", p.attr()?));
            }
            p.format(new, "to {0}{attrs} : {signature}")
        },
        print: |p, op| {
            let ir = p.ir;
            p.format(op, " {attr pass_name}", &[]);
            if let Some(options) = ir.attr(op, "options").and_then(|attr| ir.as_dictionary(attr)) {
                p.text(" with options = {").list(options, |p, &(name, value)| {
                    p.attr(ir.make_attr(AttrKind::String(name))).text(" = ");
                    match ir.as_array(value) {
                        Some(elements) => p.text("[").list(elements, |p, &element| p.attr(element)).text("]"),
                        None => p.attr(value),
                    }
                });
                p.text("}");
            }
            print_end(p.format(op, " to {0}", &[]), op, &["pass_name", "options"]);
        },
    },
    ..REWRITE
};

const LAYOUT: Enum = Enum {
    attr: "function_boundary_type_conversion",
    first: 0,
    words: &["InferLayoutMap", "IdentityLayoutMap", "FullyDynamicLayoutMap"],
};

pub(crate) static ONE_SHOT_BUFFERIZE: OpDef = OpDef {
    name: "transform.bufferization.one_shot_bufferize",
    summary: "Runs `one-shot-bufferize` on each function or module, so that the rest of the script works on buffers.",
    example: "%on_buffers = transform.bufferization.one_shot_bufferize %function\n  : (!transform.any_op) -> !transform.any_op",
    attrs: &[
        maybe(LAYOUT.attr, I32),
        defaulted("allow_return_allocs_from_loops", FLAG, "false"),
        defaulted("allow_unknown_ops", FLAG, "false"),
        defaulted("bufferize_function_boundaries", FLAG, "false"),
        defaulted("dump_alias_sets", FLAG, "false"),
        defaulted("test_analysis_only", FLAG, "false"),
        defaulted("print_conflicts", FLAG, "false"),
        defaulted("check_parallel_regions", FLAG, "true"),
        defaulted("memcpy_op", STRING, "\"memref.copy\""),
    ],
    syntax: Syntax::Custom {
        parse: |p, new| {
            if p.eat("layout") {
                LAYOUT.parse(p, new, "{}")?;
            }
            p.format(new, "{0}{attrs} : {signature}")
        },
        print: |p, op| {
            if let Some(layout) = LAYOUT.word(p.ir, op) {
                p.text(" layout{").text(layout).text("}");
            }
            print_end(p.format(op, " {0}", &[]), op, &[LAYOUT.attr]);
        },
    },
    verify: Some(|ir, op| match text(ir, op, "memcpy_op") {
        None | Some("linalg.copy") => LAYOUT.verify(ir, op),
        Some(_) => Err("needs `memcpy_op` to be \"memref.copy\" or \"linalg.copy\"".into()),
    }),
    ..REWRITE
};

/// As the pass's option `function-boundary-type-conversion` says it.
pub(crate) fn boundary_layout(ir: &Ir, op: Op) -> &'static str {
    match LAYOUT.word(ir, op) {
        Some("IdentityLayoutMap") => "identity-layout-map",
        Some("FullyDynamicLayoutMap") => "fully-dynamic-layout-map",
        _ => "infer-layout-map",
    }
}
