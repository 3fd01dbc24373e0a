// As a password manager does, in a closed shadow root. The page's load event waits for the frame.
const holder = document.createElement("other-extension");
const frame = document.createElement("iframe");
frame.src = chrome.runtime.getURL("frame.html");
holder.hidden = true;
holder.attachShadow({ mode: "closed" }).append(frame);
document.documentElement.append(holder);
