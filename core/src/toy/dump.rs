//! The syntax tree as text, laid out as the tutorial's compiler does it.

use super::ast::{
    Condition, Declaration, DeclaredType, ExprId, ExprKind, Function, Ident, Item, Literal, Module, Statement,
    StatementKind,
};
use crate::diagnostic::Diagnostic;
use crate::ir::print::c_scientific;
use crate::limits;
use crate::source::{SourceFile, Span};
use std::fmt::Display;

/// Each term of a sum lies a level deeper than the next, so with no end to the indentation a long one would be mostly spaces.
const DEEPEST_INDENT: usize = 1000;

pub(crate) fn dump(module: &Module, source: &SourceFile) -> Result<String, Diagnostic> {
    let mut dumper = Dumper { module, source, out: String::new() };
    dumper.line(1, "Module:");
    for item in &module.items {
        match item {
            Item::Function(function) => dumper.function(function),
            Item::Struct(definition) => {
                dumper.located(2, format!("Struct: {}", definition.name.text), definition.span.start);
                dumper.line(3, "Variables: [");
                definition.fields.iter().for_each(|field| dumper.declaration(4, field));
                dumper.line(3, "]");
            }
        }
    }
    if dumper.is_full() {
        let message = format!("written out, the syntax tree is past the limit of {} bytes", limits::AST_DUMP_BYTES);
        return Err(Diagnostic::error(Span::at(0), message));
    }
    Ok(dumper.out)
}

struct Dumper<'a> {
    module: &'a Module<'a>,
    source: &'a SourceFile,
    out: String,
}

enum Task<'a> {
    Expr(ExprId),
    Field(Ident<'a>),
    CloseBracket,
}

impl Dumper<'_> {
    fn is_full(&self) -> bool {
        self.out.len() > limits::AST_DUMP_BYTES
    }

    fn indented(&mut self, depth: usize, text: &str) {
        if !self.is_full() {
            self.out += &"  ".repeat(depth.min(DEEPEST_INDENT));
            self.out += text;
        }
    }

    fn line(&mut self, depth: usize, text: impl Display) {
        self.indented(depth, &format!("{text}\n"));
    }

    fn located(&mut self, depth: usize, text: impl Display, offset: u32) {
        let (line, column) = self.source.line_and_column(offset);
        self.line(depth, format!("{text} @{}:{line}:{column}", self.source.name));
    }

    fn function(&mut self, function: &Function) {
        self.line(2, "Function ");
        self.located(3, format!("Proto '{}'", function.name.text), function.span.start);
        self.line(3, format!("Params: [{}]", joined(function.parameters.iter().map(|parameter| parameter.name.text))));
        self.block(3, &function.body);
    }

    fn block(&mut self, depth: usize, statements: &[Statement]) {
        self.line(depth, "Block {");
        statements.iter().for_each(|statement| self.statement(depth + 1, statement));
        self.line(depth, "} // Block");
    }

    fn statement(&mut self, depth: usize, statement: &Statement) {
        let start = statement.span.start;
        match &statement.kind {
            StatementKind::Declare(declaration) => self.declaration(depth, declaration),
            StatementKind::Assign(name) => self.located(depth, format!("Assign {}", name.text), start),
            StatementKind::Return => {
                self.line(depth, "Return");
                if statement.value().is_none() {
                    self.line(depth + 1, "(void)");
                }
            }
            StatementKind::Evaluate => return self.expr(depth, statement.exprs.end - 1),
            StatementKind::If { condition, .. } => self.conditional(depth, "If", start, condition),
            StatementKind::While { condition, .. } => self.conditional(depth, "While", start, condition),
            StatementKind::For { variable, trip_count, .. } => {
                self.located(depth, format!("For {} in range({trip_count})", variable.text), start);
            }
        }
        if let Some(value) = statement.value() {
            self.expr(depth + 1, value);
        }
        for (index, body) in statement.bodies().enumerate() {
            if index > 0 {
                self.line(depth, "Else");
            }
            self.block(depth + 1, &body.statements);
        }
    }

    fn conditional(&mut self, depth: usize, head: &str, start: u32, condition: &Condition) {
        self.located(depth, head, start);
        self.located(depth + 1, format!("Compare: {}", condition.operator.text), condition.operator.span.start);
        condition.operands().into_iter().for_each(|side| self.expr(depth + 2, side));
    }

    fn declaration(&mut self, depth: usize, declaration: &Declaration) {
        let ty = match &declaration.ty {
            DeclaredType::Any => String::new(),
            DeclaredType::Shape(shape, _) => joined(shape),
            DeclaredType::Struct(name) => name.text.into(),
        };
        self.located(depth, format!("VarDecl {}<{ty}>", declaration.name.text), declaration.span.start);
    }

    fn expr(&mut self, depth: usize, root: ExprId) {
        let mut pending = vec![(depth, Task::Expr(root))];
        while let Some((depth, task)) = pending.pop() {
            let Task::Expr(id) = task else {
                match task {
                    Task::Field(field) => self.located(depth, format!("var: {}", field.text), field.span.start),
                    _ => self.line(depth, "]"),
                }
                continue;
            };
            let expr = &self.module.exprs[id];
            let head = match &expr.kind {
                ExprKind::Literal(literal) => {
                    self.literal(depth, literal, expr.location());
                    continue;
                }
                ExprKind::Variable(name) => format!("var: {}", name.text),
                ExprKind::Negate(_) => "UnaryOp: -".into(),
                ExprKind::Binary { operator, .. } => format!("BinOp: {}", operator.text),
                ExprKind::Field { field, .. } => {
                    pending.push((depth + 1, Task::Field(*field)));
                    "BinOp: .".into()
                }
                ExprKind::Call { callee, .. } => {
                    pending.push((depth, Task::CloseBracket));
                    if callee.text == "print" { "Print [".into() } else { format!("Call '{}' [", callee.text) }
                }
            };
            self.located(depth, head, expr.location());
            pending.extend(expr.operands().iter().rev().map(|&operand| (depth + 1, Task::Expr(operand))));
        }
    }

    fn literal(&mut self, depth: usize, literal: &Literal, offset: u32) {
        match literal {
            Literal::Tensor { shape, elements } => {
                let lead = if shape.is_empty() { "" } else { "Literal: " };
                self.located(depth, format!("{lead}{}", rows(shape, elements)), offset);
            }
            Literal::Struct(members) => {
                self.indented(depth, "Struct Literal: ");
                members.iter().for_each(|(member, span)| self.literal(depth + 1, member, span.start));
                self.located(depth, "", offset);
            }
        }
    }
}

fn rows(shape: &[i64], elements: &[f64]) -> String {
    let Some((&count, row_shape)) = shape.split_first() else { return c_scientific(elements[0]) };
    let each_row = elements.chunks(elements.len() / count as usize).map(|row| rows(row_shape, row));
    format!("<{}>[ {}]", joined(shape), joined(each_row))
}

fn joined(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
