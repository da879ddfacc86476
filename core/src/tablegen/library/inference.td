include "mlir/IR/OpBase.td"

// Its operands and results have one type. A format then writes that once, and a pattern need not name it.
def SameOperandsAndResultType : Trait;
