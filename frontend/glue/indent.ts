// Indentation, which goes by braces in both languages.

import { type IndentContext, indentOnInput, indentService, matchBrackets } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";

const indentOf = (context: IndentContext, position: number): number => {
  const { text } = context.state.doc.lineAt(position);
  return context.countColumn(text, text.length - text.trimStart().length);
};

/** A line that closes a brace lines up with the one that opened it. Any other follows the line above. */
function indentation(context: IndentContext, position: number): number {
  const closing = /^\s*\}/.exec(context.textAfterPos(position));
  const opening = closing && matchBrackets(context.state, position + closing[0].length, -1, { brackets: "{}" })?.end;
  if (opening) return indentOf(context, opening.from);
  const { from } = context.state.doc.lineAt(position);
  const opens = context.state.sliceDoc(from, position).trimEnd().endsWith("{");
  return indentOf(context, position) + (opens ? context.unit : 0);
}

export const braceIndent: Extension = [
  indentService.of(indentation),
  indentOnInput(),
  EditorState.languageData.of(() => [{ indentOnInput: /^\s*\}$/ }]),
];
