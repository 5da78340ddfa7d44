# shellcheck shell=bash
need libz-mingw-w64-dev zip git
fetch_source cmocka
fetch_source utf8proc
fetch_source zydis
