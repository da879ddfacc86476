//! A type that the learner defines. It is all data, which the parser and the printer follow.

use super::Type;
use super::signature::Constraint;

pub(crate) struct OwnType {
    /// With its dialect: `calc.row`.
    pub name: String,
    /// What C++ calls it: `RowType`.
    pub class: String,
    pub parameters: Vec<Parameter>,
    /// What follows its name.
    pub format: Vec<TypePiece>,
}

pub(crate) struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
}

pub(crate) enum ParameterKind {
    /// It is held as an `i64` attribute.
    Integer(std::ops::RangeInclusive<i64>),
    /// It is held as a type attribute.
    Type(Constraint<Type>),
}

pub(crate) enum TypePiece {
    /// Tokens and spaces.
    Text(String),
    Parameter(usize),
}
