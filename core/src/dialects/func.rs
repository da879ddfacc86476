//! Functions with fixed types.

use super::function::{self, verify_call, verify_return};
use super::library;
use crate::interpret::Semantics;
use crate::ir::signature::{AttrSpec, DICTIONARIES, FUNCTION_TYPE, STRING, SYMBOL, UNIT, VISIBILITY, maybe, required};
use crate::ir::{Dialect, Interfaces, OpDef, SymbolUse, Traits};

pub(crate) static DIALECT: Dialect = Dialect { ops: &[&FUNC, &CALL, &RETURN], types: &[] };

const NO_INLINE: AttrSpec = maybe("no_inline", UNIT);

pub(crate) static FUNC: OpDef = OpDef {
    name: "func.func",
    summary: "Defines a function. Its body sees only its arguments, and no value from outside.",
    example: "func.func @first(%a: f64, %b: f64) -> f64 {\n  return %a : f64\n}",
    attrs: &[
        required("sym_name", STRING),
        required("function_type", FUNCTION_TYPE),
        maybe("sym_visibility", VISIBILITY),
        maybe("arg_attrs", DICTIONARIES),
        maybe("res_attrs", DICTIONARIES),
        NO_INLINE,
    ],
    traits: function::FUNCTION.traits.union(Traits::DEFAULT_DIALECT),
    ..function::FUNCTION
};

pub(crate) static CALL: OpDef = OpDef {
    name: "func.call",
    summary: "Calls a function by name. The types must be exactly those of the function.",
    example: "%r = func.call @f(%x) : (f64) -> f64",
    attrs: &[required("callee", SYMBOL), maybe("arg_attrs", DICTIONARIES), maybe("res_attrs", DICTIONARIES), NO_INLINE],
    interfaces: Interfaces {
        symbol_use: Some(SymbolUse {
            attr: "callee",
            verify: |ir, call, callee| verify_call(ir, call, callee, &FUNC, |_, a, b| a == b),
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::CallOrLibrary(library::call),
    ..function::CALL
};

pub(crate) static RETURN: OpDef = OpDef {
    name: "func.return",
    summary: "Ends a function, and hands its operands to the caller.",
    example: "return %x : f64",
    parents: &["func.func"],
    verify: Some(|ir, op| verify_return(ir, op, |_, a, b| a == b)),
    ..function::RETURN
};
