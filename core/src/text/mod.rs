//! MLIR's text, in both directions. Whatever is printed exactly reads back as the same IR.

mod format;
pub(crate) mod lexer;
mod names;
pub(crate) mod outdated;
pub(crate) mod parser;
mod printer;
pub(crate) mod run_lines;
pub(crate) mod script;

pub(crate) use format::Format;
pub(crate) use names::{Names, readable_labels};
pub(crate) use parser::{Argument, Leniency, Operand, Parsed, Parser, parse, parse_into, read};
pub(crate) use printer::{Listing, Printer, RegionParts, print, print_apart, print_op};

use crate::diagnostic::Diagnostic;
use crate::ir::{Context, Ir, List, NewOp, Op, OpInfo, Type};

/// How an op is written after its name, in custom form.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    /// A format string, which drives both parser and printer. See [`format`].
    Format(&'static str),
    /// A format that leaves out the result's type, and the way to work it out from the operands' types.
    Inferred(&'static str, ResultType),
    Custom {
        parse: fn(&mut Parser, &mut NewOp) -> Parsed<()>,
        print: fn(&mut Printer, Op),
    },
    /// It has only the generic form.
    Generic,
}

/// An op's [`Syntax`] as the registry keeps it, with its format parsed.
#[allow(clippy::large_enum_variant, reason = "there is one for each kind of op, and most are formats")]
pub(crate) enum Assembly {
    Format {
        format: Format,
        result_type: Option<ResultType>,
    },
    Custom {
        parse: fn(&mut Parser, &mut NewOp) -> Parsed<()>,
        print: fn(&mut Printer, Op),
    },
    /// An op that it cannot print takes the generic form.
    Partial {
        parse: fn(&mut Parser, &mut NewOp) -> Parsed<()>,
        print: fn(&mut Printer, Op),
        can_print: fn(&Ir, Op) -> bool,
    },
}

type ResultType = fn(&Context, &[Type]) -> Type;

impl From<Syntax> for Assembly {
    fn from(syntax: Syntax) -> Assembly {
        match syntax {
            Syntax::Format(text) => Assembly::Format { format: Format::new(text), result_type: None },
            Syntax::Inferred(text, infer) => Assembly::Format { format: Format::new(text), result_type: Some(infer) },
            Syntax::Custom { parse, print } => Assembly::Custom { parse, print },
            Syntax::Generic => Assembly::Partial {
                parse: |p, _| {
                    Err(Diagnostic::error(p.here(), "this op has only the generic form, with its name in quotes"))
                },
                print: |_, _| {},
                can_print: |_, _| false,
            },
        }
    }
}

impl Assembly {
    /// The error completes "the format of this op …".
    pub fn check(&self, info: &OpInfo) -> Result<(), String> {
        match self {
            Assembly::Format { format, .. } => format.check(info),
            Assembly::Custom { .. } | Assembly::Partial { .. } => Ok(()),
        }
    }
}

/// How a dialect's type is written after its name. Both functions deal in its parameters and its number.
#[derive(Clone, Copy)]
pub(crate) struct TypeSyntax {
    pub parse: fn(&mut Parser) -> Parsed<TypeParameters>,
    pub print: fn(&Context, &[Type], i64) -> String,
}

type TypeParameters = (List<Type>, i64);
