#!/usr/bin/env bash
# usage: build.sh NXCC FOLDER
# Builds the programs of `nxprof selftest` into FOLDER, with that driver and its runtime.
set -euo pipefail
nxcc=$(realpath -- "$1") folder=$(realpath -m -- "$2")
cd -P -- "$(dirname -- "$0")"
flags=(-O2 -fms-extensions -Wall -Wextra "-ffile-prefix-map=$PWD=selftest" -static -s)
program=({main,control,endings,modules,sampling,stacks,threads}.c throws.cpp -lstdc++ -pthread)

mkdir -p "$folder"
"$nxcc" "${flags[@]}" "${program[@]}" -o "$folder/plain.exe"
"$nxcc" "${flags[@]}" -profile "${program[@]}" -o "$folder/profiled.exe"
for name in first second; do
    "$nxcc" "${flags[@]}" -profile -shared plugin.c -o "$folder/$name.dll"
done
