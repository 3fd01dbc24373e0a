import { Approvals } from "./approvals";
import { loadConfig } from "./config";
import { Documents } from "./documents";
import { returnUnusedPermissions } from "./frame-permissions";
import { Frames } from "./frames";
import { InputRunner } from "./input";
import { Plans } from "./plans";
import type { Platform } from "./platform";
import { Profile } from "./profile";
import { Recent } from "./recent";
import { Shares } from "./shares";
import { TabEvents } from "./tab-events";
import { TabWatcher } from "./tab-watcher";
import { Tickets } from "./tickets";

/** The parts of the worker that every browser has. */
export interface Core {
  profile: Profile;
  shares: Shares;
  recent: Recent;
  events: TabEvents;
  watcher: TabWatcher;
  documents: Documents;
  frames: Frames;
  approvals: Approvals;
  plans: Plans;
  tickets: Tickets;
  input: InputRunner;
  platform(): Platform;
}

export async function loadCore(platform: () => Platform): Promise<Core> {
  const config = await loadConfig();
  const [profile, shares, recent] = await Promise.all([
    Profile.load(config),
    Shares.load(config.sandbox?.run),
    Recent.load(),
  ]);
  const events = new TabEvents();
  const watcher = new TabWatcher(shares, profile, events);
  await watcher.catchUp();
  const documents = new Documents(shares, events);
  const approvals = new Approvals();
  const frames = new Frames(shares, documents, events);
  returnUnusedPermissions(shares);
  const parts = { shares, profile, documents, frames, approvals, platform };
  const plans = new Plans(parts);
  const tickets = new Tickets(parts, plans);
  return {
    profile,
    shares,
    recent,
    events,
    watcher,
    documents,
    frames,
    approvals,
    plans,
    platform,
    tickets,
    input: new InputRunner(shares, tickets, events, platform),
  };
}
