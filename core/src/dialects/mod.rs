//! One module a dialect. Each op is one `OpDef`, listed in its dialect's `DIALECT`.

pub(crate) mod builtin;

use crate::ir::{Dialect, Registry};
use std::sync::LazyLock;

static DIALECTS: &[&Dialect] = &[&builtin::DIALECT];

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(DIALECTS));
