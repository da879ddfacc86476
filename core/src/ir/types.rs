//! Types, and the questions that passes ask of them.

use super::opaque::Piece;
use super::{Attr, Context, FloatFormat, Name, Type, TypeDef, WrittenLayout};

/// The `?` in a shape, a stride or an offset. MLIR uses the same number.
pub(crate) const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind {
    /// With its width in bits.
    Integer(u32),
    Index,
    F16,
    BF16,
    F32,
    F64,
    /// With no shape, it is unranked: `tensor<*xf64>`.
    Tensor {
        shape: Option<Vec<i64>>,
        element: Type,
        /// It is kept and compared, but means nothing here.
        encoding: Option<Attr>,
    },
    Vector {
        shape: Vec<i64>,
        element: Type,
    },
    MemRef {
        shape: Vec<i64>,
        element: Type,
        layout: WrittenLayout,
        /// Which memory it lies in, unless that is the default.
        space: Option<Attr>,
    },
    /// `memref<*xf32>`. Only at run time is its rank known.
    UnrankedMemRef {
        element: Type,
        space: Option<Attr>,
    },
    Function {
        inputs: Vec<Type>,
        results: Vec<Type>,
    },
    /// `!dialect.name<parameters>`
    Dialect {
        /// Its entry in the registry has this name.
        name: Name,
        parameters: Vec<Type>,
        /// A parameter that is no type, such as an array's length.
        number: i64,
    },
    /// One of the learner's. Its entry in the registry has this name.
    Own {
        name: Name,
        parameters: Vec<Attr>,
    },
    Opaque(Vec<Piece>),
}

impl TypeKind {
    pub fn float_format(&self) -> Option<FloatFormat> {
        match self {
            TypeKind::F16 => Some(FloatFormat::F16),
            TypeKind::BF16 => Some(FloatFormat::BF16),
            TypeKind::F32 => Some(FloatFormat::F32),
            TypeKind::F64 => Some(FloatFormat::F64),
            _ => None,
        }
    }

    /// The width of a number. Whatever else fits in a register is a pointer.
    pub fn bits(&self) -> u32 {
        if let TypeKind::Integer(bits) = *self { bits } else { self.float_format().map_or(64, FloatFormat::bits) }
    }
}

/// `None` if a size is dynamic or the product overflows.
pub(crate) fn element_count(shape: &[i64]) -> Option<i64> {
    shape.iter().try_fold(1_i64, |count, &size| count.checked_mul(size).filter(|_| size >= 0))
}

/// `2x3`, for messages.
pub(crate) fn format_shape(shape: &[i64]) -> String {
    let sizes: Vec<_> = shape.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() }).collect();
    if sizes.is_empty() { "scalar".into() } else { sizes.join("x") }
}

impl Context {
    pub fn index_type(&self) -> Type {
        self.make_type(TypeKind::Index)
    }

    pub fn integer_type(&self, bits: u32) -> Type {
        self.make_type(TypeKind::Integer(bits))
    }

    pub fn f64_type(&self) -> Type {
        self.make_type(TypeKind::F64)
    }

    pub fn tensor_type(&self, shape: Option<&[i64]>, element: Type) -> Type {
        self.make_type(TypeKind::Tensor { shape: shape.map(Vec::from), element, encoding: None })
    }

    /// A tensor with the elements and the encoding of another.
    pub fn tensor_like(&self, other: Type, shape: &[i64]) -> Type {
        let encoding = if let TypeKind::Tensor { encoding, .. } = self.type_kind(other) { *encoding } else { None };
        self.make_type(TypeKind::Tensor { shape: Some(shape.into()), element: self.element(other), encoding })
    }

    pub fn vector_type(&self, shape: &[i64], element: Type) -> Type {
        self.make_type(TypeKind::Vector { shape: shape.into(), element })
    }

    pub fn memref_type(&self, shape: &[i64], element: Type) -> Type {
        self.make_type(TypeKind::MemRef { shape: shape.into(), element, layout: WrittenLayout::Identity, space: None })
    }

    /// A memref with the elements and the memory space of another.
    pub fn memref_like(&self, other: Type, shape: &[i64], layout: WrittenLayout) -> Type {
        let element = self.element(other);
        self.make_type(TypeKind::MemRef { shape: shape.into(), element, layout, space: self.memory_space(other) })
    }

    pub fn memory_space(&self, memref: Type) -> Option<Attr> {
        match self.type_kind(memref) {
            TypeKind::MemRef { space, .. } | TypeKind::UnrankedMemRef { space, .. } => *space,
            _ => None,
        }
    }

    pub fn function_type(&self, inputs: &[Type], results: &[Type]) -> Type {
        self.make_type(TypeKind::Function { inputs: inputs.into(), results: results.into() })
    }

    pub fn dialect_type(&self, def: &TypeDef, parameters: &[Type], number: i64) -> Type {
        self.make_type(TypeKind::Dialect { name: self.name(&def.name), parameters: parameters.into(), number })
    }

    /// The parameters and the number of a type, if it is of this kind.
    pub fn dialect_parts(&self, ty: Type, wanted: &TypeDef) -> Option<(&[Type], i64)> {
        match self.type_kind(ty) {
            TypeKind::Dialect { name, parameters, number } if self.text(*name) == wanted.name => {
                Some((parameters, *number))
            }
            _ => None,
        }
    }

    /// `None` for a scalar or an unranked tensor.
    pub fn shape(&self, ty: Type) -> Option<&[i64]> {
        match self.type_kind(ty) {
            TypeKind::Tensor { shape, .. } => shape.as_deref(),
            TypeKind::Vector { shape, .. } | TypeKind::MemRef { shape, .. } => Some(shape),
            _ => None,
        }
    }

    pub fn rank(&self, ty: Type) -> usize {
        self.shape(ty).map_or(0, <[i64]>::len)
    }

    /// A type with no elements is its own element.
    pub fn element(&self, ty: Type) -> Type {
        match self.type_kind(ty) {
            TypeKind::Tensor { element, .. }
            | TypeKind::Vector { element, .. }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => *element,
            _ => ty,
        }
    }

    /// The same scalar, vector or tensor shape, holding something else.
    pub fn with_element(&self, ty: Type, element: Type) -> Type {
        match self.type_kind(ty) {
            TypeKind::Tensor { shape, encoding, .. } => {
                self.make_type(TypeKind::Tensor { shape: shape.clone(), element, encoding: *encoding })
            }
            TypeKind::Vector { shape, .. } => self.vector_type(shape, element),
            _ => element,
        }
    }

    /// The inputs and results of a function type.
    pub fn function_parts(&self, ty: Type) -> Option<(&[Type], &[Type])> {
        match self.type_kind(ty) {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The width of an integer or an index.
    pub fn integer_bits(&self, ty: Type) -> Option<u32> {
        match self.type_kind(ty) {
            TypeKind::Integer(bits) => Some(*bits),
            TypeKind::Index => Some(64),
            _ => None,
        }
    }

    pub fn is_float(&self, ty: Type) -> bool {
        self.type_kind(ty).float_format().is_some()
    }

    pub fn is_index(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::Index)
    }

    pub fn is_scalar(&self, ty: Type) -> bool {
        self.is_float(ty) || self.integer_bits(ty).is_some()
    }

    pub fn is_tensor(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::Tensor { .. })
    }

    pub fn is_ranked_tensor(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::Tensor { shape: Some(_), .. })
    }

    /// A ranked tensor or memref: what subscripts pick an element of.
    pub fn is_subscripted(&self, ty: Type) -> bool {
        self.is_memref(ty) || self.is_ranked_tensor(ty)
    }

    pub fn is_unranked(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::Tensor { shape: None, .. })
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::Vector { .. })
    }

    pub fn is_unranked_memref(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::UnrankedMemRef { .. })
    }

    /// Ranked or not.
    pub fn is_any_memref(&self, ty: Type) -> bool {
        self.is_memref(ty) || self.is_unranked_memref(ty)
    }

    /// A ranked one.
    pub fn is_memref(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::MemRef { .. })
    }
}
