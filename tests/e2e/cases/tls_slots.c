/* A process whose TLS indexes are scrambled, as Application Verifier's are, or whose first hundred
 * are taken. */
#include "case_imports.h"

enum { SCRAMBLE = 0xABBA };

static DWORD(WINAPI *tls_alloc)(void);
static BOOL(WINAPI *tls_set_value)(DWORD, void *);
static void *(WINAPI *tls_get_value)(DWORD);

HIDDEN static DWORD WINAPI scrambled_alloc(void)
{
    return tls_alloc() << 16 | SCRAMBLE;
}

HIDDEN static BOOL WINAPI scrambled_set_value(DWORD index, void *value)
{
    return tls_set_value(index >> 16, value);
}

HIDDEN static void *WINAPI scrambled_get_value(DWORD index)
{
    return tls_get_value(index >> 16);
}

HIDDEN static void patch_imports(void)
{
    tls_alloc = REAL(TlsAlloc);
    tls_set_value = REAL(TlsSetValue);
    tls_get_value = REAL(TlsGetValue);
    if (GetEnvironmentVariableA("CROWDED", NULL, 0))
        REPEAT (100)
            tls_alloc();
    if (GetEnvironmentVariableA("SCRAMBLED", NULL, 0)) {
        PATCH(TlsAlloc, scrambled_alloc);
        PATCH(TlsSetValue, scrambled_set_value);
        PATCH(TlsGetValue, scrambled_get_value);
    }
}

static BOOL in_auto_mode;

LEAF(leaf)

KEPT static DWORD WINAPI worker(void *unused)
{
    (void)unused;
    REPEAT (20000)
        leaf();
    if (in_auto_mode)
        await_counted_procedures(1);
    REPEAT (20000)
        leaf();
    return 0;
}

HIDDEN int main(int argc, char **argv)
{
    in_auto_mode = RUN_IS("crowded_auto");
    run_threads(2, worker);
    return 0;
}
