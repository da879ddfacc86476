//! The worker that parses Markdown. It is a module apart, since the parser is large and the first view needs none of it.

#[path = "../markdown/parse.rs"]
mod parse;
#[path = "../serve.rs"]
mod serve;
#[path = "../markdown/tree.rs"]
mod tree;
#[path = "../wire.rs"]
mod wire;

fn main() {
    serve::serve(|text: String| wire::pack(&parse::parse(&text)));
}
