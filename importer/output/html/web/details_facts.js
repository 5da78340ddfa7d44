/* The side panel's figures of one procedure, and what explains them. */
import { report } from "./data.js";
import { element, factList } from "./dom.js";
import { formatBound, formatCalls, markedIfFew, timePerCall, timedCalls } from "./figures.js";
import { formatCount, formatOverhead, formatShare, formatTime, plural } from "./format.js";
import { heapViews, shownView } from "./view.js";

/** @import { Procedure } from "./data.js" */
/** @typedef {[string, import("./dom.js").Content | null][]} Facts */

/** @param {number | null | undefined} ns */
function withShare(ns) {
  if (ns === null || ns === undefined) return null;
  return `${formatTime(ns)} · ${formatShare(ns, shownView.value.whole)}`;
}

/** @param {number | null | undefined} ns */
function timeIfAny(ns) {
  return ns ? formatTime(ns) : null;
}

/** @param {number} count */
function countIfAny(count) {
  return count ? formatCount(count) : null;
}

/**
 * @param {Procedure} procedure
 * @returns {Facts}
 */
function runningFacts(procedure) {
  const { sampled } = procedure;
  if (!sampled) return procedure.zone ? [] : [["Running", "no samples"]];
  if (procedure.unplaced)
    return [
      ["Running", withShare(sampled.running)],
      ["Waiting", timeIfAny(sampled.waited)],
    ];
  const perCall = timePerCall(procedure);
  return [
    ["Running", markedIfFew(withShare(sampled.running) ?? "", sampled.samples)],
    ["95% margin", sampled.samples ? `± ${formatTime(sampled.margin)}` : null],
    ["Samples", formatCount(sampled.samples)],
    ["In libraries beneath it", withShare(sampled.library || null)],
    [
      "Running, inclusive",
      markedIfFew(withShare(sampled.inclusive) ?? "", sampled.inclusiveSamples),
    ],
    [
      "Own running time per call",
      (perCall && markedIfFew(formatTime(perCall), sampled.samples)) || null,
    ],
    ["Waiting", timeIfAny(sampled.waited)],
  ];
}

/**
 * @param {Procedure} procedure
 * @returns {Facts}
 */
function waitingFacts({ sampled, zone }) {
  if (zone && !sampled) return [];
  return [
    ["Waiting", withShare(sampled?.waited ?? 0)],
    ["95% margin", sampled?.waitedMargin ? `± ${formatTime(sampled.waitedMargin)}` : null],
    ["Waiting, inclusive", withShare(sampled?.inclusiveWaiting ?? 0)],
    ["Running", timeIfAny(sampled?.running)],
  ];
}

/**
 * @param {Procedure} procedure
 * @returns {Facts}
 */
function tracedFacts(procedure) {
  const { self, openSelf, inclusive, overhead, untimed } = procedure;
  /** @param {number | null} ns */
  const total = (ns) =>
    (untimed || procedure.lacksCalls) && ns !== null ? formatBound(procedure, ns) : withShare(ns);
  return [
    ["Self", total(self)],
    ["of which overhead, about", overhead && self ? formatOverhead(procedure) : null],
    ["Inclusive", total(inclusive)],
    ["Self in calls that never ended", withShare(openSelf)],
  ];
}

/**
 * @param {Procedure} procedure
 * @returns {Facts}
 */
function callFacts(procedure) {
  const { calls, max } = procedure;
  const traced = shownView.value.kind === "traced" ? "" : ", traced";
  return [
    ["Calls", calls === null ? null : formatCalls(procedure)],
    ["of which untimed", report.totals.self === null ? null : countIfAny(procedure.untimed)],
    ["of which ended by an exception or longjmp", countIfAny(procedure.unwinds)],
    ["Calls that never ended", countIfAny(procedure.open)],
    [`Median call${traced}`, timeIfAny(procedure.median)],
    [`99th percentile${traced}`, timeIfAny(procedure.p99)],
    [`Longest call${traced}`, max === null ? null : formatBound(procedure, max)],
  ];
}

/**
 * @param {Procedure} procedure
 * @returns {Facts}
 */
function heapFacts({ heap, inclusiveHeap }) {
  return heapViews.map(({ title, figure }) => {
    const [own, all] = [heap, inclusiveHeap].map((of) => figure?.format(of?.[figure.index] ?? 0));
    return [title, `${own} · ${all} inclusive`];
  });
}

/**
 * Why figures that are right may seem not to add up.
 * @param {Procedure} procedure
 */
function explanations(procedure) {
  const { recursive, threads, counted, calls } = procedure;
  if (procedure.standsFor) return [`This is no procedure. It stands for ${procedure.standsFor}.`];
  const sentences = [];
  if (recursive) {
    sentences.push(
      "It is recursive. Its inclusive time counts each moment once, while a call's duration " +
        "includes the calls inside it. So its calls, callers and callees can add up to more.",
    );
  }
  if (threads > 1) {
    sentences.push(
      `It ran on ${plural(threads, "thread")}. Their times are added, so a total can be longer ` +
        "than the run, and a share is of all threads' time.",
    );
  }
  if (procedure.lacksCalls) {
    sentences.push(
      "Its later calls were only counted, so nothing tells how many lie in this window. Their " +
        "traced time is in its callers' self time.",
    );
  } else if (counted && report.totals.self !== null) {
    sentences.push(
      `Only ${plural(timedCalls(procedure), "call")} of it ${timedCalls(procedure) === 1 ? "was" : "were"} timed. The traced time of the ` +
        "others is in its callers' self time, and any of them may be the longest.",
    );
  }
  if (procedure.holdsCounted && shownView.value.kind === "traced") {
    sentences.push("Its self time includes that of callees that were only counted.");
  }
  if (procedure.zone && report.sampled) {
    sentences.push("Samples do not see zones: its running time is in the procedure around it.");
  }
  if (calls === null) sentences.push("No trace counts its calls.");
  return sentences;
}

/** @param {Procedure} procedure */
export function factsOf(procedure) {
  const times = {
    running: runningFacts,
    waiting: waitingFacts,
    traced: tracedFacts,
    counted: () => [],
    heap: heapFacts,
  };
  const facts = procedure.untimedCalls
    ? []
    : [...times[shownView.value.kind](procedure), ...callFacts(procedure)];
  const notes = explanations(procedure).map((text) =>
    element("p", { class: "note explanation" }, text),
  );
  return [element("dl", {}, ...factList(facts)), ...notes];
}
