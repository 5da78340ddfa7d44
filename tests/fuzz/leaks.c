/* LLVM's demangler is left in the middle of a name that grows too long, and its parse of that one
 * symbol stays allocated: see support/names/demangle.cpp. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer chooses this name. */
const char *__lsan_default_suppressions(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:llvm::\n";
}
/* NOLINTEND(bugprone-reserved-identifier) */
