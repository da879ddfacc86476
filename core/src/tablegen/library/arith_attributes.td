include "mlir/IR/EnumAttr.td"

// The dialect of arithmetic on numbers.
def Arith_Dialect : Dialect { let name = "arith"; }
// What an integer op promises about overflow: `none`, `nsw`, `nuw` or `nsw|nuw`.
def Arith_IntegerOverflowAttr : _Flags<"arith.overflow", ["none", "nsw", "nuw"]>;
// What a float op may assume: `none`, `fast`, or some of `reassoc|nnan|ninf|nsz|arcp|contract|afn`.
def Arith_FastMathAttr
    : _Flags<"arith.fastmath", ["none", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast"]>;
// How `arith.cmpi` compares: `eq`, `ne`, `slt`, `ult` and so on.
def Arith_CmpIPredicateAttr : _Enum<["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]>;
// How `arith.cmpf` compares: `oeq`, `olt`, `une` and so on.
def Arith_CmpFPredicateAttr : _Enum<["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge",
                                     "ult", "ule", "une", "uno", "true"]>;

defvar _FastMath = OptionalAttr<Arith_FastMathAttr>;
defvar _Overflow = OptionalAttr<Arith_IntegerOverflowAttr>;
