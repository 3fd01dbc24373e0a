import { onPress } from "../common/controls";
import { find, setContent } from "../common/dom";
import { foreignLine } from "../common/foreign-text";
import { type MessageKey, message } from "../common/i18n";

interface Question {
  title: MessageKey;
  subject: string;
  meaning: MessageKey;
  yes: MessageKey;
}

/** Wires up the dialog. The focus starts on Cancel, so that a key that is already down cannot confirm. */
export function confirmDialog(): (question: Question, confirmed: () => void) => void {
  const dialog = find<HTMLDialogElement>("#confirm");
  let act: () => void;
  onPress(find("#confirm-no"), () => dialog.close());
  onPress(find("#confirm-yes"), () => {
    dialog.close();
    act();
  });
  return ({ title, subject, meaning, yes }, confirmed) => {
    act = confirmed;
    setContent(find("#confirm-title"), message(title));
    setContent(find("#confirm-subject"), foreignLine(subject));
    setContent(find("#confirm-meaning"), message(meaning));
    setContent(find("#confirm-yes"), message(yes));
    dialog.showModal();
  };
}
