// LevelDB's db_bench, without the header by which it would need GoogleTest.
#define STORAGE_LEVELDB_UTIL_TESTUTIL_H_

#include "leveldb/slice.h"

extern "C" int main(int argc, char **argv);

#include "util/testutil.cc"

#include "benchmarks/db_bench.cc"
