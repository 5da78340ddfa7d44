/* Prints text that no one code page holds, and saves the console's first rows in a file. */
#include "support/win32/console.h"
#include "support/system.h"
#include "support/win32/wide.h"

#include <string.h>

static bool save_screen(void)
{
    static wchar_t cells[800];
    FILE *file = fopen("screen", "wb");
    DWORD count = 0;

    if (!file)
        return false;
    ReadConsoleOutputCharacterW(GetStdHandle(STD_OUTPUT_HANDLE), cells, ARRAYSIZE(cells),
                                (COORD){0}, &count);
    fwrite(cells, sizeof *cells, count, file);
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    SetConsoleOutputCP(437);
    program_start("console", &argc, &argv);
    printf("%s-ü ", "printf");
    fputs("fputs-λ ", stdout);
    for (const char *c = "bytes-ж "; *c; c++)
        putchar(*c);
    puts("puts-€");
    for (const char *c = "stderr-λ "; *c; c++)
        fputc(*c, stderr);
    warning_print("größe");
    fputs("foreign-\201b\n", stdout);
    fwrite("unfinished-é", 1, strlen("unfinished-é"), stdout);
    fflush(NULL);
    return save_screen() && GetConsoleOutputCP() == 437 ? 0 : 1;
}
