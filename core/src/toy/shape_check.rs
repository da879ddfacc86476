//! Checks shapes before any pass runs, so that a mistake is found even in code that a pass would remove.
//!
//! It runs each function on shapes in place of data: once knowing nothing of its arguments, and once more for each
//! combination of shapes that it is called with. The rules are the ops' own, those that shape inference uses.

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
}

pub(super) fn check_shapes(ir: &Ir, carets: &Carets) -> Vec<Diagnostic> {
    check(ir, carets, None).errors
}

/// The shape that a function returns for arguments of these, or what is wrong with them.
pub(crate) fn result_shape(ir: &Ir, function: Op, shapes: &[&[i64]]) -> Result<Vec<i64>, String> {
    let carets = Carets::default();
    let mut checker = Checker::new(ir, &carets, None);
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
    check(ir, &carets, Some(value)).seen.iter().map(show).collect()
}

fn check<'a>(ir: &'a Ir, carets: &'a Carets<'a>, watched: Option<Value>) -> Checker<'a> {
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
    watched: Option<Value>,
    /// The shapes of the watched value.
    seen: Vec<Rc<[i64]>>,
}

impl<'a> Checker<'a> {
    fn new(ir: &'a Ir, carets: &'a Carets<'a>, watched: Option<Value>) -> Self {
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
        for op in ir.children(function) {
            self.checks += 1;
            if self.checks > limits::SHAPE_CHECKS {
                let message =
                    format!("checking this program's shapes goes past the limit of {} ops", limits::SHAPE_CHECKS);
                return Err(Diagnostic::error(ir.span(op), message));
            }
            last = self.op(op, ir.operands(op).iter().map(|operand| shapes[operand].clone()).collect())?;
            shapes.extend(ir.results(op).first().map(|&result| (result, last.clone())));
        }
        if let Some(Shape::Tensor(shape)) = self.watched.and_then(|value| shapes.get(&value))
            && !self.seen.contains(shape)
        {
            self.seen.push(shape.clone());
        }
        self.results.insert(key, last.clone());
        Ok(last)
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
            [Shape::Struct(value)] => {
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
        if self.blamed.insert(op) {
            let caret = self.carets.spans.get(&op).copied().unwrap_or(ir.span(op));
            let written =
                self.carets.text.get(caret.range()).and_then(|text| text.lines().next()).unwrap_or(ir.op_name(op));
            let error = Diagnostic::error(caret, format!("`{written}` {why}"));
            let calls = self.calls.iter().rev().take(SHOWN_CALLS);
            self.errors.push(calls.fold(error, |error, (call, arguments)| {
                error.with_note(ir.span(*call), self.describe(*call, arguments))
            }));
        }
        Shape::Unknown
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
