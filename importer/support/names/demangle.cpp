/* Calls LLVM's demangler, and stops it when a name grows too long.
 *
 * A symbol can refer back to its own parts, so its name can be exponentially longer. LLVM takes no
 * limit, but it grows all text with realloc, which the linker sends here (--wrap=realloc). */
#include "support/names/demangle.h"

#include <llvm/Demangle/Demangle.h>

#include <csetjmp>
#include <cstdlib>
#include <cstring>

namespace
{

/* LLVM doubles a buffer that is full, so no name within the limit asks for this much. */
constexpr size_t too_much = size_t{3} * DEMANGLE_MAX_SIZE;

thread_local std::jmp_buf *way_out;

char *run_demangler(const char *symbol)
{
    if (symbol[0] == '?')
        return llvm::microsoftDemangle(symbol, nullptr, nullptr);
    if (std::strncmp(symbol, "_R", 2) == 0)
        return llvm::rustDemangle(symbol);
    /* Anything else would be read as a type: "f" as "float". */
    if (std::strncmp(symbol, "_Z", 2) == 0 || std::strncmp(symbol, "___Z", 4) == 0)
        return llvm::itaniumDemangle(symbol);
    return nullptr;
}

} // namespace

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#ifdef _WIN32
/* The linker also wraps the import that the real realloc jumps through, so it would never end. */
static void *__real_realloc(void *block, size_t size)
{
    void *moved = std::malloc(size);

    if (moved && block) {
        std::memcpy(moved, block, size < _msize(block) ? size : _msize(block));
        std::free(block);
    }
    return moved;
}
#else
extern "C" void *__real_realloc(void *block, size_t size);
#endif

extern "C" void *__wrap_realloc(void *block, size_t size)
{
    if (!way_out || size < too_much)
        return __real_realloc(block, size);
    std::free(block);
    std::longjmp(*way_out, 1); /* leaks the parsed symbol, and nothing else */
}
/* NOLINTEND(bugprone-reserved-identifier) */

char *demangle(const char *symbol)
{
    std::jmp_buf here;

    way_out = &here;
    if (setjmp(here)) {
        way_out = nullptr;
        return nullptr;
    }
    char *name = run_demangler(symbol);
    way_out = nullptr;
    if (!name || std::strlen(name) <= DEMANGLE_MAX_SIZE)
        return name;
    std::free(name);
    return nullptr;
}
