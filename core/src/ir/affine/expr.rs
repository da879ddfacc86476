//! The tree of an affine expression. Subtraction is adding a product by -1.

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AffineExpr {
    Constant(i64),
    Dim(usize),
    Symbol(usize),
    /// Build these with the operators and [`AffineExpr::binary`], which keep MLIR's normal form.
    Binary(Operator, Rc<Sides>),
}

/// The left side and the right.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sides(pub AffineExpr, pub AffineExpr, pub(super) Summary);

/// What the normal form asks of each part as it builds the whole. Looking it up keeps building linear.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Summary {
    pub operator_count: usize,
    pub has_dims: bool,
    pub known_divisor: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

/// Why an affine expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    DivisionByZero,
    DivisionOverflow,
    NegativeModulus,
}

impl From<Fault> for String {
    fn from(fault: Fault) -> String {
        let message = match fault {
            Fault::DivisionByZero => "integer division by zero in an affine map",
            Fault::DivisionOverflow => "integer division overflows in an affine map: the least index is divided by -1",
            Fault::NegativeModulus => "the modulus of a `mod` must be positive, but this one is negative",
        };
        message.into()
    }
}

impl Operator {
    /// A sum or a product wraps on overflow, as `index` does.
    pub fn apply(self, a: i64, b: i64) -> Result<i64, Fault> {
        match self {
            Operator::Add => Ok(a.wrapping_add(b)),
            Operator::Mul => Ok(a.wrapping_mul(b)),
            _ if b == 0 => Err(Fault::DivisionByZero),
            Operator::Mod if b < 0 => Err(Fault::NegativeModulus),
            Operator::Mod => Ok(a.rem_euclid(b)),
            _ if (a, b) == (i64::MIN, -1) => Err(Fault::DivisionOverflow),
            Operator::FloorDiv => Ok(floor_div(a, b)),
            Operator::CeilDiv => Ok(ceil_div(a, b)),
        }
    }
}

pub(crate) fn floor_div(a: i64, b: i64) -> i64 {
    a / b - i64::from(a % b != 0 && (a < 0) != (b < 0))
}

pub(crate) fn ceil_div(a: i64, b: i64) -> i64 {
    a / b + i64::from(a % b != 0 && (a < 0) == (b < 0))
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
        match self {
            AffineExpr::Binary(_, sides) => sides.2.has_dims,
            leaf => leaf.as_dim().is_some(),
        }
    }

    /// The factor of each of so many dimensions, and the constant term, if the expression is just a sum of such terms.
    pub fn as_linear(&self, dims: usize) -> Option<(Vec<i64>, i64)> {
        let mut factors = vec![0_i64; dims];
        let mut constant = 0_i64;
        let mut pending = vec![(self, 1_i64)];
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
        if self
            .any(&|part| matches!(part, AffineExpr::Binary(Operator::FloorDiv | Operator::CeilDiv | Operator::Mod, _)))
        {
            return None;
        }
        let as_dims: Vec<_> = (0..2 * count).map(AffineExpr::Dim).collect();
        let (factors, constant) = self.substitute(&as_dims, &as_dims[count..]).as_linear(2 * count)?;
        let inputs = (0..count).map(AffineExpr::Dim).chain((0..count).map(AffineExpr::Symbol));
        Some(inputs.zip(factors).fold(constant.into(), |sum: AffineExpr, (input, factor)| sum + input * factor))
    }

    pub fn operator_count(&self) -> usize {
        match self {
            AffineExpr::Binary(_, sides) => sides.2.operator_count,
            _ => 0,
        }
    }

    /// Whether it divides by anything but a positive constant.
    pub fn may_fault(&self) -> bool {
        self.any(&|part| match part {
            AffineExpr::Binary(Operator::Add | Operator::Mul, _) => false,
            AffineExpr::Binary(_, sides) => sides.1.as_constant().is_none_or(|divisor| divisor <= 0),
            _ => false,
        })
    }

    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Result<i64, Fault> {
        match self {
            AffineExpr::Constant(value) => Ok(*value),
            AffineExpr::Dim(dim) => Ok(dims[*dim]),
            AffineExpr::Symbol(symbol) => Ok(symbols[*symbol]),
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

    /// Replaces each constant, dimension and symbol, from left to right. A part in which nothing changes is shared.
    pub fn map_leaves(&self, replace: &mut dyn FnMut(&AffineExpr) -> AffineExpr) -> AffineExpr {
        match self {
            AffineExpr::Binary(operator, sides) => {
                let left = sides.0.map_leaves(replace);
                let right = sides.1.map_leaves(replace);
                if left.is_copy_of(&sides.0) && right.is_copy_of(&sides.1) {
                    self.clone()
                } else {
                    AffineExpr::binary(*operator, left, right)
                }
            }
            leaf => replace(leaf),
        }
    }

    fn is_copy_of(&self, other: &AffineExpr) -> bool {
        match (self, other) {
            (AffineExpr::Binary(_, a), AffineExpr::Binary(_, b)) => Rc::ptr_eq(a, b),
            _ => self == other,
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
