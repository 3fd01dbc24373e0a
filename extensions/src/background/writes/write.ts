import type { Aim, Clip, FileInfo, Journey, operations, SandboxChange, Take } from "../../generated/protocol";
import type { Input, Need, Spot } from "../../shared/runtime-protocol";
import type { Intent, WriteName } from "../../shared/ui-protocol";
import type { Platform } from "../platform";
import type { Profile } from "../profile";
import type { Share } from "../shares";

/** One use of a primitive. */
export type Act =
  | (Input & { trusted?: boolean })
  | { primitive: "navigation"; journey: Journey }
  | { primitive: "script"; script: string }
  | { primitive: "clipboard"; clip: Clip }
  | { primitive: "dialog"; accept: boolean; text: string }
  | { primitive: "reveal"; kind: string; glob: string }
  | { primitive: "sandbox"; change: SandboxChange }
  | { primitive: "film"; take: Take }
  | { primitive: "library"; open?: string; add?: string; title?: string };

export interface ElementWrite {
  spot: Spot;
  need: Need;
  permit(aim: Aim): Input;
  /** Goes on the clipboard just before the input. */
  clip?: Clip;
  /** The modifiers that it leaves down, if it changes them. */
  leavesHeld?: number;
}

interface TabWrite {
  spot?: undefined;
  act: Act;
  /** Throws if the write can no longer be what the user was asked about. */
  check?(): void;
}

/** How a write is put to the user, and exactly which input their approval permits. */
export type Write = (ElementWrite | TabWrite) & {
  /** The page adds the element. */
  intent: Omit<Intent, "op">;
  /** "Allow for 10 minutes" covers input and navigation within the origin, and nothing else. */
  allowable: boolean;
};

export interface Context {
  share: Share;
  platform: Platform;
  profile: Profile;
  /** The modifiers that are down. */
  held: number;
  /** The write is a later step of a batch, so the tab's history, dialog and clipboard are not known yet. */
  ahead: boolean;
}

interface Kinds {
  string: string;
  number: number;
  boolean: boolean;
  list: string[];
  files: FileInfo[];
}
type ValueOf<Param> = Param extends { kind: "list"; enum: readonly (infer Choice)[] }
  ? Choice[]
  : Param extends { enum: readonly (infer Choice)[] }
    ? Choice
    : Param extends { kind: infer Kind extends keyof Kinds }
      ? Kinds[Kind]
      : never;
export type ParamsOf<Name extends WriteName, Declared = (typeof operations)[Name]["params"]> = {
  [Key in keyof Declared]: Declared[Key] extends { required: true }
    ? ValueOf<Declared[Key]>
    : ValueOf<Declared[Key]> | undefined;
};

export type Writes<Names extends WriteName> = {
  [Name in Names]: (params: ParamsOf<Name>, context: Context) => Write | Promise<Write>;
};
