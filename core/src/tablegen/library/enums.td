include "mlir/IR/OpBase.td"

class _Enum<list<string> all> : Attr<TruePred> { list<string> cases = all; }
class _Flags<string name, list<string> all> : _Enum<all> { string kind = name; }

// One case of a predicate or of flags, to match or to build: `ConstantEnumCase<Arith_CmpIPredicateAttr, "eq">`.
class ConstantEnumCase<_Enum attribute, string case> : ConstantAttr<attribute, case>;
