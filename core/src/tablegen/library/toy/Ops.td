// Toy's ops, as a pattern sees them. Real `mlir-tblgen` reads this file too: see docs/tablegen.md.

#ifndef TOYGROUND_TOY_OPS
#define TOYGROUND_TOY_OPS

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// The dialect of Toy's ops.
def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::mlir::toy";
}

// An op of Toy. A Toy program calls one of yours by its mnemonic: `square(x)`.
class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, mnemonic, traits>;

class _ToyValue<string mnemonic, dag all, Type result = F64Tensor> : Toy_Op<mnemonic, [Pure]> {
  let arguments = all;
  let results = (outs result);
}
class _ToyUnary<string mnemonic> : _ToyValue<mnemonic, (ins F64Tensor:$input)>;
class _ToyBinary<string mnemonic> : _ToyValue<mnemonic, (ins F64Tensor:$lhs, F64Tensor:$rhs)>;

def AddOp : _ToyBinary<"add">;
def SubOp : _ToyBinary<"sub">;
def MulOp : _ToyBinary<"mul">;
def DivOp : _ToyBinary<"div">;
def MatmulOp : _ToyBinary<"matmul">;
def NegOp : _ToyUnary<"neg">;
def SumOp : _ToyUnary<"sum">;
def TransposeOp : _ToyUnary<"transpose">;
def CastOp : _ToyUnary<"cast">;
def ConstantOp : _ToyValue<"constant", (ins F64ElementsAttr:$value)>;
def RangeOp : _ToyValue<"range", (ins), StaticShapeTensorOf<[F64]>>;
def ReshapeOp : _ToyValue<"reshape", (ins F64Tensor:$input), StaticShapeTensorOf<[F64]>>;
def PrintOp : Toy_Op<"print"> { let arguments = (ins AnyTypeOf<[F64Tensor, F64MemRef]>:$input); }

#endif
