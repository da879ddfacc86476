//! What a comparison asks. A predicate's attribute is its place in `ALL`.

use std::cmp::Ordering;

macro_rules! predicates {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $word:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];
            pub const WORDS: &[&str] = &[$($word),*];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }
    };
}

predicates! {
    /// `S` reads the operands as signed, and `U` as unsigned.
    IntPredicate { Eq "eq" Ne "ne" Slt "slt" Sle "sle" Sgt "sgt" Sge "sge" Ult "ult" Ule "ule" Ugt "ugt" Uge "uge" }
}

predicates! {
    /// If either operand is NaN, an ordered one (`O`) fails and an unordered one (`U`) holds.
    FloatPredicate {
        False "false" Oeq "oeq" Ogt "ogt" Oge "oge" Olt "olt" Ole "ole" One "one" Ord "ord"
        Ueq "ueq" Ugt "ugt" Uge "uge" Ult "ult" Ule "ule" Une "une" Uno "uno" True "true"
    }
}

impl IntPredicate {
    pub fn holds(self, a: i64, b: i64) -> bool {
        use IntPredicate::*;
        // Sign extension keeps the unsigned order of narrower integers.
        let order = if self.is_signed() { a.cmp(&b) } else { (a as u64).cmp(&(b as u64)) };
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Slt | Ult => order.is_lt(),
            Sle | Ule => order.is_le(),
            Sgt | Ugt => order.is_gt(),
            Sge | Uge => order.is_ge(),
        }
    }

    /// The one that holds of the operands the other way round.
    pub fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// The one that holds just when this fails.
    pub fn opposite(self) -> IntPredicate {
        use IntPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    pub fn is_signed(self) -> bool {
        matches!(self, IntPredicate::Slt | IntPredicate::Sle | IntPredicate::Sgt | IntPredicate::Sge)
    }
}

impl FloatPredicate {
    pub fn holds(self, a: f64, b: f64) -> bool {
        use FloatPredicate::*;
        if let Some(ordered) = self.ordered_opposite() {
            return !ordered.holds(a, b);
        }
        match a.partial_cmp(&b) {
            None => false,
            Some(Ordering::Less) => matches!(self, Olt | Ole | One | Ord),
            Some(Ordering::Equal) => matches!(self, Oeq | Ole | Oge | Ord),
            Some(Ordering::Greater) => matches!(self, Ogt | Oge | One | Ord),
        }
    }

    /// For one that holds of a NaN: the predicate that holds just when it fails.
    pub fn ordered_opposite(self) -> Option<FloatPredicate> {
        use FloatPredicate::*;
        Some(match self {
            Ueq => One,
            Ugt => Ole,
            Uge => Olt,
            Ult => Oge,
            Ule => Ogt,
            Une => Oeq,
            Uno => Ord,
            True => False,
            False | Oeq | Ogt | Oge | Olt | Ole | One | Ord => return None,
        })
    }
}
