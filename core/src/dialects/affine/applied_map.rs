//! Reading, simplifying, checking and printing the map that an op applies to its operands.

use super::APPLY;
use super::scope::{is_valid_dim, is_valid_symbol};
use crate::diagnostic::{Diagnostic, counted};
use crate::interpret::{Machine, Trap};
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap, Operator};
use crate::ir::{Attr, Context, Ir, List, Op, Value};
use crate::limits;
use crate::text::{Operand, Parsed, Parser, Printer};

impl AppliedMap {
    /// The op's `map` attribute, applied to its last slot of operands.
    pub fn of(ir: &Ir, op: Op) -> AppliedMap {
        AppliedMap::new(map_of(ir, op).clone(), map_operands(ir, op))
    }

    /// With its inputs numbered as they first appear. That is what the text of subscripts reads back as.
    pub fn in_order_of_use(self) -> AppliedMap {
        let mut inputs = Inputs::default();
        let (dims, symbols) = self.operands.split_at(self.map.dims);
        let mut renumber = |input: &AffineExpr| match *input {
            AffineExpr::Dim(dim) => inputs.place(dims[dim], false),
            AffineExpr::Symbol(symbol) => inputs.place(symbols[symbol], true),
            _ => input.clone(),
        };
        let results = self.map.results.iter().map(|result| result.map_leaves(&mut renumber)).collect();
        let map = AffineMap { dims: inputs.dims.len(), symbols: inputs.symbols.len(), results };
        AppliedMap { map, operands: inputs.dims.into_iter().chain(inputs.symbols).collect() }
    }

    /// A map of the results of several. `combine` gets those of each part, and makes the new ones from them.
    pub fn combining<const N: usize>(
        ir: &Ir,
        parts: [&AppliedMap; N],
        combine: impl FnOnce([Vec<AffineExpr>; N]) -> Vec<AffineExpr>,
    ) -> AppliedMap {
        let mut operands = List::new();
        let results = parts.map(|part| {
            let inputs: Vec<_> = (0..part.operands.len()).map(|at| AffineExpr::Dim(operands.len() + at)).collect();
            operands.extend_from_slice(&part.operands);
            let (dims, symbols) = inputs.split_at(part.map.dims);
            part.map.results.iter().map(|result| result.substitute(dims, symbols)).collect()
        });
        let map = AffineMap { dims: operands.len(), symbols: 0, results: combine(results) };
        AppliedMap { map, operands }.simplified(ir)
    }

    /// The same function, with constants and `affine.apply`s written into the map, and each value once if at all.
    /// A value that is fixed throughout the loops becomes a symbol.
    pub fn simplified(&self, ir: &Ir) -> AppliedMap {
        let mut inputs = Inputs::default();
        let substitutes: Vec<_> = self
            .operands
            .iter()
            .enumerate()
            .map(|(at, &value)| inputs.absorb(ir, value, at >= self.map.dims))
            .collect();
        let (dims, symbols) = substitutes.split_at(self.map.dims);
        let mut results: Vec<_> = self.map.results.iter().map(|result| result.substitute(dims, symbols)).collect();
        // A sum written into a sum would read `%i + %j + 1 + 6`.
        if self.operands.iter().any(|&value| ir.defining_op(value, &APPLY).is_some()) {
            let count = inputs.dims.len().max(inputs.symbols.len());
            results = results.into_iter().map(|result| result.gathered(count).unwrap_or(result)).collect();
        }
        // `x - (x floordiv n) * n` is built as `x mod n`, but only the first allows a negative `n`.
        let has_open_modulus = |result: &AffineExpr| {
            result
                .any(&|part| part.as_binary(Operator::Mod).is_some_and(|(_, modulus)| modulus.as_constant().is_none()))
        };
        let gains_modulus = results.iter().any(has_open_modulus) && !self.map.results.iter().any(has_open_modulus);
        if gains_modulus || results.iter().any(|result| result.operator_count() > limits::AFFINE_SIZE / 4) {
            return self.clone();
        }
        let mut operands = List::new();
        let mut renumber = |values: &[Value], input: fn(usize) -> AffineExpr| {
            let first = operands.len();
            let new_place = |(old, &value)| {
                let place = operands.len() - first;
                operands.extend(results.iter().any(|result| result.any(&|part| *part == input(old))).then_some(value));
                input(place)
            };
            (values.iter().enumerate().map(new_place).collect::<Vec<_>>(), operands.len() - first)
        };
        let (new_dims, dims) = renumber(&inputs.dims, AffineExpr::Dim);
        let (new_symbols, symbols) = renumber(&inputs.symbols, AffineExpr::Symbol);
        let results = results.iter().map(|result| result.substitute(&new_dims, &new_symbols)).collect();
        AppliedMap { map: AffineMap { dims, symbols, results }, operands }
    }
}

#[derive(Default)]
struct Inputs {
    dims: List<Value>,
    symbols: List<Value>,
}

impl Inputs {
    /// An expression for the value, looking through one `affine.apply`.
    fn absorb(&mut self, ir: &Ir, value: Value, is_symbol: bool) -> AffineExpr {
        let Some(apply) = ir.defining_op(value, &APPLY) else { return self.add(ir, value, is_symbol) };
        let map = map_of(ir, apply);
        let operands = ir.operands(apply).iter().enumerate();
        let substitutes: Vec<_> =
            operands.map(|(at, &operand)| self.add(ir, operand, is_symbol || at >= map.dims)).collect();
        map.results[0].substitute(&substitutes[..map.dims], &substitutes[map.dims..])
    }

    fn add(&mut self, ir: &Ir, value: Value, is_symbol: bool) -> AffineExpr {
        if let Some(constant) = ir.constant_int(value) {
            return AffineExpr::Constant(constant);
        }
        // Folding may have put a loop's induction variable in a symbol's place.
        self.place(value, is_valid_symbol(ir, value) || is_symbol && !is_valid_dim(ir, value))
    }

    fn place(&mut self, value: Value, is_symbol: bool) -> AffineExpr {
        let list = if is_symbol { &mut self.symbols } else { &mut self.dims };
        let place = list.iter().position(|&other| other == value).unwrap_or_else(|| {
            list.push(value);
            list.len() - 1
        });
        if is_symbol { AffineExpr::Symbol(place) } else { AffineExpr::Dim(place) }
    }
}

pub(crate) fn map_of(ir: &Ir, op: Op) -> &AffineMap {
    ir.required(op, "map", Context::as_map)
}

pub(super) fn map_operands(ir: &Ir, op: Op) -> &[Value] {
    ir.segment(op, ir.info(op).operands.len() - 1)
}

pub(super) fn evaluate(machine: &Machine, map: &AffineMap, operands: &[Value]) -> Result<List<i64>, Trap> {
    Ok(map.evaluate(&machine.ints(operands)?)?)
}

pub(super) fn verify_operand_count(map: &AffineMap, operands: &[Value]) -> Result<(), String> {
    match map.input_count() {
        wanted if wanted == operands.len() => Ok(()),
        wanted => Err(format!("gives {} to a map that takes {wanted}", counted(operands.len(), "operand"))),
    }
}

/// Also checks that dimensions and symbols are what their names promise.
pub(super) fn verify_operands(ir: &Ir, map: &AffineMap, operands: &[Value]) -> Result<(), String> {
    verify_operand_count(map, operands)?;
    let (dims, symbols) = operands.split_at(map.dims);
    if !dims.iter().all(|&dim| is_valid_dim(ir, dim)) {
        return Err(
            "has an operand that is not a valid dimension: it must be affine in `affine.for` induction variables and symbols"
                .into(),
        );
    }
    if !symbols.iter().all(|&symbol| is_valid_symbol(ir, symbol)) {
        return Err("has an operand that is not a valid symbol: it must be defined outside all loops, or be computed from such values by ops that cannot fail".into());
    }
    Ok(())
}

/// `#map(%i, %j)[%n]`, for a map or a set. `read` finds the map in the attribute.
pub(super) fn parse_application(
    p: &mut Parser,
    kind: &str,
    read: fn(&Context, Attr) -> Option<&AffineMap>,
) -> Parsed<(Attr, List<Value>)> {
    let start = p.here();
    let attr = p.attr()?;
    let map =
        read(p.cx, attr).ok_or_else(|| Diagnostic::error(p.since(start), format!("expected an affine {kind}")))?;
    let dims = p.bracketed("()", Parser::operand)?;
    let symbols = if p.at("[") { p.bracketed("[]", Parser::operand)? } else { List::new() };
    if (dims.len(), symbols.len()) != (map.dims, map.symbols) {
        let dims = counted(map.dims, "dimension");
        let symbols = counted(map.symbols, "symbol");
        return Err(Diagnostic::error(
            p.since(start),
            format!("this {kind} takes {dims} in `(…)` and {symbols} in `[…]`"),
        ));
    }
    Ok((attr, Operand::values(&[dims, symbols].concat())))
}

pub(super) fn print_application(p: &mut Printer, attr: Attr, map: &AffineMap, operands: &[Value]) {
    let (dims, symbols) = operands.split_at(map.dims);
    p.attr(attr).text("(").values(dims).text(")");
    if !symbols.is_empty() {
        p.text("[").values(symbols).text("]");
    }
}
