"""how many true shares lie inside their 95% margins, over seeded programs that time themselves"""

from pathlib import Path
from statistics import median

from bench.first_run import usable_sources
from harness.program import Toolchain
from harness.recording import Recording

PROGRAMS, MILLISECONDS, FUNCTIONS = 200, 300, [f"work{number}" for number in range(4)]


def prepare(bench):
    bench.mixture = bench.new_folder() / "mixture.exe"
    Toolchain().image(bench.mixture, [Path(__file__).with_name("programs") / "mixture.c"],
                      profile=True)


def judge(bench, source, seed):
    """For each function that ran, whether its margin holds its true share; and the share that no
    sample placed. Shares are of the four functions' time, with all that may be theirs."""
    recording = Recording(bench.new_folder(), bench.mixture, seed, MILLISECONDS,
                          options=["--sampler", source])
    truth = {name: recording.printed(name) for name in FUNCTIONS}
    found = {name: recording.running(name) for name in FUNCTIONS}
    unplaced = recording.running("[not sampled]")[0]
    whole = sum(seconds for seconds, _ in found.values()) + unplaced
    return [abs(seconds - whole * truth[name] / sum(truth.values())) <= margin
            for name, (seconds, margin) in found.items() if truth[name]], unplaced / whole


def measure(bench):
    for source in usable_sources():
        results = [judge(bench, source, seed) for seed in range(PROGRAMS * bench.runs // 5)]
        inside = [verdict for verdicts, _ in results for verdict in verdicts]
        bench.report(f"{source}: inside, of {len(inside)} in {len(results)} programs",
                     100 * sum(inside) / len(inside), "%", at_least=90)
        bench.report(f"{source}: not sampled, in the median program",
                     100 * median(share for _, share in results), "%")
