//! The description of an op that does not exist yet.

use super::{Attr, Block, KindRef, List, Name, Region, Type, Value};
use crate::ir::Context;

/// All that it takes to create an op.
#[derive(Clone)]
pub(crate) struct NewOp {
    pub kind: KindRef,
    pub operands: List<Value>,
    /// How many operands each slot of the signature has, where that is not plain from their number.
    pub segments: List<i64>,
    pub results: List<Type>,
    pub attrs: List<(&'static str, Attr)>,
    /// Attributes whose names were read from text or copied from another op.
    pub other_attrs: Vec<(Name, Attr)>,
    pub regions: List<Region>,
    pub successors: List<Block>,
}

impl NewOp {
    pub fn new(kind: impl Into<KindRef>) -> NewOp {
        NewOp {
            kind: kind.into(),
            operands: List::new(),
            segments: List::new(),
            results: List::new(),
            attrs: List::new(),
            other_attrs: Vec::new(),
            regions: List::new(),
            successors: List::new(),
        }
    }

    pub fn operands(mut self, values: &[Value]) -> NewOp {
        self.operands.extend_from_slice(values);
        self
    }

    /// Adds the operands of the next slot, for an op with several slots of varying length.
    pub fn segment(mut self, values: &[Value]) -> NewOp {
        self.push_segment(values);
        self
    }

    pub fn push_segment(&mut self, values: &[Value]) {
        self.segments.push(values.len() as i64);
        self.operands.extend_from_slice(values);
    }

    pub fn result(mut self, ty: Type) -> NewOp {
        self.results.push(ty);
        self
    }

    pub fn results(mut self, types: &[Type]) -> NewOp {
        self.results.extend_from_slice(types);
        self
    }

    pub fn attr(mut self, name: &'static str, attr: Attr) -> NewOp {
        self.attrs.push((name, attr));
        self
    }

    pub fn set_attr(&mut self, name: Name, attr: Attr) {
        self.other_attrs.retain(|&(other, _)| other != name);
        self.other_attrs.push((name, attr));
    }

    pub fn find_attr(&self, cx: &Context, wanted: &str) -> Option<Attr> {
        let others = self.other_attrs.iter().map(|&(name, attr)| (cx.text(name), attr));
        self.attrs.iter().copied().chain(others).find(|&(name, _)| name == wanted).map(|(_, attr)| attr)
    }

    pub fn region(mut self, region: Region) -> NewOp {
        self.regions.push(region);
        self
    }
}
