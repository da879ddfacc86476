//! The syntax tree as a list of nodes, each with its source.

use crate::ir::format_shape;
use crate::source::{Span, TextRange, Utf16Index};
use crate::toy::ast::{Declaration, DeclaredType, ExprId, ExprKind, Item, Literal, Module, StatementKind};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AstNode {
    pub depth: u32,
    /// `Function`, `VarDecl`, `BinOp` and so on.
    pub kind: String,
    /// Its name, operator or value.
    pub detail: String,
    pub range: TextRange,
}

const MOST_LITERAL_CHARACTERS: usize = 32;

pub(crate) fn nodes(module: &Module, text: &str, utf16: &Utf16Index) -> Vec<AstNode> {
    let mut tree = Tree { module, text, utf16, nodes: Vec::new() };
    for item in &module.items {
        match item {
            Item::Struct(definition) => {
                tree.add(0, "Struct", definition.name.text, definition.span);
                definition.fields.iter().for_each(|field| tree.add(1, "Field", &declared(field), field.span));
            }
            Item::Function(function) => {
                tree.add(0, "Function", function.name.text, function.span);
                function
                    .parameters
                    .iter()
                    .for_each(|parameter| tree.add(1, "Param", &declared(parameter), parameter.span));
                for statement in &function.body {
                    let depth = if matches!(statement.kind, StatementKind::Evaluate) { 1 } else { 2 };
                    match &statement.kind {
                        StatementKind::Declare(declaration) => {
                            tree.add(1, "VarDecl", &declared(declaration), statement.span)
                        }
                        StatementKind::Return => tree.add(1, "Return", "", statement.span),
                        StatementKind::Evaluate => {}
                    }
                    statement.value().into_iter().for_each(|value| tree.expr(depth, value));
                }
            }
        }
    }
    tree.nodes
}

fn declared(Declaration { name, ty, .. }: &Declaration) -> String {
    match ty {
        DeclaredType::Any => name.text.into(),
        DeclaredType::Shape(shape, _) => format!("{}: {}", name.text, format_shape(shape)),
        DeclaredType::Struct(kind) => format!("{}: {}", name.text, kind.text),
    }
}

struct Tree<'a> {
    module: &'a Module<'a>,
    text: &'a str,
    utf16: &'a Utf16Index,
    nodes: Vec<AstNode>,
}

impl Tree<'_> {
    fn add(&mut self, depth: u32, kind: &str, detail: &str, span: Span) {
        self.nodes.push(AstNode {
            depth,
            kind: kind.into(),
            detail: detail.into(),
            range: TextRange::of(span, self.utf16),
        });
    }

    fn expr(&mut self, depth: u32, root: ExprId) {
        let mut pending = vec![(depth, root)];
        while let Some((depth, id)) = pending.pop() {
            let expr = &self.module.exprs[id];
            let (kind, detail) = match &expr.kind {
                ExprKind::Literal(Literal::Struct(_)) => ("StructLiteral", self.shortened(expr.span)),
                ExprKind::Literal(Literal::Tensor { shape, .. }) if shape.is_empty() => {
                    ("Number", self.shortened(expr.span))
                }
                ExprKind::Literal(_) => ("Literal", self.shortened(expr.span)),
                ExprKind::Variable(name) => ("Var", name.text.into()),
                ExprKind::Call { callee, .. } if callee.text == "print" => ("Print", String::new()),
                ExprKind::Call { callee, .. } => ("Call", callee.text.into()),
                ExprKind::Negate(_) => ("UnaryOp", "-".into()),
                ExprKind::Binary { operator, .. } => ("BinOp", operator.text.into()),
                ExprKind::Field { field, .. } => ("Member", format!(".{}", field.text)),
            };
            self.add(depth, kind, &detail, expr.span);
            pending.extend(expr.operands().iter().rev().map(|&operand| (depth + 1, operand)));
        }
    }

    fn shortened(&self, span: Span) -> String {
        let mut characters =
            self.text[span.range()].split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
        let shown: String = characters.by_ref().take(MOST_LITERAL_CHARACTERS).collect();
        if characters.next().is_some() { shown + "…" } else { shown }
    }
}
