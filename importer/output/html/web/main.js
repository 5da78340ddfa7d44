/* Fills the page, with the hottest procedure selected. */
import { showBars } from "./bars.js";
import { showDetails } from "./details.js";
import { showFlame } from "./flame.js";
import { showHeader } from "./header.js";
import { showHealth } from "./health.js";
import { showHeapLevels } from "./heap_levels.js";
import { showHotspots } from "./hotspots.js";
import { setUpSearch } from "./search.js";
import { showSlowest } from "./slowest.js";
import { showSource } from "./source.js";
import { selection } from "./state.js";
import { showTimeline } from "./timeline.js";
import { hottestOwnProcedure, keepSelectionAcrossViews, showViewSwitch } from "./view.js";

selection.set(hottestOwnProcedure());
showHeader();
showViewSwitch();
showHealth();
showDetails();
showHotspots();
showFlame();
showSource();
const shownTimeline = showTimeline();
showHeapLevels();
showBars(shownTimeline);
showSlowest(shownTimeline);
setUpSearch(shownTimeline);
keepSelectionAcrossViews();
