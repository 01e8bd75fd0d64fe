// The text of a rule file, with its mistake marked.

import { closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../engine/protocol";
import { ruleFileLanguage } from "./language";

const theme = EditorView.theme({
  "&": { height: "100%", background: "var(--card)", color: "var(--ink)", fontSize: "0.9rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { caretColor: "var(--ink)", padding: "0.6rem 0" },
  ".cm-gutters": { background: "var(--paper)", color: "var(--faint)", border: "none" },
  ".cm-tooltip": { background: "var(--card)", border: "1px solid var(--edge)", borderRadius: "8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
  ".cm-lintRange-error": { backgroundColor: "var(--bad-wash)" },
});

function diagnostics({ doc }: EditorState, problem: Problem | undefined): Diagnostic[] {
  if (!problem?.line) return [];
  const line = doc.line(Math.min(problem.line, doc.lines));
  const before = [...line.text].slice(0, (problem.column ?? 1) - 1).join("");
  const word = /^(\w+|.?)/u.exec(line.text.slice(before.length))?.[0] ?? "";
  const from = line.from + before.length;
  return [
    {
      from,
      to: from + word.length,
      severity: "error",
      message: [problem.message, problem.help].filter(Boolean).join("; "),
    },
  ];
}

/** Left to type over a selection itself, Chrome adds styles that the page's policy refuses. */
const typingOverASelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    if (inputType !== "insertText" || data === null || editor.state.selection.main.empty) return false;
    editor.dispatch(editor.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

interface EditorProps {
  text: string;
  problem?: Problem;
  onChange: (text: string) => void;
}

export function Editor({ text, problem, onChange }: EditorProps): VNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef({ text, onChange });
  latest.current = { text, onChange };

  useLayoutEffect(() => {
    // In a shadow root the editor's styles need no <style> element, which the page's policy would refuse.
    const root = host.current?.attachShadow({ mode: "open" });
    const editor = new EditorView({
      doc: text,
      parent: root,
      root,
      extensions: [
        [
          lineNumbers(),
          lintGutter(),
          history(),
          closeBrackets(),
          bracketMatching(),
          indentOnInput(),
          indentUnit.of("    "),
        ],
        [
          ruleFileLanguage,
          theme,
          typingOverASelection,
          EditorView.lineWrapping,
          keymap.of([...defaultKeymap, ...historyKeymap]),
        ],
        EditorView.contentAttributes.of({ "aria-label": "Rule file", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && state.doc.toString() !== latest.current.text)
            latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  // Another tab may have changed the draft.
  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);

  useEffect(() => {
    if (view.current)
      view.current.dispatch(setDiagnostics(view.current.state, diagnostics(view.current.state, problem)));
  }, [problem]);

  return <div class="editor" ref={host} />;
}
