# shellcheck shell=bash disable=SC2154

# Each tests/*/setup.sh installs or fetches what that folder's tests need from Debian and npm, and
# each conda.sh what they need from conda-forge. They run before the build, which picks up every
# Clang that is installed.
dev_test() {
    local script scripts=(tests/*/setup.sh)
    case ${1:-} in
    --matrix)
        export NXPROF_TEST_MATRIX=1
        scripts+=(tests/*/conda.sh)
        set -- --timeout 7200 "${@:2}"
        ;;
    --conda)
        scripts+=(tests/*/conda.sh)
        set -- --label-regex conda "${@:2}"
        ;;
    *) set -- --label-exclude 'conda|matrix' "$@" ;;
    esac
    need "${build_packages[@]}" "${wine_packages[@]}"
    for script in "${scripts[@]}"; do
        # shellcheck source=/dev/null
        source "$script"
    done
    build
    start_wine
    ctest --preset linux -j "$(nproc)" "$@"
}
