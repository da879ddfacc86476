//! MLIRGen: turns the syntax tree into ops of the toy dialect, and checks names, kinds and argument counts on the way.

mod call_order;
mod calls;
mod expressions;
mod structs;

use super::ast::{Declaration, DeclaredType, Function, Ident, Module, Statement, StatementKind};
use super::shape_check::{Carets, check_shapes};
use crate::diagnostic::Diagnostic;
use crate::dialects::{builtin, toy};
use crate::ir::{Block, Context, InsertionPoint, Ir, Label, List, Loc, NewOp, Op, Value};
use crate::limits;
use crate::sort::SharedSort;
use crate::source::Span;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use structs::{Kind, Structs};

/// A chapter of the tutorial, from 1 to 7. The early ones generate slightly different functions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chapter(pub u8);

impl Chapter {
    pub const LAST: Chapter = Chapter(7);
}

pub(crate) struct Generated {
    pub ir: Ir,
    /// Source that stands for something without having made it, such as a use of a variable.
    pub references: Vec<(Span, Meaning)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Op(Op),
    Value(Value),
}

pub(crate) fn generate(
    context: &Rc<Context>,
    text: &str,
    module: &Module,
    chapter: Chapter,
) -> Result<Generated, Vec<Diagnostic>> {
    let mut ir = Ir::new(Rc::clone(context));
    let (region, top_level) = ir.create_body(&[], Loc::Unknown);
    let module_op = ir.create_op(NewOp::new(&builtin::MODULE).region(region), Loc::Unknown, Span::at(0));
    ir.set_module(module_op);
    let mut errors = Vec::new();
    let structs = Structs::new(context, module, &mut errors);
    let (functions, order) = call_order::callees_first(module, &mut errors);
    let (signatures, variables, carets, references) = Default::default();
    let mut generator = Generator {
        ir,
        text,
        module,
        chapter,
        structs,
        functions,
        signatures,
        block: top_level,
        variables,
        carets,
        references,
        errors,
    };
    let mut ops: Vec<_> = order.into_iter().map(|function| generator.function(function)).collect();

    let Generator { mut ir, mut errors, carets, references, .. } = generator;
    ops.shared_sort_by_key(|&op| ir.span(op).start);
    ops.into_iter().for_each(|op| ir.insert(op, InsertionPoint::End(top_level)));
    if errors.is_empty() {
        errors = check_shapes(&ir, &Carets { text, spans: carets });
    }
    errors.shared_sort_by_key(|error| error.span.start);
    errors.truncate(limits::REPORTED_ERRORS);
    if errors.is_empty() { Ok(Generated { ir, references }) } else { Err(errors) }
}

struct Generator<'a> {
    ir: Ir,
    text: &'a str,
    module: &'a Module<'a>,
    chapter: Chapter,
    structs: Structs<'a>,
    functions: FxHashMap<&'a str, &'a Function<'a>>,
    /// Of the functions generated so far, unless a mistake has left theirs unknown.
    signatures: FxHashMap<&'a str, Signature>,
    block: Block,
    variables: FxHashMap<&'a str, (Span, Checked<Typed>)>,
    /// Where a message about an op's shapes points: at its operator, its name or its declared shape.
    carets: FxHashMap<Op, Span>,
    references: Vec<(Span, Meaning)>,
    errors: Vec<Diagnostic>,
}

#[derive(Clone)]
struct Signature {
    parameters: Vec<Kind>,
    result: Option<Kind>,
}

#[derive(Clone, Copy)]
struct Typed {
    value: Value,
    kind: Kind,
}

/// A mistake that has its message. Whatever depends on it fails silently, so that it gets no second one.
#[derive(Clone, Copy)]
struct Reported;

type Checked<T> = Result<T, Reported>;

impl<'a> Generator<'a> {
    fn function(&mut self, function: &'a Function<'a>) -> Op {
        let name = function.name.text;
        let loc = Loc::Source(function.span.start);
        let parameters: Vec<_> = function.parameters.iter().map(|parameter| self.declared_kind(parameter)).collect();
        let unranked = toy::tensor_type(&self.ir, None);
        let inputs: List<_> = parameters.iter().map(|kind| kind.map_or(unranked, |kind| kind.ty)).collect();
        let (region, entry) = self.ir.create_body(&inputs, loc);
        self.block = entry;
        self.variables = FxHashMap::default();
        for ((parameter, kind), value) in function.parameters.iter().zip(&parameters).zip(self.ir.arguments(entry)) {
            self.declare(parameter.name, parameter.span, kind.map(|kind| Typed { value, kind }));
        }
        let result = self.body(function).map(|returned| {
            returned.map(|Typed { kind, .. }| {
                if self.chapter < Chapter::LAST && self.ir.is_tensor(kind.ty) { Kind::plain(unranked) } else { kind }
            })
        });
        let results: List<_> = result.ok().flatten().map(|kind| kind.ty).into_iter().collect();
        if let (Ok(parameters), Ok(result)) = (parameters.into_iter().collect(), result) {
            self.signatures.insert(name, Signature { parameters, result });
        }
        if let Some(parameter) = function.parameters.first().filter(|_| name == "main") {
            self.report(parameter.span, "`main` takes no parameters, as nothing could pass them");
        }
        let mut new = NewOp::new(&toy::FUNC).region(region).attr("sym_name", self.ir.string_attr(name));
        new = new.attr("function_type", self.ir.type_attr(self.ir.function_type(&inputs, &results)));
        if name != "main" && self.chapter >= Chapter(4) {
            new = new.attr("sym_visibility", self.ir.string_attr("private"));
        }
        self.ir.create_op(new, loc, function.span)
    }

    /// Returns what the function returns.
    fn body(&mut self, function: &'a Function<'a>) -> Checked<Option<Typed>> {
        for (index, statement) in function.body.iter().enumerate() {
            match &statement.kind {
                StatementKind::Evaluate => _ = self.outcome(statement),
                StatementKind::Declare(declaration) => {
                    let value = self.value(statement).and_then(|value| self.as_declared(value, declaration, statement));
                    self.declare(declaration.name, statement.span, value);
                }
                StatementKind::Return => {
                    if let Some(next) = function.body.get(index + 1) {
                        self.report(next.span, "this can never run, as it comes after `return`");
                    }
                    let returned = statement.value().map(|_| self.value(statement)).transpose()?;
                    if function.name.text == "main" && returned.is_some() {
                        self.report(statement.span, "`main` cannot return a value; `print` it instead");
                    }
                    let operand = returned.map(|returned| returned.value);
                    self.emit(
                        NewOp::new(&toy::RETURN).operands(operand.as_slice()),
                        statement.span.start,
                        statement.span,
                    );
                    return Ok(returned);
                }
            }
        }
        let closing_brace = Span { start: function.span.end - 1, end: function.span.end };
        self.emit(NewOp::new(&toy::RETURN), function.span.start, closing_brace);
        Ok(None)
    }

    fn declared_kind(&mut self, declaration: &Declaration) -> Checked<Kind> {
        self.structs.kind_of(&self.ir, declaration).map_err(|error| self.report_error(error))
    }

    /// The value as the variable is declared to hold it: reshaped, or as a struct of that name.
    fn as_declared(&mut self, given: Typed, declaration: &Declaration, statement: &Statement) -> Checked<Typed> {
        let value_span = statement.value().map_or(statement.span, |value| self.module.exprs[value].span);
        match &declaration.ty {
            DeclaredType::Any => Ok(given),
            DeclaredType::Struct(_) => {
                let kind = self.declared_kind(declaration)?;
                self.check_kind(given.kind, kind, value_span, &format!("`{}`", declaration.name.text))?;
                Ok(Typed { kind, ..given })
            }
            DeclaredType::Shape(shape, shape_span) => {
                let operand = self.tensor(given, value_span, "a variable with a shape")?;
                let ty = toy::tensor_type(&self.ir, Some(shape));
                let op = self.emit(
                    NewOp::new(&toy::RESHAPE).operands(&[operand]).result(ty),
                    statement.span.start,
                    statement.span,
                );
                self.carets.insert(op, *shape_span);
                Ok(Typed { value: self.ir.result(op), kind: Kind::plain(ty) })
            }
        }
    }

    fn declare(&mut self, name: Ident<'a>, whole: Span, value: Checked<Typed>) {
        if let Some(&(first, _)) = self.variables.get(name.text) {
            let error = Diagnostic::error(name.span, format!("the variable `{}` is already declared", name.text));
            self.report_error(error.with_note(first, "its first declaration is here"));
            return;
        }
        self.variables.insert(name.text, (name.span, value));
        if let Ok(Typed { value, .. }) = value {
            self.references.push((whole, Meaning::Value(value)));
            if self.ir.label(value) == Label::None {
                self.ir.set_label(value, Label::Named(self.ir.name(name.text)));
            }
        }
    }

    fn emit(&mut self, new: NewOp, location: u32, span: Span) -> Op {
        let op = self.ir.create_op(new, Loc::Source(location), span);
        self.ir.insert(op, InsertionPoint::End(self.block));
        op
    }

    fn report(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report_error(Diagnostic::error(span, message))
    }

    fn report_error(&mut self, error: impl Into<Option<Diagnostic>>) -> Reported {
        self.errors.extend(error.into());
        Reported
    }
}
