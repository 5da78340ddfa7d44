# shellcheck shell=bash disable=SC2154

# Each tests/*/setup.sh installs or fetches what that folder's tests need. They run before the
# build, which picks up every Clang that is installed.
dev_test() {
    local script
    if [[ ${1:-} == --matrix ]]; then
        export NXPROF_TEST_MATRIX=1
        set -- --timeout 7200 "${@:2}"
    else
        set -- --label-exclude matrix "$@"
    fi
    need "${build_packages[@]}" "${wine_packages[@]}"
    for script in tests/*/setup.sh; do
        # shellcheck source=/dev/null
        [[ ! -f $script ]] || source "$script"
    done
    build
    start_wine
    ctest --preset linux -j "$(nproc)" "$@"
}
