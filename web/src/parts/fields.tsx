// The controls that forms are made of.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { amend } from "../state/navigation";
import type { Route } from "../state/route";

interface Field<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

interface TextOptions {
  example?: string;
  list?: string;
  /** Which keyboard a phone shows. Its number pads have no minus sign. */
  keys?: "numeric" | "decimal";
}

export function TextField({
  label,
  value,
  onChange,
  example,
  list,
  keys,
}: Field<string> & TextOptions): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        value={value}
        placeholder={example}
        list={list}
        inputMode={keys}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

/** A text field whose value lives in the address. */
export function RouteField({
  route,
  name,
  ...field
}: { route: Route; name: string; label: string } & TextOptions): VNode {
  return (
    <TextField
      {...field}
      value={route.typed(name)}
      onChange={(text) => amend(route.with({ [name]: text }))}
    />
  );
}

export function Menu<T extends string>({
  label,
  value,
  onChange,
  options,
}: Field<T> & { options: [T, string][] }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map(([option, words]) => (
          <option key={option} value={option}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Switch({ label, value, onChange }: Field<boolean>): VNode {
  return (
    <label class="switch">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** A few options side by side, of which one is pressed. */
export function Segments<T extends string>({
  label,
  value,
  onChange,
  options,
}: Omit<Field<T>, "value"> & { value?: T; options: [T, string][] }): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, words]) => (
        <button key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {words}
        </button>
      ))}
    </div>
  );
}

/** Settings that do not count just now, if there is a reason `why`. */
export function SetAside({ why, children }: { why?: string; children: ComponentChildren }): VNode {
  return (
    <fieldset class="stack" disabled={why !== undefined}>
      {why && <p class="set-aside">{why}</p>}
      {children}
    </fieldset>
  );
}

/** One that holds a setting opens, and says so even when it is closed. */
export function Fold({
  title,
  isInUse = false,
  children,
}: {
  title: string;
  isInUse?: boolean;
  children: ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(isInUse);
  useEffect(() => void (isInUse && setOpen(true)), [isInUse]);
  return (
    <details class="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {title} {isInUse && <span class="verdict">set</span>}
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

export function FileButton({
  label,
  accept,
  many,
  onFiles,
}: {
  label: string;
  accept?: string;
  many?: boolean;
  onFiles: (files: File[]) => void;
}): VNode {
  function take(input: HTMLInputElement): void {
    const files = [...(input.files ?? [])];
    // Otherwise the same file could not be picked twice.
    input.value = "";
    onFiles(files);
  }
  return (
    <label class="button">
      <input
        class="unseen"
        type="file"
        accept={accept}
        multiple={many}
        onChange={(event) => take(event.currentTarget)}
      />
      {label}
    </label>
  );
}
