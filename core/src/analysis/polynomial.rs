//! An index as a sum of products of values. Unlike an [`Index`](super::index::Index), it can say `iv * size`.

use crate::dialects::tensor;
use crate::interpret::ScalarOp;
use crate::ir::affine::{AffineExpr, AppliedMap, Operator, ceil_div};
use crate::ir::*;

/// How many definitions in a row are looked through, and how many terms a result may have. Past that, a value stands
/// for itself, which is never wrong.
const DEPTH: usize = 5;
const MOST_TERMS: usize = 8;

/// Its terms are sorted, and none has the factor 0.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Polynomial(Vec<(Vec<Atom>, i64)>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    Value(Value),
    /// Of a tensor, in one dimension.
    Size(Value, usize),
    CeilDiv(Polynomial, Polynomial),
}

impl Polynomial {
    pub fn of(ir: &Ir, index: Mixed) -> Polynomial {
        read(ir, index, DEPTH)
    }

    pub fn size_of(ir: &Ir, tensor: Value, dim: usize) -> Polynomial {
        size(ir, tensor, dim, DEPTH)
    }

    /// One for each result of the map.
    pub fn of_map(ir: &Ir, applied: &AppliedMap) -> Option<Vec<Polynomial>> {
        applied.map.results.iter().map(|result| read_expr(ir, result, applied, DEPTH)).collect()
    }

    pub fn as_constant(&self) -> Option<i64> {
        match &self.0[..] {
            [] => Some(0),
            [(atoms, constant)] if atoms.is_empty() => Some(*constant),
            _ => None,
        }
    }

    pub fn is_at_least(&self, other: &Polynomial) -> bool {
        self.plus(other, -1).and_then(|excess| excess.as_constant()).is_some_and(|excess| excess >= 0)
    }

    /// `self + other * factor`
    pub fn plus(&self, other: &Polynomial, factor: i64) -> Option<Polynomial> {
        other
            .0
            .iter()
            .try_fold(self.clone(), |sum, (atoms, own)| sum.with_term(atoms.clone(), own.checked_mul(factor)?))
    }

    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        pairs.try_fold(Polynomial::default(), |sum, (a, b)| {
            let mut atoms = a.0.clone();
            b.0.iter().for_each(|atom| atoms.insert(atoms.partition_point(|it| it < atom), atom.clone()));
            sum.with_term(atoms, a.1.checked_mul(b.1)?)
        })
    }

    pub fn ceil_div(&self, divisor: &Polynomial) -> Polynomial {
        match (self.as_constant(), divisor.as_constant()) {
            (_, Some(1)) => self.clone(),
            (Some(a), Some(b @ 1..)) => ceil_div(a, b).into(),
            _ => Atom::CeilDiv(self.clone(), divisor.clone()).into(),
        }
    }

    /// What it is that value times, if it is a multiple of it.
    pub fn per(&self, value: Value) -> Option<Polynomial> {
        self.0.iter().try_fold(Polynomial::default(), |sum, (atoms, factor)| {
            let mut atoms = atoms.clone();
            atoms.remove(atoms.iter().position(|atom| *atom == Atom::Value(value))?);
            sum.with_term(atoms, *factor)
        })
    }

    pub fn mentions(&self, test: &dyn Fn(Value) -> bool) -> bool {
        self.0.iter().flat_map(|(atoms, _)| atoms).any(|atom| match atom {
            Atom::Value(value) | Atom::Size(value, _) => test(*value),
            Atom::CeilDiv(a, b) => a.mentions(test) || b.mentions(test),
        })
    }

    fn with_term(mut self, atoms: Vec<Atom>, factor: i64) -> Option<Polynomial> {
        match self.0.binary_search_by(|(known, _)| known.cmp(&atoms)) {
            Ok(at) => self.0[at].1 = self.0[at].1.checked_add(factor)?,
            Err(at) => self.0.insert(at, (atoms, factor)),
        }
        self.0.retain(|&(_, factor)| factor != 0);
        (self.0.len() <= MOST_TERMS).then_some(self)
    }
}

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Polynomial {
        Polynomial(Vec::from_iter((constant != 0).then_some((Vec::new(), constant))))
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Polynomial {
        Polynomial(vec![(vec![atom], 1)])
    }
}

fn read(ir: &Ir, index: Mixed, depth: usize) -> Polynomial {
    match index.folded(ir) {
        Mixed::Static(number) => number.into(),
        Mixed::Dynamic(value) => look_through(ir, value, depth).unwrap_or(Atom::Value(value).into()),
    }
}

fn look_through(ir: &Ir, value: Value, depth: usize) -> Option<Polynomial> {
    let depth = depth.checked_sub(1)?;
    let op = ir.producer(value)?;
    if ir.is(op, &tensor::DIM) {
        return Some(size(ir, ir.operand(op, 0), ir.constant_int(ir.operand(op, 1))?.try_into().ok()?, depth));
    }
    if let Some((IndexMap::Only, applied)) = ir.index_map(op) {
        return read_expr(ir, &applied.map.results[0], &applied, depth);
    }
    let operand = |at| read(ir, Mixed::Dynamic(ir.operand(op, at)), depth);
    match ir.scalar_op(op)? {
        ScalarOp::AddI => operand(0).plus(&operand(1), 1),
        ScalarOp::SubI => operand(0).plus(&operand(1), -1),
        ScalarOp::MulI => operand(0).times(&operand(1)),
        _ => None,
    }
}

fn read_expr(ir: &Ir, expr: &AffineExpr, applied: &AppliedMap, depth: usize) -> Option<Polynomial> {
    let input = |at: usize| Some(read(ir, Mixed::Dynamic(applied.operands[at]), depth));
    match expr {
        _ if expr.operator_count() > MOST_TERMS => None,
        AffineExpr::Constant(number) => Some((*number).into()),
        AffineExpr::Dim(dim) => input(*dim),
        AffineExpr::Symbol(symbol) => input(applied.map.dims + symbol),
        AffineExpr::Binary(operator, sides) => {
            let left = read_expr(ir, &sides.0, applied, depth)?;
            let right = read_expr(ir, &sides.1, applied, depth)?;
            match operator {
                Operator::Add => left.plus(&right, 1),
                Operator::Mul => left.times(&right),
                Operator::CeilDiv => Some(left.ceil_div(&right)),
                Operator::FloorDiv | Operator::Mod => None,
            }
        }
    }
}

/// A result has the sizes of its destination.
fn size(ir: &Ir, tensor: Value, dim: usize, depth: usize) -> Polynomial {
    let chain = || std::iter::successors(Some(tensor), |&tensor| ir.tied_operand(tensor));
    match chain().find_map(|tensor| tensor::known_size(ir, tensor, dim)) {
        Some(size) => read(ir, size, depth),
        None => Atom::Size(chain().last().unwrap_or(tensor), dim).into(),
    }
}
