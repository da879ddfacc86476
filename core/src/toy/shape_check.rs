//! Checks shapes before any pass runs, so that a mistake is found even in code that a pass would remove.
//!
//! It runs each function on shapes in place of data: once knowing nothing of its arguments, and once more for each
//! combination of shapes that it is called with. The rules are the ops' own, those that shape inference uses. A variable
//! keeps its shape, so one walk through each branch and loop is enough.

use crate::diagnostic::{Diagnostic, counted};
use crate::dialects::toy;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Attr, Ir, List, Op, Traits, Value, format_shape};
use crate::limits;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A message names this many of the calls that led to the mistake.
const SHOWN_CALLS: usize = 8;
const SEEN_SHAPES: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Shape {
    /// It depends on an argument, or on a mistake.
    Unknown,
    Tensor(Rc<[i64]>),
    /// Every struct is a literal, so its attribute tells its members' shapes.
    Struct(Attr),
}

/// Where in the text a message about each op should point.
#[derive(Default)]
pub(super) struct Carets<'a> {
    pub text: &'a str,
    pub spans: FxHashMap<Op, Span>,
    /// By where their function starts. They make no ops, so the IR does not show them.
    pub assignments: FxHashMap<u32, Vec<Assignment<'a>>>,
}

/// A value that must have the shape of an earlier one.
pub(super) struct Assignment<'a> {
    /// `None` for a `return`.
    pub variable: Option<&'a str>,
    pub first: Value,
    pub new: Value,
    pub span: Span,
}

pub(super) fn check_shapes(ir: &Ir, carets: &Carets) -> Vec<Diagnostic> {
    check(ir, carets, &|_| false).errors
}

/// The shape that a function returns for arguments of these, or what is wrong with them.
pub(crate) fn result_shape(ir: &Ir, function: Op, shapes: &[&[i64]]) -> Result<Vec<i64>, String> {
    let carets = Carets::default();
    let mut checker = Checker::new(ir, &carets, &|_| false);
    let result = checker.function(function, shapes.iter().map(|&shape| Shape::Tensor(shape.into())).collect());
    match checker.errors.into_iter().next().map_or(result, Err) {
        Ok(Shape::Tensor(shape)) => Ok(shape.to_vec()),
        Ok(_) => Err("the shape of what it returns is not known".into()),
        Err(error) => Err(error.message),
    }
}

/// Each shape that a value is known to take, in words. It has several if its function is called with several.
pub(crate) fn shapes_of(ir: &Ir, value: Value) -> Vec<String> {
    let carets = Carets::default();
    let show = |shape: &Rc<[i64]>| match shape[..] {
        [] => "a scalar".into(),
        [size] => format!("a tensor of {}", counted(size as usize, "element")),
        _ => format!("a {} tensor", format_shape(shape)),
    };
    check(ir, &carets, &|other| other == value).seen.values().flatten().map(show).collect()
}

/// The values that are scalars in every call of their function.
pub(super) fn always_scalar(ir: &Ir) -> FxHashSet<Value> {
    let carets = Carets::default();
    let seen = check(ir, &carets, &|_| true).seen.into_iter();
    seen.filter(|(_, shapes)| shapes.iter().all(|shape| shape.is_empty())).map(|(value, _)| value).collect()
}

type Watched<'a> = &'a dyn Fn(Value) -> bool;

fn check<'a>(ir: &'a Ir, carets: &'a Carets<'a>, watched: Watched<'a>) -> Checker<'a> {
    let mut checker = Checker::new(ir, carets, watched);
    for function in ir.children(ir.module()) {
        let unknowns = vec![Shape::Unknown; ir.function_signature(function).0.len()];
        if let Err(limit) = checker.function(function, unknowns) {
            checker.errors.push(limit);
            break;
        }
    }
    checker
}

struct Checker<'a> {
    ir: &'a Ir,
    carets: &'a Carets<'a>,
    symbols: SymbolTable,
    results: FxHashMap<(Op, Vec<Shape>), Shape>,
    /// The calls being followed, outermost first, with their arguments.
    calls: Vec<(Op, Vec<Shape>)>,
    checks: usize,
    blamed: FxHashSet<Op>,
    errors: Vec<Diagnostic>,
    watched: Watched<'a>,
    /// The shapes of the watched values, up to [`SEEN_SHAPES`] of each.
    seen: FxHashMap<Value, Vec<Rc<[i64]>>>,
}

impl<'a> Checker<'a> {
    fn new(ir: &'a Ir, carets: &'a Carets<'a>, watched: Watched<'a>) -> Self {
        let (results, calls, blamed, errors, seen) = Default::default();
        Checker { ir, carets, symbols: SymbolTable::new(ir), results, calls, checks: 0, blamed, errors, watched, seen }
    }
    /// Returns the shape of the result. Only reaching a limit is an `Err`.
    fn function(&mut self, function: Op, arguments: Vec<Shape>) -> Result<Shape, Diagnostic> {
        let ir = self.ir;
        let key = (function, arguments);
        if let Some(result) = self.results.get(&key) {
            return Ok(result.clone());
        }
        let mut shapes: FxHashMap<Value, Shape> = ir.owned_values(function).zip(key.1.iter().cloned()).collect();
        let mut last = Shape::Unknown;
        for op in ir.preorder(function, |_| true).skip(1) {
            self.checks += 1;
            if self.checks > limits::SHAPE_CHECKS {
                let message =
                    format!("checking this program's shapes goes past the limit of {} ops", limits::SHAPE_CHECKS);
                return Err(Diagnostic::error(ir.span(op), message));
            }
            if ir.regions(op).is_empty() {
                last = self.op(op, ir.operands(op).iter().map(|&operand| shape_in(&shapes, operand)).collect())?;
                shapes.extend(ir.results(op).first().map(|&result| (result, last.clone())));
            }
            self.hand_over(op, &mut shapes);
        }
        self.check_assignments(function, &shapes);
        self.watch(&shapes);
        self.results.insert(key, last.clone());
        Ok(last)
    }

    /// What a loop or a terminator passes on gives its shape to whatever receives it.
    fn hand_over(&mut self, op: Op, shapes: &mut FxHashMap<Value, Shape>) {
        let ir = self.ir;
        let owner = ir.parent(op).filter(|_| ir.has(op, Traits::TERMINATOR)).unwrap_or(op);
        for edge in ir.region_edges(owner).into_iter().filter(|edge| edge.from == op) {
            for (&passed, &receiver) in edge.passed.iter().zip(&edge.receivers) {
                let known = shape_in(shapes, receiver);
                if known == Shape::Unknown {
                    shapes.insert(receiver, shape_in(shapes, passed));
                } else if let Some([old, new]) = self.difference(&known, &shape_in(shapes, passed)) {
                    self.blame(op, ir.span(op), format!("a variable of shape {old} ends this body with shape {new}"));
                }
            }
        }
    }

    fn check_assignments(&mut self, function: Op, shapes: &FxHashMap<Value, Shape>) {
        let whole = self.ir.span(function);
        for &Assignment { variable, first, new, span } in
            self.carets.assignments.get(&whole.start).into_iter().flatten()
        {
            let Some([old, new]) = self.difference(&shape_in(shapes, first), &shape_in(shapes, new)) else { continue };
            let message = match variable {
                Some(name) => {
                    format!(
                        "an assignment cannot change a shape: `{name}` has shape {old}, but its new value has shape {new}"
                    )
                }
                None => format!(
                    "each `return` must give the same shape, but the first has shape {old} and this one has shape {new}"
                ),
            };
            // Whatever is wrong further down may only follow from this.
            self.errors.retain(|error| !(span.end - 1..whole.end).contains(&error.span.start));
            if !self.errors.iter().any(|error| error.span == span) {
                self.errors.push(self.with_calls(Diagnostic::error(span, message)));
            }
            return;
        }
    }

    /// The two shapes in words, if they are known to differ. For structs, those of the first members that do.
    fn difference(&self, old: &Shape, new: &Shape) -> Option<[String; 2]> {
        match (old, new) {
            (Shape::Tensor(old), Shape::Tensor(new)) if old != new => Some([format_shape(old), format_shape(new)]),
            (&Shape::Struct(old), &Shape::Struct(new)) => {
                let mut members = self.ir.as_array(old)?.iter().zip(self.ir.as_array(new)?);
                let [old, new] = members.find_map(|(&a, &b)| self.difference(&self.shape_of(a), &self.shape_of(b)))?;
                Some([format!("{old} in a field"), new])
            }
            _ => None,
        }
    }

    fn watch(&mut self, shapes: &FxHashMap<Value, Shape>) {
        for (&value, shape) in shapes.iter().filter(|&(&value, _)| (self.watched)(value)) {
            let Shape::Tensor(shape) = shape else { continue };
            let seen = self.seen.entry(value).or_default();
            if seen.len() < SEEN_SHAPES && !seen.contains(shape) {
                seen.push(shape.clone());
            }
        }
    }

    fn op(&mut self, op: Op, mut operands: Vec<Shape>) -> Result<Shape, Diagnostic> {
        let ir = self.ir;
        if let Some(callee) = self.symbols.target(ir, op) {
            if self.calls.len() == limits::NESTING {
                return Err(Diagnostic::error(
                    ir.span(op),
                    format!("calls are nested past the limit of {} levels", limits::NESTING),
                ));
            }
            self.calls.push((op, operands.clone()));
            let result = self.function(callee, operands);
            self.calls.pop();
            return result;
        }
        Ok(match operands[..] {
            _ if ir.has(op, Traits::RETURN) => operands.pop().unwrap_or(Shape::Unknown),
            _ if ir.has(op, Traits::CONSTANT) => {
                ir.constant(ir.result(op)).map_or(Shape::Unknown, |value| self.shape_of(value))
            }
            [Shape::Struct(value)] if ir.is(op, &toy::STRUCT_ACCESS) => {
                ir.as_array(value).map_or(Shape::Unknown, |members| self.shape_of(members[toy::member_index(ir, op)]))
            }
            _ => self.infer(op, &operands),
        })
    }

    fn shape_of(&self, constant: Attr) -> Shape {
        let shape = self.ir.attr_type(constant).and_then(|ty| self.ir.shape(ty));
        shape.map_or(Shape::Struct(constant), |shape| Shape::Tensor(shape.into()))
    }

    fn infer(&mut self, op: Op, operands: &[Shape]) -> Shape {
        let ir = self.ir;
        let Some(rule) = ir.interfaces(op).infer_shape else { return Shape::Unknown };
        let declared = ir.shape(ir.result_type(op));
        // A scalar fills any declared shape, so with one the rule checks just the declaration.
        let shapes = operands.iter().map(|operand| match operand {
            Shape::Tensor(shape) => Some(&shape[..]),
            _ => declared.map(|_| &[][..]),
        });
        let Some(shapes) = shapes.collect::<Option<List<_>>>() else { return Shape::Unknown };
        rule(ir, op, &shapes).map_or_else(|why| self.report(op, &why), |shape| Shape::Tensor(shape.into()))
    }

    fn report(&mut self, op: Op, why: &str) -> Shape {
        let ir = self.ir;
        let caret = self.carets.spans.get(&op).copied().unwrap_or(ir.span(op));
        let written =
            self.carets.text.get(caret.range()).and_then(|text| text.lines().next()).unwrap_or(ir.op_name(op));
        self.blame(op, caret, format!("`{written}` {why}"));
        Shape::Unknown
    }

    fn blame(&mut self, op: Op, caret: Span, message: String) {
        if self.blamed.insert(op) {
            self.errors.push(self.with_calls(Diagnostic::error(caret, message)));
        }
    }

    fn with_calls(&self, error: Diagnostic) -> Diagnostic {
        let calls = self.calls.iter().rev().take(SHOWN_CALLS);
        calls.fold(error, |error, (call, arguments)| {
            error.with_note(self.ir.span(*call), self.describe(*call, arguments))
        })
    }

    fn describe(&self, call: Op, arguments: &[Shape]) -> String {
        let show = |shape: &Shape| match shape {
            Shape::Unknown => "any shape".into(),
            Shape::Tensor(shape) => format_shape(shape),
            Shape::Struct(_) => "a struct".into(),
        };
        let callee = self.ir.used_symbol(call).map_or("", |name| self.ir.text(name));
        format!("in this call of `{callee}({})`", arguments.iter().map(show).collect::<Vec<_>>().join(", "))
    }
}

fn shape_in(shapes: &FxHashMap<Value, Shape>, value: Value) -> Shape {
    shapes.get(&value).cloned().unwrap_or(Shape::Unknown)
}
