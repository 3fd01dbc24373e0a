import { Allowances } from "./allowances";
import { Annotations } from "./annotations";
import { Approvals } from "./approvals";
import { AutoSharing } from "./auto-sharing";
import { loadConfig } from "./config";
import { Documents } from "./documents";
import { FrameChoices } from "./frame-permissions";
import { Frames } from "./frames";
import { InputRunner } from "./input";
import { Journals } from "./journal";
import { returnClosedLibraries } from "./library";
import { Mutations } from "./mutations";
import { returnPermissionsOfSwitches, returnUnusedSites } from "./permissions";
import { Plans } from "./plans";
import type { Platform } from "./platform";
import { Profile } from "./profile";
import { Recent } from "./recent";
import { Recorder } from "./recorder";
import { Reveals } from "./reveals";
import { Shares } from "./shares";
import { SiteAccess } from "./site-access";
import type { Screen } from "./surroundings";
import { TabEvents } from "./tab-events";
import { TabWatcher } from "./tab-watcher";
import { Tickets } from "./tickets";

/** The parts of the worker that every browser has. */
export interface Core {
  profile: Profile;
  shares: Shares;
  recent: Recent;
  events: TabEvents;
  auto: AutoSharing;
  watcher: TabWatcher;
  frameChoices: FrameChoices;
  sites: SiteAccess;
  journals: Journals;
  mutations: Mutations;
  documents: Documents;
  frames: Frames;
  approvals: Approvals;
  allowances: Allowances;
  plans: Plans;
  reveals: Reveals;
  tickets: Tickets;
  input: InputRunner;
  recorder: Recorder;
  annotations: Annotations;
  platform(): Platform;
}

export async function loadCore(platform: () => Platform, screen: Screen): Promise<Core> {
  const config = await loadConfig();
  const [profile, shares, recent] = await Promise.all([
    Profile.load(config),
    Shares.load(config.sandbox?.run),
    Recent.load(),
  ]);
  shares.closedOrigin = profile.cloud?.origin;
  shares.isLaunched = config.sandbox !== undefined;
  const events = new TabEvents();
  const sites = await SiteAccess.load(shares);
  const journals = new Journals(shares, events, sites);
  const auto = new AutoSharing(shares, profile);
  const watcher = new TabWatcher(shares, auto, events);
  await watcher.catchUp();
  const documents = new Documents(shares, events);
  const annotations = new Annotations(shares, documents);
  const approvals = new Approvals(screen);
  const allowances = new Allowances(shares);
  const frames = new Frames(shares, documents, events);
  const frameChoices = new FrameChoices(shares, events);
  await returnUnusedSites(shares, frameChoices);
  // A tab's title is hidden from us while its site is barred.
  sites.changed.on(() => void watcher.catchUp());
  returnPermissionsOfSwitches(profile);
  returnClosedLibraries(profile);
  const parts = { shares, profile, documents, frames, approvals, allowances, platform };
  const plans = new Plans(parts);
  const tickets = new Tickets(parts, plans);
  return {
    profile,
    shares,
    recent,
    events,
    auto,
    watcher,
    frameChoices,
    sites,
    journals,
    mutations: new Mutations(shares, documents, journals),
    documents,
    frames,
    approvals,
    allowances,
    plans,
    reveals: new Reveals(parts),
    platform,
    tickets,
    annotations,
    recorder: new Recorder(shares, documents, frames),
    input: new InputRunner(shares, tickets, events, annotations, platform),
  };
}
