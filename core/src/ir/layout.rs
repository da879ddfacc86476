//! Where the elements of a memref lie.

use rustc_hash::FxHashSet;

use super::affine::{AffineExpr, AffineMap, Operator};
use super::{Attr, Context, DYNAMIC, Type, TypeKind, element_count};
use crate::limits;

/// What a memref's type says of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WrittenLayout {
    /// Contiguous and row-major.
    Identity,
    Strided(Layout),
    /// An affine map other than the identity.
    Map(Attr),
}

/// Element `[i, j]` lies at `offset + i * strides[0] + j * strides[1]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub strides: Vec<i64>,
    pub offset: i64,
}

impl Layout {
    pub fn row_major(shape: &[i64]) -> Layout {
        let mut strides = vec![1_i64; shape.len()];
        for i in (1..shape.len()).rev() {
            let is_known = strides[i] != DYNAMIC && shape[i] != DYNAMIC;
            strides[i - 1] = if is_known { strides[i].saturating_mul(shape[i]) } else { DYNAMIC };
        }
        Layout { strides, offset: 0 }
    }
}

/// Of two sizes or strides, either of which may be dynamic.
pub(crate) fn static_product(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.wrapping_mul(b),
    }
}

impl Context {
    pub fn written_layout(&self, memref: Type) -> &WrittenLayout {
        match self.type_kind(memref) {
            TypeKind::MemRef { layout, .. } => layout,
            _ => &WrittenLayout::Identity,
        }
    }

    pub fn has_identity_layout(&self, memref: Type) -> bool {
        *self.written_layout(memref) == WrittenLayout::Identity
    }

    /// Whether strides and an offset describe its layout. They cannot describe tiles, for one.
    pub fn is_strided(&self, memref: Type) -> bool {
        !matches!(self.written_layout(memref), WrittenLayout::Map(_)) || self.layout_terms(memref).is_some()
    }

    /// A buffer that is not strided has no views, so no program can tell that it is held in row-major order.
    pub fn layout(&self, memref: Type) -> Layout {
        let terms = match self.written_layout(memref) {
            WrittenLayout::Strided(layout) => return layout.clone(),
            WrittenLayout::Identity => None,
            WrittenLayout::Map(_) => self.layout_terms(memref),
        };
        let Some(terms) = terms else { return Layout::row_major(self.shape(memref).unwrap_or_default()) };
        let mut strides: Vec<_> = terms.iter().map(|term| term.as_constant().unwrap_or(DYNAMIC)).collect();
        Layout { offset: strides.remove(0), strides }
    }

    /// The offset and then the strides of a written layout, in terms of the symbols that an allocation is given.
    pub fn layout_terms(&self, memref: Type) -> Option<Vec<AffineExpr>> {
        match self.written_layout(memref) {
            WrittenLayout::Identity => None,
            WrittenLayout::Strided(Layout { strides, offset }) => {
                let mut symbols = (0..).map(AffineExpr::Symbol);
                let term = |&number: &i64| if number == DYNAMIC { symbols.next() } else { Some(number.into()) };
                std::iter::once(offset).chain(strides).map(term).collect()
            }
            WrittenLayout::Map(map) => {
                let map = self.as_map(*map)?;
                let [position] = &map.results[..] else { return None };
                let mut terms = vec![AffineExpr::Constant(0); map.dims + 1];
                add_terms(position, 1.into(), &mut terms)?;
                Some(terms)
            }
        }
    }

    pub fn layout_symbol_count(&self, memref: Type) -> usize {
        match self.written_layout(memref) {
            WrittenLayout::Map(map) => self.as_map(*map).map_or(0, |map| map.symbols),
            _ => self.layout_terms(memref).iter().flatten().filter(|term| term.as_constant().is_none()).count(),
        }
    }

    /// Whether a buffer of this type can be made.
    pub fn check_layout(&self, memref: Type) -> Result<(), String> {
        let WrittenLayout::Map(map) = self.written_layout(memref) else { return Ok(()) };
        let is_fit = match self.layout_terms(memref) {
            Some(terms) => terms.iter().all(|term| term.operator_count() == 0),
            None => self.as_map(*map).is_some_and(|map| is_one_to_one(map, self.shape(memref).unwrap_or_default())),
        };
        if is_fit {
            return Ok(());
        }
        Err(format!(
            "the layout of `{}` is unsupported: it needs a number or a symbol for each stride, \
             or else a place of its own for each of at most {} elements",
            self.format_type(memref),
            limits::MAPPED_ELEMENTS
        ))
    }
}

/// Adds `expr * factor` to an offset and strides.
fn add_terms(expr: &AffineExpr, factor: AffineExpr, terms: &mut [AffineExpr]) -> Option<()> {
    match expr {
        AffineExpr::Dim(dim) => terms[dim + 1] = terms[dim + 1].clone() + factor,
        _ if !expr.has_dims() => terms[0] = terms[0].clone() + expr.clone() * factor,
        AffineExpr::Binary(Operator::Add, sides) => {
            add_terms(&sides.0, factor.clone(), terms)?;
            add_terms(&sides.1, factor, terms)?;
        }
        AffineExpr::Binary(Operator::Mul, sides) => add_terms(&sides.0, factor * sides.1.clone(), terms)?,
        _ => return None,
    }
    Some(())
}

fn is_one_to_one(map: &AffineMap, shape: &[i64]) -> bool {
    let count = element_count(shape).filter(|&count| count <= limits::MAPPED_ELEMENTS && map.symbols == 0);
    let strides = Layout::row_major(shape).strides;
    let mut places = FxHashSet::default();
    let has_own_place = |element: i64| {
        let index: Vec<_> = strides.iter().zip(shape).map(|(stride, size)| element / stride % size).collect();
        map.evaluate(&index).is_ok_and(|place| places.insert(place))
    };
    count.is_some_and(|count| (0..count).all(has_own_place))
}
