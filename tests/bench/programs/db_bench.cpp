// LevelDB's db_bench, without the header by which it would need GoogleTest.
/* lint-flags: -isystem build/sources/leveldb -isystem build/sources/leveldb/include */
#define LEVELDB_PLATFORM_WINDOWS 1
#define STORAGE_LEVELDB_UTIL_TESTUTIL_H_

#include "leveldb/slice.h"

extern "C" int main(int argc, char **argv);

#include "util/testutil.cc" // NOLINT(bugprone-suspicious-include)

#include "benchmarks/db_bench.cc" // NOLINT(bugprone-suspicious-include)
