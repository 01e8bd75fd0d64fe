// The bundled games and the platforms, as the library lists them.

import { lanes } from "../engine/lane";
import type { Catalogue } from "../engine/protocol";
import { Shared } from "./shared";

export const catalogue = new Shared<Catalogue>({ games: [], starter: "", platforms: [] });

void lanes.forms.ask({ ask: "catalogue" }).then(({ value }) => value && catalogue.set(value));
