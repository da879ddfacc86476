//! Views: each is another descriptor with the same pointers.

use super::descriptor::{Descriptor, describe, describe_fixed, fields, lowered_index, times};
use super::{lowered, require_lowerable};
use crate::dialects::llvm::{self, build};
use crate::dialects::memref;
use crate::ir::{List, Window};
use crate::rewrite::Pattern;
use crate::rewrite::conversion::replace_converted;

pub(super) static LOWER_SUBVIEW: Pattern = Pattern::new(
    "LowerSubview",
    "Builds a descriptor with the same pointers, and another offset, sizes and strides.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let source = rw.operand(op, 0);
        let window = Window::of(rw, op);
        let kept = memref::kept_dims(rw, op).ok_or("its result does not fit its window")?;
        let descriptor = Descriptor::of(rw, source);
        let pointers = [descriptor.allocated(rw), descriptor.aligned(rw)];
        let [offsets, sizes, steps] =
            [window.offsets, window.sizes, window.strides].map(|list| lowered_index(rw, &list));
        let offset = descriptor.position(rw, &offsets);
        let stride = |&dim: &usize| {
            let stride = descriptor.stride(rw, dim);
            times(rw, steps[dim], stride)
        };
        let (strides, sizes): (List<_>, List<_>) =
            (kept.iter().map(stride).collect(), kept.iter().map(|&dim| sizes[dim]).collect());
        let view = describe(rw, rw.result_type(op), pointers, offset, &sizes, &strides);
        rw.explain(
            "Nothing is copied: {} is a descriptor with the pointers of {}, and an offset, sizes and strides of its own.",
            &[rw.result(op).into(), source.into()],
        );
        replace_converted(rw, op, &[view]);
        Ok(())
    },
);

pub(super) static LOWER_TYPE_CAST: Pattern = Pattern::new(
    "LowerTypeCast",
    "Builds a descriptor with the same pointers, which counts vectors and not numbers.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let descriptor = Descriptor::of(rw, rw.operand(op, 0));
        let pointers = [descriptor.allocated(rw), descriptor.aligned(rw)];
        let view = describe_fixed(rw, rw.result_type(op), pointers);
        rw.explain(
            "A pointer has no type, so {} is a descriptor with the pointers of {}.",
            &[rw.result(op).into(), rw.operand(op, 0).into()],
        );
        replace_converted(rw, op, &[view]);
        Ok(())
    },
);

pub(super) static LOWER_REINTERPRET_CAST: Pattern = Pattern::new(
    "LowerReinterpretCast",
    "Builds a descriptor from the pointers of another, and the numbers that the op is given.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let source = rw.operand(op, 0);
        let descriptor = Descriptor::of(rw, source);
        let pointers = [descriptor.allocated(rw), descriptor.aligned(rw)];
        let [offsets, sizes, strides] = Window::of(rw, op).lists().map(|list| lowered_index(rw, list));
        let view = describe(rw, rw.result_type(op), pointers, offsets[0], &sizes, &strides);
        rw.explain(
            "{} is a descriptor with the pointers of {}, and this op's own numbers.",
            &[rw.result(op).into(), source.into()],
        );
        replace_converted(rw, op, &[view]);
        Ok(())
    },
);

pub(super) static LOWER_METADATA: Pattern =
    Pattern::new("LowerMetadata", "Reads a memref's offset, sizes and strides from its descriptor.", |rw, op| {
        require_lowerable(rw, op)?;
        let source = rw.operand(op, 0);
        let descriptor = Descriptor::of(rw, source);
        let pointers = [descriptor.allocated(rw), descriptor.aligned(rw)];
        let mut values = vec![describe_fixed(rw, rw.result_type(op), pointers)];
        let whole = lowered(rw, source);
        values.extend(
            fields(rw.rank(rw.ty(source))).skip(pointers.len()).map(|position| build::member(rw, whole, &position)),
        );
        rw.explain("All that this op yields is a member of the descriptor of {}.", &[source.into()]);
        replace_converted(rw, op, &values);
        Ok(())
    });

pub(super) static LOWER_ALIGNED_POINTER: Pattern = Pattern::new(
    "LowerAlignedPointer",
    "Reads a pointer from a memref's descriptor, and turns it into a number.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let source = rw.operand(op, 0);
        let aligned = Descriptor::of(rw, source).aligned(rw);
        let address = build::cast(rw, &llvm::PTRTOINT, aligned, rw.integer_type(64));
        rw.explain(
            "The descriptor of {} has the pointer {}, which becomes a number.",
            &[source.into(), aligned.into()],
        );
        replace_converted(rw, op, &[address]);
        Ok(())
    },
);
