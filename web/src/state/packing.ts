// A rule file in a link: deflated with zlib's checksum, in URL-safe base 64.

const LARGEST_RULE_FILE = 1 << 20;

export async function pack(text: string): Promise<string> {
  const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export type Unpacked = { text: string; damage?: undefined } | { damage: string; text?: undefined };

export async function unpack(packed: string): Promise<Unpacked> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LARGEST_RULE_FILE) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return { text: await new Response(inflated.pipeThrough(limit)).text() };
  } catch {
    return {
      damage:
        size > LARGEST_RULE_FILE
          ? "This link's rule file is larger than the limit of 1 MB."
          : "This link is damaged: its rule file cannot be read. It may have been cut short.",
    };
  }
}
