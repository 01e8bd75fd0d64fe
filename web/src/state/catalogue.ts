// The bundled games and the platforms, as the library lists them.

import { queues } from "../engine/worker-queue";
import type { Catalogue } from "../engine/protocol";
import { Shared } from "./shared";

export const catalogue = new Shared<Catalogue>({ games: [], starter: "", platforms: [] });

/** For a menu. */
export function usePlatforms(): [string, string][] {
  return catalogue.use().platforms.map(({ name, title }) => [name, `${title} (${name})`]);
}

export async function loadCatalogue(): Promise<void> {
  const { value } = await queues.forms.ask({ ask: "catalogue" });
  if (value) catalogue.set(value);
}
