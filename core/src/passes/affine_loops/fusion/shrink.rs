//! After fusion, a buffer often lives only within an iteration, and one element or one row can serve for all.

use crate::analysis::index::Index;
use crate::dialects::{affine, memref};
use crate::ir::affine::AppliedMap;
use crate::ir::{DYNAMIC, Ir, List, Op, Traits, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) static SHRINK_TEMPORARY: Pattern = Pattern::new(
    "ShrinkTemporary",
    "Shrinks a buffer of which each iteration of a nest uses only a part of its own.",
    shrink,
);

fn shrink(rw: &mut Rewriter, allocation: Op) -> Match {
    require(rw.is_allocation(allocation), "it allocates no buffer")?;
    let buffer = rw.result(allocation);
    let ty = rw.result_type(allocation);
    require(rw.has_identity_layout(ty) && rw.memory_space(ty).is_none(), "it has a layout of its own")?;
    let accesses: Vec<_> = rw.users(buffer).filter(|&user| !rw.is_deallocation(user)).collect();
    let is_affine = |&user: &Op| rw.is_element_access(user) && rw.has(user, Traits::SCOPED_OPERANDS);
    require(accesses.iter().all(is_affine), "something other than affine loads and stores uses it")?;
    let private = private_dims(rw, allocation, &accesses);
    let old_shape = List::from_slice(rw.shape(ty).unwrap_or_default());
    require(
        private.iter().any(|&dim| old_shape[dim] != 1),
        "its elements must outlive an iteration, or it is small already",
    )?;

    let sizes = old_shape.iter().enumerate().map(|(dim, &size)| if private.contains(&dim) { 1 } else { size });
    let new_type = rw.memref_type(&sizes.collect::<List<_>>(), rw.element(ty));
    let dynamic_dims = (0..old_shape.len()).filter(|&dim| old_shape[dim] == DYNAMIC).zip(rw.segment(allocation, 0));
    let sizes: List<_> = dynamic_dims.filter(|(dim, _)| !private.contains(dim)).map(|(_, &size)| size).collect();
    let small = rw.value(memref::allocation(rw.kind(allocation), new_type, &sizes));
    for access in accesses {
        let mut at = AppliedMap::of(rw, access);
        private.iter().for_each(|&dim| at.map.results[dim] = 0.into());
        affine::set_map(rw, access, at.simplified(rw).in_order_of_use());
    }
    let terms = [buffer.into(), Term::Shape(ty), Term::Shape(new_type)];
    rw.explain(
        "Each iteration is done with its part of {} before the next begins, so that shrinks from {} to {}.",
        &terms,
    );
    rw.replace_op(allocation, &[small]);
    Ok(())
}

/// The dimensions that the outer loops around all accesses pick, from the outermost loop until one picks none.
/// Different iterations of those loops then touch different elements, and no iteration comes back.
fn private_dims(ir: &Ir, allocation: Op, accesses: &[Op]) -> List<usize> {
    let Some(&first) = accesses.first() else { return List::new() };
    let subscripts: Vec<_> = accesses.iter().map(|&access| Index::of_map(ir, &AppliedMap::of(ir, access))).collect();
    let is_picked_by = |dim: usize, iv: Value| {
        subscripts[0][dim].as_ref().and_then(Index::only_value) == Some(iv)
            && subscripts.iter().all(|other| other[dim] == subscripts[0][dim])
    };
    let around: List<_> = ir.ancestors(first).take_while(|&op| Some(op) != ir.parent(allocation)).collect();
    let picked = |&op: &Op| {
        let iv = ir.is(op, &affine::FOR).then(|| affine::induction_variable(ir, op))?;
        (0..subscripts[0].len()).find(|&dim| is_picked_by(dim, iv))
    };
    // With jumps, the nest could run twice on one buffer.
    let is_beside = around.last().is_some_and(|&nest| ir.block_of(nest) == ir.block_of(allocation));
    around.iter().rev().take_while(|_| is_beside).map_while(picked).collect()
}
