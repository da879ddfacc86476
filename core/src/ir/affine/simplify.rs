//! The normal form that MLIR gives an affine expression as it is built. Printed text shows it, so it must be the same.

use super::AffineExpr::{self, Constant, Dim, Symbol};
use super::Operator::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use super::expr::{Sides, Summary};
use std::rc::Rc;

impl AffineExpr {
    pub fn binary(operator: Operator, left: AffineExpr, right: AffineExpr) -> AffineExpr {
        let simpler = match (operator, &left, &right) {
            (_, Constant(a), Constant(b)) => fold(operator, *a, *b).map(Constant),
            (Add | Mul, ..) if belongs_right(&left, &right) => return AffineExpr::binary(operator, right, left),
            (Add, ..) => sum(&left, &right),
            (Mul, ..) => product(&left, &right),
            (FloorDiv | CeilDiv, _, Constant(divisor)) if *divisor != 0 => quotient(operator, &left, *divisor),
            (Mod, _, Constant(divisor)) if *divisor > 0 => remainder(&left, *divisor),
            _ => None,
        };
        simpler.unwrap_or_else(|| {
            let summary = Summary {
                operator_count: 1 + left.operator_count() + right.operator_count(),
                has_dims: left.has_dims() || right.has_dims(),
                known_divisor: known_divisor(operator, &left, &right),
            };
            AffineExpr::Binary(operator, Rc::new(Sides(left, right, summary)))
        })
    }

    /// A number that is known to divide every value of this expression.
    fn known_divisor(&self) -> u64 {
        match self {
            Constant(value) => value.unsigned_abs(),
            Dim(_) | Symbol(_) => 1,
            AffineExpr::Binary(_, sides) => sides.2.known_divisor,
        }
    }

    fn is_multiple_of(&self, divisor: i64) -> bool {
        self.known_divisor().is_multiple_of(divisor.unsigned_abs())
    }
}

fn known_divisor(operator: Operator, left: &AffineExpr, right: &AffineExpr) -> u64 {
    let [a, b] = [left, right].map(AffineExpr::known_divisor);
    match operator {
        Add | Mod => gcd(a, b),
        Mul => a.checked_mul(b).unwrap_or(1),
        _ if right.as_constant().is_some() && b != 0 && a.is_multiple_of(b) => a / b,
        FloorDiv | CeilDiv => 1,
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn fold(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Add => a.checked_add(b),
        Mul => a.checked_mul(b),
        _ => operator.apply(a, b).ok(),
    }
}

/// Sums and products list dimensions, then symbols, then a constant.
fn belongs_right(left: &AffineExpr, right: &AffineExpr) -> bool {
    match (left, right) {
        (Constant(_), _) => true,
        (Dim(a), Dim(b)) | (Symbol(a), Symbol(b)) => a > b,
        _ => !left.has_dims() && right.has_dims(),
    }
}

fn sum(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    if *right == Constant(0) {
        return Some(left.clone());
    }
    let (left_term, left_factor) = left.with_constant(Mul).unwrap_or((left, 1));
    let (right_term, right_factor) = right.with_constant(Mul).unwrap_or((right, 1));
    match (left.with_constant(Add), right) {
        (Some((rest, a)), Constant(b)) => Some(rest.clone() + a.checked_add(*b)?),
        _ if left_term == right_term => Some(left_term.clone() * left_factor.checked_add(right_factor)?),
        (Some((rest, constant)), _) => Some(rest.clone() + right.clone() + constant),
        (None, _) => as_remainder(left, right).or_else(|| add_to_last_term(left, right)),
    }
}

/// x - (x floordiv q) * q is x mod q.
fn as_remainder(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let (term, factor) = right.with_constant(Mul)?;
    let (division, multiplier) = match term.as_binary(Mul) {
        Some((division, multiplier)) if factor == -1 => (division, multiplier.clone()),
        _ => (term, Constant(factor.checked_neg().filter(|&q| q > 0)?)),
    };
    let is_remainder = division.as_binary(FloorDiv)? == (left, &multiplier);
    is_remainder.then(|| AffineExpr::binary(Mod, left.clone(), multiplier))
}

/// A multiple of a quotient is offered to the last term of a sum, with which it may make a remainder.
fn add_to_last_term(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    right.as_binary(Mul)?.0.as_binary(FloorDiv)?;
    let (rest, last) = left.as_binary(Add)?;
    let joined = if belongs_right(last, right) { right.clone() + last.clone() } else { sum(last, right)? };
    Some(rest.clone() + joined)
}

fn product(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    match (left.with_constant(Mul), right) {
        (_, Constant(0)) => Some(Constant(0)),
        (_, Constant(1)) => Some(left.clone()),
        (Some((rest, a)), Constant(b)) => Some(rest.clone() * a.checked_mul(*b)?),
        (Some((rest, constant)), _) => Some(rest.clone() * right.clone() * constant),
        (None, _) => None,
    }
}

fn quotient(operator: Operator, dividend: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(dividend.clone());
    }
    if let Some((rest, factor)) = dividend.with_constant(Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| rest.clone() * (factor / divisor));
    }
    let (a, b) = dividend.as_binary(Add).filter(|_| operator == FloorDiv)?;
    let divide = |term: &AffineExpr| AffineExpr::binary(FloorDiv, term.clone(), Constant(divisor));
    (a.is_multiple_of(divisor) || b.is_multiple_of(divisor)).then(|| divide(a) + divide(b))
}

fn remainder(dividend: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    let reduce = |rest: &AffineExpr| Some(AffineExpr::binary(Mod, rest.clone(), Constant(divisor)));
    match (dividend.as_binary(Add), dividend.with_constant(Mod)) {
        _ if dividend.is_multiple_of(divisor) => Some(Constant(0)),
        (Some((a, b)), _) if a.is_multiple_of(divisor) => reduce(b),
        (Some((a, b)), _) if b.is_multiple_of(divisor) => reduce(a),
        (_, Some((rest, inner))) if inner > 0 && inner % divisor == 0 => reduce(rest),
        _ => None,
    }
}
