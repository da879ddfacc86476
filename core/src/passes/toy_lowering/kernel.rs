//! Each Toy op that computes a tensor, described as a nest of loops.

use crate::dialects::{affine, arith, toy};
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap, Operator};
use crate::ir::{Ir, Layout, Op, OpKind, Scalar, Value, element_count};
use crate::rewrite::Rewriter;

pub(crate) struct Kernel {
    /// How many iterations each loop runs, outermost first.
    pub extents: Vec<i64>,
    /// From the induction variables to the subscripts of each operand.
    pub inputs: Vec<AffineMap>,
    pub output: AffineMap,
    pub body: Body,
}

/// What one iteration makes of the elements that it reads.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    Copy,
    Apply(OpKind),
    Fill(Scalar),
    /// The number of the iteration.
    Count,
    /// Adds their product to the output, which starts at zero.
    Accumulate,
}

impl Kernel {
    /// The op's shapes must be known.
    pub fn of(ir: &Ir, op: Op) -> Option<Kernel> {
        let shape_of = |value| ir.shape(ir.ty(value));
        let operands: Vec<_> = ir.operands(op).iter().map(|&operand| shape_of(operand)).collect::<Option<_>>()?;
        let shape = shape_of(ir.result(op))?;
        let rank = shape.len();
        let over_result =
            |inputs, body| Kernel { extents: shape.into(), inputs, output: AffineMap::identity(rank), body };
        // A scalar operand has no subscripts, so every iteration reads the same element.
        if let Some(scalar_op) = ir.scalar_op(op) {
            let inputs = operands.iter().map(|operand| AffineMap::picking(rank, 0..operand.len())).collect();
            return Some(over_result(inputs, Body::Apply(scalar_op.op_in(ir, "arith")?)));
        }
        Some(match ir.info(op) {
            def if def == &toy::TRANSPOSE => over_result(vec![AffineMap::picking(rank, (0..rank).rev())], Body::Copy),
            def if def == &toy::RESHAPE => over_result(vec![reshape_map(operands[0], shape)], Body::Copy),
            def if def == &toy::PLACEHOLDER => Kernel::zero_fill(shape),
            def if def == &toy::RANGE => over_result(Vec::new(), Body::Count),
            def if def == &toy::CONSTANT => {
                over_result(Vec::new(), Body::Fill(ir.as_splat(ir.constant(ir.result(op))?)?))
            }
            def if def == &toy::SUM => {
                let depth = operands[0].len();
                let inputs = vec![AffineMap::identity(depth)];
                let output = AffineMap::picking(depth, []);
                Kernel { extents: operands[0].into(), inputs, output, body: Body::Accumulate }
            }
            def if def == &toy::MATMUL => Kernel {
                extents: vec![shape[0], shape[1], operands[0][1]],
                inputs: vec![AffineMap::picking(3, [0, 2]), AffineMap::picking(3, [2, 1])],
                output: AffineMap::picking(3, [0, 1]),
                body: Body::Accumulate,
            },
            _ => return None,
        })
    }

    /// The kernel that clears the output before one that accumulates.
    pub fn zero_fill(shape: &[i64]) -> Kernel {
        let output = AffineMap::identity(shape.len());
        let body = Body::Fill(Scalar::Float(0.0));
        Kernel { extents: shape.into(), inputs: Vec::new(), output, body }
    }

    pub fn copy(shape: &[i64]) -> Kernel {
        Kernel { inputs: vec![AffineMap::identity(shape.len())], body: Body::Copy, ..Kernel::zero_fill(shape) }
    }

    /// Emits the arithmetic of one iteration. To accumulate, `elements` ends with the output's; only `Count` needs
    /// `induction variables`.
    pub fn compute(&self, rw: &mut Rewriter, elements: &[Value], ivs: &[Value]) -> Value {
        match (self.body, elements) {
            (Body::Copy, _) => elements[0],
            (Body::Apply(def), _) => arith::apply(rw, def, elements),
            (Body::Fill(value), _) => arith::constant(rw, value, rw.f64_type()),
            (Body::Accumulate, &[a, b, total]) => {
                let product = arith::apply(rw, &arith::MULF, &[a, b]);
                arith::apply(rw, &arith::ADDF, &[total, product])
            }
            (Body::Accumulate, _) => arith::apply(rw, &arith::ADDF, &[elements[1], elements[0]]),
            (Body::Count, _) => {
                let map = AffineMap::row_major_position(&self.extents);
                let index = affine::apply_map(rw, &affine::APPLY, AppliedMap::new(map, ivs));
                index_to_float(rw, index)
            }
        }
    }
}

pub(super) fn index_to_float(rw: &mut Rewriter, index: Value) -> Value {
    let integer = arith::convert(rw, &arith::INDEX_CAST, index, rw.integer_type(64));
    arith::convert(rw, &arith::SITOFP, integer, rw.f64_type())
}

/// From an index of the result to the index of the source that has the same place in row-major order.
fn reshape_map(source: &[i64], result: &[i64]) -> AffineMap {
    if source == result {
        return AffineMap::identity(result.len());
    }
    let position = AffineMap::row_major_position(result).results.remove(0);
    let subscript = |(dim, stride): (usize, i64)| {
        let row = AffineExpr::binary(Operator::FloorDiv, position.clone(), stride.max(1).into());
        match source[dim] {
            ..=1 => AffineExpr::Constant(0),
            _ if element_count(&source[..dim]) == Some(1) => row,
            size => AffineExpr::binary(Operator::Mod, row, size.into()),
        }
    };
    let results = Layout::row_major(source).strides.into_iter().enumerate().map(subscript).collect();
    AffineMap { dims: result.len(), symbols: 0, results }
}
