// Getting things out of the page: links, the clipboard and files.

import type { VNode } from "preact";
import { tell, warn } from "../state/notices";
import { LONGEST_LINK, type Route } from "../state/route";
import { Icon } from "./icon";

const PNG_SCALE = 2;
const KEEP_ADDRESS_MS = 60_000;

export function copy(text: string, what: string): void {
  // A page on plain http has no clipboard, but may still copy what is selected.
  const copied = navigator.clipboard as Clipboard | undefined;
  const bySelecting = (): void => {
    const box = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
    document.body.append(box);
    box.select();
    if (document.execCommand("copy")) tell(`${what} copied`);
    else
      warn("This browser does not let the page copy. Select the text, or the address, and copy it yourself.");
    box.remove();
  };
  if (copied) copied.writeText(text).then(() => tell(`${what} copied`), bySelecting);
  else bySelecting();
}

export function fitsInALink({ address }: Route): boolean {
  if (address.length > LONGEST_LINK)
    warn("This is too large for a link. Save any rule file, and share the file.");
  return address.length <= LONGEST_LINK;
}

export function ShareButton({ route, label = "Copy link" }: { route: () => Route; label?: string }): VNode {
  function share(): void {
    const shared = route();
    if (fitsInALink(shared)) copy(location.href.replace(/#.*/s, "") + shared.address, "Link");
  }
  return (
    <button onClick={share}>
      <Icon name="link" />
      {label}
    </button>
  );
}

export function download(name: string, contents: string | Blob): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), {
    href,
    download: name.replace(/[^\p{L}\p{N}.-]+/gu, "_"),
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}

export function DownloadButton({ label, onClick }: { label: string; onClick: () => void }): VNode {
  return (
    <button onClick={onClick}>
      <Icon name="download" /> {label}
    </button>
  );
}

export async function asPng(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
