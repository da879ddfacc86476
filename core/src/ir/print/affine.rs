//! The text of an affine expression, with the parentheses and minus signs that MLIR gives it.

use crate::ir::affine::{AffineExpr, Operator};

pub(crate) enum AffinePiece {
    Text(&'static str),
    Number(i64),
    Dim(usize),
    Symbol(usize),
}

/// Hands out an expression's text in pieces, so that its inputs can be written as `d0` or as values.
pub(crate) fn affine_pieces(expr: &AffineExpr, is_operand: bool, emit: &mut dyn FnMut(AffinePiece)) {
    use AffinePiece::{Number, Text};
    let (operator, (left, right)) = match expr {
        AffineExpr::Constant(value) => return emit(Number(*value)),
        AffineExpr::Dim(dim) => return emit(AffinePiece::Dim(*dim)),
        AffineExpr::Symbol(symbol) => return emit(AffinePiece::Symbol(*symbol)),
        AffineExpr::Binary(operator, sides) => (*operator, (&sides.0, &sides.1)),
    };
    emit(Text(if is_operand { "(" } else { "" }));
    let is_negation = operator == Operator::Mul && right.as_constant() == Some(-1);
    emit(Text(if is_negation { "-" } else { "" }));
    affine_pieces(left, operator != Operator::Add, emit);
    // The least integer is its own negation, as in MLIR's text: its magnitude would not read back.
    match (operator, right.with_constant(Operator::Mul), right.as_constant()) {
        _ if is_negation => {}
        (Operator::Add, Some((term, -1)), _) => {
            emit(Text(" - "));
            affine_pieces(term, term.as_binary(Operator::Add).is_some(), emit);
        }
        (Operator::Add, Some((term, factor @ ..0)), _) => {
            emit(Text(" - "));
            affine_pieces(term, true, emit);
            [Text(" * "), Number(factor.wrapping_neg())].into_iter().for_each(&mut *emit);
        }
        (Operator::Add, _, Some(constant @ ..0)) => {
            [Text(" - "), Number(constant.wrapping_neg())].into_iter().for_each(&mut *emit)
        }
        _ => {
            emit(Text(match operator {
                Operator::Add => " + ",
                Operator::Mul => " * ",
                Operator::FloorDiv => " floordiv ",
                Operator::CeilDiv => " ceildiv ",
                Operator::Mod => " mod ",
            }));
            affine_pieces(right, operator != Operator::Add, emit);
        }
    }
    emit(Text(if is_operand { ")" } else { "" }));
}
