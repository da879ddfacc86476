//! The named ops that sum products or slide a window, each described by a formula.

use super::looping;
use super::named::{CAST, NAMED, verify};
use crate::diagnostic::counted;
use crate::dialects::iterators::{MAPS, read_maps};
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::signature::{Constraint, maybe, required};
use crate::ir::{Attr, Ir, Op, OpDef, OpInfo, Scalar, Structure};

const CONTRACTION: OpDef = OpDef { verify: Some(|ir, op| verify(ir, op, 2)), ..NAMED };
/// The two matrix products may write out maps of their own, to transpose or broadcast an input.
const PRODUCT: OpDef = OpDef {
    attrs: &[maybe("indexing_maps", MAPS), CAST],
    verify: Some(verify_product),
    interfaces: looping(with_written_maps),
    ..NAMED
};

const SPACING: Constraint<Attr> = Constraint::new("a `dense<…>` of i64", |cx, attr| {
    cx.attr_type(attr).is_some_and(|ty| cx.rank(ty) == 1 && cx.element(ty) == cx.integer_type(64))
});
const SLIDING: OpDef =
    OpDef { attrs: &[maybe("strides", SPACING), maybe("dilations", SPACING)], verify: Some(verify_sliding), ..NAMED };

pub(crate) static MATMUL: OpDef = OpDef {
    name: "linalg.matmul",
    summary: "Adds a matrix product to its output: `C[i, j] += A[i, k] * B[k, j]`.",
    example: "linalg.matmul ins(%A, %A : memref<4x4xf32>, memref<4x4xf32>) outs(%C : memref<4x4xf32>)",
    ..PRODUCT
};

pub(super) static BATCH_MATMUL: OpDef = OpDef {
    name: "linalg.batch_matmul",
    summary: "A matrix product for each index of a first dimension: `C[b, i, j] += A[b, i, k] * B[b, k, j]`.",
    example: "linalg.batch_matmul ins(%As, %As : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%Cs : memref<2x4x4xf32>)",
    ..PRODUCT
};

pub(super) static MATVEC: OpDef = OpDef {
    name: "linalg.matvec",
    summary: "Adds the product of a matrix and a vector to its output: `y[i] += A[i, k] * x[k]`.",
    example: "linalg.matvec ins(%A, %X : memref<4x4xf32>, memref<4xf32>) outs(%Y : memref<4xf32>)",
    interfaces: looping(|_, _| formula("ik", ["i k", "k", "i"])),
    ..CONTRACTION
};

pub(super) static VECMAT: OpDef = OpDef {
    name: "linalg.vecmat",
    summary: "Adds the product of a vector and a matrix to its output: `y[j] += x[k] * A[k, j]`.",
    example: "linalg.vecmat ins(%X, %A : memref<4xf32>, memref<4x4xf32>) outs(%Y : memref<4xf32>)",
    interfaces: looping(|_, _| formula("jk", ["k", "k j", "j"])),
    ..CONTRACTION
};

pub(super) static DOT: OpDef = OpDef {
    name: "linalg.dot",
    summary: "Adds the dot product of two vectors to its output: `s[] += x[k] * y[k]`.",
    example: "linalg.dot ins(%X, %Y : memref<4xf32>, memref<4xf32>) outs(%S : memref<f32>)",
    interfaces: looping(|_, _| formula("k", ["k", "k", ""])),
    ..CONTRACTION
};

pub(super) static CONTRACT: OpDef = OpDef {
    name: "linalg.contract",
    summary: "Any sum of products, as its maps say. It sums over each loop that the output lacks.",
    example: "linalg.contract indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]\n    ins(%A, %X : memref<4x4xf32>, memref<4xf32>) outs(%Y : memref<4xf32>)",
    attrs: &[required("indexing_maps", MAPS), CAST],
    verify: Some(verify_contract),
    interfaces: looping(|ir, op| reducing(ir.required(op, "indexing_maps", read_maps))),
    ..NAMED
};

pub(crate) static CONV_1D: OpDef = OpDef {
    name: "linalg.conv_1d",
    summary: "Slides a filter along a vector: `out[i] += in[i + k] * filter[k]`. Neighbouring tiles read overlapping input.",
    example: "linalg.conv_1d ins(%signal, %X : memref<7xf32>, memref<4xf32>) outs(%Y : memref<4xf32>)",
    interfaces: looping(|_, _| formula("ik", ["i+k", "k", "i"])),
    ..CONTRACTION
};

pub(super) static CONV_2D: OpDef = OpDef {
    name: "linalg.conv_2d",
    summary: "Slides a filter over a matrix: `out[i, j] += in[i + k, j + l] * filter[k, l]`.",
    example: "linalg.conv_2d ins(%image, %A : memref<7x7xf32>, memref<4x4xf32>) outs(%C : memref<4x4xf32>)",
    interfaces: looping(|_, _| formula("ijkl", ["i+k j+l", "k l", "i j"])),
    ..CONTRACTION
};

pub(crate) static CONV_1D_NWC_WCF: OpDef = OpDef {
    name: "linalg.conv_1d_nwc_wcf",
    summary: "Slides filters along a batch of signals with channels: `out[n, w, f] += in[n, w + k, c] * filter[k, c, f]`.",
    example: "%slid = linalg.conv_1d_nwc_wcf ins(%signals, %taps : tensor<1x3x1xf32>, tensor<1x1x1xf32>)\n    outs(%signals : tensor<1x3x1xf32>) -> tensor<1x3x1xf32>",
    interfaces: looping(|ir, op| sliding(ir, op, "nwfkc", ["n w+k c", "k c f", "n w f"])),
    ..SLIDING
};

pub(super) static CONV_2D_NHWC_HWCF: OpDef = OpDef {
    name: "linalg.conv_2d_nhwc_hwcf",
    summary: "Slides filters over a batch of images, channels last: `out[n, h, w, f] += in[n, h + k, w + l, c] * filter[k, l, c, f]`.",
    example: "%slid = linalg.conv_2d_nhwc_hwcf ins(%images, %filters : tensor<1x3x3x1xf32>, tensor<1x1x1x1xf32>)\n    outs(%images : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>",
    interfaces: looping(|ir, op| sliding(ir, op, "nhwfklc", ["n h+k w+l c", "k l c f", "n h w f"])),
    ..SLIDING
};

pub(super) static CONV_2D_NHWC_FHWC: OpDef = OpDef {
    name: "linalg.conv_2d_nhwc_fhwc",
    summary: "Slides filters over a batch of images, channels last: `out[n, h, w, f] += in[n, h + k, w + l, c] * filter[f, k, l, c]`.",
    example: "%slid = linalg.conv_2d_nhwc_fhwc ins(%images, %filters : tensor<1x3x3x1xf32>, tensor<1x1x1x1xf32>)\n    outs(%images : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>",
    interfaces: looping(|ir, op| sliding(ir, op, "nhwfklc", ["n h+k w+l c", "f k l c", "n h w f"])),
    ..SLIDING
};

pub(super) static CONV_2D_NCHW_FCHW: OpDef = OpDef {
    name: "linalg.conv_2d_nchw_fchw",
    summary: "Slides filters over a batch of images, channels first: `out[n, f, h, w] += in[n, c, h + k, w + l] * filter[f, c, k, l]`.",
    example: "%slid = linalg.conv_2d_nchw_fchw ins(%planes, %filters : tensor<1x1x3x3xf32>, tensor<1x1x1x1xf32>)\n    outs(%planes : tensor<1x1x3x3xf32>) -> tensor<1x1x3x3xf32>",
    interfaces: looping(|ir, op| sliding(ir, op, "nfhwckl", ["n c h+k w+l", "f c k l", "n f h w"])),
    ..SLIDING
};

pub(super) static DEPTHWISE_CONV_2D_NHWC_HWC: OpDef = OpDef {
    name: "linalg.depthwise_conv_2d_nhwc_hwc",
    summary: "Slides a filter of its own over each channel: `out[n, h, w, c] += in[n, h + k, w + l, c] * filter[k, l, c]`.",
    example: "%slid = linalg.depthwise_conv_2d_nhwc_hwc ins(%images, %taps : tensor<1x3x3x1xf32>, tensor<1x1x1xf32>)\n    outs(%images : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>",
    interfaces: looping(|ir, op| sliding(ir, op, "nhwckl", ["n h+k w+l c", "k l c", "n h w c"])),
    ..SLIDING
};

pub(super) static POOLING_NHWC_MAX: OpDef = OpDef {
    name: "linalg.pooling_nhwc_max",
    summary: "Keeps the largest element of each window. Of its second input only the shape counts, which is that of the window.",
    example: "%slid = linalg.pooling_nhwc_max ins(%images, %window : tensor<1x3x3x1xf32>, tensor<1x1xf32>)\n    outs(%images : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>",
    interfaces: looping(|ir, op| sliding(ir, op, "nhwckl", POOLING)),
    ..SLIDING
};

pub(super) static POOLING_NHWC_SUM: OpDef = OpDef {
    name: "linalg.pooling_nhwc_sum",
    summary: "Adds up each window. Of its second input only the shape counts, which is that of the window.",
    example: "%slid = linalg.pooling_nhwc_sum ins(%images, %window : tensor<1x3x3x1xf32>, tensor<1x1xf32>)\n    outs(%images : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>",
    interfaces: looping(|ir, op| sliding(ir, op, "nhwckl", POOLING)),
    ..SLIDING
};

const POOLING: [&str; 3] = ["n h+k w+l c", "k l", "n h w c"];

/// A loop that the output lacks is a reduction.
fn reducing(maps: Vec<AffineMap>) -> Structure {
    let output = maps.last().cloned().unwrap_or_default();
    Structure {
        is_reduction: (0..output.dims).map(|dim| !output.results.contains(&AffineExpr::Dim(dim))).collect(),
        maps,
    }
}

/// `loops` names each loop by a letter. A subscript is one of those, or a place plus a step within the window.
fn formula(loops: &str, subscripts: [&str; 3]) -> Structure {
    spaced_formula(loops, subscripts, |_| [1, 1])
}

/// `spacing` gives the stride and the dilation of the first window, the second and so on.
fn spaced_formula(loops: &str, subscripts: [&str; 3], spacing: impl Fn(usize) -> [i64; 2]) -> Structure {
    let dim = |name: &str| AffineExpr::Dim(loops.find(name).expect("a formula names its loops"));
    let mut windows = (0..).map(spacing);
    let mut subscript = |text: &str| match text.split_once('+') {
        Some((place, step)) => {
            let [stride, dilation] = windows.next().unwrap_or_default();
            dim(place) * stride + dim(step) * dilation
        }
        None => dim(text),
    };
    reducing(
        subscripts
            .map(|operand| AffineMap {
                dims: loops.len(),
                symbols: 0,
                results: operand.split_whitespace().map(&mut subscript).collect(),
            })
            .into(),
    )
}

fn sliding(ir: &Ir, op: Op, loops: &str, subscripts: [&str; 3]) -> Structure {
    let number =
        |name, window| match ir.attr(op, name).and_then(|attr| ir.as_splat(attr).or(ir.dense_element(attr, window))) {
            Some(Scalar::Int(number)) => number,
            _ => 1,
        };
    spaced_formula(loops, subscripts, |window| [number("strides", window), number("dilations", window)])
}

fn verify_sliding(ir: &Ir, op: Op) -> Result<(), String> {
    let windows = if ir.is(op, &CONV_1D_NWC_WCF) { 1 } else { 2 };
    let is_wrong = |name: &&str| {
        ir.attr(op, name).and_then(|attr| ir.shape(ir.attr_type(attr)?)).is_some_and(|shape| shape != [windows])
    };
    match ["strides", "dilations"].into_iter().find(is_wrong) {
        Some(name) => Err(format!("needs `{name}` to hold {}", counted(windows as usize, "number"))),
        None => verify(ir, op, 2),
    }
}

pub(super) fn usual_product(def: &OpInfo) -> Option<Structure> {
    match def {
        _ if def == &MATMUL => Some(formula("ijk", ["i k", "k j", "i j"])),
        _ if def == &BATCH_MATMUL => Some(formula("bijk", ["b i k", "b k j", "b i j"])),
        _ => None,
    }
}

fn with_written_maps(ir: &Ir, op: Op) -> Structure {
    let usual = usual_product(ir.info(op)).expect("only products have this interface");
    Structure { maps: ir.attr(op, "indexing_maps").and_then(|maps| read_maps(ir, maps)).unwrap_or(usual.maps), ..usual }
}

fn verify_product(ir: &Ir, op: Op) -> Result<(), String> {
    let Some((usual, written)) = usual_product(ir.info(op)).zip(ir.structure(op)) else { return Ok(()) };
    let fits = |(map, usual): (&AffineMap, &AffineMap)| {
        map.is_projected_permutation() && map.results.iter().all(|subscript| usual.results.contains(subscript))
    };
    match written.maps.iter().zip(&usual.maps).all(fits) {
        true => verify(ir, op, 2),
        false => Err("may only reorder or drop the subscripts of its usual maps".into()),
    }
}

fn verify_contract(ir: &Ir, op: Op) -> Result<(), String> {
    verify(ir, op, 2)?;
    let Structure { maps, is_reduction } = reducing(ir.required(op, "indexing_maps", read_maps));
    let inputs_with = |dim| maps[..2].iter().filter(|map| map.results.contains(&AffineExpr::Dim(dim))).count();
    let is_fit = |(dim, &is_reduction): (usize, &bool)| inputs_with(dim) > usize::from(is_reduction);
    match maps.iter().all(AffineMap::is_projected_permutation)
        && is_reduction.contains(&true)
        && is_reduction.iter().enumerate().all(is_fit)
    {
        true => Ok(()),
        false => {
            Err("needs plain subscripts, a loop to sum over, each such loop in both inputs, and each other loop in one"
                .into())
        }
    }
}
