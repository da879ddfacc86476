//! The shared sort, against the standard one.

use super::seeded;
use crate::sort::SharedSort;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn it_is_the_standard_stable_sort(keys in prop::collection::vec(0..12_u8, 0..60)) {
        let mut ours: Vec<_> = keys.into_iter().enumerate().collect();
        let mut theirs = ours.clone();
        ours.shared_sort_by_key(|&(_, key)| key);
        theirs.sort_by_key(|&(_, key)| key);
        prop_assert_eq!(ours, theirs);
    }
}
