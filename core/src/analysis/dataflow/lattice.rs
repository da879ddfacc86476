//! The lattice of constants. It is three levels high, so a value moves at most twice.

use crate::ir::{Attr, Ir, NewOp, Op, OpKind, Traits, Type};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lattice {
    /// Nothing that is known to run has given it a value yet.
    #[default]
    Unknown,
    Constant(Constant),
    /// It may differ from one time to the next, for all that the analysis can tell.
    Overdefined,
}

impl Lattice {
    /// What holds of a value that may come from either.
    pub fn meet(self, other: Lattice) -> Lattice {
        match (self, other) {
            (Lattice::Unknown, only) | (only, Lattice::Unknown) => only,
            _ if self == other => self,
            _ => Lattice::Overdefined,
        }
    }
}

/// All that it takes to make an op that yields the constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant {
    pub kind: OpKind,
    /// Some kinds need none, as `ub.poison`.
    pub attr: Option<Attr>,
    pub ty: Type,
}

impl Constant {
    pub fn of(ir: &Ir, op: Op) -> Option<Constant> {
        let constant = || Constant { kind: ir.kind(op), attr: ir.attr(op, "value"), ty: ir.result_type(op) };
        ir.has(op, Traits::CONSTANT).then(constant)
    }

    pub fn describe(self) -> NewOp {
        let mut new = NewOp::new(self.kind).result(self.ty);
        new.attrs.extend(self.attr.map(|attr| ("value", attr)));
        new
    }
}
