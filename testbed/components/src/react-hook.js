// The hook that React's developer tools put in a page before React loads.
import { initialize } from "react-devtools-inline/backend";

initialize(window);
