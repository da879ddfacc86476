//! The block of a named op. Its text leaves the block out, as the name and the element types decide what is in it.

use super::YIELD;
use crate::diagnostic::counted;
use crate::dialects::arith;
use crate::ir::{Block, Context, Ir, List, NewOp, OpDef, OpKind, Scalar, Type, TypeKind, Value};

/// A function of elements, by the op that computes it for floats, for integers and for `i1`. An empty name is no op.
pub(super) struct Function {
    name: &'static str,
    pub arity: usize,
    ops: [&'static str; 3],
}

const fn of_float(name: &'static str, op: &'static str) -> Function {
    Function { name, arity: 1, ops: [op, "", ""] }
}

const fn of_two(name: &'static str, ops: [&'static str; 3]) -> Function {
    Function { name, arity: 2, ops }
}

static FUNCTIONS: [Function; 24] = [
    of_float("exp", "math.exp"),
    of_float("log", "math.log"),
    of_float("abs", "math.absf"),
    of_float("ceil", "math.ceil"),
    of_float("floor", "math.floor"),
    of_float("negf", "arith.negf"),
    of_float("reciprocal", "arith.divf"),
    of_float("round", "math.round"),
    of_float("sqrt", "math.sqrt"),
    of_float("rsqrt", "math.rsqrt"),
    of_float("square", "arith.mulf"),
    of_float("tanh", "math.tanh"),
    of_float("erf", "math.erf"),
    of_two("add", ["arith.addf", "arith.addi", "arith.ori"]),
    of_two("sub", ["arith.subf", "arith.subi", ""]),
    of_two("mul", ["arith.mulf", "arith.muli", "arith.andi"]),
    of_two("div", ["arith.divf", "arith.divsi", ""]),
    of_two("div_unsigned", ["", "arith.divui", ""]),
    of_two("max_signed", ["arith.maximumf", "arith.maxsi", "arith.maxsi"]),
    of_two("min_signed", ["arith.minimumf", "arith.minsi", "arith.minsi"]),
    of_two("max_unsigned", ["", "arith.maxui", ""]),
    of_two("min_unsigned", ["", "arith.minui", ""]),
    of_two("powf", ["math.powf", "", ""]),
    Function { name: "select", arity: 3, ops: ["arith.select"; 3] },
];

impl Function {
    pub fn named(name: &str) -> Option<&'static Function> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    fn op_for(&self, cx: &Context, element: Type) -> Result<OpKind, String> {
        let name = match cx.type_kind(element) {
            TypeKind::Integer(1) => self.ops[2],
            TypeKind::Integer(_) => self.ops[1],
            _ if cx.is_float(element) => self.ops[0],
            _ => "",
        };
        cx.registry
            .find(name)
            .ok_or_else(|| format!("has no `{}` for elements of type `{}`", self.name, cx.format_type(element)))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    Copy,
    /// Adds the product of two inputs to the output.
    MultiplyAdd,
    /// Combines the output with the first input.
    Pool(&'static Function),
    /// To the inputs as they are, with no conversion.
    Apply(&'static Function),
}

/// The block's ops, each with its operands: indices into the block's arguments followed by the results so far.
pub(super) struct Payload {
    ops: Vec<(NewOp, List<usize>)>,
    arguments: usize,
    output: Type,
}

impl Payload {
    /// `elements` ends with the output's type.
    pub fn new(cx: &Context, work: Work, is_unsigned: bool, elements: &[Type]) -> Result<Payload, String> {
        let (&output, inputs) = elements.split_last().ok_or("needs an output")?;
        let mut payload = Payload { ops: Vec::new(), arguments: elements.len(), output };
        let mut converted = |index: usize| match *inputs.get(index).ok_or("needs more inputs")? {
            input if input == output => Ok::<_, String>(index),
            input => Ok(payload.add(NewOp::new(conversion(cx, input, output, is_unsigned)?), &[index])),
        };
        let old = inputs.len();
        let result = match work {
            Work::Copy => converted(0)?,
            Work::MultiplyAdd => {
                let factors = [converted(0)?, converted(1)?];
                let product = payload.apply(cx, "mul", &factors)?;
                payload.apply(cx, "add", &[old, product])?
            }
            Work::Pool(function) => {
                let input = converted(0)?;
                payload.apply(cx, function.name, &[old, input])?
            }
            Work::Apply(function) if inputs.len() != function.arity => {
                return Err(format!("needs {}", counted(function.arity, "input")));
            }
            Work::Apply(function) => {
                let operands = match function.name {
                    "square" => vec![0, 0],
                    "reciprocal" if cx.is_float(output) => vec![
                        payload.add(
                            NewOp::new(&arith::CONSTANT).attr("value", cx.number_attr(Scalar::Float(1.0), output)),
                            &[],
                        ),
                        0,
                    ],
                    _ => (0..function.arity).collect(),
                };
                if inputs.iter().rev().take(2).any(|&input| input != output) {
                    return Err("needs its inputs and its output to have one element type".into());
                }
                payload.apply(cx, function.name, &operands)?
            }
        };
        payload.ops.push((NewOp::new(&YIELD), List::from_slice(&[result])));
        Ok(payload)
    }

    fn add(&mut self, new: NewOp, operands: &[usize]) -> usize {
        self.ops.push((new.result(self.output), operands.into()));
        self.arguments + self.ops.len() - 1
    }

    fn apply(&mut self, cx: &Context, function: &str, operands: &[usize]) -> Result<usize, String> {
        let kind = Function::named(function).expect("only listed functions are applied").op_for(cx, self.output)?;
        Ok(self.add(NewOp::new(kind), operands))
    }

    /// `create` makes an op at the end of the block, and returns its results.
    pub fn build(&self, arguments: &[Value], mut create: impl FnMut(NewOp) -> List<Value>) {
        let mut values = arguments.to_vec();
        for (new, operands) in &self.ops {
            let operands: List<_> = operands.iter().map(|&index| values[index]).collect();
            values.extend(create(new.clone().operands(&operands)));
        }
    }

    pub fn is_in(&self, ir: &Ir, block: Block) -> bool {
        let mut ops = ir.block_ops(block);
        let mut matches = true;
        self.build(&ir.arguments(block), |wanted| {
            let found = ops.next().filter(|&op| {
                ir.kind(op) == ir.registry.resolve(wanted.kind) && ir.operands(op) == &wanted.operands[..]
            });
            matches &= found.is_some();
            found.map_or_else(|| ir.arguments(block), |op| ir.results(op))
        });
        matches
    }
}

fn conversion(cx: &Context, from: Type, to: Type, is_unsigned: bool) -> Result<&'static OpDef, String> {
    let width = |ty| cx.integer_bits(ty).filter(|_| !cx.is_index(ty));
    let by_sign = |signed, unsigned| if is_unsigned { unsigned } else { signed };
    let bits = |ty| cx.type_kind(ty).bits();
    match (width(from), width(to)) {
        (Some(from), Some(to)) => Ok(if from < to { by_sign(&arith::EXTSI, &arith::EXTUI) } else { &arith::TRUNCI }),
        _ if cx.is_float(from) && cx.is_float(to) && bits(from) != bits(to) => {
            Ok(if bits(from) < bits(to) { &arith::EXTF } else { &arith::TRUNCF })
        }
        (Some(_), None) if cx.is_float(to) => Ok(by_sign(&arith::SITOFP, &arith::UITOFP)),
        (None, Some(_)) if cx.is_float(from) => Ok(by_sign(&arith::FPTOSI, &arith::FPTOUI)),
        (Some(_), None) | (None, Some(_)) if cx.is_index(from) || cx.is_index(to) => Ok(&arith::INDEX_CAST),
        _ => Err(format!("from `{}` to `{}` is unsupported", cx.format_type(from), cx.format_type(to))),
    }
}
