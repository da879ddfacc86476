//! The four-byte names of everything in the IR.

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(u32);
        cranelift_entity::entity_impl!($name);
    )*};
}

handles! {
    Op,
    /// An entry of the registry.
    OpKind,
    Block,
    Region,
    /// An op's result or a block's argument.
    Value,
    /// One operand of one op.
    Use,
    Type,
    Attr,
    /// An interned string.
    Name,
    /// An interned location that is more than a place in the source.
    CompoundLoc,
}
