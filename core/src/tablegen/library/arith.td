include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// The registry has their summaries and their rules. Here they get MLIR's names, and the order of their arguments.

class _Arith<string name, dag all, list<Trait> props = [SameOperandsAndResultType]> : Op<Arith_Dialect, name, props> {
  let arguments = all;
  let results = (outs AnyType:$result);
}
class _Plain<string name> : _Arith<name, (ins AnyType:$lhs, AnyType:$rhs)>;
class _Wraps<string name> : _Arith<name, (ins AnyType:$lhs, AnyType:$rhs, _Overflow:$overflowFlags)>;
class _Exact<string name> : _Arith<name, (ins AnyType:$lhs, AnyType:$rhs, UnitAttr:$isExact)>;
class _Float<string name> : _Arith<name, (ins AnyType:$lhs, AnyType:$rhs, _FastMath:$fastmath)>;
class _Cast<string name> : _Arith<name, (ins AnyType:$in), []>;
def _Compares : Trait;

def Arith_ConstantOp : _Arith<"constant", (ins TypedAttrInterface:$value), [FirstAttrDerivedResultType]>;
def Arith_AddIOp : _Wraps<"addi">;
def Arith_SubIOp : _Wraps<"subi">;
def Arith_MulIOp : _Wraps<"muli">;
def Arith_ShLIOp : _Wraps<"shli">;
def Arith_DivSIOp : _Exact<"divsi">;
def Arith_DivUIOp : _Exact<"divui">;
def Arith_ShRSIOp : _Exact<"shrsi">;
def Arith_ShRUIOp : _Exact<"shrui">;
def Arith_RemSIOp : _Plain<"remsi">;
def Arith_RemUIOp : _Plain<"remui">;
def Arith_CeilDivSIOp : _Plain<"ceildivsi">;
def Arith_FloorDivSIOp : _Plain<"floordivsi">;
def Arith_MaxSIOp : _Plain<"maxsi">;
def Arith_MinSIOp : _Plain<"minsi">;
def Arith_MaxUIOp : _Plain<"maxui">;
def Arith_MinUIOp : _Plain<"minui">;
def Arith_CeilDivUIOp : _Plain<"ceildivui">;
def Arith_AndIOp : _Plain<"andi">;
def Arith_OrIOp : _Plain<"ori">;
def Arith_XOrIOp : _Plain<"xori">;
def Arith_AddFOp : _Float<"addf">;
def Arith_SubFOp : _Float<"subf">;
def Arith_MulFOp : _Float<"mulf">;
def Arith_DivFOp : _Float<"divf">;
def Arith_MaximumFOp : _Float<"maximumf">;
def Arith_MinimumFOp : _Float<"minimumf">;
def Arith_MaxNumFOp : _Float<"maxnumf">;
def Arith_MinNumFOp : _Float<"minnumf">;
def Arith_RemFOp : _Float<"remf">;
def Arith_IndexCastUIOp : _Cast<"index_castui">;
def Arith_UIToFPOp : _Cast<"uitofp">;
def Arith_FPToUIOp : _Cast<"fptoui">;
def Arith_BitcastOp : _Cast<"bitcast">;
def Arith_ExtFOp : _Arith<"extf", (ins AnyType:$in, _FastMath:$fastmath), []>;
def Arith_TruncFOp : _Arith<"truncf", (ins AnyType:$in, OptionalAttr<I32Attr>:$roundingmode, _FastMath:$fastmath), []>;
def Arith_IndexCastOp : _Cast<"index_cast">;
def Arith_ExtSIOp : _Cast<"extsi">;
def Arith_ExtUIOp : _Cast<"extui">;
def Arith_SIToFPOp : _Cast<"sitofp">;
def Arith_FPToSIOp : _Cast<"fptosi">;
def Arith_NegFOp : _Arith<"negf", (ins AnyType:$operand, _FastMath:$fastmath)>;
def Arith_TruncIOp : _Arith<"trunci", (ins AnyType:$in, _Overflow:$overflowFlags), []>;
def Arith_CmpIOp : _Arith<"cmpi", (ins Arith_CmpIPredicateAttr:$predicate, AnyType:$lhs, AnyType:$rhs), [_Compares]>;
def Arith_CmpFOp
    : _Arith<"cmpf", (ins Arith_CmpFPredicateAttr:$predicate, AnyType:$lhs, AnyType:$rhs, _FastMath:$fastmath), [_Compares]>;
def SelectOp : _Arith<"select", (ins AnyType:$condition, AnyType:$true_value, AnyType:$false_value),
                      [AllTypesMatch<["true_value", "false_value", "result"]>]>;
