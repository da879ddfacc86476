//! The Toy language: text → tokens → syntax tree → IR, with every mistake reported at its place in the source.

pub(crate) mod ast;
mod dump;
pub(crate) mod keywords;
pub(crate) mod lexer;
mod mlirgen;
mod parser;
mod shape_check;

pub(crate) use dump::dump;
pub(crate) use mlirgen::{Chapter, Generated, Meaning, generate, generate_with_slots};
pub(crate) use parser::parse;
pub(crate) use shape_check::{result_shape, shapes_of};
