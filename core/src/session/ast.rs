//! The syntax tree as a list of nodes, each with its source.

use crate::ir::format_shape;
use crate::source::{Span, TextRange, Utf16Index};
use crate::toy::ast::{
    Condition, Declaration, DeclaredType, ExprId, ExprKind, Item, Literal, Module, Statement, StatementKind,
};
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
                function.body.iter().for_each(|statement| tree.statement(1, statement));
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

    fn statement(&mut self, depth: u32, statement: &Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Declare(declaration) => self.add(depth, "VarDecl", &declared(declaration), span),
            StatementKind::Assign(name) => self.add(depth, "Assign", name.text, span),
            StatementKind::Return => self.add(depth, "Return", "", span),
            StatementKind::Evaluate => return self.expr(depth, statement.exprs.end - 1),
            StatementKind::If { condition, .. } => self.conditional(depth, "If", span, condition),
            StatementKind::While { condition, .. } => self.conditional(depth, "While", span, condition),
            StatementKind::For { variable, trip_count, .. } => {
                self.add(depth, "For", &format!("{} in range({trip_count})", variable.text), span);
            }
        }
        if let Some(value) = statement.value() {
            self.expr(depth + 1, value);
        }
        let is_branch = matches!(statement.kind, StatementKind::If { .. });
        for (body, kind) in statement.bodies().zip([if is_branch { "Then" } else { "Body" }, "Else"]) {
            self.add(depth + 1, kind, "", body.span);
            body.statements.iter().for_each(|inner| self.statement(depth + 2, inner));
        }
    }

    fn conditional(&mut self, depth: u32, kind: &str, span: Span, condition: &Condition) {
        self.add(depth, kind, "", span);
        self.add(depth + 1, "Compare", condition.operator.text, condition.span);
        condition.operands().into_iter().for_each(|side| self.expr(depth + 2, side));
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
