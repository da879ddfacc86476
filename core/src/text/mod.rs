//! MLIR's text, in both directions. Whatever is printed exactly reads back as the same IR.

mod format;
pub(crate) mod lexer;
mod names;
mod parser;
mod printer;

pub(crate) use names::Names;
pub(crate) use parser::{Argument, Operand, Parsed, Parser, parse};
pub(crate) use printer::{Listing, Printer, RegionParts, print, print_op};

use crate::ir::{Context, List, NewOp, Op, Type};

/// How an op is written after its name, in custom form.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    /// A format string, which drives both parser and printer. See [`format`].
    Format(&'static str),
    /// A format that leaves out the result's type, and the way to work it out from the operands' types.
    Inferred(&'static str, fn(&Context, &[Type]) -> Type),
    Custom {
        parse: fn(&mut Parser, &mut NewOp) -> Parsed<()>,
        print: fn(&mut Printer, Op),
    },
}

/// How a dialect's type is written after its name. Both functions deal in its parameters and its number.
pub(crate) struct TypeSyntax {
    pub parse: fn(&mut Parser) -> Parsed<TypeParameters>,
    pub spell: fn(&Context, &[Type], i64) -> String,
}

type TypeParameters = (List<Type>, i64);
