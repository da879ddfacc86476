//! Affine expressions, maps and integer sets.

mod applied;
mod expr;
mod simplify;

pub(crate) use applied::AppliedMap;
pub(crate) use expr::{AffineExpr, Fault, Operator, ceil_div, floor_div};

/// `(d0, d1)[s0] -> (d0 + s0, d1)`
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AffineMap {
    pub dims: usize,
    pub symbols: usize,
    pub results: Vec<AffineExpr>,
}

/// The points at which each result of `map` is zero, if its flag in `is_equality` is set, or else is not negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct IntegerSet {
    pub map: AffineMap,
    pub is_equality: Vec<bool>,
}

impl AffineMap {
    pub fn constant(value: i64) -> AffineMap {
        AffineMap { dims: 0, symbols: 0, results: vec![AffineExpr::Constant(value)] }
    }

    pub fn identity(dims: usize) -> AffineMap {
        AffineMap::picking(dims, 0..dims)
    }

    /// The map whose results are these of its dimensions.
    pub fn picking(dims: usize, picked: impl IntoIterator<Item = usize>) -> AffineMap {
        AffineMap { dims, symbols: 0, results: picked.into_iter().map(AffineExpr::Dim).collect() }
    }

    /// From an index to its place among the elements of this shape, in row-major order.
    pub fn row_major_position(shape: &[i64]) -> AffineMap {
        let strides = super::Layout::row_major(shape).strides.into_iter().enumerate();
        let position = strides.fold(AffineExpr::Constant(0), |sum, (dim, stride)| sum + AffineExpr::Dim(dim) * stride);
        AffineMap { dims: shape.len(), symbols: 0, results: vec![position] }
    }

    pub fn with_symbols_as_dims(&self) -> AffineMap {
        let inputs = AffineMap::identity(self.input_count());
        let (dims, symbols) = inputs.results.split_at(self.dims);
        AffineMap { results: self.results.iter().map(|result| result.substitute(dims, symbols)).collect(), ..inputs }
    }

    /// Dimensions come first among a map's inputs, then symbols.
    pub fn input_count(&self) -> usize {
        self.dims + self.symbols
    }

    /// Whether its results are dimensions, none of them twice.
    pub fn is_projected_permutation(&self) -> bool {
        self.results
            .iter()
            .enumerate()
            .all(|(at, result)| result.as_dim().is_some() && !self.results[..at].contains(result))
    }

    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.dims && self.is_projected_permutation()
    }

    pub fn as_constant(&self) -> Option<i64> {
        if let [AffineExpr::Constant(value)] = self.results[..] { Some(value) } else { None }
    }

    pub fn evaluate(&self, inputs: &[i64]) -> Result<super::List<i64>, Fault> {
        let (dims, symbols) = inputs.split_at(self.dims);
        let mut values = super::List::new();
        for result in &self.results {
            // Every access of the interpreter comes here, mostly with plain dimensions.
            values.push(if let AffineExpr::Dim(dim) = result { dims[*dim] } else { result.evaluate(dims, symbols)? });
        }
        Ok(values)
    }
}

impl IntegerSet {
    pub fn contains(&self, inputs: &[i64]) -> Result<bool, Fault> {
        let values = self.map.evaluate(inputs)?;
        Ok(values.iter().zip(&self.is_equality).all(|(&value, &equal)| if equal { value == 0 } else { value >= 0 }))
    }
}
