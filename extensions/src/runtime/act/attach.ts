import { Refusal } from "../../shared/refusal";
import { is } from "../dom/tree";
import { requireEnabled } from "./action";
import { announceChange, type Change } from "./change";

/** The files are built from their bytes, so the browser needs no access to the disk and never learns a path. */
export const attach: Change = {
  onControl: true,
  check(page, input, { files = [] }) {
    if (!is(input, "input") || input.type !== "file")
      throw new Refusal("file_attach_failed", `${page.mention(input)} is not a file input.`);
    if (files.length > 1 && !input.multiple)
      throw new Refusal("file_attach_failed", `${page.mention(input)} takes only one file.`, {
        hint: "Attach them one at a time.",
      });
    requireEnabled(page, input);
  },
  apply(_page, input, { files = [] }, staged) {
    const transfer = new DataTransfer();
    for (const [index, { name, type, size }] of files.entries()) {
      const file = new File(staged[index] ?? [], name, { type });
      if (file.size !== size)
        throw new Refusal("file_attach_failed", "A file did not arrive whole, so none was attached.", {
          hint: "Try again.",
        });
      transfer.items.add(file);
    }
    (input as HTMLInputElement).files = transfer.files;
    announceChange(input);
    // Pages often empty the input once they have taken its files, so there is nothing to read back.
    return () => ({});
  },
};
