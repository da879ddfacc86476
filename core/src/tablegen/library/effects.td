include "mlir/IR/OpBase.td"

// It neither reads nor writes memory. So it goes if nothing uses it, and `cse` merges equal ones.
def NoMemoryEffect : Trait;
// It cannot trap, so it may be moved out of a loop that might not have run.
def AlwaysSpeculatable : Trait;
// It only computes its results. So it goes if nothing uses it, and `cse` merges equal ones.
def Pure : TraitList<[NoMemoryEffect, AlwaysSpeculatable]>;
