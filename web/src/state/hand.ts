// The game in hand, which follows the user between the tabs, and what each tab last showed.
import { isAnAssignment } from "../assignments/cards";
import { catalogue } from "./catalogue";
import { draftNamed, drafts } from "./drafts";
import { pack } from "./packing";
import { HOME, Route, type Screen } from "./route";

let hand = HOME;
const lastShown = new Map<Screen, { route: Route; hand: string }>();
/** A tab may open on some other game. That is in hand only once the user has changed something about it. */
let openedOn: { screen: Screen; game?: string } | undefined;

function gameOn(at: Route): Route | undefined {
  const draft = at.screen === "edit" && !at.get("rules") && (at.game ? draftNamed(at.game) : drafts.value[0]);
  if (draft) return new Route("play", draft.name).with({ rules: pack(draft.text) });
  const isListed = catalogue.value.games.some(({ name }) => name === at.game);
  const isAGame = !["odds", "edit"].includes(at.screen) || isListed || at.get("rules") || at.get("file");
  return isAGame ? at.on("play") : undefined;
}

export function noteShown(at: Route): void {
  if (at.damage) return;
  const game = gameOn(at);
  if (openedOn?.screen !== at.screen || openedOn.game !== game?.address)
    [hand, openedOn] = [game ?? hand, undefined];
  lastShown.set(at.screen, { route: at, hand: hand.address });
}

export function noteTabPressed(to: Route): void {
  openedOn = { screen: to.screen, game: gameOn(to)?.address };
}

export function destination(screen: Screen): Route {
  const last = lastShown.get(screen);
  if (last?.hand === hand.address) return last.route;
  if (screen === "edit") {
    const isEditable = hand.get("rules") && !hand.get("file");
    return isEditable ? hand.on(screen).with({ set: undefined }) : (last?.route ?? new Route(screen, ""));
  }
  if (screen === "assignments" && !isAnAssignment(hand)) return last?.route ?? new Route(screen, HOME.game);
  const staysWithTheTab = screen === "assignments" || screen === "check" ? last?.route : undefined;
  return hand.on(screen).with({ seed: staysWithTheTab?.get("seed"), rng: staysWithTheTab?.get("rng") });
}
