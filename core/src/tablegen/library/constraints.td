// A condition.
class Pred;
// A condition in C++, such as `CPred<"$0.hasOneUse()">`.
class CPred<string test> : Pred { string predExpr = test; }
// It holds if all of these conditions do.
class And<list<Pred> all> : Pred { list<Pred> children = all; }
// It holds if any of these conditions does.
class Or<list<Pred> any> : Pred { list<Pred> children = any; }
// It holds if this condition does not.
class Neg<Pred one> : Pred { list<Pred> children = [one]; }
// Always holds.
def TruePred : CPred<"true">;
// Never holds.
def FalsePred : CPred<"false">;

// A condition with a few words on what it demands. A pattern lists those that must hold: `[(UsedOnce $x)]`.
class Constraint<Pred pred, string words = ""> {
  Pred predicate = pred;
  string summary = words;
}
class _OneOf<list<Constraint> any> : Pred { list<Constraint> choices = any; }
class _AllOf<list<Constraint> all> : Pred { list<Constraint> choices = all; }
class _Each<string test> : Pred { string predExpr = test; }
class _Among<string number, list<int> any> : Pred {
  string predExpr = number;
  list<int> numbers = any;
}
class _Elements<string test, list<Constraint> any> : Pred {
  string predExpr = test;
  list<Constraint> choices = any;
}

// A condition on a type, which is `$_self`.
class TypeConstraint<Pred pred, string words = "", string cpp = ""> : Constraint<pred, words> {
  string cppType = cpp;
}
// A kind of type that an operand or a result may have. The type is `$_self` in the condition.
class Type<Pred pred, string words = "", string cpp = ""> : TypeConstraint<pred, words, cpp> {
  string description = "";
  string builderCall = "";
}
// Says how to make the one type that a `Type` allows, so that a format need not write it.
class BuildableType<string builder> { string builderCall = builder; }
// Any number of operands or results of this type, also none.
class Variadic<Type type> : TypeConstraint<type.predicate, type.summary> { Type baseType = type; }
// One operand or result of this type, or none.
class Optional<Type type> : TypeConstraint<type.predicate, type.summary> { Type baseType = type; }

class _Is<string test, string words> : Type<CPred<test>, words>;
class _Only<string name, string test, string builder = ""> : _Is<"$_self." # test, "`" # name # "`"> {
  let builderCall = builder;
}
class _Shaped<string test, string lead, list<Type> any> : Type<_Elements<test, any>> {
  string _lead = lead;
  list<Constraint> _choices = any;
}

// Every type will do.
def AnyType : _Is<"true", "of any type">;
// One of several types: `AnyTypeOf<[I32, F32]>`.
class AnyTypeOf<list<Type> any, string words = "", string cpp = ""> : Type<_OneOf<any>, words> {
  list<Constraint> _choices = any;
}
// A type that meets further conditions.
class ConfinedType<Type type, list<Pred> more, string words = "", string cpp = "">
    : Type<And<[type.predicate] # more>, words>;

// The integer type of so many bits.
class I<int width> : _Only<"i" # width, "isInteger(" # width # ")", "$_builder.getIntegerType(" # width # ")">;
// `i1`: true or false.
def I1 : I<1>;
// `i8`. Toyground has no values of it.
def I8 : I<8>;
// `i16`. Toyground has no values of it.
def I16 : I<16>;
// `i32`: an integer of 32 bits.
def I32 : I<32>;
// `i64`: an integer of 64 bits.
def I64 : I<64>;
// `index`: an integer for sizes and subscripts.
def Index : _Only<"index", "isIndex()", "$_builder.getIndexType()">;
// `f16`. Toyground has no values of it.
def F16 : _Only<"f16", "isF16()">;
// `bf16`. Toyground has no values of it.
def BF16 : _Only<"bf16", "isBF16()">;
// `f32`: a float of 32 bits.
def F32 : _Only<"f32", "isF32()", "$_builder.getF32Type()">;
// `f64`: a float of 64 bits.
def F64 : _Only<"f64", "isF64()", "$_builder.getF64Type()">;
// An integer of any width, but no index.
def AnyInteger : _Is<"$_self.isInteger()", "an integer">;
// An integer of any width. Its ops say whether it is signed.
def AnySignlessInteger : _Is<"$_self.isInteger()", "an integer">;
// An integer of any width, or an index.
def AnySignlessIntegerOrIndex : _Is<"$_self.isIntOrIndex()", "an integer or an index">;
// A float of any width.
def AnyFloat : _Is<"isa<FloatType>($_self)", "a float">;
// An integer of one of these widths.
class SignlessIntOfWidths<list<int> widths> : Type<And<[AnyInteger.predicate, _Among<"$_self.getWidth()", widths>]>>;

class _Like<Type element> : Type<_Elements<"!isa<MemRefType>($_self)", [element]>> {
  let summary = element.summary # ", or a vector or tensor of such";
}
// A float, or a vector or tensor of floats.
def FloatLike : _Like<AnyFloat>;
// An integer, or a vector or tensor of integers.
def SignlessIntegerLike : _Like<AnyInteger>;
// An integer or an index, or a vector or tensor of them.
def SignlessIntegerOrIndexLike : _Like<AnySignlessIntegerOrIndex>;
// An `i1`, or a vector or tensor of them.
def BoolLike : _Like<I1>;

// A tensor, ranked or not, with one of these element types.
class TensorOf<list<Type> any> : _Shaped<"isa<TensorType>($_self)", "a tensor of ", any>;
// A tensor whose number of dimensions is known.
class RankedTensorOf<list<Type> any> : _Shaped<"isa<RankedTensorType>($_self)", "a ranked tensor of ", any>;
// A tensor of which not even the number of dimensions is known.
class UnrankedTensorOf<list<Type> any> : _Shaped<"isa<UnrankedTensorType>($_self)", "an unranked tensor of ", any>;
// A tensor whose sizes are all known.
class StaticShapeTensorOf<list<Type> any>
    : _Shaped<"isa<TensorType>($_self) && $_self.hasStaticShape()", "a tensor of fixed shape of ", any>;
class _OfRank<int rank, list<Type> any>
    : _Shaped<"isa<RankedTensorType>($_self) && $_self.getRank() == " # rank, "a tensor of rank " # rank # " of ", any>;
// A tensor with no dimensions, which holds one element.
class 0DTensorOf<list<Type> any> : _OfRank<0, any>;
// A tensor with one dimension.
class 1DTensorOf<list<Type> any> : _OfRank<1, any>;
// A matrix.
class 2DTensorOf<list<Type> any> : _OfRank<2, any>;
// A tensor with three dimensions.
class 3DTensorOf<list<Type> any> : _OfRank<3, any>;
// A tensor with one of these numbers of dimensions.
class TensorRankOf<list<Type> any, list<int> ranks>
    : Type<And<[RankedTensorOf<any>.predicate, _Among<"$_self.getRank()", ranks>]>>;
// A vector with one of these element types.
class VectorOfAnyRankOf<list<Type> any> : _Shaped<"isa<VectorType>($_self)", "a vector of ", any>;
// A vector of at least one dimension, with one of these element types.
class VectorOfNonZeroRankOf<list<Type> any>
    : _Shaped<"isa<VectorType>($_self) && $_self.getRank() > 0", "a vector of ", any>;
// A vector with one of these numbers of lanes, and one of these element types.
class VectorOfLengthAndType<list<int> lengths, list<Type> any>
    : Type<And<[VectorOfNonZeroRankOf<any>.predicate, _Among<"$_self.getNumElements()", lengths>]>>;
// A memref with one of these element types.
class MemRefOf<list<Type> any> : _Shaped<"isa<MemRefType>($_self)", "a memref of ", any>;
// A tensor of `f64`, ranked or not. It is the type of Toy's values.
def F64Tensor : TensorOf<[F64]>;
// A tensor of `f32`.
def F32Tensor : TensorOf<[F32]>;
// A tensor of `i32`.
def I32Tensor : TensorOf<[I32]>;
// A tensor of `i64`.
def I64Tensor : TensorOf<[I64]>;
// A memref of `f64`.
def F64MemRef : MemRefOf<[F64]>;
// A memref of `f32`.
def F32MemRef : MemRefOf<[F32]>;
// A memref of `i32`.
def I32MemRef : MemRefOf<[I32]>;
// Any tensor.
def AnyTensor : _Is<"isa<TensorType>($_self)", "a tensor">;
// Any tensor whose number of dimensions is known.
def AnyRankedTensor : _Is<"isa<RankedTensorType>($_self)", "a ranked tensor">;
// Any tensor whose sizes are all known.
def AnyStaticShapeTensor : _Is<"isa<TensorType>($_self) && $_self.hasStaticShape()", "a tensor of fixed shape">;
// Any vector.
def AnyVectorOfAnyRank : _Is<"isa<VectorType>($_self)", "a vector">;
// Any vector of at least one dimension.
def AnyVectorOfNonZeroRank : _Is<"isa<VectorType>($_self) && $_self.getRank() > 0", "a vector">;
// Any memref.
def AnyMemRef : _Is<"isa<MemRefType>($_self)", "a memref">;
// Any tensor, vector or memref.
def AnyShaped : _Is<"isa<ShapedType>($_self)", "a tensor, a vector or a memref">;

// A condition on an attribute, which is `$_self`.
class AttrConstraint<Pred pred, string words = ""> : Constraint<pred, words>;
// A kind of attribute: a constant that an op carries.
class Attr<Pred pred, string words = ""> : AttrConstraint<pred, words> {
  string description = "";
  string storageType = "";
  string returnType = "";
  string convertFromStorage = "";
  string constBuilderCall = "";
  string defaultValue = "";
  Type valueType = ?;
  bit isOptional = 0;
  Attr baseAttr = ?;
}
class _Kind<string kind, string words, string builder = ""> : Attr<CPred<"isa<" # kind # ">($_self)">, words> {
  let storageType = kind;
  let constBuilderCall = builder;
}
class _Number<string kind, Type type>
    : Attr<CPred<"isa<" # kind # ">($_self) && $_self.getType() == " # type.builderCall>, "a number of type " # type.summary> {
  let storageType = kind;
  let constBuilderCall = "$_builder.get" # kind # "(" # type.builderCall # ", $0)";
  let valueType = type;
}
class _Dense<Type element> : Attr<_Elements<"isa<DenseElementsAttr>($_self)", [element]>, "`dense<…>` of " # element.summary>;
class _ArrayOf<string test, string words, string builder = "">
    : Attr<And<[CPred<"isa<ArrayAttr>($_self)">, _Each<test>]>, "an array of " # words> {
  let storageType = "ArrayAttr";
  let constBuilderCall = builder;
}
class _Wrapping<Attr attr, Pred pred = attr.predicate> : Attr<pred, attr.summary> {
  let storageType = attr.storageType;
  let constBuilderCall = attr.constBuilderCall;
  let defaultValue = attr.defaultValue;
  let valueType = attr.valueType;
  let isOptional = attr.isOptional;
  let baseAttr = attr;
}

// Every attribute will do.
def AnyAttr : _Kind<"Attribute", "an attribute">;
// `true` or `false`.
def BoolAttr : _Number<"IntegerAttr", I1>;
// An integer of one bit.
def I1Attr : _Number<"IntegerAttr", I1>;
// An integer of 32 bits. In C++, `getInt()` reads it.
def I32Attr : _Number<"IntegerAttr", I32>;
// An integer of 64 bits. In C++, `getInt()` reads it.
def I64Attr : _Number<"IntegerAttr", I64>;
// An index. In C++, `getInt()` reads it.
def IndexAttr : _Number<"IntegerAttr", Index>;
// A float of 32 bits. In C++, `getValueAsDouble()` reads it.
def F32Attr : _Number<"FloatAttr", F32>;
// A float of 64 bits. In C++, `getValueAsDouble()` reads it.
def F64Attr : _Number<"FloatAttr", F64>;
// An integer of any width, or an index.
def APIntAttr : _Kind<"IntegerAttr", "an integer">;
// A number or `dense<…>`: whatever has a type.
def TypedAttrInterface : _Kind<"TypedAttr", "a number or `dense<…>`">;
// A string.
def StrAttr : _Kind<"StringAttr", "a string", "$_builder.getStringAttr($0)">;
// A flag, which is either there or not.
def UnitAttr : _Kind<"UnitAttr", "a unit", "$0 ? $_builder.getUnitAttr() : nullptr"> { let isOptional = 1; }
// A type, as an attribute.
def TypeAttr : _Kind<"TypeAttr", "a type">;
// The name of a symbol, such as `@f`.
def FlatSymbolRefAttr : _Kind<"SymbolRefAttr", "a symbol such as `@f`">;
// The name of a symbol, such as `@f`.
def SymbolRefAttr : _Kind<"SymbolRefAttr", "a symbol such as `@f`">;
// Attributes with names, in `{…}`.
def DictionaryAttr : _Kind<"DictionaryAttr", "a dictionary">;
// Any attributes, in `[…]`.
def ArrayAttr : _Kind<"ArrayAttr", "an array">;
// An array of `i64`, such as `[1, 2]`.
def I64ArrayAttr : _ArrayOf<"$_self.getType().isInteger(64)", "`i64`", "$_builder.getI64ArrayAttr($0)">;
// An array of `i32`.
def I32ArrayAttr : _ArrayOf<"$_self.getType().isInteger(32)", "`i32`", "$_builder.getI32ArrayAttr($0)">;
// An array of `f64`.
def F64ArrayAttr : _ArrayOf<"$_self.getType().isF64()", "`f64`">;
// An array of strings.
def StrArrayAttr : _ArrayOf<"isa<StringAttr>($_self)", "strings">;
// `array<i64: 1, 2>`, which a format writes as `[1, 2]`.
def DenseI64ArrayAttr : _Kind<"DenseI64ArrayAttr", "an `array<i64: …>`", "$_builder.getDenseI64ArrayAttr($0)">;
// `array<i32: 1, 2>`, which a format writes as `[1, 2]`.
def DenseI32ArrayAttr : _Kind<"DenseI32ArrayAttr", "an `array<i32: …>`", "$_builder.getDenseI32ArrayAttr($0)">;
// `dense<…>`: the elements of a tensor or a vector.
def ElementsAttr : _Kind<"DenseElementsAttr", "`dense<…>`">;
// `dense<…>` of `f64`, as a `toy.constant` holds.
def F64ElementsAttr : _Dense<F64>;
// `dense<…>` of `i32`.
def I32ElementsAttr : _Dense<I32>;
// `dense<…>` of `i64`.
def I64ElementsAttr : _Dense<I64>;

// An attribute that may be left out.
class OptionalAttr<Attr attr> : _Wrapping<attr> { let isOptional = 1; }
// An attribute that has this value unless another is given: `DefaultValuedAttr<I32Attr, "1">`.
class DefaultValuedAttr<Attr attr, string value> : _Wrapping<attr> { let defaultValue = value; }
// As `DefaultValuedAttr`, but where it is left out nothing is stored.
class DefaultValuedOptionalAttr<Attr attr, string value> : DefaultValuedAttr<attr, value> { let isOptional = 1; }
// A string that has this value unless another is given.
class DefaultValuedStrAttr<Attr attr, string value> : DefaultValuedAttr<attr, "\"" # value # "\"">;
// An attribute that meets further conditions: `ConfinedAttr<I32Attr, [IntPositive]>`.
class ConfinedAttr<Attr attr, list<AttrConstraint> more> : _Wrapping<attr, _AllOf<[attr] # more>> {
  list<Constraint> _demands = more;
}
// For `ConfinedAttr`: at least this.
class IntMinValue<int least> : AttrConstraint<CPred<"$_self.getInt() >= " # least>, "at least " # least>;
// For `ConfinedAttr`: at most this.
class IntMaxValue<int most> : AttrConstraint<CPred<"$_self.getInt() <= " # most>, "at most " # most>;
// For `ConfinedAttr`: at least 1.
def IntPositive : IntMinValue<1>;
// For `ConfinedAttr`: at least 0.
def IntNonNegative : IntMinValue<0>;
// For `ConfinedAttr`: a power of two.
def IntPowerOf2 : AttrConstraint<CPred<"$_self.getValue().isPowerOf2()">, "a power of two">;
// For `ConfinedAttr`: an array of at least so many.
class ArrayMinCount<int least> : AttrConstraint<CPred<"$_self.size() >= " # least>, "at least " # least # " long">;

// One value of an attribute, to match or to build: `ConstantAttr<I32Attr, "2">`.
class ConstantAttr<Attr attribute, string text> : AttrConstraint<TruePred> {
  Attr attr = attribute;
  string value = text;
}
// One string, to match or to build.
class ConstantStrAttr<Attr attribute, string text> : ConstantAttr<attribute, "\"" # text # "\"">;
// One `f32`, to match or to build.
class ConstF32Attr<string text> : ConstantAttr<F32Attr, text>;
// `true`, to match or to build.
def ConstBoolAttrTrue : ConstantAttr<BoolAttr, "true">;
// `false`, to match or to build.
def ConstBoolAttrFalse : ConstantAttr<BoolAttr, "false">;
// A unit attribute that is there.
def ConstUnitAttr : ConstantAttr<UnitAttr, "true">;
// Matches an optional attribute that is left out.
def IsNullAttr : AttrConstraint<CPred<"!$_self">, "absent">;
