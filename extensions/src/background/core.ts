import { Approvals } from "./approvals";
import { loadConfig } from "./config";
import { Documents } from "./documents";
import { InputRunner } from "./input";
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
  approvals: Approvals;
  tickets: Tickets;
  input: InputRunner;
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
  const tickets = new Tickets({ shares, profile, documents, approvals, platform });
  return {
    profile,
    shares,
    recent,
    events,
    watcher,
    documents,
    approvals,
    tickets,
    input: new InputRunner(shares, tickets, events),
  };
}
