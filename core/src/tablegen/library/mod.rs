//! What an `include` of one of MLIR's files makes known. These files are Toyground's own: they give MLIR's names
//! just the fields that it reads, and their comments are what the editor shows. A name that starts with `_` is private.

use super::ast::Ident;
use super::lexer::{TokenKind, tokens};
use super::outside;
use crate::diagnostic::{Diagnostic, did_you_mean};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The paths that include each, and its text. The first path is the one to recommend.
pub(crate) static FILES: [(&[&str], &str); 9] = [
    (
        &[
            "mlir/IR/OpBase.td",
            "mlir/IR/AttrTypeBase.td",
            "mlir/IR/BuiltinAttributeInterfaces.td",
            "mlir/IR/BuiltinAttributes.td",
            "mlir/IR/BuiltinTypeInterfaces.td",
            "mlir/IR/BuiltinTypes.td",
            "mlir/IR/CommonAttrConstraints.td",
            "mlir/IR/CommonTypeConstraints.td",
            "mlir/IR/Constraints.td",
            "mlir/IR/DialectBase.td",
            "mlir/IR/OpAsmInterface.td",
            "mlir/IR/SymbolInterfaces.td",
            "mlir/Interfaces/CallInterfaces.td",
            "mlir/Interfaces/CastInterfaces.td",
            "mlir/Interfaces/ControlFlowInterfaces.td",
            "mlir/Interfaces/FunctionInterfaces.td",
        ],
        concat!(include_str!("constraints.td"), include_str!("ops.td")),
    ),
    (&["mlir/IR/PatternBase.td"], include_str!("patterns.td")),
    (&["mlir/IR/EnumAttr.td"], include_str!("enums.td")),
    (&["mlir/Interfaces/SideEffectInterfaces.td"], include_str!("effects.td")),
    (&["mlir/Interfaces/InferTypeOpInterface.td"], include_str!("inference.td")),
    (&["mlir/Dialect/Arith/IR/ArithOps.td"], include_str!("arith.td")),
    (&["mlir/Dialect/Arith/IR/ArithBase.td"], include_str!("arith_attributes.td")),
    (&["mlir/Dialect/Math/IR/MathOps.td"], include_str!("math.td")),
    (
        &["toy/Ops.td", "toy/ShapeInferenceInterface.td"],
        concat!(include_str!("toy/Ops.td"), include_str!("toy_shapes.td")),
    ),
];

/// Names that MLIR has and the subset lacks. One that ends in `*` stands for all that start so.
const OTHERS: &str = "AttrDef AttrParameter ArrayRefParameter StringRefParameter OptionalParameter DefaultValuedParameter \
    APFloatParameter EnumAttr EnumCase EnumInfo I32Enum* I64Enum* I32BitEnum* IntEnum* BitEnum* Region AnyRegion SizedRegion \
    VariadicRegion region Successor AnySuccessor successor Terminator ReturnLike HasParent IsolatedFromAbove SingleBlock* \
    Symbol SymbolTable OpInterface TypeInterface AttrInterface InterfaceMethod Mem* RecursiveMemoryEffects \
    SameVariadic* AttrSizedResultSegments VariadicOfVariadic TypesMatchWith PredOpTrait AllShapesMatch AllRanksMatch \
    AllElementTypesMatch Involution Idempotent SubstLeaves Concat NativeCodeCallVoid location variadic Prop* \
    I8Attr I16Attr SI8* SI16* SI32* SI64* UI8* UI16* UI32* UI64* F16Attr Complex AnyComplex TupleOf Pass \
    AnyI1 AnyI8 AnyI16 AnyI32 AnyI64 NoneType AnyStaticShapeMemRef MemRefRankOf ArrayCount SymbolNameAttr AnyAttrOf \
    AnyIntElementsAttr HasStaticShapePred F32ArrayAttr Arg Res \
    Arith_AddUIExtendedOp \
    Arith_MulSIExtendedOp Arith_MulUIExtendedOp Math_* FuncOp ReturnOp GenericCallOp StructAccessOp StructConstantOp Toy_StructType Toy_Type";

pub(super) fn is_built_in(path: &str) -> bool {
    path.starts_with("mlir/") || file(path).is_some()
}

pub(super) fn file(path: &str) -> Option<(&'static str, &'static str)> {
    FILES.iter().find(|(paths, _)| paths.contains(&path)).map(|&(paths, text)| (paths[0], text))
}

/// For each name, the path that defines it.
static HOMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let mut homes = FxHashMap::default();
    for (paths, text) in FILES {
        let words: Vec<_> =
            tokens(text).filter(|it| it.kind == TokenKind::Word).map(|it| &text[it.span.range()]).collect();
        homes
            .extend(words.windows(2).filter(|pair| matches!(pair[0], "def" | "class")).map(|pair| (pair[1], paths[0])));
    }
    homes
});

pub(crate) fn home(name: &str) -> Option<&'static str> {
    HOMES.get(name).copied()
}

pub(super) fn unknown_name<'a>(Ident { text: name, span }: Ident, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    if let Some(path) = home(name) {
        return Diagnostic::error(
            span,
            format!("`{name}` is not defined until there is an `include \"{path}\"` above it"),
        );
    }
    let is_other = |other: &str| other.strip_suffix('*').map_or(other == name, |start| name.starts_with(start));
    let is_misspelt = HOMES.keys().any(|known| known.eq_ignore_ascii_case(name));
    if !is_misspelt && OTHERS.split_whitespace().any(is_other) {
        return outside(span, &format!("`{name}`"));
    }
    let advice = match name {
        "Arith_SelectOp" => ". MLIR calls this one op just `SelectOp`".into(),
        _ => did_you_mean(name, known.chain(HOMES.keys().copied()).filter(|name| !name.starts_with('_'))),
    };
    let advice = if advice.is_empty() { " above this line".into() } else { advice };
    Diagnostic::error(span, format!("`{name}` is not defined{advice}"))
}
