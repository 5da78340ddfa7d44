/* Fills the page, with the hottest procedure selected. */
import { procedureAt } from "./data.js";
import { showDetails } from "./details.js";
import { showFlame } from "./flame.js";
import { showHeader } from "./header.js";
import { showHealth } from "./health.js";
import { showHotspots } from "./hotspots.js";
import { showSlowest } from "./slowest.js";
import { selection } from "./state.js";
import { showTimeline } from "./timeline.js";

selection.set(procedureAt(0));
showHeader();
showHealth();
showDetails();
showHotspots();
showFlame();
showSlowest(showTimeline());
