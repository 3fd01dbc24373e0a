// HTML5 drag and drop, or with data-pointer the library's own, which follows the pointer.
import Sortable from "sortablejs";

for (const list of document.querySelectorAll("ul")) {
  const onEnd = ({ oldIndex, newIndex }) => {
    window.moved = [oldIndex, newIndex];
  };
  Sortable.create(list, { group: "all", forceFallback: "pointer" in list.dataset, onEnd });
}
