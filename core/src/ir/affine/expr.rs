//! The tree of an affine expression. Subtraction is adding a product by -1.

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AffineExpr {
    Constant(i64),
    Dim(usize),
    Symbol(usize),
    /// Build these with the operators and [`AffineExpr::binary`], which keep MLIR's normal form.
    Binary(Operator, Rc<(AffineExpr, AffineExpr)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

impl Operator {
    /// Wraps on overflow, as `index` does. `None` on a division by zero.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let is_inexact = || a.wrapping_rem(b) != 0;
        Some(match self {
            Operator::Add => a.wrapping_add(b),
            Operator::Mul => a.wrapping_mul(b),
            _ if b == 0 => return None,
            Operator::FloorDiv => a.wrapping_div(b) - i64::from(is_inexact() && (a < 0) != (b < 0)),
            Operator::CeilDiv => a.wrapping_div(b) + i64::from(is_inexact() && (a < 0) == (b < 0)),
            Operator::Mod => a.wrapping_rem_euclid(b),
        })
    }
}

impl AffineExpr {
    pub fn as_constant(&self) -> Option<i64> {
        if let AffineExpr::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn as_dim(&self) -> Option<usize> {
        if let AffineExpr::Dim(dim) = self { Some(*dim) } else { None }
    }

    pub fn as_binary(&self, wanted: Operator) -> Option<(&AffineExpr, &AffineExpr)> {
        match self {
            AffineExpr::Binary(operator, sides) if *operator == wanted => Some((&sides.0, &sides.1)),
            _ => None,
        }
    }

    /// Matches `left OPERATOR constant`.
    pub fn with_constant(&self, operator: Operator) -> Option<(&AffineExpr, i64)> {
        let (left, right) = self.as_binary(operator)?;
        Some((left, right.as_constant()?))
    }

    /// Whether this expression or any part of it passes the test.
    pub fn any(&self, test: &impl Fn(&AffineExpr) -> bool) -> bool {
        test(self) || matches!(self, AffineExpr::Binary(_, sides) if sides.0.any(test) || sides.1.any(test))
    }

    pub fn has_dims(&self) -> bool {
        self.any(&|part| matches!(part, AffineExpr::Dim(_)))
    }

    /// The factor of each of so many dimensions, and the constant term, if the expression is just a sum of such terms.
    pub fn as_linear(&self, dims: usize) -> Option<(Vec<i64>, i64)> {
        let (mut factors, mut constant, mut pending) = (vec![0_i64; dims], 0_i64, vec![(self, 1_i64)]);
        while let Some((term, scale)) = pending.pop() {
            match (term, term.as_binary(Operator::Add), term.with_constant(Operator::Mul)) {
                (AffineExpr::Constant(value), ..) => constant = constant.checked_add(value.checked_mul(scale)?)?,
                (AffineExpr::Dim(dim), ..) => factors[*dim] = factors[*dim].checked_add(scale)?,
                (_, Some((left, right)), _) => pending.extend([(left, scale), (right, scale)]),
                (.., Some((inner, factor))) => pending.push((inner, scale.checked_mul(factor)?)),
                _ => return None,
            }
        }
        Some((factors, constant))
    }

    /// A linear expression with one term for each dimension and symbol, of which there are at most `count` each.
    pub fn gathered(&self, count: usize) -> Option<AffineExpr> {
        let as_dims: Vec<_> = (0..2 * count).map(AffineExpr::Dim).collect();
        let (factors, constant) = self.substitute(&as_dims, &as_dims[count..]).as_linear(2 * count)?;
        let inputs = (0..count).map(AffineExpr::Dim).chain((0..count).map(AffineExpr::Symbol));
        Some(inputs.zip(factors).fold(constant.into(), |sum: AffineExpr, (input, factor)| sum + input * factor))
    }

    pub fn operator_count(&self) -> usize {
        match self {
            AffineExpr::Binary(_, sides) => 1 + sides.0.operator_count() + sides.1.operator_count(),
            _ => 0,
        }
    }

    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self {
            AffineExpr::Constant(value) => Some(*value),
            AffineExpr::Dim(dim) => Some(dims[*dim]),
            AffineExpr::Symbol(symbol) => Some(symbols[*symbol]),
            AffineExpr::Binary(operator, sides) => {
                operator.apply(sides.0.evaluate(dims, symbols)?, sides.1.evaluate(dims, symbols)?)
            }
        }
    }

    pub fn substitute(&self, dims: &[AffineExpr], symbols: &[AffineExpr]) -> AffineExpr {
        self.map_leaves(&mut |leaf| match leaf {
            AffineExpr::Dim(dim) => dims[*dim].clone(),
            AffineExpr::Symbol(symbol) => symbols[*symbol].clone(),
            _ => leaf.clone(),
        })
    }

    /// Replaces each constant, dimension and symbol, from left to right.
    pub fn map_leaves(&self, replace: &mut dyn FnMut(&AffineExpr) -> AffineExpr) -> AffineExpr {
        match self {
            AffineExpr::Binary(operator, sides) => {
                AffineExpr::binary(*operator, sides.0.map_leaves(replace), sides.1.map_leaves(replace))
            }
            leaf => replace(leaf),
        }
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> AffineExpr {
        AffineExpr::Constant(value)
    }
}

impl<T: Into<AffineExpr>> std::ops::Add<T> for AffineExpr {
    type Output = AffineExpr;
    fn add(self, other: T) -> AffineExpr {
        AffineExpr::binary(Operator::Add, self, other.into())
    }
}

impl<T: Into<AffineExpr>> std::ops::Mul<T> for AffineExpr {
    type Output = AffineExpr;
    fn mul(self, other: T) -> AffineExpr {
        AffineExpr::binary(Operator::Mul, self, other.into())
    }
}

impl<T: Into<AffineExpr>> std::ops::Sub<T> for AffineExpr {
    type Output = AffineExpr;
    fn sub(self, other: T) -> AffineExpr {
        self + other.into() * -1
    }
}
