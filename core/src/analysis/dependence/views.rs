//! Where the elements of a view lie in the memref behind it. Each view is worked out once, from its source.

use super::access::{Cells, Subscript};
use crate::analysis::index::Index;
use crate::ir::{Ir, Slice, Value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// An offset of more terms counts as unknown, so that a chain of views costs no more than its length.
const MOST_TERMS: usize = 48;

#[derive(Default)]
pub(super) struct Views {
    /// With the revision of the IR that they are true of.
    known: RefCell<(u64, FxHashMap<Value, Rc<Mapping>>)>,
}

struct Mapping {
    base: Value,
    /// One for each dimension of the base. `None` is unknown.
    dims: Vec<Option<Dimension>>,
}

/// The index in the base is `offset + stride * i`, where `i` is the view's index in the dimension `along`.
struct Dimension {
    offset: Index,
    /// The dimension and the stride. `None` if the view has dropped it.
    along: Option<(usize, i64)>,
}

impl Views {
    pub fn in_base(&self, ir: &Ir, memref: Value, subscripts: Vec<Option<Subscript>>) -> Cells {
        if ir.view_behind(memref).is_none() {
            return Cells { base: memref, subscripts };
        }
        let mapping = self.mapping(ir, memref);
        Cells {
            base: mapping.base,
            subscripts: mapping.dims.iter().map(|dim| dim.as_ref()?.apply(&subscripts)).collect(),
        }
    }

    fn mapping(&self, ir: &Ir, memref: Value) -> Rc<Mapping> {
        let (revision, known) = &mut *self.known.borrow_mut();
        if std::mem::replace(revision, ir.revision()) != ir.revision() {
            *known = FxHashMap::default();
        }
        let new: Vec<_> = ir.views(memref).take_while(|&view| !known.contains_key(&ir.result(view))).collect();
        let reached = new.last().map_or(memref, |&view| ir.operand(view, 0));
        let mut mapping = known.get(&reached).cloned().unwrap_or_else(|| Rc::new(Mapping::identity(ir, reached)));
        for view in new.into_iter().rev() {
            if let Some(slice) = ir.slice(view) {
                let dims = mapping.dims.iter().map(|dim| dim.as_ref()?.sliced(ir, &slice)).collect();
                mapping = Rc::new(Mapping { base: mapping.base, dims });
            }
            known.insert(ir.result(view), Rc::clone(&mapping));
        }
        mapping
    }
}

impl Mapping {
    fn identity(ir: &Ir, base: Value) -> Mapping {
        let dims =
            (0..ir.rank(ir.ty(base))).map(|dim| Some(Dimension { offset: Index::default(), along: Some((dim, 1)) }));
        Mapping { base, dims: dims.collect() }
    }
}

impl Dimension {
    fn sliced(&self, ir: &Ir, Slice { window, kept_dims }: &Slice) -> Option<Dimension> {
        let Some((dim, stride)) = self.along else {
            return Some(Dimension { offset: self.offset.clone(), along: None });
        };
        let offset = self.offset.plus(&Index::of_mixed(ir, window.offsets[dim])?, stride)?;
        let along = match kept_dims.iter().position(|&kept| kept == dim) {
            Some(kept) => Some((kept, Index::of_mixed(ir, window.strides[dim])?.as_constant()?.checked_mul(stride)?)),
            None => None,
        };
        (offset.terms.len() <= MOST_TERMS).then_some(Dimension { offset, along })
    }

    fn apply(&self, subscripts: &[Option<Subscript>]) -> Option<Subscript> {
        let Some((dim, stride)) = self.along else { return Some(Subscript { first: self.offset.clone(), more: 0 }) };
        let inner = subscripts[dim].as_ref()?;
        let reach = inner.more.checked_mul(stride)?;
        let first = self.offset.plus(&inner.first, stride)?.plus(&Index::constant(reach.min(0))?, 1)?;
        Some(Subscript { first, more: reach.checked_abs()? })
    }
}
