// Colours and completions for rule files.

import {
  autocompletion,
  completeAnyWord,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completeFromList,
  ifNotIn,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const KEYWORDS =
  "fn let const if else switch while loop for in do until break continue return throw this true false".split(
    " ",
  );

const rhai = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /\/\*/, token: "comment", next: "comment" },
      { regex: /"(?:[^\\"]|\\.)*"?|`[^`]*`?|'(?:[^\\']|\\.)'/, token: "string" },
      { regex: new RegExp(`(?:${KEYWORDS.join("|")})\\b`), token: "keyword" },
      { regex: /\d[\d_]*/, token: "number" },
      { regex: /\w+(?=\()/, token: "builtin" },
      { regex: /\w+/, token: "variableName" },
      { regex: /[{[(]/, indent: true },
      { regex: /[}\])]/, dedent: true },
    ],
    comment: [
      { regex: /.*?\*\//, token: "comment", next: "start" },
      { regex: /.*/, token: "comment" },
    ],
    languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[}\])]$/ },
  }),
);

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.keyword, color: "var(--code-keyword)", fontWeight: "600" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: tags.standard(tags.variableName), color: "var(--code-call)" },
]);

const calls = RULE_FILE_CALLS.map(({ name, usage, meaning }) =>
  snippetCompletion(usage.endsWith("()") ? `${name}()` : `${name}(\${})`, {
    label: name,
    detail: usage,
    info: meaning,
    boost: 1,
  }),
);
const known = completeFromList([...calls, ...KEYWORDS]);

/** The file's own names, without those that are offered already. */
async function ownWords(context: CompletionContext): Promise<CompletionResult | null> {
  const found = await completeAnyWord(context);
  const isOwn = ({ label }: Completion): boolean =>
    !KEYWORDS.includes(label) && !calls.some((call) => call.label === label);
  // A number is never completed, or Enter after 10 would make it the 100 of some other line.
  return found && !context.matchBefore(/\b\d\w*/) ? { ...found, options: found.options.filter(isOwn) } : null;
}

export const ruleFileLanguage: Extension = [
  rhai,
  syntaxHighlighting(colours),
  autocompletion({
    icons: false,
    override: [known, ownWords].map((source) => ifNotIn(["comment", "string"], source)),
  }),
];
