// A file in a link: deflated with zlib's checksum, in URL-safe base 64.
import { deflate, Inflate } from "pako";

const LARGEST_TEXT = 1 << 20;

export function pack(text: string): string {
  const base64 = btoa(Array.from(deflate(text), (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export type Unpacked = { text: string; damage?: undefined } | { damage: string; text?: undefined };

export function unpack(packed: string): Unpacked {
  const [inflater, decoder] = [new Inflate(), new TextDecoder()];
  let [text, size] = ["", 0];
  inflater.onData = (chunk) => {
    size += chunk.length;
    if (size > LARGEST_TEXT) throw new RangeError();
    text += decoder.decode(chunk, { stream: true });
  };
  try {
    const bytes = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    inflater.push(Uint8Array.from(bytes, (letter) => letter.charCodeAt(0)));
    if (inflater.ended && !inflater.err) return { text };
  } catch {
    if (size > LARGEST_TEXT) return { damage: "This link holds a file larger than the limit of 1 MB." };
  }
  return { damage: "This link is damaged: what is packed in it cannot be read. It may have been cut short." };
}
