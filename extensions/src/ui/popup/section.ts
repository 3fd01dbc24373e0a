import type { PopupAction, PopupState } from "../../shared/ui-protocol";

export type Send = (action: PopupAction) => void;

/** Wires up one part of the popup, once, and returns the function that brings it up to date. */
export type Section = (send: Send) => (state: PopupState) => void;
