import "./offscreen-clipboard";
import "./offscreen-recorder";
