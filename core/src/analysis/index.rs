//! An index as a sum of multiples of values, in one normal form however the IR writes it.

use crate::dialects::{affine, memref};
use crate::interpret::ScalarOp;
use crate::ir::affine::{AffineExpr, AppliedMap, Operator};
use crate::ir::{IndexMap, Ir, List, Mixed, Value};
use std::rc::Rc;

/// Larger numbers count as unknown, so that sums of a few indices cannot overflow.
const LARGEST: u64 = 1 << 40;
/// How many definitions one question looks through. A value past that stands for itself, which is never wrong.
const MOST_DEFINITIONS: usize = 48;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Index {
    /// Sorted, and none has the factor 0.
    pub terms: Vec<(Atom, i64)>,
    pub constant: i64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Atom {
    /// A loop's induction variable, or a value that is not affine in others.
    Value(Value),
    /// Rounded down, by a divisor above 1.
    Quotient(Rc<Index>, i64),
}

impl Index {
    pub fn constant(constant: i64) -> Option<Index> {
        (constant.unsigned_abs() <= LARGEST).then_some(Index { terms: Vec::new(), constant })
    }

    pub fn of(ir: &Ir, value: Value) -> Index {
        Reader { ir, fuel: MOST_DEFINITIONS }.value(value)
    }

    pub fn of_mixed(ir: &Ir, entry: Mixed) -> Option<Index> {
        entry.as_value().map_or_else(|| Index::constant(entry.number()), |value| Some(Index::of(ir, value)))
    }

    /// One for each result of the map. `None` stands for one that multiplies or divides by a symbol.
    pub fn of_map(ir: &Ir, applied: &AppliedMap) -> Vec<Option<Index>> {
        let inputs: List<_> = applied.operands.iter().map(|&operand| Index::of(ir, operand)).collect();
        applied.map.results.iter().map(|result| substitute(result, inputs.split_at(applied.map.dims))).collect()
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + other * factor`
    pub fn plus(&self, other: &Index, factor: i64) -> Option<Index> {
        let add = |a: i64, b: i64| a.checked_add(b.checked_mul(factor)?).filter(|sum| sum.unsigned_abs() <= LARGEST);
        let mut terms = self.terms.clone();
        for (atom, more) in &other.terms {
            match terms.binary_search_by(|(known, _)| known.cmp(atom)) {
                Ok(at) => terms[at].1 = add(terms[at].1, *more)?,
                Err(at) => terms.insert(at, (atom.clone(), add(0, *more)?)),
            }
        }
        terms.retain(|&(_, factor)| factor != 0);
        Some(Index { terms, constant: add(self.constant, other.constant)? })
    }

    pub fn floor_div(&self, divisor: i64) -> Option<Index> {
        match (divisor, self.as_constant()) {
            _ if divisor < 1 || divisor.unsigned_abs() > LARGEST => None,
            (1, _) => Some(self.clone()),
            (_, Some(constant)) => Index::constant(constant.div_euclid(divisor)),
            _ => Some(Atom::Quotient(Rc::new(self.clone()), divisor).into()),
        }
    }

    /// Whether any value in it passes the test.
    pub fn mentions(&self, test: &impl Fn(Value) -> bool) -> bool {
        self.terms.iter().any(|(atom, _)| atom.mentions(test))
    }

    /// The value that it is a multiple of, give or take a constant.
    pub fn only_value(&self) -> Option<Value> {
        if let [(Atom::Value(value), _)] = self.terms[..] { Some(value) } else { None }
    }

    pub fn evaluate(&self, value_of: &impl Fn(Value) -> Option<i64>) -> Option<i64> {
        self.terms.iter().try_fold(self.constant, |sum, (atom, factor)| {
            let atom = match atom {
                Atom::Value(value) => value_of(*value)?,
                Atom::Quotient(dividend, divisor) => dividend.evaluate(value_of)?.div_euclid(*divisor),
            };
            sum.checked_add(atom.checked_mul(*factor)?)
        })
    }
}

impl Atom {
    pub fn mentions(&self, test: &impl Fn(Value) -> bool) -> bool {
        match self {
            Atom::Value(value) => test(*value),
            Atom::Quotient(dividend, _) => dividend.mentions(test),
        }
    }
}

impl From<Atom> for Index {
    fn from(atom: Atom) -> Index {
        Index { terms: vec![(atom, 1)], constant: 0 }
    }
}

struct Reader<'a> {
    ir: &'a Ir,
    fuel: usize,
}

impl Reader<'_> {
    fn value(&mut self, value: Value) -> Index {
        self.look_through(value).filter(|index| size(index) <= MOST_DEFINITIONS).unwrap_or(Atom::Value(value).into())
    }

    fn look_through(&mut self, value: Value) -> Option<Index> {
        let ir = self.ir;
        if let Some(constant) = ir.constant_int(value) {
            return Index::constant(constant);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let op = ir.producer(value)?;
        if ir.is(op, &memref::DIM) {
            return match memref::queried_size(ir, op)? {
                Mixed::Static(size) => Index::constant(size),
                Mixed::Dynamic(size) => Some(self.value(size)),
            };
        }
        let mut operands = || ir.operands(op).iter().map(|&operand| self.value(operand)).collect::<List<_>>();
        if ir.interfaces(op).index_map == Some(IndexMap::Only) {
            let map = affine::map_of(ir, op);
            return substitute(&map.results[0], operands().split_at(map.dims));
        }
        let combine: fn(&Index, &Index) -> Option<Index> = match ir.scalar_op(op)? {
            ScalarOp::AddI => |a, b| a.plus(b, 1),
            ScalarOp::SubI => |a, b| a.plus(b, -1),
            ScalarOp::MulI => product,
            _ => return None,
        };
        let operands = operands();
        combine(&operands[0], &operands[1])
    }
}

/// Its atoms, with those inside quotients. A chain of `mod`s doubles that with each link.
fn size(index: &Index) -> usize {
    let inside = |atom: &Atom| if let Atom::Quotient(dividend, _) = atom { size(dividend) } else { 0 };
    index.terms.iter().map(|(atom, _)| 1 + inside(atom)).sum()
}

fn product(a: &Index, b: &Index) -> Option<Index> {
    let (index, factor) = b.as_constant().map(|factor| (a, factor)).or_else(|| Some((b, a.as_constant()?)))?;
    Index::default().plus(index, factor)
}

fn substitute(expr: &AffineExpr, inputs @ (dims, symbols): (&[Index], &[Index])) -> Option<Index> {
    let (operator, left, right) = match expr {
        AffineExpr::Constant(constant) => return Index::constant(*constant),
        AffineExpr::Dim(dim) => return Some(dims[*dim].clone()),
        AffineExpr::Symbol(symbol) => return Some(symbols[*symbol].clone()),
        AffineExpr::Binary(operator, sides) => (operator, substitute(&sides.0, inputs)?, substitute(&sides.1, inputs)?),
    };
    let index = match operator {
        Operator::Add => left.plus(&right, 1),
        Operator::Mul => product(&left, &right),
        Operator::FloorDiv => left.floor_div(right.as_constant()?),
        Operator::CeilDiv => product(&product(&left, &MINUS_ONE)?.floor_div(right.as_constant()?)?, &MINUS_ONE),
        Operator::Mod => left.plus(&left.floor_div(right.as_constant()?)?, -right.constant),
    };
    index.filter(|index| size(index) <= MOST_DEFINITIONS)
}

const MINUS_ONE: Index = Index { terms: Vec::new(), constant: -1 };
