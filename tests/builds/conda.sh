# shellcheck shell=bash
fetch_conda tools/cmake ninja 'cmake>=4'
fetch_conda tools/dotnet dotnet-sdk=8
