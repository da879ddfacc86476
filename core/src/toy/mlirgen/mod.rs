//! MLIRGen: turns the syntax tree into ops of the toy dialect, and checks names, kinds and argument counts on the way.

mod call_order;
mod calls;
mod control;
mod expressions;
mod returns;
mod slots;
mod structs;
mod variables;

use super::ast::{Declaration, DeclaredType, Function, Module, Statement, StatementKind};
use super::shape_check::{Assignment, Carets, check_shapes};
use crate::diagnostic::Diagnostic;
use crate::dialects::{arith, builtin, toy};
use crate::ir::{Block, Context, InsertionPoint, Ir, List, Loc, NewOp, Op, Scalar, Type, Value};
use crate::limits;
use crate::sort::SharedSort;
use crate::source::Span;
use returns::EarlyReturn;
use rustc_hash::FxHashMap;
use slots::Slots;
use std::rc::Rc;
use structs::{Kind, Structs};
use variables::Variables;

pub(crate) use slots::generate_with_slots;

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
    generate_module(context, text, module, chapter, None)
}

fn generate_module(
    context: &Rc<Context>,
    text: &str,
    module: &Module,
    chapter: Chapter,
    slots: Option<Slots>,
) -> Result<Generated, Vec<Diagnostic>> {
    let mut ir = Ir::new(Rc::clone(context));
    let (region, top_level) = ir.create_body(&[], Loc::Unknown);
    let module_op = ir.create_op(NewOp::new(&builtin::MODULE).region(region), Loc::Unknown, Span::at(0));
    ir.set_module(module_op);
    let mut errors = Vec::new();
    let structs = Structs::new(context, module, &mut errors);
    let (functions, order) = call_order::callees_first(module, &mut errors);
    let (signatures, variables, carets, assignments, references) = Default::default();
    let mut generator = Generator {
        ir,
        text,
        module,
        chapter,
        structs,
        functions,
        signatures,
        block: top_level,
        depth: 0,
        variables,
        early_return: None,
        slots,
        carets,
        assignments,
        references,
        errors,
    };
    let mut ops: Vec<_> = order.into_iter().map(|function| generator.function(function)).collect();

    let Generator { mut ir, mut errors, carets, assignments, references, slots, .. } = generator;
    ops.shared_sort_by_key(|&op| ir.span(op).start);
    ops.into_iter().for_each(|op| ir.insert(op, InsertionPoint::End(top_level)));
    // Slots are chosen from shapes that have been checked already.
    if errors.is_empty() && slots.is_none() {
        errors = check_shapes(&ir, &Carets { text, spans: carets, assignments });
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
    /// How many branches and loops lie around that block.
    depth: usize,
    variables: Variables<'a>,
    /// Only in a function that has a `return` inside a branch or a loop.
    early_return: Option<EarlyReturn>,
    /// Only if scalar variables are to live in memory.
    slots: Option<Slots>,
    /// Where a message about an op's shapes points: at its operator, its name or its declared shape.
    carets: FxHashMap<Op, Span>,
    /// By where their function starts.
    assignments: FxHashMap<u32, Vec<Assignment<'a>>>,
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
        self.variables = Variables::default();
        if let Some(slots) = &mut self.slots {
            slots.start_function(entry);
        }
        for ((parameter, kind), value) in function.parameters.iter().zip(&parameters).zip(self.ir.arguments(entry)) {
            self.declare(parameter.name, parameter.span, kind.map(|kind| Typed { value, kind }));
        }
        let result = self.body(function).map(|returned| {
            returned.map(|Typed { kind, .. }| {
                if self.chapter < Chapter::LAST && self.ir.is_tensor(kind.ty) { Kind::plain(unranked) } else { kind }
            })
        });
        self.assignments.insert(function.span.start, std::mem::take(&mut self.variables.assignments));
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

    fn statements(&mut self, statements: &'a [Statement<'a>]) {
        for (index, statement) in statements.iter().enumerate() {
            self.statement(statement);
            let rest = &statements[index + 1..];
            if !rest.is_empty() && statement.first_return().is_some() {
                return self.after_return(statement, rest);
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement<'a>) {
        match &statement.kind {
            StatementKind::Evaluate => _ = self.outcome(&statement.exprs),
            StatementKind::Declare(declaration) => {
                let value = self.value(&statement.exprs).and_then(|it| self.as_declared(it, declaration, statement));
                self.declare(declaration.name, statement.span, value);
            }
            StatementKind::Assign(name) => _ = self.assign(*name, statement),
            StatementKind::Return => _ = self.return_early(statement),
            StatementKind::If { condition, then, otherwise } => {
                self.branch(statement, condition, then, otherwise.as_ref())
            }
            StatementKind::While { condition, body } => self.while_loop(statement, condition, body),
            StatementKind::For { variable, trip_count, body } => self.for_loop(statement, *variable, *trip_count, body),
        }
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

    fn emit(&mut self, new: NewOp, location: u32, span: Span) -> Op {
        let op = self.ir.create_op(new, Loc::Source(location), span);
        self.ir.insert(op, InsertionPoint::End(self.block));
        op
    }

    /// An op with one result, whose location is the start of its source.
    fn emit_result(&mut self, new: NewOp, span: Span) -> Value {
        let op = self.emit(new, span.start, span);
        self.ir.result(op)
    }

    fn emit_number(&mut self, number: Scalar, ty: Type, span: Span) -> Value {
        let value = self.ir.number_attr(number, ty);
        self.emit_result(NewOp::new(&arith::CONSTANT).attr("value", value).result(ty), span)
    }

    fn report(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report_error(Diagnostic::error(span, message))
    }

    fn report_error(&mut self, error: impl Into<Option<Diagnostic>>) -> Reported {
        self.errors.extend(error.into());
        Reported
    }
}

fn closing_brace(span: Span) -> Span {
    Span { start: span.end - 1, ..span }
}
