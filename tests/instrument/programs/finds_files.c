/* Reads, replaces and makes files by its own path, and calls a DLL that lies beside it. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

__declspec(dllimport) int library_work(int number);

static const char *beside(const char *name)
{
    static char paths[2][2 * MAX_PATH];
    static int turn;
    char *path = paths[turn ^= 1];

    GetModuleFileNameA(NULL, path, MAX_PATH);
    // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.strcpy): the names are short
    strcpy(strrchr(path, '\\') + 1, name);
    return path;
}

static void show(const char *name)
{
    char line[64] = "missing";
    FILE *file = fopen(beside(name), "r");

    if (file && fgets(line, sizeof line, file))
        fclose(file);
    printf("%s: %s\n", name, line);
}

static void write_file(const char *name, const char *mode)
{
    FILE *file = fopen(beside(name), mode);

    if (!file)
        ExitProcess(2);
    fputs("written", file);
    fclose(file);
}

int main(void)
{
    int sum = 0;

    show("settings.txt");
    show("data\\level.txt");
    show("..\\above.txt");
    write_file("log.txt", "a");
    write_file("data\\saved.txt", "w");
    CreateDirectoryA(beside("made"), NULL);
    write_file("made\\inner.txt", "w");
    write_file("settings.new", "w");
    MoveFileExA(beside("settings.new"), beside("settings.txt"), MOVEFILE_REPLACE_EXISTING);
    for (int i = 0; i < 7; i++)
        sum += library_work(i);
    printf("%d\n", sum);
    return 5;
}
