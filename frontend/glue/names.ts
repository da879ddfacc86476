// Completion and hover. What the names are, and what they mean, comes from Rust.

import { type CompletionContext, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, type Tooltip, activateHover, closeHoverTooltips, hoverTooltip, keymap } from "@codemirror/view";
import type { Range } from "./decorations";

interface NameDoc {
  name: string;
  detail: string;
  summary: string;
  example: string;
}

export interface Completions {
  range: Range;
  names: NameDoc[];
}

export interface Explanation {
  range: Range;
  doc: NameDoc;
  terms: [name: string, address: string][];
}

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** In the summary, backticks mark code. */
function card({ name, detail, summary, example }: NameDoc): HTMLElement {
  const prose = summary.split("`").map((part, index) => (index % 2 === 0 ? part : element("code", part)));
  const made = element("div", element("p", element("b", name), " ", element("small", detail)), element("p", ...prose));
  if (example !== "") made.append(element("pre", example));
  made.className = "name-card";
  return made;
}

export function completion(complete: (text: string, caret: number, isAskedFor: boolean) => Completions): Extension {
  const source = ({ state, pos, explicit }: CompletionContext) => {
    const { range, names } = complete(state.doc.toString(), pos, explicit);
    const options = names.map((doc) => ({ label: doc.name, detail: doc.detail, info: () => card(doc) }));
    return options.length === 0 ? null : { ...range, options, filter: false };
  };
  return [
    autocompletion({ override: [source], icons: false }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
  ];
}

function glossaryLinks(terms: Explanation["terms"]): HTMLElement {
  const links = terms.map(([name, href]) => Object.assign(element("a", name), { href }));
  const made = Object.assign(element("p", "Glossary:", ...links), { className: "glossary-links" });
  // The editor must keep the focus, or the card would close before the click.
  made.addEventListener("mousedown", (event) => {
    event.preventDefault();
  });
  return made;
}

function tooltipOf({ range, doc, terms }: Explanation): Tooltip {
  const dom = card(doc);
  if (terms.length > 0) dom.append(glossaryLinks(terms));
  dom.role = "tooltip";
  return { pos: range.from, end: range.to, create: () => ({ dom }) };
}

export function hover(explain: (offset: number) => Promise<Explanation | null>): Extension {
  // Any update of the editor drops a tooltip that is still awaited, so the keyboard asks first and shows afterwards.
  let atCaret: Explanation | null = null;
  const tooltip = hoverTooltip(
    (_, offset) => (atCaret ? tooltipOf(atCaret) : explain(offset).then((it) => it && tooltipOf(it))),
    { hideOnChange: true },
  );
  const explainAtCaret = (view: EditorView) => {
    const { selection } = view.state;
    void explain(selection.main.head).then((explanation) => {
      if (explanation === null || !view.state.selection.eq(selection)) return;
      view.dispatch({ effects: EditorView.announce.of(`${explanation.doc.name}: ${explanation.doc.summary}`) });
      atCaret = explanation;
      activateHover(view, selection.main.head, 1, { until: (it) => it.docChanged || it.selection !== undefined });
      atCaret = null;
    });
    return true;
  };
  const close = (view: EditorView) => {
    view.dispatch({ effects: closeHoverTooltips });
    // Escape also lets the next Tab leave the editor.
    return false;
  };
  const keys = [
    { key: "Mod-i", run: explainAtCaret, preventDefault: true },
    { key: "Escape", run: close },
  ];
  const closeOnBlur = EditorView.focusChangeEffect.of((_, hasFocus) => (hasFocus ? null : closeHoverTooltips));
  return [tooltip, Prec.high(keymap.of(keys)), closeOnBlur];
}
