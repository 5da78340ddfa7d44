# shellcheck shell=bash
if [[ $EUID != 0 ]] && (($(</proc/sys/kernel/perf_event_paranoid) > 2)); then
    say "the tests of the kernel source are skipped until kernel.perf_event_paranoid is 2 or less"
fi
