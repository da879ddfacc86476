//! The instructions that the back end uses, each under the name of its encoder: `f64_add` for `f64.add`.

use super::code::Kind;
use wasm_encoder::{InstructionSink, MemArg, MemArgTarget};

macro_rules! opcodes {
    (
        computing { $($result:ident { $($plain:ident,)* })* }
        with_lane { $($lane:ident $lane_result:ident,)* }
        accessing { $($access:ident $align:literal,)* }
        others { $($other:ident($($immediate:literal),*),)* }
    ) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[expect(non_camel_case_types, reason = "so that `wasm!` reads like the text format")]
        pub(super) enum Code { $($($plain,)*)* $($lane,)* $($access,)* $($other,)* }

        impl Code {
            /// Of one that only computes.
            pub fn result(self) -> Kind {
                match self {
                    $($(Code::$plain)|* => Kind::$result,)*
                    $(Code::$lane => Kind::$lane_result,)*
                    _ => unreachable!("`{}` is not pure, or has no one type", self.mnemonic()),
                }
            }

            /// `immediate` is its offset or its lane, if it has one.
            pub fn encode(self, sink: &mut InstructionSink, immediate: u32) {
                match self {
                    $($(Code::$plain => sink.$plain(),)*)*
                    $(Code::$lane => sink.$lane(immediate as u8),)*
                    $(Code::$access => sink.$access(memory_argument(immediate, $align)),)*
                    $(Code::$other => sink.$other($($immediate),*),)*
                };
            }

            /// As the text format has it.
            pub fn mnemonic(self) -> String {
                let name = match self {
                    $($(Code::$plain => stringify!($plain),)*)*
                    $(Code::$lane => stringify!($lane),)*
                    $(Code::$access => stringify!($access),)*
                    $(Code::$other => stringify!($other),)*
                };
                name.trim_end_matches('_').replacen('_', ".", 1)
            }
        }
    };
}

/// `align` is the log of the alignment.
fn memory_argument(offset: u32, align: u32) -> MemArg {
    MemArg { offset: offset.into(), align, target: MemArgTarget::Memory(0), ordering: None }
}

opcodes! {
    computing {
        I32 {
            f32_eq, f32_le, f32_lt, f64_eq, f64_ge, f64_gt, f64_le, f64_lt, f64_ne, i32_add, i32_and, i32_clz,
            i32_div_u, i32_eq, i32_eqz, i32_ge_s, i32_ge_u, i32_gt_s, i32_gt_u, i32_le_s, i32_le_u, i32_lt_s,
            i32_lt_u, i32_mul, i32_ne, i32_or, i32_reinterpret_f32, i32_shl, i32_shr_s, i32_sub, i32_wrap_i64,
            i32_xor, i64_eq, i64_eqz, i64_ge_s, i64_ge_u, i64_gt_s, i64_gt_u, i64_le_s, i64_le_u, i64_lt_s, i64_lt_u,
            i64_ne,
        }
        I64 {
            i64_add, i64_and, i64_clz, i64_ctz, i64_popcnt, i64_trunc_sat_f64_u, i64_div_s, i64_div_u, i64_extend32_s, i64_extend_i32_s, i64_extend_i32_u, i64_mul,
            i64_or, i64_reinterpret_f64, i64_rem_s, i64_rem_u, i64_shl, i64_shr_s, i64_shr_u, i64_sub,
            i64_trunc_sat_f64_s, i64_xor,
        }
        F32 {
            f32_abs, f32_add, f32_ceil, f32_convert_i64_u, f32_copysign, f32_floor, f32_nearest, f32_reinterpret_i32, f32_trunc, f32_convert_i64_s, f32_demote_f64, f32_div, f32_max, f32_min, f32_mul, f32_neg,
            f32_sqrt, f32_sub,
        }
        F64 {
            f64_abs, f64_add, f64_ceil, f64_convert_i64_u, f64_copysign, f64_floor, f64_nearest, f64_convert_i64_s, f64_div, f64_max, f64_min, f64_mul, f64_neg, f64_promote_f32,
            f64_reinterpret_i64, f64_sqrt, f64_sub, f64_trunc,
        }
        V128 {
            f32x4_abs, f32x4_add, f32x4_convert_i32x4_s, f32x4_div, f32x4_eq, f32x4_le, f32x4_lt, f32x4_max,
            f32x4_min, f32x4_mul, f32x4_neg, f32x4_splat, f32x4_sqrt, f32x4_sub, f64x2_abs, f64x2_add, f64x2_div,
            f64x2_eq, f64x2_le, f64x2_lt, f64x2_max, f64x2_min, f64x2_mul, f64x2_neg, f64x2_splat, f64x2_sqrt,
            f64x2_sub, i32x4_add, i32x4_eq, i32x4_ge_s, i32x4_gt_s, i32x4_le_s, i32x4_lt_s, i32x4_mul, i32x4_ne,
            i32x4_neg, i32x4_splat, i32x4_sub, i64x2_add, i64x2_eq, i64x2_ge_s, i64x2_gt_s, i64x2_le_s, i64x2_lt_s,
            i64x2_mul, i64x2_ne, i64x2_splat, i64x2_sub, v128_and, v128_bitselect, v128_not, v128_or, v128_xor,
            f32x4_demote_f64x2_zero, f32x4_pmax, f32x4_pmin, f64x2_pmax, f64x2_pmin, f64x2_promote_low_f32x4, i64x2_shr_u,
        }
    }
    with_lane {
        f32x4_extract_lane F32, f32x4_replace_lane V128, f64x2_extract_lane F64, f64x2_replace_lane V128,
        i32x4_extract_lane I32, i32x4_replace_lane V128, i64x2_extract_lane I64, i64x2_replace_lane V128,
    }
    accessing {
        f32_load 2, f32_store 2, f64_load 3, f64_store 3, i32_load 2, i32_load8_u 0, i32_load16_u 1, i32_store 2, i32_store16 1, i32_store8 0,
        i64_load 3, i64_store 3, v128_load 4, v128_load32_splat 2, v128_load64_splat 3, v128_store 4,
    }
    others {
        select(), return_(), unreachable(), memory_size(0), memory_grow(0), memory_fill(0), memory_copy(0, 0),
    }
}
