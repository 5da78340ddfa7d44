/* Uses its resource, the data after its image, a delay import, and two DLLs that want one address.
 */
#include <stdio.h>
#include <windows.h>

int library_work(int number);

static void show_appended_data(void)
{
    char path[MAX_PATH], text[9] = "";

    GetModuleFileNameA(NULL, path, sizeof path);

    FILE *file = fopen(path, "rb");
    if (!file)
        ExitProcess(2);
    if (fseek(file, -8, SEEK_END) == 0)
        fread(text, 8, 1, file);
    fclose(file);
    puts(text);
}

int main(void)
{
    puts(LockResource(LoadResource(NULL, FindResourceA(NULL, MAKEINTRESOURCEA(1), RT_RCDATA))));
    show_appended_data();
    printf("loaded early: %d\n", GetModuleHandleA("library.dll") != NULL);
    printf("%d\n", library_work(2));

    HMODULE twin = LoadLibraryA("twin.dll");
    printf("%d\n", ((__typeof__(library_work) *)GetProcAddress(twin, "library_work"))(3));
    return !FreeLibrary(twin);
}
