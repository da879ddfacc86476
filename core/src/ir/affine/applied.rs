//! An affine map together with the values that it is applied to.

use super::AffineMap;
use crate::ir::{List, Value};

#[derive(Clone, PartialEq)]
pub(crate) struct AppliedMap {
    pub map: AffineMap,
    /// The dimensions, then the symbols.
    pub operands: List<Value>,
}

impl AppliedMap {
    pub fn new(map: AffineMap, operands: &[Value]) -> AppliedMap {
        AppliedMap { map, operands: operands.into() }
    }

    pub fn constant(value: i64) -> AppliedMap {
        AppliedMap::new(AffineMap::constant(value), &[])
    }

    /// Each value as it is.
    pub fn identity(values: &[Value]) -> AppliedMap {
        AppliedMap::new(AffineMap::identity(values.len()), values)
    }
}
