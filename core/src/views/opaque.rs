//! What the page says of an op that Toyground does not know.

use super::views;
use crate::ir::opaque::why_opaque;
use crate::ir::{Ir, Op, Traits};

views! {
    pub struct OpaqueNote {
        pub text: String,
        /// The address of its dialect's page, if MLIR has one.
        pub docs: Option<String>,
    }
}

/// Each of MLIR's own dialects, and its page under `docs/Dialects/`.
const PAGES: &str = "acc OpenACCDialect affine Affine amdgpu AMDGPU amx AMX arith ArithOps arm_neon ArmNeon \
    arm_sme ArmSME arm_sve ArmSVE async AsyncDialect bufferization BufferizationOps builtin Builtin \
    cf ControlFlowDialect complex ComplexOps dlti DLTIDialect emitc EmitC func Func gpu GPU index IndexOps irdl IRDL \
    linalg Linalg llvm LLVM math MathOps memref MemRef ml_program MLProgramOps mpi MPI nvgpu NVGPU nvvm NVVMDialect \
    omp OpenMPDialect pdl PDLOps pdl_interp PDLInterpOps ptr PtrOps quant QuantDialect rocdl ROCDLDialect \
    scf SCFDialect shape ShapeDialect shard Shard smt SMT sparse_tensor SparseTensorOps spirv SPIR-V tensor TensorOps \
    tosa TOSA transform Transform ub UBOps vector Vector x86vector X86Vector xegpu XeGPU xevm XeVMDialect";

pub(super) fn dialect_docs(dialect: &str) -> Option<String> {
    let page = PAGES.split(' ').skip_while(|&word| word != dialect).nth(1)?;
    dialect.starts_with(char::is_lowercase).then(|| format!("https://mlir.llvm.org/docs/Dialects/{page}/"))
}

pub(super) fn note(ir: &Ir, op: Op) -> Option<OpaqueNote> {
    let reading = match ir.has(op, Traits::AS_WRITTEN) {
        true => "Its operands and regions are inferred from its text.",
        false => "Its generic form states its operands.",
    };
    ir.is_opaque(op).then(|| OpaqueNote {
        text: format!("{}. {reading} Passes work around it, and a run stops at it.", why_opaque(ir, ir.op_name(op))),
        docs: dialect_docs(ir.info(op).dialect()),
    })
}
